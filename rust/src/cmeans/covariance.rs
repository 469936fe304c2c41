//! From the sums of a pass to each cluster's axes, and from those to its distance.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector, SymmetricEigen};

use super::model::{Axes, Model};
use super::sums::{Part, Sums};
use crate::runtime::{Error, Result, Run};

/// Each cluster measures distance by its own covariance.
pub struct Shape {
    pub norm: Norm,
    /// No variance is less than the cluster's greatest divided by this, nor than `least_variance`.
    pub condition: f64,
    pub least_variance: f64,
}

pub enum Norm {
    /// Gustafson-Kessel: the inverse covariance, scaled to each cluster's volume.
    Volumes(Vec<f64>),
    /// Gath-Geva: the inverse of a weighted Gaussian density.
    Mixture,
    /// C-varieties: the first `axes` count 1 − `alpha`.
    Variety { axes: usize, alpha: f64 },
}

impl Shape {
    /// The axes about the `moved` centres, from sums about those of `model`.
    pub fn fit(&self, run: &Run, sums: &Sums, model: &Model, moved: &[f64]) -> Result<Vec<Axes>> {
        let size = moved.len() / sums.clusters();
        let total: f64 = sums[Part::Shares].iter().sum();
        let moves = model.centers.chunks(size).zip(moved.chunks(size)).enumerate();
        moves
            .map(|(cluster, (from, to))| {
                run.check()?;
                let mass = sums[Part::Mass][cluster];
                let covariance = if mass > 0.0 {
                    let step = DVector::from_column_slice(to) - DVector::from_column_slice(from);
                    let products = sums.of(Part::Products, cluster);
                    DMatrix::from_fn(size, size, |i, j| {
                        products[i.min(j) * size + i.max(j)] / mass - step[i] * step[j]
                    })
                } else {
                    DMatrix::zeros(size, size)
                };
                let prior = if total > 0.0 { sums[Part::Shares][cluster] / total } else { 0.0 };
                self.decompose(covariance, prior)
            })
            .collect()
    }

    fn decompose(&self, covariance: DMatrix<f64>, prior: f64) -> Result<Axes> {
        let size = covariance.nrows();
        let eigen = Some(covariance)
            .filter(|covariance| covariance.iter().all(|entry| entry.is_finite()))
            .and_then(|covariance| SymmetricEigen::try_new(covariance, f64::EPSILON, 100 * size))
            .ok_or(Error::Invalid("a cluster's covariance is out of range: rescale X or init"))?;
        let values = &eigen.eigenvalues;
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by(|&one, &other| values[other].total_cmp(&values[one]));
        let floor = (values[order[0]] / self.condition).max(self.least_variance);
        let direction = |&axis: &usize| &eigen.eigenvectors.as_slice()[axis * size..][..size];
        Ok(Axes {
            directions: order.iter().flat_map(direction).copied().collect(),
            variances: order.iter().map(|&axis| values[axis].max(floor)).collect(),
            prior,
        })
    }

    /// The matrix M, in C order, for which the squared distance is ‖M(x − v)‖².
    pub fn root(&self, axes: &Axes, cluster: usize, triangular: bool) -> Vec<f64> {
        let size = axes.variances.len();
        let volume = match &self.norm {
            Norm::Volumes(volumes) => {
                ((volumes[cluster].log2() + axes.log2_determinant()) / size as f64).exp2()
            }
            _ => 1.0,
        };
        let rows = axes.directions.chunks(size).zip(&axes.variances).enumerate();
        let root = rows.flat_map(|(axis, (direction, variance))| {
            let stretch = match self.norm {
                Norm::Variety { axes, alpha } if axis < axes => (1.0 - alpha).sqrt(),
                Norm::Variety { .. } => 1.0,
                _ => (volume / variance).sqrt(),
            };
            direction.iter().map(move |entry| entry * stretch)
        });
        if !triangular {
            return root.collect();
        }
        DMatrix::from_row_iterator(size, size, root).qr().unpack_r().transpose().data.into()
    }
}

impl Axes {
    fn log2_determinant(&self) -> f64 {
        self.variances.iter().map(|variance| variance.log2()).sum()
    }

    /// Minus log₂ of the prior times the Gaussian density at the centre.
    pub fn negative_log_density(&self) -> f64 {
        (self.log2_determinant() + self.variances.len() as f64 * TAU.log2()) / 2.0
            - self.prior.max(f64::MIN_POSITIVE).log2()
    }

    pub fn radius(&self) -> f64 {
        self.variances.iter().sum::<f64>().sqrt()
    }

    /// About how far the ends of the axes are from those of `other`.
    pub fn distance(&self, other: &Self) -> f64 {
        (self.covariance() - other.covariance()).norm() / (self.radius() + other.radius())
    }

    fn covariance(&self) -> DMatrix<f64> {
        let size = self.variances.len();
        let spans = DMatrix::from_fn(size, size, |entry, axis| {
            self.directions[axis * size + entry] * self.variances[axis].sqrt()
        });
        &spans * spans.transpose()
    }
}

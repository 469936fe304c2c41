//! From a tile of rows to its squared distances from the clusters.

use std::f64::consts::{LN_2, LOG2_E};

use super::covariance::{Norm, Shape};
use super::model::{Axes, Model};
use super::sums::Sums;
use crate::pairwise::{
    Dot, Fold, SquaredEuclidean, add_upper_products, fold_pairs, triangular_product,
};
use crate::runtime::math::dot;
use crate::runtime::math::{exp2, log2};
use crate::runtime::{Real, Result, Run, Vector};
use crate::table::{Loaded, Tile};

pub enum Distance {
    Euclidean,
    /// The Euclidean distance from centres of length one, for rows of length one: 2 − 2 cos.
    Cosine,
    Covariance(Shape),
}

impl Distance {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "euclidean" => Some(Self::Euclidean),
            "cosine" => Some(Self::Cosine),
            _ => None,
        }
    }

    /// Whether clusters have a covariance, which a pass must then sum.
    pub fn has_covariance(&self) -> bool {
        matches!(self, Self::Covariance(_))
    }

    /// Whether this is an inverse density, and J a negative log-likelihood.
    pub fn is_mixture(&self) -> bool {
        matches!(self, Self::Covariance(Shape { norm: Norm::Mixture, .. }))
    }

    /// About how many Euclidean distances one of these costs.
    pub fn cost(&self, dimensions: usize) -> usize {
        if self.has_covariance() { dimensions } else { 1 }
    }

    /// Round clusters at the nearest centres that this distance allows.
    pub fn round_model(&self, mut centers: Vec<f64>, clusters: usize) -> Model {
        if matches!(self, Self::Cosine) {
            let dimensions = centers.len() / clusters;
            for center in centers.chunks_mut(dimensions) {
                let length = dot(center, center).sqrt();
                if length > 0.0 {
                    center.iter_mut().for_each(|value| *value /= length);
                } else {
                    // Rows that cancel fit every direction equally well.
                    center.fill((dimensions as f64).sqrt().recip());
                }
            }
        }
        Model::round(centers)
    }

    /// The clusters at the moved `centers`, from the sums of a pass at `model`.
    pub fn refit(&self, run: &Run, sums: &Sums, model: &Model, centers: Vec<f64>) -> Result<Model> {
        match self {
            Self::Euclidean | Self::Cosine => Ok(self.round_model(centers, sums.clusters())),
            Self::Covariance(shape) => {
                Ok(Model { axes: shape.fit(run, sums, model, &centers)?, centers })
            }
        }
    }
}

/// Squared differences, where the lane's value is not missing.
pub struct ObservedSquares;

impl Fold for ObservedSquares {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        V::select(lane.equals(lane), SquaredEuclidean::step(total, lane, point), total)
    }
}

/// Sets one line of `out` per centre. Rows with missing values get partial distances, scaled up.
pub fn round_distances<V: Vector>(
    tile: &Loaded<V>,
    centers: &Tile<V>,
    out: &mut Tile<V>,
) -> Result<()> {
    let Some(missing) = &tile.missing else {
        return fold_pairs::<V, SquaredEuclidean>(&tile.points, centers, out);
    };
    fold_pairs::<V, ObservedSquares>(&missing.points, centers, out)?;
    V::vectorize(
        #[inline(always)]
        || {
            for line in out.each_line_mut() {
                for (distance, &stretch) in line.iter_mut().zip(&missing.stretch) {
                    *distance = *distance * stretch;
                }
            }
        },
    );
    Ok(())
}

/// A `Model` in the form that the vectors want.
pub struct Clusters<V> {
    centers: Tile<V>,
    roots: Vec<Tile<V>>,
    triangular: bool,
    /// For a mixture, each cluster's `Axes::negative_log_density`.
    offsets: Vec<f64>,
}

#[derive(Default)]
pub struct Scratch<V> {
    centered: Tile<V>,
    mapped: Tile<V>,
}

impl<V: Vector> Clusters<V> {
    /// `triangular` roots halve the work per row, and take the cube of the dimensions to find.
    pub fn new(
        distance: &Distance,
        model: &Model,
        dimensions: usize,
        triangular: bool,
    ) -> Result<Self> {
        let roots = match distance {
            Distance::Euclidean | Distance::Cosine => Vec::new(),
            Distance::Covariance(shape) => {
                let root = |(cluster, axes)| {
                    Tile::from_rows(&shape.root(axes, cluster, triangular), dimensions)
                };
                model.axes.iter().enumerate().map(root).collect::<Result<_>>()?
            }
        };
        let mixed = model.axes.iter().filter(|_| distance.is_mixture());
        Ok(Self {
            centers: Tile::from_rows(&model.centers, dimensions)?,
            roots,
            triangular,
            offsets: mixed.map(Axes::negative_log_density).collect(),
        })
    }

    pub fn len(&self) -> usize {
        self.centers.rows()
    }

    pub fn measure(
        &self,
        tile: &Loaded<V>,
        scratch: &mut Scratch<V>,
        out: &mut Tile<V>,
    ) -> Result<()> {
        if self.roots.is_empty() {
            return round_distances(tile, &self.centers, out);
        }
        out.reshape(self.len(), tile.points.rows())?;
        for (cluster, root) in self.roots.iter().enumerate() {
            self.center(&tile.points, cluster, &mut scratch.centered)?;
            let multiply = if self.triangular { triangular_product } else { fold_pairs::<V, Dot> };
            multiply(&scratch.centered, root, &mut scratch.mapped)?;
            V::vectorize(
                #[inline(always)]
                || {
                    for (vector, out) in out.line_mut(cluster).iter_mut().enumerate() {
                        *out = V::default();
                        for line in scratch.mapped.each_line() {
                            *out = line[vector].mul_add(line[vector], *out);
                        }
                    }
                },
            );
        }
        Ok(())
    }

    fn center(&self, points: &Tile<V>, cluster: usize, out: &mut Tile<V>) -> Result<()> {
        out.reshape(points.lines(), points.rows())?;
        V::vectorize(
            #[inline(always)]
            || {
                for (line, out) in out.each_line_mut().enumerate() {
                    let center = V::splat(self.centers.values(line)[cluster]);
                    for (out, &x) in out.iter_mut().zip(points.line(line)) {
                        *out = x - center;
                    }
                }
            },
        );
        Ok(())
    }

    /// Adds the upper half of Σ weight·(x − v)(x − v)ᵀ to `products`, cluster after cluster.
    pub fn add_products(
        &self,
        points: &Tile<V>,
        weights: &Tile<V>,
        scratch: &mut Scratch<V>,
        products: &mut [f64],
    ) -> Result<()> {
        let Scratch { centered, mapped: weighted } = scratch;
        weighted.reshape(points.lines(), points.rows())?;
        for (cluster, products) in products.chunks_mut(points.lines().pow(2)).enumerate() {
            self.center(points, cluster, centered)?;
            V::vectorize(
                #[inline(always)]
                || {
                    for (out, line) in weighted.each_line_mut().zip(centered.each_line()) {
                        for ((out, &x), &weight) in
                            out.iter_mut().zip(line).zip(weights.line(cluster))
                        {
                            *out = x * weight;
                        }
                    }
                },
            );
            add_upper_products(weighted, centered, products);
        }
        Ok(())
    }

    /// For a mixture, turns squared Mahalanobis distances into Gath and Geva's, over each row's
    /// least so that they stay in range, and returns minus the rows' log-likelihood.
    pub fn exponentiate(&self, distances: &mut Tile<V>, weights: &[V]) -> f64 {
        let Some(base) = self.offsets.iter().copied().reduce(f64::min) else { return 0.0 };
        let farthest = f64::from(V::Scalar::EXPONENT_BIAS - 12).exp2();
        V::vectorize(
            #[inline(always)]
            || {
                let mut cost = V::default();
                for (vector, &weight) in weights.iter().enumerate() {
                    let mut least = V::of(f64::INFINITY);
                    for (line, offset) in distances.each_line_mut().zip(&self.offsets) {
                        let distance = line[vector].min(V::of(farthest));
                        line[vector] = distance.mul_add(V::of(LOG2_E / 2.0), V::of(offset - base));
                        least = least.min(line[vector]);
                    }
                    let mut density = V::default();
                    for line in distances.each_line_mut() {
                        let share = exp2(least - line[vector]);
                        (line[vector], density) = (V::of(1.0) / share, density + share);
                    }
                    cost = weight.mul_add(least - log2(density), cost);
                }
                (cost.sum().wide() + base * V::total(weights).wide()) * LN_2
            },
        )
    }
}

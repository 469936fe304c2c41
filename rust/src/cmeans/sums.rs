//! All that a pass keeps of the rows. Sums add over any split of them.

use std::ops::{Index, IndexMut, Range};

use super::rule::Rule;
use crate::runtime::simd::with_vector;
use crate::runtime::{Error, Real, Result, Vector, filled};

/// A weight is a membership weight, such as w·uᵐ. The typical parts have the
/// typicality weights in its place.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// Σ weight and Σ weight·D for each cluster, and last for the noise class.
    Mass,
    Scatter,
    /// Σ weight·x, one row per cluster; and Σ weight over the rows that have each coordinate.
    Moments,
    Coverage,
    /// The upper half of Σ weight·(x − v)(x − v)ᵀ; and Σ w·u.
    Products,
    Shares,
    TypicalMass,
    TypicalMoments,
    TypicalCoverage,
    /// Σ w·t, for relative typicalities. It and the typical sums are in terms of `Least`.
    TypicalTotal,
    /// What the membership rule adds to Σ weight·D in J; or a mixture's J.
    Cost,
    /// J with partial distances not scaled up, which is the J that the steps lower.
    ObservedCost,
    /// A cluster with less mass may have lost more than rounding to the weights that were skipped.
    LeastMass,
    /// The least D from each centre, and the η by which sums are restated when that falls.
    Least,
    Eta,
    /// The largest change of a membership since `Request::previous`, as far as that asks.
    Change,
}

const PARTS: usize = Part::Change as usize + 1;

#[derive(Clone)]
pub struct Sums {
    pub values: Vec<f64>,
    /// Where each part ends.
    pub ends: [usize; PARTS],
}

impl Sums {
    /// With no `dimensions`, there is room for J but not for a step.
    pub fn zero(rule: &Rule, clusters: usize, dimensions: usize, partial: bool) -> Result<Self> {
        let size = |wanted: bool, size: usize| if wanted { size } else { 0 };
        let own = |part, length| size(rule.membership.rule().parts().contains(&part), length);
        let shaped = rule.distance.has_covariance();
        let block = clusters * dimensions;
        let mut ends = [
            clusters + 1,
            clusters + 1,
            block,
            size(partial, block),
            size(shaped, block * dimensions),
            size(shaped, clusters),
            own(Part::TypicalMass, clusters),
            own(Part::TypicalMoments, block),
            own(Part::TypicalCoverage, size(partial, block)),
            own(Part::TypicalTotal, clusters),
            1,
            size(partial, 1),
            1,
            own(Part::Least, clusters),
            1,
            1,
        ];
        for part in 1..PARTS {
            ends[part] += ends[part - 1];
        }
        let mut sums = Self { values: filled(ends[PARTS - 1], 0.0)?, ends };
        sums[Part::Least].fill(f64::INFINITY);
        Ok(sums)
    }

    pub fn from_parts(values: Vec<f64>, ends: &[usize]) -> Result<Self> {
        let sound = ends.is_sorted() && ends.last() == Some(&values.len());
        let ends = ends.try_into().ok().filter(|_| sound);
        Ok(Self { values, ends: ends.ok_or(Error::Invalid("those are no sums of a pass"))? })
    }

    pub fn clusters(&self) -> usize {
        self[Part::Mass].len() - 1
    }

    fn range(&self, part: Part) -> Range<usize> {
        (part as usize).checked_sub(1).map_or(0, |before| self.ends[before])
            ..self.ends[part as usize]
    }

    /// These `parts`, which must differ.
    #[inline(always)]
    pub fn parts_mut<const N: usize>(&mut self, parts: [Part; N]) -> [&mut [f64]; N] {
        let ranges = parts.map(|part| self.range(part));
        self.values.get_disjoint_mut(ranges).expect("parts do not overlap")
    }

    /// The moments and the coverage by `Partition::center_weights`.
    #[inline(always)]
    pub fn center_parts(&self) -> [Part; 2] {
        if self[Part::TypicalMass].is_empty() {
            [Part::Moments, Part::Coverage]
        } else {
            [Part::TypicalMoments, Part::TypicalCoverage]
        }
    }

    /// The least weight that a cluster's radius, or any coordinate of its centre, rests on.
    pub fn least_weight(&self, cluster: usize) -> f64 {
        let others = [self.center_parts()[1], Part::TypicalMass].map(|part| self.of(part, cluster));
        others.into_iter().flatten().copied().fold(self[Part::Mass][cluster], f64::min)
    }

    /// The row of `part` that belongs to `cluster`.
    pub fn of(&self, part: Part, cluster: usize) -> &[f64] {
        let size = self[part].len() / self.clusters();
        &self[part][cluster * size..][..size]
    }

    pub fn of_mut(&mut self, part: Part, cluster: usize) -> &mut [f64] {
        let size = self[part].len() / self.clusters();
        &mut self[part][cluster * size..][..size]
    }

    pub fn plus(mut self, mut other: Self) -> Self {
        for part in [Part::Eta, Part::Change] {
            self[part][0] = self[part][0].max(other[part][0]);
        }
        for cluster in 0..self[Part::Least].len() {
            let eta = self[Part::Eta][0];
            self.lower_least(cluster, other[Part::Least][cluster], eta);
            other.lower_least(cluster, self[Part::Least][cluster], eta);
        }
        let added = self.range(Part::Least).start;
        self.values[..added].iter_mut().zip(&other.values).for_each(|(sum, other)| *sum += other);
        self
    }

    /// Relative typicalities are kept as (least / D)^(1/(η − 1)), which cannot overflow. This
    /// restates a cluster's sums in terms of a nearer row.
    pub fn lower_least(&mut self, cluster: usize, least: f64, eta: f64) {
        let before = self[Part::Least][cluster];
        if least < before {
            (self[Part::Least][cluster], self[Part::Eta][0]) = (least, eta);
            let factor = (least / before).powf(1.0 / (eta - 1.0));
            self[Part::TypicalTotal][cluster] *= factor;
            let factor = factor.powf(eta);
            for part in [Part::TypicalMass, Part::TypicalMoments, Part::TypicalCoverage] {
                self.of_mut(part, cluster).iter_mut().for_each(|sum| *sum *= factor);
            }
        }
    }

    /// The textbook update of `centers`. A coordinate without weight stays where it is.
    pub fn move_centers(&self, rule: &Rule, centers: &[f64]) -> Vec<f64> {
        let mut moved = centers.to_vec();
        for (cluster, center) in moved.chunks_mut(centers.len() / self.clusters()).enumerate() {
            let (a, b) = rule.membership.rule().balance(self, cluster);
            let of = |part| self.of(part, cluster);
            let (moments, typical_moments) = (of(Part::Moments), of(Part::TypicalMoments));
            let (coverage, typical_coverage) = (of(Part::Coverage), of(Part::TypicalCoverage));
            let mass = self[Part::Mass][cluster];
            if coverage.is_empty() && typical_moments.is_empty() && mass > 0.0 {
                with_vector!(F64, |V| V::vectorize(
                    #[inline(always)]
                    || center
                        .iter_mut()
                        .zip(moments)
                        .for_each(|(value, moment)| *value = moment / mass)
                ));
                continue;
            }
            let typical_mass = of(Part::TypicalMass).first().unwrap_or(&0.0);
            for (index, value) in center.iter_mut().enumerate() {
                let mass = a * coverage.get(index).unwrap_or(&mass)
                    + b * typical_coverage.get(index).unwrap_or(typical_mass);
                if mass > 0.0 {
                    *value = (a * moments[index] + b * typical_moments.get(index).unwrap_or(&0.0))
                        / mass;
                }
            }
        }
        moved
    }

    /// Each cluster's root mean square distance from its centre.
    pub fn radii(&self) -> Vec<f64> {
        let radius =
            |(scatter, &mass): (&f64, &f64)| if mass > 0.0 { (scatter / mass).sqrt() } else { 0.0 };
        self[Part::Scatter].iter().zip(&self[Part::Mass][..self.clusters()]).map(radius).collect()
    }
}

/// With `coverage`, NaN is a missing value.
#[inline(always)]
pub fn add_row<T: Real>(
    values: &[T],
    weight: f64,
    moments: &mut [f64],
    coverage: Option<&mut [f64]>,
) {
    let Some(coverage) = coverage else {
        return moments
            .iter_mut()
            .zip(values)
            .for_each(|(sum, value)| *sum += weight * value.wide());
    };
    for ((moment, coverage), value) in moments.iter_mut().zip(coverage).zip(values) {
        let (value, weight) = if value.is_nan() { (0.0, 0.0) } else { (value.wide(), weight) };
        (*moment, *coverage) = (*moment + weight * value, *coverage + weight);
    }
}

impl Index<Part> for Sums {
    type Output = [f64];

    fn index(&self, part: Part) -> &[f64] {
        &self.values[self.range(part)]
    }
}

impl IndexMut<Part> for Sums {
    fn index_mut(&mut self, part: Part) -> &mut [f64] {
        let range = self.range(part);
        &mut self.values[range]
    }
}

//! The possibilistic rules: memberships as in fuzzy c-means, and typicalities beside them.

use super::{MembershipRule, MembershipStep, Partition, Power};
use crate::cmeans::{Part, Sums};
use crate::runtime::math::{exp2, log2};
use crate::runtime::{Real, Result, Vector};
use crate::table::Tile;

/// A typicality says how well a row fits a cluster, whatever the other clusters.
pub struct Possibilistic {
    pub power: Power,
    pub eta: f64,
    /// What memberships and typicalities each count in J and in the centres.
    pub a: f64,
    pub b: f64,
    /// For each cluster, the squared distance that others are measured against.
    pub scales: Vec<f64>,
    /// With this, typicalities are (scale / D)^(1/(η − 1)) / total, and sum to one over the rows.
    /// Without it, they are 1 / (1 + (D / scale)^(1/(η − 1))).
    pub relative: Option<Relative>,
}

pub struct Relative {
    /// Like the scales, these serve prediction: a pass finds its own.
    pub totals: Vec<f64>,
    pub weight_unit: f64,
}

impl MembershipRule for Possibilistic {
    fn objective(&self, sums: &Sums) -> f64 {
        // Σ w·t^η·D, as t^(η − 1)·D is the same for every row.
        let relative = sums[Part::Least]
            .iter()
            .zip(&sums[Part::TypicalTotal])
            .enumerate()
            .map(|(cluster, (least, total))| least * total * self.balance(sums, cluster).1);
        let scatter = sums[Part::Scatter].iter().sum::<f64>();
        self.a * scatter + sums[Part::Cost][0] + relative.sum::<f64>()
    }

    fn descent_objective(&self, _: &Sums) -> Option<f64> {
        None
    }

    fn parts(&self) -> &[Part] {
        use Part::*;
        let parts = &[TypicalMass, TypicalMoments, TypicalCoverage, TypicalTotal, Least];
        if self.relative.is_some() { parts } else { &parts[..3] }
    }

    fn scales(&self) -> &[f64] {
        &self.scales
    }

    /// A typicality is below (scale / D)^(1/(η − 1)), as a membership is with the least distance.
    fn reach(&self, membership: f64, weight: f64) -> Option<(f64, f64)> {
        let (factor, _) = Power { m: self.eta }.reach(membership, weight)?;
        let largest = self.scales.iter().copied().fold(0.0, f64::max);
        Some((self.power.reach(membership, weight)?.0, factor * largest))
    }

    fn balance(&self, sums: &Sums, cluster: usize) -> (f64, f64) {
        let Some(relative) = &self.relative else { return (0.0, 1.0) };
        let total = sums[Part::TypicalTotal][cluster] * relative.weight_unit;
        (self.a, total.powf(-self.eta).min(1e200))
    }

    /// Where only typicalities count, outliers must not widen the radii by their memberships.
    fn radii(&self, sums: &Sums) -> Vec<f64> {
        let Self { a, scales, .. } = self;
        let limit = |(radius, scale): (f64, &f64)| if *a == 0.0 { radius.min(scale.sqrt()) } else { radius };
        sums.radii().into_iter().zip(scales).map(limit).collect()
    }
}

impl MembershipStep for Possibilistic {
    fn apply<V: Vector>(&self, partition: &mut Partition<V>, weights: &[V], sums: &mut Sums) -> Result<()> {
        partition.distances.copy_from(&partition.shares)?;
        // Typicality weights are added to the membership weights, so those take no boost.
        self.power.apply_boosted(partition, weights, 0.0);
        let lines = partition.scales.as_ref().map_or(sums.clusters(), Tile::lines);
        partition.typicalities.reshape(lines, partition.distances.rows())?;
        partition.typicality_weights.reshape(lines, partition.distances.rows())?;
        V::vectorize(
            #[inline(always)]
            || match self.relative {
                Some(_) => partition.weigh_relative(self.eta, weights, sums),
                None => partition.weigh_absolute(self, weights, sums),
            },
        );
        Ok(())
    }

    /// Finds relative typicalities in terms of the rows that were fitted.
    fn finish<V: Vector>(&self, partition: &mut Partition<V>) -> Result<()> {
        let Some(fitted) = &self.relative else { return Ok(()) };
        partition.typicalities.reshape(self.scales.len(), partition.distances.rows())?;
        V::vectorize(
            #[inline(always)]
            || {
                for (cluster, degrees) in partition.typicalities.each_line_mut().enumerate() {
                    let (least, total) = (self.scales[cluster], fitted.totals[cluster]);
                    let offset = V::of(total.log2() + fitted.weight_unit.log2());
                    for (degree, &distance) in degrees.iter_mut().zip(partition.distances.line(cluster)) {
                        let order =
                            log_ratio(V::of(least), distance) * V::of(1.0 / (self.eta - 1.0));
                        // A new row may be nearer than any that was fitted.
                        *degree = exp2((order - offset).min(V::default()));
                    }
                }
            },
        );
        Ok(())
    }
}

impl<V: Vector> Partition<V> {
    /// The weights are w·t^η, in terms of the least distance that `sums` has seen.
    #[inline(always)]
    fn weigh_relative(&mut self, eta: f64, weights: &[V], sums: &mut Sums) {
        for cluster in 0..sums.clusters() {
            let (distances, degrees) = (self.distances.line(cluster), self.typicalities.line_mut(cluster));
            let powers = self.typicality_weights.line_mut(cluster);
            sums.lower_least(cluster, least_with_weight(distances, weights), eta);
            relative(distances, sums[Part::Least][cluster], eta, degrees, powers);
            let (mut total, mut mass) = (V::default(), V::default());
            for ((power, &degree), &weight) in powers.iter_mut().zip(&*degrees).zip(weights) {
                *power = weight * *power * degree;
                (total, mass) = (weight.mul_add(degree, total), mass + *power);
            }
            sums[Part::TypicalMass][cluster] += mass.sum().wide();
            sums[Part::TypicalTotal][cluster] += total.sum().wide();
        }
        // These are not known until every row is summed, so no stopping rule may compare them.
        self.typicalities.keep_lines(0);
    }

    /// The weights are w·(a·uᵐ + b·t^η) / (a + b), so that the centres need no others.
    #[inline(always)]
    fn weigh_absolute(&mut self, rule: &Possibilistic, weights: &[V], sums: &mut Sums) {
        let (a, b) = (V::of(rule.a / (rule.a + rule.b)), V::of(rule.b / (rule.a + rule.b)));
        let (zero, mut uniform) = (V::default(), vec![V::default(); weights.len()]);
        let mut limits = 0.0;
        for line in 0..self.typicalities.lines() {
            let scales = if let Some(scales) = &self.scales {
                scales.line(line)
            } else {
                uniform.fill(V::of(rule.scales[line]));
                &uniform
            };
            let (distances, degrees) = (self.distances.line(line), self.typicalities.line_mut(line));
            let (powers, others) = (self.typicality_weights.line_mut(line), self.weights.line(line));
            absolute(distances, scales, rule.eta, degrees, powers);
            let (mut mass, mut cost, mut limit) = (zero, zero, zero);
            for (vector, &weight) in weights.iter().enumerate() {
                let (power, whole) = (weight * powers[vector], weight * scales[vector]);
                powers[vector] = a.mul_add(others[vector], b * (power * degrees[vector]));
                // t^η·D + scale·(1 − t)^η is t^(η − 1)·D, which tends to the scale.
                cost = cost + V::select(zero.less(power), power * distances[vector], whole);
                (mass, limit) = (mass + powers[vector], limit + whole);
            }
            sums[Part::Cost][0] += rule.b * cost.sum().wide();
            limits += limit.sum().wide();
            if self.scales.is_none() {
                sums[Part::TypicalMass][line] += mass.sum().wide();
            }
        }
        if self.scales.is_none() {
            return self.weights.keep_lines(0);
        }
        // Each cluster that a row has skipped costs its scale.
        let all = rule.scales.iter().sum::<f64>() * V::total(weights).wide() / self.copies();
        sums[Part::Cost][0] += rule.b * (all - limits);
    }
}

#[inline(always)]
fn least_with_weight<V: Vector>(distances: &[V], weights: &[V]) -> f64 {
    let mut least = V::of(f64::INFINITY);
    for (&distance, &weight) in distances.iter().zip(weights) {
        least = V::select(V::default().less(weight), least.min(distance), least);
    }
    least.least().wide()
}

/// `scale / distance`, in which 0 / 0 is one.
#[inline(always)]
fn ratio<V: Vector>(scale: V, distance: V) -> V {
    V::select(scale.equals(distance), V::of(1.0), scale / distance)
}

/// log₂ of `ratio`, infinite where that is zero or infinite.
#[inline(always)]
fn log_ratio<V: Vector>(scale: V, distance: V) -> V {
    let (ratio, infinity) = (ratio(scale, distance), V::of(f64::INFINITY));
    let finite = V::select(V::default().less(ratio), log2(ratio), V::of(f64::NEG_INFINITY));
    V::select(ratio.less(infinity), finite, infinity)
}

/// Writes t = (least / D)^(1/(η − 1)), and t^(η − 1).
#[inline(always)]
fn relative<V: Vector>(distances: &[V], least: f64, eta: f64, degrees: &mut [V], powers: &mut [V]) {
    for ((&distance, degree), power) in distances.iter().zip(degrees).zip(powers) {
        // A row without weight may be nearer than the least.
        let distance = distance.max(V::of(least));
        *power = ratio(V::of(least), distance);
        *degree = if eta == 2.0 {
            *power
        } else {
            exp2(log_ratio(V::of(least), distance) * V::of(1.0 / (eta - 1.0)))
        };
    }
}

/// Writes t = 1 / (1 + (D / scale)^(1/(η − 1))), and t^(η − 1). A row on the centre has t = 1.
#[inline(always)]
fn absolute<V: Vector>(distances: &[V], scales: &[V], eta: f64, degrees: &mut [V], powers: &mut [V]) {
    let (zero, one) = (V::default(), V::of(1.0));
    let outputs = distances.iter().zip(scales).zip(degrees).zip(powers);
    if eta == 2.0 {
        for (((&distance, &scale), degree), power) in outputs {
            *degree = ratio(scale, scale + distance);
            *power = *degree;
        }
        return;
    }
    for (((&distance, &scale), degree), power) in outputs {
        let order = log_ratio(scale, distance) * V::of(1.0 / (eta - 1.0));
        let log = order.min(zero) - log2(one + exp2(zero - order.abs()));
        let log = V::select(zero.less(distance), log, zero);
        (*degree, *power) = (exp2(log), exp2(log * V::of(eta - 1.0)));
    }
}

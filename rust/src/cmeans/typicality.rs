//! The typicality rules: from a tile of distances to typicalities and to their pulls.

use super::rule::Typicality;
use super::sums::{Part, Sums};
use crate::runtime::math::{exp2, log2};
use crate::runtime::{Real, Result, Vector};
use crate::table::Tile;

/// One line a cluster.
#[derive(Default)]
pub struct Typicalities<V> {
    pub degrees: Tile<V>,
    /// w·t^η.
    pub pulls: Tile<V>,
}

impl<V: Vector> Typicalities<V> {
    /// Relative typicalities are left in terms of the least distance that `sums` has seen.
    pub fn find(
        &mut self,
        rule: &Typicality,
        distances: &Tile<V>,
        weights: &[V],
        sums: &mut Sums,
    ) -> Result<()> {
        self.degrees.reshape(sums.clusters(), distances.rows())?;
        self.pulls.reshape(sums.clusters(), distances.rows())?;
        V::vectorize(
            #[inline(always)]
            || {
                let zero = V::default();
                for cluster in 0..sums.clusters() {
                    let distances = distances.line(cluster);
                    let degrees = self.degrees.line_mut(cluster);
                    // t^(η − 1), for now.
                    let pulls = self.pulls.line_mut(cluster);
                    if rule.relative.is_some() {
                        sums.lower_least(cluster, least_with_weight(distances, weights));
                        let least = sums[Part::Least][cluster];
                        relative(distances, least, rule.eta, degrees, pulls);
                    } else {
                        absolute(distances, rule.scales[cluster], rule.eta, degrees, pulls);
                    }
                    let (mut total, mut mass, mut cost) = (zero, zero, zero);
                    for (vector, &weight) in weights.iter().enumerate() {
                        let power = weight * pulls[vector];
                        pulls[vector] = power * degrees[vector];
                        total = weight.mul_add(degrees[vector], total);
                        mass = mass + pulls[vector];
                        // t^η·D + scale·(1 − t)^η is t^(η − 1)·D, which tends to the scale.
                        let (distance, scale) = (distances[vector], V::of(rule.scales[cluster]));
                        cost = cost + V::select(zero.less(power), power * distance, weight * scale);
                    }
                    sums[Part::TypicalMass][cluster] += mass.sum().wide();
                    if rule.relative.is_some() {
                        sums[Part::TypicalTotal][cluster] += total.sum().wide();
                    } else {
                        sums[Part::Cost][0] += rule.b * cost.sum().wide();
                    }
                }
            },
        );
        Ok(())
    }

    /// After `find`, restates relative typicalities in terms of the rows that were fitted.
    pub fn normalize(&mut self, rule: &Typicality, distances: &Tile<V>) {
        let Some(fitted) = &rule.relative else { return };
        V::vectorize(
            #[inline(always)]
            || {
                for (cluster, degrees) in self.degrees.each_line_mut().enumerate() {
                    let (least, total) = (rule.scales[cluster], fitted.totals[cluster]);
                    let offset = V::of(total.log2() + fitted.weight_unit.log2());
                    for (degree, &distance) in degrees.iter_mut().zip(distances.line(cluster)) {
                        let order =
                            log_ratio(V::of(least), distance) * V::of(1.0 / (rule.eta - 1.0));
                        // A new row may be nearer than any that was fitted.
                        *degree = exp2((order - offset).min(V::default()));
                    }
                }
            },
        );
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
fn absolute<V: Vector>(distances: &[V], scale: f64, eta: f64, degrees: &mut [V], powers: &mut [V]) {
    let (zero, one, scale) = (V::default(), V::of(1.0), V::of(scale));
    let outputs = distances.iter().zip(degrees).zip(powers);
    if eta == 2.0 {
        for ((&distance, degree), power) in outputs {
            *degree = ratio(scale, scale + distance);
            *power = *degree;
        }
        return;
    }
    for ((&distance, degree), power) in outputs {
        let order = log_ratio(scale, distance) * V::of(1.0 / (eta - 1.0));
        let log = order.min(zero) - log2(one + exp2(zero - order.abs()));
        let log = V::select(zero.less(distance), log, zero);
        (*degree, *power) = (exp2(log), exp2(log * V::of(eta - 1.0)));
    }
}

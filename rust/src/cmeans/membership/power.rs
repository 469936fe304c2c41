//! Fuzzy c-means (Dunn, 1973; Bezdek, 1981): u ∝ D^(−1/(m − 1)), with membership weights uᵐ.

use super::{MembershipRule, MembershipStep, Partition};
use crate::cmeans::Sums;
use crate::runtime::math::{exp2, log2};
use crate::runtime::{Real, Result, Vector};
use crate::table::GROUP;

pub struct Power {
    pub m: f64,
}

/// log₂ of the largest factor in a membership weight.
fn weight_cap(exponent_bias: i32) -> f64 {
    f64::from(exponent_bias / 4)
}

impl Power {
    /// uᵐ underflows for a large m, so membership weights are multiplied by 2^boost.
    fn boost(&self, clusters: usize, exponent_bias: i32) -> f64 {
        (self.m * (clusters as f64).log2() - weight_cap(exponent_bias)).max(0.0)
    }

    /// Turns the distances in `partition.shares` into memberships, and nothing else. If some of a
    /// row's are negative, J is least when it belongs to the nearest cluster alone.
    pub fn memberships<V: Vector>(&self, partition: &mut Partition<V>) -> Result<()> {
        partition.prepare()?;
        let no_weights = vec![V::default(); partition.shares.width()];
        partition.raise_negative_rows();
        self.apply_boosted(partition, &no_weights, 0.0);
        partition.normalize();
        Ok(())
    }

    pub(super) fn apply_boosted<V: Vector>(&self, partition: &mut Partition<V>, weights: &[V], boost: f64) {
        V::vectorize(
            #[inline(always)]
            || {
                if self.m == 2.0 && boost == 0.0 {
                    share::<V, false>(partition, weights, self.m, boost);
                } else {
                    share::<V, true>(partition, weights, self.m, boost);
                }
            },
        );
    }
}

impl MembershipRule for Power {
    fn reach(&self, membership: f64, weight: f64) -> Option<(f64, f64)> {
        let factor = membership.min(weight.powf(1.0 / self.m)).powf(1.0 - self.m);
        (factor < 1e4).then_some((factor, 0.0))
    }

    fn weight_scale(&self, clusters: usize, exponent_bias: i32) -> f64 {
        (-self.boost(clusters, exponent_bias)).exp2()
    }
}

impl MembershipStep for Power {
    fn apply<V: Vector>(&self, partition: &mut Partition<V>, weights: &[V], sums: &mut Sums) -> Result<()> {
        self.apply_boosted(partition, weights, self.boost(sums.clusters(), V::Scalar::EXPONENT_BIAS));
        Ok(())
    }
}

/// A share is t = (least distance / distance)^(1/(m − 1)).
/// Without `POWERS`, m is 2 and divisions are enough.
#[inline(always)]
fn share<V: Vector, const POWERS: bool>(partition: &mut Partition<V>, weights: &[V], m: f64, boost: f64) {
    let cap = weight_cap(V::Scalar::EXPONENT_BIAS);
    let (zero, one, power) = (V::default(), V::of(1.0), V::of(1.0 / (m - 1.0)));
    if !POWERS && partition.only_weights && !partition.lanes_are_classes && weigh_by_inverses(partition, weights) {
        return;
    }
    for (group, weights) in weights.as_chunks::<GROUP>().0.iter().enumerate() {
        let first = group * GROUP;
        let (least, mut totals) = (partition.least(first), [zero; GROUP]);
        for (shares, ratios) in partition.shares.groups_mut::<GROUP>(first).zip(partition.weights.groups_mut::<GROUP>(first)) {
            for v in 0..GROUP {
                // A row on centres gets 1 from each of them and 0 from the rest: no epsilon.
                let ratio = V::select(shares[v].equals(least[v]), one, least[v] / shares[v]);
                if POWERS {
                    ratios[v] = ratio;
                    shares[v] = V::select(zero.less(ratio), power * log2(ratio), V::of(f64::NEG_INFINITY));
                } else {
                    (shares[v], totals[v]) = (ratio, totals[v] + ratio);
                }
            }
        }
        // In a loop of their own, several of these long chains run at once.
        for shares in partition.shares.groups_mut::<GROUP>(first).take_while(|_| POWERS) {
            for (share, total) in shares.iter_mut().zip(&mut totals) {
                *share = exp2(*share);
                *total = *total + *share;
            }
        }
        let totals = partition.over_classes(totals);

        // uᵐ = t · ratio / totalᵐ, and uᵐ·D = t · least / totalᵐ.
        let (mut factors, mut costs, mut whole_costs) = ([zero; GROUP], [zero; GROUP], [zero; GROUP]);
        for v in 0..GROUP {
            factors[v] = if POWERS {
                weights[v] * exp2((V::of(boost) - V::of(m) * log2(totals[v])).min(V::of(cap)))
            } else {
                weights[v] / (totals[v] * totals[v])
            };
            // The distance of a row without weight may be infinite.
            costs[v] = V::select(zero.less(factors[v]), factors[v] * least[v], zero);
            whole_costs[v] = costs[v] * totals[v];
        }
        partition.totals[first..][..GROUP].copy_from_slice(&totals);
        partition.costs[first..][..GROUP].copy_from_slice(&whole_costs);
        let lines = partition.shares.groups::<GROUP>(first).zip(partition.weights.groups_mut::<GROUP>(first));
        for ((shares, out), sums) in lines.zip(&mut partition.sums) {
            let (mut mass, mut scatter) = *sums;
            for v in 0..GROUP {
                let share = shares[v];
                let weight = share * factors[v] * if POWERS { out[v] } else { share };
                (out[v], mass, scatter) = (weight, mass + weight, share.mul_add(costs[v], scatter));
            }
            *sums = (mass, scatter);
        }
    }
}

/// For m = 2, finds the weights from 1 / distance, with few divisions. Returns false, and
/// has added nothing, if that goes out of range, as it does for a row on a centre.
#[inline(always)]
fn weigh_by_inverses<V: Vector>(partition: &mut Partition<V>, weights: &[V]) -> bool {
    let (shares, classes) = (partition.shares.view(), partition.shares.lines());
    let (mut out, totals) = (partition.weights.view_mut(0, classes), partition.totals.as_chunks_mut::<GROUP>().0);
    let (zero, bias) = (V::default(), f64::from(V::Scalar::EXPONENT_BIAS));
    let (mut largest, mut sum, mut least) = (zero, zero, V::of(f64::INFINITY));
    for (group, total) in totals.iter_mut().enumerate() {
        let mut totals = [zero; GROUP];
        for (&distances, out) in shares.groups(group * GROUP).zip(out.reborrow().groups(group * GROUP)) {
            let (inverses, product) = inverses(distances);
            (*out, largest) = (inverses, largest.max(product));
            for v in 0..GROUP {
                totals[v] = totals[v] + inverses[v];
            }
        }
        let [a, b, c, d] = totals;
        (*total, sum, least) = (totals, sum + ((a + b) + (c + d)), least.min(a.min(b).min(c.min(d))));
    }
    // With totals in this range, no product of small distances, nor of totals, loses digits.
    let limit = (bias / shared::<V>() as f64 - 2.0).exp2();
    if !(sum.sum().wide() < limit && least.least().wide() > 1.0 / limit && largest.greatest().wide() < (bias - 2.0).exp2()) {
        return false;
    }
    // A row's part of J is w / total, and its total gives way to w / total².
    let rows = weights.as_chunks::<GROUP>().0.iter().zip(partition.costs.as_chunks_mut::<GROUP>().0);
    for (totals, (&weights, costs)) in totals.iter_mut().zip(rows) {
        let factors = inverses(*totals).0;
        for v in 0..GROUP {
            let cost = weights[v] * factors[v];
            (costs[v], totals[v]) = (cost, cost * factors[v]);
        }
    }
    for (line, out) in partition.weights.each_line_mut().zip(&mut partition.sums) {
        let mut sums = *out;
        for (out, scales) in line.as_chunks_mut::<GROUP>().0.iter_mut().zip(&*totals) {
            let (inverses, mut costs) = (*out, *scales);
            let mut weights = inverses;
            for v in 0..GROUP {
                costs[v] = inverses[v] * costs[v];
                weights[v] = inverses[v] * costs[v];
            }
            let ([a, b, c, d], [e, f, g, h]) = (weights, costs);
            (*out, sums) = (weights, (sums.0 + ((a + b) + (c + d)), sums.1 + ((e + f) + (g + h))));
        }
        *out = sums;
    }
    true
}

/// How many values can share a division, without their product often being out of range.
const fn shared<V: Vector>() -> usize {
    size_of::<V::Scalar>() / 2
}

/// 1/a and 1/b are b and a times 1/ab. Also returns the largest product.
#[inline(always)]
fn inverses<V: Vector>([a, b, c, d]: [V; GROUP]) -> ([V; GROUP], V) {
    let (one, ab, cd) = (V::of(1.0), a * b, c * d);
    let (left, right, product) = if shared::<V>() == 4 {
        let inverse = one / (ab * cd);
        (inverse * cd, inverse * ab, ab * cd)
    } else {
        (one / ab, one / cd, ab.max(cd))
    };
    ([left * b, left * a, right * d, right * c], product)
}

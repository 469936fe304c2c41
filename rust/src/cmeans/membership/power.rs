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
    fn reach(&self, negligible: f64) -> Option<(f64, f64)> {
        Some((negligible.powf(1.0 - self.m), 0.0)).filter(|&(factor, _)| factor < 1e4)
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
        for (group, weights) in weights.as_chunks::<GROUP>().0.iter().enumerate() {
            let first = group * GROUP;
let least = partition.least(first);
            let mut totals = [zero; GROUP];
            for (shares, ratios) in partition.shares.each_line_mut().zip(partition.weights.each_line_mut()) {
                let (shares, ratios) =
                    (&mut shares[first..][..GROUP], &mut ratios[first..][..GROUP]);
                for v in 0..GROUP {
                    // A row on centres gets 1 from each of them and 0 from the rest: no epsilon.
                    shares[v] = V::select(shares[v].equals(least[v]), one, least[v] / shares[v]);
                    if POWERS {
                        ratios[v] = shares[v];
                    } else {
                        totals[v] = totals[v] + shares[v];
                    }
                }
            }
            if POWERS {
                // In loops of their own, several of these long chains run at once.
                for shares in partition.shares.each_line_mut() {
                    for share in &mut shares[first..][..GROUP] {
                        *share = V::select(
                            zero.less(*share),
                            power * log2(*share),
                            V::of(f64::NEG_INFINITY),
                        );
                    }
                }
                for shares in partition.shares.each_line_mut() {
                    for (share, total) in shares[first..][..GROUP].iter_mut().zip(&mut totals) {
                        *share = exp2(*share);
                        *total = *total + *share;
                    }
                }
            }
            let totals = partition.over_classes(totals);
        partition.totals[first..][..GROUP].copy_from_slice(&totals);

            // uᵐ = t · ratio / totalᵐ, and uᵐ·D = t · least / totalᵐ.
            let (mut factors, mut costs) = ([zero; GROUP], [zero; GROUP]);
            for v in 0..GROUP {
                factors[v] = if POWERS {
                    weights[v] * exp2((V::of(boost) - V::of(m) * log2(totals[v])).min(V::of(cap)))
                } else {
                    weights[v] / (totals[v] * totals[v])
                };
                // The distance of a row without weight may be infinite.
                costs[v] = V::select(zero.less(factors[v]), factors[v] * least[v], zero);
partition.costs[first + v] = costs[v] * totals[v];
            }
            let lines = partition.shares.each_line().zip(partition.weights.each_line_mut());
            for ((shares, out), sums) in lines.zip(&mut partition.sums) {
                let (shares, out) = (&shares[first..][..GROUP], &mut out[first..][..GROUP]);
                let (mut mass, mut scatter) = *sums;
                for v in 0..GROUP {
                    let share = shares[v];
                    let weight = share * factors[v] * if POWERS { out[v] } else { share };
                    (out[v], mass, scatter) =
                        (weight, mass + weight, share.mul_add(costs[v], scatter));
                }
                *sums = (mass, scatter);
            }
        }
    }


//! The polynomial fuzzifier (Klawonn and Höppner, 2003): membership weights are
//! ((1 − β)u² + 2βu)/(1 + β), and a cluster more than 1/β times as far as the nearest gets u = 0.

use num_traits::Float;

use super::{MembershipRule, MembershipStep, Partition};
use crate::cmeans::Sums;
use crate::runtime::{Real, Result, Vector};
use crate::table::GROUP;

pub struct Polynomial {
    pub beta: f64,
}

impl MembershipRule for Polynomial {
    fn reach(&self, _: f64, _: f64) -> Option<(f64, f64)> {
        (self.beta > 0.0).then(|| (1.0 / self.beta, 0.0))
    }
}

impl MembershipStep for Polynomial {
    /// With r = least distance / distance, a share is r less the row's threshold, or zero.
    fn apply<V: Vector>(&self, partition: &mut Partition<V>, weights: &[V], _: &mut Sums) -> Result<()> {
        let beta = self.beta;
        V::vectorize(
            #[inline(always)]
            || {
                let (zero, one) = (V::default(), V::of(1.0));
                let (square, linear) = (V::of((1.0 - beta) / (1.0 + beta)), V::of(2.0 * beta / (1.0 + beta)));
                for (group, weights) in weights.as_chunks::<GROUP>().0.iter().enumerate() {
                    let first = group * GROUP;
                    let least = partition.least(first);
                    let lines = partition.shares.groups_mut::<GROUP>(first).zip(partition.weights.groups_mut::<GROUP>(first));
                    for (shares, distances) in lines {
                        for v in 0..GROUP {
                            distances[v] = shares[v];
                            shares[v] = V::select(shares[v].equals(least[v]), one, least[v] / shares[v]);
                        }
                    }
                    let (thresholds, mut totals) = (thresholds(partition, first, beta), [zero; GROUP]);
                    for shares in partition.shares.groups_mut::<GROUP>(first) {
                        for (v, share) in shares.iter_mut().enumerate() {
                            *share = (*share - thresholds[v]).max(zero);
                            totals[v] = totals[v] + *share;
                        }
                    }
                    let totals = partition.over_classes(totals);
                    partition.weigh(first, totals, weights, #[inline(always)] |u| u * u.mul_add(square, linear));
                }
            },
        );
        Ok(())
    }
}

/// Each row's β Σ r / (1 + (k − 1)β) over the k ratios above that same value. Dropping the ratios
/// below it raises it, so a few rounds find it without sorting (Michelot, 1986).
#[inline(always)]
fn thresholds<V: Vector>(partition: &Partition<V>, first: usize, beta: f64) -> [V; GROUP] {
    // The nearest cluster must keep a share, however near β is to one.
    let (zero, highest) = (V::default(), V::of(1.0 - V::Scalar::epsilon().wide()));
    let (mut thresholds, mut counts) = ([V::of(beta).min(highest); GROUP], [zero; GROUP]);
    loop {
        let (before, mut totals) = (std::mem::take(&mut counts), [zero; GROUP]);
        for ratios in partition.shares.groups::<GROUP>(first) {
            for (v, &ratio) in ratios.iter().enumerate() {
                let kept = thresholds[v].less(ratio);
                totals[v] = V::select(kept, totals[v] + ratio, totals[v]);
                counts[v] = V::select(kept, counts[v] + V::of(1.0), counts[v]);
            }
        }
        (totals, counts) = (partition.over_classes(totals), partition.over_classes(counts));
        let mut changed = false;
        for v in 0..GROUP {
            let raised = V::of(beta) * totals[v] / counts[v].mul_add(V::of(beta), V::of(1.0 - beta));
            thresholds[v] = thresholds[v].max(raised).min(highest);
            changed |= V::any(zero.less((counts[v] - before[v]).abs()));
        }
        if !changed {
            return thresholds;
        }
    }
}

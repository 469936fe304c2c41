//! Entropy regularisation (Li and Mukaidono, 1995): u ∝ exp(−D/T), with membership weights u.

use std::f64::consts::{LN_2, LOG2_E};

use num_traits::Float;

use super::{MembershipRule, MembershipStep, Partition};
use crate::cmeans::{Part, Sums};
use crate::runtime::math::{exp2, log2};
use crate::runtime::{Real, Result, Vector};
use crate::table::GROUP;

pub struct Entropy {
    pub temperature: f64,
}

impl MembershipRule for Entropy {
    fn reach(&self, membership: f64, weight: f64) -> Option<(f64, f64)> {
        Some((1.0, -self.temperature * membership.min(weight).ln()))
    }
}

impl MembershipStep for Entropy {
    fn apply<V: Vector>(&self, partition: &mut Partition<V>, weights: &[V], sums: &mut Sums) -> Result<()> {
        let largest = V::Scalar::max_value().wide();
        let rate = (LOG2_E / self.temperature).clamp(V::Scalar::min_positive_value().wide(), largest);
        let log_factor = (self.temperature * LN_2).min(largest / 1e6);
        sums[Part::Cost][0] += V::vectorize(
            #[inline(always)]
            || {
                let (zero, mut penalty) = (V::default(), V::default());
                for (group, weights) in weights.as_chunks::<GROUP>().0.iter().enumerate() {
                    let first = group * GROUP;
                    let (least, mut totals) = (partition.least(first), [zero; GROUP]);
                    let lines = partition.shares.groups_mut::<GROUP>(first).zip(partition.weights.groups_mut::<GROUP>(first));
                    for (shares, distances) in lines {
                        for v in 0..GROUP {
                            distances[v] = shares[v];
                            let gap = V::select(least[v].less(shares[v]), least[v] - shares[v], zero);
                            shares[v] = exp2(gap * V::of(rate));
                            totals[v] = totals[v] + shares[v];
                        }
                    }
                    let totals = partition.over_classes(totals);
                    partition.weigh(first, totals, weights, #[inline(always)] |u| u);
                    for (v, cost) in partition.costs[first..][..GROUP].iter_mut().enumerate() {
                        // Σ u·D + T Σ u ln u is the least D less T ln(total).
                        let whole = least[v] - V::of(log_factor) * log2(totals[v]);
                        let whole = V::select(zero.less(weights[v]), weights[v] * whole, zero);
                        (penalty, *cost) = (penalty + (whole - *cost), whole);
                    }
                }
                penalty.sum().wide() / partition.copies()
            },
        );
        Ok(())
    }
}

//! The membership rule: from a tile of distances to memberships and to pulls on the centres.

use super::rule::Rule;
use crate::runtime::math::{exp2, log2};
use crate::runtime::{Real, Result, Vector};
use crate::table::{GROUP, Tile};

#[derive(Clone, Copy)]
pub struct Fuzzifier {
    m: f64,
    /// uᵐ underflows for a large m, so pulls are multiplied by 2^boost, and capped at 2^cap.
    boost: f64,
    cap: f64,
}

impl Fuzzifier {
    pub fn new<T: Real>(rule: &Rule, clusters: usize) -> Self {
        let (m, cap) = (rule.m, f64::from(T::EXPONENT_BIAS / 4));
        // Typical pulls are added to these, and so must be in the same unit.
        let shortfall = if rule.typicality.is_some() { 0.0 } else { m * (clusters as f64).log2() };
        Self { m, boost: (shortfall - cap).max(0.0), cap }
    }

    /// The true size of a sum of pulls.
    pub fn unboost(self, sum: f64) -> f64 {
        sum * (-self.boost).exp2()
    }
}

/// One tile's rows shared among the centres.
#[derive(Default)]
pub struct Partition<V> {
    /// One line a class. `share` takes squared distances here, and leaves
    /// t = (least distance / distance)^(1/(m − 1)), which `normalize` turns into u.
    pub shares: Tile<V>,
    /// w·uᵐ.
    pub pulls: Tile<V>,
    /// Each row's Σ t.
    totals: Vec<V>,
    /// Each centre's Σ w·uᵐ and Σ w·uᵐ·D, lane by lane.
    sums: Vec<(V, V)>,
}

impl<V: Vector> Partition<V> {
    pub fn share(&mut self, weights: &[V], fuzzifier: Fuzzifier) -> Result<()> {
        self.pulls.reshape(self.shares.lines(), self.shares.rows())?;
        self.totals.resize(weights.len(), V::default());
        self.sums.clear();
        self.sums.resize(self.shares.lines(), Default::default());
        V::vectorize(
            #[inline(always)]
            || {
                if fuzzifier.m == 2.0 && fuzzifier.boost == 0.0 {
                    self.share_groups::<false>(weights, fuzzifier);
                } else {
                    self.share_groups::<true>(weights, fuzzifier);
                }
            },
        );
        Ok(())
    }

    /// Without `POWERS`, m is 2 and divisions are enough.
    #[inline(always)]
    fn share_groups<const POWERS: bool>(&mut self, weights: &[V], fuzzifier: Fuzzifier) {
        let Fuzzifier { m, boost, cap } = fuzzifier;
        let (zero, one, power) = (V::default(), V::of(1.0), V::of(1.0 / (m - 1.0)));
        for (group, weights) in weights.as_chunks::<GROUP>().0.iter().enumerate() {
            let first = group * GROUP;
            let mut least = [V::of(f64::INFINITY); GROUP];
            for distances in self.shares.each_line() {
                for (least, &distance) in least.iter_mut().zip(&distances[first..][..GROUP]) {
                    *least = least.min(distance);
                }
            }

            let mut totals = [zero; GROUP];
            for (shares, ratios) in self.shares.each_line_mut().zip(self.pulls.each_line_mut()) {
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
                for shares in self.shares.each_line_mut() {
                    for share in &mut shares[first..][..GROUP] {
                        *share = V::select(
                            zero.less(*share),
                            power * log2(*share),
                            V::of(f64::NEG_INFINITY),
                        );
                    }
                }
                for shares in self.shares.each_line_mut() {
                    for (share, total) in shares[first..][..GROUP].iter_mut().zip(&mut totals) {
                        *share = exp2(*share);
                        *total = *total + *share;
                    }
                }
            }
            self.totals[first..][..GROUP].copy_from_slice(&totals);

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
            }
            let lines = self.shares.each_line().zip(self.pulls.each_line_mut());
            for ((shares, pulls), sums) in lines.zip(&mut self.sums) {
                let (shares, pulls) = (&shares[first..][..GROUP], &mut pulls[first..][..GROUP]);
                let (mut mass, mut scatter) = *sums;
                for v in 0..GROUP {
                    let share = shares[v];
                    let pull = share * factors[v] * if POWERS { pulls[v] } else { share };
                    (pulls[v], mass, scatter) =
                        (pull, mass + pull, share.mul_add(costs[v], scatter));
                }
                *sums = (mass, scatter);
            }
        }
    }

    /// Adds each centre's Σ w·uᵐ to `mass` and its Σ w·uᵐ·D to `scatter`.
    pub fn add_sums(&self, mass: &mut [f64], scatter: &mut [f64]) {
        V::vectorize(
            #[inline(always)]
            || {
                for (sums, (mass, scatter)) in self.sums.iter().zip(mass.iter_mut().zip(scatter)) {
                    *mass += sums.0.sum().wide();
                    *scatter += sums.1.sum().wide();
                }
            },
        );
    }

    /// Adds each centre's Σ w·u to `sums`. Call it before `normalize`.
    pub fn add_shares(&self, weights: &[V], sums: &mut [f64]) {
        V::vectorize(
            #[inline(always)]
            || {
                for (sum, line) in sums.iter_mut().zip(self.shares.each_line()) {
                    let mut shares = V::default();
                    for ((&share, &total), &weight) in line.iter().zip(&self.totals).zip(weights) {
                        shares = weight.mul_add(share / total, shares);
                    }
                    *sum += shares.sum().wide();
                }
            },
        );
    }

    /// Σ w·uᵐ·D, each row's divided by its entry in `divisors`.
    pub fn cost(&self, distances: &Tile<V>, divisors: &[V]) -> f64 {
        V::vectorize(
            #[inline(always)]
            || {
                let (zero, mut total) = (V::default(), V::default());
                for (vector, &divisor) in divisors.iter().enumerate() {
                    let mut cost = zero;
                    for (pulls, distances) in self.pulls.each_line().zip(distances.each_line()) {
                        let pull = pulls[vector];
                        cost =
                            V::select(zero.less(pull), pull.mul_add(distances[vector], cost), cost);
                    }
                    total = total + cost / divisor;
                }
                total.sum().wide()
            },
        )
    }

    /// Turns the shares into memberships.
    pub fn normalize(&mut self) {
        V::vectorize(
            #[inline(always)]
            || {
                for line in self.shares.each_line_mut() {
                    for (share, &total) in line.iter_mut().zip(&self.totals) {
                        *share = *share / total;
                    }
                }
            },
        );
    }

    /// Writes each row's first class of greatest membership; −1 for one beyond the `clusters`.
    pub fn label(&self, clusters: usize, labels: &mut [i32]) {
        V::vectorize(
            #[inline(always)]
            || {
                for (vector, labels) in labels.chunks_mut(V::LANES).enumerate() {
                    let (mut best, mut label) = (V::default(), V::default());
                    for (center, line) in self.shares.each_line().enumerate() {
                        let name = if center < clusters { center as f64 } else { -1.0 };
                        label = V::select(best.less(line[vector]), V::of(name), label);
                        best = best.max(line[vector]);
                    }
                    for (out, label) in labels.iter_mut().zip(label.lanes()) {
                        *out = label.wide() as i32;
                    }
                }
            },
        );
    }
}

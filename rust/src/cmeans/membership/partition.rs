//! One tile's rows shared among the classes: the clusters, and last any noise class.

use crate::cmeans::{Part, Sums};
use crate::runtime::{Real, Result, Vector};
use crate::table::{GROUP, Tile};

/// Tiles have one line per class and one lane per row, unless `lanes_are_classes`.
#[derive(Default)]
pub struct Partition<V> {
    /// A vector then holds several classes of one row, and a line the same classes of every row.
    pub lanes_are_classes: bool,
    /// Whether only weights and sums are wanted. The shares and totals are then left unspecified, and a
    /// row's last bits may depend on the rows beside it.
    pub only_weights: bool,
    /// Squared distances, which a rule replaces by numbers in proportion to the memberships.
    pub shares: Tile<V>,
    /// The membership weights, such as w·uᵐ: a centre is the mean of the rows by these.
    pub weights: Tile<V>,
    /// Each row's sum of shares, and its part of J.
    pub(super) totals: Vec<V>,
    pub(super) costs: Vec<V>,
    /// Each class's Σ weight and Σ weight·D, lane by lane, since they were last taken.
    pub(super) sums: Vec<(V, V)>,
    /// For a rule with typicalities: those, their weights, and the squared distances.
    pub typicalities: Tile<V>,
    pub typicality_weights: Tile<V>,
    pub(super) distances: Tile<V>,
    /// Where a line is not one cluster: the scale of each cell's cluster, and otherwise zero. The
    /// caller then sums the typicality weights itself.
    pub(super) scales: Option<Tile<V>>,
}

impl<V: Vector> Partition<V> {
    pub(super) fn prepare(&mut self) -> Result<()> {
        self.totals.resize(self.shares.width(), V::default());
        self.costs.resize(self.shares.width(), V::default());
        self.sums.resize(self.shares.lines(), Default::default());
        self.weights.reshape(self.shares.lines(), self.shares.rows())
    }

    /// Zeros in the shape of `shares`, for the caller to write the cells' scales in.
    #[inline(always)]
    pub fn clear_scales(&mut self) -> Result<&mut Tile<V>> {
        let scales = self.scales.get_or_insert_default();
        scales.reshape(self.shares.lines(), self.shares.rows())?;
        scales.each_line_mut().for_each(|line| line.fill(V::default()));
        Ok(scales)
    }

    /// The weights by which the centres are means, if there is only one such set.
    #[inline(always)]
    pub fn center_weights(&self) -> &Tile<V> {
        if self.scales.is_some() { &self.typicality_weights } else { &self.weights }
    }

    /// The least squared distance of each row in the group of vectors that starts at `first`.
    #[inline(always)]
    pub(super) fn least(&self, first: usize) -> [V; GROUP] {
        let mut least = [V::of(f64::INFINITY); GROUP];
        for distances in self.shares.groups::<GROUP>(first) {
            for (least, &distance) in least.iter_mut().zip(distances) {
                *least = least.min(distance);
            }
        }
        if self.lanes_are_classes {
            for least in &mut least {
                *least = V::splat(least.least());
            }
        }
        least
    }

    /// Adds as much to each row's distances as makes the least of them zero, if it is negative.
    pub(super) fn raise_negative_rows(&mut self) {
        V::vectorize(
            #[inline(always)]
            || {
                for first in (0..self.shares.width()).step_by(GROUP) {
                    let least = self.least(first);
                    for line in self.shares.each_line_mut() {
                        for (distance, least) in line[first..].iter_mut().zip(least) {
                            *distance = *distance - least.min(V::default());
                        }
                    }
                }
            },
        );
    }

    /// Completes a group's sums over the lines, so that they cover every class.
    #[inline(always)]
    pub(super) fn over_classes(&self, mut sums: [V; GROUP]) -> [V; GROUP] {
        if self.lanes_are_classes {
            for sum in &mut sums {
                *sum = V::splat(sum.sum());
            }
        }
        sums
    }

    /// How many lanes hold each value that belongs to a row as a whole.
    pub(super) fn copies(&self) -> f64 {
        if self.lanes_are_classes { V::LANES as f64 } else { 1.0 }
    }

    /// Finishes a group whose shares and `totals` are known, while `weights` holds its squared
    /// distances. `weigh` gives the membership weight of a membership.
    #[inline(always)]
    pub(super) fn weigh(
        &mut self,
        first: usize,
        totals: [V; GROUP],
        row_weights: &[V; GROUP],
        weigh: impl Fn(V) -> V,
    ) {
        let (zero, mut inverses, mut costs) = (V::default(), totals, [V::default(); GROUP]);
        for inverse in &mut inverses {
            *inverse = V::of(1.0) / *inverse;
        }
        let lines = self.shares.groups::<GROUP>(first).zip(self.weights.groups_mut::<GROUP>(first));
        for ((shares, out), (mass, scatter)) in lines.zip(&mut self.sums) {
            for v in 0..GROUP {
                let weight = row_weights[v] * weigh(shares[v] * inverses[v]);
                // A distance without weight may be infinite.
                let cost = V::select(zero.less(weight), weight * out[v], zero);
                (out[v], *mass, *scatter) = (weight, *mass + weight, *scatter + cost);
                costs[v] = costs[v] + cost;
            }
        }
        self.totals[first..][..GROUP].copy_from_slice(&totals);
        let costs = self.over_classes(costs);
        self.costs[first..][..GROUP].copy_from_slice(&costs);
    }

    /// Moves each class's Σ weight and Σ weight·D into `sums`.
    pub fn take_sums(&mut self, sums: &mut Sums) {
        let [mass, scatter] = sums.parts_mut([Part::Mass, Part::Scatter]);
        V::vectorize(
            #[inline(always)]
            || {
                if self.lanes_are_classes {
                    let totals = mass.chunks_mut(V::LANES).zip(scatter.chunks_mut(V::LANES));
                    for (sums, (mass, scatter)) in self.sums.iter().zip(totals) {
                        for (totals, sums) in [(mass, sums.0), (scatter, sums.1)] {
                            totals
                                .iter_mut()
                                .zip(sums.lanes())
                                .for_each(|(total, sum)| *total += sum.wide());
                        }
                    }
                } else {
                    for (sums, (mass, scatter)) in
                        self.sums.iter().zip(mass.iter_mut().zip(scatter))
                    {
                        *mass += sums.0.sum().wide();
                        *scatter += sums.1.sum().wide();
                    }
                }
            },
        );
        self.discard_sums();
    }

    pub fn discard_sums(&mut self) {
        self.sums.clear();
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

    /// The rows' parts of J, each divided by its entry in `divisors`.
    pub fn cost(&self, divisors: &[V]) -> f64 {
        V::vectorize(
            #[inline(always)]
            || {
                let mut total = V::default();
                for (&cost, &divisor) in self.costs.iter().zip(divisors) {
                    total = total + cost / divisor;
                }
                total.sum().wide() / self.copies()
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

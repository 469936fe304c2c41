//! A few rows on their way through the membership rule.

use crate::cmeans::membership::Partition;
use crate::cmeans::{Outputs, Part, Rule, Sums};
use crate::runtime::{Real, Result, Vector};
use crate::table::{Block, GROUP};

#[derive(Default)]
pub struct Batch<V> {
    pub partition: Partition<V>,
    /// Their places in the block.
    pub rows: Vec<usize>,
    weights: Vec<V>,
    stretch: Vec<V>,
}

impl<V: Vector> Batch<V> {
    /// Adds a row with all its classes. Returns whether the batch is now as large as the first
    /// cache allows.
    #[inline(always)]
    pub fn push(&mut self, row: usize, distances: &[V]) -> Result<bool> {
        let (shares, most) =
            (&mut self.partition.shares, GROUP << (32 / distances.len()).clamp(1, 4).ilog2());
        if self.rows.is_empty() {
            shares.reshape(distances.len(), most * V::LANES)?;
            self.partition.lanes_are_classes = true;
        }
        for ([out], &distance) in shares.groups_mut(self.rows.len()).zip(distances) {
            *out = distance;
        }
        self.rows.push(row);
        Ok(self.rows.len() == most)
    }

    /// Applies the rule to the distances in the partition, and adds what J is made of.
    pub fn apply(&mut self, rule: &Rule, block: &Block<V>, sums: &mut Sums) -> Result<()> {
        let Self { partition, rows, weights, stretch } = self;
        let (width, partial) = (partition.shares.width(), !sums[Part::ObservedCost].is_empty());
        V::vectorize(
            #[inline(always)]
            || {
                if partition.lanes_are_classes {
                    for padding in rows.len()..width {
                        for [out] in partition.shares.groups_mut(padding) {
                            *out = V::of(1.0);
                        }
                    }
                }
                spread(partition, rows, &block.weights, 0.0, weights);
                if partial {
                    spread(partition, rows, &block.stretch, 1.0, stretch);
                }
            },
        );
        rule.membership.apply(partition, weights, sums)?;
        if partial {
            sums[Part::ObservedCost][0] += partition.cost(stretch);
        }
        Ok(())
    }

    /// After `apply`, writes the results of rows that were added by `push`.
    pub fn write(&mut self, clusters: usize, noisy: bool, mut out: Outputs<V::Scalar>) {
        self.partition.normalize();
        let shares = &self.partition.shares;
        V::vectorize(
            #[inline(always)]
            || {
                for row in 0..self.rows.len() {
                    if let Some(out) = &mut out.memberships {
                        for (out, line) in out[row * clusters..][..clusters]
                            .chunks_mut(V::LANES)
                            .zip(shares.each_line())
                        {
                            line[row].store(out);
                        }
                    }
                    if let Some(out) = out.noise.as_mut().filter(|_| noisy) {
                        out[row] =
                            shares.line(clusters / V::LANES)[row].lanes()[clusters % V::LANES];
                    }
                    if let Some(out) = &mut out.labels {
                        let (mut best, mut lines, mut line) =
                            (V::default(), V::default(), V::default());
                        for shares in shares.each_line() {
                            (lines, best) = (
                                V::select(best.less(shares[row]), line, lines),
                                best.max(shares[row]),
                            );
                            line = line + V::of(V::LANES as f64);
                        }
                        let classes = lines + V::from_fn(|lane| Real::of(lane as f64));
                        let class =
                            V::select(best.equals(V::splat(best.greatest())), classes, line)
                                .least()
                                .wide();
                        out[row] = if (class as usize) < clusters { class as i32 } else { -1 };
                    }
                }
            },
        );
    }
}

/// Puts the value of each of `rows` in every lane that the row has in `partition`.
#[inline(always)]
fn spread<V: Vector>(
    partition: &Partition<V>,
    rows: &[usize],
    values: &[f64],
    padding: f64,
    out: &mut Vec<V>,
) {
    out.clear();
    out.resize(partition.shares.width(), V::of(padding));
    for (place, &row) in rows.iter().enumerate() {
        if partition.lanes_are_classes {
            out[place] = V::of(values[row]);
        } else {
            out[place / V::LANES].lanes_mut()[place % V::LANES] = Real::of(values[row]);
        }
    }
}

//! What every pass over tiles does between measuring the rows and summing them.

use super::membership::Partition;
use super::rule::Rule;
use super::sums::{Part, Sums};
use crate::runtime::{Real, Result, Vector};
use crate::table::Tile;

/// Turns the squared distances in `partition.shares` into degrees, and adds what J is made of to
/// `sums`. `stretch` is what the distances of rows with missing values were multiplied by.
pub fn find_degrees<V: Vector>(
    partition: &mut Partition<V>,
    rule: &Rule,
    weights: &[V],
    stretch: Option<&[V]>,
    sums: &mut Sums,
) -> Result<()> {
    if let Some(noise) = rule.noise {
        partition.shares.push_line(V::of(noise * noise))?;
    }
    rule.membership.apply(partition, weights, sums)?;
    partition.take_sums(sums);
    if let Some(stretch) = stretch {
        sums[Part::ObservedCost][0] += partition.cost(stretch);
    }
    partition.weights.keep_lines(sums.clusters());
    Ok(())
}

/// After `find_degrees`, the largest change since `before` in a degree of a row that has weight.
pub fn largest_change<V: Vector>(
    now: &mut Partition<V>,
    before: &mut Partition<V>,
    weights: &[V],
) -> f64 {
    before.normalize();
    now.normalize();
    let change = largest_gap(&now.shares, &before.shares, weights);
    change.max(largest_gap(&now.typicalities, &before.typicalities, weights))
}

fn largest_gap<V: Vector>(one: &Tile<V>, other: &Tile<V>, weights: &[V]) -> f64 {
    V::vectorize(
        #[inline(always)]
        || {
            let (zero, mut largest) = (V::default(), V::default());
            for (one, other) in one.each_line().zip(other.each_line()) {
                for ((&one, &other), &weight) in one.iter().zip(other).zip(weights) {
                    largest = largest.max(V::select(zero.less(weight), (one - other).abs(), zero));
                }
            }
            largest.greatest().wide()
        },
    )
}

/// The results that are wanted, in C order.
pub struct Outputs<'a, T> {
    pub memberships: Option<&'a mut [T]>,
    pub typicalities: Option<&'a mut [T]>,
    /// Not squared. With these, nothing else is written or summed.
    pub distances: Option<&'a mut [T]>,
    /// The membership in the noise class, whose label is −1.
    pub noise: Option<&'a mut [T]>,
    pub labels: Option<&'a mut [i32]>,
}

impl<T> Outputs<'_, T> {
    /// Splits off those of the first `rows`.
    pub(super) fn take(&mut self, rows: usize, clusters: usize) -> Self {
        fn front<'a, T>(all: &mut Option<&'a mut [T]>, count: usize) -> Option<&'a mut [T]> {
            all.as_mut()?.split_off_mut(..count)
        }
        Self {
            memberships: front(&mut self.memberships, rows * clusters),
            typicalities: front(&mut self.typicalities, rows * clusters),
            distances: front(&mut self.distances, rows * clusters),
            noise: front(&mut self.noise, rows),
            labels: front(&mut self.labels, rows),
        }
    }
}

/// After `find_degrees`, writes those of one tile.
pub fn write_degrees<V: Vector>(
    partition: &mut Partition<V>,
    rule: &Rule,
    count: usize,
    out: Outputs<V::Scalar>,
) -> Result<()> {
    partition.normalize();
    if let Some(out) = out.labels {
        partition.label(count, out);
    }
    if let Some(out) = out.noise.filter(|_| rule.noise.is_some()) {
        out.copy_from_slice(partition.shares.values(count));
    }
    if let Some(out) = out.memberships {
        partition.shares.keep_lines(count);
        partition.shares.store(out);
    }
    if let Some(out) = out.typicalities {
        rule.membership.finish(partition)?;
        partition.typicalities.store(out);
    }
    Ok(())
}

/// Writes the distances whose squares are in `tile`.
pub fn write_roots<V: Vector>(tile: &mut Tile<V>, out: &mut [V::Scalar]) {
    V::vectorize(
        #[inline(always)]
        || {
            for line in tile.each_line_mut() {
                for value in line {
                    *value = value.sqrt();
                }
            }
        },
    );
    tile.store(out);
}

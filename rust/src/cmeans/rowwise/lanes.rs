//! Loops along rows that are held as whole vectors.

use crate::pairwise::Fold;
use crate::runtime::{Real, Vector};
use crate::table::GROUP;

#[inline(always)]
pub fn least<V: Vector>(distances: &[V]) -> f64 {
    let (mut least, (groups, rest)) = ([distances[0]; GROUP], distances.as_chunks::<GROUP>());
    for distances in groups {
        for (least, &distance) in least.iter_mut().zip(distances) {
            *least = least.min(distance);
        }
    }
    for &distance in rest {
        least[0] = least[0].min(distance);
    }
    least[0].min(least[1]).min(least[2].min(least[3])).least().wide()
}

#[inline(always)]
pub fn lanes_mut<V: Vector>(vectors: &mut [V]) -> &mut [V::Scalar] {
    bytemuck::cast_slice_mut(vectors)
}

/// Writes the difference, and returns its squared length.
#[inline(always)]
pub fn subtract<V: Vector>(row: &[V], origin: &[V], out: &mut [V]) -> V::Scalar {
    // Two sums in turn, so that neither waits for the last.
    let (mut one, mut other) = (V::default(), V::default());
    for ((out, &value), &origin) in out.iter_mut().zip(row).zip(origin) {
        let gap = value - origin;
        (*out, one, other) = (gap, other, gap.mul_add(gap, one));
    }
    (one + other).sum()
}

/// The fold of two rows, in several sums so that none waits for the last.
#[inline(always)]
pub fn fold_row<V: Vector, F: Fold>((one, other): (&[V], &[V])) -> V::Scalar {
    let (mut totals, (groups, rest)) = ([V::default(); GROUP], one.as_chunks::<GROUP>());
    let (other_groups, other_rest) = other.as_chunks::<GROUP>();
    for (one, other) in groups.iter().zip(other_groups) {
        for v in 0..GROUP {
            totals[v] = F::step(totals[v], one[v], other[v]);
        }
    }
    let mut total = (totals[0] + totals[1]) + (totals[2] + totals[3]);
    for (&one, &other) in rest.iter().zip(other_rest) {
        total = F::step(total, one, other);
    }
    total.sum()
}

/// The fold of each row with each centre.
#[inline(always)]
pub fn fold_rows<V: Vector, F: Fold, const CENTERS: usize>(
    rows: [&[V]; 4],
    centers: [&[V]; CENTERS],
) -> [[V::Scalar; CENTERS]; 4] {
    let (mut totals, width) = ([[V::default(); CENTERS]; 4], rows[0].len());
    let (rows, centers) = (rows.map(|row| &row[..width]), centers.map(|center| &center[..width]));
    for vector in 0..width {
        for (totals, row) in totals.iter_mut().zip(rows) {
            for (total, center) in totals.iter_mut().zip(centers) {
                *total = F::step(*total, row[vector], center[vector]);
            }
        }
    }
    let mut squares = [[V::Scalar::default(); CENTERS]; 4];
    for (square, total) in squares.as_flattened_mut().iter_mut().zip(totals.as_flattened()) {
        *square = finite(total.sum());
    }
    squares
}

/// A cluster's distance is finite, unlike the padding's.
#[inline(always)]
pub fn finite<T: Real>(square: T) -> T {
    if square < T::max_value() { square } else { T::max_value() }
}

/// Appends the places of the values up to `limit`, unless there are more than `most`.
#[inline(always)]
pub fn find_below<V: Vector>(values: &[V], limit: f64, most: usize, places: &mut Vec<u32>) -> bool {
    let (before, limit) = (places.len(), V::of(limit));
    let (groups, rest) = values.as_chunks::<GROUP>();
    let mut last = [V::of(f64::INFINITY); GROUP];
    for (vector, last) in last.iter_mut().enumerate() {
        *last = rest.get(vector).copied().unwrap_or(*last);
    }
    for start in (0..=groups.len()).step_by(32) {
        // Few groups hold any, and a branch for each would often be mispredicted.
        let mut holding = u32::from(groups.len() < start + 32) << ((groups.len() - start) % 32);
        for (group, [a, b, c, d]) in groups[start..].iter().take(32).enumerate() {
            holding |= u32::from(V::any(a.min(*b).min(c.min(*d)).at_most(limit))) << group;
        }
        while holding != 0 {
            let (group, mut bits) = (start + holding.trailing_zeros() as usize, 0_u64);
            holding &= holding - 1;
            for (vector, value) in groups.get(group).unwrap_or(&last).iter().enumerate() {
                bits |= u64::from(V::mask_bits(value.at_most(limit))) << (vector * V::LANES);
            }
            if places.len() - before + bits.count_ones() as usize > most {
                places.truncate(before);
                return false;
            }
            while bits != 0 {
                places.push((group * GROUP * V::LANES) as u32 + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }
    true
}

//! A small weighted sample that stands in for all the rows.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::repeats::mix;
use super::{Loaded, Rows, Tile};
use crate::pairwise::{SquaredEuclidean, fold_pairs};
use crate::runtime::math::dot;
use crate::runtime::{Real, Result, Run, Vector, filled};

/// An independent generator for each `stream` of a seed.
pub fn generator(seed: u64, stream: usize) -> Xoshiro256PlusPlus {
    let key: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
    Xoshiro256PlusPlus::seed_from_u64(key.wrapping_add(stream as u64))
}

/// A row's chance to be drawn is `by_count` + weight · (`by_weight` + `by_distance` · its squared
/// distance from `center`).
pub struct Chances<'a> {
    pub by_count: f64,
    pub by_weight: f64,
    pub by_distance: f64,
    pub center: &'a [f64],
    /// Rows that are always drawn, ascending.
    pub certain: &'a [usize],
}

/// Rows of positive weight, with weights that make sums over them unbiased.
///
/// The rows are those from `first` on of a larger table. A row's luck depends on its place in
/// that alone, so every way to cut the table gives the same sample.
pub fn draw<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    first: usize,
    chances: &Chances,
    seed: u64,
) -> Result<(Vec<usize>, Vec<f64>)> {
    let &Chances { by_count, by_weight, by_distance, center, certain } = chances;
    let point = Tile::<V>::from_rows(center, rows.dimensions())?;
    let key: u64 = generator(seed, 0).random();
    let parts = run.map_with(
        rows.chunks(8 * rows.dimensions(), 0),
        |(tile, distances): &mut (Loaded<V>, Tile<V>), chunk| {
            let start = first + chunk.start;
            let mut certain = certain.iter().skip_while(|&&row| row < start).peekable();
            let mut drawn = Vec::new();
            let mut consider = |row: usize, distance: V::Scalar| {
                let weight = rows.weight(row);
                let chance = match certain.next_if_eq(&&(first + row)) {
                    Some(_) => 1.0,
                    None => by_count + weight * (by_weight + by_distance * distance.wide()),
                };
                let luck = mix(mix(mix(key.wrapping_add((first + row) as u64)))) >> 11;
                if (luck as f64) < chance * (1_u64 << 53) as f64 && weight > 0.0 {
                    drawn.push((row, weight / chance.min(1.0)));
                }
            };
            if rows.is_read_by_rows() && rows.is_only_scaled() {
                run.check()?;
                let mut gaps = filled(center.len(), V::Scalar::default())?;
                rows.each_row(chunk, |row, values| {
                    let distance = V::vectorize(
                        #[inline(always)]
                        || {
                            for ((gap, &value), &center) in gaps.iter_mut().zip(values).zip(center)
                            {
                                *gap = value - Real::of(center);
                            }
                            dot(&gaps, &gaps)
                        },
                    );
                    consider(row, distance);
                })?;
            } else {
                rows.scan(run, chunk, tile, |tile, span| {
                    fold_pairs::<V, SquaredEuclidean>(&tile.points, &point, distances)?;
                    span.zip(distances.values(0))
                        .for_each(|(row, &distance)| consider(row, distance));
                    Ok(())
                })?;
            }
            Ok(drawn)
        },
    )?;
    Ok(parts.into_iter().flatten().unzip())
}

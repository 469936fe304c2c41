//! A small weighted sample that stands in for all the rows.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Loaded, Rows, Tile, summary};
use crate::pairwise::{SquaredEuclidean, fold_pairs};
use crate::runtime::{Real, Result, Run, Vector};

/// An independent generator for each `stream` of a seed.
pub fn generator(seed: u64, stream: usize) -> Xoshiro256PlusPlus {
    let key: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
    Xoshiro256PlusPlus::seed_from_u64(key.wrapping_add(stream as u64))
}

/// About `size` rows, `certain` (ascending) among them, with weights that make sums over the
/// sample unbiased.
///
/// A third of the chance is spread evenly, a third by weight and a third by weighted squared
/// distance from the mean, so a few far or heavy rows are not missed.
pub fn draw<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    size: usize,
    certain: &[usize],
    seed: u64,
) -> Result<(Vec<usize>, Vec<f64>)> {
    let moments = summary::moments(run, rows)?;
    let mean: Vec<_> = moments.iter().map(|moments| moments.mean).collect();
    let center = Tile::<V>::from_rows(&mean, mean.len())?;
    let positive = |weights: &[f64]| weights.iter().filter(|&&weight| weight > 0.0).count();
    let third = size as f64 / 3.0;
    let by_count = third / rows.weights.map_or(rows.len(), positive) as f64;
    let by_weight = third / moments[0].weight;
    let squares: f64 = moments.iter().map(|moments| moments.squares).sum();
    let by_distance = if squares > 0.0 { third / squares } else { 0.0 };

    let parts = run.map_with(
        rows.chunks(8 * mean.len(), 0),
        |(tile, distances): &mut (Loaded<V>, Tile<V>), chunk| {
            let mut random = generator(seed, chunk.start);
            let mut certain = certain.iter().skip_while(|&&row| row < chunk.start).peekable();
            let mut drawn = Vec::new();
            rows.scan(run, chunk.clone(), tile, |tile, span| {
                fold_pairs::<V, SquaredEuclidean>(&tile.points, &center, distances)?;
                for (row, distance) in span.zip(distances.values(0)) {
                    let weight = rows.weight(row);
                    let chance = match certain.next_if_eq(&&row) {
                        Some(_) => 1.0,
                        None => by_count + weight * (by_weight + by_distance * distance.wide()),
                    };
                    if random.random::<f64>() < chance && weight > 0.0 {
                        drawn.push((row, weight / chance.min(1.0)));
                    }
                }
                Ok(())
            })?;
            Ok(drawn)
        },
    )?;
    Ok(parts.into_iter().flatten().unzip())
}

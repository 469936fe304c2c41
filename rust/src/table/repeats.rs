//! Rows that repeat. Two rows count as one when their coordinates have the same 64-bit hash.

use std::collections::HashSet;

use super::{Loaded, Rows, TILE_ROWS};
use crate::runtime::{Real, Result, Run, Vector, filled, spans};

/// A hash for each row of `tile`.
fn hashes<V: Vector>(tile: &Loaded<V>) -> [u64; TILE_ROWS] {
    let mut hashes = [0; TILE_ROWS];
    V::vectorize(
        #[inline(always)]
        || {
            for line in 0..tile.points.lines() {
                for (hash, value) in hashes.iter_mut().zip(tile.points.values(line)) {
                    // Adding zero makes −0 and 0 one value.
                    let mixed = (*hash ^ (value.wide() + 0.0).to_bits())
                        .wrapping_mul(0x9E37_79B9_7F4A_7C15);
                    *hash = mixed ^ mixed >> 29;
                }
            }
        },
    );
    hashes
}

/// The first rows of positive weight that differ from one another, `most` at the most.
pub fn distinct<V: Vector>(run: &Run, rows: &Rows<V>, most: usize) -> Result<Vec<usize>> {
    let mut tile = Loaded::default();
    let (mut found, mut seen, mut previous) = (Vec::new(), HashSet::new(), None);
    for span in spans(0..rows.len(), TILE_ROWS.min(32 + most)) {
        run.check()?;
        rows.load(span.clone(), &mut tile)?;
        for (row, hash) in span.zip(hashes(&tile)).filter(|&(row, _)| rows.weight(row) > 0.0) {
            if previous.replace(hash) != Some(hash) && seen.insert(hash) {
                found.push(row);
                if found.len() == most {
                    return Ok(found);
                }
            }
        }
    }
    Ok(found)
}

/// How many distinct rows have weight, and how many equal, independent rows they are worth:
/// Kish's (Σ w)² / Σ w², with the weights of repeats pooled.
pub fn count_rows<V: Vector>(run: &Run, rows: &Rows<V>) -> Result<(usize, f64)> {
    let size = rows.chunk_rows(8 * rows.dimensions(), 0);
    let mut keyed = filled(rows.len(), (0, 0.0))?;
    run.map_with(
        spans(0..rows.len(), size).zip(keyed.chunks_mut(size)),
        |tile, (chunk, keyed)| {
            rows.scan(run, chunk.clone(), tile, |tile, span| {
                for (row, hash) in span.zip(hashes(tile)) {
                    keyed[row - chunk.start] = (hash, rows.weight(row));
                }
                Ok(())
            })
        },
    )?;
    run.sort(&mut keyed, &|one, other| one.0.cmp(&other.0))?;
    let (mut count, mut total, mut squares) = (0, 0.0, 0.0);
    for repeats in keyed.chunk_by(|one, other| one.0 == other.0) {
        let weight: f64 = repeats.iter().map(|&(_, weight)| weight).sum();
        (count, total, squares) =
            (count + usize::from(weight > 0.0), total + weight, squares + weight * weight);
    }
    Ok((count, total * total / squares))
}

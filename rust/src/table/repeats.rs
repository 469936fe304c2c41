//! Rows that repeat. Two rows count as one when their coordinates have the same 64-bit hash.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::{Loaded, Rows, TILE_ROWS};
use crate::runtime::{Real, Result, Run, Vector, spans};

#[inline(always)]
pub(super) fn mix(bits: u64) -> u64 {
    let mixed = bits.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ mixed >> 29
}

/// A hash for each row of `span` that has weight.
fn hashes<V: Vector>(
    rows: &Rows<V>,
    span: Range<usize>,
    tile: &mut Loaded<V>,
) -> Result<[u64; TILE_ROWS]> {
    let mut hashes = [0; TILE_ROWS];
    if rows.is_read_by_rows() {
        let keys = column_keys(rows.dimensions());
        rows.each_row(span.clone(), |row, values| {
            hashes[row - span.start] = V::vectorize(
                #[inline(always)]
                || row_hash(values.iter().copied(), &keys),
            );
        })?;
        return Ok(hashes);
    }
    rows.load(span, tile)?;
    V::vectorize(
        #[inline(always)]
        || {
            for line in 0..tile.points.lines() {
                for (hash, value) in hashes.iter_mut().zip(tile.points.values(line)) {
                    // Adding zero makes −0 and 0 one value.
                    *hash = mix(*hash ^ (value.wide() + 0.0).to_bits());
                }
            }
        },
    );
    Ok(hashes)
}

/// The first rows of positive weight that differ from one another, `most` at the most.
pub fn distinct<V: Vector>(run: &Run, rows: &Rows<V>, most: usize) -> Result<Vec<usize>> {
    let mut tile = Loaded::default();
    let (mut found, mut seen, mut previous) = (Vec::new(), HashSet::new(), None);
    for span in spans(0..rows.len(), most.min(TILE_ROWS).next_multiple_of(V::LANES)) {
        run.check()?;
        let hashes = hashes(rows, span.clone(), &mut tile)?;
        for (row, hash) in span.zip(hashes).filter(|&(row, _)| rows.weight(row) > 0.0) {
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

/// Rows picked by their values, so that dropping or reordering other rows changes little.
pub struct Thinned {
    pub rows: Vec<usize>,
    /// These make the picked rows stand for all.
    pub weights: Vec<f64>,
    /// The effective sample sizes of all rows and of those picked. Equal rows are one row of evidence.
    pub sizes: (f64, f64),
}

/// About `most` distinct rows of positive weight, and their repeats.
pub fn thin<V: Vector>(run: &Run, rows: &Rows<V>, most: f64) -> Result<Thinned> {
    let table = &rows.table;
    let keys = column_keys(table.columns);
    let (mut places, mut groups) = (HashMap::with_capacity(rows.len()), Vec::<(u64, f64)>::new());
    let mut members = Vec::new();
    for row in (0..rows.len()).filter(|&row| rows.weight(row) > 0.0) {
        run.check()?;
        let hash = V::vectorize(
            #[inline(always)]
            || match table.row(row) {
                Some(values) => row_hash(values.iter().copied(), &keys),
                None => row_hash((0..table.columns).map(|column| table.at(row, column)), &keys),
            },
        );
        let place = *places.entry(hash).or_insert_with(|| {
            groups.push((hash, 0.0));
            groups.len() - 1
        });
        groups[place].1 += rows.weight(row);
        members.push((row, place));
    }
    let total = groups.iter().map(|group| group.1).sum::<f64>();
    let size = effective_size(groups.iter().map(|group| group.1));
    let chances = Vec::from_iter(groups.iter().map(|&(hash, weight)| {
        let chance = if size <= most { 1.0 } else { (most * weight / total).min(1.0) };
        ((hash as f64) <= chance * u64::MAX as f64).then_some(chance)
    }));
    let kept = groups.iter().zip(&chances).filter_map(|(group, chance)| Some(group.1 / (*chance)?));
    let sizes = (size, effective_size(kept).min(size));
    let picked =
        members.iter().filter_map(|&(row, place)| Some((row, rows.weight(row) / chances[place]?)));
    let (rows, weights) = picked.unzip();
    Ok(Thinned { rows, weights, sizes })
}

fn effective_size(weights: impl Iterator<Item = f64>) -> f64 {
    let (sum, squares) = weights.fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
    sum * sum / squares
}

fn column_keys(columns: usize) -> Vec<u64> {
    (1..=columns as u64).map(|column| mix(mix(mix(column)))).collect()
}

/// A sum of products of keyed halves, which vectorises along a row.
#[inline(always)]
fn row_hash<T: Real>(values: impl Iterator<Item = T>, keys: &[u64]) -> u64 {
    let mut sum = 0_u64;
    for (value, key) in values.zip(keys) {
        let bits = (value.wide() + 0.0).to_bits() ^ key;
        sum = sum.wrapping_add((bits >> 32) * (bits & 0xFFFF_FFFF));
    }
    mix(mix(mix(sum)))
}

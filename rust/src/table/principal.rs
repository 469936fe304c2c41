//! Fewer coordinates for the rows of a wide table, in single precision: along given axes,
//! or in the space that the rows span. And the way back, as weighted means of the rows.

use super::{Rows, Tile};
use crate::pairwise::{Dot, add_line_products, add_upper_products, fold_pairs};
use crate::runtime::math::dot;
use crate::runtime::{Real, Result, Run, Vector, filled, spans};

/// The rows of one thread's share of a product.
const CHUNK_ROWS: usize = 128;
/// Products in single precision resolve a squared length down to this share of the greatest.
const RESOLUTION: f64 = 1e-4;

/// Writes the deviations of consecutive rows, from the one given.
pub type Loader<'a> = &'a (dyn Fn(usize, Vec<&mut [f32]>) -> Result<()> + Sync);

/// Rows less their mean, each a line of a tile, so that one SIMD lane is one column.
pub struct Deviations<W> {
    chunks: Vec<Tile<W>>,
    columns: usize,
}

impl<V: Vector> Rows<'_, V> {
    /// Writes rows from `first` on, less `mean`. With `directions`, each has the square root of its
    /// weight for its length. A missing value does not deviate.
    pub fn deviate(
        &self,
        first: usize,
        mean: &[f64],
        directions: bool,
        mut lines: Vec<&mut [f32]>,
    ) -> Result<()> {
        let mean = Vec::from_iter(mean.iter().map(|&value| V::Scalar::of(value)));
        self.each_row(first..first + lines.len(), |row, values| {
            V::vectorize(
                #[inline(always)]
                || {
                    let line = &mut *lines[row - first];
                    for ((out, &value), &mean) in line.iter_mut().zip(values).zip(&mean) {
                        let gap = (value - mean).wide() as f32;
                        *out = if gap.is_nan() { 0.0 } else { gap };
                    }
                    if directions {
                        let squares = f64::from(dot(line, line));
                        let factor = if squares > 0.0 { self.weight(row) / squares } else { 0.0 };
                        let factor = factor.sqrt() as f32;
                        line.iter_mut().for_each(|value| *value *= factor);
                    }
                },
            );
        })
    }
}

impl<W: Vector<Scalar = f32>> Deviations<W> {
    pub fn new(run: &Run, (rows, columns): (usize, usize), load: Loader) -> Result<Self> {
        let chunks = run.map(spans(0..rows, CHUNK_ROWS), |span| {
            let mut tile = Tile::<W>::default();
            tile.reshape(span.len(), columns)?;
            load(span.start, lines_of(&mut tile))?;
            Ok(tile)
        })?;
        Ok(Self { chunks, columns })
    }

    /// The rows' products with each of `axes`, which lie one after another. In C order.
    pub fn scores(&self, run: &Run, axes: &[f64]) -> Result<Vec<f64>> {
        let mut tile = Tile::<W>::default();
        tile.reshape(axes.len() / self.columns, self.columns)?;
        for (line, axis) in lines_of(&mut tile).into_iter().zip(axes.chunks(self.columns)) {
            line.iter_mut().zip(axis).for_each(|(out, &value)| *out = value as f32);
        }
        let scores = run.map(&self.chunks, |chunk| {
            let mut products = filled(chunk.lines() * tile.lines(), 0.0)?;
            add_line_products(chunk, &tile, &mut products);
            Ok(products)
        })?;
        Ok(scores.concat())
    }

    /// `count` weighted sums of the rows, in C order. `shares` has `count` weights per row.
    pub fn sums(&self, run: &Run, shares: &[f64], count: usize) -> Result<Vec<f64>> {
        let weights = shares.chunks(CHUNK_ROWS * count);
        let parts = run.map(self.chunks.iter().zip(weights), |(chunk, weights)| {
            let (mut factors, mut sums) = (Tile::<W>::default(), Tile::default());
            factors.reshape(chunk.lines(), count)?;
            for (line, weights) in lines_of(&mut factors).into_iter().zip(weights.chunks(count)) {
                line.iter_mut().zip(weights).for_each(|(out, &weight)| *out = weight as f32);
            }
            fold_pairs::<W, Dot>(chunk, &factors, &mut sums)?;
            Ok(sums)
        })?;
        let total = parts.into_iter().reduce(|mut total, mut part| {
            for (sums, terms) in lines_of(&mut total).into_iter().zip(lines_of(&mut part)) {
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += *term);
            }
            total
        });
        let mut sums = total.unwrap_or_default();
        let lines = lines_of(&mut sums).into_iter();
        Ok(lines.flat_map(|line| &line[..self.columns]).map(|&sum| f64::from(sum)).collect())
    }

    /// The n rows in n coordinates that keep every distance: the Cholesky factor of their Gram
    /// matrix, in C order. None if the rows are so nearly dependent that rounding would show.
    pub fn span(&self, run: &Run) -> Result<Option<Vec<f32>>> {
        let count = self.chunks.iter().map(Tile::lines).sum::<usize>();
        let pairs = (0..self.chunks.len()).flat_map(|one| (0..=one).map(move |other| (one, other)));
        let blocks = run.map(pairs.clone(), |(one, other)| {
            let (left, right) = (&self.chunks[other], &self.chunks[one]);
            let mut products = filled(left.lines() * right.lines(), 0.0)?;
            let add = if one == other { add_upper_products } else { add_line_products };
            add(left, right, &mut products);
            Ok(products)
        })?;
        let mut upper = filled(count * count, 0.0)?;
        for ((one, other), block) in pairs.zip(blocks) {
            for (line, products) in block.chunks(self.chunks[one].lines()).enumerate() {
                let start = (other * CHUNK_ROWS + line) * count + one * CHUNK_ROWS;
                upper[start..][..products.len()].copy_from_slice(products);
            }
        }
        let factored = W::vectorize(
            #[inline(always)]
            || cholesky(&mut upper, count),
        );
        Ok(factored.then(|| {
            let mut lower = vec![0.0; count * count];
            for (row, line) in lower.chunks_mut(count).enumerate() {
                for (column, out) in line[..=row].iter_mut().enumerate() {
                    *out = upper[column * count + row] as f32;
                }
            }
            lower
        }))
    }
}

/// Each line's whole vectors, as single values.
fn lines_of<W: Vector>(tile: &mut Tile<W>) -> Vec<&mut [W::Scalar]> {
    let width = tile.rows().div_ceil(W::LANES);
    tile.each_line_mut().map(|line| bytemuck::cast_slice_mut(&mut line[..width])).collect()
}

/// Replaces the upper triangle of a Gram matrix by its factor, unless a pivot is lost to rounding.
/// Rows less their mean sum to zero, so the last pivot may vanish.
#[inline(always)]
fn cholesky(upper: &mut [f64], size: usize) -> bool {
    let least = RESOLUTION * upper.iter().step_by(size + 1).fold(0.0, |most: f64, &x| most.max(x));
    for index in 0..size {
        let (earlier, rest) = upper.split_at_mut(index * size);
        let line = &mut rest[index..size];
        for before in earlier.chunks_exact(size).map(|before| &before[index..]) {
            line.iter_mut().zip(before).for_each(|(value, term)| *value -= before[0] * term);
        }
        let pivot = line[0];
        if !(pivot > least || index + 1 == size) {
            return false;
        }
        let factor = if pivot > least { pivot.sqrt().recip() } else { 0.0 };
        line.iter_mut().for_each(|value| *value *= factor);
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::with_vector;

    const ROWS: [[f32; 5]; 3] =
        [[3.0, 0.0, 1.0, 0.0, 0.0], [-3.0, 0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -2.0, 0.0, 0.0]];

    fn deviations<W: Vector<Scalar = f32>>(rows: &[[f32; 5]]) -> Deviations<W> {
        Deviations::new(&Run::serial(), (rows.len(), 5), &|first, lines| {
            for (line, row) in lines.into_iter().zip(&rows[first..]) {
                line[..5].copy_from_slice(row);
            }
            Ok(())
        })
        .unwrap()
    }

    fn assert_keeps_products(places: &[f32], width: usize) {
        for (one, place) in ROWS.iter().zip(places.chunks(width)) {
            for (other, next) in ROWS.iter().zip(places.chunks(width)) {
                assert!((dot(one, other) - dot(place, next)).abs() < 1e-4);
            }
        }
    }

    #[test]
    fn scores_are_products_with_the_axes() {
        let axes = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 2.0, 0.0, 0.0];
        let scores = with_vector!(F32, |W| deviations::<W>(&ROWS).scores(&Run::serial(), &axes));
        assert_eq!(scores.unwrap(), [3.0, 5.0, -3.0, -1.0, 0.0, -4.0]);
    }

    #[test]
    fn the_span_keeps_all_products_and_is_refused_for_repeated_rows() {
        let span =
            |rows| with_vector!(F32, |W| deviations::<W>(rows).span(&Run::serial())).unwrap();
        assert_keeps_products(&span(&ROWS).unwrap(), 3);
        assert_eq!(span(&[ROWS[0], ROWS[0], ROWS[2]]), None);
    }

    #[test]
    fn sums_run_over_every_chunk() {
        let (rows, shares) = (ROWS.repeat(100), [0.01, 0.0, 0.0].repeat(100));
        let sums = with_vector!(F32, |W| deviations::<W>(&rows).sums(&Run::serial(), &shares, 1));
        assert!(sums.unwrap().iter().zip(ROWS[0]).all(|(&sum, x)| (sum as f32 - x).abs() < 1e-5));
    }
}

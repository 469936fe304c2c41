//! A few rows, transposed so that one SIMD lane is one row.

use std::ops::Range;

use super::Table;
use crate::runtime::simd::prefetch;
use crate::runtime::{Real, Result, Vector, filled};

pub const TILE_ROWS: usize = 256;

/// What happens to a column's values as they are loaded.
pub(super) trait Recode {
    fn apply<V: Vector>(&self, values: V) -> V;
}

impl Recode for () {
    #[inline(always)]
    fn apply<V: Vector>(&self, values: V) -> V {
        values
    }
}

/// Lines of vectors: one line a feature (or a centre), one lane a row.
#[derive(Default)]
pub struct Tile<V> {
    data: Vec<V>,
    lines: usize,
    rows: usize,
    width: usize,
}

impl<V: Vector> Tile<V> {
    /// Lines are padded to a multiple of this many vectors, which kernels hold in registers.
    pub const GROUP: usize = if V::REGISTERS >= 32 { 4 } else { 2 };

    /// A tile of every row of a small matrix in C order.
    pub fn from_rows(values: &[f64], columns: usize) -> Result<Self> {
        let mut tile = Self::default();
        tile.reshape(columns, values.len() / columns)?;
        for (column, line) in tile.each_line_mut().enumerate() {
            let lanes: &mut [V::Scalar] = bytemuck::cast_slice_mut(line);
            for (lane, row) in lanes.iter_mut().zip(values.chunks_exact(columns)) {
                *lane = V::Scalar::of(row[column]);
            }
        }
        Ok(tile)
    }

    /// Changes the shape, leaving the contents unspecified.
    pub fn reshape(&mut self, lines: usize, rows: usize) -> Result<()> {
        (self.lines, self.rows) = (lines, rows);
        self.width = rows.div_ceil(V::LANES).next_multiple_of(Self::GROUP);
        if self.data.len() < lines * self.stride() {
            self.data = filled(lines * self.stride(), V::default())?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn lines(&self) -> usize {
        self.lines
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The vectors in a line, padding included.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Odd, so that walking down the lines does not crowd a few cache sets.
    #[inline(always)]
    fn stride(&self) -> usize {
        self.width + 1
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> &[V] {
        &self.data[line * self.stride()..][..self.width]
    }

    #[inline(always)]
    pub fn line_mut(&mut self, line: usize) -> &mut [V] {
        let start = line * self.stride();
        &mut self.data[start..][..self.width]
    }

    /// Each line, followed by one vector of no meaning.
    #[inline(always)]
    pub fn each_line(&self) -> std::slice::ChunksExact<'_, V> {
        self.data[..self.lines * self.stride()].chunks_exact(self.stride())
    }

    #[inline(always)]
    pub fn each_line_mut(&mut self) -> std::slice::ChunksExactMut<'_, V> {
        let stride = self.stride();
        self.data[..self.lines * stride].chunks_exact_mut(stride)
    }

    /// A line's values, one a row, without the padding.
    #[inline(always)]
    pub fn values(&self, line: usize) -> &[V::Scalar] {
        &bytemuck::cast_slice(self.line(line))[..self.rows]
    }

    pub fn load(&mut self, table: &Table<V::Scalar>, rows: Range<usize>) -> Result<()> {
        self.load_mapped(table, rows, |_| ())
    }

    /// Loads `rows`, recoding each column as `recoder` says.
    /// The padding repeats the last row, so it is as harmless as the data.
    pub(super) fn load_mapped<R: Recode>(
        &mut self,
        table: &Table<V::Scalar>,
        rows: Range<usize>,
        recoder: impl Fn(usize) -> R,
    ) -> Result<()> {
        self.reshape(table.columns, rows.len())?;
        let (whole, width, step) = (rows.len() / V::LANES, self.width, table.row_step);
        // Wide rows are read a few at a time, or they would leave the cache between columns.
        let batch = if step * size_of::<V::Scalar>() > 64 { Self::GROUP } else { width.max(1) };
        V::vectorize(
            #[inline(always)]
            || {
                // Gathers jump about too much for the processor to fetch ahead by itself.
                let mut ahead = rows.end * step;
                for first in (0..whole).step_by(batch) {
                    let vectors = first..whole.min(first + batch);
                    let top = (rows.start + first * V::LANES) * step;
                    for (column, line) in self.each_line_mut().enumerate() {
                        let recoder = recoder(column);
                        let values = &table.values[top + column * table.column_step..];
                        let out = line[vectors.clone()].iter_mut();
                        if step == 1 {
                            for (out, values) in out.zip(values.chunks_exact(V::LANES)) {
                                *out = recoder.apply(V::load(values));
                            }
                        } else {
                            for (index, out) in out.enumerate() {
                                let values = &values[index * V::LANES * step..];
                                prefetch(table.values, ahead);
                                ahead += V::LANES;
                                *out = recoder.apply(V::gather(values, step));
                            }
                        }
                    }
                }
                for vector in whole..width {
                    let top = rows.start + vector * V::LANES;
                    for (column, line) in self.each_line_mut().enumerate() {
                        let value = |lane: usize| table.at((top + lane).min(rows.end - 1), column);
                        line[vector] = recoder(column).apply(V::from_fn(value));
                    }
                }
            },
        );
        Ok(())
    }

    /// Writes the tile out row by row: the inverse of `load`.
    pub fn store(&self, out: &mut [V::Scalar]) {
        let stride = self.stride() * V::LANES;
        let values: &[V::Scalar] = bytemuck::cast_slice(&self.data[..self.lines * self.stride()]);
        for (row, out) in out.chunks_exact_mut(self.lines).enumerate() {
            for (out, line) in out.iter_mut().zip(values.chunks_exact(stride)) {
                *out = line[row];
            }
        }
    }
}

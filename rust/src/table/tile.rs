//! A few rows, transposed so that one SIMD lane is one row.

use std::ops::Range;

use super::Table;
use crate::runtime::strided::{Lines, MOST_LANES, gather, load_square, prefetch, store_transposed};
use crate::runtime::{Real, Result, Vector, filled, reserve};

pub const TILE_ROWS: usize = 256;
/// Lines are padded to a multiple of this many vectors, which kernels work on together.
pub const GROUP: usize = 4;

/// What happens to values as they are loaded.
pub(super) trait Recode<V>: Copy {
    type Map: LaneMap<V>;

    /// For a vector of one column's values.
    fn column(self, column: usize) -> Self::Map;
    /// For a vector of one row's values, from column `first` on.
    fn across(self, first: usize) -> Self::Map;
}

pub(super) trait LaneMap<V> {
    fn apply(&self, values: V) -> V;
}

impl<V> Recode<V> for () {
    type Map = ();

    fn column(self, _: usize) {}
    fn across(self, _: usize) {}
}

impl<V> LaneMap<V> for () {
    #[inline(always)]
    fn apply(&self, values: V) -> V {
        values
    }
}

/// Lines of vectors: one line per feature (or centre), one lane per row.
#[derive(Default)]
pub struct Tile<V> {
    data: Vec<V>,
    lines: usize,
    rows: usize,
    width: usize,
    stride: usize,
}

impl<V: Vector> Tile<V> {
    /// Every row of a small matrix in C order. It is not padded: use it as points, not as lanes.
    pub fn from_rows(values: &[f64], columns: usize) -> Result<Self> {
        let rows = values.len() / columns;
        let width = rows.div_ceil(V::LANES);
        let data = filled(columns * width, V::default())?;
        let mut tile = Self { data, lines: columns, rows, width, stride: width };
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
        self.width = rows.div_ceil(V::LANES).next_multiple_of(GROUP);
        // Odd, so that walking down the lines does not crowd a few cache sets.
        self.stride = self.width + 1;
        if self.data.len() < lines * self.stride {
            self.data = filled(lines * self.stride, V::default())?;
        }
        Ok(())
    }

    pub fn copy_from(&mut self, other: &Self) -> Result<()> {
        self.reshape(other.lines, other.rows)?;
        for line in 0..other.lines {
            self.line_mut(line).copy_from_slice(other.line(line));
        }
        Ok(())
    }

    /// Adds a last line that holds `value` throughout.
    pub fn push_line(&mut self, value: V) -> Result<()> {
        self.data.truncate(self.lines * self.stride);
        reserve(&mut self.data, self.stride)?;
        self.lines += 1;
        self.data.resize(self.lines * self.stride, value);
        Ok(())
    }

    pub fn keep_lines(&mut self, lines: usize) {
        self.lines = self.lines.min(lines);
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

    #[inline(always)]
    pub fn line(&self, line: usize) -> &[V] {
        &self.data[line * self.stride..][..self.width]
    }

    #[inline(always)]
    pub fn line_mut(&mut self, line: usize) -> &mut [V] {
        let start = line * self.stride;
        &mut self.data[start..][..self.width]
    }

    #[inline(always)]
    pub fn view(&self) -> Lines<&[V]> {
        Lines::new(&self.data, self.stride, self.lines)
    }

    /// The same lines, value by value.
    #[inline(always)]
    pub fn scalar_view(&self) -> Lines<&[V::Scalar]> {
        Lines::new(bytemuck::cast_slice(&self.data), self.stride * V::LANES, self.lines)
    }

    #[inline(always)]
    pub fn view_mut(&mut self, first: usize, lines: usize) -> Lines<&mut [V]> {
        Lines::new_mut(&mut self.data[first * self.stride..], self.stride, lines)
    }

    /// The `N` vectors from `first` on, of each line.
    #[inline(always)]
    pub fn groups<const N: usize>(&self, first: usize) -> impl Iterator<Item = &[V; N]> {
        self.view().groups(first)
    }

    #[inline(always)]
    pub fn groups_mut<const N: usize>(
        &mut self,
        first: usize,
    ) -> impl Iterator<Item = &mut [V; N]> {
        self.view_mut(0, self.lines).groups(first)
    }

    /// Each line, which may run on past its width.
    #[inline(always)]
    pub fn each_line(&self) -> std::slice::ChunksExact<'_, V> {
        self.data[..self.lines * self.stride].chunks_exact(self.stride.max(1))
    }

    #[inline(always)]
    pub fn each_line_mut(&mut self) -> std::slice::ChunksExactMut<'_, V> {
        let stride = self.stride;
        self.data[..self.lines * stride].chunks_exact_mut(stride)
    }

    /// A line's values, one per row, without the padding.
    #[inline(always)]
    pub fn values(&self, line: usize) -> &[V::Scalar] {
        &bytemuck::cast_slice(self.line(line))[..self.rows]
    }

    pub fn load(&mut self, table: &Table<V::Scalar>, rows: Range<usize>) -> Result<()> {
        self.load_recoded(table, rows, ())
    }

    /// The padding repeats rows, so it is as harmless as the data: the last vector that holds
    /// any is filled up with the last row.
    pub(super) fn load_recoded(
        &mut self,
        table: &Table<V::Scalar>,
        rows: Range<usize>,
        recode: impl Recode<V>,
    ) -> Result<()> {
        self.reshape(table.columns, rows.len())?;
        V::vectorize(
            #[inline(always)]
            || {
                if table.row_step == 1 || table.columns < V::LANES {
                    self.load_by_columns(*table, rows.start, recode);
                } else {
                    self.load_by_squares(*table, rows.start, recode);
                }
                let (whole, used) = (rows.len() / V::LANES, rows.len().div_ceil(V::LANES));
                let places: [usize; MOST_LANES] = std::array::from_fn(|lane| {
                    (rows.start + whole * V::LANES + lane).min(rows.end - 1) * table.row_step
                });
                let width = self.width;
                for (column, line) in self.each_line_mut().enumerate().take_while(|_| whole < width)
                {
                    if whole < used {
                        let values = &table.values[column * table.column_step..];
                        line[whole] =
                            recode.column(column).apply(V::from_fn(|lane| values[places[lane]]));
                    }
                    let last = line[used - 1];
                    line[used..width].fill(last);
                }
            },
        );
        Ok(())
    }

    /// Loads the whole vectors of a table that is in Fortran order, or narrower than a vector.
    #[inline(always)]
    fn load_by_columns(&mut self, table: Table<V::Scalar>, top: usize, recode: impl Recode<V>) {
        let (whole, step) = (self.rows / V::LANES, table.row_step);
        let mut ahead = (top + self.rows) * step;
        for (column, line) in self.each_line_mut().enumerate() {
            let (axis, start) = (recode.column(column), top * step + column * table.column_step);
            let values = &table.values[start..];
            if step == 1 {
                for (out, values) in line[..whole].iter_mut().zip(values.chunks_exact(V::LANES)) {
                    prefetch(values, TILE_ROWS);
                    *out = axis.apply(V::load(values));
                }
            } else {
                for (out, values) in line.iter_mut().zip(gather(values, step, whole)) {
                    prefetch(table.values, ahead);
                    ahead += V::LANES;
                    *out = axis.apply(values);
                }
            }
        }
    }

    /// Loads the whole vectors of a table in C order, transposing a square of lanes at a time.
    #[inline(always)]
    fn load_by_squares(&mut self, table: Table<V::Scalar>, top: usize, recode: impl Recode<V>) {
        let (step, stride, data) = (table.row_step, self.stride, &mut self.data[..]);
        // Far enough to hide the wait for memory, which the processor cannot foresee here.
        let ahead = (4096 / (table.columns * size_of::<V::Scalar>())).max(V::LANES) * step;
        for vector in 0..self.rows / V::LANES {
            let values = &table.values[(top + vector * V::LANES) * step..];
            for first in (0..table.columns).step_by(V::LANES) {
                // The last square overlaps the one before it.
                let first = first.min(table.columns - V::LANES);
                let mut square = load_square::<V>(&values[first..], step, ahead);
                let axes = recode.across(first);
                for row in &mut square[..V::LANES] {
                    *row = axes.apply(*row);
                }
                store_transposed(square, &mut data[first * stride + vector..], stride);
            }
        }
    }

    /// Writes the tile out row by row: the inverse of `load`.
    pub fn store(&self, out: &mut [V::Scalar]) {
        let (lines, stride) = (self.lines, self.stride);
        // Whole squares are transposed as vectors. A short last vector of a row spills into the
        // next row, which is written later, so the rows at the end go value by value.
        let spill = V::LANES.div_ceil(lines);
        let squares = if 4 * lines > V::LANES {
            (out.len() / lines).saturating_sub(spill) / V::LANES
        } else {
            0
        };
        V::vectorize(
            #[inline(always)]
            || {
                for vector in 0..squares {
                    let out = &mut out[vector * V::LANES * lines..];
                    for first in (0..lines.div_ceil(V::LANES)).rev().map(|square| square * V::LANES)
                    {
                        let [mut square, mut rows] = [[V::default(); MOST_LANES]; 2];
                        for (line, values) in square[..V::LANES].iter_mut().enumerate() {
                            *values = self.data[(first + line).min(lines - 1) * stride + vector];
                        }
                        store_transposed(square, &mut rows, 1);
                        for (row, values) in rows[..V::LANES].iter().enumerate() {
                            out[row * lines + first..][..V::LANES].copy_from_slice(values.lanes());
                        }
                    }
                }
            },
        );
        let values: &[V::Scalar] = bytemuck::cast_slice(&self.data[..lines * stride]);
        for (row, out) in out.chunks_exact_mut(lines).enumerate().skip(squares * V::LANES) {
            for (out, line) in out.iter_mut().zip(values.chunks_exact(stride * V::LANES)) {
                *out = line[row];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::with_vector;

    /// Shapes below, at and past a vector, in both orders, from a row that is not the first.
    fn check_loading<V: Vector>() {
        for (rows, columns) in [(2, 1), (9, 3), (18, 16), (70, 17), (200, 40)] {
            let values: Vec<_> = (0..rows * columns).map(|at| V::Scalar::of(at as f64)).collect();
            let fortran = Table::by_rows(&values, columns, rows).transposed();
            for table in [Table::by_rows(&values, rows, columns), fortran] {
                let (mut tile, mut stored) = (Tile::<V>::default(), values[columns..].to_vec());
                tile.load(&table, 1..rows).unwrap();
                tile.store(&mut stored);
                assert_eq!(stored, table.pick(&Vec::from_iter(1..rows)).unwrap());
                for column in 0..columns {
                    let lanes: &[V::Scalar] = bytemuck::cast_slice(tile.line(column));
                    assert!(lanes.iter().all(|lane| tile.values(column).contains(lane)));
                }
            }
        }
    }

    #[test]
    fn storing_undoes_loading_and_the_padding_repeats_rows() {
        with_vector!(F32, |V| check_loading::<V>());
        with_vector!(F64, |V| check_loading::<V>());
    }
}

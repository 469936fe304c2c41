//! A few transformed rows as they lie in C order: one SIMD lane is one column.

use std::ops::Range;

use num_traits::Float;

use super::rows::Affine;
use super::tile::LaneMap;
use super::{Loaded, RowScaling, Rows, Table};
use crate::runtime::strided::{MOST_LANES, prefetch, store_transposed};
use crate::runtime::{Real, Result, Vector, filled, spans};

/// The bytes of a row that are read together.
const STRIP: usize = 4096;

#[derive(Default)]
pub struct Block<V> {
    /// Rows are `stride` apart and end in zeros. A few spare rows follow the last.
    pub values: Vec<V>,
    pub stride: usize,
    /// The vectors that hold a row.
    pub width: usize,
    pub rows: usize,
    pub columns: usize,
    /// For each row that was loaded: its weight, and as `Missing::stretch`.
    pub weights: Vec<f64>,
    pub stretch: Vec<f64>,
    /// The rows that were loaded, while they are unchanged.
    holds: Range<usize>,
    maps: Vec<Affine<V>>,
    tile: Loaded<V>,
}

impl<V: Vector> Block<V> {
    /// Changes the shape, leaving the rows unspecified.
    pub fn reshape(&mut self, rows: usize, columns: usize) -> Result<()> {
        (self.rows, self.columns, self.width) = (rows, columns, columns.div_ceil(V::LANES));
        self.holds = 0..0;
        // Odd, so that walking down the rows does not crowd a few cache sets.
        self.stride = self.width | 1;
        let size = (rows + 4).next_multiple_of(V::LANES) * self.stride;
        if self.values.len() < size {
            self.values = filled(size, V::default())?;
        }
        Ok(())
    }

    /// Every row of a matrix in C order.
    pub fn from_rows(values: &[f64], columns: usize) -> Result<Self> {
        let mut block = Self::default();
        block.reshape(values.len() / columns, columns)?;
        for (row, values) in values.chunks(columns).enumerate() {
            let out: &mut [V::Scalar] = bytemuck::cast_slice_mut(block.row_mut(row));
            out.iter_mut().zip(values).for_each(|(out, &value)| *out = Real::of(value));
        }
        Ok(block)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[V] {
        &self.values[row * self.stride..][..self.width]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [V] {
        &mut self.values[row * self.stride..][..self.width]
    }

    /// Moves these `rows`, which ascend, to the front, and drops the others.
    pub fn keep_rows(&mut self, rows: &[usize]) {
        for (to, &from) in rows.iter().enumerate().filter(|(to, from)| to != *from) {
            self.values.copy_within(from * self.stride..(from + 1) * self.stride, to * self.stride);
        }
        if std::mem::replace(&mut self.rows, rows.len()) != rows.len() {
            self.holds = 0..0;
        }
    }

    /// Makes each missing value zero. `observed` gets zero there too, and one elsewhere.
    pub fn split_missing(&mut self, observed: &mut Self) -> Result<()> {
        observed.reshape(self.rows, self.columns)?;
        self.holds = 0..0;
        V::vectorize(
            #[inline(always)]
            || {
                for (x, observed) in
                    self.values[..self.rows * self.stride].iter_mut().zip(&mut observed.values)
                {
                    let (present, zero) = (x.equals(*x), V::default());
                    (*x, *observed) =
                        (V::select(present, *x, zero), V::select(present, V::of(1.0), zero));
                }
            },
        );
        Ok(())
    }

    /// The values from `row` on, and the step from one row to the next.
    #[inline(always)]
    pub fn scalars(&self, row: usize) -> (&[V::Scalar], usize) {
        (bytemuck::cast_slice(&self.values[row * self.stride..]), self.stride * V::LANES)
    }

    /// Missing values stay NaN. A block serves one table only.
    pub fn load(&mut self, rows: &Rows<V>, span: Range<usize>) -> Result<()> {
        // A thread's share of a short table is one block, which then serves every pass.
        if span == self.holds && !span.is_empty() {
            return Ok(());
        }
        self.reshape(span.len(), rows.dimensions())?;
        self.holds = span.clone();
        self.weights.clear();
        self.weights.extend(span.clone().map(|row| rows.weight(row)));
        self.stretch.resize(span.len(), 1.0);
        let (table, transform) = (rows.table, rows.transform);
        let in_place = table.column_step == 1
            && transform.matrix.is_none()
            && transform.row_scaling == RowScaling::None;
        if !in_place {
            rows.load(span.clone(), &mut self.tile)?;
        } else if self.maps.is_empty() {
            self.maps = transform.by_vectors();
        }
        V::vectorize(
            #[inline(always)]
            || {
                match (in_place, transform.partial) {
                    (false, _) => self.transpose(),
                    (true, false) => self.read::<false>(table, span),
                    (true, true) => self.read::<true>(table, span),
                }
                for row in (0..self.rows).take_while(|_| transform.partial) {
                    let missing =
                        self.scalars(row).0[..self.columns].iter().filter(|x| x.is_nan()).count();
                    self.stretch[row] =
                        self.columns as f64 / (self.columns - missing).max(1) as f64;
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn read<const PARTIAL: bool>(&mut self, table: Table<V::Scalar>, span: Range<usize>) {
        // The maps of a strip stay in the first cache for all rows.
        for strip in spans(0..self.width, STRIP / size_of::<V>()) {
            let maps = &self.maps[strip.clone()];
            for (row, out) in span.clone().zip(self.values.chunks_mut(self.stride)) {
                // The last vector reads on into the next row, and a scale of zero clears that.
                let values = &table.values[row * table.row_step + strip.start * V::LANES..];
                let (own, whole) =
                    (&mut out[strip.clone()], maps.len().min(values.len() / V::LANES));
                for ((out, map), values) in
                    own.iter_mut().zip(maps).zip(values[..whole * V::LANES].chunks_exact(V::LANES))
                {
                    prefetch(values, STRIP / size_of::<V::Scalar>());
                    *out = mapped::<V, PARTIAL>(map, V::load(values));
                }
                if whole < maps.len() {
                    let last = V::load_or(&values[whole * V::LANES..], Real::of(0.0));
                    own[whole] = mapped::<V, PARTIAL>(&maps[whole], last);
                }
                if PARTIAL && strip.end == self.width {
                    bytemuck::cast_slice_mut(&mut out[..self.width])[self.columns..]
                        .fill(V::Scalar::of(0.0));
                }
            }
        }
    }

    #[inline(always)]
    fn transpose(&mut self) {
        let points =
            self.tile.missing.as_ref().map_or(&self.tile.points, |missing| &missing.points);
        for across in 0..self.width {
            let lines = across * V::LANES..points.lines().min((across + 1) * V::LANES);
            for down in 0..self.rows.div_ceil(V::LANES) {
                let mut square = [V::default(); MOST_LANES];
                for (vector, line) in square.iter_mut().zip(lines.clone()) {
                    *vector = points.line(line)[down];
                }
                store_transposed(
                    square,
                    &mut self.values[down * V::LANES * self.stride + across..],
                    self.stride,
                );
            }
        }
    }
}

#[inline(always)]
fn mapped<V: Vector, const PARTIAL: bool>(map: &Affine<V>, values: V) -> V {
    if PARTIAL {
        V::select(values.equals(values), map.apply(values), values)
    } else {
        map.apply(values)
    }
}

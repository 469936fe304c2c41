//! Weighted rows as kernels see them: through a change of coordinates, made tile by tile.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_traits::Float;

use super::missing::Missing;
use super::tile::{LaneMap, Recode};
use super::{Block, TILE_ROWS, Table, Tile};
use crate::pairwise::{Dot, fold_pairs};
use crate::runtime::{Real, Result, Run, Vector, spans};

/// The largest table that is ever copied into tiles whole.
const KEPT_BYTES: usize = 16 << 20;
/// Fresh memory costs about as much as loading a tile this many times, so it is kept only then.
const KEPT_AFTER: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum RowScaling {
    None,
    /// To length one.
    Unit,
    /// To mean zero and variance one.
    Standard,
}

/// z = matrix · ((x − shift) ∘ scale), x being the row after its own scaling.
pub struct AffineTransform<V: Vector> {
    pub row_scaling: RowScaling,
    pub shift: Vec<V::Scalar>,
    pub scale: Vec<V::Scalar>,
    pub matrix: Option<Tile<V>>,
    /// Whether NaN is a missing value. There is then no matrix.
    pub partial: bool,
}

impl<V: Vector> AffineTransform<V> {
    /// The maps of a row's vectors. Past the last column they give zero.
    pub(super) fn by_vectors(&self) -> Vec<Affine<V>> {
        let load = |values| V::load_or(values, V::Scalar::default());
        let pairs = self.shift.chunks(V::LANES).zip(self.scale.chunks(V::LANES));
        pairs.map(|(shift, scale)| Affine { shift: load(shift), scale: load(scale) }).collect()
    }
}

impl<V: Vector> Recode<V> for &AffineTransform<V> {
    type Map = Affine<V>;

    #[inline(always)]
    fn column(self, column: usize) -> Affine<V> {
        Affine { shift: V::splat(self.shift[column]), scale: V::splat(self.scale[column]) }
    }

    #[inline(always)]
    fn across(self, first: usize) -> Affine<V> {
        Affine { shift: V::load(&self.shift[first..]), scale: V::load(&self.scale[first..]) }
    }
}

pub(super) struct Affine<V> {
    shift: V,
    scale: V,
}

impl<V: Vector> LaneMap<V> for Affine<V> {
    #[inline(always)]
    fn apply(&self, values: V) -> V {
        // Rows far outside the fitted range stay finite, so zero times them is zero.
        let limit = if size_of::<V::Scalar>() == 8 { 1e250 } else { 1e28 };
        ((values - self.shift) * self.scale).min(V::of(limit)).max(V::of(-limit))
    }
}

#[derive(Clone, Copy)]
pub struct Rows<'a, V: Vector> {
    pub table: Table<'a, V::Scalar>,
    pub transform: &'a AffineTransform<V>,
    pub weights: Option<&'a [f64]>,
    /// Weights are divided by this, so that their sums neither overflow nor underflow.
    pub weight_unit: f64,
    /// Within `reread`, one for each tile.
    pub loaded: Option<&'a [Kept<V>]>,
}

/// How often a tile was loaded, and the tile once it is kept.
type Kept<V> = (AtomicUsize, OnceLock<Loaded<V>>);

/// A tile of `Rows`.
#[derive(Default)]
pub struct Loaded<V> {
    /// Zero where a value is missing.
    pub points: Tile<V>,
    pub missing: Option<Missing<V>>,
    /// Zero in the padding.
    pub weights: Vec<V>,
    spare: Tile<V>,
}

impl<V: Vector> Rows<'_, V> {
    pub fn len(&self) -> usize {
        self.table.rows
    }

    pub fn dimensions(&self) -> usize {
        self.transform.matrix.as_ref().map_or(self.table.columns, Tile::rows)
    }

    #[inline(always)]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row] / self.weight_unit)
    }

    /// Fewer for a wide table, so that a tile stays in the cache.
    pub fn tile_rows(&self) -> usize {
        match self.table.columns {
            ..=256 => TILE_ROWS,
            257..=1024 => TILE_ROWS / 2,
            // A short table is cut in even halves, or one thread would get nearly all of it.
            _ => self.len().div_ceil(2).next_multiple_of(8).clamp(TILE_ROWS / 8, TILE_ROWS / 4),
        }
    }

    /// The rows in one thread's share of a job that takes `cost` operations per row and sums into
    /// `outputs` rows. It depends on the input alone, so sums do not vary with the thread count.
    pub fn chunk_rows(&self, cost: usize, outputs: usize) -> usize {
        let least_task = (1 << 19) / cost.max(1);
        least_task.max(self.len() / 128).max(4 * outputs).max(1).next_multiple_of(self.tile_rows())
    }

    pub fn chunks(
        &self,
        cost: usize,
        outputs: usize,
    ) -> impl Iterator<Item = Range<usize>> + use<V> {
        spans(0..self.len(), self.chunk_rows(cost, outputs))
    }

    /// Calls `visit` with each tile of `chunk` and the rows that it holds.
    pub fn scan(
        &self,
        run: &Run,
        chunk: Range<usize>,
        tile: &mut Loaded<V>,
        mut visit: impl FnMut(&Loaded<V>, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        for rows in spans(chunk, self.tile_rows()) {
            run.check()?;
            let slot = self.loaded.map(|slots| &slots[rows.start / self.tile_rows()]);
            if let Some(kept) = slot.and_then(|(_, kept)| kept.get()) {
                visit(kept, rows)?;
                continue;
            }
            self.load(rows.clone(), tile)?;
            visit(tile, rows)?;
            if let Some((loads, kept)) = slot
                && loads.fetch_add(1, Relaxed) + 1 == KEPT_AFTER
            {
                let spare = std::mem::take(&mut tile.spare);
                kept.get_or_init(|| std::mem::replace(tile, Loaded { spare, ..Loaded::default() }));
            }
        }
        Ok(())
    }

    /// Calls `job`, which scans the rows many times, and keeps the tiles of a small table.
    pub fn reread<R>(&self, run: &Run, job: impl FnOnce(&Rows<V>) -> Result<R>) -> Result<R> {
        if self.len() * self.table.columns * size_of::<V::Scalar>() > KEPT_BYTES {
            return job(self);
        }
        run.check()?;
        let tiles =
            Vec::from_iter(spans(0..self.len(), self.tile_rows()).map(|_| Default::default()));
        job(&Rows { loaded: Some(&tiles), ..*self })
    }

    pub fn load(&self, rows: Range<usize>, tile: &mut Loaded<V>) -> Result<()> {
        let AffineTransform { row_scaling, matrix, partial, .. } = self.transform;
        tile.missing.take_if(|_| !partial);
        if *row_scaling == RowScaling::None && !partial {
            tile.points.load_recoded(&self.table, rows.clone(), self.transform)?;
        } else {
            tile.points.load(&self.table, rows.clone())?;
            let scaled = *row_scaling != RowScaling::None;
            if *partial {
                tile.missing.get_or_insert_default().find(&mut tile.points, scaled)?;
            }
            V::vectorize(
                #[inline(always)]
                || {
                    if scaled {
                        scale_rows(&mut tile.points, *row_scaling == RowScaling::Standard);
                    }
                    if let Some(missing) = tile.missing.as_ref().filter(|_| scaled) {
                        missing.rescale(&mut tile.points);
                    }
                    for (column, line) in tile.points.each_line_mut().enumerate() {
                        for x in line {
                            *x = self.transform.column(column).apply(*x);
                        }
                    }
                    if let Some(missing) = &mut tile.missing {
                        missing.restore(&mut tile.points);
                    }
                },
            );
        }
        if let Some(matrix) = matrix {
            fold_pairs::<V, Dot>(&tile.points, matrix, &mut tile.spare)?;
            std::mem::swap(&mut tile.points, &mut tile.spare);
        }
        self.load_weights(rows, tile);
        Ok(())
    }

    pub(super) fn load_weights(&self, rows: Range<usize>, tile: &mut Loaded<V>) {
        tile.weights.resize(tile.points.width(), V::default());
        let lanes: &mut [V::Scalar] = bytemuck::cast_slice_mut(&mut tile.weights);
        let (held, padding) = lanes.split_at_mut(rows.len());
        V::vectorize(
            #[inline(always)]
            || match self.weights {
                None => held.fill(V::Scalar::of(1.0)),
                Some(weights) => {
                    for (out, weight) in held.iter_mut().zip(&weights[rows]) {
                        *out = V::Scalar::of(weight / self.weight_unit);
                    }
                }
            },
        );
        padding.fill(V::Scalar::default());
    }

    /// Writes every row's coordinates to `out`, in C order. Missing values stay NaN.
    pub fn embed(&self, run: &Run, out: &mut [V::Scalar]) -> Result<()> {
        let size = self.dimensions();
        if size >= 2 * V::LANES {
            let blocks = spans(0..self.len(), 32).zip(out.chunks_mut(32 * size));
            let copy = |block: &mut Block<V>, (rows, out): (_, &mut [V::Scalar])| {
                block.load(self, rows)?;
                for (row, out) in out.chunks_mut(size).enumerate() {
                    out.copy_from_slice(&block.scalars(row).0[..size]);
                }
                Ok(())
            };
            return run.map_with(blocks, copy).map(drop);
        }
        let tiles =
            spans(0..self.len(), TILE_ROWS).zip(out.chunks_mut(TILE_ROWS * self.dimensions()));
        run.map_with(tiles, |tile, (rows, out)| {
            self.load(rows, tile)?;
            tile.missing.as_ref().map_or(&tile.points, |missing| &missing.points).store(out);
            Ok(())
        })
        .map(drop)
    }
}

/// Scales each row to length one or, if `standard`, to mean zero and variance one.
/// A row with no length or no variance becomes zeros.
#[inline(always)]
fn scale_rows<V: Vector>(tile: &mut Tile<V>, standard: bool) {
    let count = V::of(tile.lines() as f64);
    let tiny = V::splat(V::Scalar::min_positive_value());
    for vector in 0..tile.width() {
        // Measuring from the first value keeps a large offset out of the rounding, and halving
        // keeps the differences finite.
        let origin = if standard { tile.line(0)[vector] * V::of(0.5) } else { V::default() };
        let mut largest = tiny;
        for line in tile.each_line_mut() {
            line[vector] = line[vector] * V::of(0.5) - origin;
            largest = largest.max(line[vector].abs());
        }
        let mut total = V::default();
        for line in tile.each_line_mut() {
            line[vector] = line[vector] / largest;
            total = total + line[vector];
        }
        let mean = if standard { total / count } else { V::default() };
        let mut squares = V::default();
        for line in tile.each_line_mut() {
            line[vector] = line[vector] - mean;
            squares = line[vector].mul_add(line[vector], squares);
        }
        let factor = V::of(1.0) / if standard { squares / count } else { squares }.sqrt().max(tiny);
        for line in tile.each_line_mut() {
            line[vector] = line[vector] * factor;
        }
    }
}

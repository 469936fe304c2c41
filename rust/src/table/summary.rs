//! Ranges, moments and scatter of the columns.

use std::ops::Range;

use num_traits::Float;

use super::{Loaded, Rows, TILE_ROWS, Tile, mirror};
use crate::pairwise::add_upper_products;
use crate::runtime::{Real, Result, Run, Vector, filled, spans};

/// Each column's least and greatest raw value among rows of positive weight, or `None` if any
/// row holds infinity or NaN. If values may be missing, only a row of nothing but NaN is refused.
pub fn ranges<V: Vector>(run: &Run, rows: &Rows<V>) -> Result<Option<Vec<(f64, f64)>>> {
    let columns = rows.table.columns;
    let empty = || filled(columns, (f64::INFINITY, f64::NEG_INFINITY));
    let widen = |range: &mut (f64, f64), (low, high): (f64, f64)| {
        *range = (range.0.min(low), range.1.max(high));
    };
    let parts = run.map_with(rows.chunks(8 * columns, 2), |tile: &mut Loaded<V>, chunk| {
        if rows.is_read_by_rows() {
            return ranges_by_rows(run, rows, chunk);
        }
        let mut ranges = empty()?;
        let mut finite = true;
        for span in spans(chunk, TILE_ROWS) {
            run.check()?;
            tile.points.load(&rows.table, span.clone())?;
            rows.load_weights(span, tile);
            V::vectorize(
                #[inline(always)]
                || {
                    let (zero, infinity) = (V::default(), V::of(f64::INFINITY));
                    let partial = rows.transform.partial;
                    for (range, line) in ranges.iter_mut().zip(tile.points.each_line()) {
                        let (mut low, mut high, mut probe) = (infinity, zero - infinity, zero);
                        for (&(mut x), &(mut weight)) in line.iter().zip(&tile.weights) {
                            if partial {
                                let present = x.equals(x);
                                (x, weight) =
                                    (V::select(present, x, zero), V::select(present, weight, zero));
                            }
                            low = low.min(V::select(zero.less(weight), x, infinity));
                            high = high.max(V::select(zero.less(weight), x, zero - infinity));
                            probe = probe + x * zero;
                        }
                        finite &= probe.sum().wide() == 0.0;
                        widen(range, (low.least().wide(), high.greatest().wide()));
                    }
                    for vector in (0..tile.points.width()).filter(|_| partial) {
                        let mut found = zero;
                        for line in tile.points.each_line() {
                            found = V::select(line[vector].equals(line[vector]), infinity, found);
                        }
                        finite &= !V::any(found.equals(zero));
                    }
                },
            );
        }
        Ok(finite.then_some(ranges))
    })?;
    let mut ranges = empty()?;
    for part in parts {
        let Some(part) = part else { return Ok(None) };
        ranges.iter_mut().zip(part).for_each(|(range, other)| widen(range, other));
    }
    Ok(Some(ranges))
}

fn ranges_by_rows<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    chunk: Range<usize>,
) -> Result<Option<Vec<(f64, f64)>>> {
    let (columns, infinity) = (rows.table.columns, V::Scalar::infinity());
    let (mut lows, mut highs) = (filled(columns, infinity)?, filled(columns, -infinity)?);
    for row in chunk {
        run.check()?;
        let (values, counts) = (rows.table.row(row).unwrap_or_default(), rows.weight(row) > 0.0);
        let finite = V::vectorize(
            #[inline(always)]
            || {
                let mut finite = true;
                for ((&value, low), high) in values.iter().zip(&mut lows).zip(&mut highs) {
                    finite &= value.abs() < infinity;
                    let value = if counts { value } else { V::Scalar::nan() };
                    (*low, *high) = (low.min(value), high.max(value));
                }
                finite
            },
        );
        if !finite {
            return Ok(None);
        }
    }
    Ok(Some(lows.iter().zip(highs).map(|(low, high)| (low.wide(), high.wide())).collect()))
}

#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub weight: f64,
    pub mean: f64,
    /// The weighted sum of squared deviations from the mean.
    pub squares: f64,
}

impl Moments {
    /// Chan's update, which does not cancel however far the mean is from zero.
    #[inline(always)]
    fn absorb(&mut self, other: Self) {
        if other.weight > 0.0 {
            let (gap, share) =
                (other.mean - self.mean, other.weight / (self.weight + other.weight));
            self.squares += other.squares + gap * gap * self.weight * share;
            self.mean += gap * share;
            self.weight += other.weight;
        }
    }
}

/// The weighted moments of each coordinate, over the rows that have it.
pub fn moments<V: Vector>(run: &Run, rows: &Rows<V>) -> Result<Vec<Moments>> {
    let empty = || filled(rows.dimensions(), Moments::default());
    let parts = run.map_with(rows.chunks(8 * rows.dimensions(), 3), |tile, chunk| {
        if rows.is_read_by_rows() && rows.is_only_scaled() {
            return moments_by_rows(run, rows, chunk);
        }
        let mut moments = empty()?;
        rows.scan(run, chunk, tile, |tile, _| {
            V::vectorize(
                #[inline(always)]
                || absorb_tile(&mut moments, tile),
            );
            Ok(())
        })?;
        Ok(moments)
    })?;
    let mut moments = empty()?;
    for part in parts {
        moments.iter_mut().zip(part).for_each(|(moments, other)| moments.absorb(other));
    }
    Ok(moments)
}

/// Welford's update, which also does not cancel.
fn moments_by_rows<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    chunk: Range<usize>,
) -> Result<Vec<Moments>> {
    run.check()?;
    let (size, mut total) = (rows.dimensions(), 0.0);
    let (mut means, mut squares) = (filled(size, 0.0)?, filled(size, 0.0)?);
    rows.each_row(chunk, |row, values| {
        let share = rows.weight(row) / (total + rows.weight(row));
        let factor = total * share;
        total += rows.weight(row);
        V::vectorize(
            #[inline(always)]
            || {
                for ((value, mean), square) in values.iter().zip(&mut means).zip(&mut squares) {
                    let gap = value.wide() - *mean;
                    (*mean, *square) = (*mean + gap * share, *square + gap * gap * factor);
                }
            },
        );
    })?;
    let moments = |(mean, squares)| Moments { weight: total, mean, squares };
    Ok(means.into_iter().zip(squares).map(moments).collect())
}

#[inline(always)]
fn absorb_tile<V: Vector>(moments: &mut [Moments], tile: &Loaded<V>) {
    let mut masked = Vec::new();
    let mut weight = V::total(&tile.weights);
    for (column, (moments, line)) in moments.iter_mut().zip(tile.points.each_line()).enumerate() {
        let mut weights = &tile.weights;
        if let Some(missing) = &tile.missing {
            masked.clone_from(weights);
            for (weight, &observed) in masked.iter_mut().zip(missing.observed.line(column)) {
                *weight = *weight * observed;
            }
            (weights, weight) = (&masked, V::total(&masked));
        }
        let (mut total, mut squares) = (V::default(), V::default());
        for (&x, &weight) in line.iter().zip(weights) {
            total = x.mul_add(weight, total);
        }
        let mean = total.sum() / weight;
        for (&x, &weight) in line.iter().zip(weights) {
            let gap = x - V::splat(mean);
            squares = (gap * weight).mul_add(gap, squares);
        }
        let (weight, squares) = (weight.wide(), squares.sum().wide());
        moments.absorb(Moments { weight, mean: mean.wide(), squares });
    }
}

/// Σ w (z − mean)(z − mean)ᵀ, in C order. A missing value does not deviate.
pub fn scatter<V: Vector>(run: &Run, rows: &Rows<V>, mean: &[f64]) -> Result<Vec<f64>> {
    let size = rows.dimensions();
    let parts = run.map_with(
        rows.chunks(size * size, size),
        |(tile, centered, weighted): &mut (Loaded<V>, Tile<V>, Tile<V>), chunk| {
            let mut sums = filled(size * size, 0.0)?;
            rows.scan(run, chunk, tile, |tile, span| {
                centered.reshape(size, span.len())?;
                weighted.reshape(size, span.len())?;
                V::vectorize(
                    #[inline(always)]
                    || center_and_weigh(tile, mean, centered, weighted),
                );
                add_upper_products(weighted, centered, &mut sums);
                Ok(())
            })?;
            Ok(sums)
        },
    )?;
    let mut sums = add_up(parts, size * size)?;
    mirror(run, &mut sums, size)?;
    Ok(sums)
}

pub(super) fn add_up(parts: Vec<Vec<f64>>, size: usize) -> Result<Vec<f64>> {
    let mut sums = filled(size, 0.0)?;
    for part in parts {
        sums.iter_mut().zip(part).for_each(|(sum, other)| *sum += other);
    }
    Ok(sums)
}

#[inline(always)]
fn center_and_weigh<V: Vector>(
    tile: &Loaded<V>,
    mean: &[f64],
    centered: &mut Tile<V>,
    weighted: &mut Tile<V>,
) {
    for (vector, &weight) in tile.weights.iter().enumerate() {
        for (column, (out, &mean)) in centered.each_line_mut().zip(mean).enumerate() {
            out[vector] = tile.points.line(column)[vector] - V::of(mean);
            if let Some(missing) = &tile.missing {
                out[vector] = out[vector] * missing.observed.line(column)[vector];
            }
        }
        for (out, line) in weighted.each_line_mut().zip(centered.each_line()) {
            out[vector] = line[vector] * weight;
        }
    }
}

/// The least and the greatest sum of a row's raw values.
pub fn row_sum_range<V: Vector>(run: &Run, rows: &Rows<V>) -> Result<(f64, f64)> {
    let table = rows.table;
    let parts = run.map(rows.chunks(8 * table.columns, 2), |chunk| {
        Ok(V::vectorize(
            #[inline(always)]
            move || {
                let (mut low, mut high) = (V::of(f64::INFINITY), V::of(f64::NEG_INFINITY));
                for first in chunk.clone().step_by(V::LANES) {
                    let mut sums = V::default();
                    for column in 0..table.columns {
                        let value =
                            |lane: usize| table.at((first + lane).min(chunk.end - 1), column);
                        sums = sums + V::from_fn(value);
                    }
                    (low, high) = (low.min(sums), high.max(sums));
                }
                (low.least().wide(), high.greatest().wide())
            },
        ))
    })?;
    let empty = (f64::INFINITY, f64::NEG_INFINITY);
    Ok(parts.into_iter().fold(empty, |all, part| (all.0.min(part.0), all.1.max(part.1))))
}

/// Whether every value lies in [0, `top`], and so none is NaN.
pub fn all_within<V: Vector>(run: &Run, values: &[V::Scalar], top: f64) -> Result<bool> {
    let (zero, top) = (V::Scalar::default(), V::Scalar::of(top));
    let parts = run.map(values.chunks(1 << 16), |values| {
        Ok(V::vectorize(
            #[inline(always)]
            || {
                let mut sound = true;
                for &value in values {
                    sound &= (value >= zero) & (value <= top);
                }
                sound
            },
        ))
    })?;
    Ok(parts.into_iter().all(|sound| sound))
}

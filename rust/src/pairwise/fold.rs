//! The register-tiled loop over all pairs of two tiles.

use std::array;
use std::marker::PhantomData;
use std::ops::Range;

use crate::runtime::strided::prefetch;
use crate::runtime::{Real, Result, Vector, spans};
use crate::table::Tile;

/// How two rows combine, feature by feature, into one number.
pub trait Fold: Send + Sync {
    fn step<V: Vector>(total: V, lane: V, point: V) -> V;
}

pub struct Dot;

impl Fold for Dot {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        lane.mul_add(point, total)
    }
}

/// A fold whose step may differ from column to column.
pub trait ColumnFold: Sync {
    /// The most points whose totals fit in sixteen registers, beside what a step needs.
    const MOST_POINTS: usize = 4;

    fn add_column<V: Vector, const GROUP: usize, const POINTS: usize>(
        &self,
        column: usize,
        cells: &mut Cells<V, GROUP, POINTS>,
    );
}

/// The totals of the pairs that are held in registers, and their values in one column.
pub struct Cells<'a, V: Vector, const GROUP: usize, const POINTS: usize> {
    totals: &'a mut [[V; GROUP]; POINTS],
    lanes: &'a [V; GROUP],
    points: &'a [V::Scalar; POINTS],
}

impl<V: Vector, const GROUP: usize, const POINTS: usize> Cells<'_, V, GROUP, POINTS> {
    /// Replaces each total by `step(total, lane, point)`.
    #[inline(always)]
    pub fn update(&mut self, step: impl Fn(V, V, V) -> V) {
        for (totals, &point) in self.totals.iter_mut().zip(self.points) {
            for (total, &lane) in totals.iter_mut().zip(self.lanes) {
                *total = step(*total, lane, V::splat(point));
            }
        }
    }
}

struct EveryColumn<F>(PhantomData<F>);

impl<F: Fold> ColumnFold for EveryColumn<F> {
    const MOST_POINTS: usize = 5;

    #[inline(always)]
    fn add_column<V: Vector, const GROUP: usize, const POINTS: usize>(
        &self,
        _: usize,
        cells: &mut Cells<V, GROUP, POINTS>,
    ) {
        cells.update(
            #[inline(always)]
            |total, lane, point| F::step(total, lane, point),
        );
    }
}

/// Sets line `k` of `out` to the fold of every row of `lanes` with row `k` of `points`.
pub fn fold_pairs<V: Vector, F: Fold>(
    lanes: &Tile<V>,
    points: &Tile<V>,
    out: &mut Tile<V>,
) -> Result<()> {
    fold_columns(&EveryColumn::<F>(PhantomData), lanes, points, out)
}

/// As `fold_pairs`, with a step for each column.
pub fn fold_columns<V: Vector, F: ColumnFold>(
    fold: &F,
    lanes: &Tile<V>,
    points: &Tile<V>,
    out: &mut Tile<V>,
) -> Result<()> {
    out.reshape(points.rows(), lanes.rows())?;
    assert_eq!(lanes.lines(), points.lines());
    V::vectorize(
        #[inline(always)]
        || {
            let used = lanes.rows().div_ceil(V::LANES).next_multiple_of(2);
            let mut done = 0;
            if V::REGISTERS >= 32 {
                done = used / 4 * 4;
                fold_groups::<V, F, 4>(fold, lanes, points, 0..done, out);
            }
            fold_groups::<V, F, 2>(fold, lanes, points, done..used, out);
            // The padding repeats the last rows, and so do its folds.
            for line in out.each_line_mut().take_while(|_| used < lanes.width()) {
                let last = line[lanes.rows().div_ceil(V::LANES) - 1];
                line[used..lanes.width()].fill(last);
            }
        },
    );
    Ok(())
}

#[inline(always)]
fn fold_groups<V: Vector, F: ColumnFold, const GROUP: usize>(
    fold: &F,
    lanes: &Tile<V>,
    points: &Tile<V>,
    vectors: Range<usize>,
    out: &mut Tile<V>,
) {
    // Nearly equal blocks, since a small one would wait for its own sums.
    let blocks = points.rows().div_ceil(F::MOST_POINTS).max(1);
    let (size, larger) = (points.rows() / blocks, points.rows() % blocks);
    // With few columns, choosing the loop would take as long as one block does.
    let stretch = if lanes.lines() <= 8 { vectors.len().max(1) } else { GROUP };
    for vectors in spans(vectors, stretch) {
        for block in 0..blocks {
            let at = (vectors.clone(), block * size + block.min(larger));
            match size + usize::from(block < larger) {
                0 => {}
                1 => fold_blocks::<V, F, GROUP, 1>(fold, lanes, points, at, out),
                2 => fold_blocks::<V, F, GROUP, 2>(fold, lanes, points, at, out),
                3 => fold_blocks::<V, F, GROUP, 3>(fold, lanes, points, at, out),
                5 if F::MOST_POINTS == 5 => {
                    fold_blocks::<V, F, GROUP, 5>(fold, lanes, points, at, out)
                }
                _ => fold_blocks::<V, F, GROUP, 4>(fold, lanes, points, at, out),
            }
        }
    }
}

#[inline(always)]
fn fold_blocks<V: Vector, F: ColumnFold, const GROUP: usize, const POINTS: usize>(
    fold: &F,
    lanes: &Tile<V>,
    points: &Tile<V>,
    (vectors, point): (Range<usize>, usize),
    out: &mut Tile<V>,
) {
    let (lanes, points, mut out) =
        (lanes.view(), points.scalar_view(), out.view_mut(point, POINTS));
    for vector in vectors.step_by(GROUP) {
        let mut totals = [[V::default(); GROUP]; POINTS];
        let (mut column, mut points) = (0, points.groups(point));
        for lanes in lanes.groups(vector) {
            let Some(points) = points.next() else { break };
            // The processor cannot foresee a walk down so many lines.
            prefetch(lanes, 4 * GROUP);
            fold.add_column(column, &mut Cells { totals: &mut totals, lanes, points });
            column += 1;
        }
        let mut lines = out.reborrow().groups(vector);
        for totals in totals {
            if let Some(out) = lines.next() {
                *out = totals;
            }
        }
    }
}

/// Adds to `sums[i * right.lines() + j]` the dot product of line `i` of `left` and line `j` of
/// `right`. Summing tile by tile in `f64` is what keeps `f32` tables accurate.
pub fn add_line_products<V: Vector>(left: &Tile<V>, right: &Tile<V>, sums: &mut [f64]) {
    add_strips(left, right, false, sums);
}

/// As `add_line_products`, for a symmetric result. Only the entries with `i <= j` are right.
pub fn add_upper_products<V: Vector>(left: &Tile<V>, right: &Tile<V>, sums: &mut [f64]) {
    add_strips(left, right, true, sums);
}

fn add_strips<V: Vector>(left: &Tile<V>, right: &Tile<V>, upper: bool, sums: &mut [f64]) {
    let columns = if V::REGISTERS >= 32 { 4 } else { 3 };
    V::vectorize(
        #[inline(always)]
        || {
            // Last first: of a wide tile that was just read, those lines are still in the cache.
            for j in (0..right.lines()).step_by(columns).rev() {
                let lines = if upper { left.lines().min(j + columns) } else { left.lines() };
                match columns.min(right.lines() - j) {
                    1 => add_strip::<V, 1>(left, right, (lines, j), sums),
                    2 => add_strip::<V, 2>(left, right, (lines, j), sums),
                    3 => add_strip::<V, 3>(left, right, (lines, j), sums),
                    _ => add_strip::<V, 4>(left, right, (lines, j), sums),
                }
            }
        },
    );
}

#[inline(always)]
fn add_strip<V: Vector, const RIGHT: usize>(
    left: &Tile<V>,
    right: &Tile<V>,
    (lines, j): (usize, usize),
    sums: &mut [f64],
) {
    for i in (0..lines).step_by(4) {
        match lines - i {
            1 => add_block::<V, 1, RIGHT>(left, right, (i, j), sums),
            2 => add_block::<V, 2, RIGHT>(left, right, (i, j), sums),
            3 => add_block::<V, 3, RIGHT>(left, right, (i, j), sums),
            _ => add_block::<V, 4, RIGHT>(left, right, (i, j), sums),
        }
    }
}

#[inline(always)]
fn add_block<V: Vector, const LEFT: usize, const RIGHT: usize>(
    left: &Tile<V>,
    right: &Tile<V>,
    (i, j): (usize, usize),
    sums: &mut [f64],
) {
    let width = left.rows().div_ceil(V::LANES);
    let lefts: [&[V]; LEFT] = array::from_fn(|offset| &left.line(i + offset)[..width]);
    let rights: [&[V]; RIGHT] = array::from_fn(|offset| &right.line(j + offset)[..width]);
    let mut totals = [[V::default(); RIGHT]; LEFT];
    for vector in 0..width {
        for (totals, left) in totals.iter_mut().zip(lefts) {
            for (total, right) in totals.iter_mut().zip(rights) {
                *total = left[vector].mul_add(right[vector], *total);
            }
        }
    }
    for (offset, totals) in totals.iter().enumerate() {
        let sums = &mut sums[(i + offset) * right.lines() + j..][..RIGHT];
        for (sum, total) in sums.iter_mut().zip(totals) {
            *sum += total.sum().wide();
        }
    }
}

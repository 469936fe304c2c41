//! The register-tiled loop over all pairs of two tiles.

use std::array;
use std::marker::PhantomData;
use std::ops::Range;

use crate::runtime::{Real, Result, Vector, even_spans, spans};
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
    /// Whether point k adds nothing in its first k columns.
    const TRIANGULAR: bool = false;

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

struct EveryColumn<F, const TRIANGULAR: bool = false>(PhantomData<F>);

impl<F: Fold, const TRIANGULAR: bool> ColumnFold for EveryColumn<F, TRIANGULAR> {
    const MOST_POINTS: usize = 5;
    const TRIANGULAR: bool = TRIANGULAR;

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

/// As `fold_pairs` with `Dot`, where `points` is an upper triangular matrix.
pub fn triangular_product<V: Vector>(
    lanes: &Tile<V>,
    points: &Tile<V>,
    out: &mut Tile<V>,
) -> Result<()> {
    fold_columns(&EveryColumn::<Dot, true>(PhantomData), lanes, points, out)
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
    let blocks = even_spans(points.rows(), F::MOST_POINTS);
    // As many vectors as stay in the first cache for all blocks.
    let stretch = ((8 << 10) / size_of::<[V; GROUP]>() / lanes.lines().max(1)).max(1) * GROUP;
    for vectors in spans(vectors, stretch) {
        for block in blocks.clone() {
            let at = (vectors.clone(), block.start);
            match block.len() {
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
    let first = if F::TRIANGULAR { point } else { 0 };
    let (lanes, points, mut out) =
        (lanes.view().skip(first), points.scalar_view().skip(first), out.view_mut(point, POINTS));
    for vector in vectors.step_by(GROUP) {
        let mut totals = [[V::default(); GROUP]; POINTS];
        let (mut column, mut points) = (first, points.groups(point));
        for lanes in lanes.groups(vector) {
            let Some(points) = points.next() else { break };
            fold.add_column(column, &mut Cells { totals: &mut totals, lanes, points });
            column += 1;
        }
        let mut lines = out.reborrow().groups(vector);
        #[expect(
            clippy::needless_range_loop,
            reason = "an iterator moves them out of their registers"
        )]
        for line in 0..POINTS {
            if let Some(out) = lines.next() {
                *out = totals[line];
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
    // Sixteen registers hold five by two totals, or four by three.
    let blocks = |lines, columns| left.lines().div_ceil(lines) * right.lines().div_ceil(columns);
    let (most, columns) = match V::REGISTERS {
        32.. => (5, 4),
        _ if blocks(5, 2) <= blocks(4, 3) => (5, 2),
        _ => (4, 3),
    };
    let parts = even_spans(left.lines(), most);
    V::vectorize(
        #[inline(always)]
        || {
            // Last first: of a wide tile that was just read, those lines are still in the cache.
            for strip in even_spans(right.lines(), columns).rev() {
                for part in parts.clone().take_while(|part| !upper || part.start < strip.end) {
                    match strip.len() {
                        1 => add_part::<V, 1>(left, right, (part, strip.start), sums),
                        2 => add_part::<V, 2>(left, right, (part, strip.start), sums),
                        4 if V::REGISTERS >= 32 => {
                            add_part::<V, 4>(left, right, (part, strip.start), sums)
                        }
                        _ => add_part::<V, 3>(left, right, (part, strip.start), sums),
                    }
                }
            }
        },
    );
}

#[inline(always)]
fn add_part<V: Vector, const RIGHT: usize>(
    left: &Tile<V>,
    right: &Tile<V>,
    (part, j): (Range<usize>, usize),
    sums: &mut [f64],
) {
    let at = (part.start, j);
    match part.len() {
        1 => add_block::<V, 1, RIGHT>(left, right, at, sums),
        2 => add_block::<V, 2, RIGHT>(left, right, at, sums),
        3 => add_block::<V, 3, RIGHT>(left, right, at, sums),
        5 if V::REGISTERS >= 32 || RIGHT <= 2 => add_block::<V, 5, RIGHT>(left, right, at, sums),
        _ => add_block::<V, 4, RIGHT>(left, right, at, sums),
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

//! The composition of two relations.

use std::ops::Range;

use super::algebra::Algebra;
use super::stream::greatest_update;
use crate::runtime::simd::set_bits;
use crate::runtime::strided::prefetch;
use crate::runtime::{Real, Result, Run, Vector, spans};
use crate::table::{GROUP, Table, Tile};

/// The intermediate nodes taken at a time: one bit each in a word.
const DEPTH: usize = 64;
/// The intermediate nodes whose arcs stay in the second cache, and the fewest that repay looking
/// for the strongest.
const MIDDLES: Range<usize> = 4 * DEPTH..16 * DEPTH;
/// The vectors of a result's row that are held in registers.
const STRIP: usize = 8;
/// With so few rows, too little of the right side is used to be worth copying it into tiles.
const FEW_ROWS: usize = 8;

/// Writes `left` ∘ `right` to `out`, in C order.
pub fn compose<V: Vector, A: Algebra>(
    run: &Run,
    left: Table<V::Scalar>,
    right: Table<V::Scalar>,
    out: &mut [V::Scalar],
) -> Result<()> {
    let streamed = left.rows <= FEW_ROWS && right.row(0).is_some();
    if left.rows > 1 && !streamed {
        return multiply::<V, A>(run, left, right, out, false);
    }
    // A few rows are no work to share, but their columns are.
    const COLUMNS: usize = 512;
    let tasks = out.chunks_mut(right.columns).enumerate().flat_map(|(row, out)| {
        spans(0..right.columns, COLUMNS).zip(out.chunks_mut(COLUMNS)).map(move |part| (row, part))
    });
    run.map(tasks, |(row, (columns, out))| {
        let right = right.only_columns(columns);
        if streamed {
            stream::<V, A>(run, (0..left.columns).map(|middle| left.at(row, middle)), right, out)
        } else {
            multiply::<V, A>(run, left, right, out, false)
        }
    })
    .map(drop)
}

/// One row of `arcs` ∘ `right`, which is in C order. An arc that is no stronger than the weakest
/// total is skipped.
fn stream<V: Vector, A: Algebra>(
    run: &Run,
    arcs: impl Iterator<Item = V::Scalar>,
    right: Table<V::Scalar>,
    out: &mut [V::Scalar],
) -> Result<()> {
    let (sign, none) = (A::SENSE.sign(), A::SENSE.none());
    let mut totals = vec![V::of(none); right.columns.div_ceil(V::LANES)];
    V::vectorize(
        #[inline(always)]
        || {
            let mut floor = sign * none;
            for (middle, arc) in arcs.enumerate() {
                let Some(row) = right.row(middle).filter(|_| sign * arc.wide() > floor) else {
                    continue;
                };
                run.check()?;
                let weakest = greatest_update(
                    &mut totals,
                    row,
                    row[row.len() - 1],
                    0,
                    #[inline(always)]
                    |total, onward| {
                        *total = A::improve(*total, V::splat(arc), onward);
                        *total * V::of(-sign)
                    },
                );
                floor = -weakest.wide();
            }
            out.copy_from_slice(&bytemuck::cast_slice(&totals)[..out.len()]);
            Ok(())
        },
    )
}

#[derive(Default)]
struct Scratch<V: Vector> {
    first: Tile<V>,
    second: Tile<V>,
    totals: Vec<[V; STRIP]>,
    strongest: Vec<Strongest<V>>,
}

/// `left` ∘ `right`, united with what `out` holds if `unite`.
pub(super) fn multiply<V: Vector, A: Algebra>(
    run: &Run,
    left: Table<V::Scalar>,
    right: Table<V::Scalar>,
    out: &mut [V::Scalar],
    unite: bool,
) -> Result<()> {
    let columns = right.columns;
    // More rows share the loading of `right`, which counts where their strongest arcs settle them.
    let height = (left.rows / 4).next_multiple_of(8).clamp(32, if unite { 128 } else { 256 });
    let tasks = spans(0..left.rows, height).zip(out.chunks_mut(height * columns));
    run.map_with(tasks, |Scratch::<V> { first, second, totals, strongest }: &mut _, (rows, out)| {
        if !unite {
            out.fill(V::Scalar::of(A::SENSE.none()));
        }
        for middle in spans(0..left.columns, MIDDLES.end) {
            first.load(&left.transposed().only_columns(rows.clone()), middle.clone())?;
            strongest.resize_with(rows.len(), Default::default);
            for (row, strongest) in strongest.iter_mut().enumerate() {
                // Totals that have begun to rise already let most arcs be skipped.
                strongest.find::<A>(first, row, !unite && middle.start == 0);
            }
            for strip in spans(0..columns, STRIP * V::LANES) {
                run.check()?;
                totals.resize(rows.len(), [V::default(); STRIP]);
                for (totals, out) in totals.iter_mut().zip(out.chunks(columns)) {
                    (0..STRIP).for_each(|vector| prefetch(out, strip.end + vector * V::LANES));
                    let lanes: &mut [V::Scalar] = bytemuck::cast_slice_mut(totals);
                    lanes[..strip.len()].copy_from_slice(&out[strip.clone()]);
                    lanes[strip.len()..].fill(out[strip.end - 1]);
                }
                second.load(&right.transposed().only_columns(middle.clone()), strip.clone())?;
                V::vectorize(
                    #[inline(always)]
                    || match second.width() {
                        STRIP => improve::<V, A, STRIP>(first, strongest, second, 0, totals),
                        // A narrow strip is padded to a multiple of `GROUP` vectors.
                        width => {
                            for vector in (0..width).step_by(GROUP) {
                                improve::<V, A, GROUP>(first, strongest, second, vector, totals);
                            }
                        }
                    },
                );
                for (totals, out) in totals.iter().zip(out.chunks_mut(columns)) {
                    out[strip.clone()]
                        .copy_from_slice(&bytemuck::cast_slice(totals)[..strip.len()]);
                }
            }
        }
        Ok(())
    })
    .map(drop)
}

/// A row's strongest arcs. Among n middle nodes that are in no special order, a few times √n of
/// those hold the best path to nearly every column.
#[derive(Default)]
struct Strongest<V: Vector> {
    middles: Vec<usize>,
    /// No other arc has more than this strength.
    rest: V::Scalar,
    sample: Vec<f64>,
}

impl<V: Vector> Strongest<V> {
    fn find<A: Algebra>(&mut self, first: &Tile<V>, row: usize, wanted: bool) {
        let (arcs, sign) = (first.values(row), A::SENSE.sign());
        self.middles.clear();
        self.rest = Real::of(f64::INFINITY);
        if !wanted || arcs.len() < MIDDLES.start {
            return;
        }
        self.sample.clear();
        self.sample.extend(arcs.iter().step_by(4).map(|arc| sign * arc.wide()));
        let rest = self
            .sample
            .select_nth_unstable_by(arcs.len().isqrt(), |one, other| other.total_cmp(one))
            .1;
        self.rest = Real::of(*rest);
        V::vectorize(
            #[inline(always)]
            || {
                for (word, vectors) in first.line(row).chunks(32 / V::LANES).enumerate() {
                    let mut bits = 0;
                    for (vector, &arcs) in vectors.iter().enumerate() {
                        bits |= V::mask_bits(V::splat(self.rest).less(arcs * V::of(sign)))
                            << (vector * V::LANES);
                    }
                    self.middles.extend(set_bits(bits).map(|bit| 32 * word + bit));
                }
            },
        );
        self.middles.truncate(self.middles.partition_point(|&middle| middle < arcs.len()));
    }
}

/// Improves `WIDTH` vectors of each row's totals, from `start` on, by the paths that take an arc
/// of `first` and then one of `second`. A row is done once no total is weaker than its other arcs.
#[inline(always)]
fn improve<V: Vector, A: Algebra, const WIDTH: usize>(
    first: &Tile<V>,
    strongest: &[Strongest<V>],
    second: &Tile<V>,
    start: usize,
    totals: &mut [[V; STRIP]],
) {
    let (onward, mut open) = (Vec::from_iter(second.groups::<WIDTH>(start)), Vec::new());
    for (row, (totals, strongest)) in totals.iter_mut().zip(strongest).enumerate() {
        let (totals, arcs) =
            (&mut totals[start..].as_chunks_mut::<WIDTH>().0[0], first.values(row));
        let (mut held, mut floor) = (*totals, V::of(f64::INFINITY));
        for &middle in &strongest.middles {
            for (total, &onward) in held.iter_mut().zip(onward[middle]) {
                *total = A::improve(*total, V::splat(arcs[middle]), onward);
            }
        }
        for total in held {
            floor = floor.min(total * V::of(A::SENSE.sign()));
        }
        *totals = held;
        if V::any(floor.less(V::splat(strongest.rest))) {
            open.push((first.line(row), totals));
        }
    }
    for (block, onward) in onward.chunks(DEPTH).enumerate() {
        if !open.is_empty() {
            extend::<V, A, WIDTH>(&mut open, block * DEPTH / V::LANES, onward);
        }
    }
}

/// Improves each row's totals by the paths through its arcs from vector `offset` on.
///
/// No path is stronger than either arc, so a middle node is skipped unless it has arcs in and out
/// that beat the weakest total that could still rise. Few have.
#[inline(always)]
fn extend<V: Vector, A: Algebra, const WIDTH: usize>(
    rows: &mut [(&[V], &mut [V; WIDTH])],
    offset: usize,
    lines: &[&[V; WIDTH]],
) {
    let (sign, depth) = (V::of(A::SENSE.sign()), lines.len());
    let mut ceilings = [V::of(f64::NEG_INFINITY); WIDTH];
    let mut onward = [lines[0]; DEPTH];
    let mut peaks = [V::Scalar::of(f64::NEG_INFINITY); DEPTH];
    for ((onward, peak), line) in onward.iter_mut().zip(&mut peaks).zip(lines) {
        *onward = line;
        let mut strongest = V::splat(*peak);
        for (ceiling, &arcs) in ceilings.iter_mut().zip(*onward) {
            (*ceiling, strongest) = (ceiling.max(arcs * sign), strongest.max(arcs * sign));
        }
        *peak = strongest.greatest();
    }
    let mut waiting: Option<Row<V, WIDTH>> = None;
    for (arcs, totals) in rows {
        let mut floor = V::of(f64::INFINITY);
        for (&total, &ceiling) in totals.iter().zip(&ceilings) {
            floor = V::select((total * sign).less(ceiling), floor.min(total * sign), floor);
        }
        let floor = V::splat(floor.least());
        let arcs = &arcs[offset..][..depth.div_ceil(V::LANES)];
        let mut useful = 0_u64;
        for (vector, (&arcs, peaks)) in arcs.iter().zip(peaks.chunks_exact(V::LANES)).enumerate() {
            let bound = (arcs * sign).min(V::load(peaks));
            useful |= u64::from(V::mask_bits(floor.less(bound))) << (vector * V::LANES);
        }
        let row = Row { totals, arcs: bytemuck::cast_slice(arcs), useful };
        // Rows that skip little go in pairs, where registers allow, to share the loads.
        if V::REGISTERS < 32 || useful.count_ones() < 40 {
            follow::<V, A, WIDTH, 1>([row], &onward);
        } else if let Some(other) = waiting.take() {
            follow::<V, A, WIDTH, 2>([other, row], &onward);
        } else {
            waiting = Some(row);
        }
    }
    if let Some(row) = waiting {
        follow::<V, A, WIDTH, 1>([row], &onward);
    }
}

struct Row<'a, V: Vector, const WIDTH: usize> {
    totals: &'a mut [V; WIDTH],
    arcs: &'a [V::Scalar],
    /// One bit for each of `arcs` that may improve a total.
    useful: u64,
}

#[inline(always)]
fn follow<V: Vector, A: Algebra, const WIDTH: usize, const ROWS: usize>(
    rows: [Row<V, WIDTH>; ROWS],
    onward: &[&[V; WIDTH]; DEPTH],
) {
    let mut held = [[V::default(); WIDTH]; ROWS];
    let mut useful = 0;
    for (held, row) in held.iter_mut().zip(&rows) {
        (*held, useful) = (*row.totals, useful | row.useful);
    }
    while useful != 0 {
        let through = useful.trailing_zeros() as usize;
        useful &= useful - 1;
        for (held, row) in held.iter_mut().zip(&rows) {
            let arc = V::splat(row.arcs[through]);
            for (total, &onward) in held.iter_mut().zip(onward[through]) {
                *total = A::improve(*total, arc, onward);
            }
        }
    }
    for (held, row) in held.iter().zip(rows) {
        *row.totals = *held;
    }
}

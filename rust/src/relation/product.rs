//! Composition, and Warshall's closure in blocks of compositions.

use super::Square;
use super::algebra::Algebra;
use crate::runtime::strided::prefetch;
use crate::runtime::{Real, Result, Run, Vector, filled, spans};
use crate::table::{GROUP, Table, Tile};

/// The intermediate nodes taken at a time: one bit each in a word.
const DEPTH: usize = 64;
/// The vectors of a result's row that are held in registers.
const STRIP: usize = 8;

/// Writes `left` ∘ `right` to `out`, in C order.
pub fn compose<V: Vector, A: Algebra>(
    run: &Run,
    left: Table<V::Scalar>,
    right: Table<V::Scalar>,
    out: &mut [V::Scalar],
) -> Result<()> {
    if left.rows > 1 {
        return multiply::<V, A>(run, left, right, out, false);
    }
    // One row is no work to share, but its columns are.
    const COLUMNS: usize = 512;
    run.map(spans(0..right.columns, COLUMNS).zip(out.chunks_mut(COLUMNS)), |(columns, out)| {
        multiply::<V, A>(run, left, right.only_columns(columns), out, false)
    })
    .map(drop)
}

/// `left` ∘ `right`, united with what `out` holds if `unite`.
fn multiply<V: Vector, A: Algebra>(
    run: &Run,
    left: Table<V::Scalar>,
    right: Table<V::Scalar>,
    out: &mut [V::Scalar],
    unite: bool,
) -> Result<()> {
    let columns = right.columns;
    let height = (left.rows / 4).next_multiple_of(8).clamp(32, 128);
    let tasks = spans(0..left.rows, height).zip(out.chunks_mut(height * columns));
    run.map_with(
        tasks,
        |(first, second, totals): &mut (Tile<V>, Tile<V>, Vec<[V; STRIP]>), (rows, out)| {
            if !unite {
                out.fill(V::Scalar::of(A::SENSE.none()));
            }
            for middle in spans(0..left.columns, 64 * DEPTH) {
                first.load(&left.transposed().only_columns(rows.clone()), middle.clone())?;
                for strip in spans(0..columns, STRIP * V::LANES) {
                    run.check()?;
                    totals.resize(rows.len(), [V::default(); STRIP]);
                    for (totals, out) in totals.iter_mut().zip(out.chunks(columns)) {
                        (0..STRIP).for_each(|vector| prefetch(out, strip.end + vector * V::LANES));
                        let lanes: &mut [V::Scalar] = bytemuck::cast_slice_mut(totals);
                        lanes[..strip.len()].copy_from_slice(&out[strip.clone()]);
                        lanes[strip.len()..].fill(out[strip.end - 1]);
                    }
                    for through in spans(middle.clone(), DEPTH) {
                        second.load(
                            &right.transposed().only_columns(through.clone()),
                            strip.clone(),
                        )?;
                        let offset = (through.start - middle.start) / V::LANES;
                        V::vectorize(
                            #[inline(always)]
                            || match second.width() {
                                STRIP => extend::<V, A, STRIP>(first, offset, second, 0, totals),
                                // A narrow strip is padded to a multiple of `GROUP` vectors.
                                width => {
                                    for vector in (0..width).step_by(GROUP) {
                                        extend::<V, A, GROUP>(
                                            first, offset, second, vector, totals,
                                        );
                                    }
                                }
                            },
                        );
                    }
                    for (totals, out) in totals.iter().zip(out.chunks_mut(columns)) {
                        out[strip.clone()]
                            .copy_from_slice(&bytemuck::cast_slice(totals)[..strip.len()]);
                    }
                }
            }
            Ok(())
        },
    )
    .map(drop)
}

/// Improves `WIDTH` vectors of each row's totals, from `start` on, by the paths that take an arc
/// of `first` (from vector `offset` on) and then one of `second`.
///
/// No path is stronger than either arc, so a middle node is skipped unless it has arcs in and out
/// that beat the weakest total that could still rise. Few have.
#[inline(always)]
fn extend<V: Vector, A: Algebra, const WIDTH: usize>(
    first: &Tile<V>,
    offset: usize,
    second: &Tile<V>,
    start: usize,
    totals: &mut [[V; STRIP]],
) {
    let (sign, depth) = (V::of(A::SENSE.sign()), second.lines());
    let mut ceilings = [V::of(f64::NEG_INFINITY); WIDTH];
    let mut onward = [&second.line(0)[start..].as_chunks::<WIDTH>().0[0]; DEPTH];
    let mut peaks = [V::Scalar::of(f64::NEG_INFINITY); DEPTH];
    for ((onward, peak), line) in onward.iter_mut().zip(&mut peaks).zip(second.each_line()) {
        *onward = &line[start..].as_chunks().0[0];
        let mut strongest = V::splat(*peak);
        for (ceiling, &arcs) in ceilings.iter_mut().zip(*onward) {
            (*ceiling, strongest) = (ceiling.max(arcs * sign), strongest.max(arcs * sign));
        }
        *peak = strongest.greatest();
    }
    let mut waiting: Option<Row<V, WIDTH>> = None;
    for (row, totals) in totals.iter_mut().enumerate() {
        let totals = &mut totals[start..].as_chunks_mut::<WIDTH>().0[0];
        let mut floor = V::of(f64::INFINITY);
        for (&total, &ceiling) in totals.iter().zip(&ceilings) {
            floor = V::select((total * sign).less(ceiling), floor.min(total * sign), floor);
        }
        let floor = V::splat(floor.least());
        let arcs = &first.line(row)[offset..][..depth.div_ceil(V::LANES)];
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

/// Writes the transitive closure of `relation` to `out`, in n³ steps.
pub fn warshall<V: Vector, A: Algebra>(
    run: &Run,
    relation: Square<V::Scalar>,
    out: &mut [V::Scalar],
) -> Result<()> {
    let n = relation.nodes();
    let rows = out.chunks_mut(DEPTH * n).zip(relation.values().chunks(DEPTH * n));
    run.map(rows, |(out, rows)| {
        // Adding zero turns −0 into 0, which `max_unsigned` needs.
        out.iter_mut().zip(rows).for_each(|(out, &value)| *out = value + V::Scalar::default());
        Ok(())
    })?;
    close_in_place::<V, A>(run, out, n)
}

fn close_in_place<V: Vector, A: Algebra>(
    run: &Run,
    values: &mut [V::Scalar],
    n: usize,
) -> Result<()> {
    if n <= DEPTH {
        // Each squaring doubles the length of the paths that are covered.
        for _ in 0..n.next_power_of_two().ilog2() {
            let shorter = values.to_vec();
            let table = Table::by_rows(&shorter, n, n);
            multiply::<V, A>(&Run::serial(), table, table, values, true)?;
            if *values == shorter {
                break;
            }
        }
        return Ok(());
    }

    // Each block of pivots costs a sweep of the matrix, so take large blocks.
    let block = if n > 4 * DEPTH { 4 * DEPTH } else { DEPTH };
    let mut inward = filled(n * block, V::Scalar::default())?;
    let mut outward = filled(n * block, V::Scalar::default())?;
    for pivots in spans(0..n, block) {
        let count = pivots.len();
        let (inward, outward) = (&mut inward[..n * count], &mut outward[..n * count]);
        for (inward, row) in inward.chunks_mut(count).zip(values.chunks(n)) {
            inward.copy_from_slice(&row[pivots.clone()]);
        }
        let (above, rest) = values.split_at_mut(pivots.start * n);
        let (own, below) = rest.split_at_mut(count * n);
        let (from_above, rest) = inward.split_at_mut(pivots.start * count);
        let (among, from_below) = rest.split_at_mut(count * count);

        // Paths among the pivots, then from them to every node, then from every node through them.
        close_in_place::<V, A>(run, among, count)?;
        outward.copy_from_slice(own);
        let outward = Table::by_rows(outward, count, n);
        multiply::<V, A>(run, Table::by_rows(among, count, count), outward, own, true)?;
        for (inward, rows) in [(from_above, above), (from_below, below)] {
            let inward = Table::by_rows(inward, inward.len() / count, count);
            multiply::<V, A>(run, inward, Table::by_rows(own, count, n), rows, true)?;
        }
    }
    Ok(())
}

//! The max-min closure of a directed relation.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::algebra::Algebra;
use super::arcs::Arcs;
use super::order::{Order, successors_first};
use super::search::{Search, Shared};
use super::{Square, warshall};
use crate::runtime::{Real, Result, Run, Vector, filled};
use crate::table::GROUP;

/// `A` is `MaxMin` or `MinMax`.
pub fn close_directed<V: Vector, A: Algebra>(
    run: &Run,
    relation: Square<V::Scalar>,
    out: &mut [V::Scalar],
) -> Result<()> {
    let arcs = Arcs::of::<V>(run, relation, A::SENSE)?;
    let order = successors_first(run, &arcs)?;
    // Within a component searches read unfinished rows, which would have to be sorted each time.
    let done = if order.largest <= relation.nodes() / 16 {
        search_rows::<V, A, true>(run, relation, &arcs, &order, out)?
    } else {
        search_rows::<V, A, false>(run, relation, &arcs, &order, out)?
    };
    if done { Ok(()) } else { warshall::<V, A>(run, relation, out) }
}

/// Gives up, returning false, once the searches prove longer than Warshall's n³ would be. That
/// happens where few arcs are implied by others, and every one of them matters.
fn search_rows<V: Vector, A: Algebra, const SORTED: bool>(
    run: &Run,
    relation: Square<V::Scalar>,
    arcs: &Arcs,
    order: &Order,
    out: &mut [V::Scalar],
) -> Result<bool> {
    let n = relation.nodes();
    let mut turns = filled(n.div_ceil(V::LANES).next_multiple_of(GROUP), V::default())?;
    for (turn, &node) in order.nodes.iter().enumerate() {
        let lane = if SORTED { turn } else { node };
        turns[lane / V::LANES].lanes_mut()[lane % V::LANES] = Real::tag(turn);
    }
    let shared =
        Shared::<V, SORTED> { relation, arcs, order, turns, finished: vec![OnceLock::new(); n] };
    let mut rows: Vec<_> = out.chunks_mut(n).map(Some).collect();
    let tasks =
        order.nodes.iter().enumerate().filter_map(|(turn, &node)| Some((turn, rows[node].take()?)));

    // A budget of steps, which starts full: the first rows of a component take the most.
    let most = 2 * n + 12 * order.largest;
    let (budget, gave_up) = (AtomicUsize::new(most), AtomicBool::new(false));
    run.map_with(tasks, |search: &mut Search<V>, (turn, out)| {
        if gave_up.load(Relaxed) {
            return Ok(());
        }
        let steps = V::vectorize(
            #[inline(always)]
            || search.run::<A, SORTED>(run, &shared, turn, out),
        )?;
        shared.finished[order.nodes[turn]].get_or_init(|| &*out);
        // Warshall would start afresh, so its whole cost is shared among the rows that are left.
        let allowance = n * n / 12 / (n - turn);
        // Writes to shared memory are slow, so a full budget is only read.
        let spend = |budget: usize| Some((budget + allowance).checked_sub(steps)?.min(most));
        if steps > allowance || budget.load(Relaxed) < most {
            gave_up.fetch_or(budget.fetch_update(Relaxed, Relaxed, spend).is_err(), Relaxed);
        }
        Ok(())
    })?;
    let done = !gave_up.into_inner();
    if done && SORTED {
        unsort(run, &order.nodes, out)?;
    }
    Ok(done)
}

/// Puts each row's entries, which follow `order`, at their nodes.
fn unsort<T: Real>(run: &Run, order: &[usize], out: &mut [T]) -> Result<()> {
    run.map_with(out.chunks_mut(32 * order.len()), |sorted: &mut Vec<T>, rows| {
        for row in rows.chunks_mut(order.len()) {
            row.clone_into(sorted);
            order.iter().zip(&*sorted).for_each(|(&node, &value)| row[node] = value);
        }
        Ok(())
    })
    .map(drop)
}

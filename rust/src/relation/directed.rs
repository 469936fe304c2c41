//! The max-min closure of a directed relation.
//!
//! Each row is a strongest-first search. When it meets a node whose row is finished, that one
//! row settles everything that lies beyond, so with successors first a search takes
//! tens of steps, not n. Only entries of the input are selected: the result is the same whichever
//! rows happened to be finished.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::algebra::Algebra;
use super::order::successors_first;
use super::stream::{greatest_update, position};
use super::{Square, warshall};
use crate::runtime::{Real, Result, Run, Vector, filled};

/// `A` is `MaxMin` or `MinMax`.
pub fn close_directed<V: Vector, A: Algebra>(
    run: &Run,
    relation: Square<V::Scalar>,
    out: &mut [V::Scalar],
) -> Result<()> {
    if search_rows::<V, A>(run, relation, out)? {
        Ok(())
    } else {
        warshall::<V, A>(run, relation, out)
    }
}

/// Gives up, returning false, once the searches prove longer than Warshall's n³ would be. That
/// happens where few arcs are implied by others, as between wide layers.
fn search_rows<V: Vector, A: Algebra>(
    run: &Run,
    relation: Square<V::Scalar>,
    out: &mut [V::Scalar],
) -> Result<bool> {
    let n = relation.nodes();
    let (order, largest) = successors_first::<V>(run, relation, A::SENSE)?;
    let mut turns = filled(n.div_ceil(V::LANES), V::default())?;
    for (turn, &node) in order.iter().enumerate() {
        turns[node / V::LANES].lanes_mut()[node % V::LANES] = Real::tag(turn);
    }
    let shared = Shared { relation, order: &order, turns, finished: vec![OnceLock::new(); n] };
    let mut rows: Vec<_> = out.chunks_mut(n).map(Some).collect();
    let tasks =
        order.iter().enumerate().filter_map(|(turn, &node)| Some((turn, rows[node].take()?)));

    // Steps in hand: each row earns what Warshall's would cost, and the first rows of a
    // component need a loan.
    let (wage, most) = (n / 8, 2 * n + 12 * largest);
    let (credit, gave_up) = (AtomicUsize::new(most), AtomicBool::new(false));
    run.map_with(tasks, |search: &mut Search<V>, (turn, out)| {
        if gave_up.load(Relaxed) {
            return Ok(());
        }
        let steps = V::vectorize(
            #[inline(always)]
            || search.run::<A>(run, &shared, turn, out),
        )?;
        shared.finished[order[turn]].get_or_init(|| &*out);
        // Writes to shared memory are slow, so a full purse is only read.
        let pay = |credit: usize| Some((credit + wage).checked_sub(steps)?.min(most));
        if steps > wage || credit.load(Relaxed) < most {
            gave_up.fetch_or(credit.fetch_update(Relaxed, Relaxed, pay).is_err(), Relaxed);
        }
        Ok(())
    })?;
    Ok(!gave_up.into_inner())
}

struct Shared<'a, V: Vector> {
    relation: Square<'a, V::Scalar>,
    order: &'a [usize],
    /// Each node's place in `order`, tagged.
    turns: Vec<V>,
    finished: Vec<OnceLock<&'a [V::Scalar]>>,
}

#[derive(Default)]
struct Search<V>(Vec<Reach<V>>);

/// A node is open, its onward paths yet to be counted, while `reached` exceeds `covered`.
#[derive(Clone)]
struct Reach<V> {
    /// The strongest path found that ends in an arc of the relation.
    reached: V,
    /// The strongest path whose continuations have all been counted.
    covered: V,
}

impl<V: Vector> Reach<V> {
    #[inline(always)]
    fn open(&self, otherwise: V) -> V {
        V::select(self.covered.less(self.reached), self.reached, otherwise)
    }
}

impl<V: Vector> Search<V> {
    /// Writes the closure's row for the node whose `turn` it is, and returns the steps taken.
    #[inline(always)]
    fn run<A: Algebra>(
        &mut self,
        run: &Run,
        shared: &Shared<V>,
        turn: usize,
        out: &mut [V::Scalar],
    ) -> Result<usize> {
        let (relation, source) = (shared.relation, shared.order[turn]);
        let none = V::Scalar::of(A::SENSE.sign() * A::SENSE.none());
        self.0.clear();
        let unreached = Reach { reached: V::splat(none), covered: V::splat(none) };
        self.0.resize(relation.nodes().div_ceil(V::LANES), unreached);
        let mut strength =
            self.relax::<A, false>(relation.row(source), V::Scalar::of(f64::INFINITY));
        let (mut steps, mut previous) = (1, none);
        while strength > none {
            run.check()?;
            let mut next = if strength == previous {
                self.latest_before(shared, turn, strength)
            } else {
                None
            };
            if next.is_none() {
                next = self.first_open(strength);
            }
            let Some(node) = next else { break };
            self.0[node / V::LANES].covered.lanes_mut()[node % V::LANES] = strength;
            (steps, previous) = (steps + 1, strength);
            strength = match shared.finished[node].get() {
                Some(closed) => self.relax::<A, true>(closed, strength),
                None => self.relax::<A, false>(relation.row(node), strength),
            };
        }
        for (out, reach) in out.chunks_mut(V::LANES).zip(&self.0) {
            (reach.covered * V::of(A::SENSE.sign())).store(out);
        }
        Ok(steps)
    }

    #[inline(always)]
    fn first_open(&self, strength: V::Scalar) -> Option<usize> {
        let strength = V::splat(strength);
        position::<V, _>(
            &self.0,
            #[inline(always)]
            |reach| match V::mask_bits(reach.reached.equals(strength)) {
                0 => 0,
                lanes => lanes & V::mask_bits(reach.covered.less(strength)),
            },
        )
    }

    /// Of the open nodes tied at `strength`, the last before `turn`: its row covers the most.
    #[inline(always)]
    fn latest_before(&self, shared: &Shared<V>, turn: usize, strength: V::Scalar) -> Option<usize> {
        let (zero, mut latest) = (V::default(), V::default());
        for (reach, &theirs) in self.0.iter().zip(&shared.turns) {
            let earlier = V::select(theirs.less(V::splat(Real::tag(turn))), theirs, zero);
            let tied = reach.open(V::of(f64::INFINITY)).equals(V::splat(strength));
            latest = latest.max(V::select(tied, earlier, zero));
        }
        let latest = latest.greatest();
        (latest.wide() > 0.0).then(|| shared.order[latest.untag()])
    }

    /// Extends a path of `strength` by `row`, and returns the greatest strength still open.
    #[inline(always)]
    fn relax<A: Algebra, const CLOSED: bool>(
        &mut self,
        row: &[V::Scalar],
        strength: V::Scalar,
    ) -> V::Scalar {
        greatest_update(
            &mut self.0,
            row,
            V::Scalar::of(A::SENSE.none()),
            0,
            #[inline(always)]
            |reach, arcs: V| {
                let path = (arcs * V::of(A::SENSE.sign())).min(V::splat(strength));
                let best = if CLOSED { &mut reach.covered } else { &mut reach.reached };
                *best = best.max(path);
                reach.open(V::of(f64::NEG_INFINITY))
            },
        )
    }
}

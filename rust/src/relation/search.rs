//! One row of a directed max-min closure, by a strongest-first search.
//!
//! When it meets a node whose row is finished, that one row settles everything that lies beyond,
//! so with successors first a search takes tens of steps, not n. Only entries of the input are
//! selected: the result is the same whichever rows happened to be finished.

use std::ops::Range;
use std::sync::OnceLock;

use super::Square;
use super::algebra::Algebra;
use super::arcs::Arcs;
use super::order::Order;
use crate::runtime::simd::set_bits;
use crate::runtime::{Real, Result, Run, Vector};
use crate::table::GROUP;

/// Most searches end in fewer steps than this, and are never swept for dead ends. Nor are those in
/// a large component, which has few.
const FIRST_SWEEP: usize = 24;

/// If `SORTED`, lanes follow `order`, and not the nodes' own numbers. A row then ends with its
/// component, and its far end settles first, so most steps work on a short stretch.
pub struct Shared<'a, V: Vector, const SORTED: bool> {
    pub relation: Square<'a, V::Scalar>,
    pub arcs: &'a Arcs,
    pub order: &'a Order,
    /// The turn of each lane's node, tagged.
    pub turns: Vec<V>,
    /// Each node's row of the closure, lane by lane.
    pub finished: Vec<OnceLock<&'a [V::Scalar]>>,
}

impl<V: Vector, const SORTED: bool> Shared<'_, V, SORTED> {
    #[inline(always)]
    fn node(&self, lane: usize) -> usize {
        if SORTED { self.order.nodes[lane] } else { lane }
    }

    /// The arcs from `node` to `lanes`.
    #[inline(always)]
    fn arcs_from<'a>(
        &'a self,
        node: usize,
        lanes: Range<usize>,
        picked: &'a mut Vec<V::Scalar>,
    ) -> &'a [V::Scalar] {
        let row = self.relation.row(node);
        if !SORTED {
            return &row[lanes];
        }
        picked.clear();
        picked.extend(self.order.nodes[lanes].iter().map(|&node| row[node]));
        picked
    }
}

#[derive(Default)]
pub struct Search<V: Vector> {
    blocks: Vec<Block<V>>,
    picked: Vec<V::Scalar>,
}

/// A few vectors of nodes, and lane by lane the greatest strength that is open among them. A step
/// can so pass over the blocks that it does not concern.
#[derive(Clone)]
struct Block<V> {
    reaches: [Reach<V>; GROUP],
    peak: V,
}

impl<V: Vector> Block<V> {
    const NODES: usize = GROUP * V::LANES;

    #[inline(always)]
    fn find_peak(&mut self) {
        let none = V::of(f64::NEG_INFINITY);
        let [a, b, c, d] = &self.reaches;
        self.peak = a.open(none).max(b.open(none)).max(c.open(none).max(d.open(none)));
    }

    #[inline(always)]
    fn is_covered(&self, strength: V::Scalar) -> bool {
        let [a, b, c, d] = &self.reaches;
        !V::any(a.covered.min(b.covered).min(c.covered.min(d.covered)).less(V::splat(strength)))
    }

    /// Extends a path of `strength` by the values of a row that belong to this block.
    #[inline(always)]
    fn relax<A: Algebra, const CLOSED: bool>(&mut self, row: &[V::Scalar], strength: V::Scalar) {
        let (whole, none) = (row.len() >= Self::NODES, V::Scalar::of(A::SENSE.none()));
        for (vector, reach) in self.reaches.iter_mut().enumerate() {
            let arcs = if whole {
                V::load(&row[vector * V::LANES..])
            } else if vector * V::LANES < row.len() {
                V::load_or(&row[vector * V::LANES..], none)
            } else {
                V::splat(none)
            };
            let best = if CLOSED { &mut reach.covered } else { &mut reach.reached };
            *best = best.max((arcs * V::of(A::SENSE.sign())).min(V::splat(strength)));
        }
        self.find_peak();
    }
}

/// A node is open, its onward paths yet to be counted, while `reached` exceeds `covered`.
#[derive(Clone, Copy)]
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

    /// The lanes that a path of `strength` could still improve.
    #[inline(always)]
    fn weak(&self, strength: V::Scalar) -> u32 {
        V::mask_bits(self.covered.less(V::splat(strength)))
    }
}

impl<V: Vector> Search<V> {
    /// Writes the closure's row for the node whose `turn` it is, and returns the steps taken.
    #[inline(always)]
    pub fn run<A: Algebra, const SORTED: bool>(
        &mut self,
        run: &Run,
        shared: &Shared<V, SORTED>,
        turn: usize,
        out: &mut [V::Scalar],
    ) -> Result<usize> {
        let Self { blocks, picked } = self;
        let none = V::Scalar::of(A::SENSE.sign() * A::SENSE.none());
        let end = if SORTED { shared.order.ends[turn] } else { out.len() };
        let unreached = Reach { reached: V::splat(none), covered: V::splat(none) };
        let size = Block::<V>::NODES;
        let empty = Block { reaches: [unreached; GROUP], peak: V::splat(none) };
        blocks.resize(blocks.len().max(end.div_ceil(size)), empty.clone());
        let blocks = &mut blocks[..end.div_ceil(size)];
        for block in blocks.iter_mut() {
            for reach in &mut block.reaches {
                (reach.reached, reach.covered) = (unreached.reached, unreached.covered);
            }
            block.peak = empty.peak;
        }
        let source = shared.arcs_from(shared.order.nodes[turn], 0..end, picked);
        let mut strength = relax::<V, A, false>(blocks, source, None, V::Scalar::of(f64::INFINITY));
        let (mut steps, mut sweep, mut previous, mut settled) = (1, FIRST_SWEEP, none, 0);
        while strength > none {
            run.check()?;
            steps += 1;
            if SORTED && steps == sweep {
                sweep += sweep / 2;
                strength = close_dead_ends(blocks, shared, end, strength);
                continue;
            }
            while SORTED && blocks[settled].is_covered(strength) {
                settled += 1;
            }
            let (live, first) = (&mut blocks[settled..], settled * size);
            // Among ties, a finished row covers more than any other.
            let ties = (strength == previous).then(|| (&shared.turns[settled * GROUP..], turn));
            let (open, latest) = find_open(live, strength, ties);
            let latest = latest.map(|turn| if SORTED { turn } else { shared.order.nodes[turn] });
            let next = latest.or(open.map(|lane| first + lane));
            let Some(lane) = next else { break };
            let block = &mut live[lane / size - settled];
            let covered = &mut block.reaches[lane % size / V::LANES].covered;
            let chosen =
                V::from_fn(|lane| Real::of(lane as f64)).equals(V::of((lane % V::LANES) as f64));
            *covered = V::select(chosen, V::splat(strength), *covered);
            block.find_peak();
            previous = strength;
            let node = shared.node(lane);
            strength = match shared.finished[node].get() {
                Some(closed) => relax::<V, A, true>(live, &closed[first..end], None, strength),
                None => {
                    let arcs = (!SORTED).then(|| shared.arcs.leaving(node));
                    relax::<V, A, false>(
                        live,
                        shared.arcs_from(node, first..end, picked),
                        arcs,
                        strength,
                    )
                }
            };
        }
        for (out, block) in out[..end].chunks_mut(size).zip(blocks) {
            for (vector, reach) in block.reaches.iter().enumerate() {
                if vector * V::LANES < out.len() {
                    (reach.covered * V::of(A::SENSE.sign())).store(&mut out[vector * V::LANES..]);
                }
            }
        }
        out[end..].fill(V::Scalar::of(A::SENSE.none()));
        Ok(steps)
    }
}

/// Of the open nodes at `strength`: the first lane and, given `ties`, the last of their turns
/// that is before its turn.
#[inline(always)]
fn find_open<V: Vector>(
    blocks: &[Block<V>],
    strength: V::Scalar,
    ties: Option<(&[V], usize)>,
) -> (Option<usize>, Option<usize>) {
    let (zero, strength) = (V::default(), V::splat(strength));
    let (mut first, mut latest) = (None, zero);
    for (index, block) in blocks.iter().enumerate() {
        if !V::any(block.peak.equals(strength)) {
            continue;
        }
        let mut lanes = 0_u64;
        for (vector, reach) in block.reaches.iter().enumerate() {
            let tied = reach.open(V::of(f64::NAN)).equals(strength);
            lanes |= u64::from(V::mask_bits(tied)) << (vector * V::LANES);
            if let Some((turns, turn)) = ties {
                let theirs = turns[index * GROUP + vector];
                let earlier = V::select(theirs.less(V::splat(Real::tag(turn))), theirs, zero);
                latest = latest.max(V::select(tied, earlier, zero));
            }
        }
        first = first.or(Some(index * Block::<V>::NODES + lanes.trailing_zeros() as usize));
        if ties.is_none() {
            return (first, None);
        }
    }
    let latest = latest.greatest();
    (first, (latest.wide() > 0.0).then(|| latest.untag()))
}

/// Extends a path of `strength` by `row`, and returns the greatest strength still open. Any `arcs`
/// are the bits of the row's entries that are not missing.
#[inline(always)]
fn relax<V: Vector, A: Algebra, const CLOSED: bool>(
    blocks: &mut [Block<V>],
    row: &[V::Scalar],
    arcs: Option<&[u64]>,
    strength: V::Scalar,
) -> V::Scalar {
    let (size, mut strongest) = (Block::<V>::NODES, V::of(f64::NEG_INFINITY));
    for (index, block) in blocks.iter_mut().enumerate() {
        let first = index * size;
        if arcs.is_none_or(|arcs| arcs[first / 64] >> (first % 64) << (64 - size) != 0) {
            block.relax::<A, CLOSED>(&row[first..], strength);
        }
        strongest = strongest.max(block.peak);
    }
    strongest.greatest()
}

/// Closes at once the nodes whose arcs all lead where `strength` is covered already, as those of
/// a wide layer soon do. Returns the greatest strength still open.
#[inline(never)]
fn close_dead_ends<V: Vector, const SORTED: bool>(
    blocks: &mut [Block<V>],
    shared: &Shared<V, SORTED>,
    end: usize,
    strength: V::Scalar,
) -> V::Scalar {
    let mut weak = vec![0_u64; shared.arcs.words];
    V::vectorize(
        #[inline(always)]
        || {
            for (vector, reach) in blocks.iter().flat_map(|block| &block.reaches).enumerate() {
                let lanes = set_bits(reach.weak(strength)).map(|lane| vector * V::LANES + lane);
                for node in lanes.filter(|&lane| lane < end).map(|lane| shared.node(lane)) {
                    weak[node / 64] |= 1 << (node % 64);
                }
            }
            let mut strongest = V::of(f64::NEG_INFINITY);
            for (vector, reach) in
                blocks.iter_mut().flat_map(|block| &mut block.reaches).enumerate()
            {
                for lane in set_bits(V::mask_bits(reach.covered.less(reach.reached))) {
                    if !shared.arcs.leads_into(shared.node(vector * V::LANES + lane), &weak) {
                        reach.covered.lanes_mut()[lane] = reach.reached.lanes()[lane];
                    }
                }
            }
            for block in blocks {
                block.find_peak();
                strongest = strongest.max(block.peak);
            }
            strongest.greatest()
        },
    )
}

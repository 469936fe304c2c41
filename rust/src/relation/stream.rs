//! Streaming a relation's row past per-node state, as the searches for strongest nodes do.

use crate::runtime::Vector;
use crate::runtime::strided::prefetch;

/// Calls `update` with each vector of `row` and its state, and returns the greatest result.
/// Values are prefetched `ahead` of the reading, unless that is 0.
#[inline(always)]
pub fn greatest_update<V: Vector, S>(
    states: &mut [S],
    row: &[V::Scalar],
    padding: V::Scalar,
    ahead: usize,
    update: impl Fn(&mut S, V) -> V,
) -> V::Scalar {
    let chunks = row.chunks_exact(V::LANES);
    let (whole, rest) = states.split_at_mut(chunks.len());
    let mut one = match rest.first_mut() {
        Some(state) => update(state, V::load_or(chunks.remainder(), padding)),
        None => V::of(f64::NEG_INFINITY),
    };
    // Two maxima in turn, so that neither waits for the last.
    let mut other = one;
    for (state, chunk) in whole.iter_mut().zip(chunks) {
        if ahead > 0 {
            prefetch(chunk, ahead);
        }
        (one, other) = (other, one.max(update(state, V::load(chunk))));
    }
    one.max(other).greatest()
}

/// The first node whose bit is set in `lanes` of its state.
#[inline(always)]
pub fn position<V: Vector, S>(states: &[S], lanes: impl Fn(&S) -> u32) -> Option<usize> {
    for (index, state) in states.iter().enumerate() {
        let lanes = lanes(state);
        if lanes != 0 {
            return Some(index * V::LANES + lanes.trailing_zeros() as usize);
        }
    }
    None
}

//! Which arcs a relation has, as bits.

use super::{Sense, Square};
use crate::runtime::{Real, Result, Run, Vector, filled, spans};

/// One bit per entry. Each row starts a word.
pub struct Arcs {
    bits: Vec<u64>,
    pub nodes: usize,
    pub words: usize,
}

impl Arcs {
    pub fn of<V: Vector>(run: &Run, relation: Square<V::Scalar>, sense: Sense) -> Result<Self> {
        let (n, words) = (relation.nodes(), relation.nodes().div_ceil(64));
        let none = V::Scalar::of(sense.none());
        let mut bits = filled(n * words, 0)?;
        run.map(spans(0..n, 64).zip(bits.chunks_mut(64 * words)), |(nodes, bits)| {
            V::vectorize(
                #[inline(always)]
                || {
                    for (node, bits) in nodes.zip(bits.chunks_mut(words)) {
                        for (word, entries) in bits.iter_mut().zip(relation.row(node).chunks(64)) {
                            let mut missing =
                                u64::MAX.checked_shl(entries.len() as u32).unwrap_or(0);
                            for (index, chunk) in entries.chunks(V::LANES).enumerate() {
                                let lanes =
                                    V::mask_bits(V::load_or(chunk, none).equals(V::splat(none)));
                                missing |= u64::from(lanes) << (index * V::LANES);
                            }
                            *word = !missing;
                        }
                    }
                },
            );
            Ok(())
        })?;
        Ok(Self { bits, nodes: n, words })
    }

    /// The members of `set` that `node` has an arc to, a word at a time.
    #[inline(always)]
    fn common(&self, node: usize, set: &[u64]) -> impl Iterator<Item = u64> {
        self.leaving(node).iter().zip(set).map(|(arcs, set)| arcs & set)
    }

    /// The bits of `node`'s arcs.
    #[inline(always)]
    pub fn leaving(&self, node: usize) -> &[u64] {
        &self.bits[node * self.words..][..self.words]
    }

    pub fn first_into(&self, node: usize, set: &[u64]) -> Option<usize> {
        let (word, bits) = self.common(node, set).enumerate().find(|&(_, bits)| bits != 0)?;
        Some(64 * word + bits.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn leads_into(&self, node: usize, set: &[u64]) -> bool {
        self.common(node, set).fold(0, |all, bits| all | bits) != 0
    }
}

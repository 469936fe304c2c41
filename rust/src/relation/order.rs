//! An order of the nodes in which each comes after those that it leads to, cycles apart.

use super::{Sense, Square};
use crate::runtime::{Real, Result, Run, Vector, filled, reserve, scattered, spans};

/// The strong components, sinks first (Gabow's path-based search), each in scattered order,
/// and the size of the largest.
pub fn successors_first<V: Vector>(
    run: &Run,
    relation: Square<V::Scalar>,
    sense: Sense,
) -> Result<(Vec<usize>, usize)> {
    let (n, words) = (relation.nodes(), relation.nodes().div_ceil(64));
    let arcs = arc_bits::<V>(run, relation, sense)?;
    let first_common = |node: usize, set: &[u64]| {
        let common = arcs[node * words..][..words].iter().zip(set).map(|(arcs, set)| arcs & set);
        let (word, bits) = common.enumerate().find(|&(_, bits)| bits != 0)?;
        Some(64 * word + bits.trailing_zeros() as usize)
    };
    let flip = |set: &mut [u64], node: usize| set[node / 64] ^= 1 << (node % 64);

    let (mut unseen, mut waiting_set) = (vec![u64::MAX; words], vec![0; words]);
    let (mut order, mut path, mut waiting) = (Vec::with_capacity(n), Vec::new(), Vec::new());
    // Where in `waiting` each open component starts, and the set of nodes before that.
    let (mut starts, mut before) = (Vec::new(), Vec::new());
    let (mut roots, mut largest) = (0..n, 0);
    loop {
        run.check()?;
        let next = match path.last() {
            Some(&node) => first_common(node, &unseen),
            None => roots.find(|&node| unseen[node / 64] >> (node % 64) & 1 == 1),
        };
        if let Some(node) = next {
            starts.push(waiting.len());
            reserve(&mut before, words)?;
            before.extend_from_slice(&waiting_set);
            path.push(node);
            waiting.push(node);
            flip(&mut unseen, node);
            flip(&mut waiting_set, node);
            // An arc back into an earlier component closes a cycle.
            while first_common(node, &before[before.len() - words..]).is_some() {
                starts.pop();
                before.truncate(before.len() - words);
            }
        } else if let Some(node) = path.pop() {
            if let Some(start) = starts.pop_if(|start| waiting[*start] == node) {
                order.extend(scattered(waiting.len() - start).map(|index| waiting[start + index]));
                largest = largest.max(waiting.len() - start);
                waiting.truncate(start);
                waiting_set.copy_from_slice(&before[before.len() - words..]);
                before.truncate(before.len() - words);
            }
        } else {
            return Ok((order, largest));
        }
    }
}

/// One bit an entry, set where there is an arc. Each row starts a word.
fn arc_bits<V: Vector>(run: &Run, relation: Square<V::Scalar>, sense: Sense) -> Result<Vec<u64>> {
    let (n, words) = (relation.nodes(), relation.nodes().div_ceil(64));
    let none = V::Scalar::of(sense.none());
    let mut bits = filled(n * words, 0)?;
    run.map(spans(0..n, 64).zip(bits.chunks_mut(64 * words)), |(nodes, bits)| {
        V::vectorize(
            #[inline(always)]
            || {
                for (node, bits) in nodes.zip(bits.chunks_mut(words)) {
                    for (word, entries) in bits.iter_mut().zip(relation.row(node).chunks(64)) {
                        let mut missing = u64::MAX.checked_shl(entries.len() as u32).unwrap_or(0);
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
    Ok(bits)
}

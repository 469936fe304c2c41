//! The strongest path between two nodes.

use std::collections::{BinaryHeap, VecDeque};

use crate::runtime::{Result, Run, filled};

/// The strength of the strongest path of at least one arc, and the nodes of the shortest such
/// path. `arcs` lists a node's successors with their degrees.
pub fn strongest_path<A: Iterator<Item = (usize, f64)>>(
    run: &Run,
    nodes: usize,
    arcs: impl Fn(usize) -> A,
    (source, target): (usize, usize),
) -> Result<(f64, Vec<usize>)> {
    // Dijkstra's search. The bits of positive floats order as the floats do.
    let mut best = filled(nodes, 0.0)?;
    let mut open = BinaryHeap::from([(f64::INFINITY.to_bits(), source)]);
    while let Some((bits, node)) = open.pop() {
        run.check()?;
        let strength = f64::from_bits(bits);
        if strength <= best[target] {
            break;
        }
        if strength >= best[node] {
            for (next, degree) in arcs(node) {
                let path = if degree < strength { degree } else { strength };
                if path > best[next] {
                    best[next] = path;
                    open.push((path.to_bits(), next));
                }
            }
        }
    }
    let strength = best[target];
    if strength == 0.0 {
        return Ok((0.0, Vec::new()));
    }

    // Breadth first over the arcs that are strong enough.
    const UNSEEN: usize = usize::MAX;
    let mut before = filled(nodes, UNSEEN)?;
    let mut queue = VecDeque::from([source]);
    while before[target] == UNSEEN
        && let Some(node) = queue.pop_front()
    {
        run.check()?;
        for (next, degree) in arcs(node) {
            if degree >= strength && before[next] == UNSEEN {
                before[next] = node;
                queue.push_back(next);
            }
        }
    }
    let mut path = vec![target, before[target]];
    while let Some(&last) = path.last().filter(|&&last| last != source) {
        path.push(before[last]);
    }
    path.reverse();
    Ok((strength, path))
}

//! Taking many rows down one tree. They advance in turns, without branches, so that their loads
//! overlap and no misprediction stalls them.
//!
//! A batch first does all its loads, noting outcomes as bits, and only then moves its rows. A
//! store whose address waited for a load could hold up every load after it.

use super::{BITS, MISSING, Tree};
use crate::runtime::simd::with_vector;
use crate::runtime::{Result, Run, Vector, spans};

/// The most levels that a shortcut spans: its table stays in the cache, and a key in 15 bits.
pub(super) const TOP_LEVELS: usize = 14;

const BATCH: usize = u64::BITS as usize;

/// Codes, a feature after another.
#[derive(Clone, Copy)]
pub(super) struct Codes<'a> {
    pub codes: &'a [u8],
    pub rows: usize,
}

impl Codes<'_> {
    #[inline(always)]
    pub fn at(&self, row: usize, feature: usize) -> u8 {
        self.codes[feature * self.rows + row]
    }
}

/// Every row meets the first levels in the same order, so its bits there are the key to a table
/// of the nodes that they lead to.
pub(super) struct Shortcut {
    /// The feature of each level, and the shift of its bit.
    levels: Vec<(usize, u32)>,
    nodes: Vec<u32>,
}

impl Shortcut {
    /// One that repays its making over `rows` rows.
    pub fn new(tree: &Tree, rows: usize) -> Self {
        let depth = (rows / 2).min(4 * tree.nodes.len()).max(1).ilog2() as usize;
        let (mut levels, mut nodes) = (Vec::<(usize, u32)>::new(), vec![0]);
        for &feature in tree.top.iter().take(depth) {
            let feature = feature as usize;
            // How far from the end of a key the feature's bits lie, and their shifts in its code.
            let mut own = vec![(0, 0)];
            let earlier = levels.iter().rev().zip(1..).filter(|(level, _)| level.0 == feature);
            own.extend(earlier.map(|(level, place)| (place, level.1)));
            let shift = (BITS - own.len()) as u32;
            own[0].1 = shift;
            let advance = |key: usize| {
                let node = nodes[key / 2];
                let [lower, test] = tree.nodes[node as usize];
                let code: usize =
                    own.iter().map(|(place, shift)| (key >> place & 1) << shift).sum();
                let here = (test as usize >> 8 == feature) & (test.trailing_zeros() == shift);
                let next = lower + u32::from(code >= test as usize & 0xFF);
                std::hint::select_unpredictable(here, next, node)
            };
            nodes = (0..2 * nodes.len()).map(advance).collect();
            levels.push((feature, shift));
        }
        Self { levels, nodes }
    }

    /// The node of each row; the root if one of the codes is missing.
    fn take(&self, codes: Codes, keys: &mut Vec<u16>) -> impl Iterator<Item = u32> {
        const NO_KEY: u16 = 1 << 15;
        keys.clear();
        keys.resize(codes.rows, 0);
        with_vector!(F64, |V| V::vectorize(
            #[inline(always)]
            || {
                for (place, &(feature, shift)) in self.levels.iter().rev().enumerate() {
                    let (bit, mask) = (1 << place, 1 << shift);
                    for (key, &code) in keys.iter_mut().zip(&codes.codes[feature * codes.rows..]) {
                        *key |= if code & mask != 0 { bit } else { 0 };
                        *key |= if code == MISSING { NO_KEY } else { 0 };
                    }
                }
            }
        ));
        keys.iter().map(|&key| self.nodes.get(usize::from(key)).copied().unwrap_or(0))
    }
}

/// A row at a node, with the share of it that got there.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub row: u32,
    pub node: u32,
    pub share: f64,
}

#[derive(Default)]
pub(super) struct Walker {
    keys: Vec<u16>,
    /// Rows, and their nodes.
    moving: Vec<(u32, u32)>,
    visits: [Vec<Visit>; 2],
    arrived: Vec<Visit>,
}

impl Walker {
    /// Leaves in `stops` the node at which each row ends or meets a missing code.
    #[inline(never)] // In its caller, the loop would run out of registers.
    pub fn descend(
        &mut self,
        tree: &Tree,
        shortcut: &Shortcut,
        codes: Codes,
        stops: &mut Vec<u32>,
    ) {
        stops.resize(codes.rows, 0);
        self.moving.clear();
        self.moving.extend((0..).zip(shortcut.take(codes, &mut self.keys)));
        let (mut moving, stops, tree) = (&mut self.moving[..], &mut stops[..], *tree);
        let step = |row: u32, node| tree.step(node, |feature| codes.at(row as usize, feature));
        while !moving.is_empty() {
            let mut kept = 0;
            for batch in spans(0..moving.len(), BATCH) {
                // Two steps per turn halve the moving, and waste little.
                for (row, node) in &mut moving[batch.clone()] {
                    *node = step(*row, *node);
                }
                let (mut going, all) = (0, u64::MAX >> (BATCH - batch.len()));
                for (row, node) in moving[batch.clone()].iter_mut().rev() {
                    let next = step(*row, *node);
                    going = going << 1 | u64::from(next != *node);
                    *node = next;
                }
                for place in ones(all & !going) {
                    let (row, node) = moving[batch.start + place];
                    stops[row as usize] = node;
                }
                for place in ones(going) {
                    moving[kept] = moving[batch.start + place];
                    kept += 1;
                }
            }
            moving = &mut moving[..kept];
        }
    }

    /// Takes `starts` down both branches wherever a code is missing, and gives `arrive` the
    /// visits of leaves. Those of one row come in an order that the other rows do not change.
    pub fn spread(
        &mut self,
        run: &Run,
        tree: &Tree,
        codes: Codes,
        starts: impl Iterator<Item = Visit>,
        mut arrive: impl FnMut(&[Visit]),
    ) -> Result<()> {
        let [visits, next] = &mut self.visits;
        visits.clear();
        visits.extend(starts);
        let mut count = visits.len();
        while count > 0 {
            run.check()?;
            next.resize(next.len().max(2 * count), Visit::default());
            self.arrived.resize(self.arrived.len().max(count), Visit::default());
            let (onward, arrived) = (&mut next[..], &mut self.arrived[..]);
            let (mut kept, mut ended) = (0, 0);
            for batch in visits[..count].chunks_mut(BATCH) {
                let (mut ending, mut forking) = (0, 0);
                for visit in batch.iter_mut().rev() {
                    let [lower, test] = tree.nodes[visit.node as usize];
                    let code = codes.at(visit.row as usize, test as usize >> 8);
                    let (ends, forks) = (lower == visit.node, code == MISSING);
                    let next = lower + u32::from(code >= test as u8);
                    visit.node = std::hint::select_unpredictable(forks, visit.node, next);
                    ending = ending << 1 | u64::from(ends);
                    forking = forking << 1 | u64::from(forks & !ends);
                }
                let all = u64::MAX >> (BATCH - batch.len());
                for place in ones(ending) {
                    arrived[ended] = batch[place];
                    ended += 1;
                }
                // A fork takes two places, which keeps the visits of a row in their order.
                let mut places = [0; BATCH];
                for place in ones(all & !ending) {
                    (onward[kept], places[place]) = (batch[place], kept as u32);
                    kept += 1 + (forking >> place & 1) as usize;
                }
                for place in ones(forking) {
                    let (Visit { row, node, share }, at) = (batch[place], places[place] as usize);
                    let upper = f64::from(tree.shares[node as usize]);
                    let node = tree.nodes[node as usize][0];
                    onward[at] = Visit { row, node, share: share * (1.0 - upper) };
                    onward[at + 1] = Visit { row, node: node + 1, share: share * upper };
                }
            }
            arrive(&arrived[..ended]);
            std::mem::swap(visits, next);
            count = kept;
        }
        Ok(())
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}

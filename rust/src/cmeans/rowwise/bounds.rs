//! What passes remember of each row, so that one that belongs wholly to a few clusters need not be
//! measured against the others again (Hamerly, 2010). Most of the movement is that of a few
//! centres. Those can be measured anew, so that a bound falls only by the moves of the rest.
//! And a row close to a centre is far from the centres that are far from that one (Elkan, 2003).

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::Centers;
use crate::runtime::{Result, Vector, filled, reserve};

/// The most clusters that a row remembers.
pub const NEAR: usize = 3;
/// Bounds are this share lower than they were measured, which covers all rounding.
const MARGIN: f64 = 1e-3;
/// One cluster in this many counts as a mover.
const MOVERS: usize = 8;
/// With fewer rows per cluster, measuring between the centres costs more than it saves.
const LEAST_ROWS: usize = 32;
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Bounds<V> {
    /// For each row, its clusters and, as `f32`, a distance that no other class is within. Only
    /// the thread that has the row uses it.
    rows: Vec<([AtomicU32; NEAR], AtomicU32)>,
    /// The centres of the last pass.
    before: Option<Centers<V>>,
    /// The centres that have moved farthest since, and each cluster's place among them.
    movers: Option<Centers<V>>,
    places: Vec<u32>,
    /// The greatest move of any centre, and of any but the movers.
    moves: [f64; 2],
    /// The nearest classes to each centre, in order, and their squared distances; or nothing.
    neighbors: Vec<[(u32, f64); NEAR]>,
}

impl<V: Vector> Bounds<V> {
    /// Starts a pass at `centers`, which `finish` must end. The `exact` clusters are the first
    /// movers, since every row needs their distances.
    pub fn start(&mut self, rows: usize, centers: &Centers<V>, exact: &[u32]) -> Result<()> {
        let missing = rows - self.rows.len();
        reserve(&mut self.rows, missing)?;
        self.rows.resize_with(rows, Default::default);
        let Some(before) = &self.before else { return Ok(()) };
        let moves = centers.moves(before);
        let mut order = Vec::from_iter(0..moves.len());
        order.sort_by(|&one, &other| moves[other].total_cmp(&moves[one]));
        let most = moves[order[0]];
        order.retain(|&cluster| !exact.contains(&(cluster as u32)));
        order.splice(..0, exact.iter().map(|&cluster| cluster as usize));
        let count = Centers::<V>::for_the_same_work(moves.len().div_ceil(MOVERS).max(exact.len()));
        let rest = order.get(count).map_or(0.0, |&cluster| moves[cluster]);
        self.moves = [most, rest].map(|moved| moved * (1.0 + MARGIN));
        order.truncate(count);
        self.places = filled(moves.len(), NONE)?;
        (0..).zip(&order).for_each(|(place, &cluster)| self.places[cluster] = place);
        self.movers = Some(centers.pick(&order)?);
        if rows >= LEAST_ROWS * centers.len() {
            self.neighbors = centers.neighbors()?;
        }
        Ok(())
    }

    pub fn finish(&mut self, centers: Centers<V>) {
        self.before = Some(centers);
    }

    #[inline(always)]
    pub fn are_kept(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn movers(&self) -> Option<&Centers<V>> {
        self.movers.as_ref()
    }

    #[inline(always)]
    pub fn place_among_movers(&self, cluster: u32) -> Option<u32> {
        Some(self.places[cluster as usize]).filter(|&place| place != NONE)
    }

    /// How much nearer any centre can have come to a row of this stretch, and any but a mover.
    #[inline(always)]
    pub fn moves(&self, stretch: f64) -> [f64; 2] {
        let factor = if stretch == 1.0 { 1.0 } else { stretch.sqrt() };
        [self.moves[0] * factor, self.moves[1] * factor]
    }

    /// A distance that no class but those `near` is within, for a row at these squared distances.
    #[inline(always)]
    pub fn beyond_neighbors(&self, near: &[(u32, f64)]) -> f64 {
        let (cluster, square) = near[0];
        let mut neighbors = self.neighbors.get(cluster as usize).into_iter().flatten();
        let other = neighbors.find(|other| near.iter().all(|near| near.0 != other.0));
        other.map_or(0.0, |other| root(other.1) - square.sqrt() * (1.0 + MARGIN))
    }

    /// The row's clusters, their count, and its bound at the last pass, which is zero if unknown.
    /// Each pass must `lower` or `set` it.
    #[inline(always)]
    pub fn get(&self, row: usize) -> ([u32; NEAR], usize, f64) {
        let Some((clusters, bound)) = self.rows.get(row) else { return ([NONE; NEAR], 0, 0.0) };
        let clusters = clusters.each_ref().map(|cluster| cluster.load(Relaxed));
        let count = clusters.iter().filter(|&&cluster| cluster != NONE).count();
        (clusters, count, f32::from_bits(bound.load(Relaxed)).into())
    }

    #[inline(always)]
    pub fn set(&self, row: usize, clusters: &[u32], bound: f64) {
        let Some((slots, _)) = self.rows.get(row) else { return };
        for (place, slot) in slots.iter().enumerate() {
            slot.store(clusters.get(place).copied().unwrap_or(NONE), Relaxed);
        }
        self.lower(row, bound);
    }

    #[inline(always)]
    pub fn lower(&self, row: usize, bound: f64) {
        if let Some((_, slot)) = self.rows.get(row) {
            let rounded_down = (bound as f32).to_bits().saturating_sub(1);
            slot.store(rounded_down, Relaxed);
        }
    }
}

/// The bound that a measured squared distance gives.
#[inline(always)]
pub fn root(square: f64) -> f64 {
    square.sqrt() * (1.0 - MARGIN)
}

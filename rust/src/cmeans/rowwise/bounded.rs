//! The rows that their bounds spare from being measured against every class.

use num_traits::Float;

use super::bounds::{self, NEAR};
use super::{Pass, Step};
use crate::runtime::strided::Prefetcher;
use crate::runtime::{Real, Result, Vector};

/// A row whose bound holds unless one of the clusters that moved most has come near.
pub struct Doubtful {
    row: usize,
    near: [(u32, f64); NEAR],
    count: usize,
    /// Distances, not squared: the row's reach, and the bound on the clusters that moved less.
    limit: f64,
    bound: f64,
    /// The reach for the exact clusters, squared.
    far: f64,
}

impl<V: Vector> Step<V> {
    /// Lists the rows whose bounds show which clusters matter. The others that have weight become
    /// `doubtful` or `open`. `top` is the table's row at which the block starts.
    pub(super) fn follow_bounds(&mut self, pass: &Pass<V>, top: usize) {
        let Self { block, open, doubtful, short, .. } = self;
        open.clear();
        if pass.bounds.movers().is_none() {
            return open.extend((0..block.rows).filter(|&row| block.weights[row] > 0.0));
        }
        V::vectorize(
            #[inline(always)]
            || {
                for row in (0..block.rows).filter(|&row| block.weights[row] > 0.0) {
                    let (clusters, count, bound) = pass.bounds.get(top + row);
                    let (mut near, mut least) = ([(0, 0.0); NEAR], f64::INFINITY);
                    let [most, rest] = pass.bounds.moves(block.stretch[row]);
                    if count == 0 {
                        open.push(row);
                        continue;
                    }
                    for (near, &cluster) in near.iter_mut().zip(&clusters[..count]) {
                        *near = (cluster, pass.centers.distance(block, row, cluster).wide());
                        least = least.min(near.1);
                    }
                    let limits = pass.limits(least).unwrap_or([V::Scalar::infinity(); 2]);
                    let (limit, far) = (limits[0].wide().sqrt(), limits[1].wide());
                    let reach = if pass.exact.is_empty() { limit } else { far.sqrt() };
                    let apart = pass.bounds.beyond_neighbors(&near[..count]);
                    let (fallen, bound) = (apart.max(bound - most), apart.max(bound - rest));
                    // A bound that fell by the largest move each time would soon be used up.
                    if reach < apart || reach + 3.0 * most < fallen {
                        pass.bounds.lower(top + row, fallen);
                        short.push(row, near[..count].iter().copied());
                    } else if limit < bound {
                        doubtful.push(Doubtful { row, near, count, limit, bound, far });
                    } else {
                        open.push(row);
                    }
                }
            },
        );
    }

    /// Measures the `doubtful` rows against the clusters that moved most, to list or open them.
    pub(super) fn settle_doubts(&mut self, pass: &Pass<V>, top: usize) -> Result<()> {
        let Self { block, measured, open, doubtful, short, .. } = self;
        let Some(movers) = pass.bounds.movers().filter(|_| !doubtful.is_empty()) else {
            return Ok(());
        };
        let rows = Vec::from_iter(doubtful.iter().map(|doubtful| doubtful.row));
        movers.measure(block, &rows, measured, &mut Prefetcher::default())?;
        V::vectorize(
            #[inline(always)]
            || {
                for (place, Doubtful { row, near, count, limit, bound, far }) in
                    doubtful.drain(..).enumerate()
                {
                    let (near, distances) = (&near[..count], measured.distances.row_mut(place));
                    let own = near.iter().filter_map(|near| pass.bounds.place_among_movers(near.0));
                    let bound = bound.min(bounds::root(movers.least_but(distances, own)));
                    let lanes: &[V::Scalar] = bytemuck::cast_slice(distances);
                    let exact =
                        pass.exact.iter().copied().zip(lanes.iter().map(|lane| lane.wide()));
                    let others = exact.filter(|&(cluster, distance)| {
                        distance <= far && near.iter().all(|near| near.0 != cluster)
                    });
                    if limit < bound && count + others.clone().count() <= pass.most_listed() {
                        pass.bounds.lower(top + row, bound);
                        short.push(row, near.iter().copied().chain(others));
                    } else {
                        open.push(row);
                    }
                }
            },
        );
        open.sort_unstable();
        Ok(())
    }
}

//! What is kept of the distances: all of them, the nearest few, or their sums by group.

use std::ops::Range;

use num_traits::Float;

use super::{Distance, fold_pairs};
use crate::runtime::{Real, Result, Run, Vector, filled, scattered, spans};
use crate::table::{Loaded, Rows, TILE_ROWS, Tile};

/// Rows on the broadcast side of a block: few enough that the block stays in the nearest cache.
const POINTS: usize = 32;

/// Two tiles and the folds of their pairs: one line a point, one lane a row of `lanes`.
#[derive(Default)]
struct Block<V> {
    lanes: Loaded<V>,
    points: Loaded<V>,
    folds: Tile<V>,
}

impl<V: Vector> Block<V> {
    fn fold<D: Distance>(&mut self, run: &Run) -> Result<()> {
        run.check()?;
        fold_pairs::<V, D>(&self.lanes.points, &self.points.points, &mut self.folds)
    }
}

#[inline(always)]
fn finish<V: Vector, D: Distance>(fold: V) -> V {
    if D::ROOTED { fold.sqrt() } else { fold }
}

/// Writes `unit` times the distance from each row of `x` to each row of `y`, in C order.
pub fn matrix<V: Vector, D: Distance>(
    run: &Run,
    x: &Rows<V>,
    y: &Rows<V>,
    unit: f64,
    out: &mut [V::Scalar],
) -> Result<()> {
    let size = if x.len() > 16 * TILE_ROWS { TILE_ROWS } else { 2 * POINTS };
    let tasks = spans(0..x.len(), size).zip(out.chunks_mut(size * y.len()));
    run.map_with(tasks, |block: &mut Block<V>, (rows, out)| {
        x.load(rows, &mut block.points)?;
        for columns in spans(0..y.len(), TILE_ROWS) {
            y.load(columns.clone(), &mut block.lanes)?;
            block.fold::<D>(run)?;
            V::vectorize(
                #[inline(always)]
                || {
                    for (out, line) in out.chunks_mut(y.len()).zip(block.folds.each_line()) {
                        for (out, &fold) in out[columns.clone()].chunks_mut(V::LANES).zip(line) {
                            (finish::<V, D>(fold) * V::of(unit)).store(out);
                        }
                    }
                },
            );
        }
        Ok(())
    })
    .map(drop)
}

/// Writes, for each row of `x` and each group, the weighted sum of its distances to the rows of
/// `y` in that group.
pub fn group_sums<V: Vector, D: Distance>(
    run: &Run,
    x: &Rows<V>,
    y: &Rows<V>,
    groups: &[usize],
    out: &mut [f64],
) -> Result<()> {
    let count = out.len() / x.len();
    let tasks = spans(0..x.len(), TILE_ROWS).zip(out.chunks_mut(TILE_ROWS * count));
    run.map_with(tasks, |(block, sums): &mut (Block<V>, Tile<V>), (rows, out)| {
        x.load(rows.clone(), &mut block.lanes)?;
        sums.reshape(count, rows.len())?;
        out.fill(0.0);
        // Short runs are summed in the table's own floats, and the runs in float64.
        for stretch in spans(0..y.len(), TILE_ROWS.max(16 * count)) {
            sums.each_line_mut().for_each(|line| line.fill(V::default()));
            for points in spans(stretch, POINTS) {
                y.load(points.clone(), &mut block.points)?;
                block.fold::<D>(run)?;
                V::vectorize(
                    #[inline(always)]
                    || {
                        for (point, line) in points.zip(block.folds.each_line()) {
                            let weight = V::of(y.weight(point));
                            for (sum, &fold) in sums.line_mut(groups[point]).iter_mut().zip(line) {
                                *sum = finish::<V, D>(fold).mul_add(weight, *sum);
                            }
                        }
                    },
                );
            }
            for group in 0..count {
                for (out, sum) in out.chunks_mut(count).zip(sums.values(group)) {
                    out[group] += sum.wide();
                }
            }
        }
        Ok(())
    })
    .map(drop)
}

/// Neighbours order by distance, then by row.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Neighbor<T> {
    pub distance: T,
    pub row: usize,
}

impl<T: Real> Neighbor<T> {
    /// The row of a place that no neighbour fills.
    pub const NONE: usize = usize::MAX;
}

/// The `count` nearest rows of `y` to each row of `x`, nearest first.
///
/// With `groups`, one label a row of `x` and of `y`, rows of one group are not neighbours. Keep
/// each group together: then its pairs with itself are skipped by the block.
pub fn nearest<V: Vector, D: Distance>(
    run: &Run,
    x: &Rows<V>,
    y: &Rows<V>,
    count: usize,
    groups: Option<(&[usize], &[usize])>,
) -> Result<Vec<Neighbor<V::Scalar>>> {
    let nobody = Neighbor { distance: V::Scalar::infinity(), row: Neighbor::<V::Scalar>::NONE };
    let mut found = filled(x.len() * count, nobody)?;
    // In sorted data, each row in turn would be nearer than all before it.
    let blocks: Vec<Range<usize>> = spans(0..y.len(), POINTS).collect();
    let tasks = spans(0..x.len(), TILE_ROWS).zip(found.chunks_mut(TILE_ROWS * count));
    run.map_with(tasks, |block: &mut Block<V>, (rows, lists)| {
        x.load(rows.clone(), &mut block.lanes)?;
        let own = groups.map(|(own, _)| &own[rows.clone()]);
        let only = own.and_then(|own| own.iter().all(|&group| group == own[0]).then_some(own[0]));
        // The distance to beat in each lane; nothing beats the padding's.
        let mut bounds = vec![V::of(-1.0); block.lanes.points.width()];
        bytemuck::cast_slice_mut(&mut bounds)[..rows.len()].fill(nobody.distance);
        for points in scattered(blocks.len()).map(|index| blocks[index].clone()) {
            let others = groups.map(|(_, others)| others);
            if others.zip(only).is_some_and(|(others, only)| others[points.clone()].iter().all(|&group| group == only)) {
                continue;
            }
            y.load(points.clone(), &mut block.points)?;
            block.fold::<D>(run)?;
            let allowed = |lane: usize, row: usize| own.zip(others).is_none_or(|(own, others)| own[lane] != others[row]);
            V::vectorize(
                #[inline(always)]
                || admit(&block.folds, points.start, &mut bounds, lists, allowed),
            );
        }
        if D::ROOTED {
            lists.iter_mut().for_each(|neighbor| neighbor.distance = neighbor.distance.sqrt());
        }
        Ok(())
    })?;
    Ok(found)
}

/// Puts the points that beat a lane's bound into its sorted list.
#[inline(always)]
fn admit<V: Vector>(
    folds: &Tile<V>,
    first_point: usize,
    bounds: &mut [V],
    lists: &mut [Neighbor<V::Scalar>],
    allowed: impl Fn(usize, usize) -> bool,
) {
    let count = lists.len() / folds.rows();
    for (vector, bound) in bounds.iter_mut().enumerate() {
        let mut least = V::of(f64::INFINITY);
        for line in folds.each_line() {
            least = least.min(line[vector]);
        }
        let mut hopeful = V::mask_bits(least.at_most(*bound));
        while hopeful != 0 {
            let offset = hopeful.trailing_zeros() as usize;
            hopeful &= hopeful - 1;
            let lane = vector * V::LANES + offset;
            let list = &mut lists[lane * count..][..count];
            for (point, line) in folds.each_line().enumerate() {
                let candidate = Neighbor { distance: line[vector].lanes()[offset], row: first_point + point };
                if candidate < list[count - 1] && allowed(lane, candidate.row) {
                    let mut place = count - 1;
                    while place > 0 && candidate < list[place - 1] {
                        list[place] = list[place - 1];
                        place -= 1;
                    }
                    list[place] = candidate;
                }
            }
            bytemuck::cast_slice_mut(std::slice::from_mut(bound))[offset] = list[count - 1].distance;
        }
    }
}

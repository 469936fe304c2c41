//! The nearest few rows.

use std::ops::Range;

use num_traits::Float;

use super::{Block, Distance, POINTS};
use crate::runtime::{Real, Result, Run, Vector, filled, scattered, spans};
use crate::table::{Rows, TILE_ROWS};

#[derive(Clone, Copy)]
pub struct Neighbor<T> {
    /// Infinite in a place that no neighbour fills.
    pub distance: T,
    pub row: usize,
}

/// The `count` nearest rows of `y` to each row of `x`, nearest first, ties to the lowest row.
///
/// With `groups`, one label a row of `x` and of `y`, rows of one group are not neighbours, and a
/// tie may go to any row. Keep each group together: then its own pairs are skipped by the block.
pub fn nearest<V: Vector, D: Distance>(
    run: &Run,
    x: &Rows<V>,
    y: &Rows<V>,
    count: usize,
    groups: Option<(&[usize], &[usize])>,
) -> Result<Vec<Neighbor<V::Scalar>>> {
    let mut found = filled(x.len() * count, Neighbor { distance: V::Scalar::infinity(), row: 0 })?;
    let mut blocks: Vec<Range<usize>> = spans(0..y.len(), POINTS).collect();
    if groups.is_some() {
        // In sorted data, each row in turn would be nearer than all before it.
        blocks = scattered(blocks.len()).map(|index| blocks[index].clone()).collect();
    }
    let tasks = spans(0..x.len(), TILE_ROWS).zip(found.chunks_mut(TILE_ROWS * count));
    run.map_with(tasks, |block: &mut Block<V>, (rows, found)| {
        x.load(rows.clone(), &mut block.lanes)?;
        let own =
            |lane: usize| groups.map_or(0, |(own, _)| own[rows.start + lane.min(rows.len() - 1)]);
        let other = |row: usize| groups.map_or(1, |(_, others)| others[row]);
        let one_group = (0..rows.len()).all(|lane| own(lane) == own(0));
        let mut lists = (0..rows.len())
            .step_by(V::LANES)
            .map(|first| Lists::new(count, V::from_fn(|lane| Real::tag(own(first + lane)))))
            .collect::<Result<Vec<_>>>()?;
        for points in &blocks {
            if one_group && points.clone().all(|row| other(row) == own(0)) {
                continue;
            }
            y.load(points.clone(), &mut block.points)?;
            block.fold::<D>(run)?;
            V::vectorize(
                #[inline(always)]
                || {
                    // Most points beat no bound, so ask that of eight at once.
                    for batch in spans(0..points.len(), 8) {
                        let lines: [&[V]; 8] = std::array::from_fn(|offset| {
                            &block.folds.line((batch.start + offset).min(batch.end - 1))
                                [..lists.len()]
                        });
                        for (vector, lists) in lists.iter_mut().enumerate() {
                            let mut least = lines[0][vector];
                            for line in &lines[1..] {
                                least = least.min(line[vector]);
                            }
                            if !V::any(least.less(lists.bound())) {
                                continue;
                            }
                            for (row, line) in
                                batch.clone().map(|point| points.start + point).zip(lines)
                            {
                                if V::any(line[vector].less(lists.bound())) {
                                    lists.admit(line[vector], row, other(row));
                                }
                            }
                        }
                    }
                },
            );
        }
        for (index, found) in found.chunks_mut(count).enumerate() {
            for (found, (folds, rows)) in found.iter_mut().zip(&lists[index / V::LANES].places) {
                let (fold, row) = (folds.lanes()[index % V::LANES], rows.lanes()[index % V::LANES]);
                *found = Neighbor {
                    distance: if D::ROOTED { fold.sqrt() } else { fold },
                    row: row.untag(),
                };
            }
        }
        Ok(())
    })?;
    Ok(found)
}

/// One sorted list of neighbours a lane.
struct Lists<V> {
    /// Folds and tagged rows, nearest first.
    places: Vec<(V, V)>,
    groups: V,
}

impl<V: Vector> Lists<V> {
    fn new(count: usize, groups: V) -> Result<Self> {
        let empty = (V::from_fn(|_| V::Scalar::infinity()), V::from_fn(|_| Real::tag(0)));
        Ok(Self { places: filled(count, empty)?, groups })
    }

    #[inline(always)]
    fn bound(&self) -> V {
        self.places[self.places.len() - 1].0
    }

    /// Inserts `row` in every lane where it belongs, without a branch.
    #[inline(always)]
    fn admit(&mut self, folds: V, row: usize, group: usize) {
        let own = self.groups.equals(V::splat(Real::tag(group)));
        let (folds, row) = (V::select(own, V::of(f64::INFINITY), folds), V::splat(Real::tag(row)));
        let (mut moving_fold, mut moving_row) = (folds, row);
        for place in &mut self.places {
            let (held_fold, held_row) = *place;
            let displaced = folds.less(held_fold);
            *place = (held_fold.min(moving_fold), V::select(displaced, moving_row, held_row));
            (moving_fold, moving_row) = (held_fold.max(folds), V::select(displaced, held_row, row));
        }
    }
}

//! How far a row's target is from that of a neighbour drawn by a softmax of the distances.

use std::array;
use std::f64::consts::LOG2_E;
use std::ops::Range;

use crate::pairwise::Measure;
use crate::runtime::math::exp2;
use crate::runtime::{Result, Run, Vector, spans};
use crate::similarity::{Column, Mixed};
use crate::table::{GROUP, Table, Tile};

const LANE_ROWS: usize = 32;
/// The points whose slopes stay in the nearest cache while every column passes over them.
const POINTS: usize = 64;

/// The mean over rows of the expected distance to the target of another row of the same block,
/// and its derivative by each of `weights`.
pub fn expected_miss<V: Vector<Scalar = f64>>(
    run: &Run,
    table: Table<f64>,
    columns: &[Column],
    blocks: &[Range<usize>],
    weights: &[f64],
) -> Result<(f64, Vec<f64>)> {
    let (features, target) = (&columns[..weights.len()], &columns[weights.len()]);
    let mut weighted = features.to_vec();
    for (column, weight) in weighted.iter_mut().zip(weights) {
        column.factor *= weight * LOG2_E;
    }
    let tasks = blocks
        .iter()
        .flat_map(|block| spans(block.clone(), LANE_ROWS).map(move |rows| (rows, block)));
    let parts = run.map_with(tasks, |strip: &mut Strip<V>, (rows, block)| {
        strip.lanes.load(&table, rows.clone())?;
        strip.points.load(&table, block.clone())?;
        Mixed(&weighted).between(&strip.lanes, &strip.points, &mut strip.cells)?;
        for (lane, row) in rows.enumerate() {
            bytemuck::cast_slice_mut(strip.cells.line_mut(row - block.start))[lane] = f64::MAX;
        }
        let held =
            |vector| V::from_fn(|lane| f64::from(vector * V::LANES + lane < strip.lanes.rows()));
        let present: Vec<V> = (0..strip.lanes.width()).map(held).collect();
        let (mut miss, mut slopes) = (0.0, vec![0.0; features.len()]);
        V::vectorize(
            #[inline(always)]
            || {
                for first in (0..present.len()).step_by(GROUP) {
                    target.specialize(
                        #[inline(always)]
                        |target| miss += strip.soften(&target, first, group(&present, first)),
                    );
                    strip.add_slopes(features, first, &mut slopes);
                }
            },
        );
        Ok((miss, slopes))
    })?;
    let n = table.rows as f64;
    let slope = |(index, column): (usize, &Column)| {
        column.factor * parts.iter().map(|(_, slopes)| slopes[index]).sum::<f64>() / n
    };
    let miss = parts.iter().map(|(miss, _)| miss).sum::<f64>() / n;
    let slopes = features.iter().enumerate().map(slope).map(|slope| slope * target.factor);
    Ok((miss * target.factor, slopes.collect()))
}

/// A few rows, one per lane, against their whole block, one per line of `cells`.
#[derive(Default)]
struct Strip<V> {
    lanes: Tile<V>,
    points: Tile<V>,
    cells: Tile<V>,
}

#[inline(always)]
fn group<V: Vector>(line: &[V], first: usize) -> [V; GROUP] {
    let line = &line[first..][..GROUP];
    array::from_fn(|offset| line[offset])
}

impl<V: Vector<Scalar = f64>> Strip<V> {
    /// The summed expected gaps in the target, for a group of vectors. Turns each distance in
    /// `cells` into the derivative by it.
    #[inline(always)]
    fn soften(&mut self, target: &Column, first: usize, present: [V; GROUP]) -> f64 {
        let last = self.lanes.lines() - 1;
        let (own, others) = (group(self.lanes.line(last), first), self.points.values(last));
        let mut least = [V::of(f64::MAX); GROUP];
        for line in self.cells.each_line() {
            for (least, &distance) in least.iter_mut().zip(&line[first..][..GROUP]) {
                *least = least.min(distance);
            }
        }
        // In a loop of their own, several of these long chains run at once.
        for cells in self.cells.groups_mut::<GROUP>(first) {
            for (cell, &least) in cells.iter_mut().zip(&least) {
                *cell = exp2(least - *cell);
            }
        }
        let (mut masses, mut misses) = ([V::default(); GROUP], [V::default(); GROUP]);
        for (line, &other) in self.cells.each_line_mut().zip(others) {
            for (at, cell) in line[first..][..GROUP].iter_mut().enumerate() {
                masses[at] = masses[at] + *cell;
                misses[at] = cell.mul_add(target.gap(own[at], V::splat(other)), misses[at]);
            }
        }
        let mut shares = present;
        for at in 0..GROUP {
            shares[at] = present[at] / masses[at];
            misses[at] = misses[at] * shares[at];
        }
        for (line, &other) in self.cells.each_line_mut().zip(others) {
            for (at, cell) in line[first..][..GROUP].iter_mut().enumerate() {
                *cell = *cell * shares[at] * (misses[at] - target.gap(own[at], V::splat(other)));
            }
        }
        V::total(&misses)
    }

    /// Adds to each column's slope its gaps times the derivatives in `cells`.
    #[inline(always)]
    fn add_slopes(&self, features: &[Column], first: usize, slopes: &mut [f64]) {
        for points in spans(0..self.points.rows(), POINTS) {
            for (index, (column, slope)) in features.iter().zip(slopes.iter_mut()).enumerate() {
                let lanes = group(self.lanes.line(index), first);
                let mut totals = [V::default(); GROUP];
                let values = &self.points.values(index)[points.clone()];
                column.specialize(
                    #[inline(always)]
                    |column| {
                        let lines = self.cells.view().skip(points.start).groups::<GROUP>(first);
                        for (&point, cells) in values.iter().zip(lines) {
                            for (at, &cell) in cells.iter().enumerate() {
                                totals[at] = column
                                    .gap(lanes[at], V::splat(point))
                                    .mul_add(cell, totals[at]);
                            }
                        }
                    },
                );
                *slope += V::total(&totals);
            }
        }
    }
}

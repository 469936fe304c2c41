//! Gaussian kernel densities by group.

use std::f64::consts::LOG2_E;

use super::{Block, POINTS};
use crate::pairwise::SquaredEuclidean;
use crate::runtime::math::exp2;
use crate::runtime::{Result, Run, Vector, spans};
use crate::table::{Rows, Tile};

/// Writes, for each row of `x` and each group, ln Σ exp(−`rate` · d²) over the group's rows of `y`.
/// Group `g` is the rows from `edges[g]` to `edges[g + 1]`.
pub fn log_densities<V: Vector<Scalar = f64>>(
    run: &Run,
    x: &Rows<V>,
    y: &Rows<V>,
    edges: &[usize],
    rate: f64,
    out: &mut [f64],
) -> Result<()> {
    let (count, size) = (edges.len() - 1, x.tile_rows());
    let tasks = spans(0..x.len(), size).zip(out.chunks_mut(size * count));
    run.map_with(tasks, |(block, kept): &mut (Block<V>, Tile<V>), (rows, out)| {
        x.load(rows.clone(), &mut block.lanes)?;
        kept.reshape(2, rows.len())?;
        for (group, edges) in edges.windows(2).enumerate() {
            kept.line_mut(LEAST).fill(V::of(f64::MAX));
            kept.line_mut(SUM).fill(V::default());
            for points in spans(edges[0]..edges[1], POINTS) {
                y.load(points, &mut block.points)?;
                block.fold::<SquaredEuclidean>(run)?;
                add_kernels(&block.folds, rate * LOG2_E, kept);
            }
            let totals = kept.values(SUM).iter().zip(kept.values(LEAST));
            for (out, (sum, least)) in out.chunks_mut(count).zip(totals) {
                out[group] = sum.ln() - rate * least;
            }
        }
        Ok(())
    })
    .map(drop)
}

/// The line of each row's least squared distance so far.
const LEAST: usize = 0;
/// The line of its sum of kernels, in units of the nearest one's, so that it cannot underflow.
const SUM: usize = 1;
/// Vectors taken together, to overlap the exponential's long chains.
const TOGETHER: usize = 4;

/// Adds 2^(−`rate` · square) for every line of `squares`.
fn add_kernels<V: Vector>(squares: &Tile<V>, rate: f64, kept: &mut Tile<V>) {
    V::vectorize(
        #[inline(always)]
        || {
            let rate = V::of(rate);
            for first in (0..squares.width()).step_by(TOGETHER) {
                let (mut least, mut sums) = ([V::default(); TOGETHER], [V::default(); TOGETHER]);
                least.copy_from_slice(&kept.line(LEAST)[first..][..TOGETHER]);
                for line in squares.each_line() {
                    for (least, &square) in least.iter_mut().zip(&line[first..][..TOGETHER]) {
                        *least = least.min(square);
                    }
                }
                for (at, (sum, &least)) in (first..).zip(sums.iter_mut().zip(&least)) {
                    *sum = kept.line(SUM)[at] * exp2((least - kept.line(LEAST)[at]) * rate);
                }
                for line in squares.each_line() {
                    let line = &line[first..][..TOGETHER];
                    for ((sum, &least), &square) in sums.iter_mut().zip(&least).zip(line) {
                        *sum = *sum + exp2((least - square) * rate);
                    }
                }
                kept.line_mut(LEAST)[first..][..TOGETHER].copy_from_slice(&least);
                kept.line_mut(SUM)[first..][..TOGETHER].copy_from_slice(&sums);
            }
        },
    );
}

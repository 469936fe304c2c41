//! Gaussian kernel densities by group.
//!
//! A kernel's exponent, −r‖x − y‖², is x·2ry − r‖y‖² − r‖x‖². The last term is the same for every
//! group, and no posterior needs it. What is left takes half the arithmetic, and still tells the
//! groups apart where `x` is so far out that its distances would all round to one number.

use std::f64::consts::LN_2;

use super::{Block, POINTS};
use crate::pairwise::{Dot, fold_pairs};
use crate::runtime::math::exp2;
use crate::runtime::{Result, Run, Vector, spans};
use crate::table::{Rows, Tile};

/// The line of each row's greatest exponent so far.
const TOP: usize = 0;
/// The line of its sum of kernels, in units of the greatest, so that it cannot underflow.
const SUM: usize = 1;
/// Vectors taken together, to overlap the exponential's long chains.
const TOGETHER: usize = 4;

/// Writes, for each row of `x` and each group, ln Σ 2^(x·y + offset) over the group's rows of `y`.
/// Group `g` is the rows from `edges[g]` to `edges[g + 1]`.
pub fn log_densities<V: Vector<Scalar = f64>>(
    run: &Run,
    x: &Rows<V>,
    y: &Rows<V>,
    offsets: &[f64],
    edges: &[usize],
    out: &mut [f64],
) -> Result<()> {
    let (count, size) = (edges.len() - 1, x.tile_rows());
    let tasks = spans(0..x.len(), size).zip(out.chunks_mut(size * count));
    run.map_with(tasks, |(block, kept): &mut (Block<V>, Tile<V>), (rows, out)| {
        x.load(rows.clone(), &mut block.lanes)?;
        kept.reshape(2, rows.len())?;
        for (group, edges) in edges.windows(2).enumerate() {
            kept.line_mut(TOP).fill(V::of(f64::MIN));
            kept.line_mut(SUM).fill(V::default());
            for points in spans(edges[0]..edges[1], POINTS) {
                run.check()?;
                y.load(points.clone(), &mut block.points)?;
                fold_pairs::<V, Dot>(&block.lanes.points, &block.points.points, &mut block.folds)?;
                add_kernels(&block.folds, &offsets[points], kept);
            }
            let totals = kept.values(SUM).iter().zip(kept.values(TOP));
            for (out, (sum, top)) in out.chunks_mut(count).zip(totals) {
                out[group] = sum.ln() + top * LN_2;
            }
        }
        Ok(())
    })
    .map(drop)
}

/// Adds 2^(product + offset) for every line of `products`.
fn add_kernels<V: Vector>(products: &Tile<V>, offsets: &[f64], kept: &mut Tile<V>) {
    V::vectorize(
        #[inline(always)]
        || {
            for first in (0..products.width()).step_by(TOGETHER) {
                let (mut top, mut sums) = ([V::default(); TOGETHER], [V::default(); TOGETHER]);
                top.copy_from_slice(&kept.line(TOP)[first..][..TOGETHER]);
                for (point, &offset) in offsets.iter().enumerate() {
                    let line = &products.line(point)[first..][..TOGETHER];
                    for at in 0..TOGETHER {
                        top[at] = top[at].max(line[at] + V::of(offset));
                    }
                }
                for at in 0..TOGETHER {
                    let shrink = exp2(kept.line(TOP)[first + at] - top[at]);
                    sums[at] = kept.line(SUM)[first + at] * shrink;
                }
                for (point, &offset) in offsets.iter().enumerate() {
                    let line = &products.line(point)[first..][..TOGETHER];
                    for at in 0..TOGETHER {
                        sums[at] = sums[at] + exp2(line[at] + V::of(offset) - top[at]);
                    }
                }
                kept.line_mut(TOP)[first..][..TOGETHER].copy_from_slice(&top);
                kept.line_mut(SUM)[first..][..TOGETHER].copy_from_slice(&sums);
            }
        },
    );
}

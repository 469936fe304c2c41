//! Sums of distances by group.

use super::{Block, Distance, POINTS, finish};
use crate::runtime::{Real, Result, Run, Vector, spans};
use crate::table::{Rows, TILE_ROWS, Tile};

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

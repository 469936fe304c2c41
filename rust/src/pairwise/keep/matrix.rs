//! Every distance.

use super::{Block, Measure, POINTS};
use crate::runtime::{Result, Run, Vector, spans};
use crate::table::{Rows, TILE_ROWS};

/// Writes `convert` of the measure from each row of `x` to each row of `y`, in C order.
pub fn matrix<V: Vector, M: Measure>(
    run: &Run,
    x: &Rows<V>,
    y: &Rows<V>,
    measure: &M,
    convert: impl Fn(V) -> V + Sync,
    out: &mut [V::Scalar],
) -> Result<()> {
    let size = if x.len() > 16 * TILE_ROWS { x.tile_rows() } else { 2 * POINTS };
    let tasks = spans(0..x.len(), size).zip(out.chunks_mut(size * y.len()));
    run.map_with(tasks, |block: &mut Block<V>, (rows, out)| {
        // Finishing a few rows at a time writes each fresh page while it is still in the cache.
        for (rows, out) in spans(rows, 2 * POINTS).zip(out.chunks_mut(2 * POINTS * y.len())) {
            x.load(rows, &mut block.points)?;
            for columns in spans(0..y.len(), y.tile_rows()) {
                y.load(columns.clone(), &mut block.lanes)?;
                block.measure(run, measure)?;
                V::vectorize(
                    #[inline(always)]
                    || {
                        for (out, line) in out.chunks_mut(y.len()).zip(block.folds.each_line()) {
                            for (out, &fold) in out[columns.clone()].chunks_mut(V::LANES).zip(line)
                            {
                                convert(M::finish(fold)).store(out);
                            }
                        }
                    },
                );
            }
        }
        Ok(())
    })
    .map(drop)
}

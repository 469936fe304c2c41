//! Every distance.

use super::{Block, Distance, POINTS, finish};
use crate::runtime::{Result, Run, Vector, spans};
use crate::table::{Rows, TILE_ROWS};

/// Writes the distance from each row of `x` to each row of `y`, in C order, times both `units`,
/// whose product may be out of range.
pub fn matrix<V: Vector, D: Distance>(
    run: &Run,
    x: &Rows<V>,
    y: &Rows<V>,
    units: (f64, f64),
    out: &mut [V::Scalar],
) -> Result<()> {
    let size = if x.len() > 16 * TILE_ROWS { x.tile_rows() } else { 2 * POINTS };
    let tasks = spans(0..x.len(), size).zip(out.chunks_mut(size * y.len()));
    run.map_with(tasks, |block: &mut Block<V>, (rows, out)| {
        x.load(rows, &mut block.points)?;
        for columns in spans(0..y.len(), y.tile_rows()) {
            y.load(columns.clone(), &mut block.lanes)?;
            block.fold::<D>(run)?;
            V::vectorize(
                #[inline(always)]
                || {
                    for (out, line) in out.chunks_mut(y.len()).zip(block.folds.each_line()) {
                        for (out, &fold) in out[columns.clone()].chunks_mut(V::LANES).zip(line) {
                            (finish::<V, D>(fold) * V::of(units.0) * V::of(units.1)).store(out);
                        }
                    }
                },
            );
        }
        Ok(())
    })
    .map(drop)
}

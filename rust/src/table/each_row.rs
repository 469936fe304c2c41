//! Rows one at a time. For a wide table in C order, this saves transposing it into tiles.

use std::ops::Range;

use super::{Loaded, RowScaling, Rows};
use crate::runtime::{Result, Vector, filled, spans};

impl<V: Vector> Rows<'_, V> {
    /// Whether whole rows lie side by side, and are long enough for a loop along one to pay.
    pub(super) fn is_read_by_rows(&self) -> bool {
        self.table.column_step == 1 && self.table.columns >= 6 * V::LANES && !self.transform.partial
    }

    /// Whether each coordinate is only a value shifted and scaled.
    pub(super) fn is_only_scaled(&self) -> bool {
        self.transform.matrix.is_none() && self.transform.row_scaling == RowScaling::None
    }

    /// Calls `visit` with the number and the coordinates of each row of `span` that has weight.
    /// Missing values stay NaN.
    pub(super) fn each_row(
        &self,
        span: Range<usize>,
        mut visit: impl FnMut(usize, &[V::Scalar]),
    ) -> Result<()> {
        let (size, transform) = (self.dimensions(), self.transform);
        let in_place = self.is_read_by_rows() && self.is_only_scaled();
        let batch = if in_place { 1 } else { self.tile_rows().min(span.len()) };
        let (mut values, mut tile) = (filled(batch * size, Default::default())?, Loaded::default());
        for rows in spans(span, batch) {
            if let Some(raw) = self.table.row(rows.start).filter(|_| in_place) {
                V::vectorize(
                    #[inline(always)]
                    || {
                        let maps = transform.shift.iter().zip(&transform.scale);
                        for ((out, &value), (&shift, &scale)) in
                            values.iter_mut().zip(raw).zip(maps)
                        {
                            *out = (value - shift) * scale;
                        }
                    },
                );
            } else {
                self.load(rows.clone(), &mut tile)?;
                let points = tile.missing.as_ref().map_or(&tile.points, |missing| &missing.points);
                points.store(&mut values[..rows.len() * size]);
            }
            for (row, values) in rows.zip(values.chunks(size)) {
                if self.weight(row) > 0.0 {
                    visit(row, values);
                }
            }
        }
        Ok(())
    }
}

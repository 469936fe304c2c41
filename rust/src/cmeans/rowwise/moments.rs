//! Σ weight·x for every cluster, as a matrix product.

use crate::pairwise::{Dot, fold_panel, panels};
use crate::runtime::strided::Grid;
use crate::runtime::{Real, Result, Vector};
use crate::table::Block;

/// Blocks are added in the rows' own precision, and after this many the sum moves to `f64`.
const BLOCKS: usize = 16;

#[derive(Default)]
pub struct Moments<V> {
    /// One row per cluster or, where that would leave many lanes empty, one per column.
    totals: Block<V>,
    by_column: bool,
    columns: usize,
    blocks: usize,
}

impl<V: Vector> Moments<V> {
    pub fn start(&mut self, clusters: usize, columns: usize) -> Result<()> {
        let padded = |size: usize| size.next_multiple_of(V::LANES);
        self.by_column =
            columns < 4 * V::LANES && padded(clusters) * columns < padded(columns) * clusters;
        self.columns = columns;
        if self.by_column {
            self.totals.reshape(columns, clusters)
        } else {
            self.totals.reshape(clusters, columns)
        }
    }

    /// Adds the `points`, each with its row of `weights`.
    pub fn add(&mut self, weights: &Block<V>, points: &Block<V>, sums: &mut [f64]) {
        let (single, whole) = if self.by_column { (points, weights) } else { (weights, points) };
        let (values, depth_step) = single.scalars(0);
        let Block { stride, width, rows: count, .. } = self.totals;
        let totals = &mut self.totals.values[..];
        V::vectorize(
            #[inline(always)]
            || {
                for panel in panels::<V>(width) {
                    let vectors = Grid {
                        values: &whole.values[panel.start..],
                        row_step: 1,
                        depth_step: whole.stride,
                    };
                    fold_panel::<V, Dot>(
                        Grid { values, row_step: 1, depth_step },
                        vectors,
                        (count, panel.len(), points.rows),
                        #[inline(always)]
                        |row, sums| {
                            let totals = &mut totals[row * stride + panel.start..][..sums.len()];
                            for (total, &sum) in totals.iter_mut().zip(sums) {
                                *total = *total + sum;
                            }
                        },
                    );
                }
            },
        );
        self.blocks += 1;
        if self.blocks == BLOCKS {
            self.flush(sums);
        }
    }

    pub fn flush(&mut self, sums: &mut [f64]) {
        if std::mem::take(&mut self.blocks) == 0 {
            return;
        }
        V::vectorize(
            #[inline(always)]
            || {
                for row in 0..self.totals.rows {
                    let totals = self.totals.scalars(row).0;
                    if self.by_column {
                        sums[row..]
                            .iter_mut()
                            .step_by(self.columns)
                            .zip(totals)
                            .for_each(|(sum, total)| *sum += total.wide());
                    } else {
                        sums[row * self.columns..][..self.columns]
                            .iter_mut()
                            .zip(totals)
                            .for_each(|(sum, total)| *sum += total.wide());
                    }
                    self.totals.row_mut(row).fill(V::default());
                }
            },
        );
    }
}

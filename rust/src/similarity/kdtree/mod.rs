//! A k-d tree. It finds the nearest rows of one query at a time, with one SIMD lane per row.
//!
//! Rows are arranged so that each run of `LEAF` is compact, and so is each `FAN` of those runs,
//! and so on up. A search passes over a run whose bounding box cannot hold a nearer row. It finds
//! what the pairwise kernel finds, bit for bit, since both add up `Column::add` in the same order.

mod batch;
mod build;
mod search;

pub use batch::{BATCH, Batch, BatchTree, Classes, Norm};
pub use build::{build, order};
pub use search::KdTree;

/// Also the fewest rows that can be searched.
pub const LEAF: usize = 32;
const FAN: usize = 8;
/// Within a leaf, each run of this many rows is compact too.
const NEAR: usize = 8;

/// A table, stored column by column.
#[derive(Clone, Copy)]
pub struct ColumnMajor<'a> {
    pub values: &'a [f64],
    pub rows: usize,
}

/// The numbers in a node, which holds `FAN` bounding boxes side by side: for each column their
/// least values and their greatest, and then their lowest rows.
fn node_size(columns: usize) -> usize {
    (2 * columns + 1) * FAN
}

/// The number of cells (bounding boxes) in each level, from the leaves to the root's.
fn levels(rows: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(rows.div_ceil(LEAF)), |&cells| {
        (cells > FAN).then(|| cells.div_ceil(FAN))
    })
}

/// The numbers in all the nodes of a tree.
pub fn tree_size(rows: usize, columns: usize) -> usize {
    levels(rows).map(|cells| cells.div_ceil(FAN)).sum::<usize>() * node_size(columns)
}

/// Orders by `major` and then by `row`, without a branch.
#[inline(always)]
fn key(major: u64, row: usize) -> u128 {
    u128::from(major) << 64 | row as u128
}

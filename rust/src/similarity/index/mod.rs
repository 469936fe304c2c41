//! The nearest rows of one query at a time, with a SIMD lane for each row searched.
//!
//! Rows are arranged so that each run of `LEAF` is compact, and so is each `FAN` of those runs,
//! and so on up. A search passes over a run whose box cannot hold a nearer row. It finds what the
//! pairwise kernel finds, bit for bit, since both add up `Column::add` in the same order.

mod arrange;
mod search;

pub use arrange::arrange;
pub use search::Index;

/// Also the fewest rows that can be searched.
pub const LEAF: usize = 32;
const FAN: usize = 8;

/// A table, a column after another.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub values: &'a [f64],
    pub rows: usize,
}

/// The numbers in a node, which holds `FAN` boxes side by side: for each column their least
/// values and their greatest, and then their lowest rows.
fn node_size(columns: usize) -> usize {
    (2 * columns + 1) * FAN
}

/// The number of boxes in each level, from the leaves to the root's.
fn levels(rows: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(rows.div_ceil(LEAF)), |&boxes| {
        (boxes > FAN).then(|| boxes.div_ceil(FAN))
    })
}

/// Orders by `major` and then by `row`, without a branch.
#[inline(always)]
fn key(major: u64, row: usize) -> u128 {
    u128::from(major) << 64 | row as u128
}

//! Ordering the rows as a k-d tree does, and finding the bounding box of each node.

use super::{ColumnMajor, FAN, LEAF, NEAR, key, levels, node_size, tree_size};
use crate::runtime::{Result, Run, filled, spans};
use crate::similarity::Column;

/// Pairs of rows by which a column's spread is judged.
const SAMPLED: usize = 32;
/// The rows in one thread's share: those of a whole number of nodes.
pub(super) const SHARE: usize = 16 * FAN * LEAF;

/// The rows in their new order, and the nodes of all levels, the leaves' first.
pub fn build(run: &Run, table: ColumnMajor, columns: &[Column]) -> Result<(Vec<usize>, Vec<f64>)> {
    let order = order(run, table, columns)?;
    let nodes = enclose(run, table, columns.len(), &order)?;
    Ok((order, nodes))
}

pub fn order(run: &Run, table: ColumnMajor, columns: &[Column]) -> Result<Vec<usize>> {
    let mut keys = filled(table.rows, 0)?;
    keys.iter_mut().zip(0..).for_each(|(key, row)| *key = row);
    split(run, table, columns, &mut keys)?;
    let mut order = filled(table.rows, 0)?;
    order.iter_mut().zip(keys).for_each(|(row, key)| *row = key as usize);
    Ok(order)
}

/// Equal values are split by row, so that a search can pass over the later ones of a tie.
fn split(run: &Run, table: ColumnMajor, columns: &[Column], keys: &mut [u128]) -> Result<()> {
    if keys.len() <= NEAR {
        return Ok(());
    }
    run.check()?;
    let line = widest(table, columns, keys);
    for held in keys.iter_mut() {
        let (row, bits) = (*held as usize, line[*held as usize].to_bits());
        // These bits have the order of the floats.
        *held = key(bits ^ ((bits.cast_signed() >> 63).cast_unsigned() | 1 << 63), row);
    }
    let middle = keys.len().next_power_of_two() / 2;
    keys.select_nth_unstable(middle);
    let halves: [_; 2] = keys.split_at_mut(middle).into();
    let split = |half| split(run, table, columns, half);
    if middle < 1 << 12 {
        halves.into_iter().try_for_each(split)
    } else {
        run.map(halves, split).map(drop)
    }
}

/// The values of the column that adds most to the distances among these rows.
fn widest<'a>(table: ColumnMajor<'a>, columns: &[Column], keys: &[u128]) -> &'a [f64] {
    // Uneven steps, which no grid falls in with.
    let sample: [usize; SAMPLED + 1] = std::array::from_fn(|turn| {
        let share = ((turn * turn) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        keys[((u128::from(share) * keys.len() as u128) >> 64) as usize] as usize
    });
    let mut best = (f64::NEG_INFINITY, table.values);
    for (line, column) in table.values.chunks_exact(table.rows).zip(columns) {
        let spread =
            sample.windows(2).map(|pair| column.spread(line[pair[0]], line[pair[1]])).sum();
        if spread > best.0 {
            best = (spread, line);
        }
    }
    best.1
}

pub(super) fn enclose(
    run: &Run,
    table: ColumnMajor,
    columns: usize,
    order: &[usize],
) -> Result<Vec<f64>> {
    let size = node_size(columns);
    let mut nodes = filled(tree_size(table.rows, columns), 0.0)?;
    // Boxes are numbered through all levels; a node's parts alternate, least and greatest.
    let at = |number: usize, part: usize| number / FAN * size + part * FAN + number % FAN;
    let shares = nodes.chunks_mut(SHARE / LEAF / FAN * size).zip(order.chunks(SHARE));
    run.map(shares, |(nodes, rows)| {
        for (leaf, rows) in rows.chunks(LEAF).enumerate() {
            run.check()?;
            for (column, line) in table.values.chunks_exact(table.rows).enumerate() {
                let widen = |(low, high): (f64, f64), &row: &usize| {
                    (low.min(line[row]), high.max(line[row]))
                };
                (nodes[at(leaf, 2 * column)], nodes[at(leaf, 2 * column + 1)]) =
                    rows.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen);
            }
            nodes[at(leaf, 2 * columns)] =
                rows.iter().fold(usize::MAX, |low, &row| low.min(row)) as f64;
        }
        Ok(())
    })?;
    let mut first = 0;
    for cells in levels(table.rows).filter(|&cells| cells > FAN) {
        let above = first + cells.next_multiple_of(FAN);
        for (parent, children) in (above..).zip(spans(first..first + cells, FAN)) {
            for part in 0..=2 * columns {
                let values = nodes[at(children.start, part)..][..children.len()].iter().copied();
                let extreme = if part.is_multiple_of(2) { f64::min } else { f64::max };
                nodes[at(parent, part)] = values.reduce(extreme).unwrap_or_default();
            }
        }
        first = above;
    }
    Ok(nodes)
}

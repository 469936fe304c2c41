//! Rows to which only some classes matter, each with a list of those.

use std::ops::Range;

use super::batch::Batch;
use crate::cmeans::sums::add_row;
use crate::cmeans::{Part, Rule, Sums};
use crate::runtime::{Real, Result, Vector};
use crate::table::{Block, Tile};

/// A lane is a row, unless the lists are `LONG` enough to fill vectors of their own.
#[derive(Default)]
pub struct Listed<V, const LONG: bool> {
    batch: Batch<V>,
    /// Each row's part of `entries`, which are classes and squared distances.
    lists: Vec<Range<usize>>,
    entries: Vec<(u32, f64)>,
}

impl<V: Vector, const LONG: bool> Listed<V, LONG> {
    const LANES_PER_ROW: usize = if LONG { V::LANES } else { 1 };

    #[inline(always)]
    pub fn push(&mut self, row: usize, entries: impl Iterator<Item = (u32, f64)>) {
        let first = self.entries.len();
        self.entries.extend(entries);
        self.lists.push(first..self.entries.len());
        self.batch.rows.push(row);
    }

    /// The line and the lane of an entry.
    #[inline(always)]
    fn cell(list: usize, slot: usize) -> (usize, usize) {
        (slot / Self::LANES_PER_ROW, list * Self::LANES_PER_ROW + slot % Self::LANES_PER_ROW)
    }

    /// Puts the `value` of each entry in its cell.
    #[inline(always)]
    fn write(
        lists: &[Range<usize>],
        entries: &[(u32, f64)],
        cells: &mut Tile<V>,
        value: impl Fn((u32, f64)) -> f64,
    ) {
        for (list, part) in lists.iter().enumerate() {
            for (slot, &entry) in entries[part.clone()].iter().enumerate() {
                let (line, lane) = Self::cell(list, slot);
                bytemuck::cast_slice_mut(cells.line_mut(line))[lane] = V::Scalar::of(value(entry));
            }
        }
    }

    /// Adds the rows to `sums` and forgets them. Returns their weight.
    pub fn add(&mut self, rule: &Rule, block: &Block<V>, sums: &mut Sums) -> Result<f64> {
        let Self { batch, lists, entries } = self;
        let Some(most) = lists.iter().map(Range::len).max() else { return Ok(0.0) };
        batch.partition.lanes_are_classes = LONG;
        let shares = &mut batch.partition.shares;
        shares.reshape(most.div_ceil(Self::LANES_PER_ROW), lists.len() * Self::LANES_PER_ROW)?;
        V::vectorize(
            #[inline(always)]
            || {
                shares.each_line_mut().for_each(|line| line.fill(V::of(f64::INFINITY)));
                Self::write(lists, entries, shares, |(_, distance)| distance);
            },
        );
        if let scales @ [_, ..] = rule.membership.rule().scales() {
            let cells = batch.partition.clear_scales()?;
            Self::write(lists, entries, cells, |(class, _)| {
                scales.get(class as usize).copied().unwrap_or(0.0)
            });
        }
        batch.apply(rule, block, sums)?;
        batch.partition.discard_sums();
        let [moments, coverage] = sums.center_parts();
        let [mass, scatter, typical_mass, moments, coverage] =
            sums.parts_mut([Part::Mass, Part::Scatter, Part::TypicalMass, moments, coverage]);
        let (columns, mut total) = (block.columns, 0.0);
        V::vectorize(
            #[inline(always)]
            || {
                for (list, (part, row)) in lists.drain(..).zip(batch.rows.drain(..)).enumerate() {
                    total += block.weights[row];
                    for (slot, &(class, distance)) in entries[part].iter().enumerate() {
                        let ((line, lane), class) = (Self::cell(list, slot), class as usize);
                        let weight = batch.partition.weights.values(line)[lane].wide();
                        mass[class] += weight;
                        scatter[class] += weight * distance;
                        let weight = batch.partition.center_weights().values(line)[lane].wide();
                        if let Some(mass) = typical_mass.get_mut(class) {
                            *mass += weight;
                        }
                        // The noise class has no centre.
                        let center = class * columns..(class + 1) * columns;
                        if let Some(moments) = moments.get_mut(center.clone()) {
                            add_row(
                                block.scalars(row).0,
                                weight,
                                moments,
                                coverage.get_mut(center),
                            );
                        }
                    }
                }
            },
        );
        entries.clear();
        Ok(total)
    }
}

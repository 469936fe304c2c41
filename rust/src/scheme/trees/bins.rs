//! From values to codes, in two steps so that the costly one serves every member.
//!
//! A value's *slot* is its category, or its place among the merged cuts of all members. A member
//! turns slots into codes.

use std::ops::Range;

use num_traits::{AsPrimitive, PrimInt};

use super::{CUTS, MISSING, NO_SLOT};
use crate::runtime::simd::with_vector;
use crate::runtime::{Real, Result, Run, Vector, spans};
use crate::table::Table;

/// Rows whose values stay in the nearest cache while one feature after another is read.
pub(super) const BLOCK: usize = 128;

/// Python's `Bins`, which describes the arrays.
#[derive(Clone, Copy)]
pub struct Bins<'a> {
    pub nominal: &'a [bool],
    pub spans: &'a [usize],
    pub edges: &'a [f64],
    pub cuts: &'a [i32],
    pub groups: &'a [u8],
    pub fills: &'a [u8],
    pub members: usize,
    pub classes: usize,
}

impl<'a> Bins<'a> {
    pub fn features(&self) -> usize {
        self.nominal.len()
    }

    fn span(&self, feature: usize) -> Range<usize> {
        self.spans[2 * feature]..self.spans[2 * feature + 1]
    }

    /// The code of each category.
    pub(super) fn groups(&self, member: usize, feature: usize) -> &'a [u8] {
        let span = self.span(feature);
        &self.groups[span.start * self.members + member * span.len()..][..span.len()]
    }

    /// The code that a missing training value of each class takes, and then the median code.
    pub(super) fn fills(&self, member: usize, feature: usize) -> &'a [u8] {
        let width = self.classes + 1;
        &self.fills[(feature * self.members + member) * width..][..width]
    }

    /// Writes the slots of one feature, from row `first` on.
    pub(super) fn place<T: Real>(
        &self,
        x: Table<T>,
        feature: usize,
        first: usize,
        out: &mut [i32],
    ) {
        if self.nominal[feature] {
            let groups = self.groups(0, feature);
            for (row, slot) in (first..).zip(out) {
                let value = x.at(row, feature).wide();
                let seen = groups.get(value as usize).is_some_and(|&code| code != MISSING);
                *slot = if seen && !value.is_nan() { value as i32 } else { NO_SLOT };
            }
            return;
        }
        let (edges, mut values) = (&self.edges[self.span(feature)], [0.0; BLOCK]);
        for (start, out) in (first..).step_by(BLOCK).zip(out.chunks_mut(BLOCK)) {
            for (value, row) in values.iter_mut().zip(start..start + out.len()) {
                *value = x.at(row, feature).wide();
            }
            if edges.len() <= CUTS + 1 {
                count_edges(edges, &values, out);
            } else {
                search_edges(edges, &values, out);
            }
        }
    }

    /// Writes the slots of the whole table, a feature after another.
    pub fn place_all<T: Real>(&self, run: &Run, x: Table<T>, out: &mut [i32]) -> Result<()> {
        let columns = out.chunks_mut(x.rows).enumerate();
        run.map(columns, |(feature, out)| {
            spans(0..x.rows, 1 << 16).try_for_each(|rows| {
                self.place(x, feature, rows.start, &mut out[rows]);
                run.check()
            })
        })
        .map(drop)
    }

    pub(super) fn encode(&self, member: usize, feature: usize, slots: &[i32], codes: &mut [u8]) {
        if self.nominal[feature] {
            let groups = self.groups(member, feature);
            for (code, &slot) in codes.iter_mut().zip(slots) {
                *code = groups.get(slot as usize).copied().unwrap_or(MISSING);
            }
            return;
        }
        let start = (feature * self.members + member) * CUTS;
        let cuts: [i32; CUTS] = std::array::from_fn(|index| self.cuts[start + index]);
        if self.span(feature).len() < i16::MAX as usize {
            count_cuts(cuts, slots, codes, |slot| slot as i16);
        } else {
            count_cuts(cuts, slots, codes, |slot| slot);
        }
    }
}

/// How many `cuts` lie below each slot. They are compared in the `narrow` type, which has more lanes.
fn count_cuts<T: PrimInt + AsPrimitive<u8>>(
    cuts: [i32; CUTS],
    slots: &[i32],
    codes: &mut [u8],
    narrow: impl Fn(i32) -> T,
) {
    let cuts = cuts.map(|cut| num_traits::cast(cut).unwrap_or(T::max_value() - T::one()));
    // The sign of a difference is a shift, where a comparison would need a mask.
    let sign = |value: T| value.unsigned_shr(8 * size_of::<T>() as u32 - 1);
    let mut narrowed = [T::zero(); 4 * BLOCK];
    with_vector!(F64, |V| V::vectorize(
        #[inline(always)]
        || {
            for (codes, slots) in codes.chunks_mut(narrowed.len()).zip(slots.chunks(narrowed.len()))
            {
                let narrowed = &mut narrowed[..slots.len()];
                narrowed.iter_mut().zip(slots).for_each(|(out, &slot)| *out = narrow(slot));
                for (code, &slot) in codes.iter_mut().zip(&*narrowed) {
                    let mut passed = sign(slot) * narrow(MISSING.into());
                    for cut in cuts {
                        passed = passed + sign(cut - slot);
                    }
                    *code = passed.as_();
                }
            }
        }
    ));
}

/// Slots among few edges, by comparing with them all. The last is infinity, so no value passes it.
fn count_edges(edges: &[f64], values: &[f64; BLOCK], out: &mut [i32]) {
    let edges: [f64; CUTS] = std::array::from_fn(|index| edges[index.min(edges.len() - 1)]);
    with_vector!(F64, |V| V::vectorize(
        #[inline(always)]
        || {
            for (slot, &value) in out.iter_mut().zip(values) {
                let mut passed = i64::from(value.is_nan()) * i64::from(NO_SLOT);
                for edge in edges {
                    passed += i64::from(edge < value);
                }
                *slot = passed as i32;
            }
        }
    ));
}

/// As `count_edges`, by bisection.
fn search_edges(edges: &[f64], values: &[f64; BLOCK], out: &mut [i32]) {
    /// Searches that advance together, so that their loads overlap.
    const BATCH: usize = 8;
    for (values, out) in values.as_chunks::<BATCH>().0.iter().zip(out.chunks_mut(BATCH)) {
        let (mut places, mut size) = ([0; BATCH], edges.len());
        while size > 1 {
            let half = size / 2;
            for (place, &value) in places.iter_mut().zip(values) {
                let past = edges[*place + half - 1] < value;
                *place = std::hint::select_unpredictable(past, *place + half, *place);
            }
            size -= half;
        }
        for ((slot, place), value) in out.iter_mut().zip(places).zip(values) {
            *slot = if value.is_nan() { NO_SLOT } else { place as i32 };
        }
    }
}

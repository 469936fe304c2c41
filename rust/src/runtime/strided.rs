//! Moving values between rows and lanes, with one bounds check for a whole block.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::Vector;

pub const MOST_LANES: usize = 16;

/// Hints that `values[index]` will be read soon. An index past the end is harmless.
#[inline(always)]
pub fn prefetch<T>(values: &[T], index: usize) {
    let address = values.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults or reads.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    let _ = address;
}

/// `count` vectors made of every `step`-th value.
#[inline(always)]
pub fn gather<V: Vector>(
    values: &[V::Scalar],
    step: usize,
    count: usize,
) -> impl Iterator<Item = V> {
    assert!(count == 0 || step.saturating_mul(count.saturating_mul(V::LANES) - 1) < values.len());
    (0..count).map(
        #[inline(always)]
        move |vector| {
            // SAFETY: the assertion covers the last lane of the last vector, and so every lane.
            V::from_fn(|lane| unsafe { *values.get_unchecked((vector * V::LANES + lane) * step) })
        },
    )
}

/// Spreads the prefetching of `values` over the steps of other work, which then hides it.
#[derive(Default)]
pub struct Prefetcher<'a, T> {
    values: &'a [T],
    step: usize,
}

impl<'a, T> Prefetcher<'a, T> {
    pub fn new(values: &'a [T], steps: usize) -> Self {
        Self { values, step: values.len().div_ceil(steps.max(1)).next_multiple_of(Self::LINE) }
    }

    const LINE: usize = 64 / size_of::<T>();

    #[inline(always)]
    pub fn advance(&mut self) {
        let (now, later) = self.values.split_at(self.step.min(self.values.len()));
        (0..now.len()).step_by(Self::LINE).for_each(|index| prefetch(now, index));
        self.values = later;
    }
}

/// Lines that lie end to end. Their place in the slice is checked once, for many walks down them.
#[derive(Clone, Copy)]
pub struct Lines<S> {
    values: S,
    length: usize,
    count: usize,
}

/// The same `N` values of each line, which `Lines` has checked to exist.
pub struct Groups<R, T> {
    next: *const T,
    length: usize,
    left: usize,
    borrow: PhantomData<R>,
}

impl<R, T> Groups<R, T> {
    #[inline(always)]
    fn new<const N: usize>(values: *const T, first: usize, length: usize, left: usize) -> Self {
        assert!(first <= length && N <= length - first);
        Self { next: values.wrapping_add(first), length, left, borrow: PhantomData }
    }

    #[inline(always)]
    fn step(&mut self) -> Option<*const T> {
        let group = self.next;
        (self.left, self.next) = (self.left.checked_sub(1)?, group.wrapping_add(self.length));
        Some(group)
    }
}

impl<'a, T, const N: usize> Iterator for Groups<&'a [T; N], T> {
    type Item = &'a [T; N];

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: the borrowed slice holds every line, and a line holds the group.
        Some(unsafe { NonNull::new_unchecked(self.step()?.cast_mut()).cast().as_ref() })
    }
}

impl<'a, T, const N: usize> Iterator for Groups<&'a mut [T; N], T> {
    type Item = &'a mut [T; N];

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: likewise, of a mutable slice. Groups do not overlap, and each is given out once.
        Some(unsafe { NonNull::new_unchecked(self.step()?.cast_mut()).cast().as_mut() })
    }
}

impl<'a, T> Lines<&'a [T]> {
    #[inline(always)]
    pub fn new(values: &'a [T], length: usize, count: usize) -> Self {
        Self { values: &values[..length.saturating_mul(count)], length, count }
    }

    #[inline(always)]
    pub fn skip(self, lines: usize) -> Self {
        Self::new(&self.values[lines * self.length..], self.length, self.count - lines)
    }

    /// The `N` values from `first` on, of each line.
    #[inline(always)]
    pub fn groups<const N: usize>(self, first: usize) -> Groups<&'a [T; N], T> {
        Groups::new::<N>(self.values.as_ptr(), first, self.length, self.count)
    }
}

impl<'a, T> Lines<&'a mut [T]> {
    #[inline(always)]
    pub fn new_mut(values: &'a mut [T], length: usize, count: usize) -> Self {
        Self { values: &mut values[..length.saturating_mul(count)], length, count }
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Lines<&mut [T]> {
        Lines { values: self.values, length: self.length, count: self.count }
    }

    #[inline(always)]
    pub fn groups<const N: usize>(self, first: usize) -> Groups<&'a mut [T; N], T> {
        Groups::new::<N>(self.values.as_mut_ptr(), first, self.length, self.count)
    }
}

/// A matrix in a slice.
#[derive(Clone, Copy)]
pub struct Grid<'a, T> {
    pub values: &'a [T],
    pub row_step: usize,
    pub depth_step: usize,
}

impl<T: Copy> Grid<'_, T> {
    #[inline(always)]
    pub fn skip_rows(self, rows: usize) -> Self {
        Self { values: &self.values[rows * self.row_step..], ..self }
    }

    #[inline(always)]
    fn holds(&self, rows: usize, depth: usize) -> bool {
        let last = (rows - 1).saturating_mul(self.row_step);
        depth == 0
            || last.saturating_add((depth - 1).saturating_mul(self.depth_step)) < self.values.len()
    }
}

/// Folds `depth` pairs for each of the first rows of `scalars` with each of the first of `vectors`.
#[inline(always)]
pub fn fold_grids<V: Vector, const SCALARS: usize, const VECTORS: usize>(
    scalars: Grid<V::Scalar>,
    vectors: Grid<V>,
    depth: usize,
    step: impl Fn(V, V, V) -> V,
) -> [[V; VECTORS]; SCALARS] {
    assert!(scalars.holds(SCALARS, depth) && vectors.holds(VECTORS, depth));
    let mut totals = [[V::default(); VECTORS]; SCALARS];
    for at in 0..depth {
        for (row, totals) in totals.iter_mut().enumerate() {
            // SAFETY: the assertion covers the last row at the last depth, and so every entry.
            let scalar = unsafe {
                *scalars.values.get_unchecked(row * scalars.row_step + at * scalars.depth_step)
            };
            for (row, total) in totals.iter_mut().enumerate() {
                // SAFETY: likewise.
                let vector = unsafe {
                    *vectors.values.get_unchecked(row * vectors.row_step + at * vectors.depth_step)
                };
                *total = step(*total, vector, V::splat(scalar));
            }
        }
    }
    totals
}

/// One vector from each of `V::LANES` rows, `step` apart, prefetching `ahead` of each.
#[inline(always)]
pub fn load_square<V: Vector>(values: &[V::Scalar], step: usize, ahead: usize) -> [V; MOST_LANES] {
    assert!(step.saturating_mul(V::LANES - 1).saturating_add(V::LANES) <= values.len());
    let mut square = [V::default(); MOST_LANES];
    for (row, vector) in square[..V::LANES].iter_mut().enumerate() {
        prefetch(values, row * step + ahead);
        // SAFETY: the assertion covers the last row, and so every row.
        *vector = V::load(unsafe { values.get_unchecked(row * step..row * step + V::LANES) });
    }
    square
}

/// Stores the square's columns, `stride` apart.
#[inline(always)]
pub fn store_transposed<V: Vector>(mut square: [V; MOST_LANES], out: &mut [V], stride: usize) {
    assert!(stride.saturating_mul(V::LANES - 1) < out.len());
    swap_corners::<V, 1>(&mut square);
    swap_corners::<V, 2>(&mut square);
    swap_corners::<V, 4>(&mut square);
    swap_corners::<V, 8>(&mut square);
    for (column, &vector) in square[..V::LANES].iter().enumerate() {
        // SAFETY: the assertion covers the last column, and so every column.
        unsafe { *out.get_unchecked_mut(column * stride) = vector };
    }
}

/// In every block of twice `SIZE`, swaps the two corners off its diagonal. pulp has no portable
/// shuffles; the compiler makes them of these copies.
#[inline(always)]
fn swap_corners<V: Vector, const SIZE: usize>(square: &mut [V; MOST_LANES]) {
    if SIZE < V::LANES {
        for pair in 0..V::LANES / 2 {
            let row = pair / SIZE * 2 * SIZE + pair % SIZE;
            let (upper, lower) = (square[row], square[row + SIZE]);
            let (upper, lower) = (upper.lanes(), lower.lanes());
            square[row] =
                V::from_fn(|lane| if lane & SIZE == 0 { upper[lane] } else { lower[lane ^ SIZE] });
            square[row + SIZE] =
                V::from_fn(|lane| if lane & SIZE == 0 { upper[lane ^ SIZE] } else { lower[lane] });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Real;
    use crate::runtime::simd::with_vector;

    fn check_transposition<V: Vector>() {
        let step = V::LANES + 3;
        let values: Vec<_> = (0..step * V::LANES).map(|at| V::Scalar::of(at as f64)).collect();
        let mut columns = vec![V::default(); V::LANES];
        store_transposed(load_square::<V>(&values, step, 1 << 20), &mut columns, 1);
        for (column, vector) in columns.iter().enumerate() {
            let expected: Vec<_> = values[column..].iter().copied().step_by(step).collect();
            assert_eq!(vector.lanes(), expected);
            assert_eq!(gather::<V>(&values[column..], step, 1).next().unwrap().lanes(), expected);
        }
    }

    #[test]
    fn transposing_and_gathering_both_give_the_columns() {
        with_vector!(F64, |V| check_transposition::<V>());
        with_vector!(F32, |V| check_transposition::<V>());
    }

    #[test]
    fn groups_lie_at_the_same_place_in_each_line() {
        let mut values = [0, 1, 2, 3, 4, 5];
        Lines::new_mut(&mut values, 3, 2).groups::<2>(1).for_each(|group| group.reverse());
        assert!(Lines::new(&values, 3, 2).groups::<2>(0).eq(&[[0, 2], [3, 5]]));
    }

    #[test]
    #[should_panic(expected = "assertion failed")]
    fn a_group_past_the_end_of_its_line_is_refused() {
        Lines::new(&[0; 9], 3, 2).groups::<2>(2).count();
    }

    #[test]
    #[should_panic(expected = "assertion failed")]
    fn gathering_past_the_end_is_refused() {
        with_vector!(F64, |V| gather::<V>(&[0.0; 4], 4, 2).count());
    }
}

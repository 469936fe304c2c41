//! The distances between rows.

use super::{Fold, fold_pairs};
use crate::runtime::{Result, Vector};
use crate::table::Tile;

/// A fold whose order is the distance's, so that the root is taken only of what is kept.
pub trait Distance: Fold + Default {
    const ROOTED: bool = false;
}

/// What is measured between rows: a `Distance`, or something with settings of its own.
pub trait Measure: Sync {
    /// As `fold_pairs`.
    fn between<V: Vector>(
        &self,
        lanes: &Tile<V>,
        points: &Tile<V>,
        out: &mut Tile<V>,
    ) -> Result<()>;

    /// The measure of a fold, which has the same order.
    #[inline(always)]
    fn finish<V: Vector>(fold: V) -> V {
        fold
    }
}

impl<D: Distance> Measure for D {
    fn between<V: Vector>(
        &self,
        lanes: &Tile<V>,
        points: &Tile<V>,
        out: &mut Tile<V>,
    ) -> Result<()> {
        fold_pairs::<V, D>(lanes, points, out)
    }

    #[inline(always)]
    fn finish<V: Vector>(fold: V) -> V {
        if D::ROOTED { fold.sqrt() } else { fold }
    }
}

#[derive(Default)]
pub struct Squares<const ROOTED: bool>;
pub type Euclidean = Squares<true>;
pub type SquaredEuclidean = Squares<false>;

impl<const ROOTED: bool> Fold for Squares<ROOTED> {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        let gap = lane - point;
        gap.mul_add(gap, total)
    }
}

impl<const ROOTED: bool> Distance for Squares<ROOTED> {
    const ROOTED: bool = ROOTED;
}

#[derive(Default)]
pub struct Manhattan;

impl Fold for Manhattan {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        total + (lane - point).abs()
    }
}

impl Distance for Manhattan {}

#[derive(Default)]
pub struct Chebyshev;

impl Fold for Chebyshev {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        total.max((lane - point).abs())
    }
}

impl Distance for Chebyshev {}

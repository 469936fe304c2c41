//! The distances between rows.

use super::Fold;
use crate::runtime::Vector;

/// A fold whose order is the distance's, so that the root is taken only of what is kept.
pub trait Distance: Fold {
    const ROOTED: bool = false;
}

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

pub struct Manhattan;

impl Fold for Manhattan {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        total + (lane - point).abs()
    }
}

impl Distance for Manhattan {}

pub struct Chebyshev;

impl Fold for Chebyshev {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        total.max((lane - point).abs())
    }
}

impl Distance for Chebyshev {}

//! The Euclidean distances of a block of pairs, with and without missing values.

use crate::pairwise::{Dot, Fold, SquaredEuclidean};
use crate::runtime::Vector;
use crate::table::Tile;

pub const POINTS: usize = 4;
/// A squared distance under this share of a squared norm has lost too many digits to keep.
const CANCELLED: f64 = 1e-5;

type Pairs<V, const GROUP: usize> = [[V; GROUP]; POINTS];

/// Runs `$body` for each point and each of `$group` vectors. A block stays in the registers only
/// if every index into it is a constant, which loops do not guarantee.
macro_rules! each_pair {
    ($group:ident, |$point:ident, $at:ident| $body:expr) => {
        each_pair!(@each $point below POINTS, each_pair!(@each $at below $group, $body))
    };
    (@each $index:ident below $end:ident, $body:expr) => {
        each_pair!(@each $index below $end, $body, 0 1 2 3)
    };
    (@each $index:ident below $end:ident, $body:expr, $($value:literal)*) => {{
        const { assert!($end <= 4) };
        $(if $value < $end {
            let $index = $value % $end;
            $body;
        })*
    }};
}
pub(super) use each_pair;

/// A group of vectors of `lanes`, from `vector` on, and a few rows. Norms are squared.
pub struct Block<'a, V> {
    pub lanes: &'a Tile<V>,
    pub lane_norms: &'a [V],
    pub vector: usize,
    pub points: [&'a [f64]; POINTS],
    pub point_norms: [f64; POINTS],
}

impl<V: Vector<Scalar = f64>> Block<'_, V> {
    #[inline(always)]
    fn fold<F: Fold, const GROUP: usize>(&self) -> Pairs<V, GROUP> {
        let mut totals = [[V::default(); GROUP]; POINTS];
        let columns = self.lanes.lines();
        let [a, b, c, d] = self.points;
        let points = [&a[..columns], &b[..columns], &c[..columns], &d[..columns]];
        let (mut lines, mut column) = (self.lanes.each_line(), 0);
        while column < columns {
            let Some(line) = lines.next() else { break };
            let lanes = &line[self.vector..][..GROUP];
            each_pair!(GROUP, |point, at| {
                let value = V::splat(points[point][column]);
                totals[point][at] = F::step(totals[point][at], lanes[at], value);
            });
            column += 1;
        }
        totals
    }
}

#[inline(always)]
fn roots<V: Vector, const GROUP: usize>(mut squares: Pairs<V, GROUP>) -> Pairs<V, GROUP> {
    each_pair!(GROUP, |point, at| squares[point][at] = squares[point][at].sqrt());
    squares
}

pub trait Measure {
    fn of<V: Vector<Scalar = f64>, const GROUP: usize>(block: &Block<V>) -> Pairs<V, GROUP>;
}

/// From the differences: for narrow tables.
pub struct Direct;

impl Measure for Direct {
    #[inline(always)]
    fn of<V: Vector<Scalar = f64>, const GROUP: usize>(block: &Block<V>) -> Pairs<V, GROUP> {
        roots(block.fold::<SquaredEuclidean, GROUP>())
    }
}

/// From ‖x‖² − 2x·y + ‖y‖², which is half the work, unless those terms nearly cancel.
pub struct Expanded;

impl Measure for Expanded {
    #[inline(always)]
    fn of<V: Vector<Scalar = f64>, const GROUP: usize>(block: &Block<V>) -> Pairs<V, GROUP> {
        let mut squares = block.fold::<Dot, GROUP>();
        let (norms, mut margin) = (&block.lane_norms[block.vector..][..GROUP], V::default());
        let mut least = [V::of(f64::MAX); GROUP];
        each_pair!(GROUP, |point, at| {
            let both = norms[at] + V::splat(block.point_norms[point]);
            squares[point][at] = squares[point][at].mul_add(V::of(-2.0), both);
            least[at] = least[at].min(squares[point][at]);
            if point == POINTS - 1 {
                margin = margin.min(norms[at].mul_add(V::of(-CANCELLED), least[at]));
            }
        });
        if V::any(margin.less(V::default())) {
            squares = block.fold::<SquaredEuclidean, GROUP>();
        }
        roots(squares)
    }
}

/// Over the columns in which neither row is NaN, scaled up to all; zero if there is none.
pub struct Partial;

impl Measure for Partial {
    #[inline(always)]
    fn of<V: Vector<Scalar = f64>, const GROUP: usize>(block: &Block<V>) -> Pairs<V, GROUP> {
        let mut squares = block.fold::<SharedSquares, GROUP>();
        let shared = block.fold::<SharedColumns, GROUP>();
        let columns = V::of(block.lanes.lines() as f64);
        each_pair!(GROUP, |point, at| {
            squares[point][at] = squares[point][at] * columns / shared[point][at].max(V::of(1.0));
        });
        roots(squares)
    }
}

/// One for a pair that has a `Partial` distance, else zero.
pub struct Comparable;

impl Measure for Comparable {
    #[inline(always)]
    fn of<V: Vector<Scalar = f64>, const GROUP: usize>(block: &Block<V>) -> Pairs<V, GROUP> {
        let mut shared = block.fold::<SharedColumns, GROUP>();
        each_pair!(GROUP, |point, at| shared[point][at] = shared[point][at].min(V::of(1.0)));
        shared
    }
}

struct SharedSquares;

impl Fold for SharedSquares {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        let gap = lane - point;
        V::select(gap.equals(gap), gap.mul_add(gap, total), total)
    }
}

struct SharedColumns;

impl Fold for SharedColumns {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        let one_if_known = V::select(point.equals(point), V::of(1.0), V::default());
        V::select(lane.equals(lane), total + one_if_known, total)
    }
}

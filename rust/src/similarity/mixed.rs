//! One less the similarity: a weighted sum of the columns' distances.

use crate::pairwise::{Cells, ColumnFold, Measure, fold_columns};
use crate::runtime::{Result, Vector};
use crate::table::Tile;

/// A missing value is far above this, and any other value far below it in size.
const MISSING_ABOVE: f64 = 1e220;

/// The cheapest rule that is right for a column. Where two are right they give the same bits.
#[derive(Clone, Copy)]
enum Rule {
    Plain,
    Capped,
    WithMissing,
}

/// A column adds `factor` times its gap to the distance. Subtracting before scaling leaves equal
/// differences equal, and so ties tied.
#[derive(Clone, Copy)]
pub struct Column {
    pub factor: f64,
    cap: f64,
    missing_gap: f64,
    rule: Rule,
}

impl Column {
    /// Gaps stop at `cap`, which is infinite if none exceeds it; a cap of 1 on whole codes makes
    /// the column nominal. `missing_gap` is the gap to a missing value, or NaN if none is missing.
    pub fn new(factor: f64, cap: f64, missing_gap: f64) -> Self {
        let rule = match (missing_gap.is_nan(), cap.is_finite()) {
            (false, _) => Rule::WithMissing,
            (true, true) => Rule::Capped,
            (true, false) => Rule::Plain,
        };
        Self { factor, cap, missing_gap, rule }
    }

    #[inline(always)]
    pub fn gap<V: Vector>(&self, lane: V, point: V) -> V {
        match self.rule {
            Rule::Plain => (lane - point).abs(),
            Rule::Capped => (lane - point).abs().min(V::of(self.cap)),
            Rule::WithMissing => {
                // Mirroring a missing point puts it far from a missing lane too.
                let limit = V::of(MISSING_ABOVE);
                let gap = (lane - V::select(point.less(limit), point, V::default() - point)).abs();
                V::select(gap.less(limit), gap.min(V::of(self.cap)), V::of(self.missing_gap))
            }
        }
    }

    /// No value from `low` to `high` has a smaller `gap`. Rounding keeps that order.
    #[inline(always)]
    pub fn least_gap<V: Vector>(&self, low: V, high: V, point: V) -> V {
        let gap = self.gap(point.max(low).min(high), point);
        // If any of the values is missing, `high` is.
        if matches!(self.rule, Rule::WithMissing) { gap.min(self.gap(high, point)) } else { gap }
    }

    #[inline(always)]
    pub fn add<V: Vector>(&self, total: V, gap: V) -> V {
        gap.mul_add(V::of(self.factor), total)
    }

    #[inline(always)]
    fn add_to<V: Vector, const GROUP: usize, const POINTS: usize>(
        self,
        cells: &mut Cells<V, GROUP, POINTS>,
    ) {
        cells.update(
            #[inline(always)]
            |total, lane, point| self.add(total, self.gap(lane, point)),
        );
    }

    /// The part of two values' distance that parting them could save: none if both are missing.
    pub fn spread(&self, one: f64, other: f64) -> f64 {
        let gap = (one - other).abs();
        self.factor * if gap < MISSING_ABOVE { gap.min(self.cap) } else { self.missing_gap }
    }

    /// Calls `body` with this column, compiled once for each rule so that its loops do not branch.
    #[inline(always)]
    pub fn specialize(&self, mut body: impl FnMut(Self)) {
        match self.rule {
            Rule::Plain => body(Self { rule: Rule::Plain, ..*self }),
            Rule::Capped => body(Self { rule: Rule::Capped, ..*self }),
            Rule::WithMissing => body(Self { rule: Rule::WithMissing, ..*self }),
        }
    }
}

/// The rules of a table's first columns. Any others do not count.
pub struct Mixed<'a>(pub &'a [Column]);

impl ColumnFold for Mixed<'_> {
    #[inline(always)]
    fn add_column<V: Vector, const GROUP: usize, const POINTS: usize>(
        &self,
        column: usize,
        cells: &mut Cells<V, GROUP, POINTS>,
    ) {
        let Some(column) = self.0.get(column) else { return };
        column.specialize(
            #[inline(always)]
            |column| column.add_to(cells),
        );
    }
}

/// Columns without missing values. With the rule for those, the totals would not fit the registers.
struct Complete<'a>(&'a [Column]);

impl ColumnFold for Complete<'_> {
    #[inline(always)]
    fn add_column<V: Vector, const GROUP: usize, const POINTS: usize>(
        &self,
        column: usize,
        cells: &mut Cells<V, GROUP, POINTS>,
    ) {
        match self.0.get(column) {
            Some(column @ Column { rule: Rule::Plain, .. }) => column.add_to(cells),
            Some(column) => Column { rule: Rule::Capped, ..*column }.add_to(cells),
            None => {}
        }
    }
}

impl Measure for Mixed<'_> {
    fn between<V: Vector>(
        &self,
        lanes: &Tile<V>,
        points: &Tile<V>,
        out: &mut Tile<V>,
    ) -> Result<()> {
        if self.0.iter().any(|column| matches!(column.rule, Rule::WithMissing)) {
            return fold_columns(self, lanes, points, out);
        }
        fold_columns(&Complete(self.0), lanes, points, out)
    }
}

//! The search for many queries that lie close together, with one SIMD lane per query.
//!
//! A batch of queries walks the tree once. Where the bounding boxes exclude nothing, as with many
//! columns, this is a plain pass over all pairs, and about as fast as one.

use super::build::{SHARE, enclose};
use super::{ColumnMajor, FAN, LEAF, NEAR, levels, node_size};
use crate::pairwise::keep::{Neighbor, Short, Shortlist};
use crate::runtime::simd::set_bits;
use crate::runtime::{Real, Result, Run, Vector, filled};
use crate::similarity::Column;

/// The queries in a batch. Even with one lane per vector, a `u32` has a bit for each vector.
pub const BATCH: usize = 32;
/// The class of a cell whose rows are of several.
const MIXED: u32 = u32::MAX;

/// How the columns' gaps make a distance. Only `Sum` follows the rules of the `Column`s.
#[derive(Clone, Copy)]
pub enum Norm {
    Sum,
    Squares,
    Maximum,
}

impl Norm {
    /// The distance. Searches compare the sums of squares themselves.
    pub fn finish(self, total: f64) -> f64 {
        if matches!(self, Self::Squares) { total.sqrt() } else { total }
    }
}

/// Rows in a given order, which is fast to search if it comes from `build`. A row's *place* is
/// its position in that order.
pub struct BatchTree<'a> {
    pub rows: usize,
    columns: &'a [Column],
    pub norm: Norm,
    /// Each run of `NEAR` rows, column by column. The last row fills the last run.
    runs: Vec<[f64; NEAR]>,
    nodes: Vec<f64>,
    /// For each level, the number of its first cell and the count of its cells.
    levels: Vec<(usize, usize)>,
}

/// Restricts a search to the rows of other classes than the query's own.
#[derive(Clone, Copy)]
pub struct Classes<'a> {
    pub of_rows: &'a [u32],
    pub of_cells: &'a [u32],
    /// For each class, the distance from which on no row is wanted.
    pub limits: &'a [f64],
}

/// One thread's working memory.
#[derive(Default)]
pub struct Batch<V: Vector> {
    /// For each vector of queries, its values in each column.
    points: Vec<V>,
    lists: Vec<Short<V>>,
    classes: Vec<V>,
    pending: Vec<Cell>,
    found: Vec<Neighbor<f64>>,
}

#[derive(Clone, Copy)]
struct Cell {
    /// The sum of the queries' distances to it: the nearest cell is searched first.
    remoteness: f64,
    height: usize,
    index: usize,
    /// A bit for each vector of queries that may have a neighbour in it.
    vectors: u32,
}

impl<'a> BatchTree<'a> {
    pub fn new(
        run: &Run,
        table: ColumnMajor,
        order: &[usize],
        columns: &'a [Column],
        norm: Norm,
    ) -> Result<Self> {
        let mut runs = filled(table.rows.div_ceil(NEAR) * columns.len(), [0.0; NEAR])?;
        let shares = runs.chunks_mut(SHARE / NEAR * columns.len()).zip(order.chunks(SHARE));
        run.map(shares, |(runs, rows)| {
            for (runs, rows) in runs.chunks_mut(columns.len()).zip(rows.chunks(NEAR)) {
                run.check()?;
                for (values, line) in runs.iter_mut().zip(table.values.chunks_exact(table.rows)) {
                    for (offset, value) in values.iter_mut().enumerate() {
                        *value = line[rows[offset.min(rows.len() - 1)]];
                    }
                }
            }
            Ok(())
        })?;
        let mut total = 0;
        let levels = levels(table.rows).map(|cells| {
            total += cells.next_multiple_of(FAN);
            (total - cells.next_multiple_of(FAN), cells)
        });
        let nodes = enclose(run, table, columns.len(), order)?;
        Ok(Self { rows: table.rows, columns, norm, runs, nodes, levels: levels.collect() })
    }

    #[inline(always)]
    pub fn value(&self, place: usize, column: usize) -> f64 {
        self.runs[place / NEAR * self.columns.len() + column][place % NEAR]
    }

    /// The class of every cell, given that of every row.
    pub fn cell_classes(&self, of_rows: &[u32]) -> Vec<u32> {
        let common = |classes: &[u32]| {
            let differences = classes.iter().fold(0, |bits, class| bits | (class ^ classes[0]));
            if differences == 0 { classes[0] } else { MIXED }
        };
        let mut cells: Vec<u32> = of_rows.chunks(LEAF).map(common).collect();
        for &(first, count) in &self.levels {
            let parents: Vec<u32> = cells[first..].chunks(FAN).map(common).collect();
            cells.resize(first + count.next_multiple_of(FAN), MIXED);
            cells.extend(parents);
        }
        cells
    }

    /// The `count` nearest places to each of at most `BATCH` queries, nearest first. With
    /// `classes` the queries are places too, and a list with too few rows within its limit ends
    /// with the query itself, at that limit.
    pub fn nearest<'b, V: Vector<Scalar = f64>>(
        &self,
        run: &Run,
        batch: &'b mut Batch<V>,
        (queries, value): (&[usize], impl Fn(usize, usize) -> f64),
        count: usize,
        classes: Option<Classes>,
    ) -> Result<&'b [Neighbor<f64>]> {
        V::vectorize(
            #[inline(always)]
            || {
                self.load(batch, (queries, value), count, classes)?;
                // Constants let the compiler unroll the loops over so few columns.
                match (self.norm, self.columns.len()) {
                    (Norm::Squares, 2) => self.search(run, batch, (Norm::Squares, 2), classes),
                    (Norm::Squares, 3) => self.search(run, batch, (Norm::Squares, 3), classes),
                    (Norm::Squares, width) => {
                        self.search(run, batch, (Norm::Squares, width), classes)
                    }
                    any => self.search(run, batch, any, classes),
                }
            },
        )?;
        batch.found.resize(queries.len() * count, Neighbor { distance: 0.0, row: 0 });
        for (query, found) in batch.found.chunks_mut(count).enumerate() {
            batch.lists[query / V::LANES].write(query % V::LANES, found);
        }
        Ok(&batch.found)
    }

    #[inline(always)]
    fn load<V: Vector<Scalar = f64>>(
        &self,
        batch: &mut Batch<V>,
        (queries, value): (&[usize], impl Fn(usize, usize) -> f64),
        count: usize,
        classes: Option<Classes>,
    ) -> Result<()> {
        batch.points.clear();
        batch.lists.resize_with(queries.len().div_ceil(V::LANES), Short::default);
        batch.classes.clear();
        for (queries, list) in queries.chunks(V::LANES).zip(&mut batch.lists) {
            let query = |lane: usize| queries[lane.min(queries.len() - 1)];
            let values = |column| V::from_fn(|lane| value(query(lane), column));
            batch.points.extend((0..self.columns.len()).map(values));
            let class = |lane| classes.map_or(0, |classes| classes.of_rows[query(lane)] as usize);
            batch.classes.push(V::from_fn(|lane| Real::tag(class(lane))));
            let limit = |lane| classes.map_or(f64::INFINITY, |classes| classes.limits[class(lane)]);
            list.restart(count, V::from_fn(limit), query)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn search<V: Vector<Scalar = f64>>(
        &self,
        run: &Run,
        batch: &mut Batch<V>,
        (norm, width): (Norm, usize),
        classes: Option<Classes>,
    ) -> Result<()> {
        let Batch { points, lists, classes: own, pending, .. } = batch;
        let vectors = u32::MAX >> (32 - lists.len());
        pending.clear();
        pending.push(Cell { remoteness: 0.0, height: self.levels.len(), index: 0, vectors });
        while let Some(Cell { height, index, vectors, .. }) = pending.pop() {
            run.check()?;
            if height == 0 {
                for vector in set_bits(vectors) {
                    let (point, list) = (&points[vector * width..][..width], &mut lists[vector]);
                    // The lists may have shortened since the leaf was noted.
                    let [least] = self.least_distances(norm, point, index);
                    if V::any(least.less(list.bound())) {
                        let classes = classes.map(|classes| (own[vector], classes.of_rows));
                        self.offer(norm, point, index, vector * V::LANES / NEAR, classes, list);
                    }
                }
                continue;
            }
            let ((first, cells), start) = (self.levels[height - 1], pending.len());
            let (children, mut totals, mut near) =
                (first + index * FAN, [V::default(); FAN], [0; FAN]);
            let theirs = classes
                .map_or(&[MIXED; FAN], |classes| &classes.of_cells.as_chunks().0[children / FAN]);
            for vector in set_bits(vectors) {
                let least: [V; FAN] =
                    self.least_distances(norm, &points[vector * width..][..width], children);
                let (bound, own) = (lists[vector].bound(), own[vector]);
                for child in 0..FAN {
                    let mut lanes = V::mask_bits(least[child].less(bound));
                    if theirs[child] != MIXED {
                        lanes &= !V::mask_bits(own.equals(tagged(theirs[child])));
                    }
                    totals[child] = totals[child] + least[child];
                    near[child] |= u32::from(lanes != 0) << vector;
                }
            }
            for (child, index) in (index * FAN..cells).take(FAN).enumerate() {
                if near[child] != 0 {
                    let (remoteness, vectors) = (totals[child].sum(), near[child]);
                    pending.push(Cell { remoteness, height: height - 1, index, vectors });
                }
            }
            pending[start..].sort_by(|one, other| other.remoteness.total_cmp(&one.remoteness));
        }
        Ok(())
    }

    /// For `N` cells of one node, from the number `cell` on: no row in them is nearer.
    #[inline(always)]
    fn least_distances<V: Vector<Scalar = f64>, const N: usize>(
        &self,
        norm: Norm,
        point: &[V],
        cell: usize,
    ) -> [V; N] {
        let (size, columns) = (node_size(point.len()), &self.columns[..point.len()]);
        let node = self.nodes[cell / FAN * size..][..size].as_chunks::<FAN>().0;
        let (mut totals, first) = ([V::default(); N], cell % FAN / N * N);
        for ((&value, sides), column) in point.iter().zip(node.as_chunks::<2>().0).zip(columns) {
            macro_rules! add {
                (|$total:ident, $low:ident, $high:ident| $sum:expr) => {
                    for (at, total) in totals.iter_mut().enumerate() {
                        let ($low, $high) =
                            (V::splat(sides[0][first + at]), V::splat(sides[1][first + at]));
                        let $total = *total;
                        *total = $sum;
                    }
                };
            }
            match norm {
                Norm::Sum => {
                    add!(|total, low, high| column.add(total, column.least_gap(low, high, value)))
                }
                Norm::Squares => add!(|total, low, high| {
                    let gap = value.max(low).min(high) - value;
                    gap.mul_add(gap, total)
                }),
                Norm::Maximum => {
                    add!(|total, low, high| total.max((value.max(low).min(high) - value).abs()))
                }
            }
        }
        totals
    }

    /// Offers the rows of a leaf to `list`. Queries that are the leaf's own rows lie in the run
    /// `start`, which therefore goes first.
    #[inline(always)]
    fn offer<V: Vector<Scalar = f64>>(
        &self,
        norm: Norm,
        point: &[V],
        leaf: usize,
        start: usize,
        classes: Option<(V, &[u32])>,
        list: &mut Short<V>,
    ) {
        for turn in 0..LEAF / NEAR {
            let first = leaf * LEAF + (turn ^ start) * NEAR;
            if first >= self.rows {
                continue;
            }
            let distances = self.distances(norm, point, first / NEAR);
            let (mut near, bound) = (0, list.bound());
            for (offset, distances) in distances.iter().enumerate() {
                near |= u32::from(V::any(distances.less(bound))) << offset;
            }
            for offset in set_bits(near & !(u32::MAX << NEAR.min(self.rows - first))) {
                let mut distance = distances[offset];
                if let Some((own, classes)) = classes {
                    let same = own.equals(tagged(classes[first + offset]));
                    distance = V::select(same, V::of(f64::INFINITY), distance);
                }
                list.admit(distance, first + offset);
            }
        }
    }

    #[inline(always)]
    fn distances<V: Vector<Scalar = f64>>(&self, norm: Norm, point: &[V], run: usize) -> [V; NEAR] {
        let mut totals = [V::default(); NEAR];
        let lines = point.iter().zip(&self.runs[run * point.len()..][..point.len()]);
        macro_rules! add {
            ($line:expr, |$total:ident, $one:ident, $other:ident| $sum:expr) => {
                for (total, &other) in totals.iter_mut().zip($line.1) {
                    let ($total, $one, $other) = (*total, *$line.0, V::splat(other));
                    *total = $sum;
                }
            };
        }
        match norm {
            Norm::Sum => {
                for (line, column) in lines.zip(self.columns) {
                    column.specialize(
                        #[inline(always)]
                        |rule| add!(line, |total, x, y| rule.add(total, rule.gap(x, y))),
                    );
                }
            }
            Norm::Squares => {
                for line in lines {
                    add!(line, |total, x, y| (x - y).mul_add(x - y, total));
                }
            }
            Norm::Maximum => {
                for line in lines {
                    add!(line, |total, x, y| total.max((x - y).abs()));
                }
            }
        }
        totals
    }
}

#[inline(always)]
fn tagged<V: Vector>(class: u32) -> V {
    V::splat(Real::tag(class as usize))
}

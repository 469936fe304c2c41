//! Passes for many clusters or many columns. Rows stay in C order and a SIMD lane is a class, so
//! both halves of a pass are matrix products, and a row can skip the clusters that are too far to
//! matter.

mod batch;
mod bounded;
mod bounds;
mod distances;
mod lanes;
mod listed;
mod moments;

use std::ops::Range;

use num_traits::Float;

use batch::Batch;
use bounded::Doubtful;
pub use bounds::Bounds;
use bounds::NEAR;
pub use distances::Centers;
use distances::Measured;
use lanes::find_below;
use listed::Listed;
use moments::Moments;

use super::sums::add_row;
use super::{Outputs, Part, Request, Rule, Sums};
use crate::runtime::{Real, Result, Run, Vector, spans};
use crate::table::{Block, Rows};

/// A row is taken cluster by cluster if no more than one cluster in this many matters to it.
const SPARSE: usize = 10;
/// What is skipped may move a centre by this many roundings, as errors in the distances do.
const ROUNDINGS: f64 = 64.0;

/// Whether these passes are faster than those over tiles, and able to follow the rule.
pub fn suits<V: Vector>(rows: &Rows<V>, rule: &Rule, clusters: usize) -> bool {
    let skips = reach::<V>(rule, clusters, 0).is_some_and(|(factor, _)| factor < 30.0)
        && clusters >= 48
        && rows.dimensions() >= 16;
    rule.weighs_rows_alone()
        && (skips || clusters >= 16 * V::LANES || rows.dimensions() >= 12 * V::LANES)
}

/// The largest membership weight that is skipped.
fn negligible<V: Vector>(clusters: usize, halvings: u8) -> f64 {
    V::Scalar::epsilon().wide() / (4 * clusters) as f64 / f64::from(halvings).exp2()
}

/// Beyond it, weights are `negligible`, and all memberships add up to eight roundings at most.
fn reach<V: Vector>(rule: &Rule, clusters: usize, halvings: u8) -> Option<(f64, f64)> {
    let membership = 32.0 * negligible::<V>(clusters, 0);
    rule.membership.rule().reach(membership, negligible::<V>(clusters, halvings))
}

pub fn can_skip<V: Vector>(rule: &Rule, clusters: usize) -> bool {
    reach::<V>(rule, clusters, 0).is_some()
}

/// Even shares of the rows, each large enough to repay its own sums.
pub fn chunk_rows<V: Vector>(rows: &Rows<V>, clusters: usize) -> usize {
    let work = rows.len() * clusters * (rows.dimensions() + 16);
    let count =
        (rows.len() / (6 * clusters).max(1024)).clamp(2, 128).min(work >> 19).min(rows.len() / 24);
    rows.len().div_ceil((count / 2 * 2).max(1))
}

/// What the threads of one pass share.
pub struct Pass<'a, V: Vector> {
    rows: &'a Rows<'a, V>,
    rule: &'a Rule,
    centers: &'a Centers<V>,
    bounds: &'a Bounds<V>,
    /// No row skips these clusters, unless the plain pass too gives them a weight of zero.
    exact: &'a [u32],
    negligible: f64,
    /// The rule's reach for a negligible weight, and for one of zero.
    reaches: Option<[(f64, f64); 2]>,
}

impl<'a, V: Vector> Pass<'a, V> {
    pub fn new(
        rows: &'a Rows<'a, V>,
        rule: &'a Rule,
        centers: &'a Centers<V>,
        bounds: &'a Bounds<V>,
        &Request { exact, halvings, .. }: &Request<'a>,
    ) -> Self {
        let tiny = V::Scalar::min_positive_value().wide() / 4.0;
        let far = rule.membership.rule().reach(1.0, tiny).unwrap_or((1.0, f64::INFINITY));
        let reaches = reach::<V>(rule, centers.len(), halvings).map(|near| [near, far]);
        let negligible = negligible::<V>(centers.len(), halvings);
        Self { rows, rule, centers, bounds, exact, negligible, reaches }
    }

    /// The most classes in a row's list, the exact ones included.
    #[inline(always)]
    fn most_listed(&self) -> usize {
        3 * self.centers.len() / (2 * SPARSE) + NEAR
    }

    /// The two reaches of a row with this least squared distance.
    #[inline(always)]
    fn limits(&self, least: f64) -> Option<[V::Scalar; 2]> {
        let limit =
            |(factor, offset)| V::Scalar::of(factor * least + offset).min(V::Scalar::max_value());
        self.reaches.map(|[near, far]| [limit(near), limit(far)])
    }
}

/// One thread's working space.
#[derive(Default)]
pub struct Step<V: Vector> {
    block: Block<V>,
    measured: Measured<V>,
    /// The rows of the block that must be measured against every class.
    open: Vec<usize>,
    doubtful: Vec<Doubtful>,
    kept: Vec<u32>,
    /// The rows that keep up to `NEAR` classes beside the exact ones, and those that keep more.
    short: Listed<V, false>,
    long: Listed<V, true>,
    /// The rows that keep every class, and their membership weights.
    batch: Batch<V>,
    dense: Vec<usize>,
    weights: Block<V>,
    observed: Block<V>,
    moments: Moments<V>,
    coverage: Moments<V>,
}

impl<V: Vector> Step<V> {
    /// Adds `chunk` to `sums`.
    pub fn pass(
        &mut self,
        run: &Run,
        pass: &Pass<V>,
        chunk: Range<usize>,
        sums: &mut Sums,
    ) -> Result<()> {
        let (rows, centers, count) = (pass.rows, pass.centers, pass.centers.len());
        let size = block_rows(rows, count);
        self.moments.start(count, rows.dimensions())?;
        self.coverage.start(count * usize::from(rows.transform.partial), rows.dimensions())?;
        self.weights.reshape(size.min(chunk.len()), centers.width() * V::LANES)?;
        for span in spans(chunk.clone(), size) {
            run.check()?;
            self.block.load(rows, span.clone())?;
            self.follow_bounds(pass, span.start);
            self.settle_doubts(pass, span.start)?;
            let next = rows.table.memory_of(span.end..chunk.end.min(span.end + size));
            let mut ahead = centers.prefetcher(next, self.open.len());
            for part in spans(0..self.open.len(), centers.rows_at_once()) {
                centers.measure(
                    &self.block,
                    &self.open[part.clone()],
                    &mut self.measured,
                    &mut ahead,
                )?;
                self.sort_rows(pass, span.start, part, sums)?;
            }
            let skipping = self.short.add(pass.rule, &self.block, sums)?
                + self.long.add(pass.rule, &self.block, sums)?;
            let rounding = ROUNDINGS * V::Scalar::epsilon().wide();
            sums[Part::LeastMass][0] += skipping * pass.negligible / rounding;
            self.add_dense(pass, sums)?;
        }
        let [moments, coverage] = sums.center_parts();
        self.moments.flush(&mut sums[moments]);
        self.coverage.flush(&mut sums[coverage]);
        Ok(())
    }

    /// Writes the `outputs` of `chunk`, in which nothing is skipped, and adds what J is made of.
    pub fn assign(
        &mut self,
        run: &Run,
        rows: &Rows<V>,
        chunk: Range<usize>,
        (rule, centers): (&Rule, &Centers<V>),
        mut outputs: Outputs<V::Scalar>,
        sums: &mut Sums,
    ) -> Result<()> {
        let Self { block, measured, open, batch, .. } = self;
        let (count, size) = (centers.len(), block_rows(rows, centers.len()));
        open.clear();
        open.extend(0..size);
        for span in spans(chunk.clone(), size) {
            run.check()?;
            block.load(rows, span.clone())?;
            let next = rows.table.memory_of(span.end..chunk.end.min(span.end + size));
            let mut ahead = centers.prefetcher(next, span.len());
            for part in open[..span.len()].chunks(centers.rows_at_once()) {
                centers.measure(block, part, measured, &mut ahead)?;
                for (place, &row) in part.iter().enumerate() {
                    let full = V::vectorize(
                        #[inline(always)]
                        || batch.push(row, measured.distances.row(place)),
                    )?;
                    if full || row + 1 == span.len() {
                        batch.apply(rule, block, sums)?;
                        batch.write(
                            count,
                            rule.noise.is_some(),
                            outputs.take(batch.rows.len(), count),
                        );
                        batch.rows.clear();
                    }
                }
            }
            batch.partition.take_sums(sums);
        }
        Ok(())
    }

    /// Sends each row of a measured `part` of the open ones where its count of classes belongs.
    fn sort_rows(
        &mut self,
        pass: &Pass<V>,
        top: usize,
        part: Range<usize>,
        sums: &mut Sums,
    ) -> Result<()> {
        let (centers, most) = (pass.centers, (pass.centers.len() / SPARSE).max(1));
        V::vectorize(
            #[inline(always)]
            || {
                for (place, row) in part.enumerate() {
                    let (row, kept) = (self.open[row], &mut self.kept);
                    let distances = self.measured.distances.row_mut(place);
                    kept.clear();
                    let mut within = 0;
                    if let Some([near, far]) = pass.limits(self.measured.least[place])
                        && find_below(distances, near.wide(), most, kept)
                    {
                        within = kept.len();
                        let distances: &[V::Scalar] = bytemuck::cast_slice(distances);
                        for &cluster in pass.exact {
                            let distance = distances[cluster as usize];
                            if (distance > near) & (distance <= far) {
                                kept.push(cluster);
                            }
                        }
                    }
                    pass.bounds.set(top + row, &[], 0.0);
                    let lanes: &[V::Scalar] = bytemuck::cast_slice(distances);
                    let entries = kept.iter().map(|&class| (class, lanes[class as usize].wide()));
                    let few = kept.len() <= pass.most_listed();
                    if few && (1..=NEAR).contains(&within) {
                        self.short.push(row, entries);
                        let kept = &kept[..within];
                        // The noise class has no centre to measure from.
                        if pass.bounds.are_kept() && !kept.contains(&(centers.len() as u32)) {
                            let others = centers.least_but(distances, kept.iter().copied());
                            pass.bounds.set(top + row, kept, bounds::root(others));
                        }
                    } else if few && within > 0 {
                        self.long.push(row, entries);
                    } else if self.batch.push(row, distances)? {
                        self.weigh_batch(pass.rule, sums)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// Moves the rows of the batch to `dense`, with their membership weights.
    fn weigh_batch(&mut self, rule: &Rule, sums: &mut Sums) -> Result<()> {
        let Self { block, batch, dense, weights, .. } = self;
        if let scales @ [_, ..] = rule.membership.rule().scales() {
            for (line, scales) in
                batch.partition.clear_scales()?.each_line_mut().zip(scales.chunks(V::LANES))
            {
                line.fill(V::from_fn(|lane| Real::of(scales.get(lane).copied().unwrap_or(0.0))));
            }
        }
        batch.apply(rule, block, sums)?;
        V::vectorize(
            #[inline(always)]
            || {
                for (place, row) in batch.rows.drain(..).enumerate() {
                    for (out, &[weight]) in weights
                        .row_mut(dense.len())
                        .iter_mut()
                        .zip(batch.partition.center_weights().groups(place))
                    {
                        *out = weight;
                    }
                    add_row(
                        weights.scalars(dense.len()).0,
                        1.0,
                        &mut sums[Part::TypicalMass],
                        None,
                    );
                    dense.push(row);
                }
            },
        );
        Ok(())
    }

    /// Adds the dense rows as one matrix product, which overwrites the block.
    fn add_dense(&mut self, pass: &Pass<V>, sums: &mut Sums) -> Result<()> {
        if !self.batch.rows.is_empty() {
            self.weigh_batch(pass.rule, sums)?;
        }
        if self.dense.is_empty() {
            return Ok(());
        }
        self.batch.partition.take_sums(sums);
        self.block.keep_rows(&self.dense);
        self.dense.clear();
        let [moments, coverage] = sums.center_parts();
        if pass.rows.transform.partial {
            self.block.split_missing(&mut self.observed)?;
            self.coverage.add(&self.weights, &self.observed, &mut sums[coverage]);
        }
        self.moments.add(&self.weights, &self.block, &mut sums[moments]);
        Ok(())
    }
}

/// As many rows as stay in the second cache with their weights. Short rows may be more, since
/// their sums would otherwise take as long to add as to find.
fn block_rows<V: Vector>(rows: &Rows<V>, clusters: usize) -> usize {
    let bytes = (clusters + 2 * rows.dimensions()) * size_of::<V::Scalar>();
    let factor = if 16 * rows.dimensions() <= clusters { 2 } else { 1 };
    // Very long rows leave that cache anyway, and more of them share each visit to the sums.
    ((384 << 10) / bytes / 12).clamp(3, 8) * 12 * factor
}

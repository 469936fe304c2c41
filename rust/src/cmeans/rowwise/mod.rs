//! Passes for many clusters or many columns. Rows stay in C order and a SIMD lane is a class, so
//! both halves of a pass are matrix products, and a row can skip the clusters that are too far to
//! matter.

mod bounds;
mod distances;
mod moments;

use std::ops::Range;

use num_traits::Float;

pub use bounds::Bounds;
pub use distances::Centers;
use distances::{Measured, find_below};
use moments::Moments;

use super::membership::Partition;
use super::{Outputs, Part, Rule, Sums};
use crate::runtime::{Real, Result, Run, Vector, spans};
use crate::table::{Block, Rows};

/// A row is taken cluster by cluster if no more than one cluster in this many matters to it.
const SPARSE: usize = 10;
/// What is skipped may move a centre by this many roundings, as errors in the distances do.
const ROUNDINGS: f64 = 64.0;

/// Whether these passes are faster than those over tiles, and able to follow the rule.
pub fn suits<V: Vector>(rows: &Rows<V>, rule: &Rule, clusters: usize) -> bool {
    let plain = !rows.transform.partial && rule.needs_only_means();
    let reach = rule.membership.rule().reach(negligible::<V>(clusters));
    let skips =
        reach.is_some_and(|(factor, _)| factor < 30.0) && clusters >= 48 && rows.dimensions() >= 16;
    plain && (skips || clusters >= 16 * V::LANES || rows.dimensions() >= 12 * V::LANES)
}

/// Memberships below this do not add up to one rounding of a row's total.
fn negligible<V: Vector>(clusters: usize) -> f64 {
    V::Scalar::epsilon().wide() / (4 * clusters) as f64
}

/// Even shares of the rows, each large enough to repay its own sums.
pub fn chunk_rows<V: Vector>(rows: &Rows<V>, clusters: usize) -> usize {
    let work = rows.len() * clusters * (rows.dimensions() + 16);
    let count = (rows.len() / 1024).clamp(2, 128).min(work >> 19).min(rows.len() / 24);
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
    /// The rule's reach for a negligible weight, and for one of zero.
    reaches: Option<[(f64, f64); 2]>,
}

impl<'a, V: Vector> Pass<'a, V> {
    pub fn new(
        rows: &'a Rows<'a, V>,
        rule: &'a Rule,
        centers: &'a Centers<V>,
        bounds: &'a Bounds<V>,
        exact: &'a [u32],
    ) -> Self {
        let reach = |membership| rule.membership.rule().reach(membership);
        let far =
            reach(V::Scalar::min_positive_value().wide() / 4.0).unwrap_or((1.0, f64::INFINITY));
        let reaches = reach(negligible::<V>(centers.len())).map(|near| [near, far]);
        Self { rows, rule, centers, bounds, exact, reaches }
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
pub struct Step<V> {
    block: Block<V>,
    measured: Measured<V>,
    partition: Partition<V>,
    row_weights: Vec<V>,
    moments: Moments<V>,
    /// The table's row for each row of the block.
    places: Vec<usize>,
    /// The rows that keep every class.
    dense: Vec<usize>,
    /// The other rows, each with its part of `kept`, which lists classes.
    sparse: Vec<(usize, Range<usize>)>,
    kept: Vec<u32>,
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
        let (rows, count) = (pass.rows, pass.centers.len());
        self.moments.start(count, rows.dimensions())?;
        for span in spans(chunk, block_rows(rows, count)) {
            self.load(run, rows, span.clone())?;
            let mut skipping = self.add_bounded(pass, span, sums);
            pass.centers.measure(&self.block, &mut self.measured)?;
            skipping += self.sort_rows(pass, sums);
            let places = std::mem::take(&mut self.places);
            skipping += self.add_sparse(pass.rule, |row| rows.weight(places[row]), sums)?;
            self.add_dense(pass.rule, |row| rows.weight(places[row]), sums)?;
            self.places = places;
            let rounding = ROUNDINGS * V::Scalar::epsilon().wide();
            sums[Part::LeastMass][0] += skipping * negligible::<V>(count) / rounding;
        }
        self.moments.flush(&mut sums[Part::Moments]);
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
        let count = centers.len();
        for span in spans(chunk, block_rows(rows, count)) {
            self.load(run, rows, span.clone())?;
            centers.measure(&self.block, &mut self.measured)?;
            self.dense.clear();
            self.dense.extend(0..span.len());
            for batch in spans(0..span.len(), batch_rows(centers.width())) {
                self.apply_dense(rule, batch.clone(), |row| rows.weight(span.start + row), sums)?;
                self.partition.normalize();
                write(
                    &self.partition,
                    batch.len(),
                    count,
                    rule.noise.is_some(),
                    outputs.take(batch.len(), count),
                );
            }
            self.partition.take_sums(sums);
        }
        Ok(())
    }

    fn load(&mut self, run: &Run, rows: &Rows<V>, span: Range<usize>) -> Result<()> {
        run.check()?;
        self.partition.lanes_are_classes = true;
        self.block.load(rows, span)
    }

    /// Adds the rows whose bounds leave them one cluster, and returns their weight. The block
    /// keeps the other rows that have weight.
    fn add_bounded(&mut self, pass: &Pass<V>, span: Range<usize>, sums: &mut Sums) -> f64 {
        self.places.clear();
        V::vectorize(
            #[inline(always)]
            || {
                let mut total = 0.0;
                for (row, place) in span.enumerate() {
                    let weight = pass.rows.weight(place);
                    if let Some((cluster, others)) = pass.bounds.advance(place)
                        && let least = pass.centers.distance(self.block.row(row), cluster).wide()
                        && let Some(limits) = pass.limits(least)
                        && limits[usize::from(!pass.exact.is_empty())].wide() < others
                    {
                        add_row(self.block.scalars(row).0, cluster, weight, least, sums);
                        total += weight;
                    } else if weight > 0.0 {
                        self.block.copy_row(row, self.places.len());
                        self.places.push(place);
                    }
                }
                self.block.rows = self.places.len();
                total
            },
        )
    }

    /// Adds the rows to which only one cluster matters, and returns their weight. Lists the others
    /// as `sparse` or `dense`.
    fn sort_rows(&mut self, pass: &Pass<V>, sums: &mut Sums) -> f64 {
        self.dense.clear();
        self.sparse.clear();
        self.kept.clear();
        let (centers, most) = (pass.centers, (pass.centers.len() / SPARSE).max(1));
        V::vectorize(
            #[inline(always)]
            || {
                let mut total = 0.0;
                for (row, (&least, &place)) in
                    self.measured.least.iter().zip(&self.places).enumerate()
                {
                    let (first, distances) =
                        (self.kept.len(), self.measured.distances.row_mut(row));
                    if let Some([near, far]) = pass.limits(least)
                        && find_below(distances, near.wide(), most, &mut self.kept)
                    {
                        let distances: &[V::Scalar] = bytemuck::cast_slice(distances);
                        for &cluster in pass.exact {
                            let distance = distances[cluster as usize];
                            if (distance > near) & (distance <= far) {
                                self.kept.push(cluster);
                            }
                        }
                    }
                    match self.kept[first..] {
                        [cluster] if (cluster as usize) < centers.len() => {
                            let weight = pass.rows.weight(place);
                            add_row(self.block.scalars(row).0, cluster, weight, least, sums);
                            pass.bounds.set(place, cluster, centers.next_least(distances, cluster));
                            total += weight;
                        }
                        ref kept if (1..=most + most / 2).contains(&kept.len()) => {
                            self.sparse.push((row, first..self.kept.len()));
                            continue;
                        }
                        _ => self.dense.push(row),
                    }
                    self.kept.truncate(first);
                }
                total
            },
        )
    }

    /// Applies the rule to the classes that the sparse rows keep, and returns those rows' weight.
    fn add_sparse(
        &mut self,
        rule: &Rule,
        weight: impl Fn(usize) -> f64,
        sums: &mut Sums,
    ) -> Result<f64> {
        let Some(most) = self.sparse.iter().map(|(_, kept)| kept.len()).max() else {
            return Ok(0.0);
        };
        let Self { block, measured, partition, row_weights, sparse, kept, .. } = self;
        let distance = |row: usize, class: u32| measured.distances.scalars(row).0[class as usize];
        partition.shares.reshape(most.div_ceil(V::LANES), sparse.len() * V::LANES)?;
        V::vectorize(
            #[inline(always)]
            || {
                partition.shares.each_line_mut().for_each(|line| line.fill(V::of(f64::INFINITY)));
                for (place, (row, classes)) in sparse.iter().enumerate() {
                    for (slot, &class) in kept[classes.clone()].iter().enumerate() {
                        partition.shares.line_mut(slot / V::LANES)[place].lanes_mut()
                            [slot % V::LANES] = distance(*row, class);
                    }
                }
            },
        );
        let total = spread(
            sparse.iter().map(|(row, _)| weight(*row)),
            partition.shares.width(),
            row_weights,
        );
        rule.membership.apply(partition, row_weights, sums)?;
        partition.discard_sums();
        V::vectorize(
            #[inline(always)]
            || {
                for (place, (row, classes)) in sparse.iter().enumerate() {
                    for (slot, &class) in kept[classes.clone()].iter().enumerate() {
                        let weight = partition.weights.line(slot / V::LANES)[place].lanes()
                            [slot % V::LANES]
                            .wide();
                        add_row(
                            block.scalars(*row).0,
                            class,
                            weight,
                            distance(*row, class).wide(),
                            sums,
                        );
                    }
                }
            },
        );
        Ok(total)
    }

    /// Moves the dense rows to the front of the block, with weights in place of their distances.
    fn add_dense(
        &mut self,
        rule: &Rule,
        weight: impl Fn(usize) -> f64,
        sums: &mut Sums,
    ) -> Result<()> {
        for batch in spans(0..self.dense.len(), batch_rows(self.measured.distances.width)) {
            self.apply_dense(rule, batch.clone(), &weight, sums)?;
            V::vectorize(
                #[inline(always)]
                || {
                    for (place, to) in batch.enumerate() {
                        for (out, line) in self
                            .measured
                            .distances
                            .row_mut(to)
                            .iter_mut()
                            .zip(self.partition.weights.each_line())
                        {
                            *out = line[place];
                        }
                        self.block.copy_row(self.dense[to], to);
                    }
                },
            );
        }
        if !self.dense.is_empty() {
            self.partition.take_sums(sums);
            self.moments.add(
                &self.measured.distances,
                &self.block,
                self.dense.len(),
                &mut sums[Part::Moments],
            );
        }
        Ok(())
    }

    /// Applies the rule to a `batch` of the dense rows.
    fn apply_dense(
        &mut self,
        rule: &Rule,
        batch: Range<usize>,
        weight: impl Fn(usize) -> f64,
        sums: &mut Sums,
    ) -> Result<()> {
        let (rows, distances, shares) =
            (&self.dense[batch], &self.measured.distances, &mut self.partition.shares);
        shares.reshape(distances.width, rows.len() * V::LANES)?;
        V::vectorize(
            #[inline(always)]
            || {
                // The padding repeats the last row.
                for place in 0..shares.width() {
                    for (line, &distance) in
                        shares.each_line_mut().zip(distances.row(rows[place.min(rows.len() - 1)]))
                    {
                        line[place] = distance;
                    }
                }
            },
        );
        spread(rows.iter().map(|&row| weight(row)), shares.width(), &mut self.row_weights);
        rule.membership.apply(&mut self.partition, &self.row_weights, sums)
    }
}

/// Adds a row with this membership weight and squared distance to one class.
#[inline(always)]
fn add_row<T: Real>(values: &[T], class: u32, weight: f64, distance: f64, sums: &mut Sums) {
    let [mass, scatter, moments] = sums.weighted_parts();
    let (class, columns) = (class as usize, moments.len() / (mass.len() - 1));
    mass[class] += weight;
    scatter[class] += weight * distance;
    // The noise class has no centre.
    if let Some(sums) = moments.get_mut(class * columns..(class + 1) * columns) {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value.wide());
    }
}

/// As many rows as stay in the second cache with their distances.
fn block_rows<V: Vector>(rows: &Rows<V>, clusters: usize) -> usize {
    let bytes = (clusters + 2 * rows.dimensions()) * size_of::<V::Scalar>();
    ((384 << 10) / bytes / 12).clamp(1, 8) * 12
}

/// As many rows as the rule can take within the first cache.
fn batch_rows(width: usize) -> usize {
    (32 / width).clamp(1, 8) * 4
}

/// Makes `count` vectors, each of one weight throughout or else zero. Returns the weights' sum.
fn spread<V: Vector>(weights: impl Iterator<Item = f64>, count: usize, out: &mut Vec<V>) -> f64 {
    V::vectorize(
        #[inline(always)]
        || {
            let mut total = 0.0;
            out.resize(count, V::default());
            for (out, weight) in out.iter_mut().zip(weights.chain(std::iter::repeat(0.0))) {
                (*out, total) = (V::of(weight), total + weight);
            }
            total
        },
    )
}

fn write<V: Vector>(
    partition: &Partition<V>,
    rows: usize,
    clusters: usize,
    noisy: bool,
    mut out: Outputs<V::Scalar>,
) {
    let shares = &partition.shares;
    V::vectorize(
        #[inline(always)]
        || {
            for row in 0..rows {
                if let Some(out) = &mut out.memberships {
                    for (out, line) in out[row * clusters..][..clusters]
                        .chunks_mut(V::LANES)
                        .zip(shares.each_line())
                    {
                        line[row].store(out);
                    }
                }
                if let Some(out) = out.noise.as_mut().filter(|_| noisy) {
                    out[row] = shares.line(clusters / V::LANES)[row].lanes()[clusters % V::LANES];
                }
                if let Some(out) = &mut out.labels {
                    let (mut best, mut lines, mut line) =
                        (V::default(), V::default(), V::default());
                    for shares in shares.each_line() {
                        (lines, best) =
                            (V::select(best.less(shares[row]), line, lines), best.max(shares[row]));
                        line = line + V::of(V::LANES as f64);
                    }
                    let classes = lines + V::from_fn(|lane| Real::of(lane as f64));
                    let class = V::select(best.equals(V::splat(best.greatest())), classes, line)
                        .least()
                        .wide();
                    out[row] = if (class as usize) < clusters { class as i32 } else { -1 };
                }
            }
        },
    );
}

//! Each row's distances to the rows of its own table, summed by class.
//!
//! Every pair is measured once and counts for both its rows. Blocks of distances never leave the
//! registers, so that their roots overlap the next block's products.

mod measure;

use std::ops::Range;

use measure::{Block, Measure, POINTS, each_pair};
pub use measure::{Comparable, Direct, Expanded, Partial};

use crate::runtime::{Result, Run, Vector, filled, spans};
use crate::table::{Table, Tile};

/// Rows on the lanes' side of a task: few enough to stay in the nearest cache.
const STRIPE_ROWS: usize = 128;
/// Each task holds a number for every row until it is added in, so only this many run between.
const TASKS_A_WAVE: usize = 64;

/// A table in C order whose rows are sorted by class.
pub struct Classes<'a> {
    pub values: &'a [f64],
    pub weights: &'a [f64],
    /// Where each class starts and, last, the count of rows.
    pub bounds: &'a [usize],
}

impl Classes<'_> {
    fn columns(&self) -> usize {
        self.values.len() / self.weights.len()
    }

    fn each(&self) -> impl Iterator<Item = Range<usize>> {
        self.bounds.windows(2).map(|ends| ends[0]..ends[1])
    }
}

/// Writes one line for each class: every row's weighted sum of `M` with the rows of that class.
pub fn class_sums<V: Vector<Scalar = f64>, M: Measure>(
    run: &Run,
    classes: &Classes,
    out: &mut [f64],
) -> Result<()> {
    let count = classes.weights.len();
    let mut norms = filled(count, 0.0)?;
    for (norm, row) in norms.iter_mut().zip(classes.values.chunks(classes.columns())) {
        *norm = row.iter().map(|value| value * value).sum();
    }
    let stripes: Vec<_> = (classes.each().enumerate())
        .flat_map(|(class, rows)| spans(rows, STRIPE_ROWS).map(move |rows| (class, rows)))
        .collect();
    out.fill(0.0);
    for wave in stripes.chunks(TASKS_A_WAVE) {
        let parts = run.map_with(wave, |stripe: &mut Stripe<V>, (class, rows)| {
            stripe.load(classes, &norms, rows.clone())?;
            stripe.sweep::<M>(run, classes, &norms, *class, rows.start)
        })?;
        for ((class, rows), Sums { of_stripe, of_later }) in wave.iter().zip(parts) {
            let lines = &mut out[class * count..];
            add(&mut lines[rows.end..], &of_later[rows.len()..]);
            for (line, sums) in lines.chunks_mut(count).zip(of_stripe.chunks(rows.len())) {
                add(&mut line[rows.clone()], sums);
            }
        }
    }
    Ok(())
}

fn add(sums: &mut [f64], terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// What the pairs of a stripe with the rows from its own first on add up to.
struct Sums {
    /// For each class from the stripe's on, a sum for each row of the stripe.
    of_stripe: Vec<f64>,
    /// For each of those rows, its sum over the stripe.
    of_later: Vec<f64>,
}

/// A few rows of one class.
#[derive(Default)]
struct Stripe<V> {
    lanes: Tile<V>,
    norms: Tile<V>,
    /// Zero in the padding.
    weights: Vec<V>,
    sums: Vec<V>,
}

impl<V: Vector<Scalar = f64>> Stripe<V> {
    fn load(&mut self, classes: &Classes, norms: &[f64], rows: Range<usize>) -> Result<()> {
        let table = Table::by_rows(classes.values, norms.len(), classes.columns());
        self.lanes.load(&table, rows.clone())?;
        self.norms.load(&Table::by_rows(norms, norms.len(), 1), rows.clone())?;
        self.sums = filled(self.lanes.width(), V::default())?;
        self.weights.clone_from(&self.sums);
        bytemuck::cast_slice_mut(&mut self.weights)[..rows.len()]
            .copy_from_slice(&classes.weights[rows]);
        Ok(())
    }

    fn sweep<M: Measure>(
        &mut self,
        run: &Run,
        classes: &Classes,
        norms: &[f64],
        class: usize,
        first: usize,
    ) -> Result<Sums> {
        let size = self.lanes.rows();
        let mut of_stripe = filled((classes.bounds.len() - 1 - class) * size, 0.0)?;
        let mut of_later = filled(norms.len() - first, 0.0)?;
        for (rows, out) in classes.each().skip(class).zip(of_stripe.chunks_mut(size)) {
            self.sums.fill(V::default());
            V::vectorize(
                #[inline(always)]
                || {
                    for points in spans(rows.start.max(first)..rows.end, POINTS) {
                        run.check()?;
                        let out = &mut of_later[points.start - first..points.end - first];
                        if V::REGISTERS >= 32 {
                            self.meet::<M, 4>(classes, norms, points, out);
                        } else {
                            self.meet::<M, 2>(classes, norms, points, out);
                        }
                    }
                    Result::Ok(())
                },
            )?;
            out.copy_from_slice(&bytemuck::cast_slice(&self.sums)[..size]);
        }
        Ok(Sums { of_stripe, of_later })
    }

    /// Adds the pairs with `points` to the stripe's sums, and writes those of `points` to `out`.
    #[inline(always)]
    fn meet<M: Measure, const GROUP: usize>(
        &mut self,
        classes: &Classes,
        norms: &[f64],
        points: Range<usize>,
        out: &mut [f64],
    ) {
        let (columns, mut weights) = (self.lanes.lines(), [0.0; POINTS]);
        let mut block = Block {
            lanes: &self.lanes,
            lane_norms: self.norms.line(0),
            vector: 0,
            points: [&[]; POINTS],
            point_norms: [0.0; POINTS],
        };
        for (point, weight) in weights.iter_mut().enumerate() {
            // Points that are lacking repeat the last, without weight.
            let row = (points.start + point).min(points.end - 1);
            *weight = if point < points.len() { classes.weights[row] } else { 0.0 };
            block.points[point] = &classes.values[row * columns..][..columns];
            block.point_norms[point] = norms[row];
        }
        let mut totals = [V::default(); POINTS];
        while block.vector < self.sums.len() {
            let measures = M::of::<V, GROUP>(&block);
            let sums = &mut self.sums[block.vector..][..GROUP];
            let lane_weights = &self.weights[block.vector..][..GROUP];
            each_pair!(GROUP, |point, at| {
                sums[at] = measures[point][at].mul_add(V::splat(weights[point]), sums[at]);
                totals[point] = measures[point][at].mul_add(lane_weights[at], totals[point]);
            });
            block.vector += GROUP;
        }
        let [a, b, c, d] = totals;
        out.copy_from_slice(&[a.sum(), b.sum(), c.sum(), d.sum()][..points.len()]);
    }
}

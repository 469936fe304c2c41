//! Passes over sparse rows, which take time in proportion to the stored entries.

mod lines;
mod rows;
mod sample;

use std::ops::Range;

use lines::{Centers, Lines};
pub use rows::{Missing, SparseRows};
pub use sample::SparseSample;

use super::membership::Partition;
use super::step::{find_degrees, largest_change, write_degrees, write_roots};
use super::{Model, Outputs, Part, Request, Rule, Sums};
use crate::runtime::{Result, Run, Vector, spans};
use crate::table::{TILE_ROWS, Table};

/// The chunks of one pass hold at most this many sums, or are just two.
const MOST_SUMS: usize = 1 << 24;

/// Even shares of the rows. Each has enough entries to repay `sums` lines of its own.
fn chunks(rows: &SparseRows, clusters: usize, sums: usize) -> impl Iterator<Item = Range<usize>> {
    let entries = rows.values.len() + 16 * rows.len();
    let repaid = (entries / (32 * sums + 1)).min(MOST_SUMS / (sums * clusters + 1)).clamp(2, 64);
    let count = repaid.min((entries * clusters.max(8)) >> 19).max(1);
    spans(0..rows.len(), rows.len().div_ceil(1 << count.ilog2()))
}

/// The membership step on one tile of rows.
#[derive(Default)]
struct Step<V> {
    partition: Partition<V>,
    distances: Vec<V>,
    weights: Vec<V>,
    stretch: Vec<V>,
}

impl<V: Vector<Scalar = f64>> Step<V> {
    fn measure(
        &mut self,
        rows: &SparseRows,
        span: Range<usize>,
        centers: &Centers<V>,
    ) -> Result<()> {
        centers.measure(rows, span.clone(), &mut self.distances);
        let values = bytemuck::cast_slice(&self.distances);
        let table = Table::by_rows(values, span.len(), centers.lines.stride());
        self.partition.shares.load(&table, 0..span.len())?;
        self.partition.shares.keep_lines(centers.lines.clusters);
        Ok(())
    }

    fn find_memberships(
        &mut self,
        rows: &SparseRows,
        span: Range<usize>,
        (rule, centers): (&Rule, &Centers<V>),
        sums: &mut Sums,
    ) -> Result<()> {
        self.measure(rows, span.clone(), centers)?;
        let width = self.partition.shares.width();
        let load = |values: &[f64], padding: f64, out: &mut Vec<V>| {
            out.resize(width, V::default());
            let (own, rest) = bytemuck::cast_slice_mut::<V, f64>(out).split_at_mut(span.len());
            own.copy_from_slice(&values[span.clone()]);
            rest.fill(padding);
        };
        load(rows.weights, 0.0, &mut self.weights);
        let stretch = rows.missing.as_ref().map(|missing| {
            load(missing.stretch, 1.0, &mut self.stretch);
            &self.stretch[..]
        });
        find_degrees(&mut self.partition, rule, &self.weights, stretch, sums)
    }
}

/// The sums of one pass for each of `requests`.
pub fn pass<V: Vector<Scalar = f64>>(
    run: &Run,
    rows: &SparseRows,
    rule: &Rule,
    requests: &[Request],
) -> Result<Vec<Sums>> {
    run.map(requests, |request| one_pass::<V>(run, rows, rule, request))
}

fn one_pass<V: Vector<Scalar = f64>>(
    run: &Run,
    rows: &SparseRows,
    rule: &Rule,
    request: &Request,
) -> Result<Sums> {
    let centers = Centers::<V>::new(rows, &request.model.centers)?;
    let previous =
        request.previous.map(|(model, _)| Centers::new(rows, &model.centers)).transpose()?;
    let (count, dimensions) = (centers.lines.clusters, rows.dimensions());
    let zero = |dimensions| Sums::zero(rule, count, dimensions, rows.missing.is_some());
    let parts = run.map_with(
        chunks(rows, count, dimensions),
        |(now, before, weights): &mut (Step<V>, Step<V>, Vec<f64>), chunk| {
            let (mut sums, mut moments) = (zero(0)?, Lines::<V>::zero(rows, count)?);
            for span in spans(chunk, TILE_ROWS) {
                run.check()?;
                now.find_memberships(rows, span.clone(), (rule, &centers), &mut sums)?;
                weights.resize(span.len() * count + V::LANES, 0.0);
                now.partition.weights.store(&mut weights[..span.len() * count]);
                moments.add_rows(rows, span.clone(), weights);
                if let Some(previous) = &previous {
                    before.find_memberships(rows, span, (rule, previous), &mut zero(0)?)?;
                    let change =
                        largest_change(&mut now.partition, &mut before.partition, &now.weights);
                    sums[Part::Change][0] = sums[Part::Change][0].max(change);
                }
            }
            Ok((sums, moments))
        },
    )?;
    let mut all = zero(dimensions)?;
    let total = parts.into_iter().reduce(|one, other| (one.0.plus(other.0), one.1.plus(other.1)));
    if let Some((sums, moments)) = total {
        for part in [Part::Mass, Part::Scatter, Part::Cost, Part::ObservedCost, Part::Change] {
            all[part].copy_from_slice(&sums[part]);
        }
        moments.store(&mut all[Part::Moments]);
        for (cluster, coverage) in all[Part::Coverage].chunks_mut(dimensions).enumerate() {
            for group in 0..rows.groups() {
                coverage[rows.group(group)].fill(moments.line(dimensions + group)[cluster]);
            }
        }
    }
    Ok(all)
}

/// Writes `outputs`, and returns the sums that J is made of.
pub fn assign<V: Vector<Scalar = f64>>(
    run: &Run,
    rows: &SparseRows,
    rule: &Rule,
    model: &Model,
    mut outputs: Outputs<f64>,
) -> Result<Sums> {
    let centers = Centers::<V>::new(rows, &model.centers)?;
    let count = centers.lines.clusters;
    let empty = || Sums::zero(rule, count, 0, rows.missing.is_some());
    let parts = run.map_with(
        chunks(rows, count, 0).map(|chunk| (outputs.take(chunk.len(), count), chunk)),
        |step: &mut Step<V>, (mut outputs, chunk)| {
            let mut sums = empty()?;
            for span in spans(chunk, TILE_ROWS) {
                run.check()?;
                let out = outputs.take(span.len(), count);
                if let Some(out) = out.distances {
                    step.measure(rows, span, &centers)?;
                    write_roots(&mut step.partition.shares, out);
                } else {
                    step.find_memberships(rows, span, (rule, &centers), &mut sums)?;
                    write_degrees(&mut step.partition, rule, count, out)?;
                }
            }
            Ok(sums)
        },
    )?;
    Ok(parts.into_iter().fold(empty()?, Sums::plus))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::with_vector;

    /// The rows (1e9, 0, 3) and (1e9, 4, 0).
    const ROWS: SparseRows = SparseRows {
        starts: &[0, 2, 4],
        columns: &[0, 2, 0, 1],
        values: &[1e9, 3.0, 1e9, 4.0],
        squares: &[1e18 + 9.0, 1e18 + 16.0],
        weights: &[1.0, 1.0],
        bounds: &[0, 2, 3],
        missing: None,
    };
    const SECOND_LACKS_THE_LAST: Missing =
        Missing { observed: &[true, true, true, false], stretch: &[1.0, 4.0] };

    fn distances(rows: &SparseRows, center: [f64; 3]) -> [f64; 2] {
        let mut out = [0.0; 2];
        let outputs = Outputs {
            distances: Some(&mut out[..]),
            memberships: None,
            typicalities: None,
            noise: None,
            labels: None,
        };
        let (rule, model) = (Rule::crisp(None), Model::round(center.to_vec()));
        with_vector!(F64, |V| assign::<V>(&Run::serial(), rows, &rule, &model, outputs)).unwrap();
        out
    }

    #[test]
    fn a_large_offset_costs_no_digits() {
        assert_eq!(distances(&ROWS, [1e9, 0.0, 3.0]), [0.0, 5.0]);
    }

    #[test]
    fn a_missing_group_counts_in_neither_distances_nor_means() {
        let rows = SparseRows { missing: Some(SECOND_LACKS_THE_LAST), ..ROWS };
        assert_eq!(distances(&rows, [1e9, 0.0, 3.0]), [0.0, 8.0]);
        let (rule, model) = (Rule::crisp(None), Model::round(vec![0.0; 3]));
        let requests = [Request { model: &model, previous: None, exact: &[], halvings: 0 }];
        let sums = with_vector!(F64, |V| pass::<V>(&Run::serial(), &rows, &rule, &requests));
        assert_eq!(sums.unwrap()[0].move_centers(&rule, &model.centers), [1e9, 2.0, 3.0]);
    }

    #[test]
    fn a_column_out_of_range_is_refused() {
        assert!(
            ROWS.check().is_ok() && SparseRows { columns: &[0, 3, 0, 1], ..ROWS }.check().is_err()
        );
    }
}

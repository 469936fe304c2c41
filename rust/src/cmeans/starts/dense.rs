//! Hard k-means passes over a dense table.

use super::Sample;
use crate::cmeans::distance::round_distances;
use crate::cmeans::sums::add_row;
use crate::runtime::{Real, Result, Run, Vector, filled, spans};
use crate::table::{GROUP, Loaded, Rows, Tile};

/// Centres are measured this many at a time, so that their distances stay in the cache.
const BATCH: usize = 24;

pub struct DenseSample<'a, V: Vector> {
    rows: &'a Rows<'a, V>,
    /// The transformed rows in C order, NaN where a value is missing.
    values: Vec<V::Scalar>,
    weights: Vec<f64>,
}

impl<'a, V: Vector> DenseSample<'a, V> {
    pub fn new(run: &Run, rows: &'a Rows<'a, V>) -> Result<Self> {
        let mut values = filled(rows.len() * rows.dimensions(), V::Scalar::default())?;
        rows.embed(run, &mut values)?;
        Ok(Self { rows, values, weights: (0..rows.len()).map(|row| rows.weight(row)).collect() })
    }

    fn row(&self, row: usize) -> &[V::Scalar] {
        &self.values[row * self.dimensions()..][..self.dimensions()]
    }
}

impl<V: Vector> Sample for DenseSample<'_, V> {
    fn dimensions(&self) -> usize {
        self.rows.dimensions()
    }

    fn weights(&self) -> &[f64] {
        &self.weights
    }

    fn copy_row(&self, row: usize, center: &mut [f64]) {
        for (out, value) in center.iter_mut().zip(self.row(row)) {
            *out = if value.wide().is_nan() { *out } else { value.wide() };
        }
    }

    fn nearest(&self, run: &Run, centers: &[f64]) -> Result<Vec<(u32, f64)>> {
        let size = self.dimensions();
        let batches = centers.chunks(BATCH * size).map(|batch| Tile::<V>::from_rows(batch, size));
        let batches = batches.collect::<Result<Vec<_>>>()?;
        let chunk_rows = self.rows.chunk_rows((size + 2) * (centers.len() / size + 8), 0);
        let mut nearest = filled(self.rows.len(), (0, 0.0))?;
        let chunks = spans(0..self.rows.len(), chunk_rows).zip(nearest.chunks_mut(chunk_rows));
        run.map_with(
            chunks,
            |(tile, distances, least): &mut (Loaded<V>, Tile<V>, Vec<_>), (chunk, out)| {
                self.rows.scan(run, chunk.clone(), tile, |tile, span| {
                    least.clear();
                    for (index, batch) in batches.iter().enumerate() {
                        round_distances(tile, batch, distances)?;
                        least_lines(distances, index * BATCH, least);
                    }
                    let out = &mut out[span.start - chunk.start..span.end - chunk.start];
                    for (out, least) in out.chunks_mut(V::LANES).zip(least.chunks(1)) {
                        out.iter_mut().zip(unpack(least)).for_each(|(out, found)| *out = found);
                    }
                    Ok(())
                })
            },
        )?;
        Ok(nearest)
    }

    fn average(&self, run: &Run, nearest: &[(u32, f64)], centers: &mut [f64]) -> Result<()> {
        let (size, partial) = (self.dimensions(), self.rows.transform.partial);
        // Each task takes whole clusters, and reads every label but only its own rows.
        let group = (centers.len() / size).div_ceil(size.div_ceil(32).min(8));
        run.map(centers.chunks_mut(group * size).enumerate(), |(task, centers)| {
            let (count, coverage) = (centers.len() / size, if partial { size } else { 1 });
            let (mut sums, mut masses) =
                (filled(centers.len(), 0.0)?, filled(count * coverage, 0.0)?);
            V::vectorize(
                #[inline(always)]
                || {
                    for ((&(label, _), &weight), row) in
                        nearest.iter().zip(&self.weights).zip(self.values.chunks_exact(size))
                    {
                        let cluster = (label as usize).wrapping_sub(task * group);
                        if cluster >= count {
                            continue;
                        }
                        let masses = &mut masses[cluster * coverage..][..coverage];
                        masses[0] += if partial { 0.0 } else { weight };
                        let sums = &mut sums[cluster * size..][..size];
                        add_row(row, weight, sums, partial.then_some(masses));
                    }
                },
            );
            for ((center, sums), masses) in
                centers.chunks_mut(size).zip(sums.chunks(size)).zip(masses.chunks(coverage))
            {
                for ((value, sum), &mass) in center.iter_mut().zip(sums).zip(masses.iter().cycle())
                {
                    *value = if mass > 0.0 { sum / mass } else { *value };
                }
            }
            Ok(())
        })
        .map(drop)
    }
}

/// Lowers each lane's least value by those in `values`, and notes its line, counted from `first`.
pub fn least_lines<V: Vector>(values: &Tile<V>, first: usize, least: &mut Vec<(V, V)>) {
    V::vectorize(
        #[inline(always)]
        || {
            least.resize(values.width(), (V::default(), V::of(f64::INFINITY)));
            for (group, out) in least.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
                let (mut found, mut label) = (*out, V::of(first as f64));
                for line in values.each_line() {
                    for (found, &value) in found.iter_mut().zip(&line[group * GROUP..][..GROUP]) {
                        *found =
                            (V::select(value.less(found.1), label, found.0), found.1.min(value));
                    }
                    label = label + V::of(1.0);
                }
                *out = found;
            }
        },
    );
}

pub fn unpack<V: Vector>(least: &[(V, V)]) -> impl Iterator<Item = (u32, f64)> {
    let lanes = least.iter().flat_map(|(labels, values)| labels.lanes().iter().zip(values.lanes()));
    lanes.map(|(label, value)| (label.wide() as u32, value.wide()))
}

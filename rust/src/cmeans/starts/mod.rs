//! Starts: k-means++ for twice the clusters, merged down, and repaired by splitting and merging.
//!
//! All of it is hard k-means, whose passes are the cheapest. A descent cannot move a centre from a
//! cluster that has two to a pair of clusters that shares one, and a round of repair does.

mod dense;
mod merge;

use rand::RngExt;

pub use dense::DenseSample;

use crate::runtime::{Result, Run, Vector};
use crate::table::sample::generator;

/// A round of repair fails if it gains less than this share of one cluster's cost, counting
/// at most 128 clusters: among more, some small gain can always be found.
const GAIN: f64 = 0.25;
/// The search ends after this many failures in a row, as a split is drawn at random.
const PATIENCE: usize = 3;
/// Clusters are clear if merging any two costs this many times what splitting any one gains.
const CLEAR: f64 = 2.0;
/// A cluster is split by a second centre this share of the way to one of its rows. On the row
/// itself, a centre in many dimensions would be the nearest of that row alone.
const SPLIT: f64 = 1.0 / 64.0;
/// The label of a row that is beyond the noise distance.
const NOISE: u32 = u32::MAX;

/// The rows that starts are found on, however they are stored. Centres are in C order.
pub trait Sample: Sync {
    fn dimensions(&self) -> usize;
    fn weights(&self) -> &[f64];
    /// A row as a centre. Where a value is missing, `center` keeps its own.
    fn copy_row(&self, row: usize, center: &mut [f64]);
    /// Each row's nearest centre, and its squared distance from it.
    fn nearest(&self, run: &Run, centers: &[f64]) -> Result<Vec<(u32, f64)>>;
    /// Moves each centre to the weighted mean of the rows with its label, if there are any.
    fn average(&self, run: &Run, nearest: &[(u32, f64)], centers: &mut [f64]) -> Result<()>;
}

/// `starts` sets of `clusters` centres, one after another. The first `repaired` are as good as the
/// search can make them, and the others are k-means++ draws, which differ more from one another.
/// Those are left out if the repair finds clear clusters, which have no rival.
/// No row counts as farther than `noise`, so that outliers draw no centre.
pub fn seed<V: Vector>(
    run: &Run,
    sample: &dyn Sample,
    clusters: usize,
    (starts, repaired): (usize, usize),
    noise: Option<f64>,
    seed: u64,
) -> Result<Vec<f64>> {
    let cap = noise.map_or(f64::INFINITY, |noise| noise * noise);
    let search = Search { run, sample, size: sample.dimensions(), cap };
    let mut found =
        run.map(0..repaired, |start| search.repair::<V>(clusters, &mut generator(seed, start)))?;
    if !found.iter().any(|cells| cells.clear) {
        found.extend(
            run.map(repaired..starts, |start| search.draw(clusters, &mut generator(seed, start)))?,
        );
    }
    // Too few distinct rows leave centres over.
    let filled =
        found.iter().flat_map(|cells| cells.centers.iter().cycle().take(clusters * search.size));
    Ok(filled.copied().collect())
}

/// A hard partition. The centres are its means, and the rest was measured before they moved there.
struct Cells {
    centers: Vec<f64>,
    nearest: Vec<(u32, f64)>,
    /// Each cell's Σ w and Σ w·D.
    sums: Vec<(f64, f64)>,
    cost: f64,
    clear: bool,
}

struct Search<'a> {
    run: &'a Run,
    sample: &'a dyn Sample,
    size: usize,
    cap: f64,
}

impl Search<'_> {
    fn repair<V: Vector>(&self, clusters: usize, random: &mut impl RngExt) -> Result<Cells> {
        let extra = clusters.max(4).min(self.sample.weights().len().saturating_sub(clusters));
        let reduce = |many: Cells, were_split: bool| {
            let Cells { centers, sums, .. } = self.step(many.centers)?;
            // Until a split has been tried, any cell's whole cost may be that of two clusters.
            let hidden = sums.iter().filter(|_| !were_split).fold(0.0, |most, sum| sum.1.max(most));
            let merged = merge::merge::<V>(self.run, centers, sums, clusters, self.cap)?;
            let clear = merged.next > hidden.max(CLEAR * merged.dearest);
            let cells = self.step(self.step(merged.centers)?.centers)?;
            Result::Ok(Cells { clear, ..cells })
        };
        let (mut best, mut failures) = (reduce(self.draw(clusters + extra, random)?, false)?, 0);
        while !best.clear && failures < PATIENCE {
            let trial = reduce(self.step(self.split(&best, extra, random))?, true)?;
            let gained = trial.cost < best.cost * (1.0 - GAIN / clusters.min(128) as f64);
            failures = if gained { 0 } else { failures + 1 };
            // Rounding must not choose between two numberings of the same clusters.
            if trial.cost < best.cost * (1.0 - 1e-5) {
                best = trial;
            } else {
                best.clear = trial.clear;
            }
        }
        Ok(best)
    }

    /// Up to `count` cells by k-means++, in batches that each add half as many centres again.
    fn draw(&self, count: usize, random: &mut impl RngExt) -> Result<Cells> {
        let mut nearest = vec![(NOISE, self.cap); self.sample.weights().len()];
        let (mut centers, mut found) = (Vec::new(), 0);
        while found < count {
            let drawn =
                self.pick(&nearest, (found / 2).clamp(1, count - found), found == 0, random);
            let mut batch = vec![0.0; drawn.len() * self.size];
            for (&row, center) in drawn.iter().zip(batch.chunks_mut(self.size)) {
                self.sample.copy_row(row, center);
            }
            if drawn.is_empty() {
                break;
            }
            // Of equal rows, only the first wins any, and becomes a centre.
            let mut labels = vec![NOISE; drawn.len()];
            for (old, (new, distance)) in
                nearest.iter_mut().zip(self.sample.nearest(self.run, &batch)?)
            {
                if distance < old.1 {
                    if labels[new as usize] == NOISE {
                        labels[new as usize] = (centers.len() / self.size) as u32;
                        centers.extend_from_slice(&batch[new as usize * self.size..][..self.size]);
                    }
                    *old = (labels[new as usize], distance);
                }
            }
            if centers.len() == found * self.size {
                // Only rounding kept these rows from their centres.
                centers.extend(batch);
            }
            found = centers.len() / self.size;
        }
        self.cells(centers, nearest)
    }

    /// Up to `count` different rows, drawn by weight times squared distance, or by weight alone.
    fn pick(
        &self,
        nearest: &[(u32, f64)],
        count: usize,
        by_weight: bool,
        random: &mut impl RngExt,
    ) -> Vec<usize> {
        let mut total = 0.0;
        let cumulative = Vec::from_iter(nearest.iter().zip(self.sample.weights()).map(
            |(&(_, distance), &weight)| {
                total += if by_weight || weight == 0.0 { weight } else { weight * distance };
                total
            },
        ));
        let mut rows = Vec::from_iter((0..count).filter(|_| total > 0.0).map(|_| {
            let target = random.random::<f64>() * total;
            cumulative.partition_point(|&sum| sum <= target).min(cumulative.len() - 1)
        }));
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// The centres and up to `extra` more, most of them in the cells that cost most.
    fn split(&self, cells: &Cells, extra: usize, random: &mut impl RngExt) -> Vec<f64> {
        let mut centers = cells.centers.clone();
        for row in self.pick(&cells.nearest, extra, false, random) {
            let label = cells.nearest[row].0;
            let (parent, share) = if label == NOISE { (0, 1.0) } else { (label as usize, SPLIT) };
            let parent = &cells.centers[parent * self.size..][..self.size];
            let mut point = parent.to_vec();
            self.sample.copy_row(row, &mut point);
            centers.extend(parent.iter().zip(point).map(|(from, to)| from + share * (to - from)));
        }
        centers
    }

    /// One step of k-means.
    fn step(&self, centers: Vec<f64>) -> Result<Cells> {
        let nearest = self.sample.nearest(self.run, &centers)?;
        self.cells(centers, nearest)
    }

    fn cells(&self, mut centers: Vec<f64>, mut nearest: Vec<(u32, f64)>) -> Result<Cells> {
        let (mut sums, mut cost) = (vec![(0.0, 0.0); centers.len() / self.size], 0.0);
        for (found, &weight) in nearest.iter_mut().zip(self.sample.weights()) {
            if found.1 >= self.cap || weight == 0.0 {
                *found = (NOISE, if weight == 0.0 { 0.0 } else { self.cap });
            }
            cost += weight * found.1;
            if let Some((mass, own)) = sums.get_mut(found.0 as usize) {
                (*mass, *own) = (*mass + weight, *own + weight * found.1);
            }
        }
        self.sample.average(self.run, &nearest, &mut centers)?;
        Ok(Cells { centers, nearest, sums, cost, clear: false })
    }
}

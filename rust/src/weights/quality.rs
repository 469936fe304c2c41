//! The quality of the similarity under many sets of weights at once.
//!
//! The gaps of a pair are found once and serve every set, and each pair stands for its mirror.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::pairwise::{Dot, fold_pairs};
use crate::runtime::{Error, Result, Run, Vector, filled, spans};
use crate::similarity::Column;
use crate::table::{Table, Tile};

/// Few enough that their gaps and tallies stay in the nearest cache.
const LANE_ROWS: usize = 64;
/// A tally is the count of near rows, plus this for each whose target is near too.
const AGREES: f64 = (1 << 26) as f64;

#[derive(Clone, Copy)]
pub enum Quality {
    Fuzzy,
    /// The distances up to which rows, and targets, are near.
    Crisp {
        reach: f64,
        target_reach: f64,
    },
}

/// The quality under each set of `weights`, which lie one after another.
pub fn qualities<V: Vector<Scalar = f64>>(
    run: &Run,
    table: Table<f64>,
    columns: &[Column],
    quality: Quality,
    weights: &[f64],
) -> Result<Vec<f64>> {
    let width = columns.len() - 1;
    // Under one more set, of zeros, all rows are near: that counts the near targets.
    let extra = if matches!(quality, Quality::Fuzzy) { 0 } else { width };
    let mut factors = filled(weights.len() + extra, 0.0)?;
    for ((factor, weight), column) in
        factors.iter_mut().zip(weights).zip(columns[..width].iter().cycle())
    {
        *factor = weight * column.factor;
    }
    let sweep = Sweep::<V> { run, table, columns, factors: Tile::from_rows(&factors, width)? };
    match quality {
        Quality::Fuzzy => sweep.fuzzy(),
        Quality::Crisp { reach, target_reach } => sweep.crisp(reach, target_reach),
    }
}

struct Sweep<'a, V> {
    run: &'a Run,
    table: Table<'a, f64>,
    columns: &'a [Column],
    factors: Tile<V>,
}

/// A few rows, one a lane, against one other row at a time.
#[derive(Default)]
struct Strip<V> {
    lanes: Tile<V>,
    gaps: Tile<V>,
    /// One in the lanes that hold a row.
    present: Vec<V>,
    target_distances: Vec<V>,
    /// One line a set of weights, here and in `tallies`.
    distances: Tile<V>,
    tallies: Tile<V>,
}

impl<V: Vector<Scalar = f64>> Sweep<'_, V> {
    /// Strips of rows, each with a stretch of itself and the rows after it.
    fn tasks(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> + use<V> {
        let n = self.table.rows;
        let stretch = (n / 8).max(4 * LANE_ROWS);
        spans(0..n, LANE_ROWS).flat_map(move |rows| {
            spans(rows.start..n, stretch).map(move |others| (rows.clone(), others))
        })
    }

    fn open(&self, strip: &mut Strip<V>, rows: &Range<usize>) -> Result<()> {
        strip.lanes.load(&self.table, rows.clone())?;
        strip.gaps.reshape(self.factors.lines(), rows.len())?;
        strip.tallies.reshape(self.factors.rows(), rows.len())?;
        strip.tallies.each_line_mut().for_each(|line| line.fill(V::default()));
        strip.present = super::present(&strip.lanes);
        strip.target_distances.resize(strip.lanes.width(), V::default());
        Ok(())
    }

    fn measure(&self, strip: &mut Strip<V>, rows: &Range<usize>, other: usize) -> Result<()> {
        self.run.check()?;
        let Strip { lanes, gaps, target_distances, .. } = strip;
        V::vectorize(
            #[inline(always)]
            || {
                let lines = gaps.each_line_mut().chain([&mut target_distances[..]]);
                for (index, (line, column)) in lines.zip(self.columns).enumerate() {
                    let point = V::splat(self.table.at(other, index));
                    column.specialize(
                        #[inline(always)]
                        |column| {
                            for (gap, &lane) in line.iter_mut().zip(lanes.line(index)) {
                                *gap = column.gap(lane, point);
                            }
                        },
                    );
                }
                let factor = V::of(self.columns[self.columns.len() - 1].factor);
                for distance in target_distances.iter_mut() {
                    *distance = *distance * factor;
                }
            },
        );
        if rows.contains(&other) {
            for line in gaps.each_line_mut() {
                bytemuck::cast_slice_mut(line)[other - rows.start] = 0.0;
            }
        }
        fold_pairs::<V, Dot>(gaps, &self.factors, &mut strip.distances)
    }

    fn fuzzy(&self) -> Result<Vec<f64>> {
        let sets = self.factors.rows();
        let sums = self.run.map_with(self.tasks(), |strip: &mut Strip<V>, (rows, others)| {
            self.open(strip, &rows)?;
            for other in others {
                self.measure(strip, &rows, other)?;
                let pairs = if rows.contains(&other) { 1.0 } else { 2.0 };
                V::vectorize(
                    #[inline(always)]
                    || {
                        for (tallies, line) in
                            strip.tallies.each_line_mut().zip(strip.distances.each_line())
                        {
                            for ((tally, &distance), &target) in
                                tallies.iter_mut().zip(line).zip(&strip.target_distances)
                            {
                                *tally = (distance - target).abs().mul_add(V::of(pairs), *tally);
                            }
                        }
                    },
                );
            }
            Ok((0..sets).map(|set| strip.tallies.values(set).iter().sum()).collect::<Vec<f64>>())
        })?;
        let pairs = (self.table.rows as f64).powi(2);
        Ok((0..sets)
            .map(|set| 1.0 - sums.iter().map(|sums| sums[set]).sum::<f64>() / pairs)
            .collect())
    }

    fn crisp(&self, reach: f64, target_reach: f64) -> Result<Vec<f64>> {
        let (n, sets) = (self.table.rows, self.factors.rows());
        if n as f64 >= AGREES {
            return Err(Error::Invalid("too many rows to compare every pair"));
        }
        // Tallies are whole numbers, so the order in which threads add them changes nothing.
        let shared = Mutex::new(filled(n * sets, 0.0)?);
        self.run.map_with(self.tasks(), |strip: &mut Strip<V>, (rows, others)| {
            self.open(strip, &rows)?;
            let mut mirrored = filled(others.len() * sets, 0.0)?;
            for (other, mirrored) in others.clone().zip(mirrored.chunks_mut(sets)) {
                self.measure(strip, &rows, other)?;
                strip.count_near(reach, target_reach, mirrored);
                if rows.contains(&other) {
                    mirrored.fill(0.0);
                }
            }
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            for (total, tally) in shared[others.start * sets..].iter_mut().zip(mirrored) {
                *total += tally;
            }
            for set in 0..sets {
                for (row, tally) in rows.clone().zip(strip.tallies.values(set)) {
                    shared[row * sets + set] += tally;
                }
            }
            Ok(())
        })?;

        let unpack = |tally: f64| {
            ((tally as u64 % AGREES as u64) as f64, (tally as u64 / AGREES as u64) as f64)
        };
        let mut sums = vec![0.0; sets - 1];
        for tallies in shared.into_inner().unwrap_or_else(PoisonError::into_inner).chunks(sets) {
            let (_, near_targets) = unpack(tallies[sets - 1]);
            for (sum, (near, both)) in sums.iter_mut().zip(tallies.iter().copied().map(unpack)) {
                *sum += 2.0 * both / (near + near_targets);
            }
        }
        Ok(sums.into_iter().map(|sum| sum / n as f64).collect())
    }
}

impl<V: Vector<Scalar = f64>> Strip<V> {
    /// Adds the other row to each lane's tallies, and writes its own to `mirrored`.
    fn count_near(&mut self, reach: f64, target_reach: f64, mirrored: &mut [f64]) {
        V::vectorize(
            #[inline(always)]
            || {
                let worths = &mut self.target_distances;
                for (worth, &present) in worths.iter_mut().zip(&self.present) {
                    let agrees = worth.at_most(V::of(target_reach));
                    *worth = present * V::select(agrees, V::of(1.0 + AGREES), V::of(1.0));
                }
                let lines = self.tallies.each_line_mut().zip(self.distances.each_line());
                for ((tallies, line), mirrored) in lines.zip(mirrored) {
                    let mut total = V::default();
                    for ((tally, distance), &worth) in tallies.iter_mut().zip(line).zip(&*worths) {
                        let gain = V::select(distance.at_most(V::of(reach)), worth, V::default());
                        (*tally, total) = (*tally + gain, total + gain);
                    }
                    *mirrored = total.sum();
                }
            },
        );
    }
}

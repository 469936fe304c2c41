//! Fewer clusters from many, by Ward's criterion: the merges that raise the cost least.

use super::dense::{least_lines, unpack};
use crate::pairwise::{SquaredEuclidean, fold_pairs};
use crate::runtime::{Real, Result, Run, Vector, spans};
use crate::table::{TILE_ROWS, Table, Tile};

pub struct Merged {
    pub centers: Vec<f64>,
    /// What the dearest merge that was made cost, and what one more would.
    pub dearest: f64,
    pub next: f64,
}

/// At most `count` centres. `sums` has each cell's Σ w and Σ w·D. A cell may also go to the noise
/// class, at `cap` per unit of weight.
pub fn merge<V: Vector>(
    run: &Run,
    centers: Vec<f64>,
    sums: Vec<(f64, f64)>,
    count: usize,
    cap: f64,
) -> Result<Merged> {
    let size = centers.len() / sums.len();
    let mut cells =
        Vec::from_iter(centers.chunks(size).zip(sums).map(|(center, (mass, cost))| Cell {
            center: center.to_vec(),
            mass,
            cost,
        }));
    let mut dearest = 0.0_f64;
    loop {
        cells.retain(|cell| cell.mass > 0.0);
        if cells.is_empty() {
            return Ok(Merged { centers, dearest, next: 0.0 });
        }
        let partners = partners::<V>(run, &cells)?;
        let mut moves = Vec::from_iter(cells.iter().zip(&partners).enumerate().filter_map(
            |(one, (cell, &(other, rise)))| {
                let (other, as_noise) = (other as usize, cell.mass * cap - cell.cost);
                let is_repeat = other < one && partners[other].0 as usize == one;
                if as_noise < rise {
                    Some((as_noise, one, one))
                } else {
                    (!is_repeat).then_some((rise, one, other))
                }
            },
        ));
        moves.sort_by(|one, other| one.0.total_cmp(&other.0));
        if cells.len() <= count {
            let next = moves.first().filter(|_| cells.len() == count).map_or(0.0, |first| first.0);
            let centers = cells.into_iter().flat_map(|cell| cell.center).collect();
            return Ok(Merged { centers, dearest, next });
        }
        // Pieces of one cluster offer at least half of the merges that they need, so this many of
        // the cheapest never join two clusters while pieces remain.
        let mut owners = Vec::from_iter(0..cells.len());
        moves.truncate((cells.len() - count).div_ceil(2));
        let limit = moves.last().map_or(0.0, |last| last.0);
        dearest = dearest.max(limit);
        for (turn, &(_, one, other)) in moves.iter().enumerate() {
            let owner = |cell: usize| {
                std::iter::successors(Some(cell), |&at| Some(owners[at]).filter(|&next| next != at))
                    .last()
                    .unwrap_or(cell)
            };
            let (kept, gone) = (owner(one).min(owner(other)), owner(one).max(owner(other)));
            if let Ok([into, from]) = cells.get_disjoint_mut([kept, gone]) {
                // Two clusters may both have chosen one small cell, and must not join through it.
                let rise = into.rise(from);
                if turn == 0 || rise <= 2.0 * limit {
                    into.absorb(from, rise);
                    owners[gone] = kept;
                }
            } else if one == other && gone == one {
                cells[one].mass = 0.0;
            }
        }
    }
}

struct Cell {
    center: Vec<f64>,
    mass: f64,
    cost: f64,
}

impl Cell {
    fn rise(&self, other: &Self) -> f64 {
        let gaps = self.center.iter().zip(&other.center).map(|(one, other)| (one - other).powi(2));
        gaps.sum::<f64>() / (1.0 / self.mass + 1.0 / other.mass)
    }

    fn absorb(&mut self, other: &mut Self, rise: f64) {
        let share = other.mass / (self.mass + other.mass);
        self.center
            .iter_mut()
            .zip(&other.center)
            .for_each(|(value, other)| *value += share * (other - *value));
        (self.mass, self.cost, other.mass) =
            (self.mass + other.mass, self.cost + other.cost + rise, 0.0);
    }
}

/// For each cell, the one that it costs least to merge with, and that cost.
fn partners<V: Vector>(run: &Run, cells: &[Cell]) -> Result<Vec<(u32, f64)>> {
    let (size, heaviest) =
        (cells[0].center.len(), cells.iter().fold(0.0, |most, cell| cell.mass.max(most)));
    let centers = Vec::from_iter(cells.iter().flat_map(|cell| &cell.center).copied());
    let (points, narrowed) = (
        Tile::<V>::from_rows(&centers, size)?,
        Vec::from_iter(centers.iter().map(|&value| Real::of(value))),
    );
    let inverses =
        Vec::from_iter(cells.iter().map(|cell| V::Scalar::of((heaviest / cell.mass).min(1e15))));
    let parts = run.map_with(
        spans(0..cells.len(), TILE_ROWS / 4),
        |(lanes, rises): &mut (Tile<V>, Tile<V>), span| {
            lanes.load(&Table::by_rows(&narrowed, cells.len(), size), span.clone())?;
            fold_pairs::<V, SquaredEuclidean>(lanes, &points, rises)?;
            V::vectorize(
                #[inline(always)]
                || {
                    for (vector, own) in inverses[span.clone()].chunks(V::LANES).enumerate() {
                        let own = V::load_or(own, Real::of(1.0));
                        for (line, &inverse) in rises.each_line_mut().zip(&inverses) {
                            line[vector] = line[vector] / (own + V::splat(inverse));
                        }
                    }
                },
            );
            for (lane, cell) in span.clone().enumerate() {
                rises.line_mut(cell)[lane / V::LANES].lanes_mut()[lane % V::LANES] =
                    Real::of(f64::INFINITY);
            }
            let mut least = Vec::new();
            least_lines(rises, 0, &mut least);
            Ok(Vec::from_iter(
                unpack(&least).take(span.len()).map(|(other, rise)| (other, rise * heaviest)),
            ))
        },
    )?;
    Ok(parts.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::with_vector;

    fn merged(centers: &[f64], masses: &[f64], count: usize, cap: f64) -> Vec<f64> {
        let sums = masses.iter().map(|&mass| (mass, 0.0)).collect();
        with_vector!(F64, |V| merge::<V>(&Run::serial(), centers.to_vec(), sums, count, cap))
            .unwrap()
            .centers
    }

    #[test]
    fn the_nearest_cells_merge_at_their_mean() {
        assert_eq!(
            merged(&[0.0, 4.0, 100.0, 102.0], &[3.0, 1.0, 1.0, 1.0], 2, f64::INFINITY),
            [1.0, 101.0]
        );
    }

    #[test]
    fn a_light_far_cell_goes_to_the_noise_class() {
        assert_eq!(merged(&[0.0, 10.0, 1e6], &[50.0, 50.0, 1.0], 2, 400.0), [0.0, 10.0]);
    }
}

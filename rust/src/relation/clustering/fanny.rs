//! Relational fuzzy c-means: J = Σₖ Σᵢⱼ wᵢₖ wⱼₖ dᵢⱼ / (2 Σⱼ wⱼₖ), with w = weight · uᵐ.

use super::product::multiply;
use crate::cmeans::membership::{Partition, Power};
use crate::runtime::math::{exp2, log2};
use crate::runtime::{Real, Result, Run, Vector, filled, spans};
use crate::table::{TILE_ROWS, Table};

pub struct Problem<'a, T> {
    /// Symmetric, with a zero diagonal.
    pub matrix: &'a [T],
    pub weights: &'a [T],
    pub m: f64,
}

/// A row's distance from cluster k is its dissimilarities times `shares[k]`, less `offsets[k]`.
pub struct Clusters<T> {
    pub shares: Vec<T>,
    pub offsets: Vec<f64>,
    pub distances: Vec<T>,
    pub cost: f64,
}

/// Turns each row's distances from the clusters into its memberships.
/// Dissimilarities that are not Euclidean can make a distance negative.
pub fn to_memberships<V: Vector>(table: &mut [V::Scalar], n: usize, m: f64) -> Result<()> {
    let mut partition = Partition::<V>::default();
    for rows in spans(0..n, TILE_ROWS) {
        let distances = Table::by_rows(table, table.len() / n, n).transposed();
        partition.shares.load(&distances, rows.clone())?;
        Power { m }.memberships(&mut partition)?;
        for (cluster, line) in table.chunks_mut(n).enumerate() {
            line[rows.clone()].copy_from_slice(partition.shares.values(cluster));
        }
    }
    Ok(())
}

/// Writes weight · uᵐ as shares of its sum, which it returns.
fn weigh<V: Vector>(
    memberships: &[V::Scalar],
    problem: &Problem<V::Scalar>,
    shares: &mut [V::Scalar],
) -> f64 {
    V::vectorize(
        #[inline(always)]
        || {
            let (zero, padding) = (V::default(), V::Scalar::default());
            let (mut greatest, mut total) = (zero, zero);
            for part in memberships.chunks(V::LANES) {
                greatest = greatest.max(V::load_or(part, padding));
            }
            // Relative to the greatest, or uᵐ would underflow for a large m.
            let greatest = greatest.greatest();
            for at in (0..shares.len()).step_by(V::LANES) {
                let ratio = V::load_or(&memberships[at..], padding) / V::splat(greatest);
                let weight = V::load_or(&problem.weights[at..], padding);
                let power = exp2(V::of(problem.m) * log2(ratio));
                let share = weight * V::select(V::default().less(ratio), power, V::default());
                total = total + share;
                share.store(&mut shares[at..]);
            }
            let total = total.sum();
            if total > padding {
                shares.iter_mut().for_each(|share| *share = *share / total);
            }
            total.wide() * greatest.wide().powf(problem.m)
        },
    )
}

fn clusters_of<V: Vector>(
    run: &Run,
    problem: &Problem<V::Scalar>,
    memberships: &[V::Scalar],
) -> Result<Clusters<V::Scalar>> {
    let n = problem.weights.len();
    let mut shares = filled(memberships.len(), V::Scalar::default())?;
    let lines = memberships.chunks(n).zip(shares.chunks_mut(n));
    let masses: Vec<f64> = lines.map(|(line, shares)| weigh::<V>(line, problem, shares)).collect();
    let mut distances = multiply::<V>(run, problem.matrix, n, &shares)?;
    let (mut offsets, mut cost) = (Vec::new(), 0.0);
    for ((line, shares), mass) in distances.chunks_mut(n).zip(shares.chunks(n)).zip(masses) {
        let half: f64 = line.iter().zip(shares).map(|(d, w)| d.wide() * w.wide() / 2.0).sum();
        cost += mass * half;
        // An empty cluster is near no row.
        let empty = shares.iter().all(|share| share.wide() == 0.0);
        let offset = if empty { f64::NEG_INFINITY } else { half };
        line.iter_mut().for_each(|distance| *distance = *distance - Real::of(offset));
        offsets.push(offset);
    }
    Ok(Clusters { shares, offsets, distances, cost })
}

/// Iterates until no membership changes by `tol`. Returns the clusters, the passes and whether
/// it converged. A step that raises J, as only non-Euclidean dissimilarities allow, is halved.
pub fn descend<V: Vector>(
    run: &Run,
    problem: &Problem<V::Scalar>,
    mut memberships: Vec<V::Scalar>,
    max_iter: usize,
    tol: f64,
) -> Result<(Clusters<V::Scalar>, usize, bool)> {
    let rounding = 64.0 * (-f64::from(V::Scalar::MANTISSA_BITS)).exp2();
    let (mut clusters, mut step) = (clusters_of::<V>(run, problem, &memberships)?, 1.0);
    for pass in 1..max_iter {
        run.count_step();
        let mut next = clusters.distances.clone();
        to_memberships::<V>(&mut next, problem.weights.len(), problem.m)?;
        let mut change = 0.0_f64;
        for (new, &old) in next.iter_mut().zip(&memberships) {
            let moved = (*new - old) * Real::of(step);
            (*new, change) = (old + moved, change.max(moved.wide().abs()));
        }
        if change < tol {
            return Ok((clusters, pass, true));
        }
        let trial = clusters_of::<V>(run, problem, &next)?;
        if trial.cost <= clusters.cost * (1.0 + rounding) {
            (clusters, memberships, step) = (trial, next, f64::min(1.0, step * 1.25));
        } else {
            step /= 2.0;
        }
    }
    Ok((clusters, max_iter, false))
}

//! Fuzzy c-medoids by swaps, after FasterPAM (Schubert and Rousseeuw, 2021).
//!
//! At the best memberships a row costs (Σₖ dₖ^−p)^(−1/p), with p = 1/(m − 1). That is a soft
//! minimum of its dissimilarities, so a swap can be priced exactly without any membership.

use crate::runtime::math::{exp2, log2};
use crate::runtime::{Real, Result, Run, Vector, filled};

pub struct Problem<'a, T> {
    /// One line per candidate: its dissimilarity from each row.
    pub lines: &'a [T],
    pub weights: &'a [T],
    pub m: f64,
}

/// Lines of costs are held in groups of this many vectors.
const GROUP: usize = 8;
type Group<V> = [V; GROUP];
type Line<V> = Vec<Group<V>>;

/// Step by step for the whole group, since each vector's chain of steps is too long to overlap.
#[inline(always)]
fn soft_minimum<V: Vector>(one: &Group<V>, other: &Group<V>, m: f64) -> Group<V> {
    let (mut least, mut terms) = (*one, *one);
    for at in 0..GROUP {
        least[at] = one[at].min(other[at]);
        terms[at] = least[at] / one[at].max(other[at]);
    }
    for ratio in &mut terms {
        let logarithm = V::of(1.0 / (m - 1.0)) * log2(*ratio);
        *ratio = V::select(V::default().less(*ratio), logarithm, V::of(f64::NEG_INFINITY));
    }
    for term in &mut terms {
        *term = V::of(1.0) + exp2(*term);
    }
    for term in &mut terms {
        *term = V::of(1.0 - m) * log2(*term);
    }
    for (least, &term) in least.iter_mut().zip(&terms) {
        *least = *least * exp2(term);
    }
    least
}

/// A group of `values`, padded with zeros.
#[inline(always)]
fn load<V: Vector>(values: &[V::Scalar]) -> Group<V> {
    let mut group = [V::default(); GROUP];
    let lanes: &mut [V::Scalar] = bytemuck::cast_slice_mut(&mut group);
    match values.get(..lanes.len()) {
        Some(whole) => lanes.copy_from_slice(whole),
        None => lanes[..values.len()].copy_from_slice(values),
    }
    group
}

impl<T: Real> Problem<'_, T> {
    fn line(&self, candidate: usize) -> &[T] {
        &self.lines[candidate * self.weights.len()..][..self.weights.len()]
    }

    /// The rows' costs without any medoid.
    fn with_none<V: Vector>(&self) -> Result<Line<V>> {
        filled(self.weights.len().div_ceil(GROUP * V::LANES), [V::of(f64::INFINITY); GROUP])
    }

    /// Lowers the rows' `costs` by one more medoid.
    fn add<V: Vector<Scalar = T>>(&self, costs: &mut [Group<V>], medoid: usize) {
        V::vectorize(
            #[inline(always)]
            || {
                for (cost, own) in costs.iter_mut().zip(self.line(medoid).chunks(GROUP * V::LANES))
                {
                    *cost = soft_minimum(cost, &load(own), self.m);
                }
            },
        );
    }

    /// For each medoid, a line of the rows' costs with only the later ones.
    fn with_later<V: Vector<Scalar = T>>(&self, medoids: &[usize]) -> Result<Vec<Line<V>>> {
        let mut lines = vec![self.with_none::<V>()?];
        for &medoid in medoids[1..].iter().rev() {
            let mut costs = lines[lines.len() - 1].clone();
            self.add(&mut costs, medoid);
            lines.push(costs);
        }
        lines.reverse();
        Ok(lines)
    }

    /// Lowers `costs` by the `others`, which are those with other medoids.
    fn join<V: Vector<Scalar = T>>(&self, costs: &mut [Group<V>], others: &[Group<V>]) {
        V::vectorize(
            #[inline(always)]
            || {
                for (cost, other) in costs.iter_mut().zip(others) {
                    *cost = soft_minimum(cost, other, self.m);
                }
            },
        );
    }

    /// For each medoid, a line of the rows' costs without it; and their costs with all.
    fn leave_each_out<V: Vector<Scalar = T>>(
        &self,
        medoids: &[usize],
    ) -> Result<(Vec<Line<V>>, Line<V>)> {
        let (mut lines, mut earlier) = (self.with_later(medoids)?, self.with_none::<V>()?);
        for (line, &medoid) in lines.iter_mut().zip(medoids) {
            self.join(line, &earlier);
            self.add(&mut earlier, medoid);
        }
        Ok((lines, earlier))
    }

    /// The weighted sum of `combine` of each row's cost and its dissimilarity from `candidate`.
    #[inline(always)]
    fn total<V: Vector<Scalar = T>>(
        &self,
        costs: &[Group<V>],
        candidate: usize,
        combine: impl Fn(&Group<V>, &Group<V>) -> Group<V>,
    ) -> f64 {
        V::vectorize(
            #[inline(always)]
            || {
                let mut totals = [V::default(); 2];
                let rows = self
                    .line(candidate)
                    .chunks(GROUP * V::LANES)
                    .zip(self.weights.chunks(GROUP * V::LANES));
                for (costs, (own, weights)) in costs.iter().zip(rows) {
                    let (costs, weights) = (combine(costs, &load(own)), load::<V>(weights));
                    for at in 0..GROUP {
                        totals[at % 2] = weights[at].mul_add(costs[at], totals[at % 2]);
                    }
                }
                V::total(&totals).wide()
            },
        )
    }

    /// J with `candidate` beside the medoids that leave these `costs`.
    fn cost<V: Vector<Scalar = T>>(&self, costs: &[Group<V>], candidate: usize) -> f64 {
        self.total(
            costs,
            candidate,
            #[inline(always)]
            |cost, own| soft_minimum(cost, own, self.m),
        )
    }

    fn hard_cost<V: Vector<Scalar = T>>(&self, costs: &[Group<V>], candidate: usize) -> f64 {
        self.total(
            costs,
            candidate,
            #[inline(always)]
            |costs, own| {
                let mut least = *costs;
                for (least, &own) in least.iter_mut().zip(own) {
                    *least = least.min(own);
                }
                least
            },
        )
    }
}

/// What a new J must be below, as a share of the old.
fn beyond_rounding<V: Vector>() -> f64 {
    1.0 - 16.0 * (-f64::from(V::Scalar::MANTISSA_BITS)).exp2()
}

/// Takes every swap that lowers J, until none does. Returns the medoids and J.
pub fn swap<V: Vector>(
    run: &Run,
    problem: &Problem<V::Scalar>,
    mut medoids: Vec<usize>,
) -> Result<(Vec<usize>, f64)> {
    let candidates = problem.lines.len() / problem.weights.len();
    let (mut others, mut all) = problem.leave_each_out::<V>(&medoids)?;
    let (mut cost, mut untried) = (problem.cost(&others[0], medoids[0]), candidates);
    for candidate in (0..candidates).cycle() {
        if untried == 0 {
            break;
        }
        untried -= 1;
        if medoids.contains(&candidate) {
            continue;
        }
        // Up to the candidate's dissimilarity, a soft minimum rises at least 2⁻ᵐ times as fast as a
        // hard one. That bounds the price of dropping a medoid, and rules out most of them.
        let (added, hard) = (problem.cost(&all, candidate), problem.hard_cost(&all, candidate));
        let (mut best, slope) = ((cost * beyond_rounding::<V>(), None), (-problem.m).exp2());
        for (k, others) in others.iter().enumerate() {
            run.check()?;
            if added + slope * (problem.hard_cost(others, candidate) - hard) < best.0 {
                let swapped = problem.cost(others, candidate);
                best = if swapped < best.0 { (swapped, Some(k)) } else { best };
            }
        }
        if let (lower, Some(k)) = best {
            (medoids[k], cost, untried) = (candidate, lower, candidates);
            (others, all) = problem.leave_each_out(&medoids)?;
        }
    }
    Ok((medoids, cost))
}

/// The candidates come in `count` equal runs, each led by a medoid. In turn, each medoid is swapped
/// for the best of its own run.
pub fn move_each<V: Vector>(
    run: &Run,
    problem: &Problem<V::Scalar>,
    count: usize,
) -> Result<Vec<usize>> {
    let size = problem.lines.len() / problem.weights.len() / count;
    let mut medoids = Vec::from_iter((0..count).map(|k| k * size));
    let mut earlier = problem.with_none::<V>()?;
    for (mut others, medoid) in problem.with_later::<V>(&medoids)?.into_iter().zip(&mut medoids) {
        problem.join(&mut others, &earlier);
        let mut costs =
            run.map(*medoid..*medoid + size, |candidate| Ok(problem.cost(&others, candidate)))?;
        costs[0] *= beyond_rounding::<V>();
        *medoid +=
            (0..size).min_by(|&one, &other| costs[one].total_cmp(&costs[other])).unwrap_or(0);
        problem.add(&mut earlier, *medoid);
    }
    Ok(medoids)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::with_vector;

    #[test]
    fn swaps_reach_the_middle_of_each_group() {
        let places = [0.0_f64, 1.0, 2.0, 100.0, 101.0, 102.0];
        let lines: Vec<f64> = (0..36).map(|at| (places[at / 6] - places[at % 6]).abs()).collect();
        let problem = Problem { lines: &lines, weights: &[1.0; 6], m: 1.1 };
        let found = with_vector!(F64, |V| swap::<V>(&Run::serial(), &problem, vec![0, 2]));
        let (mut medoids, cost) = found.unwrap();
        medoids.sort_unstable();
        assert_eq!(medoids, [1, 4]);
        assert!((cost - 4.0).abs() < 1e-12);
    }
}

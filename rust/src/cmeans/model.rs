//! What a fit looks for.

use crate::runtime::{Result, Run};

/// The clusters. Those without `Axes` yet are round, whatever the distance.
#[derive(Clone, Default)]
pub struct Model {
    /// One row per cluster.
    pub centers: Vec<f64>,
    pub axes: Vec<Axes>,
}

/// A cluster's covariance, and its share of the rows.
#[derive(Clone)]
pub struct Axes {
    /// One row per direction, the widest first.
    pub directions: Vec<f64>,
    pub variances: Vec<f64>,
    pub prior: f64,
}

impl Model {
    pub fn round(centers: Vec<f64>) -> Self {
        Self { centers, axes: Vec::new() }
    }
}

/// How many of the `points` lie near an earlier one: within the `limits` of both.
pub fn count_near(run: &Run, points: &[f64], limits: &[f64]) -> Result<usize> {
    let points = points.chunks(points.len() / limits.len()).zip(limits);
    let mut count = 0;
    for (index, (point, &own)) in points.clone().enumerate() {
        run.check()?;
        count += usize::from(points.clone().take(index).any(|(other, &limit)| {
            // Most pairs are told apart by their first coordinates.
            let mut room = own.min(limit).powi(2);
            point.iter().zip(other).all(|(one, other)| {
                room -= (one - other).powi(2);
                room >= 0.0
            })
        }));
    }
    Ok(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_near_only_within_both_limits() {
        let points = [0.0, 0.0, 3.0, 4.0, 0.0, 0.0];
        assert_eq!(count_near(&Run::serial(), &points, &[5.0, 5.0, 0.0]).unwrap(), 2);
        assert_eq!(count_near(&Run::serial(), &points, &[5.0, 4.9, 0.0]).unwrap(), 1);
    }
}

//! Anderson acceleration of a fixed-point iteration x → g(x).

use std::collections::VecDeque;

const MEMORY: usize = 5;
/// A change that adds less than this share of new direction would only amplify rounding.
const INDEPENDENCE: f64 = 1e-6;

pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    // Separate sums let the compiler vectorise what it may not reorder.
    let ((ones, one_rest), (others, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (one, other) in ones.iter().zip(others) {
        sums = std::array::from_fn(|lane| sums[lane] + one[lane] * other[lane]);
    }
    sums.iter().sum::<f64>() + one_rest.iter().zip(other_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// A value of g and its residual g(x) − x, or a linear combination of such pairs.
#[derive(Clone)]
struct Step {
    value: Vec<f64>,
    residual: Vec<f64>,
}

impl Step {
    fn subtract(&mut self, times: f64, other: &Self) {
        for (ours, theirs) in
            [(&mut self.value, &other.value), (&mut self.residual, &other.residual)]
        {
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours -= times * theirs);
        }
    }

    /// Takes out as much of each orthogonal direction as shortens the residual.
    fn reduce(&mut self, directions: &[(Self, f64)]) {
        for (direction, squares) in directions {
            self.subtract(dot(&self.residual, &direction.residual) / squares, direction);
        }
    }
}

#[derive(Default)]
pub struct Anderson {
    /// Newest first.
    history: VecDeque<Step>,
}

impl Anderson {
    pub fn clear(&mut self) {
        self.history.clear();
    }

    /// Records g(`point`) = `value`, and proposes a better next point than `value`, from the mix
    /// of recent values with the least residual.
    pub fn extrapolate(&mut self, point: &[f64], value: &[f64]) -> Option<Vec<f64>> {
        let residual = value.iter().zip(point).map(|(value, point)| value - point).collect();
        self.history.truncate(MEMORY);
        self.history.push_front(Step { value: value.to_vec(), residual });

        // Least squares by Gram-Schmidt on the changes between consecutive steps.
        let mut directions = Vec::with_capacity(MEMORY);
        for (newer, older) in self.history.iter().zip(self.history.iter().skip(1)) {
            let mut change = newer.clone();
            change.subtract(1.0, older);
            let before = dot(&change.residual, &change.residual);
            change.reduce(&directions);
            let squares = dot(&change.residual, &change.residual);
            if squares > INDEPENDENCE * INDEPENDENCE * before {
                directions.push((change, squares));
            }
        }
        let newest = &self.history[0];
        let mut mix = newest.clone();
        mix.reduce(&directions);

        // Saddles are fixed points too. Plain steps creep away from one while the mix leads back
        // to it, so a leap against the plain step is turned round.
        let mut leap = mix.value;
        leap.iter_mut().zip(value).for_each(|(leap, value)| *leap -= value);
        let progress = dot(&leap, &newest.residual);
        if !progress.is_normal() {
            return None;
        }
        leap.iter_mut()
            .zip(value)
            .for_each(|(leap, value)| *leap = value + progress.signum() * *leap);
        Some(leap)
    }
}

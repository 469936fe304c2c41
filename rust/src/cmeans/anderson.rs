//! Anderson acceleration of a fixed-point iteration x → g(x).

use std::collections::VecDeque;

use crate::runtime::Vector;
use crate::runtime::math::dot;
use crate::runtime::simd::with_vector;

const MEMORY: usize = 5;
/// A change with less than this share of its square in a new direction would amplify rounding.
const INDEPENDENCE: f64 = 1e-10;

#[inline(always)]
fn add_scaled(sum: &mut [f64], times: f64, other: &[f64]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += times * other);
}

/// A value of g and its residual g(x) − x, or the difference of two such pairs.
struct Step {
    value: Vec<f64>,
    residual: Vec<f64>,
    /// For a difference, its residual's dot product with itself and with each older one's.
    products: [f64; MEMORY],
}

#[derive(Default)]
pub struct Anderson {
    last: Option<Step>,
    /// The differences of consecutive steps, newest first.
    changes: VecDeque<Step>,
}

impl Anderson {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Records g(`point`) = `value`, and proposes a better next point than `value`, from the mix
    /// of recent values with the least residual.
    pub fn extrapolate(&mut self, point: &[f64], value: &[f64]) -> Option<Vec<f64>> {
        with_vector!(F64, |V| V::vectorize(
            #[inline(always)]
            || self.mix(point, value)
        ))
    }

    #[inline(always)]
    fn mix(&mut self, point: &[f64], value: &[f64]) -> Option<Vec<f64>> {
        let mut residual = value.to_vec();
        add_scaled(&mut residual, -1.0, point);
        let newest = Step { value: value.to_vec(), residual, products: [0.0; MEMORY] };
        let mut change = self.last.replace(newest)?;
        let residual = &self.last.as_ref()?.residual;
        add_scaled(&mut change.value, -1.0, value);
        add_scaled(&mut change.residual, -1.0, residual);
        self.changes.truncate(MEMORY - 1);
        self.changes.push_front(change);
        for older in 0..self.changes.len() {
            self.changes[0].products[older] =
                dot(&self.changes[0].residual, &self.changes[older].residual);
        }

        let mut correction = vec![0.0; value.len()];
        for (change, share) in self.changes.iter().zip(self.least_squares(residual)) {
            add_scaled(&mut correction, -share, &change.value);
        }
        // Saddles are fixed points too. Plain steps creep away from one while the mix leads back
        // to it, so a correction against the plain step is turned round.
        let progress = dot(&correction, residual);
        correction
            .iter_mut()
            .zip(value)
            .for_each(|(correction, value)| *correction = value + progress.signum() * *correction);
        progress.is_normal().then_some(correction)
    }

    /// The multiples of the changes whose residuals add up nearest to `residual`: Gauss-Jordan on
    /// the normal equations, leaving out a change that the newer ones already span.
    #[inline(always)]
    fn least_squares(&self, residual: &[f64]) -> [f64; MEMORY] {
        let mut rows = [[0.0; MEMORY + 1]; MEMORY];
        for (i, change) in self.changes.iter().enumerate() {
            rows[i][MEMORY] = dot(&change.residual, residual);
            for (j, &product) in (i..self.changes.len()).zip(&change.products) {
                (rows[i][j], rows[j][i]) = (product, product);
            }
        }
        for (i, change) in self.changes.iter().enumerate() {
            let independent = rows[i][i] > INDEPENDENCE * change.products[0];
            let pivot = rows[i].map(|entry| if independent { entry / rows[i][i] } else { 0.0 });
            for row in &mut rows {
                let times = -row[i];
                add_scaled(row, times, &pivot);
            }
            rows[i] = pivot;
        }
        rows.map(|row| row[MEMORY])
    }
}

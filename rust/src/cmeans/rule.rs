//! A variant of c-means is a distance and a membership rule.

use super::distance::Distance;
use super::membership::{Membership, Power};
use super::sums::{Part, Sums};

/// Lengths are in the coordinates of the transformed rows.
pub struct Rule {
    pub distance: Distance,
    pub membership: Membership,
    /// The distance of the noise class from every row.
    pub noise: Option<f64>,
}

impl Rule {
    /// Nearly k-means.
    pub fn crisp(noise: Option<f64>) -> Self {
        let membership = Membership::Power(Power { m: 1.0 + 1e-6 });
        Self { distance: Distance::Euclidean, membership, noise }
    }

    /// Whether a step needs no sums but the clusters' means by their membership weights.
    pub fn needs_only_means(&self) -> bool {
        !self.distance.has_covariance() && self.membership.rule().parts().is_empty()
    }

    /// Whether a step needs only means, by weights that each row finds for itself.
    pub fn weighs_rows_alone(&self) -> bool {
        !self.distance.has_covariance() && !self.membership.rule().parts().contains(&Part::Least)
    }

    /// The objective function J. `scale` multiplies the sums of membership weights.
    pub fn objective(&self, sums: &Sums, scale: f64) -> f64 {
        if self.distance.is_mixture() {
            sums[Part::Cost][0]
        } else {
            scale * self.membership.rule().objective(sums)
        }
    }
}

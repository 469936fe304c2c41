//! Membership rules: from a tile of squared distances to memberships and membership weights.
//!
//! A new rule is a file with a `MembershipStep`, and a name in the list at the end of this one.

mod partition;

pub use partition::Partition;
pub use possibilistic::Relative;

use super::sums::{Part, Sums};
use crate::runtime::{Result, Vector};

/// The formula of a rule.
pub trait MembershipStep {
    /// Replaces the squared distances in `partition.shares` and fills the rest of `partition`.
    /// `weights` are the rows'. A term of J other than weight × distance goes to `Part::Cost`.
    fn apply<V: Vector>(
        &self,
        partition: &mut Partition<V>,
        weights: &[V],
        sums: &mut Sums,
    ) -> Result<()>;

    /// After `apply`, finds any degrees that only the results need.
    fn finish<V: Vector>(&self, _partition: &mut Partition<V>) -> Result<()> {
        Ok(())
    }
}

/// How a rule's sums are read. The defaults suit every rule whose centres are weighted means.
pub trait MembershipRule {
    fn objective(&self, sums: &Sums) -> f64 {
        sums[Part::Scatter].iter().sum::<f64>() + sums[Part::Cost][0]
    }

    /// The J that a step lowers, which differs from J where values are missing.
    fn descent_objective(&self, sums: &Sums) -> Option<f64> {
        sums[Part::ObservedCost].first().copied()
    }

    /// What membership weights are multiplied by for their true size, in floats of this bias.
    fn weight_scale(&self, _clusters: usize, _exponent_bias: i32) -> f64 {
        1.0
    }

    /// (a, b) such that a class beyond a × the least squared distance + b has a membership and a
    /// membership weight below those given. None if hardly any class is that far.
    fn reach(&self, _membership: f64, _weight: f64) -> Option<(f64, f64)> {
        None
    }

    /// The parts of the sums that only some rules fill, and this one does.
    fn parts(&self) -> &[Part] {
        &[]
    }

    /// For each cluster, a squared distance that the rule compares the row's with; or nothing.
    fn scales(&self) -> &[f64] {
        &[]
    }

    /// What a cluster's membership weights and typicality weights count in its centre.
    fn balance(&self, _sums: &Sums, _cluster: usize) -> (f64, f64) {
        (1.0, 0.0)
    }

    /// Each cluster's root mean square distance from its centre.
    fn radii(&self, sums: &Sums) -> Vec<f64> {
        sums.radii()
    }
}

macro_rules! membership_rules {
    ($($module:ident::$rule:ident $(($parameter:ident))?),*) => {
        $(mod $module; pub use $module::$rule;)*

        pub enum Membership {
            $($rule($rule)),*
        }

        impl Membership {
            /// A rule of one parameter, by the name of its module.
            pub fn named(name: &str, parameter: f64) -> Option<Self> {
                match name {
                    $($(stringify!($module) => {
                        Some(Self::$rule($rule { $parameter: parameter }))
                    })?)*
                    _ => None,
                }
            }

            pub fn rule(&self) -> &dyn MembershipRule {
                match self {
                    $(Self::$rule(rule) => rule),*
                }
            }

            pub fn apply<V: Vector>(
                &self,
                partition: &mut Partition<V>,
                weights: &[V],
                sums: &mut Sums,
            ) -> Result<()> {
                partition.prepare()?;
                match self {
                    $(Self::$rule(rule) => rule.apply(partition, weights, sums)),*
                }
            }

            pub fn finish<V: Vector>(&self, partition: &mut Partition<V>) -> Result<()> {
                match self {
                    $(Self::$rule(rule) => rule.finish(partition)),*
                }
            }
        }
    };
}

membership_rules!(
    power::Power(m),
    entropy::Entropy(temperature),
    polynomial::Polynomial(beta),
    possibilistic::Possibilistic
);

//! The c-means family: a driver that sees only sums, and the passes over rows that make them.

mod anderson;
mod covariance;
mod distance;
mod driver;
mod membership;
mod pass;
pub mod rule;
mod seeding;
mod sums;
mod typicality;

pub use driver::{Driver, Outcome, Request, Settings, Stop};
pub use membership::Fuzzifier;
pub use pass::{Outputs, assign, descend, pass};
pub use seeding::seed;
pub use sums::{Part, Sums};

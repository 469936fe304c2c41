//! The c-means family: a driver that sees only sums, and the passes over rows that make them.

mod anderson;
mod covariance;
mod distance;
mod driver;
pub mod membership;
mod model;
mod pass;
mod rowwise;
mod rule;
pub mod sparse;
pub mod starts;
mod step;
mod sums;

pub use covariance::{Norm, Shape};
pub use distance::Distance;
pub use driver::{Driver, Outcome, Request, Settings, Stop};
pub use model::{Axes, Model, count_near};
pub use pass::{assign, descend, pass};
pub use rule::Rule;
pub use step::Outputs;
pub use sums::{Part, Sums};

//! Fuzzy c-means: a driver that sees only sums, and the passes over rows that make them.

mod anderson;
mod driver;
mod membership;
mod pass;
mod seeding;

pub use driver::{Driver, Outcome, Settings, Stop};
pub use membership::Fuzzifier;
pub use pass::{assign, descend};
pub use seeding::seed;

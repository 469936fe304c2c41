//! Fuzzy clustering from dissimilarities. Tables here have one line per cluster, in C order.

pub mod fanny;
pub mod medoids;
mod product;

//! The one kernel over pairs of rows, generic over the distance and over what is kept.

mod distance;
mod fold;
pub mod keep;

pub use distance::{Chebyshev, Distance, Euclidean, Manhattan, SquaredEuclidean};
pub use fold::{Dot, Fold, add_line_products, fold_pairs};

//! The one kernel over pairs of rows, generic over the distance and over what is kept.

mod distance;
mod fold;
pub mod keep;
mod panel;

pub use distance::{Chebyshev, Euclidean, Manhattan, Measure, SquaredEuclidean};
pub use fold::{
    Cells, ColumnFold, Dot, Fold, add_line_products, add_upper_products, fold_columns, fold_pairs,
    triangular_product,
};
pub use panel::{fold_panel, panels};

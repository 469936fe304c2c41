//! The only code that knows PyO3 or numpy: it converts, calls and returns.

mod arrays;
mod cmeans;
mod door;
mod pairwise;
mod relation;
mod table;
mod tree;

#[pyo3::pymodule(gil_used = true)]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::cmeans::{assign, descend, seed_centers};
    #[pymodule_export]
    use super::pairwise::{distance_matrix, distance_sums, nearest_rows};
    #[pymodule_export]
    use super::relation::{
        closure, compose, dense_path, is_symmetric, sparse_asymmetry, sparse_path,
    };
    #[pymodule_export]
    use super::table::{
        all_within, count_rows, distinct_rows, draw_sample, embed, moments, ranges, scatter,
    };
    #[pymodule_export]
    use super::tree::{
        dense_dendrogram, fill_closure, meeting_steps, sparse_dendrogram, table_dendrogram,
    };
    use crate::runtime::Vector;
    use crate::runtime::simd::with_vector;

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// How many float64 values one instruction handles on the path in use.
    #[pyfunction]
    fn simd_lanes() -> usize {
        with_vector!(F64, |V| V::LANES)
    }
}

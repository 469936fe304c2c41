//! The only code that knows PyO3 or numpy: it converts, calls and returns.

mod arrays;
mod cmeans;
mod decision;
mod density;
mod image;
mod inference;
mod kernel_call;
mod pairwise;
mod principal;
mod relation;
mod relational;
mod schemes;
mod similarity;
mod table;
mod tree;
mod validity;

#[pyo3::pymodule(gil_used = true)]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::pairwise::distance_matrix;
    #[pymodule_export]
    use super::principal::Deviations;
    #[pymodule_export]
    use super::relation::{
        closure, compose, dense_path, is_symmetric, sparse_asymmetry, sparse_path,
    };
    #[pymodule_export]
    use super::table::{
        all_within, distinct_rows, draw_sample, embed, moments, ranges, row_sum_range, scatter,
        thin_rows,
    };
    #[pymodule_export]
    use super::tree::{
        dense_dendrogram, fill_closure, meeting_steps, sparse_dendrogram, table_dendrogram,
    };
    #[pymodule_export]
    use super::{
        cmeans::cmeans, decision::decision, density::density, image::image, inference::inference,
        relational::relational, schemes::schemes, similarity::similarity, validity::validity,
    };
    use crate::runtime::Vector;
    use crate::runtime::simd::with_vector;

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Python finds the submodules of an extension only in `sys.modules`.
    #[pymodule_init]
    fn register_submodules(core: &Bound<'_, PyModule>) -> PyResult<()> {
        let modules = core.py().import("sys")?.getattr("modules")?;
        for (name, member) in core.dict().iter().filter(|pair| pair.1.is_instance_of::<PyModule>())
        {
            modules.set_item(format!("fuzzycore._core.{name}"), member)?;
        }
        Ok(())
    }

    /// How many float64 values one instruction handles on the path in use.
    #[pyfunction]
    fn simd_lanes() -> usize {
        with_vector!(F64, |V| V::LANES)
    }
}

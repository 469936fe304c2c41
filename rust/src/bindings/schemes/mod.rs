//! Graph-schemes.

mod diagram;
mod trees;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::kernel_call::InputError;

#[pyo3::pymodule(submodule)]
pub mod schemes {
    #[pymodule_export]
    use super::diagram::{Diagram, expansions, merge_support};
    #[pymodule_export]
    use super::trees::{
        cut_columns, distinct_slots, grow_trees, member_support, place_values, vote,
    };
}

/// Ends a kernel's refusal with the value of the limit that it names.
fn naming_limit(py: Python, max_nodes: usize) -> impl FnOnce(PyErr) -> PyErr {
    move |error| {
        if error.is_instance_of::<PyValueError>(py) {
            let problem = format!("{} (max_nodes={max_nodes}).", error.value(py));
            InputError::new_err(("too_large", problem))
        } else {
            error
        }
    }
}

//! Graph-schemes.

#[pyo3::pymodule(submodule)]
pub mod schemes {}

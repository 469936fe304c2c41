//! Images and volumes.

#[pyo3::pymodule(submodule)]
pub mod image {}

//! The Parzen sums of the TOPSIS panel.

#[pyo3::pymodule(submodule)]
pub mod decision {}

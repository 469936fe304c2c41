//! Similarity on mixed tables, rough sets and the swarm.

#[pyo3::pymodule(submodule)]
pub mod similarity {}

//! The kernels of fuzzycore. docs/architecture.md says how they fit together.

mod bindings;
mod cmeans;
mod pairwise;
mod relation;
mod runtime;
mod table;

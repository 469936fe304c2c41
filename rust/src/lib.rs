//! The kernels of fuzzycore. docs/architecture.md says how they fit together.

mod bindings;
mod cmeans;
mod image;
mod pairwise;
mod relation;
mod runtime;
mod scheme;
mod similarity;
mod table;
mod weights;

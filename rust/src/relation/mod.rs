//! Compositions, closures and spanning trees of relations.

pub mod algebra;
mod dendrogram;
mod directed;
mod linkage;
mod order;
mod path;
mod product;
mod sparse;
mod square;
mod stream;
mod symmetric;

pub use algebra::Sense;
pub use dendrogram::{Dendrogram, meeting_steps};
pub use directed::close_directed;
pub use linkage::single_linkage;
pub use path::strongest_path;
pub use product::{compose, warshall};
pub use sparse::Sparse;
pub use square::{Square, mirror};
pub use symmetric::Chain;

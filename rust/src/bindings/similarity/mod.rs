//! Similarity on mixed tables, rough sets and the swarm.

mod index;
mod pairs;
mod weights;

use crate::bindings::arrays::Input1;
use pyo3::prelude::*;

use super::arrays::require;
use crate::similarity::Column;

#[pyo3::pymodule(submodule)]
pub mod similarity {
    #[pymodule_export]
    use super::index::{arrange, search_index};
    #[pymodule_export]
    use super::pairs::{dendrogram, least_degrees, matrix, nearest};
    #[pymodule_export]
    use super::weights::{expected_miss, maximize, qualities, search_linear, search_quality};
}

/// Python's `Rules`.
#[derive(FromPyObject)]
pub struct Rules<'py> {
    factors: Input1<'py, f64>,
    caps: Input1<'py, f64>,
    holes: Input1<'py, f64>,
}

impl Rules<'_> {
    /// The rules, after checking that there are `count`.
    fn columns(&self, count: usize) -> PyResult<Vec<Column>> {
        let (factors, caps) = (self.factors.as_slice()?, self.caps.as_slice()?);
        let holes = self.holes.as_slice()?;
        require(
            [factors.len(), caps.len(), holes.len()] == [count; 3],
            "each column needs a rule",
        )?;
        Ok((0..count).map(|at| Column::new(factors[at], caps[at], holes[at])).collect())
    }
}

//! Python's `SparseArrays` as Rust's `SparseRows`.

use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;

use crate::bindings::arrays::{Input1, Input2, RowsArgument, require};
use crate::bindings::kernel_call::KernelCall;
use crate::cmeans::Rule;
use crate::cmeans::sparse::{Missing, SparseRows};
use crate::runtime::{Result, Run};

#[derive(FromPyObject)]
pub struct SparseArgument<'py> {
    starts: Input1<'py, usize>,
    columns: Input1<'py, u32>,
    values: Input1<'py, f64>,
    squares: Input1<'py, f64>,
    weights: Input1<'py, f64>,
    bounds: Vec<usize>,
    missing: Option<(Input2<'py, bool>, Input1<'py, f64>)>,
    pub spherical: bool,
}

impl<'py> SparseArgument<'py> {
    /// None if the rows are dense.
    pub fn of(rows: &RowsArgument<'py>) -> PyResult<Option<Self>> {
        rows.sparse.as_ref().map(|sparse| sparse.extract()).transpose()
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn columns(&self) -> usize {
        self.bounds.last().copied().unwrap_or(0)
    }

    pub fn check(&self, rule: &Rule, dimensions: usize) -> PyResult<()> {
        require(dimensions == self.columns(), "the clusters must be as wide as the rows")?;
        require(rule.needs_only_means(), "sparse rows take neither covariances nor typicalities")
    }

    /// Runs a `job` of so many clusters and passes at the most.
    pub fn run<R: Send>(
        &self,
        py: Python,
        n_jobs: Option<isize>,
        [clusters, passes]: [usize; 2],
        progress: Option<Py<PyAny>>,
        job: impl FnOnce(&Run, &SparseRows) -> Result<R> + Send,
    ) -> PyResult<R> {
        let missing = self.missing.as_ref().map(|(observed, stretch)| {
            require(observed.is_c_contiguous(), "the observed cells must be in C order")?;
            PyResult::Ok(Missing { observed: observed.as_slice()?, stretch: stretch.as_slice()? })
        });
        let rows = SparseRows {
            starts: self.starts.as_slice()?,
            columns: self.columns.as_slice()?,
            values: self.values.as_slice()?,
            squares: self.squares.as_slice()?,
            weights: self.weights.as_slice()?,
            bounds: &self.bounds,
            missing: missing.transpose()?,
        };
        let size = rows.values.len() + 8 * self.len() + self.columns();
        KernelCall::new(py, n_jobs, &[size, clusters.max(8), passes]).reporting(progress).run(
            |run| {
                rows.check()?;
                job(run, &rows)
            },
        )
    }
}

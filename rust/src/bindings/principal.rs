//! Fewer coordinates for wide rows.

use numpy::{PyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use super::arrays::{Input1, Input2, RowsArgument, for_floats, matrix, require};
use super::kernel_call::KernelCall;
use crate::runtime::simd::with_vector;
use crate::runtime::{Result, Run, Vector};
use crate::table::principal;

/// `principal::Deviations`, for whichever vector this processor has.
trait Products: Send + Sync {
    fn scores(&self, run: &Run, axes: &[f64]) -> Result<Vec<f64>>;
    fn span(&self, run: &Run) -> Result<Option<Vec<f32>>>;
    fn sums(&self, run: &Run, shares: &[f64], count: usize) -> Result<Vec<f64>>;
}

impl<W: Vector<Scalar = f32>> Products for principal::Deviations<W> {
    fn scores(&self, run: &Run, axes: &[f64]) -> Result<Vec<f64>> {
        self.scores(run, axes)
    }

    fn span(&self, run: &Run) -> Result<Option<Vec<f32>>> {
        self.span(run)
    }

    fn sums(&self, run: &Run, shares: &[f64], count: usize) -> Result<Vec<f64>> {
        self.sums(run, shares, count)
    }
}

/// A copy of rows less their mean, in single precision. Rows without weight are zeros.
#[pyclass(frozen, module = "fuzzycore._core")]
pub struct Deviations {
    products: Box<dyn Products>,
    #[pyo3(get)]
    shape: (usize, usize),
    n_jobs: Option<isize>,
}

impl Deviations {
    /// A kernel call for a job that multiplies every value `products` times.
    fn multiplying<'py>(&self, py: Python<'py>, products: usize) -> KernelCall<'py> {
        KernelCall::new(py, self.n_jobs, &[self.shape.0, self.shape.1, products.div_ceil(8)])
    }
}

#[pymethods]
impl Deviations {
    #[new]
    fn new(
        rows: RowsArgument,
        mean: Input1<f64>,
        directions: bool,
        n_jobs: Option<isize>,
    ) -> PyResult<Self> {
        let (py, mean) = (mean.py(), mean.as_slice()?);
        for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
            require(mean.len() == rows.dimensions(), "the mean has another size than the rows")?;
            let shape = (rows.len(), mean.len());
            let products =
                KernelCall::new(py, n_jobs, &[shape.0, rows.table.columns, 8]).run(|run| {
                    load(run, shape, &|first, lines| rows.deviate(first, mean, directions, lines))
                })?;
            Ok(Self { products, shape, n_jobs })
        }))
    }

    fn scores<'py>(&self, axes: Input2<'py, f64>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (py, count, columns) = (axes.py(), axes.shape()[0], axes.shape()[1]);
        let sound = columns == self.shape.1 && !axes.is_empty() && axes.is_c_contiguous();
        require(sound, "the axes must be in C order, with a column for each column")?;
        let axes = axes.as_slice()?;
        let scores = self.multiplying(py, count).run(|run| self.products.scores(run, axes))?;
        matrix(py, scores, count)
    }

    fn span<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<f32>>>> {
        let span = self.multiplying(py, self.shape.0 / 2).run(|run| self.products.span(run))?;
        span.map(|span| matrix(py, span, self.shape.0)).transpose()
    }

    fn sums<'py>(&self, shares: Input2<'py, f64>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (py, rows, count) = (shares.py(), shares.shape()[0], shares.shape()[1]);
        let sound = rows == self.shape.0 && count > 0 && shares.is_c_contiguous();
        require(sound, "the shares must be in C order, with a row for each row")?;
        let shares = shares.as_slice()?;
        let sums = self.multiplying(py, count).run(|run| self.products.sums(run, shares, count))?;
        matrix(py, sums, self.shape.1)
    }
}

fn load(run: &Run, shape: (usize, usize), rows: principal::Loader) -> Result<Box<dyn Products>> {
    with_vector!(F32, |W| Ok(Box::new(principal::Deviations::<W>::new(run, shape, rows)?)))
}

//! Summaries and samples of `Rows`.

use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use super::arrays::{Any, Input1, RowsArgument, for_floats, matrix, output, require};
use super::kernel_call::KernelCall;
use crate::runtime::Vector;
use crate::table::{Rows, repeats, sample, summary};

type Places<'py> = Bound<'py, PyArray1<usize>>;
type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// A kernel call for a job that reads every value once.
fn reading<'py, V: Vector>(
    py: Python<'py>,
    n_jobs: Option<isize>,
    rows: &Rows<V>,
) -> KernelCall<'py> {
    let per_value = 8 + rows.transform.matrix.as_ref().map_or(0, |matrix| matrix.rows());
    KernelCall::new(py, n_jobs, &[rows.len(), rows.table.columns, per_value])
}

#[pyfunction]
pub fn ranges<'py>(
    py: Python<'py>,
    rows: RowsArgument<'py>,
    n_jobs: Option<isize>,
) -> PyResult<Option<(Floats<'py>, Floats<'py>)>> {
    let ranges = for_floats!(&rows.values, |V| rows
        .lend::<V, _>(|rows| { reading(py, n_jobs, rows).run(|run| summary::ranges(run, rows)) }))?;
    Ok(ranges.map(|ranges| {
        let (low, high): (Vec<_>, Vec<_>) = ranges.into_iter().unzip();
        (low.into_pyarray(py), high.into_pyarray(py))
    }))
}

#[pyfunction]
pub fn row_sum_range(py: Python, rows: RowsArgument) -> PyResult<(f64, f64)> {
    for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        reading(py, None, rows).run(|run| summary::row_sum_range(run, rows))
    }))
}

/// Each coordinate's weight, mean and sum of squared deviations, as three rows.
#[pyfunction]
pub fn moments<'py>(
    py: Python<'py>,
    rows: RowsArgument<'py>,
    n_jobs: Option<isize>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let moments = for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        reading(py, n_jobs, rows).run(|run| summary::moments(run, rows))
    }))?;
    let each = |field: fn(&summary::Moments) -> f64| moments.iter().map(field);
    let fields = each(|of| of.weight).chain(each(|of| of.mean)).chain(each(|of| of.squares));
    matrix(py, fields.collect(), moments.len())
}

#[pyfunction]
pub fn scatter<'py>(
    py: Python<'py>,
    rows: RowsArgument<'py>,
    mean: Input1<f64>,
    n_jobs: Option<isize>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let mean = mean.as_slice()?;
    let sums = for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        require(mean.len() == rows.dimensions(), "the mean has another size than the rows")?;
        KernelCall::new(py, n_jobs, &[rows.len(), rows.table.columns, mean.len() + 8])
            .run(|run| summary::scatter(run, rows, mean))
    }))?;
    matrix(py, sums, mean.len())
}

#[pyfunction]
pub fn embed(py: Python, rows: RowsArgument, out: Any, n_jobs: Option<isize>) -> PyResult<()> {
    for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        let mut out = output(&out, &[rows.len(), rows.dimensions()])?;
        let out = out.as_slice_mut()?;
        reading(py, n_jobs, rows).run(|run| rows.embed(run, out))
    }))
}

#[pyfunction]
pub fn distinct_rows(py: Python, rows: RowsArgument, most: usize) -> PyResult<Vec<usize>> {
    require(most > 0, "at least one row must be asked for")?;
    for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        reading(py, Some(1), rows).run(|run| repeats::distinct(run, rows, most))
    }))
}

/// The rows picked, their weights, and the effective sample sizes of all rows and of those.
#[pyfunction]
pub fn thin_rows<'py>(
    py: Python<'py>,
    rows: RowsArgument<'py>,
    most: f64,
) -> PyResult<(Places<'py>, Floats<'py>, (f64, f64))> {
    let thinned = for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        KernelCall::new(py, Some(1), &[rows.len(), rows.table.columns])
            .run(|run| repeats::thin(run, rows, most))
    }))?;
    Ok((thinned.rows.into_pyarray(py), thinned.weights.into_pyarray(py), thinned.sizes))
}

#[pyfunction]
pub fn draw_sample<'py>(
    rows: RowsArgument<'py>,
    first: usize,
    rates: (f64, f64, f64),
    center: Input1<'py, f64>,
    certain: Vec<usize>,
    seed: u64,
    n_jobs: Option<isize>,
) -> PyResult<(Places<'py>, Floats<'py>)> {
    let (py, (by_count, by_weight, by_distance)) = (center.py(), rates);
    let (center, certain) = (center.as_slice()?, &certain);
    let chances = sample::Chances { by_count, by_weight, by_distance, center, certain };
    let (drawn, weights) = for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        require(center.len() == rows.dimensions(), "the centre has another size than the rows")?;
        reading(py, n_jobs, rows).run(|run| sample::draw(run, rows, first, &chances, seed))
    }))?;
    Ok((drawn.into_pyarray(py), weights.into_pyarray(py)))
}

/// Takes a contiguous array of any shape.
#[pyfunction]
pub fn all_within(values: Any, top: f64, n_jobs: Option<isize>) -> PyResult<bool> {
    for_floats!(&values, |V| {
        let array: PyReadonlyArrayDyn<<V as Vector>::Scalar> = values.extract()?;
        let flat = array.as_slice()?;
        KernelCall::new(values.py(), n_jobs, &[flat.len(), 2])
            .run(|run| summary::all_within::<V>(run, flat, top))
    })
}

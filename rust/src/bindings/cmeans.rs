//! Seeding, descent and assignment. Centres are float64, in the coordinates of the rows' space.

use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use super::arrays::{Any, RowsArgument, for_floats, matrix, output, require};
use super::door::Door;
use crate::cmeans::{self, Driver, Fuzzifier, Outcome, Settings, Stop};
use crate::runtime::{Real, Vector};
use crate::table::Rows;

/// Python's `Iteration`.
#[derive(FromPyObject)]
pub struct IterationArgument {
    n_clusters: usize,
    max_iter: usize,
    tol: f64,
    stop: String,
    accelerate: bool,
    n_jobs: Option<isize>,
}

/// A door for a job of `passes` passes at the most.
fn passing<'py, V: Vector>(
    py: Python<'py>,
    n_jobs: Option<isize>,
    rows: &Rows<V>,
    clusters: usize,
    passes: usize,
) -> Door<'py> {
    let per_value = clusters + rows.space.matrix.as_ref().map_or(0, |matrix| matrix.rows());
    Door::new(py, n_jobs, &[rows.len().max(64), rows.table.columns + 8, per_value, passes])
}

fn center_values<'a>(centers: &'a PyReadonlyArray2<f64>, dimensions: usize) -> PyResult<&'a [f64]> {
    let fits =
        centers.is_c_contiguous() && centers.shape()[0] > 0 && centers.shape()[1] == dimensions;
    require(fits, "the centres must be in C order, and as wide as the rows")?;
    Ok(centers.as_slice()?)
}

#[pyfunction]
pub fn seed_centers<'py>(
    py: Python<'py>,
    rows: RowsArgument<'py>,
    n_clusters: usize,
    starts: usize,
    seed: u64,
    n_jobs: Option<isize>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    require(n_clusters > 0, "there must be a cluster")?;
    for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        let centers = passing(py, n_jobs, rows, n_clusters, starts.saturating_mul(4))
            .enter(|run| cmeans::seed(run, rows, n_clusters, starts, seed))?;
        matrix(py, centers, rows.dimensions())
    }))
}

/// The best descent from `starts`: the centres, radii, variance, passes and convergence.
type Descent<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray1<f64>>, f64, usize, bool);

#[pyfunction]
pub fn descend<'py>(
    py: Python<'py>,
    rows: RowsArgument<'py>,
    starts: PyReadonlyArray2<f64>,
    m: f64,
    spread: f64,
    iteration: IterationArgument,
    progress: Option<Py<PyAny>>,
) -> PyResult<Descent<'py>> {
    let IterationArgument { n_clusters, max_iter, tol, stop, accelerate, n_jobs } = iteration;
    let (centers, dimensions) = (starts.shape()[0], starts.shape()[1]);
    require(n_clusters > 0 && centers % n_clusters == 0, "each start needs one centre a cluster")?;
    let stop = if stop == "centers" { Stop::Centers { spread } } else { Stop::Memberships };
    let Outcome { centers, radii, variance, passes, converged, .. } =
        for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
            type T = <V as Vector>::Scalar;
            let epsilon = T::EPSILON.wide();
            let settings =
                Settings { max_passes: max_iter, tolerance: tol, stop, accelerate, epsilon };
            let starts = center_values(&starts, rows.dimensions())?.chunks(n_clusters * dimensions);
            passing(py, n_jobs, rows, centers, max_iter).reporting(progress).enter(|run| {
                let mut driver = Driver::new(settings, starts);
                cmeans::descend(run, rows, &mut driver, Fuzzifier::new::<T>(m, n_clusters))?;
                Ok(driver.into_best())
            })
        }))?;
    Ok((matrix(py, centers, dimensions)?, radii.into_pyarray(py), variance, passes, converged))
}

#[pyfunction]
pub fn assign(
    py: Python,
    rows: RowsArgument,
    centers: PyReadonlyArray2<f64>,
    m: f64,
    memberships: Option<Any>,
    labels: Option<Any>,
    n_jobs: Option<isize>,
) -> PyResult<f64> {
    let clusters = centers.shape()[0];
    for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
        let centers = center_values(&centers, rows.dimensions())?;
        let mut memberships =
            memberships.map(|out| output(&out, &[rows.len(), clusters])).transpose()?;
        let mut labels = labels.map(|out| output(&out, &[rows.len()])).transpose()?;
        let memberships = memberships.as_mut().map(|out| out.as_slice_mut()).transpose()?;
        let labels = labels.as_mut().map(|out| out.as_slice_mut()).transpose()?;
        let fuzzifier = Fuzzifier::new::<<V as Vector>::Scalar>(m, clusters);
        passing(py, n_jobs, rows, clusters, 3)
            .enter(|run| cmeans::assign(run, rows, centers, fuzzifier, memberships, labels))
    }))
}

//! The pairwise kernel under the distance of mixed tables.

use pyo3::prelude::*;

use super::Rules;
use crate::bindings::arrays::{Any, RowsArgument, output};
use crate::bindings::pairwise::{Neighbors, neighbors, pairing};
use crate::pairwise::keep;
use crate::runtime::Vector;
use crate::runtime::simd::with_vector;
use crate::similarity::{Connective, Graded, Mixed};

/// Weights sum to one only up to rounding, so a distance may just exceed it.
fn similarity<V: Vector>() -> impl Fn(V) -> V + Sync {
    #[inline(always)]
    |distance| (V::of(1.0) - distance).max(V::default())
}

#[pyfunction]
pub fn matrix(
    x: RowsArgument,
    y: RowsArgument,
    rules: Rules,
    out: Any,
    n_jobs: Option<isize>,
) -> PyResult<()> {
    with_vector!(F64, |V| x.lend::<V, _>(|x| y.lend(|y| {
        let (call, columns) = (pairing(out.py(), n_jobs, x, y)?, rules.columns(x.dimensions())?);
        let mut out = output(&out, &[x.len(), y.len()])?;
        let out = out.as_slice_mut()?;
        call.run(|run| keep::matrix(run, x, y, &Mixed(&columns), similarity(), out))
    })))
}

#[pyfunction]
pub fn nearest<'py>(
    py: Python<'py>,
    x: RowsArgument,
    y: RowsArgument,
    rules: Rules,
    count: usize,
    n_jobs: Option<isize>,
) -> PyResult<Neighbors<'py>> {
    with_vector!(F64, |V| x.lend::<V, _>(|x| y.lend(|y| {
        let measure = Mixed(&rules.columns(x.dimensions())?);
        neighbors(py, n_jobs, (x, y), count, |run| keep::nearest(run, x, y, &measure, count))
    })))
}

/// Python's `Grading`.
#[derive(FromPyObject)]
pub struct Grading<'py> {
    connective: String,
    reach: Option<f64>,
    target: Option<Rules<'py>>,
}

/// The `count` least degrees of each row of `x`. `Graded` says what the tables hold.
#[pyfunction]
pub fn least_degrees<'py>(
    py: Python<'py>,
    x: RowsArgument,
    y: RowsArgument,
    rules: Rules,
    grading: Grading,
    count: usize,
    n_jobs: Option<isize>,
) -> PyResult<Neighbors<'py>> {
    let connective = match grading.connective.as_str() {
        "lukasiewicz_implicator" => Connective::LukasiewiczImplicator,
        "kleene_dienes" => Connective::KleeneDienes,
        "reichenbach" => Connective::Reichenbach,
        "lukasiewicz" => Connective::Lukasiewicz,
        "minimum" => Connective::Minimum,
        "product" => Connective::Product,
        _ => return Err(crate::runtime::Error::Invalid("no kernel has that name").into()),
    };
    let target = grading.target.map(|rules| rules.columns(1)).transpose()?.map(|one| one[0]);
    with_vector!(F64, |V| x.lend::<V, _>(|x| y.lend(|y| {
        let columns = &rules.columns(x.dimensions().wrapping_sub(2))?;
        let measure = Graded { columns, connective, reach: grading.reach, target };
        neighbors(py, n_jobs, (x, y), count, |run| keep::nearest(run, x, y, &measure, count))
    })))
}

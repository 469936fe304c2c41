//! The search of one query at a time. Tables come transposed: one line per column.

use numpy::{IntoPyArray, PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;

use super::Rules;
use crate::bindings::arrays::{Input1, Input2, require};
use crate::bindings::kernel_call::KernelCall;
use crate::bindings::pairwise::{Neighbors, neighbor_arrays, require_count};
use crate::runtime::simd::with_vector;
use crate::similarity::kdtree::{self, ColumnMajor, KdTree, LEAF, tree_size};

type TreeArrays<'py> = (Bound<'py, PyArray1<usize>>, Bound<'py, PyArray1<f64>>);

pub fn read<'a>(lines: &'a Input2<f64>) -> PyResult<ColumnMajor<'a>> {
    require(lines.is_c_contiguous() && !lines.is_empty(), "lines must be in C order, not empty")?;
    Ok(ColumnMajor { values: lines.as_slice()?, rows: lines.shape()[1] })
}

/// The order in which `search_index` wants the rows, and the nodes of their k-d tree.
#[pyfunction]
pub fn arrange<'py>(
    py: Python<'py>,
    lines: Input2<f64>,
    rules: Rules,
    n_jobs: Option<isize>,
) -> PyResult<TreeArrays<'py>> {
    let (table, columns) = (read(&lines)?, rules.columns(lines.shape()[0])?);
    let (order, nodes) = KernelCall::new(py, n_jobs, &[table.rows, 200 + 10 * columns.len()])
        .run(|run| kdtree::build(run, table, &columns))?;
    Ok((order.into_pyarray(py), nodes.into_pyarray(py)))
}

/// What `nearest` gives, and the count of distances that it took.
#[pyfunction]
pub fn search_index<'py>(
    py: Python<'py>,
    x: Input2<f64>,
    y: Input2<f64>,
    tree: Option<(Input1<usize>, Input1<f64>)>,
    rules: Rules,
    count: usize,
    n_jobs: Option<isize>,
) -> PyResult<(Neighbors<'py>, usize)> {
    let (queries, table, columns) = (read(&x)?, read(&y)?, &rules.columns(y.shape()[0])?);
    require(x.shape()[0] == columns.len(), "the two tables differ in width")?;
    require(table.rows >= LEAF, "too few rows for an index")?;
    require_count(count, table.rows)?;
    let (order, nodes) = match &tree {
        Some((order, nodes)) => (order.as_slice()?, nodes.as_slice()?),
        None => Default::default(),
    };
    let whole = [order.len(), nodes.len()] == [table.rows, tree_size(table.rows, columns.len())];
    require(tree.is_none() || whole, "the k-d tree is not that of these rows")?;
    let searched = KdTree { table, columns, order, nodes };
    // A k-d tree is kept only where it skips most of the rows.
    let rows = if tree.is_some() { table.rows / 8 } else { table.rows };
    let (found, measured) =
        KernelCall::new(py, n_jobs, &[queries.rows, rows + 50 * count, columns.len()])
            .run(|run| with_vector!(F64, |V| searched.nearest::<V>(run, queries, count)))?;
    Ok((neighbor_arrays(py, &found, count)?, measured))
}

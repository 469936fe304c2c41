//! Borrowing numpy arrays, and choosing the vector type that suits them.

use std::ops::Deref;

use numpy::ndarray::{Dimension, Ix1, Ix2, Ix3};
use numpy::{
    Element, IntoPyArray, PyArray, PyArray2, PyArrayDyn, PyArrayMethods, PyReadonlyArray,
    PyReadonlyArray2, PyReadwriteArrayDyn, PyUntypedArrayMethods,
};
use pyo3::prelude::*;

use crate::runtime::{Real, Vector};
use crate::table::{AffineTransform, RowScaling, Rows, Table, Tile};

pub type Any<'py> = Bound<'py, PyAny>;

/// An array to read. Those that Dask unpickles can lie at any address, and are then copied.
pub struct Input<'py, T: Element, D: Dimension>(PyReadonlyArray<'py, T, D>);
pub type Input1<'py, T> = Input<'py, T, Ix1>;
pub type Input2<'py, T> = Input<'py, T, Ix2>;
pub type Input3<'py, T> = Input<'py, T, Ix3>;

impl<'py, T: Element, D: Dimension> FromPyObject<'_, 'py> for Input<'py, T, D> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array = object.cast::<PyArray<T, D>>()?;
        if array.is_aligned() {
            return Ok(Self(array.try_readonly()?));
        }
        Ok(Self(array.call_method1("copy", ("K",))?.cast::<PyArray<T, D>>()?.try_readonly()?))
    }
}

impl<'py, T: Element, D: Dimension> Deref for Input<'py, T, D> {
    type Target = PyReadonlyArray<'py, T, D>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// Evaluates `$body` with `$vector` naming the vector type for the floats of `$array`.
macro_rules! for_floats {
    ($array:expr, |$vector:ident| $body:expr) => {
        if $crate::bindings::arrays::is_single($array) {
            $crate::runtime::simd::with_vector!(F32, |$vector| $body)
        } else {
            $crate::runtime::simd::with_vector!(F64, |$vector| $body)
        }
    };
}
pub(super) use for_floats;

/// Evaluates `$body`, a kernel's result, with `$alias` naming the type listed for `$name`.
macro_rules! for_name {
    ($name:expr, |$alias:ident| $body:expr, $($listed:literal => $type:ty),*) => {
        match $name {
            $($listed => {
                type $alias = $type;
                $body
            })*
            _ => Err($crate::runtime::Error::Invalid("no kernel has that name")),
        }
    };
}
pub(super) use for_name;

pub fn is_single(array: &Any) -> bool {
    array.is_instance_of::<PyArrayDyn<f32>>()
}

pub fn require(holds: bool, message: &'static str) -> PyResult<()> {
    if holds { Ok(()) } else { Err(crate::runtime::Error::Invalid(message).into()) }
}

pub fn table<'a, T: Element + Copy>(array: &'a PyReadonlyArray2<T>) -> PyResult<Table<'a, T>> {
    let (values, rows, columns) = (array.as_slice()?, array.shape()[0], array.shape()[1]);
    Ok(if array.is_c_contiguous() {
        Table::by_rows(values, rows, columns)
    } else {
        Table::by_rows(values, columns, rows).transposed()
    })
}

/// An array that Python allocated for a kernel to fill.
pub fn output<'py, T: Element>(
    array: &Any<'py>,
    shape: &[usize],
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    let array: PyReadwriteArrayDyn<T> = array.extract()?;
    require(
        array.shape() == shape && array.is_c_contiguous(),
        "an output has the wrong shape or order",
    )?;
    Ok(array)
}

/// Python's `AffineTransform`.
#[derive(FromPyObject)]
struct TransformArgument<'py> {
    row_scaling: Option<String>,
    shift: Input1<'py, f64>,
    scale: Input1<'py, f64>,
    matrix: Option<Any<'py>>,
    partial: bool,
}

/// Python's `Rows`.
#[derive(FromPyObject)]
pub struct RowsArgument<'py> {
    pub values: Any<'py>,
    /// Of sparse rows, what stands in for all the other fields.
    pub sparse: Option<Any<'py>>,
    transform: TransformArgument<'py>,
    weights: Option<Input1<'py, f64>>,
    weight_unit: f64,
}

impl RowsArgument<'_> {
    /// Lends the rows to `body`.
    pub fn lend<V, R>(&self, body: impl FnOnce(&Rows<V>) -> PyResult<R>) -> PyResult<R>
    where
        V: Vector<Scalar: Element>,
    {
        let (values, transform) = self.read::<V>()?;
        let weights = self.weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
        let (table, weight_unit) = (table(&values)?, self.weight_unit);
        body(&Rows { table, transform: &transform, weights, weight_unit, loaded: None })
    }

    /// The values and their space, after checking that the parts agree.
    #[inline(never)]
    fn read<V: Vector<Scalar: Element>>(
        &self,
    ) -> PyResult<(Input2<'_, V::Scalar>, AffineTransform<V>)> {
        let values: Input2<V::Scalar> = self.values.extract()?;
        let (shift, scale) = (self.transform.shift.as_slice()?, self.transform.scale.as_slice()?);
        let matrix = self.transform.matrix.as_ref().map(matrix_tile::<V>).transpose()?;
        let (rows, columns) = (values.shape()[0], values.shape()[1]);
        require(
            rows * columns > 0
                && (shift.len(), scale.len()) == (columns, columns)
                && self.weights.as_ref().is_none_or(|weights| weights.len() == rows)
                && matrix
                    .as_ref()
                    .is_none_or(|matrix| matrix.lines() == columns && matrix.rows() > 0),
            "the rows are empty, or their weights or coordinates have another size",
        )?;
        let row_scaling = match self.transform.row_scaling.as_deref() {
            None => RowScaling::None,
            Some("unit") => RowScaling::Unit,
            Some(_) => RowScaling::Standard,
        };
        let [shift, scale] =
            [shift, scale].map(|values| values.iter().copied().map(Real::of).collect());
        Ok((
            values,
            AffineTransform { row_scaling, shift, scale, matrix, partial: self.transform.partial },
        ))
    }
}

fn matrix_tile<V: Vector<Scalar: Element>>(matrix: &Any) -> PyResult<Tile<V>> {
    let matrix: Input2<f64> = matrix.extract()?;
    require(matrix.is_c_contiguous(), "the matrix of a transform must be in C order")?;
    Ok(Tile::from_rows(matrix.as_slice()?, matrix.shape()[1])?)
}

/// `values` as a matrix with `columns` columns.
pub fn matrix<T: Element>(
    py: Python<'_>,
    values: Vec<T>,
    columns: usize,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    let rows = values.len() / columns;
    values.into_pyarray(py).reshape([rows, columns])
}

//! The loops of the validity indices.

#[pyo3::pymodule(submodule)]
pub mod validity {
    use numpy::PyUntypedArrayMethods;
    use pyo3::prelude::*;

    use crate::bindings::arrays::{Any, Input1, Input2, for_name, output, require};
    use crate::bindings::kernel_call::KernelCall;
    use crate::pairwise::keep::sums::{self, Classes};
    use crate::runtime::simd::with_vector;
    use crate::table::leaders;

    /// As `leaders::find_leaders`, for a block that fits the cache.
    #[pyfunction]
    pub fn find_leaders(lines: Input2<f64>, weights: Input1<f64>, out: Any) -> PyResult<()> {
        let (classes, rows) = (lines.shape()[0], lines.shape()[1]);
        let fits = lines.is_c_contiguous() && rows == weights.len() && rows > 0;
        require(
            fits,
            "the degrees are empty or not in C order, or their weights have another size",
        )?;
        let call = KernelCall::new(out.py(), Some(1), &[classes, rows]);
        let (lines, weights) = (lines.as_slice()?, weights.as_slice()?);
        let mut out = output(&out, &[classes + 2, rows])?;
        let out = out.as_slice_mut()?;
        call.run(|_| {
            with_vector!(F64, |V| leaders::find_leaders::<V>(lines, weights, out));
            Ok(())
        })
    }

    /// As `leaders::gap_sums`, for each line of `weights` in a block that fits the cache.
    #[pyfunction]
    pub fn gap_sums(
        py: Python,
        degrees: [Input1<f64>; 4],
        weights: Input2<f64>,
    ) -> PyResult<Vec<[f64; leaders::GAP_SUMS]>> {
        let rows = weights.shape()[1];
        let fits = rows > 0 && degrees.iter().all(|line| line.len() == rows);
        require(
            fits && weights.is_c_contiguous(),
            "the weights are empty or not in C order, or the degrees have another size",
        )?;
        let [a, b, c, d] = &degrees;
        let degrees = [a.as_slice()?, b.as_slice()?, c.as_slice()?, d.as_slice()?];
        let lines = weights.as_slice()?.chunks(rows);
        KernelCall::new(py, Some(1), &[lines.len(), rows]).run(|_| {
            Ok(lines
                .map(|line| with_vector!(F64, |V| leaders::gap_sums::<V>(degrees, line)))
                .collect())
        })
    }

    /// Takes rows sorted by class, and fills one line of `out` for each class.
    #[pyfunction]
    pub fn class_sums(
        values: Input2<f64>,
        weights: Input1<f64>,
        bounds: Vec<usize>,
        measure: &str,
        out: Any,
        n_jobs: Option<isize>,
    ) -> PyResult<()> {
        let (rows, columns) = (values.shape()[0], values.shape()[1]);
        require(
            values.is_c_contiguous() && rows * columns > 0 && weights.len() == rows,
            "the rows are empty or not in C order, or their weights have another size",
        )?;
        require(
            bounds.first() == Some(&0) && bounds.last() == Some(&rows) && bounds.is_sorted(),
            "the classes must share out the rows",
        )?;
        let classes =
            &Classes { values: values.as_slice()?, weights: weights.as_slice()?, bounds: &bounds };
        let call = KernelCall::new(out.py(), n_jobs, &[rows, rows, columns / 2 + 4]);
        let mut out = output(&out, &[bounds.len() - 1, rows])?;
        let out = out.as_slice_mut()?;
        call.run(|run| {
            with_vector!(
                F64,
                |V| for_name!(measure, |M| sums::class_sums::<V, M>(run, classes, out),
                "direct" => sums::Direct,
                "expanded" => sums::Expanded,
                "partial" => sums::Partial,
                "comparable" => sums::Comparable)
            )
        })
    }
}

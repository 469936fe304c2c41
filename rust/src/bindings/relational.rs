//! Clustering from dissimilarities.

#[pyo3::pymodule(submodule)]
pub mod relational {
    use numpy::{IntoPyArray, PyUntypedArrayMethods};
    use pyo3::prelude::*;

    use crate::bindings::arrays::{Any, Input1, Input2, for_floats, output, require};
    use crate::bindings::kernel_call::KernelCall;
    use crate::relation::clustering::{fanny, medoids};
    use crate::runtime::Vector;

    const MISMATCH: &str = "the tables are empty, differ in width, or are not in C order";

    /// Turns distances, one line per cluster, into memberships in place.
    #[pyfunction]
    pub fn to_memberships(table: Any, m: f64) -> PyResult<()> {
        let (count, n): (usize, usize) = table.getattr("shape")?.extract()?;
        require(n > 0, MISMATCH)?;
        let call = KernelCall::new(table.py(), Some(1), &[count, n, 16]);
        for_floats!(&table, |V| {
            let mut table = output(&table, &[count, n])?;
            let table = table.as_slice_mut()?;
            call.run(|_| fanny::to_memberships::<V>(table, n, m))
        })
    }

    /// The clusters' shares, offsets and distances, J, the passes, and whether it converged.
    #[pyfunction]
    pub fn descend<'py>(
        matrix: Any<'py>,
        weights: Any<'py>,
        start: Any<'py>,
        settings: (f64, usize, f64),
        n_jobs: Option<isize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<(Any<'py>, Vec<f64>, Any<'py>, f64, usize, bool)> {
        let (py, (m, max_iter, tol)) = (matrix.py(), settings);
        for_floats!(&matrix, |V| {
            type T = <V as Vector>::Scalar;
            let (matrix, start): (Input2<T>, Input2<T>) = (matrix.extract()?, start.extract()?);
            let weights: Input1<T> = weights.extract()?;
            let n = weights.len();
            let fits = matrix.shape() == [n, n] && start.shape()[1] == n;
            require(fits && !start.is_empty() && start.is_c_contiguous(), MISMATCH)?;
            let (matrix, weights) = (matrix.as_slice()?, weights.as_slice()?);
            let (problem, start) =
                (fanny::Problem { matrix, weights, m }, start.as_slice()?.to_vec());
            let (found, passes, converged) =
                KernelCall::new(py, n_jobs, &[n, start.len(), max_iter])
                    .reporting(progress)
                    .run(|run| fanny::descend::<V>(run, &problem, start, max_iter, tol))?;
            let array = |values: Vec<T>| values.into_pyarray(py).into_any();
            let (shares, distances) = (array(found.shares), array(found.distances));
            Ok((shares, found.offsets, distances, found.cost, passes, converged))
        })
    }

    /// The medoids and J that swaps reach from each start.
    #[pyfunction]
    pub fn swap_medoids(
        lines: Any,
        weights: Any,
        starts: Vec<Vec<usize>>,
        m: f64,
        n_jobs: Option<isize>,
    ) -> PyResult<Vec<(Vec<usize>, f64)>> {
        let py = lines.py();
        for_floats!(&lines, |V| {
            type T = <V as Vector>::Scalar;
            let (lines, weights): (Input2<T>, Input1<T>) = (lines.extract()?, weights.extract()?);
            let (candidates, n) = (lines.shape()[0], lines.shape()[1]);
            require(n > 0 && n == weights.len() && lines.is_c_contiguous(), MISMATCH)?;
            let known = |start: &Vec<usize>| start.iter().max().is_some_and(|&at| at < candidates);
            require(starts.iter().all(known), "a start is empty, or names no candidate")?;
            let call = KernelCall::new(py, n_jobs, &[lines.len(), starts.concat().len(), 64]);
            let (lines, weights) = (lines.as_slice()?, weights.as_slice()?);
            let problem = medoids::Problem { lines, weights, m };
            call.run(|run| run.map(starts, |start| medoids::swap::<V>(run, &problem, start)))
        })
    }

    /// As `medoids::move_each`.
    #[pyfunction]
    pub fn move_medoids(
        lines: Any,
        weights: Any,
        count: usize,
        m: f64,
        n_jobs: Option<isize>,
    ) -> PyResult<Vec<usize>> {
        for_floats!(&lines, |V| {
            type T = <V as Vector>::Scalar;
            let (lines, weights): (Input2<T>, Input1<T>) = (lines.extract()?, weights.extract()?);
            let (candidates, n) = (lines.shape()[0], lines.shape()[1]);
            let fits = n > 0 && n == weights.len() && (1..=candidates).contains(&count);
            require(fits && lines.is_c_contiguous(), MISMATCH)?;
            let call = KernelCall::new(lines.py(), n_jobs, &[lines.len(), 64]);
            let problem =
                medoids::Problem { lines: lines.as_slice()?, weights: weights.as_slice()?, m };
            call.run(|run| medoids::move_each::<V>(run, &problem, count))
        })
    }
}

//! Seeding, descent and assignment. Clusters are float64, in the coordinates of the transformed rows.

mod arguments;
mod sparse;
mod stepping;

#[pyo3::pymodule(submodule)]
pub mod cmeans {
    use numpy::{Element, PyArray2, PyReadwriteArrayDyn, PyUntypedArrayMethods};
    use pyo3::prelude::*;

    use super::arguments::{
        IterationArgument, ModelArgument, OutcomeResult, RuleArgument, read_model, write_outcome,
    };
    use super::sparse::SparseArgument;
    #[pymodule_export]
    use super::stepping::{Driver, Sums};
    use crate::bindings::arrays::{
        Any, Input1, Input2, RowsArgument, for_floats, matrix, output, require,
    };
    use crate::bindings::kernel_call::KernelCall;
    use crate::cmeans::starts::DenseSample;
    use crate::cmeans::{self, Outputs, Request, Rule, sparse};
    use crate::runtime::Vector;
    use crate::runtime::simd::with_vector;
    use crate::table::Rows;

    /// A kernel call for a job of `passes` passes at the most.
    fn passing<'py, V: Vector>(
        py: Python<'py>,
        n_jobs: Option<isize>,
        rows: &Rows<V>,
        rule: &Rule,
        clusters: usize,
        passes: usize,
    ) -> KernelCall<'py> {
        let per_cluster = rule.distance.cost(2 * rows.dimensions());
        let per_value = clusters * per_cluster
            + rows.transform.matrix.as_ref().map_or(0, |matrix| matrix.rows());
        KernelCall::new(
            py,
            n_jobs,
            &[rows.len().max(64), rows.table.columns + 8, per_value, passes],
        )
    }

    #[pyfunction]
    fn seed_centers<'py>(
        py: Python<'py>,
        rows: RowsArgument<'py>,
        n_clusters: usize,
        starts: (usize, usize),
        noise: Option<f64>,
        seed: u64,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        require(n_clusters > 0, "there must be a cluster")?;
        let passes = starts.1.saturating_mul(8).max(2);
        if let Some(given) = SparseArgument::of(&rows)? {
            let centers = given.run(py, n_jobs, [n_clusters, passes], None, |run, rows| {
                with_vector!(F64, |V| {
                    let sample = sparse::SparseSample::<V>::new(rows, given.spherical);
                    cmeans::starts::seed::<V>(run, &sample, n_clusters, starts, noise, seed)
                })
            })?;
            return matrix(py, centers, given.columns());
        }
        for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
            let centers =
                passing(py, n_jobs, rows, &Rule::crisp(noise), n_clusters, passes).run(|run| {
                    rows.reread(run, |rows| {
                        let sample = DenseSample::new(run, rows)?;
                        cmeans::starts::seed::<V>(run, &sample, n_clusters, starts, noise, seed)
                    })
                })?;
            matrix(py, centers, rows.dimensions())
        }))
    }

    /// The best descent from `starts`.
    #[pyfunction]
    fn descend<'py>(
        py: Python<'py>,
        rows: RowsArgument<'py>,
        rule: RuleArgument,
        starts: Vec<ModelArgument<'py>>,
        iteration: IterationArgument,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<OutcomeResult<'py>> {
        let (mut driver, dimensions) = iteration.driver(rule.try_into()?, &starts)?;
        let clusters = starts.len() * iteration.n_clusters;
        // Threads meet after every pass, so they pay only if one pass is long. A few hundred short
        // ones end well within the time that Ctrl-C may take.
        let passes = iteration.max_iter.div_ceil(100).max(3);
        if let Some(given) = SparseArgument::of(&rows)? {
            given.check(&driver.rule, dimensions)?;
            given.run(py, iteration.n_jobs, [clusters, passes], progress, |run, rows| {
                driver.descend(run, |rule, requests| {
                    with_vector!(F64, |V| sparse::pass::<V>(run, rows, rule, requests))
                })
            })?;
            return write_outcome(py, driver.take_best(), dimensions);
        }
        for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
            require(dimensions == rows.dimensions(), "the starts must be as wide as the rows")?;
            passing(py, iteration.n_jobs, rows, &driver.rule, clusters, passes)
                .reporting(progress)
                .run(|run| cmeans::descend(run, rows, &mut driver))
        }))?;
        write_outcome(py, driver.take_best(), dimensions)
    }

    type RequestArgument<'py> =
        (ModelArgument<'py>, Option<(ModelArgument<'py>, f64)>, Vec<u32>, u8);

    /// How many points lie within the limits of both from an earlier one.
    #[pyfunction]
    fn count_near(points: Input2<f64>, limits: Input1<f64>) -> PyResult<usize> {
        let (py, limits) = (limits.py(), limits.as_slice()?);
        let sound = points.is_c_contiguous() && points.shape()[0] == limits.len();
        require(sound && !points.is_empty(), "each point, in C order, must have a limit")?;
        let points = points.as_slice()?;
        KernelCall::new(py, Some(1), &[limits.len(), points.len()])
            .run(|run| cmeans::count_near(run, points, limits))
    }

    /// One block's part of the passes that `Driver.requests` asks for.
    #[pyfunction]
    fn sum_passes(
        py: Python,
        rows: RowsArgument,
        rule: RuleArgument,
        requests: Vec<RequestArgument>,
        n_jobs: Option<isize>,
    ) -> PyResult<Vec<Sums>> {
        require(!requests.is_empty(), "there must be a request")?;
        let (rule, clusters) = (rule.try_into()?, requests[0].0.0.shape()[0]);
        let sums = for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
            let read = |model| read_model(model, [clusters, rows.dimensions()]);
            let models = requests
                .iter()
                .map(|(model, previous, exact, halvings)| {
                    let previous = previous
                        .as_ref()
                        .map(|(model, enough)| read(model).map(|model| (model, *enough)));
                    Ok((read(model)?, previous.transpose()?, exact, *halvings))
                })
                .collect::<PyResult<Vec<_>>>()?;
            let requests: Vec<_> = models
                .iter()
                .map(|(model, previous, exact, halvings)| Request {
                    model,
                    previous: previous.as_ref().map(|(model, enough)| (model, *enough)),
                    exact,
                    halvings: *halvings,
                })
                .collect();
            passing(py, n_jobs, rows, &rule, clusters, requests.len())
                .run(|run| cmeans::pass(run, rows, &rule, &requests))
        }))?;
        Ok(sums.into_iter().map(Sums).collect())
    }

    /// Python's `Outputs`.
    #[derive(FromPyObject)]
    struct OutputsArgument<'py> {
        memberships: Option<Any<'py>>,
        typicalities: Option<Any<'py>>,
        distances: Option<Any<'py>>,
        noise: Option<Any<'py>>,
        labels: Option<Any<'py>>,
    }

    impl OutputsArgument<'_> {
        /// `table` is the count of rows and of clusters.
        fn lend<T: Element, R>(
            &self,
            table: [usize; 2],
            body: impl FnOnce(Outputs<T>) -> PyResult<R>,
        ) -> PyResult<R> {
            let column = [table[0]];
            let (memberships, typicalities, distances, noise, labels) = (
                &mut wanted(&self.memberships, &table)?,
                &mut wanted(&self.typicalities, &table)?,
                &mut wanted(&self.distances, &table)?,
                &mut wanted(&self.noise, &column)?,
                &mut wanted(&self.labels, &column)?,
            );
            let outputs = Outputs {
                memberships: slice(memberships)?,
                typicalities: slice(typicalities)?,
                distances: slice(distances)?,
                noise: slice(noise)?,
                labels: slice(labels)?,
            };
            body(outputs)
        }
    }

    type Wanted<'py, T> = Option<PyReadwriteArrayDyn<'py, T>>;

    fn wanted<'py, T: Element>(
        out: &Option<Any<'py>>,
        shape: &[usize],
    ) -> PyResult<Wanted<'py, T>> {
        out.as_ref().map(|out| output(out, shape)).transpose()
    }

    fn slice<'a, T: Element>(out: &'a mut Wanted<T>) -> PyResult<Option<&'a mut [T]>> {
        Ok(out.as_mut().map(|out| out.as_slice_mut()).transpose()?)
    }

    #[pyfunction]
    fn assign(
        py: Python,
        rows: RowsArgument,
        rule: RuleArgument,
        model: ModelArgument,
        out: OutputsArgument,
        n_jobs: Option<isize>,
    ) -> PyResult<Sums> {
        let (rule, clusters) = (rule.try_into()?, model.0.shape()[0]);
        if let Some(given) = SparseArgument::of(&rows)? {
            given.check(&rule, model.0.shape()[1])?;
            let model = read_model(&model, [clusters, given.columns()])?;
            return out.lend([given.len(), clusters], |outputs| {
                given.run(py, n_jobs, [clusters, 3], None, |run, rows| {
                    with_vector!(F64, |V| sparse::assign::<V>(run, rows, &rule, &model, outputs))
                        .map(Sums)
                })
            });
        }
        for_floats!(&rows.values, |V| rows.lend::<V, _>(|rows| {
            let model = read_model(&model, [clusters, rows.dimensions()])?;
            out.lend([rows.len(), clusters], |outputs| {
                passing(py, n_jobs, rows, &rule, clusters, 3)
                    .run(|run| cmeans::assign(run, rows, &rule, &model, outputs).map(Sums))
            })
        }))
    }
}

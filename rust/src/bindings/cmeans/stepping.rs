//! The driver and its sums as Python objects, for rows that come in blocks.

use numpy::PyArray1;
use pyo3::prelude::*;

use super::arguments::{
    IterationArgument, ModelArgument, ModelResult, OutcomeResult, RuleArgument, write_model,
    write_outcome,
};
use crate::bindings::arrays::{Input1, require};
use crate::bindings::kernel_call::KernelCall;
use crate::cmeans::{self, Part, Rule};
use crate::runtime::Real;

type RequestResult<'py> = (ModelResult<'py>, Option<(ModelResult<'py>, f64)>, Vec<u32>, u8);
type Floats<'py> = Bound<'py, PyArray1<f64>>;

#[pyclass(frozen, module = "fuzzycore._core.cmeans")]
pub struct Sums(pub cmeans::Sums);

#[pymethods]
impl Sums {
    #[new]
    fn new(values: Input1<f64>, ends: Vec<usize>) -> PyResult<Self> {
        Ok(Self(cmeans::Sums::from_parts(values.as_slice()?.to_vec(), &ends)?))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Floats<'py>, Vec<usize>) {
        (PyArray1::from_slice(py, &self.0.values), self.0.ends.to_vec())
    }

    fn plus(&self, other: &Self) -> PyResult<Self> {
        require(self.0.ends == other.0.ends, "the sums are of different passes")?;
        Ok(Self(self.0.clone().plus(other.0.clone())))
    }

    /// J and each cluster's sum of membership weights, in the rows' coordinates and weight unit.
    fn totals(&self, rule: RuleArgument, single: bool) -> PyResult<(f64, Vec<f64>)> {
        let (rule, clusters) = (Rule::try_from(rule)?, self.0.clusters());
        let bias = if single { f32::EXPONENT_BIAS } else { f64::EXPONENT_BIAS };
        let scale = rule.membership.rule().weight_scale(clusters, bias);
        let masses = self.0[Part::Mass][..clusters].iter().map(|mass| mass * scale).collect();
        Ok((rule.objective(&self.0, scale), masses))
    }

    fn radii(&self) -> Vec<f64> {
        self.0.radii()
    }

    /// The scales and totals of relative typicalities.
    fn normalizers(&self) -> (Vec<f64>, Vec<f64>) {
        (self.0[Part::Least].to_vec(), self.0[Part::TypicalTotal].to_vec())
    }
}

#[pyclass(module = "fuzzycore._core.cmeans")]
pub struct Driver {
    driver: cmeans::Driver,
    iteration: IterationArgument,
    dimensions: usize,
}

#[pymethods]
impl Driver {
    #[new]
    fn new(
        rule: RuleArgument,
        starts: Vec<ModelArgument>,
        iteration: IterationArgument,
    ) -> PyResult<Self> {
        let (driver, dimensions) = iteration.driver(rule.try_into()?, &starts)?;
        Ok(Self { driver, iteration, dimensions })
    }

    /// The fields of each `Request`.
    fn requests<'py>(&self, py: Python<'py>) -> PyResult<Vec<RequestResult<'py>>> {
        let write = |model| write_model(py, model, self.dimensions);
        let requests = self.driver.requests().into_iter();
        requests
            .map(|wanted| {
                Ok((
                    write(wanted.model)?,
                    wanted
                        .previous
                        .map(|(model, enough)| write(model).map(|model| (model, enough)))
                        .transpose()?,
                    wanted.exact.to_vec(),
                    wanted.halvings,
                ))
            })
            .collect()
    }

    fn advance(&mut self, py: Python, sums: Vec<PyRef<Sums>>) -> PyResult<()> {
        let sums: Vec<_> = sums.iter().map(|sums| sums.0.clone()).collect();
        let size = sums.iter().map(|sums| sums.values.len()).sum();
        KernelCall::new(py, self.iteration.n_jobs, &[size, self.dimensions])
            .run(|run| self.driver.advance(run, sums))
    }

    fn take_best<'py>(&mut self, py: Python<'py>) -> PyResult<OutcomeResult<'py>> {
        write_outcome(py, self.driver.take_best(), self.dimensions)
    }
}

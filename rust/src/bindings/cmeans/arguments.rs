//! Python's `Rule`, `Model` and `Iteration` as Rust's, and back.

use numpy::{IntoPyArray, PyArray1, PyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::bindings::arrays::{Input2, matrix, require};
use crate::cmeans::membership::{Membership, Possibilistic, Power, Relative};
use crate::cmeans::{Axes, Distance, Driver, Model, Norm, Outcome, Rule, Settings, Shape, Stop};
use crate::runtime::Error;

#[derive(FromPyObject)]
pub struct RuleArgument {
    distance: DistanceArgument,
    membership: MembershipArgument,
    noise: Option<f64>,
}

#[derive(FromPyObject)]
enum DistanceArgument {
    Named(String),
    Covariance(ShapeArgument),
}

#[derive(FromPyObject)]
enum MembershipArgument {
    Named {
        name: String,
        parameter: f64,
    },
    Possibilistic {
        m: f64,
        eta: f64,
        a: f64,
        b: f64,
        scales: Vec<f64>,
        totals: Option<Vec<f64>>,
        weight_unit: f64,
    },
}

#[derive(FromPyObject)]
struct ShapeArgument {
    condition: f64,
    least_variance: f64,
    volumes: Option<Vec<f64>>,
    variety: Option<(usize, f64)>,
}

impl TryFrom<RuleArgument> for Rule {
    type Error = PyErr;

    fn try_from(rule: RuleArgument) -> PyResult<Self> {
        let distance = match rule.distance {
            DistanceArgument::Named(name) => Distance::named(&name),
            DistanceArgument::Covariance(shape) => Some(Distance::Covariance(shape.into())),
        };
        let membership = match rule.membership {
            MembershipArgument::Named { name, parameter } => Membership::named(&name, parameter),
            MembershipArgument::Possibilistic { m, eta, a, b, scales, totals, weight_unit } => {
                let relative = totals.map(|totals| Relative { totals, weight_unit });
                let rule = Possibilistic { power: Power { m }, eta, a, b, scales, relative };
                Some(Membership::Possibilistic(rule))
            }
        };
        let (distance, membership) =
            distance.zip(membership).ok_or(Error::Invalid("there is no such rule"))?;
        Ok(Self { distance, membership, noise: rule.noise })
    }
}

impl From<ShapeArgument> for Shape {
    fn from(ShapeArgument { condition, least_variance, volumes, variety }: ShapeArgument) -> Self {
        let variety = variety.map(|(axes, alpha)| Norm::Variety { axes, alpha });
        let norm = volumes.map(Norm::Volumes).or(variety).unwrap_or(Norm::Mixture);
        Self { norm, condition, least_variance }
    }
}

type Matrix<'py> = Bound<'py, PyArray2<f64>>;

/// The centres and, one row per cluster, its prior, variances and directions.
pub type ModelArgument<'py> = (Input2<'py, f64>, Option<Input2<'py, f64>>);
pub type ModelResult<'py> = (Matrix<'py>, Option<Matrix<'py>>);

/// `shape` is the count of clusters and of dimensions.
pub fn read_model((centers, axes): &ModelArgument, shape: [usize; 2]) -> PyResult<Model> {
    let [clusters, size] = shape;
    let width = 1 + size + size * size;
    let fits =
        |array: &Input2<f64>, width| array.is_c_contiguous() && array.shape() == [clusters, width];
    require(
        clusters * size > 0 && fits(centers, size) && axes.iter().all(|axes| fits(axes, width)),
        "the clusters must be in C order, and as wide as the rows",
    )?;
    let rows = axes.as_ref().map(|axes| axes.as_slice()).transpose()?.unwrap_or_default();
    let axes = rows.chunks(width).map(|row| Axes {
        prior: row[0],
        variances: row[1..=size].to_vec(),
        directions: row[1 + size..].to_vec(),
    });
    Ok(Model { centers: centers.as_slice()?.to_vec(), axes: axes.collect() })
}

pub fn write_model<'py>(py: Python<'py>, model: &Model, size: usize) -> PyResult<ModelResult<'py>> {
    let row = |axes: &Axes| [&[axes.prior][..], &axes.variances, &axes.directions].concat();
    let axes: Vec<f64> = model.axes.iter().flat_map(row).collect();
    let axes = (!axes.is_empty()).then(|| matrix(py, axes, 1 + size + size * size));
    Ok((matrix(py, model.centers.clone(), size)?, axes.transpose()?))
}

#[derive(FromPyObject)]
pub struct IterationArgument {
    pub n_clusters: usize,
    pub max_iter: usize,
    tol: f64,
    stop: String,
    accelerate: bool,
    pub n_jobs: Option<isize>,
    spread: f64,
    epsilon: f64,
    least_prior: f64,
    race: bool,
}

impl IterationArgument {
    /// A driver at `starts`, and their count of dimensions.
    pub fn driver(&self, rule: Rule, starts: &[ModelArgument]) -> PyResult<(Driver, usize)> {
        require(!starts.is_empty(), "there must be a start")?;
        let shape = [self.n_clusters, starts[0].0.shape()[1]];
        let read = |start| {
            let Model { centers, axes } = read_model(start, shape)?;
            Ok(Model { axes, ..rule.distance.round_model(centers, self.n_clusters) })
        };
        let starts = starts.iter().map(read).collect::<PyResult<_>>()?;
        let &Self { max_iter, tol, accelerate, spread, epsilon, least_prior, race, .. } = self;
        let stop =
            if self.stop == "centers" { Stop::Centers { spread } } else { Stop::Memberships };
        let settings = Settings {
            max_passes: max_iter,
            tolerance: tol,
            stop,
            accelerate,
            epsilon,
            least_prior,
            race,
        };
        Ok((Driver::new(rule, settings, starts), shape[1]))
    }
}

/// The clusters, their radii, the passes, and whether they converged.
pub type OutcomeResult<'py> = (ModelResult<'py>, Bound<'py, PyArray1<f64>>, usize, bool);

pub fn write_outcome(py: Python<'_>, outcome: Outcome, size: usize) -> PyResult<OutcomeResult<'_>> {
    let Outcome { model, radii, passes, converged, .. } = outcome;
    Ok((write_model(py, &model, size)?, radii.into_pyarray(py), passes, converged))
}

//! Restarts, acceleration and stopping, as a state machine that never sees a row: it gives out
//! centres and takes back the sums of a pass, which add over any split of the rows.

use super::anderson::{Anderson, dot};
use crate::runtime::{Result, filled};

/// A far outlier can make the spread any size, so a move is also measured against this many
/// radii of the centre's own cluster.
const RADII: f64 = 10.0;
/// The starts that descend together hold at most this many coordinates, or are just one: enough
/// to keep threads busy on a small problem, and no more memory than one start on a large one.
const ABREAST: usize = 1 << 15;

pub struct Sums {
    /// Σ w·uᵐ·x, one row a centre.
    pub moments: Vec<f64>,
    /// Σ w·uᵐ.
    pub mass: Vec<f64>,
    /// Σ w·uᵐ·D.
    pub scatter: Vec<f64>,
    /// The largest change of a membership since `Request::previous`.
    pub change: f64,
}

impl Sums {
    pub fn zero(clusters: usize, dimensions: usize) -> Result<Self> {
        let moments = filled(clusters * dimensions, 0.0)?;
        Ok(Self { moments, mass: vec![0.0; clusters], scatter: vec![0.0; clusters], change: 0.0 })
    }

    pub fn plus(mut self, other: Self) -> Self {
        let pairs = [
            (&mut self.moments, other.moments),
            (&mut self.mass, other.mass),
            (&mut self.scatter, other.scatter),
        ];
        for (ours, theirs) in pairs {
            ours.iter_mut().zip(theirs).for_each(|(sum, other)| *sum += other);
        }
        self.change = self.change.max(other.change);
        self
    }

    pub fn objective(&self) -> f64 {
        self.scatter.iter().sum()
    }

    /// The textbook update of `centers`. A centre that no row pulls stays where it is.
    pub fn update(&self, centers: &[f64]) -> Vec<f64> {
        let dimensions = centers.len() / self.mass.len();
        let mut moved = centers.to_vec();
        let pairs = moved.chunks_mut(dimensions).zip(self.moments.chunks(dimensions));
        for ((center, moments), mass) in pairs.zip(&self.mass).filter(|(_, mass)| **mass > 0.0) {
            center.iter_mut().zip(moments).for_each(|(value, moment)| *value = moment / mass);
        }
        moved
    }

    /// Each cluster's root mean square distance from its centre.
    fn radii(&self) -> Vec<f64> {
        let radius =
            |(scatter, &mass): (&f64, &f64)| if mass > 0.0 { (scatter / mass).sqrt() } else { 0.0 };
        self.scatter.iter().zip(&self.mass).map(radius).collect()
    }
}

#[derive(Clone, Copy)]
pub enum Stop {
    Centers { spread: f64 },
    Memberships,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub max_passes: usize,
    pub tolerance: f64,
    pub stop: Stop,
    pub accelerate: bool,
    /// The relative rounding of a pass: a smaller move is no move.
    pub epsilon: f64,
}

pub struct Request<'a> {
    pub centers: &'a [f64],
    /// The centres to compare memberships with, if the stopping rule needs that.
    pub previous: Option<&'a [f64]>,
}

#[derive(Default)]
pub struct Outcome {
    pub centers: Vec<f64>,
    pub radii: Vec<f64>,
    /// The mean squared radius, each cluster counting by its pulls.
    pub variance: f64,
    /// J at the last accepted pass, for comparing starts.
    pub objective: f64,
    pub passes: usize,
    pub converged: bool,
}

pub struct Driver {
    settings: Settings,
    starts: Vec<Descent>,
    abreast: usize,
}

impl Driver {
    pub fn new<'a>(settings: Settings, starts: impl Iterator<Item = &'a [f64]>) -> Self {
        let descent = |centers: &[f64]| Descent { trial: centers.to_vec(), ..Descent::default() };
        let starts: Vec<_> = starts.map(descent).collect();
        let abreast = starts.first().map_or(1, |start| (ABREAST / start.trial.len()).clamp(1, 16));
        Self { settings, starts, abreast }
    }

    /// The passes that the first few unfinished starts need next.
    pub fn requests(&self) -> Vec<Request<'_>> {
        let compare = matches!(self.settings.stop, Stop::Memberships);
        let live = self.starts.iter().filter(|start| !start.finished).take(self.abreast);
        live.map(|start| Request {
            centers: &start.trial,
            previous: start.accepted.as_deref().filter(|_| compare),
        })
        .collect()
    }

    /// Takes the sums for `requests`, in their order.
    pub fn advance(&mut self, sums: Vec<Sums>) {
        for (start, sums) in self.starts.iter_mut().filter(|start| !start.finished).zip(sums) {
            start.advance(&sums, &self.settings);
        }
    }

    pub fn into_best(self) -> Outcome {
        let outcomes = self.starts.into_iter().map(|start| start.outcome);
        outcomes.min_by(|one, other| one.objective.total_cmp(&other.objective)).unwrap_or_default()
    }
}

/// One start's way down.
#[derive(Default)]
struct Descent {
    /// The centres of the pass in hand.
    trial: Vec<f64>,
    /// The last centres whose J was accepted.
    accepted: Option<Vec<f64>>,
    /// The plain step, while `trial` is an extrapolation that may raise J.
    fallback: Option<Vec<f64>>,
    anderson: Anderson,
    outcome: Outcome,
    finished: bool,
}

impl Descent {
    fn advance(&mut self, sums: &Sums, settings: &Settings) {
        self.outcome.passes += 1;
        match self.fallback.take() {
            Some(plain) if !sums.objective().le(&self.outcome.objective) => {
                self.anderson.clear();
                self.trial = plain;
            }
            _ => self.accept(sums, settings),
        }
        self.finished = self.outcome.converged || self.outcome.passes >= settings.max_passes;
        if self.finished {
            self.anderson.clear();
            // An extrapolation that no pass has checked is never the answer.
            let unchecked = self.fallback.is_some();
            let checked = self.accepted.take().filter(|_| unchecked);
            self.outcome.centers = checked.unwrap_or_else(|| std::mem::take(&mut self.trial));
        }
    }

    fn accept(&mut self, sums: &Sums, settings: &Settings) {
        let plain = sums.update(&self.trial);
        self.outcome.objective = sums.objective();
        self.outcome.radii = sums.radii();
        self.outcome.variance = sums.objective() / sums.mass.iter().sum::<f64>();
        self.outcome.converged = settings.tolerance > 0.0
            && match settings.stop {
                Stop::Centers { spread } => self.has_settled(&plain, spread, settings),
                Stop::Memberships => self.accepted.is_some() && sums.change < settings.tolerance,
            };
        let leap = (settings.accelerate && !self.outcome.converged)
            .then(|| self.anderson.extrapolate(&self.trial, &plain))
            .flatten();
        let next = match leap {
            Some(leap) => {
                self.fallback = Some(plain);
                leap
            }
            None => plain,
        };
        self.accepted = Some(std::mem::replace(&mut self.trial, next));
    }

    fn has_settled(&self, moved: &[f64], spread: f64, settings: &Settings) -> bool {
        let dimensions = moved.len() / self.outcome.radii.len();
        let pairs = self.trial.chunks(dimensions).zip(moved.chunks(dimensions));
        pairs.zip(&self.outcome.radii).all(|((from, to), radius)| {
            let squares: f64 = from.iter().zip(to).map(|(from, to)| (to - from).powi(2)).sum();
            let rounding = 4.0 * settings.epsilon * dot(to, to).sqrt();
            squares.sqrt() <= (settings.tolerance * spread.min(RADII * radius)).max(rounding)
        })
    }
}

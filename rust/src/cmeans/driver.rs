//! Restarts, acceleration and stopping, as a state machine that never sees a row: it gives out
//! clusters and takes back the sums of a pass, which add over any split of the rows.

use super::anderson::Anderson;
use super::model::{Axes, Model};
use super::rule::Rule;
use super::sums::{Part, Sums};
use crate::runtime::math::dot;
use crate::runtime::{Result, Run};

/// A far outlier can make the spread any size, so a move is also measured against this many
/// radii of the centre's own cluster.
const RADII: f64 = 10.0;
/// In a race, a start goes on while this many more passes like its last would make it the best.
const HOPE: f64 = 10.0;
/// A cluster that loses its rows can become this many times lighter in one pass.
const WASTING: f64 = 64.0;
/// For a cluster that needs more, it is faster to sum it in full than to skip less of all others.
const MOST_HALVINGS: u8 = 12;
/// The starts that descend together hold at most this many coordinates, or are just one: enough
/// to keep threads busy on a small problem, and no more memory than one start on a large one.
const CONCURRENT_VALUES: usize = 1 << 15;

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
    /// A cluster of fewer rows than it takes to fix a covariance makes J as low as one likes. A
    /// start that ends with less than this share of the rows in one loses to any that does not.
    pub least_prior: f64,
    /// Whether a start is given up once it cannot be expected to beat the best.
    pub race: bool,
}

impl Settings {
    fn is_spurious(&self, model: &Model) -> bool {
        model.axes.iter().any(|axes| axes.prior < self.least_prior)
    }
}

pub struct Request<'a> {
    pub model: &'a Model,
    /// The clusters to compare memberships with, if the stopping rule needs that, and the change
    /// above which its size does not matter.
    pub previous: Option<(&'a Model, f64)>,
    /// The clusters whose membership weights no row may skip, however small they are.
    pub exact: &'a [u32],
    /// How often the largest membership weight that may be skipped is halved.
    pub halvings: u8,
}

#[derive(Default)]
pub struct Outcome {
    pub model: Model,
    pub radii: Vec<f64>,
    /// J at the last accepted pass, for comparing starts.
    pub objective: f64,
    pub passes: usize,
    pub converged: bool,
}

pub struct Driver {
    pub rule: Rule,
    settings: Settings,
    starts: Vec<Descent>,
    concurrent: usize,
}

impl Driver {
    pub fn new(rule: Rule, settings: Settings, starts: Vec<Model>) -> Self {
        let concurrent =
            starts.first().map_or(1, |start| CONCURRENT_VALUES / start.centers.len()).clamp(1, 16);
        let starts = starts.into_iter().map(|trial| Descent { trial, ..Descent::default() });
        Self { rule, settings, starts: starts.collect(), concurrent }
    }

    /// The passes that the first few unfinished starts need next.
    pub fn requests(&self) -> Vec<Request<'_>> {
        let compare = matches!(self.settings.stop, Stop::Memberships);
        let live = self.starts.iter().filter(|start| !start.finished).take(self.concurrent);
        live.map(|start| Request {
            model: &start.trial,
            previous: start.accepted.as_ref().zip(compare.then_some(self.settings.tolerance)),
            exact: &start.exact,
            halvings: start.halvings,
        })
        .collect()
    }

    /// Takes the sums for `requests`, in their order.
    pub fn advance(&mut self, run: &Run, sums: Vec<Sums>) -> Result<()> {
        let mut steps = self.starts.iter_mut().filter(|start| !start.finished).zip(sums);
        let step = |(start, sums): (&mut Descent, Sums)| {
            start.advance(run, &sums, &self.rule, &self.settings)
        };
        // Only eigenproblems repay waking the threads.
        if self.rule.distance.has_covariance() {
            run.map(steps, step)?;
        } else {
            steps.try_for_each(step)?;
        }
        if self.settings.race {
            self.drop_losers();
        }
        Ok(())
    }

    /// Steps until every start has stopped. `pass` gives the sums for the requests.
    pub fn descend(
        &mut self,
        run: &Run,
        mut pass: impl FnMut(&Rule, &[Request]) -> Result<Vec<Sums>>,
    ) -> Result<()> {
        loop {
            let requests = self.requests();
            if requests.is_empty() {
                return Ok(());
            }
            let sums = pass(&self.rule, &requests)?;
            self.advance(run, sums)?;
            run.count_step();
        }
    }

    fn drop_losers(&mut self) {
        let sound = |start: &&Descent| {
            let model = if start.finished { &start.outcome.model } else { &start.trial };
            start.outcome.passes > 1 && !self.settings.is_spurious(model)
        };
        let objectives = self.starts.iter().filter(sound).map(|start| start.outcome.objective);
        let best = objectives.fold(f64::INFINITY, f64::min);
        self.starts.retain(|start| {
            let gain = start.gains[0].max(start.gains[1]);
            start.finished
                || start.outcome.passes < 4
                || start.outcome.objective - HOPE * gain <= best
        });
    }

    pub fn take_best(&mut self) -> Outcome {
        let spurious = |outcome: &Outcome| self.settings.is_spurious(&outcome.model);
        let mut outcomes: Vec<_> = self.starts.drain(..).map(|start| start.outcome).collect();
        if !outcomes.iter().all(spurious) {
            outcomes.retain(|outcome| !spurious(outcome));
        }
        // Of starts that differ by rounding alone, the first wins, so that the numbering is stable.
        let objectives = outcomes.iter().map(|outcome| outcome.objective);
        let best = first_least(objectives, (64.0 * self.settings.epsilon).max(1e-12));
        outcomes.into_iter().nth(best).unwrap_or_default()
    }
}

/// The place of the first value that is within a relative `rounding` of the least.
fn first_least(mut values: impl Iterator<Item = f64> + Clone, rounding: f64) -> usize {
    let least = values.clone().fold(f64::INFINITY, f64::min);
    values.position(|value| value <= least + least.abs() * rounding).unwrap_or(0)
}

/// The iteration from one start.
#[derive(Default)]
struct Descent {
    /// The clusters of the pass in hand.
    trial: Model,
    /// The last clusters whose J was accepted.
    accepted: Option<Model>,
    /// The plain step, while `trial` is an extrapolation that may raise J.
    fallback: Option<Model>,
    exact: Vec<u32>,
    halvings: u8,
    /// The last `Part::LeastMass` of a pass that skipped anything, as it is without halvings.
    least_mass: f64,
    anderson: Anderson,
    /// How far J moved in the last two accepted passes.
    gains: [f64; 2],
    outcome: Outcome,
    finished: bool,
}

impl Descent {
    fn advance(&mut self, run: &Run, sums: &Sums, rule: &Rule, settings: &Settings) -> Result<()> {
        if !self.check_skipping(sums) {
            return Ok(());
        }
        self.outcome.passes += 1;
        let lowered = rule.membership.rule().descent_objective(sums);
        let objective = lowered.unwrap_or_else(|| rule.objective(sums, 1.0));
        match self.fallback.take() {
            Some(plain) if !objective.le(&self.outcome.objective) => {
                self.anderson.clear();
                self.trial = plain;
            }
            _ => {
                self.gains = [(self.outcome.objective - objective).abs(), self.gains[0]];
                self.outcome.objective = objective;
                self.accept(run, sums, rule, settings)?;
            }
        }
        self.finished = self.outcome.converged || self.outcome.passes >= settings.max_passes;
        if self.finished {
            self.anderson.clear();
            // An extrapolation that no pass has checked is never the answer.
            let unchecked = self.fallback.is_some();
            let checked = self.accepted.take().filter(|_| unchecked);
            self.outcome.model = checked.unwrap_or_else(|| std::mem::take(&mut self.trial));
        }
        Ok(())
    }

    /// Sets what the next pass may skip, by the lightest clusters. If this pass skipped too much,
    /// it may have lost most of a cluster's weight, and must be made again.
    fn check_skipping(&mut self, sums: &Sums) -> bool {
        let (least, times) = (sums[Part::LeastMass][0], |halvings| f64::from(halvings).exp2());
        self.least_mass = if least > 0.0 { least * times(self.halvings) } else { self.least_mass };
        let masses = (0..sums.clusters()).map(|cluster| sums.least_weight(cluster));
        let below = |limit| (0..).zip(masses.clone()).filter(move |&(_, mass)| mass < limit);
        let sound = below(least).all(|(cluster, _)| self.exact.contains(&cluster));
        if sound {
            self.exact.clear();
            self.halvings = 0;
        }
        let limit = 2.0 * self.least_mass / times(MOST_HALVINGS);
        self.exact.extend(below(limit).map(|(cluster, _)| cluster));
        self.exact.sort_unstable();
        self.exact.dedup();
        let lightest = masses.clone().filter(|&mass| mass >= limit).fold(f64::INFINITY, f64::min);
        let needed = (WASTING * self.least_mass / lightest).log2().ceil() as u8;
        self.halvings = needed.clamp(self.halvings, MOST_HALVINGS);
        sound
    }

    fn accept(&mut self, run: &Run, sums: &Sums, rule: &Rule, settings: &Settings) -> Result<()> {
        let centers = sums.move_centers(rule, &self.trial.centers);
        let plain = rule.distance.refit(run, sums, &self.trial, centers)?;
        self.outcome.radii = if plain.axes.is_empty() {
            rule.membership.rule().radii(sums)
        } else {
            plain.axes.iter().map(Axes::radius).collect()
        };
        self.outcome.converged = settings.tolerance > 0.0
            && match settings.stop {
                Stop::Centers { spread } => self.has_settled(&plain, spread, settings),
                Stop::Memberships => {
                    self.accepted.is_some() && sums[Part::Change][0] < settings.tolerance
                }
            };
        let extrapolated =
            (settings.accelerate && plain.axes.is_empty() && !self.outcome.converged)
                .then(|| self.anderson.extrapolate(&self.trial.centers, &plain.centers))
                .flatten();
        let next = match extrapolated {
            Some(extrapolated) => {
                self.fallback = Some(plain);
                rule.distance.round_model(extrapolated, sums.clusters())
            }
            None => plain,
        };
        self.accepted = Some(std::mem::replace(&mut self.trial, next));
        Ok(())
    }

    /// Lines that cross at their centres can turn while those stay, so axes must settle too.
    fn has_settled(&self, moved: &Model, spread: f64, settings: &Settings) -> bool {
        let dimensions = moved.centers.len() / self.outcome.radii.len();
        let pairs = self.trial.centers.chunks(dimensions).zip(moved.centers.chunks(dimensions));
        self.trial.axes.len() == moved.axes.len()
            && pairs.zip(&self.outcome.radii).enumerate().all(|(cluster, ((from, to), radius))| {
                let squares: f64 = from.iter().zip(to).map(|(from, to)| (to - from).powi(2)).sum();
                let rounding = 4.0 * settings.epsilon * (dot(to, to).sqrt() + radius);
                let limit = (settings.tolerance * spread.min(RADII * radius)).max(rounding);
                let turned = |axes: &Axes| axes.distance(&self.trial.axes[cluster]) > limit;
                squares.sqrt() <= limit && !moved.axes.get(cluster).is_some_and(turned)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTINGS: Settings = Settings {
        max_passes: 500,
        tolerance: 1e-9,
        stop: Stop::Centers { spread: 1.0 },
        accelerate: false,
        epsilon: f64::EPSILON,
        least_prior: 0.0,
        race: false,
    };

    /// Drives one centre on a line. `step` gives the next centre and J.
    fn drive(settings: Settings, starts: &[f64], step: impl Fn(f64) -> (f64, f64)) -> Outcome {
        let starts = starts.iter().map(|&start| Model::round(vec![start])).collect();
        let mut driver = Driver::new(Rule::crisp(None), settings, starts);
        while !driver.requests().is_empty() {
            let sums = Vec::from_iter(driver.requests().iter().map(|request| {
                let mut sums = Sums::zero(&driver.rule, 1, 1, false).unwrap();
                (sums[Part::Moments][0], sums[Part::Scatter][0]) = step(request.model.centers[0]);
                sums[Part::Mass][0] = 1.0;
                sums
            }));
            driver.advance(&Run::serial(), sums).unwrap();
        }
        driver.take_best()
    }

    #[test]
    fn acceleration_finds_the_same_centre_in_fewer_passes() {
        let step = |center: f64| (0.9 * center + 0.3, 1.0 + (center - 3.0).powi(2));
        let plain = drive(SETTINGS, &[0.0], step);
        let fast = drive(Settings { accelerate: true, ..SETTINGS }, &[0.0], step);
        for outcome in [&plain, &fast] {
            assert!(outcome.converged && (outcome.model.centers[0] - 3.0).abs() < 1e-7);
        }
        assert!(fast.passes < 5 && plain.passes > 100);
    }

    #[test]
    fn a_pass_that_may_have_lost_a_light_cluster_is_repeated_with_less_skipping() {
        let (mut descent, mut sums) =
            (Descent::default(), Sums::zero(&Rule::crisp(None), 3, 1, false).unwrap());
        sums[Part::Mass][..3].copy_from_slice(&[100.0, 0.5, 1e-9]);
        sums[Part::LeastMass][0] = 1.0;
        assert!(!descent.check_skipping(&sums));
        assert_eq!((descent.halvings, &descent.exact[..]), (7, &[2][..]));
        sums[Part::LeastMass][0] = 1.0 / 128.0;
        assert!(descent.check_skipping(&sums));
    }

    #[test]
    fn no_tolerance_means_every_pass() {
        let outcome = drive(Settings { tolerance: 0.0, ..SETTINGS }, &[0.0], |_| (1.0, 1.0));
        assert_eq!((outcome.passes, outcome.converged), (500, false));
    }

    #[test]
    fn the_least_objective_wins_and_a_tie_goes_to_the_first() {
        let step = |center: f64| (center, center.abs());
        assert_eq!(drive(SETTINGS, &[3.0, -2.0, 2.0], step).model.centers, [-2.0]);
    }
}

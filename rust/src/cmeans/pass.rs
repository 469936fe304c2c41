//! Passes over rows in memory. Memberships exist one tile at a time until `assign` writes them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::distance::{Clusters, Scratch};
use super::driver::{Driver, Request};
use super::membership::Partition;
use super::model::Model;
use super::rowwise::{self, Bounds, Centers, Pass};
use super::rule::Rule;
use super::step::{Outputs, find_degrees, largest_change, write_degrees, write_roots};
use super::sums::{Part, Sums};
use crate::pairwise::add_line_products;
use crate::runtime::{Result, Run, Spares, Vector, spans};
use crate::table::{Loaded, Rows};

fn chunk_rows<V: Vector>(rows: &Rows<V>, rule: &Rule, clusters: usize) -> usize {
    let outputs = clusters * rule.distance.cost(rows.dimensions());
    rows.chunk_rows((rows.dimensions() + 8) * (outputs + 2), outputs)
}

/// The membership step on one tile.
#[derive(Default)]
struct Step<V> {
    partition: Partition<V>,
    scratch: Scratch<V>,
}

impl<V: Vector> Step<V> {
    /// Finds the rows' degrees, and adds what J is made of to `sums`.
    fn find_memberships(
        &mut self,
        tile: &Loaded<V>,
        rule: &Rule,
        clusters: &Clusters<V>,
        sums: &mut Sums,
    ) -> Result<()> {
        let shares = &mut self.partition.shares;
        clusters.measure(tile, &mut self.scratch, shares)?;
        sums[Part::Cost][0] += clusters.exponentiate(shares, &tile.weights);
        let stretch = tile.missing.as_ref().map(|missing| &missing.stretch[..]);
        find_degrees(&mut self.partition, rule, &tile.weights, stretch, sums)
    }

    /// After `find_memberships`, adds what the next step is made of.
    fn add_moments(
        &mut self,
        tile: &Loaded<V>,
        rule: &Rule,
        clusters: &Clusters<V>,
        sums: &mut Sums,
    ) -> Result<()> {
        let Partition { weights, typicality_weights, .. } = &self.partition;
        for (weights, moments, coverage) in [
            (weights, Part::Moments, Part::Coverage),
            (typicality_weights, Part::TypicalMoments, Part::TypicalCoverage),
        ] {
            add_line_products(weights, &tile.points, &mut sums[moments]);
            if let Some(missing) = &tile.missing {
                add_line_products(weights, &missing.observed, &mut sums[coverage]);
            }
        }
        if rule.distance.has_covariance() {
            let products = &mut sums[Part::Products];
            clusters.add_products(&tile.points, weights, &mut self.scratch, products)?;
            self.partition.add_shares(&tile.weights, &mut sums[Part::Shares]);
        }
        Ok(())
    }
}

/// What the passes over one table keep for the next.
#[derive(Default)]
struct Memory<V: Vector> {
    /// None if no pass follows.
    bounds: Option<Bounds<V>>,
    for_rows: Spares<rowwise::Step<V>>,
    for_tiles: Spares<(Loaded<V>, Step<V>)>,
}

/// The sums of one pass for each of `requests`.
pub fn pass<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    rule: &Rule,
    requests: &[Request],
) -> Result<Vec<Sums>> {
    next_pass(run, rows, rule, requests, &mut Memory::default())
}

fn next_pass<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    rule: &Rule,
    requests: &[Request],
    memory: &mut Memory<V>,
) -> Result<Vec<Sums>> {
    let count = requests[0].model.centers.len() / rows.dimensions();
    let mut sums = if rowwise::suits(rows, rule, count) {
        pass_by_rows(run, rows, rule, requests, memory)?
    } else {
        pass_by_tiles(run, rows, rule, requests, memory)?
    };
    for (sums, request) in sums.iter_mut().zip(requests) {
        if let Some((previous, enough)) = request.previous {
            sums[Part::Change][0] = change(run, rows, rule, [request.model, previous], enough)?;
        }
    }
    Ok(sums)
}

fn pass_by_rows<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    rule: &Rule,
    requests: &[Request],
    memory: &mut Memory<V>,
) -> Result<Vec<Sums>> {
    let prepare = |request: &Request| Centers::new(&request.model.centers, rows, rule.noise);
    let (mut centers, none) = (run.map(requests, prepare)?, Bounds::default());
    let bounded = requests.len() == 1 && rowwise::can_skip::<V>(rule, centers[0].len());
    let mut bounds = memory.bounds.as_mut().filter(|_| bounded);
    if let Some(bounds) = &mut bounds {
        bounds.start(rows.len(), &centers[0], requests[0].exact)?;
    }
    let (count, known) = (centers[0].len(), bounds.as_deref().unwrap_or(&none));
    let chunks = spans(0..rows.len(), rowwise::chunk_rows(rows, count));
    let sums = add_chunks(run, requests.len(), chunks, &memory.for_rows, |step, request, chunk| {
        let mut sums = Sums::zero(rule, count, rows.dimensions(), rows.transform.partial)?;
        let pass = Pass::new(rows, rule, &centers[request], known, &requests[request]);
        step.pass(run, &pass, chunk, &mut sums)?;
        Ok(sums)
    });
    if let Some(bounds) = bounds {
        bounds.finish(centers.remove(0));
    }
    sums
}

fn pass_by_tiles<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    rule: &Rule,
    requests: &[Request],
    memory: &Memory<V>,
) -> Result<Vec<Sums>> {
    let (size, triangular) =
        (rows.dimensions(), (16..rows.len() / 32).contains(&rows.dimensions()));
    let prepare =
        |request: &Request| Clusters::new(&rule.distance, request.model, size, triangular);
    let models = requests.iter().map(prepare).collect::<Result<Vec<_>>>()?;
    let count = models[0].len();
    let chunks = spans(0..rows.len(), chunk_rows(rows, rule, count));
    add_chunks(run, requests.len(), chunks, &memory.for_tiles, |(tile, step), request, chunk| {
        let mut sums = Sums::zero(rule, count, rows.dimensions(), rows.transform.partial)?;
        step.partition.only_weights = !rule.distance.has_covariance();
        rows.scan(run, chunk, tile, |tile, _| {
            step.find_memberships(tile, rule, &models[request], &mut sums)?;
            step.add_moments(tile, rule, &models[request], &mut sums)
        })?;
        Ok(sums)
    })
}

/// The largest change of a degree between two models, or `enough` if that is less. Until a descent
/// ends, the first few rows usually show a change so large.
fn change<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    rule: &Rule,
    models: [&Model; 2],
    enough: f64,
) -> Result<f64> {
    let prepare = |model| Clusters::new(&rule.distance, model, rows.dimensions(), false);
    let (models, found) = ([prepare(models[0])?, prepare(models[1])?], AtomicBool::new(false));
    let chunks = spans(0..rows.len(), chunk_rows(rows, rule, models[0].len()));
    let changes =
        run.map_with(chunks, |(tile, steps): &mut (Loaded<V>, [Step<V>; 2]), chunk| {
            let (mut unused, mut largest) =
                (Sums::zero(rule, models[0].len(), 0, rows.transform.partial)?, 0.0_f64);
            for span in spans(chunk, rows.tile_rows()).take_while(|_| !found.load(Relaxed)) {
                rows.scan(run, span, tile, |tile, _| {
                    let [now, before] = steps;
                    now.find_memberships(tile, rule, &models[0], &mut unused)?;
                    before.find_memberships(tile, rule, &models[1], &mut unused)?;
                    largest = largest.max(largest_change(
                        &mut now.partition,
                        &mut before.partition,
                        &tile.weights,
                    ));
                    Ok(())
                })?;
                found.fetch_or(largest >= enough, Relaxed);
            }
            Ok(largest)
        })?;
    Ok(changes.into_iter().fold(0.0, f64::max).min(enough))
}

/// For each of `requests`, the sum of `task` over the chunks. They are added in their own order,
/// so that any thread count gives the same bits, and as early as that allows, so that few are held.
fn add_chunks<S: Default + Send>(
    run: &Run,
    requests: usize,
    chunks: impl Iterator<Item = Range<usize>> + Clone,
    spares: &Spares<S>,
    task: impl Fn(&mut S, usize, Range<usize>) -> Result<Sums> + Sync,
) -> Result<Vec<Sums>> {
    #[derive(Default)]
    struct Total {
        sums: Option<Sums>,
        added: usize,
        early: BTreeMap<usize, Sums>,
    }
    let totals = Vec::from_iter((0..requests).map(|_| Mutex::new(Total::default())));
    let tasks = (0..requests)
        .flat_map(|request| chunks.clone().enumerate().map(move |chunk| (request, chunk)));
    run.map(tasks, |(request, (index, chunk))| {
        let sums = spares.lend(|space| task(space, request, chunk))?;
        let total = &mut *totals[request].lock().unwrap_or_else(PoisonError::into_inner);
        total.early.insert(index, sums);
        while let Some(sums) = total.early.remove(&total.added) {
            total.sums = total.sums.take().into_iter().chain([sums]).reduce(Sums::plus);
            total.added += 1;
        }
        Ok(())
    })?;
    Ok(totals.into_iter().filter_map(|total| total.into_inner().ok()?.sums).collect())
}

/// Steps `driver` over `rows` until every start has stopped.
pub fn descend<V: Vector>(run: &Run, rows: &Rows<V>, driver: &mut Driver) -> Result<()> {
    let count = driver.requests().first().map_or(0, |first| first.model.centers.len());
    let in_tiles = !rowwise::suits(rows, &driver.rule, count / rows.dimensions());
    let mut memory = Memory { bounds: Some(Bounds::default()), ..Memory::default() };
    let mut descend = |rows: &Rows<V>| {
        driver.descend(run, |rule, requests| next_pass(run, rows, rule, requests, &mut memory))
    };
    if in_tiles { rows.reread(run, descend) } else { descend(rows) }
}

/// Writes `outputs`, and returns the sums that J is made of.
pub fn assign<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    rule: &Rule,
    model: &Model,
    mut outputs: Outputs<V::Scalar>,
) -> Result<Sums> {
    let count = model.centers.len() / rows.dimensions();
    let empty = || Sums::zero(rule, count, 0, rows.transform.partial);
    if rowwise::suits(rows, rule, count) && rule.needs_only_means() && outputs.distances.is_none() {
        let centers = Centers::new(&model.centers, rows, rule.noise)?;
        let chunks = spans(0..rows.len(), rowwise::chunk_rows(rows, count));
        let parts = run.map_with(
            chunks.map(|chunk| (outputs.take(chunk.len(), count), chunk)),
            |step: &mut rowwise::Step<V>, (outputs, chunk)| {
                let mut sums = empty()?;
                step.assign(run, rows, chunk, (rule, &centers), outputs, &mut sums)?;
                Ok(sums)
            },
        )?;
        return Ok(parts.into_iter().fold(empty()?, Sums::plus));
    }
    let clusters = Clusters::<V>::new(&rule.distance, model, rows.dimensions(), false)?;
    let chunks = spans(0..rows.len(), chunk_rows(rows, rule, count));
    let parts = run.map_with(
        chunks.map(|chunk| (outputs.take(chunk.len(), count), chunk)),
        |(tile, now): &mut (Loaded<V>, Step<V>), (mut outputs, chunk)| {
            let mut sums = empty()?;
            rows.scan(run, chunk, tile, |tile, span| {
                let out = outputs.take(span.len(), count);
                if let Some(out) = out.distances {
                    clusters.measure(tile, &mut now.scratch, &mut now.partition.shares)?;
                    write_roots(&mut now.partition.shares, out);
                    return Ok(());
                }
                now.find_memberships(tile, rule, &clusters, &mut sums)?;
                write_degrees(&mut now.partition, rule, count, out)
            })?;
            Ok(sums)
        },
    )?;
    Ok(parts.into_iter().fold(empty()?, Sums::plus))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cmeans::Distance;
    use crate::cmeans::membership::{Membership, Possibilistic, Power};
    use crate::runtime::simd::with_vector;
    use crate::table::{AffineTransform, RowScaling, Table};

    const CLUSTERS: usize = 70;
    const COLUMNS: usize = 19;

    /// Rows lie between two centres, most of them near one. Every seventh lacks a value.
    fn check_both_passes<V: Vector<Scalar = f64>>(rule: &Rule, partial: bool) {
        let centers = Vec::from_iter((0..CLUSTERS * COLUMNS).map(|at| (at as f64).powi(2).sin()));
        let values = Vec::from_iter((0..5 * centers.len()).map(|at| {
            let share = 0.01 + (at / COLUMNS % 11) as f64 / 20.0;
            let [own, next] = [at, at + COLUMNS].map(|at| centers[at % centers.len()]);
            if partial && at % (7 * COLUMNS + 1) == 0 {
                f64::NAN
            } else {
                own + share * (next - own)
            }
        }));
        let (shift, scale) = (vec![0.0; COLUMNS], vec![1.0; COLUMNS]);
        let transform = &AffineTransform::<V> {
            row_scaling: RowScaling::None,
            shift,
            scale,
            matrix: None,
            partial,
        };
        let table = Table::by_rows(&values, 5 * CLUSTERS, COLUMNS);
        let rows = Rows { table, transform, weights: None, weight_unit: 1.0, loaded: None };
        let (run, model, mut memory) = (Run::serial(), Model::round(centers), Memory::default());
        let requests = [Request { model: &model, previous: None, exact: &[], halvings: 0 }];
        let [fast, plain] = [
            pass_by_rows(&run, &rows, rule, &requests, &mut memory),
            pass_by_tiles(&run, &rows, rule, &requests, &memory),
        ]
        .map(|sums| sums.unwrap().remove(0));
        assert!(fast[Part::LeastMass][0] > 0.0, "nothing was skipped");
        let results = |sums: &Sums| {
            let costs = [rule.objective(sums, 1.0), sums[Part::ObservedCost].iter().sum()];
            [sums.move_centers(rule, &model.centers), sums.radii(), costs.to_vec()].concat()
        };
        for (fast, plain) in results(&fast).into_iter().zip(results(&plain)) {
            assert!((fast - plain).abs() < 1e-11 * (1.0 + plain.abs()), "{fast} and {plain}");
        }
    }

    #[test]
    fn passes_by_rows_and_by_tiles_agree_on_centres_radii_and_objectives() {
        let scales = Vec::from_iter((0..CLUSTERS).map(|cluster| 0.5 + cluster as f64 / 100.0));
        let power = Power { m: 1.04 };
        let typical = Possibilistic { power, eta: 1.04, a: 0.5, b: 2.0, scales, relative: None };
        let named = [("power", 1.04), ("entropy", 0.1), ("polynomial", 0.3)];
        let named = named.map(|(name, parameter)| Membership::named(name, parameter).unwrap());
        for membership in named.into_iter().chain([Membership::Possibilistic(typical)]) {
            let rule = Rule { distance: Distance::Euclidean, membership, noise: Some(2.5) };
            for partial in [false, true] {
                with_vector!(F64, |V| check_both_passes::<V>(&rule, partial));
            }
        }
    }
}

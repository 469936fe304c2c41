//! Passes over rows in memory. Memberships exist one tile at a time until `assign` writes them.

use super::driver::{Driver, Request, Sums};
use super::membership::{Fuzzifier, Partition};
use crate::pairwise::add_line_products;
use crate::runtime::{Result, Run, Vector, spans};
use crate::table::{Loaded, Rows, Tile};

fn chunk_rows<V: Vector>(rows: &Rows<V>, clusters: usize) -> usize {
    rows.chunk_rows((rows.dimensions() + 8) * (clusters + 2), clusters)
}

/// The sums of one pass for each of `requests`.
pub(super) fn pass<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    requests: &[Request],
    fuzzifier: Fuzzifier,
) -> Result<Vec<Sums>> {
    let dimensions = rows.dimensions();
    let clusters = requests[0].centers.len() / dimensions;
    let tile_of = |centers| Tile::<V>::from_rows(centers, dimensions);
    let centers = requests
        .iter()
        .map(|request| Ok((tile_of(request.centers)?, request.previous.map(tile_of).transpose()?)))
        .collect::<Result<Vec<_>>>()?;
    let chunks = spans(0..rows.len(), chunk_rows(rows, clusters));
    let tasks =
        centers.iter().flat_map(|centers| chunks.clone().map(move |chunk| (centers, chunk)));
    let parts = run.map_with(
        tasks,
        |(tile, now, before): &mut (Loaded<V>, Partition<V>, Partition<V>),
         ((centers, previous), chunk)| {
            let mut sums = Sums::zero(clusters, dimensions)?;
            rows.scan(run, chunk, tile, |tile, _| {
                now.share(tile, centers, fuzzifier)?;
                now.add_sums(&mut sums.mass, &mut sums.scatter);
                add_line_products(&now.pulls, &tile.points, &mut sums.moments);
                if let Some(previous) = previous {
                    before.share(tile, previous, fuzzifier)?;
                    before.normalize();
                    now.normalize();
                    sums.change = sums.change.max(now.largest_change(before, &tile.weights));
                }
                Ok(())
            })?;
            Ok(sums)
        },
    )?;
    let mut parts = parts.into_iter();
    Ok(requests
        .iter()
        .filter_map(|_| parts.by_ref().take(chunks.len()).reduce(Sums::plus))
        .collect())
}

/// Steps `driver` over `rows` until every start has stopped.
pub fn descend<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    driver: &mut Driver,
    fuzzifier: Fuzzifier,
) -> Result<()> {
    rows.reread(run, |rows| {
        loop {
            let requests = driver.requests();
            if requests.is_empty() {
                return Ok(());
            }
            let sums = pass(run, rows, &requests, fuzzifier)?;
            driver.advance(sums);
            run.count_step();
        }
    })
}

/// Writes the memberships and labels that are asked for, and returns J in weight units.
pub fn assign<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    centers: &[f64],
    fuzzifier: Fuzzifier,
    memberships: Option<&mut [V::Scalar]>,
    labels: Option<&mut [i32]>,
) -> Result<f64> {
    let centers = Tile::<V>::from_rows(centers, rows.dimensions())?;
    let clusters = centers.rows();
    let size = chunk_rows(rows, clusters);
    let mut memberships = memberships.into_iter().flat_map(|all| all.chunks_mut(size * clusters));
    let mut labels = labels.into_iter().flat_map(|all| all.chunks_mut(size));
    let tasks = spans(0..rows.len(), size).map(|chunk| (chunk, memberships.next(), labels.next()));
    let costs = run.map_with(
        tasks,
        |(tile, partition): &mut (Loaded<V>, Partition<V>),
         (chunk, mut memberships, mut labels)| {
            let mut sums = Sums::zero(clusters, 0)?;
            let first = chunk.start;
            rows.scan(run, chunk, tile, |tile, span| {
                let (start, end) = (span.start - first, span.end - first);
                partition.share(tile, &centers, fuzzifier)?;
                partition.add_sums(&mut sums.mass, &mut sums.scatter);
                partition.normalize();
                if let Some(memberships) = &mut memberships {
                    partition.shares.store(&mut memberships[start * clusters..end * clusters]);
                }
                if let Some(labels) = &mut labels {
                    partition.label(&mut labels[start..end]);
                }
                Ok(())
            })?;
            Ok(sums.objective())
        },
    )?;
    Ok(fuzzifier.unboost(costs.iter().sum()))
}

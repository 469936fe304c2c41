//! The max-min closure of the density, and the test of which of its peaks are clusters.

use std::cmp::{Ordering, Reverse};

use hashbrown::HashMap;

use super::{Neighborhoods, SHARE};
use crate::relation::{Link, Sets};
use crate::runtime::{Result, Run, filled, spans};

/// A saddle's level counts as known from this many neighbourhoods, which caps a side's evidence.
const SADDLE_CELLS: f64 = 30.0;
/// The evidence that a valley needs at the least, and the typical evidence of a chance peak until
/// `PRIOR_CELLS` neighbourhoods have been seen. Both are for one dimension, and fall as this power
/// of the dimension: each further one gives a path more ways round a chance gap.
const LEAST_EVIDENCE: f64 = 3.8;
const PRIOR_EVIDENCE: f64 = 4.5;
const PRIOR_CELLS: f64 = 5.0;
const DIMENSION_POWER: f64 = -1.25;
/// The greatest chance peak is taken as this multiple of their evidence per neighbourhood, times
/// ln(1 + c) + `SAFETY`. Here c counts the neighbourhoods of the whole table: each is a try, and
/// one false valley anywhere cuts a long cluster in two.
const CHANCE_FACTOR: f64 = 13.0;
const SAFETY: f64 = 1.5;

pub struct Peaks {
    /// Of each row, like `labels`.
    pub levels: Vec<f64>,
    pub labels: Vec<u32>,
    /// The densest row of each cluster.
    pub rows: Vec<u32>,
    /// Where the clusters meet, highest first: their two labels, the level and the significance.
    pub saddles: Vec<[f64; 4]>,
}

/// Two rows, the level at which they are connected, and their distance.
#[derive(Clone, Copy)]
struct Edge {
    link: Link,
    length: f32,
}

/// Higher first. A row's edges uphill all have its own level, and the shortest of them counts.
fn order(one: &Edge, other: &Edge) -> Ordering {
    (other.link.strength.total_cmp(&one.link.strength)).then(one.length.total_cmp(&other.length))
}

/// `bridges` are links that connect all rows, with minus the distance as their strength.
/// Without a `count`, the significant peaks are the clusters.
pub fn find_peaks(
    run: &Run,
    near: Neighborhoods,
    bridges: &[Link],
    count: Option<usize>,
) -> Result<Peaks> {
    let (levels, edges) = density_graph(run, near, bridges)?;
    let merges = test_merges(run, near, &levels, edges)?;
    let significant = |merge: &Merge| merge.significance > 1.0;
    let cuts =
        count.map_or(merges.iter().filter(|merge| significant(merge)).count(), |all| all - 1);
    let mut ranked: Vec<usize> = (0..merges.len()).collect();
    if cuts < ranked.len() {
        // The bits of a float that is not negative have its order.
        let rank = |&at: &usize| (significant(&merges[at]), merges[at].prominence.to_bits(), at);
        ranked.select_nth_unstable_by_key(cuts, |at| Reverse(rank(at)));
    }
    ranked.truncate(cuts);
    ranked.sort_unstable();

    let mut sets = Sets::new(levels.len())?;
    let mut cut = ranked.iter().peekable();
    for (at, merge) in merges.iter().enumerate() {
        if cut.next_if_eq(&&at).is_none() {
            sets.unite(merge.link);
        }
    }
    let (mut labels, mut rows) = (filled(levels.len(), u32::MAX)?, Vec::new());
    for row in 0..levels.len() {
        let root = sets.root(row);
        if labels[root] == u32::MAX {
            labels[root] = rows.len() as u32;
            rows.push(row as u32);
        }
        labels[row] = labels[root];
        let peak = &mut rows[labels[row] as usize];
        if levels[row] > levels[*peak as usize] {
            *peak = row as u32;
        }
    }
    let saddles = ranked.iter().map(|&at| {
        let Merge { link, significance, .. } = merges[at];
        let [one, other] = link.ends.map(|end| labels[end as usize].into());
        [one, other, link.strength, significance]
    });
    Ok(Peaks { saddles: saddles.collect(), levels, labels, rows })
}

/// Each row's level, and edges in `order` among which is a maximum spanning tree.
///
/// A row's edge to its nearest denser neighbour is as high as any of its edges can be, and those
/// edges form *basins*. Of the rest, only the highest between two basins can matter.
fn density_graph(
    run: &Run,
    near: Neighborhoods,
    bridges: &[Link],
) -> Result<(Vec<f64>, Vec<Edge>)> {
    let balls = near.each(run, |row| near.radius_and_mass(row))?;
    let levels: Vec<f64> = balls.iter().map(|&ball| near.level(ball)).collect();
    // An edge is no denser than its ends, nor than a ball with its length as the radius.
    let edge = |one: usize, other: usize, length: f64| {
        let across = near.level((length, balls[one].1.min(balls[other].1)));
        let level = levels[one].min(levels[other]);
        let level =
            if length > balls[one].0.max(balls[other].0) { level.min(across) } else { level };
        Edge { link: Link::new(one, other, level), length: length as f32 }
    };

    let uphill = |row: usize| {
        let mut within = near.of(row).take_while(|&(_, length)| length <= balls[row].0);
        let (other, length) = within.find(|&(other, _)| levels[other] > levels[row])?;
        Some(Edge { link: Link::new(row, other, levels[row]), length: length as f32 })
    };
    let mut edges: Vec<Edge> = near.each(run, uphill)?.into_iter().flatten().collect();
    let mut sets = Sets::new(near.len())?;
    edges.iter().for_each(|edge| _ = sets.unite(edge.link));
    let basins: Vec<u32> = (0..near.len()).map(|row| sets.root(row) as u32).collect();

    let crossings = run.map(spans(0..near.len(), SHARE), |rows| {
        let mut highest = HashMap::<(u32, u32), Edge>::new();
        for row in rows {
            let own = basins[row];
            for (other, length) in near.of(row).filter(|&(other, _)| basins[other] != own) {
                let pair = (own.min(basins[other]), own.max(basins[other]));
                let kept = highest.entry(pair).or_insert_with(|| edge(row, other, length));
                if levels[row].min(levels[other]) >= kept.link.strength {
                    *kept = std::cmp::min_by(*kept, edge(row, other, length), order);
                }
            }
        }
        let mut edges: Vec<Edge> = highest.into_values().collect();
        edges.sort_unstable_by_key(|edge| edge.link.ends);
        Ok(edges)
    })?;
    edges.extend(crossings.into_iter().flatten());
    for bridge in bridges {
        let [one, other] = bridge.ends.map(|end| end as usize);
        edges.extend((basins[one] != basins[other]).then(|| edge(one, other, -bridge.strength)));
    }
    run.sort(&mut edges, &order)?;
    Ok((levels, edges))
}

#[derive(Clone, Copy)]
struct Merge {
    link: Link,
    /// The lesser side's evidence, over what chance would give.
    significance: f64,
    prominence: f64,
}

/// A set of rows that are connected above some level.
#[derive(Clone, Copy, Default)]
struct Component {
    /// The logarithm of the sum of 1 / density.
    volume: f64,
    /// The greatest evidence of a peak at any level so far: the Poisson deviance of its rows.
    evidence: f64,
    /// Likewise the squared z-score of its excess mass, which counts depth and size for less.
    prominence: f64,
    /// The summed evidence of the peaks in it that were put down to chance.
    chance: f64,
}

/// Kruskal's merges, from the highest level down.
fn test_merges(
    run: &Run,
    near: Neighborhoods,
    levels: &[f64],
    edges: Vec<Edge>,
) -> Result<Vec<Merge>> {
    let (dispersion, neighbors) = (near.dispersion(run)?, (near.count - 1).max(1) as f64);
    let mut sets = Sets::new(levels.len())?;
    let single = |&level: &f64| Component { volume: -level, ..Component::default() };
    let mut components: Vec<Component> = levels.iter().map(single).collect();
    let mut merges = Vec::with_capacity(levels.len());
    let scale = near.dimension.powf(DIMENSION_POWER);
    let tries = (levels.len() as f64 / neighbors).ln_1p() + SAFETY;
    for Edge { link, length } in edges {
        run.check()?;
        let first = sets.root(link.ends[0] as usize);
        let Some((kept, absorbed)) = sets.unite(link) else { continue };
        let (total, least) = (sets.size(kept) as f64, sets.size(absorbed) as f64);
        let [(one, this), (other, that)] =
            [(kept, total - least), (absorbed, least)].map(|(root, size)| {
                let side = components[root];
                // The logarithm of its mean density over the saddle's.
                let height = (f64::ln(size) - side.volume - link.strength).max(0.0);
                let excess = -(-height).exp_m1();
                let sample = |rows: f64, saddle: f64| rows * saddle / (rows + saddle) / dispersion;
                let evidence = 2.0 * (height - excess) * sample(size, SADDLE_CELLS * neighbors);
                let prominence = (excess.powi(2) * sample(size, neighbors)).max(side.prominence);
                let end = link.ends[usize::from(root != first)] as usize;
                let island = near.island_excess(end, size as usize, length.into());
                let now = prominence.max(island.powi(2) * sample(size - 1.0, neighbors));
                (Component { evidence: evidence.max(side.evidence), prominence, ..side }, now)
            });
        let (evidence, mut chance) = (one.evidence.min(other.evidence), one.chance + other.chance);
        let cells = total / neighbors;
        let typical =
            (PRIOR_EVIDENCE * scale * PRIOR_CELLS + CHANCE_FACTOR * chance) / (PRIOR_CELLS + cells);
        let significance = evidence / (LEAST_EVIDENCE * scale + typical * tries);
        chance += if significance > 1.0 { 0.0 } else { evidence };
        merges.push(Merge { link, significance, prominence: this.min(that) });
        let smaller = (-(one.volume - other.volume).abs()).exp();
        components[kept] = Component {
            volume: one.volume.max(other.volume) + smaller.ln_1p(),
            evidence: one.evidence.max(other.evidence),
            prominence: one.prominence.max(other.prominence),
            chance,
        };
    }
    Ok(merges)
}

//! The minimum spanning tree of a table's rows, with no matrix of distances.
//!
//! Borůvka's method: a class may always merge along its shortest arc to another. Each row keeps
//! its few nearest strangers, which mostly show that arc, so few sweeps of the pairs are needed.

use super::dendrogram::{Link, Sets};
use crate::pairwise::Measure;
use crate::pairwise::keep::{Neighbor, nearest};
use crate::runtime::{Real, Result, Run, Vector, filled};
use crate::table::{Rows, Table};

const NEIGHBORS: usize = 6;

/// The tree's links, with minus the distance as their strength.
pub fn single_linkage<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    measure: &impl Measure,
) -> Result<Vec<Link>> {
    let n = rows.len();
    let mut sets = Sets::new(n)?;
    let mut class: Vec<usize> = (0..n).collect();
    let mut lists = nearest(run, rows, rows, measure, NEIGHBORS, Some((&class, &class)))?;
    let mut links = Vec::with_capacity(n);
    while links.len() < n - 1 {
        run.check()?;
        let (shortest, mut blind) = survey(&lists, &class)?;
        let mut doubtful = filled(n, false)?;
        blind.iter().for_each(|&row| doubtful[class[row]] = true);
        let before = links.len();
        for root in (0..n).filter(|&root| class[root] == root && !doubtful[root]) {
            links.extend(sets.unite(shortest[root]).map(|_| shortest[root]));
        }
        class.iter_mut().enumerate().for_each(|(row, class)| *class = sets.root(row));

        // Look again only when merging stalls: the larger the classes, the further a look sees.
        if 64 * (links.len() - before) < n - before {
            // The largest class need not look, since the others find their way to it.
            let largest = class.iter().copied().max_by_key(|&root| sets.size(root));
            blind.retain(|&row| Some(class[row]) != largest);
            look_again(run, rows, measure, &class, blind, &mut lists)?;
        }
    }
    Ok(links)
}

/// Each class's shortest known arc, and the rows that might have a shorter one beyond their list.
fn survey<T: Real>(lists: &[Neighbor<T>], class: &[usize]) -> Result<(Vec<Link>, Vec<usize>)> {
    let mut shortest = filled(class.len(), Link::new(0, 0, f64::NEG_INFINITY))?;
    for (row, list) in lists.chunks(NEIGHBORS).enumerate() {
        let stranger = |other: &&Neighbor<T>| class[other.row] != class[row];
        if let Some(other) = list.iter().find(stranger)
            && -other.distance.wide() > shortest[class[row]].strength
        {
            shortest[class[row]] = Link::new(row, other.row, -other.distance.wide());
        }
    }
    let horizon = |row: usize| lists[(row + 1) * NEIGHBORS - 1].distance.wide();
    let blind =
        (0..class.len()).filter(|&row| horizon(row) < -shortest[class[row]].strength).collect();
    Ok((shortest, blind))
}

/// Renews the lists of the `blind` rows with their nearest rows in other classes.
fn look_again<V: Vector>(
    run: &Run,
    rows: &Rows<V>,
    measure: &impl Measure,
    class: &[usize],
    mut blind: Vec<usize>,
    lists: &mut [Neighbor<V::Scalar>],
) -> Result<()> {
    let mut all: Vec<usize> = (0..rows.len()).collect();
    let by_class = |picked: &mut [usize]| -> Result<(Vec<V::Scalar>, Vec<usize>)> {
        picked.sort_by_key(|&row| class[row]);
        Ok((rows.table.pick(picked)?, picked.iter().map(|&row| class[row]).collect()))
    };
    let ((x, x_class), (y, y_class)) = (by_class(&mut blind)?, by_class(&mut all)?);
    let [x, y] = [&x, &y].map(|values| {
        let columns = rows.table.columns;
        Rows {
            table: Table::by_rows(values, values.len() / columns, columns),
            weights: None,
            ..*rows
        }
    });
    let found = nearest(run, &x, &y, measure, NEIGHBORS, Some((&x_class, &y_class)))?;
    for (&row, found) in blind.iter().zip(found.chunks(NEIGHBORS)) {
        for (kept, found) in lists[row * NEIGHBORS..].iter_mut().zip(found) {
            *kept = Neighbor { row: all[found.row], ..*found };
        }
    }
    Ok(())
}

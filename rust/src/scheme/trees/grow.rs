//! Growing a tree a level at a time, under a given plan or while choosing one.

use super::frontier::{Cell, Frontier, Halves, Part};
use super::planner::Planner;
use super::rules::RuleLearner;
use super::tree::NEVER;
use super::walk::TOP_LEVELS;
use super::{BITS, Bins, Coded, Grown, Imputation, NO_SLOT, TOO_MANY_NODES, Training, stream};
use crate::runtime::{Error, Result, Run, reserve};
use crate::scheme::diagram::exceeds;
use crate::scheme::intern::Interner;

/// A cell with no more than this share of the weight answers with its own class counts.
const SMALL_CELL: f64 = 1.0 / 4000.0;
/// The same in a forest, whose votes average out the noise of smaller cells.
const SMALL_FOREST_CELL: f64 = 1.0 / 8000.0;
/// Cells grow at most fourfold, which they reach when the rarer class has 7% of the rows.
const LEAST_IMPURITY: f64 = 0.125;

pub struct Settings {
    pub seed: Option<u64>,
    pub imputation: Imputation,
    /// Whether to branch down to single points, from which decay measures its distances.
    pub keep_points: bool,
    pub max_nodes: usize,
    /// With this, the one member is a short tree that follows no plan.
    pub max_rules: Option<usize>,
}

/// Every member's tree. `plans` lists the features of each one's levels, if they are frozen.
pub fn grow_all(
    run: &Run,
    bins: Bins,
    training: Training,
    plans: Option<&[u32]>,
    settings: &Settings,
) -> Result<Vec<Grown>> {
    let &Settings { seed, imputation, keep_points, max_nodes, max_rules } = settings;
    if let Some(max_rules) = max_rules {
        let mut rows = Coded::default();
        training.encode(run, bins, 0, Imputation::Keep, &mut rows)?;
        return Ok(vec![RuleLearner::new(&rows, bins).learn(run, max_rules, max_nodes)?]);
    }
    let levels = BITS * bins.features();
    let complete = !training.slots.contains(&NO_SLOT);
    run.map_with(0..bins.members, |(rows, frontiers): &mut (Coded, [Frontier; 2]), member| {
        let mut grow = |rows: &Coded, plan, keep_points| {
            let random = seed.map(|seed| stream(seed, member, bins.features()));
            let grower =
                Grower::new(rows, bins.classes, seed.map(|_| member), keep_points, max_nodes);
            grower.grow(run, frontiers, plan, Planner::new(rows, bins.features(), random))
        };
        let plan = match plans {
            Some(plans) => plans[member * levels..][..levels].to_vec(),
            None => {
                // Filled by class, a column would look the better the more values it lacked.
                training.encode(run, bins, member, Imputation::Median, rows)?;
                let grown = grow(rows, Vec::new(), false)?;
                if complete && !keep_points {
                    return Ok(grown);
                }
                grown.plan
            }
        };
        training.encode(run, bins, member, imputation, rows)?;
        grow(rows, plan, keep_points)
    })
}

/// The weight up to which a cell is not split, given the `classes` of the root. In a forest, some
/// members stop at a few rows, which suits classes that overlap, and others go down to single rows,
/// which suits those that do not. The rarer a class, the more rows it takes to show its share, so
/// cells grow as the Gini impurity falls below that of two equal classes.
fn small_cell(classes: &[Part], forest_member: Option<usize>) -> f64 {
    let total: f64 = classes.iter().map(|class| class.weight).sum();
    let Some(member) = forest_member else { return total * SMALL_CELL };
    let impurity = 1.0 - classes.iter().map(|class| (class.weight / total).powi(2)).sum::<f64>();
    let few = ((member % 5) as f64 + 0.5) * (0.5 / impurity.clamp(LEAST_IMPURITY, 0.5));
    (total * SMALL_FOREST_CELL).max(few.min(total / 100.0))
}

struct Grower<'a> {
    rows: &'a Coded,
    keep_points: bool,
    max_nodes: usize,
    forest_member: Option<usize>,
    small: f64,
    tree: Grown,
    leaves: Interner<u64>,
    counts: Vec<f64>,
    /// The leaf of each class alone, once it is known.
    pure: Vec<Option<u32>>,
}

impl<'a> Grower<'a> {
    fn new(
        rows: &'a Coded,
        classes: usize,
        forest_member: Option<usize>,
        keep_points: bool,
        max_nodes: usize,
    ) -> Self {
        let (tree, leaves) = Default::default();
        let (counts, pure) = (vec![0.0; classes], vec![None; classes]);
        Self { rows, keep_points, max_nodes, forest_member, small: 0.0, tree, leaves, counts, pure }
    }

    fn grow(
        mut self,
        run: &Run,
        [frontier, next]: &mut [Frontier; 2],
        mut plan: Vec<u32>,
        mut planner: Planner,
    ) -> Result<Grown> {
        self.plant(frontier)?;
        let mut used = vec![0; self.rows.codes.len() / self.rows.labels.len()];
        let mut halves = Halves::default();
        let mut level = 0;
        while !frontier.cells.is_empty() {
            run.check()?;
            if level == plan.len() {
                plan.push(planner.choose(run, self.rows, frontier, &used)? as u32);
            }
            let feature = plan[level] as usize;
            let digits = planner.digits(self.rows, frontier, feature, &used);
            used[feature] += 1;
            let (column, shift, mut end) = (self.rows.column(feature), BITS - used[feature], 0);
            next.restart(frontier.rows.len());
            for cell in &frontier.cells {
                let (parts, first) = (&frontier.parts[cell.parts.clone()], end);
                end = halves.divide(frontier, parts, digits, next, first);
                let least_upper = (column[next.rows[first] as usize] >> shift | 1) << shift;
                self.split(cell, (feature as u32) << 8 | u32::from(least_upper), &halves, next)?;
            }
            next.rows.truncate(end);
            std::mem::swap(frontier, next);
            level += 1;
        }
        self.tree.top = plan[..level.min(TOP_LEVELS)].to_vec();
        let features = 0..used.len() as u32;
        self.tree.tested.extend(features.clone().filter(|&feature| used[feature as usize] > 0));
        if level == plan.len() {
            for bit in 0..BITS {
                plan.extend(features.clone().filter(|&feature| used[feature as usize] <= bit));
            }
        }
        if !self.keep_points {
            self.tree.leaves = bytemuck::cast_slice(self.leaves.items()).to_vec();
        }
        Ok(Grown { plan, ..self.tree })
    }

    /// Makes the root, and a cell of all rows, sorted by class.
    fn plant(&mut self, frontier: &mut Frontier) -> Result<()> {
        let Coded { labels, weights, .. } = self.rows;
        let present = || (0..).zip(labels).zip(weights).filter(|row| *row.1 > 0.0);
        let mut sizes = vec![0; self.pure.len()];
        present().for_each(|((_, &label), _)| sizes[label as usize] += 1);
        let (mut parts, mut end) = (Vec::new(), 0);
        for (class, size) in (0..).zip(sizes) {
            parts.push(Part { rows: end..end, weight: 0.0, class });
            end += size;
        }
        frontier.restart(end);
        for ((row, &label), &weight) in present() {
            let part = &mut parts[label as usize];
            (frontier.rows[part.rows.end], frontier.weights[part.rows.end]) = (row, weight);
            (part.rows.end, part.weight) = (part.rows.end + 1, part.weight + weight);
        }
        parts.retain(|part| !part.rows.is_empty());
        self.small = small_cell(&parts, self.forest_member);
        self.add_node(frontier, &parts, None).map(drop)
    }

    /// Gives a cell its `test` and two children, if both halves have rows.
    fn split(
        &mut self,
        cell: &Cell,
        test: u32,
        halves: &Halves,
        next: &mut Frontier,
    ) -> Result<()> {
        if halves.parts.iter().any(Vec::is_empty) {
            let start = next.parts.len();
            next.parts.extend(halves.parts.iter().flatten().cloned());
            next.cells.push(Cell { parts: start..next.parts.len(), ..cell.clone() });
            return Ok(());
        }
        self.tree.nodes[cell.node] = [self.tree.nodes.len() as u32, test];
        let mut weights = [0.0; 2];
        for (parts, weight) in halves.parts.iter().zip(&mut weights) {
            *weight = self.add_node(next, parts, cell.leaf)?;
        }
        self.tree.shares[cell.node] = (weights[1] / (weights[0] + weights[1])) as f32;
        Ok(())
    }

    /// Adds a node for `parts`, and a cell unless it is a leaf. Returns their weight.
    fn add_node(
        &mut self,
        frontier: &mut Frontier,
        parts: &[Part],
        mut leaf: Option<u32>,
    ) -> Result<f64> {
        let node = self.tree.nodes.len();
        let bytes = size_of_val(self.leaves.items()) + size_of_val(&self.tree.leaves[..]);
        if exceeds(self.max_nodes, node + 1, bytes) {
            return Err(Error::Invalid(TOO_MANY_NODES));
        }
        let rows = &frontier.rows[parts[0].rows.start..parts[parts.len() - 1].rows.end];
        let (weight, point) =
            (parts.iter().map(|part| part.weight).sum(), |row| self.rows.point(row));
        let settled = parts.len() == 1 || weight <= self.small;
        let ends = (settled && !self.keep_points)
            || rows[1..].iter().all(|&row| point(row).eq(point(rows[0])));
        if leaf.is_none() && (settled || ends) {
            leaf = Some(self.leaf(parts, weight)?);
        }
        let tree = &mut self.tree;
        tree.nodes.push([node as u32, NEVER]);
        tree.shares.push(0.0);
        tree.ends.push(leaf.unwrap_or(0));
        let Some(leaf) = leaf.filter(|_| ends) else {
            let start = frontier.parts.len();
            frontier.parts.extend(parts.iter().cloned());
            frontier.cells.push(Cell { parts: start..frontier.parts.len(), node, leaf });
            return Ok(weight);
        };
        if self.keep_points {
            tree.ends[node] = (tree.leaves.len() / self.pure.len()) as u32;
            reserve(&mut tree.leaves, self.pure.len())?;
            tree.leaves.extend_from_slice(self.leaves.degrees(leaf));
            tree.points.extend(self.rows.point(rows[0]));
        }
        Ok(weight)
    }

    fn leaf(&mut self, parts: &[Part], weight: f64) -> Result<u32> {
        let alone = (parts.len() == 1).then_some(parts[0].class as usize);
        if let Some(known) = alone.and_then(|class| self.pure[class]) {
            return Ok(known);
        }
        self.counts.fill(0.0);
        for part in parts {
            self.counts[part.class as usize] = part.weight;
        }
        let leaf = self.leaves.number_degrees(self.counts.iter().map(|count| count / weight))?;
        if let Some(class) = alone {
            self.pure[class] = Some(leaf);
        }
        Ok(leaf)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_class_makes_a_forests_cells_larger() {
        let small = |weights: [f64; 2]| {
            small_cell(&weights.map(|weight| Part { rows: 0..1, weight, class: 0 }), Some(2))
        };
        assert_eq!(small([2000.0, 2000.0]), 2.5);
        assert_eq!(small([3000.0, 1000.0]), 2.5 * (0.5 / 0.375));
        assert_eq!(small([3990.0, 10.0]), 10.0);
    }
}

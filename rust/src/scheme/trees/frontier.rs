//! The cells of a growing tree, and their rows.

use std::ops::Range;

/// The rows of one class in one cell.
#[derive(Clone)]
pub(super) struct Part {
    pub rows: Range<usize>,
    pub weight: f64,
    pub class: u32,
}

/// Rows that agree on every bit so far.
#[derive(Clone)]
pub(super) struct Cell {
    pub parts: Range<usize>,
    pub node: usize,
    /// Its answer, if that is settled and only the points are still to be told apart.
    pub leaf: Option<u32>,
}

/// The cells that are still to be split.
#[derive(Default)]
pub(super) struct Frontier {
    pub cells: Vec<Cell>,
    pub parts: Vec<Part>,
    pub rows: Vec<u32>,
    pub weights: Vec<f64>,
}

impl Frontier {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.parts.clear();
        self.rows.clear();
        self.weights.clear();
    }

    pub fn push_part(&mut self, class: u32, rows: &[u32], weights: &[f64]) {
        if !rows.is_empty() {
            let range = self.rows.len()..self.rows.len() + rows.len();
            self.parts.push(Part { rows: range, weight: sum(weights), class });
            self.rows.extend_from_slice(rows);
            self.weights.extend_from_slice(weights);
        }
    }
}

/// In four chains, which do not wait for each other.
pub(super) fn sum(weights: &[f64]) -> f64 {
    let (fours, rest) = weights.as_chunks::<4>();
    let add = |sums: [f64; 4], four: &[f64; 4]| std::array::from_fn(|at| sums[at] + four[at]);
    fours.iter().fold([0.0; 4], add).iter().chain(rest).sum()
}

/// One cell's rows, sorted by a digit.
#[derive(Default)]
pub(super) struct Halves {
    rows: [Vec<u32>; 2],
    weights: [Vec<f64>; 2],
    /// Where each part ends in each half.
    ends: Vec<[usize; 2]>,
}

impl Halves {
    /// Returns how many rows have the digit 1.
    pub fn sort(
        &mut self,
        frontier: &Frontier,
        parts: &[Part],
        column: &[u8],
        shift: usize,
    ) -> usize {
        for (rows, weights) in self.rows.iter_mut().zip(&mut self.weights) {
            rows.resize(rows.len().max(frontier.rows.len()), 0);
            weights.resize(rows.len(), 0.0);
        }
        self.ends.clear();
        let [lower_rows, upper_rows] = self.rows.each_mut().map(Vec::as_mut_slice);
        let [lower_weights, upper_weights] = self.weights.each_mut().map(Vec::as_mut_slice);
        let (mut lower, mut upper) = (0, 0);
        for part in parts {
            let weights = &frontier.weights[part.rows.clone()];
            // Writing each row to both halves, and keeping it in one, needs no branch.
            for (&row, &weight) in frontier.rows[part.rows.clone()].iter().zip(weights) {
                (lower_rows[lower], lower_weights[lower]) = (row, weight);
                (upper_rows[upper], upper_weights[upper]) = (row, weight);
                let digit = usize::from(column[row as usize] >> shift & 1);
                (lower, upper) = (lower + 1 - digit, upper + digit);
            }
            self.ends.push([lower, upper]);
        }
        upper
    }

    pub fn push(&self, parts: &[Part], digit: usize, next: &mut Frontier) {
        let mut start = 0;
        for (part, ends) in parts.iter().zip(&self.ends) {
            let own = std::mem::replace(&mut start, ends[digit])..ends[digit];
            next.push_part(part.class, &self.rows[digit][own.clone()], &self.weights[digit][own]);
        }
    }
}

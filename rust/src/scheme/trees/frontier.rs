//! The cells of a growing tree, and their rows.

use std::ops::Range;

/// For each digit, what each half gets of a row.
static SHARES: [[f64; 2]; 2] = [[1.0, 0.0], [0.0, 1.0]];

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

/// The cells that are still to be split. Between their rows lie those of the last level's leaves.
#[derive(Default)]
pub(super) struct Frontier {
    pub cells: Vec<Cell>,
    pub parts: Vec<Part>,
    pub rows: Vec<u32>,
    pub weights: Vec<f64>,
}

impl Frontier {
    /// No cells, and places for so many rows.
    pub fn restart(&mut self, rows: usize) {
        self.cells.clear();
        self.parts.clear();
        self.rows.resize(rows, 0);
        self.weights.resize(rows, 0.0);
    }
}

/// The parts of one cell, each divided by a digit.
#[derive(Default)]
pub(super) struct Halves {
    pub parts: [Vec<Part>; 2],
}

impl Halves {
    /// Copies the rows of `parts` to `next` from the place `start` on, those with the digit 0
    /// first. Returns where they end. `digits` has a 0 or a 1 for each row of `frontier`.
    #[inline(never)] // In its caller, the loop would run out of registers.
    pub fn divide(
        &mut self,
        frontier: &Frontier,
        parts: &[Part],
        digits: &[u8],
        next: &mut Frontier,
        start: usize,
    ) -> usize {
        let own = &digits[parts[0].rows.start..parts[parts.len() - 1].rows.end];
        let ones: u32 = own.iter().map(|&digit| u32::from(digit)).sum();
        let (mut lower, mut upper) = (start, start + own.len() - ones as usize);
        let next_rows = &mut next.rows[..];
        let next_weights = &mut next.weights[..next_rows.len()];
        self.parts.iter_mut().for_each(Vec::clear);
        for Part { rows, class, .. } in parts {
            let (starts, mut sums) = ([lower, upper], [0.0; 2]);
            let weighted = frontier.rows[rows.clone()].iter().zip(&frontier.weights[rows.clone()]);
            for ((&row, &weight), &digit) in weighted.zip(&digits[rows.clone()]) {
                let digit = usize::from(digit & 1);
                let place = std::hint::select_unpredictable(digit == 1, upper, lower);
                (next_rows[place], next_weights[place]) = (row, weight);
                // A choice between floats would become a branch.
                let shares = SHARES[digit];
                sums = [sums[0] + weight * shares[0], sums[1] + weight * shares[1]];
                (lower, upper) = (lower + 1 - digit, upper + digit);
            }
            for (digit, end) in [lower, upper].into_iter().enumerate() {
                let half = Part { rows: starts[digit]..end, weight: sums[digit], class: *class };
                self.parts[digit].extend((starts[digit] < end).then_some(half));
            }
        }
        upper
    }
}

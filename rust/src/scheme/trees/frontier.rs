//! The cells of a growing tree, and their rows.

use std::ops::Range;

use crate::runtime::spans;

const WORD: usize = u64::BITS as usize;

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
    /// One bit per row. Each part starts a new word.
    digits: Vec<u64>,
}

impl Halves {
    /// Copies the rows of `parts` to `next` from the place `start` on, those with the digit 0
    /// first. Returns where they end.
    ///
    /// All digits are read before any row moves: a store whose address waited for a load could
    /// hold up every load after it.
    pub fn divide(
        &mut self,
        frontier: &Frontier,
        parts: &[Part],
        digit_of: impl Fn(u32) -> u8,
        next: &mut Frontier,
        start: usize,
    ) -> usize {
        self.digits.clear();
        let mut zeros = 0;
        for rows in parts.iter().flat_map(|part| frontier.rows[part.rows.clone()].chunks(WORD)) {
            let word = rows.iter().rev().fold(0, |word, &row| word << 1 | u64::from(digit_of(row)));
            zeros += rows.len() - word.count_ones() as usize;
            self.digits.push(word);
        }
        self.parts.iter_mut().for_each(Vec::clear);
        let (mut lower, mut upper, mut words) = (start, start + zeros, self.digits.iter());
        let (next_rows, next_weights) = (&mut next.rows[..], &mut next.weights[..]);
        for part in parts {
            let (starts, mut sums) = ([lower, upper], [0.0; 2]);
            for (own, &(mut word)) in spans(part.rows.clone(), WORD).zip(&mut words) {
                for (&row, &weight) in frontier.rows[own.clone()].iter().zip(&frontier.weights[own])
                {
                    let digit = (word & 1) as usize;
                    let place = std::hint::select_unpredictable(digit == 1, upper, lower);
                    (next_rows[place], next_weights[place]) = (row, weight);
                    // A choice between floats would become a branch.
                    let share = weight * digit as i32 as f64;
                    sums = [sums[0] + (weight - share), sums[1] + share];
                    (lower, upper, word) = (lower + 1 - digit, upper + digit, word >> 1);
                }
            }
            for (digit, end) in [lower, upper].into_iter().enumerate() {
                let half =
                    Part { rows: starts[digit]..end, weight: sums[digit], class: part.class };
                self.parts[digit].extend((starts[digit] < end).then_some(half));
            }
        }
        upper
    }
}

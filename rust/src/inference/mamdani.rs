//! The aggregated output set of a Mamdani system, as pieces to defuzzify.
//!
//! A slot is a register that holds a firing strength, and the number of the set that it cuts.

use super::defuzzify::{Curve, Defuzzifier, Piece};
use super::norms::Norm;
use super::program::Tile;
use crate::runtime::{Result, Run, Vector};

/// The cells that are aggregated together, in registers.
const BLOCK: usize = 8;

pub struct Mamdani {
    implication: Norm,
    aggregation: Norm,
    defuzzifier: Defuzzifier,
    /// Each cell's centre and width.
    cells: Vec<[f64; 2]>,
    sets: Sets,
}

enum Sets {
    /// For each cell, the sets that are above zero in it, the highest first.
    Straight(Vec<Vec<Line>>),
    Sampled(Samples),
}

/// Blocks of cells. Past the last cell they hold zeros.
struct Samples {
    /// Each set's degrees at the cells' centres.
    degrees: Vec<Vec<[f64; BLOCK]>>,
    /// The slots that are above zero.
    blocks: Vec<Vec<(usize, usize)>>,
    /// Each cell's width, and that times its centre.
    factors: Vec<[[f64; 2]; BLOCK]>,
}

impl Samples {
    #[inline(always)]
    fn aggregate<V: Vector>(
        &self,
        norms: [Norm; 2],
        block: usize,
        registers: &[Tile<V>],
        vector: usize,
    ) -> [V; BLOCK] {
        let mut heights = [V::default(); BLOCK];
        for &(register, set) in &self.blocks[block] {
            let strength = registers[register][vector];
            if V::any(V::default().less(strength)) {
                let degrees = &self.degrees[set][block];
                heights = add_rule(
                    norms,
                    heights,
                    strength,
                    #[inline(always)]
                    |at| V::of(degrees[at]),
                );
            }
        }
        heights
    }
}

#[inline(always)]
fn add_rule<V: Vector, const N: usize>(
    norms: [Norm; 2],
    mut to: [V; N],
    strength: V,
    degree: impl Fn(usize) -> V,
) -> [V; N] {
    // The usual pair comes first, as a branch costs less than two jumps through tables.
    if let [Norm::Minimum, Norm::Maximum] = norms {
        for (at, height) in to.iter_mut().enumerate() {
            *height = height.max(degree(at).min(strength));
        }
        return to;
    }
    let mut set = to;
    for (at, out) in set.iter_mut().enumerate() {
        *out = degree(at);
    }
    norms[1].apply(to, norms[0].apply(set, [strength; N]))
}

fn in_blocks<T: Copy + Default>(values: &[T]) -> Vec<[T; BLOCK]> {
    let padded = |some: &[T]| std::array::from_fn(|at| some.get(at).copied().unwrap_or_default());
    values.chunks(BLOCK).map(padded).collect()
}

/// The degree `start + rise * t`, for t from 0 to 1 across a cell.
struct Line {
    register: usize,
    start: f64,
    rise: f64,
    /// 1 / `rise`, or 0 for a level line.
    run: f64,
}

impl Line {
    /// The area under the line and under `level`, and its moment about the cell's centre, for a
    /// cell of width 1: a rectangle up to the lower end, and part of a triangle on it.
    #[inline(always)]
    fn integrals<V: Vector>(&self, level: V) -> [V; 2] {
        let low = V::of(self.start.min(self.start + self.rise));
        let above = (level - low).max(V::default()).min(V::of(self.rise.abs()));
        let share = above * V::of(self.run.abs());
        let area = above.mul_add(share.mul_add(V::of(-0.5), V::of(1.0)), level.min(low));
        [area, above * above * V::of(self.run) * share.mul_add(V::of(-1.0 / 6.0), V::of(0.25))]
    }
}

#[derive(Default)]
pub struct Scratch<V> {
    kinks: Vec<V>,
    pieces: Vec<Piece<V>>,
    heights: Vec<[V; BLOCK]>,
}

impl Mamdani {
    /// `edges` run from 0 to 1. With `ends`, the sets are straight from `starts` to `ends` in each
    /// cell and do not cross there. The implication is then the minimum or the product, and the
    /// aggregation the maximum or the sum. Without `ends`, `starts` are samples at the centres.
    pub fn new(
        [implication, aggregation]: [Norm; 2],
        defuzzifier: Defuzzifier,
        slots: &[(usize, usize)],
        edges: &[f64],
        starts: &[Vec<f64>],
        ends: Option<&[Vec<f64>]>,
    ) -> Self {
        let cells: Vec<_> = edges.windows(2).map(|x| [(x[0] + x[1]) / 2.0, x[1] - x[0]]).collect();
        let sets = if let Some(ends) = ends {
            let lines = |cell: usize| {
                let line = |&(register, set): &(usize, usize)| {
                    let start = starts[set][cell];
                    let rise = ends[set][cell] - start;
                    Line {
                        register,
                        start,
                        rise,
                        run: if rise.is_normal() { 1.0 / rise } else { 0.0 },
                    }
                };
                let middle = |line: &Line| line.start + line.rise / 2.0;
                let mut lines: Vec<_> =
                    slots.iter().map(line).filter(|line| middle(line) > 0.0).collect();
                lines.sort_by(|a, b| middle(b).total_cmp(&middle(a)));
                lines
            };
            Sets::Straight((0..cells.len()).map(lines).collect())
        } else {
            let degrees: Vec<_> = starts.iter().map(|set| in_blocks(set)).collect();
            let present = |block: usize| {
                slots
                    .iter()
                    .copied()
                    .filter(|slot| degrees[slot.1][block] != [0.0; BLOCK])
                    .collect()
            };
            let blocks = (0..cells.len().div_ceil(BLOCK)).map(present).collect();
            let factors =
                Vec::from_iter(cells.iter().map(|&[center, width]| [width, width * center]));
            Sets::Sampled(Samples { degrees, blocks, factors: in_blocks(&factors) })
        };
        Self { implication, aggregation, defuzzifier, cells, sets }
    }

    /// Roughly the operations per vector of rows.
    pub fn cost(&self) -> usize {
        match &self.sets {
            Sets::Straight(cells) => cells.iter().map(|lines| 40 * lines.len().pow(2)).sum(),
            Sets::Sampled(samples) => {
                samples.blocks.iter().map(|b| 4 * BLOCK * (b.len() + 1)).sum()
            }
        }
    }

    /// As `Defuzzifier::apply`, for one vector of a tile.
    #[inline(always)]
    pub fn defuzzify<V: Vector>(
        &self,
        run: &Run,
        registers: &[Tile<V>],
        vector: usize,
        scratch: &mut Scratch<V>,
    ) -> Result<(V, V)> {
        let is_usual =
            matches!((self.implication, self.defuzzifier), (Norm::Minimum, Defuzzifier::Centroid));
        match &self.sets {
            Sets::Straight(cells) if is_usual => Ok(self.centroid(cells, registers, vector)),
            Sets::Straight(cells) => {
                scratch.pieces.clear();
                for (lines, &cell) in cells.iter().zip(&self.cells) {
                    self.find_kinks(lines, registers, vector, &mut scratch.kinks);
                    self.add_pieces(lines, cell, registers, vector, scratch);
                }
                Ok(self.defuzzifier.apply(&scratch.pieces))
            }
            Sets::Sampled(samples) if is_usual && self.aggregation == Norm::Maximum => {
                // The usual case keeps no heights, and its formulas are known to the compiler.
                let mut sums = [[V::default(); 2]; 2];
                for (block, factors) in samples.factors.iter().enumerate() {
                    run.check()?;
                    let heights =
                        samples.aggregate([Norm::Minimum, Norm::Maximum], block, registers, vector);
                    for (at, (height, &[width, moment])) in
                        heights.into_iter().zip(factors).enumerate()
                    {
                        let [area, total] = sums[at % 2];
                        sums[at % 2] = [
                            height.mul_add(V::of(width), area),
                            height.mul_add(V::of(moment), total),
                        ];
                    }
                }
                let area = sums[0][0] + sums[1][0];
                Ok(((sums[0][1] + sums[1][1]) / area, area))
            }
            Sets::Sampled(samples) => {
                scratch.heights.resize(samples.blocks.len(), [V::default(); BLOCK]);
                for (block, heights) in scratch.heights.iter_mut().enumerate() {
                    run.check()?;
                    *heights = samples.aggregate(self.norms(), block, registers, vector);
                }
                let heights = &scratch.heights.as_flattened()[..self.cells.len()];
                Ok(self.defuzzifier.apply(&Steps { cells: &self.cells, heights }))
            }
        }
    }

    /// The usual case needs no pieces. Under the maximum, a line adds the area between the cut
    /// of the higher lines and its own cut.
    #[inline(always)]
    fn centroid<V: Vector>(
        &self,
        cells: &[Vec<Line>],
        registers: &[Tile<V>],
        vector: usize,
    ) -> (V, V) {
        let (mut total, mut total_moment) = (V::default(), V::default());
        for (lines, &[center, width]) in cells.iter().zip(&self.cells) {
            let [mut area, mut moment, mut strongest] = [V::default(); 3];
            for (rank, line) in lines.iter().enumerate() {
                let strength = registers[line.register][vector];
                if rank > 0 && self.aggregation == Norm::Maximum {
                    let hidden = line.integrals(strongest.min(strength));
                    (area, moment) = (area - hidden[0], moment - hidden[1]);
                }
                let own = line.integrals(strength);
                (area, moment, strongest) =
                    (area + own[0], moment + own[1], strongest.max(strength));
            }
            total = area.mul_add(V::of(width), total);
            moment = moment.mul_add(V::of(width), area * V::of(center));
            total_moment = moment.mul_add(V::of(width), total_moment);
        }
        (total_moment / total, total)
    }

    #[inline(always)]
    fn norms(&self) -> [Norm; 2] {
        [self.implication, self.aggregation]
    }

    /// The values of t, ascending and ending in 1, between which the aggregated set is straight.
    #[inline(always)]
    fn find_kinks<V: Vector>(
        &self,
        lines: &[Line],
        registers: &[Tile<V>],
        vector: usize,
        kinks: &mut Vec<V>,
    ) {
        kinks.clear();
        kinks.push(V::of(1.0));
        let (clips, is_sum) = (self.implication == Norm::Minimum, self.aggregation == Norm::Sum);
        let mut strongest = V::default();
        for (rank, line) in lines.iter().enumerate() {
            let (start, rise) = (V::of(line.start), V::of(line.rise));
            let strength = registers[line.register][vector];
            if clips && line.run != 0.0 {
                // A line shows from the cut of the higher lines up to its own cut.
                let run = V::of(line.run);
                insert(kinks, (strength - start) * run);
                if rank > 0 && !is_sum {
                    insert(kinks, (strongest - start) * run);
                }
            } else if !clips && !is_sum {
                for other in &lines[..rank] {
                    let scale = registers[other.register][vector];
                    let gap = scale * V::of(other.start) - strength * start;
                    insert(kinks, gap / (strength * rise - scale * V::of(other.rise)));
                }
            }
            strongest = strongest.max(strength);
        }
    }

    #[inline(always)]
    fn add_pieces<V: Vector>(
        &self,
        lines: &[Line],
        [center, width]: [f64; 2],
        registers: &[Tile<V>],
        vector: usize,
        Scratch { kinks, pieces, .. }: &mut Scratch<V>,
    ) {
        let (half, mut from) = (V::of(0.5), V::default());
        for &to in kinks.iter() {
            // A piece is measured inside, because a very weak rule makes a step at its ends.
            let (middle, span) = ((from + to) * half, to - from);
            let inside = [V::of(-0.25).mul_add(span, middle), V::of(0.25).mul_add(span, middle)];
            let mut y = [V::default(); 2];
            for line in lines {
                let (start, rise) = (V::of(line.start), V::of(line.rise));
                let degrees = [rise.mul_add(inside[0], start), rise.mul_add(inside[1], start)];
                y = add_rule(self.norms(), y, registers[line.register][vector], |at| degrees[at]);
            }
            pieces.push(Piece {
                center: middle.mul_add(V::of(width), V::of(center - width / 2.0)),
                width: span * V::of(width),
                height: (y[0] + y[1]) * half,
                rise: (y[1] - y[0]) * V::of(2.0),
            });
            from = to;
        }
    }
}

/// Adds `t` to each lane's sorted list, within [0, 1]. NaN, from parallel lines, becomes 0.
#[inline(always)]
fn insert<V: Vector>(sorted: &mut Vec<V>, t: V) {
    let mut t = V::select(V::default().less(t), t.min(V::of(1.0)), V::default());
    for kept in sorted.iter_mut() {
        (*kept, t) = (kept.min(t), kept.max(t));
    }
    sorted.push(t);
}

impl<V: Vector> Curve<V> for Vec<Piece<V>> {
    const SLOPED: bool = true;

    #[inline(always)]
    fn len(&self) -> usize {
        self.as_slice().len()
    }

    #[inline(always)]
    fn piece(&self, index: usize) -> Piece<V> {
        self[index]
    }
}

/// A set that is constant in each cell.
struct Steps<'a, V> {
    cells: &'a [[f64; 2]],
    heights: &'a [V],
}

impl<V: Vector> Curve<V> for Steps<'_, V> {
    const SLOPED: bool = false;

    #[inline(always)]
    fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    fn piece(&self, index: usize) -> Piece<V> {
        let ([center, width], height) = (self.cells[index], self.heights[index]);
        Piece { center: V::of(center), width: V::of(width), height, rise: V::default() }
    }
}

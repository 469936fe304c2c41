//! Choosing which feature's next bit comes next.

use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::cuts::TIE;
use super::frontier::Frontier;
use super::{BITS, Coded};
use crate::runtime::math::log2;
use crate::runtime::simd::with_vector;
use crate::runtime::{Result, Run, Vector};

/// A forest's member draws this many times the root of the feature count. One choice serves a
/// whole level, so it pays to look further than a random forest does.
const BREADTH: f64 = 1.6;

/// The bits of each byte as numbers, one for each lane of the widest vector.
static SPREAD: [[f64; 8]; 256] = {
    let mut spread = [[0.0; 8]; 256];
    let mut entry = 0;
    while entry < 8 * 256 {
        spread[entry / 8][entry % 8] = ((entry / 8) >> (entry % 8) & 1) as f64;
        entry += 1;
    }
    spread
};

pub(super) struct Planner {
    /// The features with a bit left that some row sets.
    open: Vec<usize>,
    useful_bits: Vec<usize>,
    /// A forest's member looks at a few random features each time.
    random: Option<Xoshiro256PlusPlus>,
    digits: [Vec<u8>; 2],
    /// The features whose digits are at hand for this level.
    gathered: Vec<usize>,
}

impl Planner {
    pub fn new(rows: &Coded, features: usize, random: Option<Xoshiro256PlusPlus>) -> Self {
        let set = |feature| rows.column(feature).iter().fold(0, |all, code| all | code);
        let useful = |feature| BITS.saturating_sub(u8::trailing_zeros(set(feature)) as usize);
        let useful_bits = (0..features).map(useful).collect();
        let (digits, gathered) = Default::default();
        Self { open: (0..features).collect(), useful_bits, random, digits, gathered }
    }

    /// The feature whose next bit leaves the least class entropy. `used` counts its bits so far.
    pub fn choose(
        &mut self,
        run: &Run,
        rows: &Coded,
        frontier: &Frontier,
        used: &[usize],
    ) -> Result<usize> {
        self.open.retain(|&feature| used[feature] < self.useful_bits[feature]);
        let candidates = match &mut self.random {
            Some(random) => {
                let count = (BREADTH * (used.len() as f64).sqrt()).ceil() as usize;
                let drawn = self.open.partial_shuffle(random, count).0;
                drawn.sort_unstable();
                &*drawn
            }
            None => &self.open,
        };
        let mut entropies = Vec::with_capacity(candidates.len());
        with_vector!(F64, |V| {
            for batch in candidates.chunks((2 * V::LANES).min(8)) {
                run.check()?;
                V::vectorize(
                    #[inline(always)]
                    || gather_digits(rows, frontier, batch, used, &mut self.digits),
                );
                batch.clone_into(&mut self.gathered);
                let batched: &[V] = if batch.len() > V::LANES {
                    &entropies_by_lane::<V, 2>(frontier, &self.digits[0])
                } else {
                    &entropies_by_lane::<V, 1>(frontier, &self.digits[0])
                };
                entropies.extend_from_slice(&bytemuck::cast_slice(batched)[..batch.len()]);
            }
        });
        let total: f64 = frontier.parts.iter().map(|part| part.weight).sum();
        let bar = entropies.iter().copied().fold(f64::INFINITY, f64::min) + TIE * total;
        Ok(candidates[entropies.iter().position(|&entropy| entropy <= bar).unwrap_or(0)])
    }

    /// The next bit of `feature`, for each row of the frontier.
    pub fn digits(
        &mut self,
        rows: &Coded,
        frontier: &Frontier,
        feature: usize,
        used: &[usize],
    ) -> &[u8] {
        let lane = self.gathered.drain(..).position(|gathered| gathered == feature);
        if lane.is_none() {
            gather_digits(rows, frontier, &[feature], used, &mut self.digits);
        }
        self.digits[0].iter_mut().for_each(|byte| *byte = *byte >> lane.unwrap_or(0) & 1);
        &self.digits[0]
    }
}

/// Leaves a byte for each row of the frontier, with one candidate's digit in each bit.
#[inline(always)]
fn gather_digits(
    rows: &Coded,
    frontier: &Frontier,
    batch: &[usize],
    used: &[usize],
    [digits, of_all]: &mut [Vec<u8>; 2],
) {
    // Whole columns go a vector at a time, which beats picking rows unless they are very few.
    let whole = 32 * frontier.rows.len() > rows.labels.len();
    of_all.clear();
    of_all.resize(if whole { rows.labels.len() } else { 0 }, 0);
    digits.clear();
    digits.resize(frontier.rows.len(), 0);
    for (lane, &feature) in batch.iter().enumerate() {
        let (column, mask, bit) =
            (rows.column(feature), 1 << (BITS - 1 - used[feature]), 1 << lane);
        if whole {
            for (digits, &code) in of_all.iter_mut().zip(column) {
                *digits |= if code & mask != 0 { bit } else { 0 };
            }
        } else {
            for (digits, &row) in digits.iter_mut().zip(&frontier.rows) {
                *digits |= u8::from(column[row as usize] & mask != 0) << lane;
            }
        }
    }
    if whole {
        let of_all = &of_all[..];
        digits.iter_mut().zip(&frontier.rows).for_each(|(own, &row)| *own = of_all[row as usize]);
    }
}

/// The weighted class entropy after a split, with a candidate in each lane.
fn entropies_by_lane<V: Vector<Scalar = f64>, const N: usize>(
    frontier: &Frontier,
    digits: &[u8],
) -> [V; N] {
    #[inline(always)]
    fn terms<V: Vector>(upper: V, whole: f64) -> V {
        let lower = (V::of(whole) - upper).max(V::default());
        upper.mul_add(log2(upper), lower * log2(lower))
    }
    V::vectorize(
        #[inline(always)]
        || {
            let zeros = [V::default(); N];
            let mut entropy = zeros;
            for cell in &frontier.cells {
                let (mut cell_upper, mut cell_weight) = (zeros, 0.0);
                for part in &frontier.parts[cell.parts.clone()] {
                    // In two chains, which do not wait for each other.
                    let [mut one, mut other] = [zeros; 2];
                    let weights = &frontier.weights[part.rows.clone()];
                    for (&byte, &weight) in digits[part.rows.clone()].iter().zip(weights) {
                        for at in 0..N {
                            let ones = V::load(&SPREAD[usize::from(byte)][at * V::LANES..]);
                            (one[at], other[at]) =
                                (other[at], ones.mul_add(V::splat(weight), one[at]));
                        }
                    }
                    for at in 0..N {
                        let upper = one[at] + other[at];
                        entropy[at] = entropy[at] - terms(upper, part.weight);
                        cell_upper[at] = cell_upper[at] + upper;
                    }
                    cell_weight += part.weight;
                }
                for at in 0..N {
                    entropy[at] = entropy[at] + terms(cell_upper[at], cell_weight);
                }
            }
            entropy
        },
    )
}

//! The greatest degrees in each row of a partition, and the gaps between its degrees.

use crate::runtime::Vector;

/// `lines` has a line of degrees per class, and `out` two more. Its first two get each row's greatest
/// degree and its second greatest. In the others, the classes that lead a row share its weight.
pub fn find_leaders<V: Vector<Scalar = f64>>(lines: &[f64], weights: &[f64], out: &mut [f64]) {
    let (rows, zero) = (weights.len(), V::default());
    V::vectorize(
        #[inline(always)]
        || {
            for first in (0..rows).step_by(V::LANES) {
                let degrees = |class: usize| &lines[class * rows + first..(class + 1) * rows];
                let (classes, mut top, mut second, mut leaders) =
                    (0..lines.len() / rows, zero, zero, zero);
                for class in classes.clone() {
                    let degrees = V::load_or(degrees(class), 0.0);
                    let count = V::select(top.less(degrees), zero, leaders);
                    leaders = count + V::select(top.at_most(degrees), V::of(1.0), zero);
                    (top, second) = (top.max(degrees), second.max(top.min(degrees)));
                }
                top.store(&mut out[first..rows]);
                second.store(&mut out[rows + first..2 * rows]);
                let share = V::load_or(&weights[first..], 0.0) / leaders;
                for class in classes {
                    let leads = V::load_or(degrees(class), 0.0).equals(top);
                    V::select(leads, share, zero)
                        .store(&mut out[(class + 2) * rows + first..(class + 3) * rows]);
                }
            }
        },
    );
}

/// The pairs among four degrees. Each two are one orbit of Klein's group.
const PAIRS: [(usize, usize); 6] = [(0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)];
pub const GAP_SUMS: usize = 3 + PAIRS.len();

/// Sums over the rows, by `weights`: of one, of the first two `degrees`, and of the absolute
/// difference of each of `PAIRS`.
pub fn gap_sums<V: Vector<Scalar = f64>>(degrees: [&[f64]; 4], weights: &[f64]) -> [f64; GAP_SUMS] {
    V::vectorize(
        #[inline(always)]
        || {
            let mut sums = [V::default(); GAP_SUMS];
            for first in (0..weights.len()).step_by(V::LANES) {
                let (weight, mut four) = (V::load_or(&weights[first..], 0.0), [V::default(); 4]);
                for (vector, line) in four.iter_mut().zip(degrees) {
                    *vector = V::load_or(&line[first..weights.len()], 0.0);
                }
                for (sum, term) in sums.iter_mut().zip([V::of(1.0), four[0], four[1]]) {
                    *sum = term.mul_add(weight, *sum);
                }
                for (sum, (one, other)) in sums[3..].iter_mut().zip(PAIRS) {
                    *sum = (four[one] - four[other]).abs().mul_add(weight, *sum);
                }
            }
            sums.map(V::sum)
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::with_vector;

    #[test]
    fn classes_that_tie_share_a_row() {
        let (lines, mut out) = ([0.1, 0.4, 0.7, 0.2, 0.2, 0.4], [0.0; 10]);
        with_vector!(F64, |V| find_leaders::<V>(&lines, &[1.0, 3.0], &mut out));
        assert_eq!(out, [0.7, 0.4, 0.2, 0.4, 0.0, 1.5, 1.0, 0.0, 0.0, 1.5]);
    }

    #[test]
    fn gaps_count_by_the_weights_of_their_rows() {
        let degrees: [&[f64]; 4] = [&[1.0, 0.5], &[0.0, 0.25], &[0.0, 0.5], &[1.0, 0.75]];
        let sums = with_vector!(F64, |V| gap_sums::<V>(degrees, &[1.0, 4.0]));
        assert_eq!(sums, [5.0, 3.0, 1.0, 2.0, 2.0, 1.0, 3.0, 1.0, 1.0]);
    }
}

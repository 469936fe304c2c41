//! The matrix product in registers, or any `Fold` in its place, of single values and vectors.

use super::Fold;
use crate::runtime::strided::{Grid, fold_grids};
use crate::runtime::{Vector, even_spans};

/// The most vectors in a line of a panel: six rows of them fill the registers.
fn panel_width<V: Vector>() -> usize {
    if V::REGISTERS >= 32 { 4 } else { 2 }
}

/// For each of `rows` rows of `scalars` and each of the `width` vectors across `panel`, folds
/// their `depth` pairs and hands `finish` each row's number and results.
/// Up to four more rows of `scalars` may be read.
#[inline(always)]
pub fn fold_panel<V: Vector, F: Fold>(
    scalars: Grid<V::Scalar>,
    panel: Grid<V>,
    (rows, width, depth): (usize, usize, usize),
    mut finish: impl FnMut(usize, &[V]),
) {
    let mut row = 0;
    while row < rows {
        let (scalars, left) = (scalars.skip_rows(row), rows - row);
        macro_rules! block {
            (6, $width:literal) => { block!(6, $width, [0, 1, 2, 3, 4, 5]) };
            (5, $width:literal) => { block!(5, $width, [0, 1, 2, 3, 4]) };
            // Row by row, since a loop would move the totals out of their registers.
            ($rows:literal, $width:literal, [$($offset:literal),*]) => {{
                let totals = fold_grids::<V, $rows, $width>(
                    scalars,
                    panel,
                    depth,
                    #[inline(always)]
                    |total, vector, scalar| F::step(total, vector, scalar),
                );
                $(if $offset < left {
                    finish(row + $offset, &totals[$offset]);
                })*
                $rows
            }};
        }
        // Blocks of five, as soon as no more of them are needed than of six.
        row += match (left > 5 * left.div_ceil(6), width) {
            (true, 1) => block!(6, 1),
            (true, 3) if V::REGISTERS >= 32 => block!(6, 3),
            (true, 4) if V::REGISTERS >= 32 => block!(6, 4),
            (true, _) => block!(6, 2),
            (false, 1) => block!(5, 1),
            (false, 3) if V::REGISTERS >= 32 => block!(5, 3),
            (false, 4) if V::REGISTERS >= 32 => block!(5, 4),
            (false, _) => block!(5, 2),
        };
    }
}

/// `0..vectors` cut into panels of nearly equal width.
pub fn panels<V: Vector>(vectors: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    even_spans(vectors, panel_width::<V>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pairwise::Dot;
    use crate::runtime::Real;
    use crate::runtime::simd::with_vector;

    /// Row r holds r + 1 and vector v holds v + 2, so each product is depth·(r + 1)(v + 2).
    fn check_products<V: Vector>(rows: usize, width: usize, depth: usize) {
        let values =
            Vec::from_iter((0..(rows + 4) * depth).map(|at| Real::of((at / depth + 1) as f64)));
        let vectors = Vec::from_iter((0..width * depth).map(|at| V::of((at % width + 2) as f64)));
        let mut found = vec![0.0; rows * width];
        for panel in panels::<V>(width) {
            let scalars = Grid { values: &values[..], row_step: depth, depth_step: 1 };
            let vectors = Grid { values: &vectors[panel.start..], row_step: 1, depth_step: width };
            fold_panel::<V, Dot>(scalars, vectors, (rows, panel.len(), depth), |row, totals| {
                for (place, total) in panel.clone().zip(totals) {
                    found[row * width + place] += total.least().wide();
                }
            });
        }
        let product = |at: usize| (depth * (at / width + 1) * (at % width + 2)) as f64;
        assert_eq!(found, Vec::from_iter((0..rows * width).map(product)));
    }

    #[test]
    fn every_row_meets_every_vector_once() {
        for (rows, width) in [(1, 1), (3, 2), (5, 3), (6, 4), (13, 7)] {
            with_vector!(F32, |V| check_products::<V>(rows, width, 5));
        }
    }
}

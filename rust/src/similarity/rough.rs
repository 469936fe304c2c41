//! The degrees whose least is a lower approximation, as a measure between rows.

use super::{Column, Mixed};
use crate::pairwise::Measure;
use crate::relation::algebra::{Algebra, MaxLukasiewicz, MaxMin, MaxProduct};
use crate::runtime::{Result, Vector};
use crate::table::Tile;

/// Three implicators, and three t-norms, which are negated so that the greatest comes first.
#[derive(Clone, Copy)]
pub enum Connective {
    LukasiewiczImplicator,
    KleeneDienes,
    Reichenbach,
    Lukasiewicz,
    Minimum,
    Product,
}

impl Connective {
    /// Of the similarity `1 − distance` and `degree`.
    #[inline(always)]
    fn apply<V: Vector>(self, distance: V, degree: V) -> V {
        let (zero, similarity) = (V::default(), V::of(1.0) - distance);
        match self {
            Self::LukasiewiczImplicator => (distance + degree).min(V::of(1.0)),
            Self::KleeneDienes => distance.max(degree),
            Self::Reichenbach => distance + similarity * degree,
            Self::Lukasiewicz => zero - MaxLukasiewicz::improve(zero, degree, similarity),
            Self::Minimum => zero - MaxMin::improve(zero, degree, similarity),
            Self::Product => zero - MaxProduct::improve(zero, degree, similarity),
        }
    }
}

/// `connective` of two rows' similarity and the second one's degree in a concept.
///
/// The table ends with two more columns than `columns` has: the rows' numbers, since a row with
/// missing values is at no distance from itself; and the concept or, if there is one, the `target`.
pub struct Graded<'a> {
    pub columns: &'a [Column],
    pub connective: Connective,
    /// Makes the similarity crisp: 1 up to this distance, 0 beyond.
    pub reach: Option<f64>,
    /// Makes the degree the similarity of the two rows' targets.
    pub target: Option<Column>,
}

impl Measure for Graded<'_> {
    fn between<V: Vector>(
        &self,
        lanes: &Tile<V>,
        points: &Tile<V>,
        out: &mut Tile<V>,
    ) -> Result<()> {
        Mixed(self.columns).between(lanes, points, out)?;
        let (numbers, last) = (self.columns.len(), self.columns.len() + 1);
        let Self { connective, reach, target, .. } = *self;
        V::vectorize(
            #[inline(always)]
            || {
                let (zero, one) = (V::default(), V::of(1.0));
                let points = points.values(numbers).iter().zip(points.values(last));
                for (line, (&number, &value)) in out.each_line_mut().zip(points) {
                    let lanes = lanes.line(numbers).iter().zip(lanes.line(last));
                    for (cell, (&numbers, &values)) in line.iter_mut().zip(lanes) {
                        let distance = V::select(numbers.equals(V::splat(number)), zero, *cell);
                        let distance = match reach {
                            Some(reach) => V::select(distance.at_most(V::of(reach)), zero, one),
                            None => distance.min(one),
                        };
                        let degree = match target {
                            Some(target) => {
                                let gap = target.gap(values, V::splat(value));
                                (one - gap * V::of(target.factor)).max(zero)
                            }
                            None => V::splat(value),
                        };
                        *cell = connective.apply(distance, degree);
                    }
                }
            },
        );
        Ok(())
    }
}

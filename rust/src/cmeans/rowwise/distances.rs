//! From a block of rows to their squared distances from the classes, one lane per class.

use num_traits::Float;

use super::lanes::{find_below, finite, fold_row, fold_rows, lanes_mut, least, subtract};
use crate::cmeans::distance::ObservedSquares;
use crate::pairwise::{Dot, Fold, SquaredEuclidean, fold_panel, panels};
use crate::runtime::strided::{Grid, Prefetcher};
use crate::runtime::{Real, Result, Vector, filled};
use crate::table::{Block, Rows};

/// ‖x‖² − 2x·v + ‖v‖² is trusted down to this share of ‖x‖², which loses three bits. A smaller
/// distance is measured again, directly.
const CANCELLATION: f64 = 1.0 / 8.0;
/// With fewer columns, the product saves less than its checks cost.
const LEAST_COLUMNS: usize = 16;

enum Form<V> {
    /// Few clusters would leave most lanes empty, so the lanes run along the row.
    AlongRows,
    /// The centres, one lane each, packed panel by panel.
    Differences(Vec<V>),
    /// The same of −2v, and ‖v‖², where v is measured from any `origin`.
    Products { packed: Vec<V>, squares: Vec<V>, origin: Option<Vec<V>> },
}

pub struct Centers<V> {
    form: Form<V>,
    points: Block<V>,
    /// Whether NaN in a row is a missing value.
    partial: bool,
    /// Zero for a cluster, then any squared noise distance, then infinity.
    beyond: Vec<V>,
}

/// The distances of some rows of a block.
#[derive(Default)]
pub struct Measured<V: Vector> {
    pub distances: Block<V>,
    pub least: Vec<f64>,
    centered: Block<V>,
    squares: Vec<V::Scalar>,
    near: Vec<u32>,
}

/// A `Fold` with the row as the point.
struct Swapped<F>(F);

impl<F: Fold> Fold for Swapped<F> {
    #[inline(always)]
    fn step<V: Vector>(total: V, lane: V, point: V) -> V {
        F::step(total, point, lane)
    }
}

impl<V: Vector> Centers<V> {
    pub fn new(centers: &[f64], rows: &Rows<V>, noise: Option<f64>) -> Result<Self> {
        Self::of(Block::from_rows(centers, rows.dimensions())?, rows.transform.partial, noise)
    }

    /// Only these clusters, in this order.
    pub fn pick(&self, clusters: &[usize]) -> Result<Self> {
        let mut points = Block::default();
        points.reshape(clusters.len(), self.points.columns)?;
        for (row, &cluster) in clusters.iter().enumerate() {
            points.row_mut(row).copy_from_slice(self.points.row(cluster));
        }
        Self::of(points, self.partial, None)
    }

    /// The most clusters that take no longer to measure than `count`.
    pub fn for_the_same_work(count: usize) -> usize {
        if leaves_lanes_empty::<V>(count) { count } else { count.next_multiple_of(V::LANES) }
    }

    fn of(points: Block<V>, partial: bool, noise: Option<f64>) -> Result<Self> {
        let count = points.rows;
        let mut beyond = filled(count, 0.0)?;
        beyond.extend(noise.map(|noise| (noise * noise).min(V::Scalar::max_value().wide())));
        beyond.resize(beyond.len().next_multiple_of(V::LANES), f64::INFINITY);
        let form = if leaves_lanes_empty::<V>(count) {
            Form::AlongRows
        } else {
            V::vectorize(
                #[inline(always)]
                || Form::across(&points, partial),
            )?
        };
        let beyond = Block::<V>::from_rows(&beyond, beyond.len())?.row(0).to_vec();
        Ok(Self { form, points, partial, beyond })
    }

    pub fn len(&self) -> usize {
        self.points.rows
    }

    /// The vectors that hold one row's classes.
    pub fn width(&self) -> usize {
        self.beyond.len()
    }

    /// Spreads the prefetching of `next` over the measuring of so many rows.
    pub fn prefetcher<'a>(&self, next: &'a [V::Scalar], rows: usize) -> Prefetcher<'a, V::Scalar> {
        Prefetcher::new(next, rows / 6 * panels::<V>(self.len().div_ceil(V::LANES)).count())
    }

    /// As many rows as stay in the first cache with their distances. More share the reading of
    /// centres that are too many for the second.
    pub fn rows_at_once(&self) -> usize {
        if self.len() * self.points.width * size_of::<V>() > 256 << 10 {
            return 1 << 10;
        }
        ((24 << 10) / size_of::<V>() / (self.width() + self.points.width) / 6).max(1) * 6
    }

    #[inline(always)]
    pub fn distance(&self, block: &Block<V>, row: usize, cluster: u32) -> V::Scalar {
        let pair = (block.row(row), self.points.row(cluster as usize));
        let square = if self.partial {
            fold_row::<V, ObservedSquares>(pair) * Real::of(block.stretch[row])
        } else {
            fold_row::<V, SquaredEuclidean>(pair)
        };
        finite(square)
    }

    /// How far each centre is from its place `before`.
    pub fn moves(&self, before: &Self) -> Vec<f64> {
        let mut moves = vec![0.0; self.len()];
        V::vectorize(
            #[inline(always)]
            || {
                for (cluster, moved) in moves.iter_mut().enumerate() {
                    let pair = (before.points.row(cluster), self.points.row(cluster));
                    *moved = fold_row::<V, SquaredEuclidean>(pair).wide().sqrt();
                }
            },
        );
        moves
    }

    /// For each centre, the `N` nearest other classes, in order, and their squared distances.
    /// Nothing if values may be missing, as the triangle inequality then says nothing of rows.
    pub fn neighbors<const N: usize>(&self) -> Result<Vec<[(u32, f64); N]>> {
        let clusters = Vec::from_iter((0..self.len()).filter(|_| !self.partial));
        let (mut all, mut measured) = (filled(clusters.len(), [(0, 0.0); N])?, Measured::default());
        for part in clusters.chunks(self.rows_at_once().min(96)) {
            self.measure(&self.points, part, &mut measured, &mut Prefetcher::default())?;
            let Measured { distances, near, .. } = &mut measured;
            V::vectorize(
                #[inline(always)]
                || {
                    for (place, &cluster) in part.iter().enumerate() {
                        let (distances, mut last) = (distances.row_mut(place), cluster as u32);
                        for neighbor in &mut all[cluster] {
                            let least = self.least_but(distances, [last].into_iter());
                            near.clear();
                            find_below(distances, least, usize::MAX, near);
                            last = near[0];
                            *neighbor = (last, least);
                        }
                    }
                },
            );
        }
        Ok(all)
    }

    /// Measures these ascending `rows` of `block`. A row's result does not depend on the others.
    pub fn measure(
        &self,
        block: &Block<V>,
        rows: &[usize],
        out: &mut Measured<V>,
        ahead: &mut Prefetcher<V::Scalar>,
    ) -> Result<()> {
        let Measured { distances, centered, squares, .. } = out;
        distances.reshape(rows.len(), self.width() * V::LANES)?;
        squares.clear();
        match &self.form {
            Form::AlongRows if self.partial => {
                self.along_rows::<ObservedSquares>(block, rows, distances)
            }
            Form::AlongRows => self.along_rows::<SquaredEuclidean>(block, rows, distances),
            Form::Differences(packed) => {
                let points = (gathered(block, rows, centered)?, rows.len());
                if self.partial {
                    self.fold::<Swapped<ObservedSquares>>(points, packed, None, distances, ahead);
                } else {
                    self.fold::<SquaredEuclidean>(points, packed, None, distances, ahead);
                }
            }
            Form::Products { packed, squares: own, origin } => {
                centered.reshape(rows.len(), block.columns)?;
                squares.resize(rows.len(), Real::of(0.0));
                V::vectorize(
                    #[inline(always)]
                    || {
                        for (place, (square, &row)) in squares.iter_mut().zip(rows).enumerate() {
                            *square = match origin {
                                Some(origin) => {
                                    subtract(block.row(row), origin, centered.row_mut(place))
                                }
                                None => fold_row::<V, Dot>((block.row(row), block.row(row))),
                            };
                        }
                    },
                );
                let points = if origin.is_some() {
                    centered.scalars(0)
                } else {
                    gathered(block, rows, centered)?
                };
                self.fold::<Dot>(
                    (points, rows.len()),
                    packed,
                    Some((squares, own)),
                    distances,
                    ahead,
                );
            }
        }
        out.least.resize(rows.len(), 0.0);
        V::vectorize(
            #[inline(always)]
            || {
                for (place, &row) in rows.iter().enumerate() {
                    let distances = out.distances.row_mut(place);
                    for distance in distances.iter_mut().take_while(|_| self.partial) {
                        let stretched = *distance * V::of(block.stretch[row]);
                        *distance = stretched.min(V::splat(V::Scalar::max_value()));
                    }
                    self.fill_beyond(distances);
                    out.least[place] = least(distances);
                    if let Some(square) = out.squares.get(place).map(|square| square.wide())
                        && !(square < safe_square::<V>()
                            && out.least[place] >= CANCELLATION * square)
                    {
                        out.least[place] =
                            self.measure_again((block, row), square, distances, &mut out.near);
                    }
                }
            },
        );
        Ok(())
    }

    /// `squares` are those of the rows and of the centres, to add to the folds.
    fn fold<F: Fold>(
        &self,
        ((values, step), rows): ((&[V::Scalar], usize), usize),
        packed: &[V],
        squares: Option<(&[V::Scalar], &[V])>,
        out: &mut Block<V>,
        ahead: &mut Prefetcher<V::Scalar>,
    ) {
        V::vectorize(
            #[inline(always)]
            || {
                let (columns, stride, out) = (self.points.columns, out.stride, &mut out.values[..]);
                for panel in panels::<V>(self.len().div_ceil(V::LANES)) {
                    let vectors = Grid {
                        values: &packed[panel.start * columns..],
                        row_step: 1,
                        // Or the compiler, short of registers, works it out again for each column.
                        depth_step: std::hint::black_box(panel.len()),
                    };
                    let (scalars, shape) = (
                        Grid { values, row_step: step, depth_step: 1 },
                        (rows, panel.len(), columns),
                    );
                    let (out, squares) = (
                        &mut out[panel.start..],
                        squares.map(|(rows, centers)| (rows, &centers[panel])),
                    );
                    let ahead = &mut *ahead;
                    fold_panel::<V, F>(
                        scalars,
                        vectors,
                        shape,
                        #[inline(always)]
                        move |row, totals| {
                            if row % 6 == 0 {
                                ahead.advance();
                            }
                            let out = &mut out[row * stride..][..totals.len()];
                            if let Some((rows, centers)) = squares {
                                let (own, centers) =
                                    (V::splat(rows[row]), &centers[..totals.len()]);
                                for place in 0..totals.len() {
                                    out[place] = totals[place] + (centers[place] + own);
                                }
                            } else {
                                for place in 0..totals.len() {
                                    out[place] =
                                        totals[place].min(V::splat(V::Scalar::max_value()));
                                }
                            }
                        },
                    );
                }
            },
        );
    }

    /// The least of a row's `distances` but those of `clusters`, which are lost.
    #[inline(always)]
    pub fn least_but(&self, distances: &mut [V], clusters: impl Iterator<Item = u32>) -> f64 {
        let numbers = V::from_fn(|lane| Real::of(lane as f64));
        for cluster in clusters {
            // A whole vector is written, as reading it after one lane would have to wait.
            let (vector, lane) =
                (&mut distances[cluster as usize / V::LANES], cluster as usize % V::LANES);
            *vector = V::select(
                numbers.equals(V::of(lane as f64)),
                V::splat(V::Scalar::max_value()),
                *vector,
            );
        }
        least(distances)
    }

    /// Fills the lanes past the clusters.
    #[inline(always)]
    fn fill_beyond(&self, distances: &mut [V]) {
        let pairs = distances.iter_mut().zip(&self.beyond).enumerate();
        for (vector, (distance, &beyond)) in pairs.skip(self.len() / V::LANES) {
            let clusters = V::of(self.len() as f64 - (vector * V::LANES) as f64);
            let within = V::from_fn(|lane| Real::of(lane as f64)).less(clusters);
            *distance = V::select(within, *distance, beyond);
        }
    }

    /// Replaces the `distances` that may have lost digits, and returns the least.
    #[inline(always)]
    fn measure_again(
        &self,
        (block, row): (&Block<V>, usize),
        square: f64,
        distances: &mut [V],
        near: &mut Vec<u32>,
    ) -> f64 {
        near.clear();
        if square < safe_square::<V>() {
            find_below(distances, CANCELLATION * square, usize::MAX, near);
        }
        if near.is_empty() {
            near.extend(0..(self.width() * V::LANES) as u32);
        }
        let (distances, mut least) = (lanes_mut(distances), f64::INFINITY);
        for &class in near.iter() {
            if (class as usize) < self.len() {
                distances[class as usize] = self.distance(block, row, class);
            }
            least = least.min(distances[class as usize].wide());
        }
        least
    }

    fn along_rows<F: Fold>(&self, block: &Block<V>, rows: &[usize], out: &mut Block<V>) {
        V::vectorize(
            #[inline(always)]
            || {
                for first in (0..rows.len()).step_by(4) {
                    let rows: [_; 4] = std::array::from_fn(|offset| {
                        block.row(rows[(first + offset).min(rows.len() - 1)])
                    });
                    for cluster in (0..self.len()).step_by(2) {
                        let center = self.points.row(cluster);
                        if cluster + 1 < self.len() {
                            let found =
                                fold_rows::<V, F, 2>(rows, [center, self.points.row(cluster + 1)]);
                            for (offset, found) in found.iter().enumerate() {
                                lanes_mut(out.row_mut(first + offset))[cluster..][..2]
                                    .copy_from_slice(found);
                            }
                        } else {
                            for (offset, [found]) in
                                fold_rows::<V, F, 1>(rows, [center]).into_iter().enumerate()
                            {
                                lanes_mut(out.row_mut(first + offset))[cluster] = found;
                            }
                        }
                    }
                }
            },
        );
    }
}

/// As `Block::scalars`, of these ascending `rows` alone. They are copied unless they lie together.
fn gathered<'a, V: Vector>(
    block: &'a Block<V>,
    rows: &[usize],
    copy: &'a mut Block<V>,
) -> Result<(&'a [V::Scalar], usize)> {
    if let [first, .., last] = *rows
        && last - first + 1 == rows.len()
    {
        return Ok(block.scalars(first));
    }
    copy.reshape(rows.len(), block.columns)?;
    for (place, &row) in rows.iter().enumerate() {
        copy.row_mut(place).copy_from_slice(block.row(row));
    }
    Ok(copy.scalars(0))
}

fn leaves_lanes_empty<V: Vector>(clusters: usize) -> bool {
    clusters <= (2 * V::LANES / 3).max(6)
}

impl<V: Vector> Form<V> {
    #[inline(always)]
    fn across(points: &Block<V>, partial: bool) -> Result<Self> {
        let columns = points.columns;
        let (mut origin, mut centered) = (Block::<V>::default(), Block::default());
        origin.reshape(1, columns)?;
        centered.reshape(points.rows, columns)?;
        for row in 0..points.rows {
            for (mean, &value) in origin.row_mut(0).iter_mut().zip(points.row(row)) {
                *mean = value.mul_add(V::of(1.0 / points.rows as f64), *mean);
            }
        }
        // Moving the rows saves few digits if the centres' mean is nearer zero than most of them.
        let mut lengths = 0.0;
        for row in 0..points.rows {
            lengths += fold_row::<V, Dot>((points.row(row), points.row(row))).wide();
        }
        let offset = fold_row::<V, Dot>((origin.row(0), origin.row(0))).wide();
        let unmoved = 4.0 * offset * (points.rows as f64) < lengths;
        if unmoved {
            origin.row_mut(0).fill(V::default());
        }
        let mut squares = filled(points.rows.div_ceil(V::LANES), V::default())?;
        let mut usable = columns >= LEAST_COLUMNS && !partial;
        for (row, out) in lanes_mut(&mut squares)[..points.rows].iter_mut().enumerate() {
            *out = subtract(points.row(row), origin.row(0), centered.row_mut(row));
            usable &= out.wide() < safe_square::<V>();
        }
        let (source, factor) = if usable { (&centered, -2.0) } else { (points, 1.0) };
        let mut packed = filled(squares.len() * columns, V::default())?;
        for panel in panels::<V>(squares.len()) {
            let out = &mut packed[panel.start * columns..panel.end * columns];
            for (place, vector) in panel.clone().enumerate() {
                let (values, step) = source.scalars(vector * V::LANES);
                for (column, out) in out.chunks_mut(panel.len()).enumerate() {
                    out[place] = V::from_fn(|lane| values[lane * step + column]) * V::of(factor);
                }
            }
        }
        Ok(if usable {
            Self::Products { packed, squares, origin: (!unmoved).then(|| origin.row(0).to_vec()) }
        } else {
            Self::Differences(packed)
        })
    }
}

/// Sums of a few squared lengths below this do not overflow.
#[inline(always)]
fn safe_square<V: Vector>() -> f64 {
    V::Scalar::max_value().wide() / 16.0
}

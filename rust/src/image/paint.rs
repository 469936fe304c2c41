//! From the rows' memberships to each pixel's, with or without its neighbours' vote.

use super::Window;
use super::fields::{Fields, chunk_pixels, tile_pixels};
use super::window::Scratch;
use crate::runtime::{Real, Result, Run, Vector, spans};

/// Added to a pixel's own memberships, so that neighbours can outvote even a certain one.
const MEMBERSHIP_FLOOR: f64 = 0.02;

pub struct Classes<'a, T> {
    /// A row for each code.
    pub memberships: &'a [T],
    /// Each class's column.
    pub order: &'a [usize],
    /// Whether what a row lacks of one belongs to a noise class, which comes last.
    pub noise: bool,
    pub codes: &'a [i32],
}

pub struct Canvas<'a> {
    pub memberships: &'a mut [f32],
    pub labels: &'a mut [i32],
}

impl Canvas<'_> {
    fn split(&mut self, pixels: usize, classes: usize) -> impl Iterator<Item = Canvas<'_>> {
        (self.memberships.chunks_mut(pixels * classes).zip(self.labels.chunks_mut(pixels)))
            .map(|(memberships, labels)| Canvas { memberships, labels })
    }
}

impl<T: Real> Classes<'_, T> {
    /// Fills `canvas`, and returns how many pixels each class has.
    pub fn paint<V: Vector<Scalar = f32>>(
        &self,
        run: &Run,
        mut canvas: Canvas,
    ) -> Result<Vec<usize>> {
        let classes = self.order.len();
        let (size, tile) = (chunk_pixels(classes), tile_pixels(classes));
        let chunks = self.codes.chunks(size).zip(canvas.split(size, classes));
        let parts = run.map_with(chunks, |fields: &mut Fields<V>, (codes, mut canvas)| {
            let mut sizes = vec![0; classes];
            for (codes, canvas) in codes.chunks(tile).zip(canvas.split(tile, classes)) {
                run.check()?;
                self.load(codes, fields)?;
                write(fields, codes, canvas, &mut sizes);
            }
            Ok(sizes)
        })?;
        Ok(total_sizes(&parts, classes))
    }

    /// As `paint`, with u ∝ (u + `MEMBERSHIP_FLOOR`) × (the window's sum of u)⁴.
    pub fn vote<V: Vector<Scalar = f32>>(
        &self,
        run: &Run,
        window: &Window,
        mut canvas: Canvas,
    ) -> Result<Vec<usize>> {
        let (classes, size, width) = (self.order.len(), window.chunk_lines(), window.width());
        let chunks = spans(0..window.lines(), size).zip(canvas.split(size * width, classes));
        let parts = run.map_with(chunks, |scratch: &mut Scratch<V>, (lines, mut canvas)| {
            let (mut sizes, mut strips) = (vec![0; classes], canvas.split(width, classes));
            window.slide(
                run,
                lines,
                scratch,
                &mut |span, fields| self.load(&self.codes[span], fields),
                &mut |line, own, sums| {
                    weigh_by_votes(own, sums);
                    if let Some(strip) = strips.next() {
                        write(own, &self.codes[window.span(line)], strip, &mut sizes);
                    }
                },
            )?;
            Ok(sizes)
        })?;
        Ok(total_sizes(&parts, classes))
    }

    /// A field for each class, with zero for the pixels left out.
    fn load<V: Vector<Scalar = f32>>(&self, codes: &[i32], fields: &mut Fields<V>) -> Result<()> {
        let classes = self.order.len();
        fields.reshape(classes + usize::from(self.noise), codes.len())?;
        V::vectorize(
            #[inline(always)]
            || {
                for (class, &column) in self.order.iter().enumerate() {
                    let column = &self.memberships[column..];
                    for (slot, &code) in fields.values_mut(class).iter_mut().zip(codes) {
                        // −1 is past the end.
                        let membership = column.get(code as u32 as usize * classes);
                        *slot = membership.map_or(0.0, |membership| membership.wide() as f32);
                    }
                }
                if self.noise {
                    for (rest, &code) in fields.values_mut(classes).iter_mut().zip(codes) {
                        *rest = if code < 0 { 0.0 } else { 1.0 };
                    }
                    let (others, rest) = fields.vectors.split_at_mut(classes * fields.stride);
                    for field in others.chunks_exact(rest.len()) {
                        for (rest, &membership) in rest.iter_mut().zip(field) {
                            *rest = (*rest - membership).max(V::default());
                        }
                    }
                }
                // An earlier use may have left anything in the padding lanes.
                for field in fields.iter_mut() {
                    bytemuck::cast_slice_mut::<V, f32>(field)[codes.len()..].fill(0.0);
                }
            },
        );
        Ok(())
    }
}

fn total_sizes(parts: &[Vec<usize>], classes: usize) -> Vec<usize> {
    (0..classes).map(|class| parts.iter().map(|sizes| sizes[class]).sum()).collect()
}

fn weigh_by_votes<V: Vector<Scalar = f32>>(own: &mut Fields<V>, sums: &Fields<V>) {
    let (stride, count) = (own.stride, own.iter().len());
    V::vectorize(
        #[inline(always)]
        || {
            for at in 0..stride {
                let mut total = V::splat(f32::MIN_POSITIVE);
                for field in 0..count {
                    let (u, votes) =
                        (&mut own.vectors[field * stride + at], sums.vectors[field * stride + at]);
                    *u = (*u + V::of(MEMBERSHIP_FLOOR)) * ((votes * votes) * (votes * votes));
                    total = total + *u;
                }
                for field in 0..count {
                    own.vectors[field * stride + at] = own.vectors[field * stride + at] / total;
                }
            }
        },
    );
}

/// Writes the memberships and the first class of greatest membership, and adds to `sizes`.
fn write<V: Vector<Scalar = f32>>(
    fields: &mut Fields<V>,
    codes: &[i32],
    canvas: Canvas,
    sizes: &mut [usize],
) {
    let (classes, stride, count) = (sizes.len(), fields.stride, fields.iter().len());
    V::vectorize(
        #[inline(always)]
        || {
            for (at, labels) in canvas.labels.chunks_mut(V::LANES).enumerate() {
                let (mut best, mut label) = (fields.vectors[at], V::default());
                for field in 1..count {
                    let u = fields.vectors[field * stride + at];
                    let class = if field < classes { field as i32 } else { -1 };
                    // A select moves bits, whatever they mean.
                    label = V::select(best.less(u), V::splat(bytemuck::cast(class)), label);
                    best = best.max(u);
                }
                label.store(bytemuck::cast_slice_mut(labels));
            }
            for (label, &code) in canvas.labels.iter_mut().zip(codes) {
                *label |= code >> 31;
            }
            for (class, size) in sizes.iter_mut().enumerate() {
                let mut found = 0_u32;
                for (u, &code) in fields.values_mut(class).iter_mut().zip(codes) {
                    *u += if code < 0 { f32::NAN } else { 0.0 };
                }
                for &label in &*canvas.labels {
                    found += u32::from(label == class as i32);
                }
                *size += found as usize;
            }
            fields.interleave(classes, canvas.memberships);
        },
    );
}

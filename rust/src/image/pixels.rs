//! An image of any common type, read in place as float64.

use std::ops::Range;

use super::fields::{Fields, tile_pixels};
use crate::runtime::{Result, Run, Vector, spans};

/// Adding this to a float64 under 2⁵¹ rounds it, and leaves the integer in the low bits.
pub const ROUNDER: f64 = (3_u64 << 51) as f64;

#[derive(Clone, Copy)]
pub enum Values<'a> {
    U8(&'a [u8]),
    I16(&'a [i16]),
    U16(&'a [u16]),
    I32(&'a [i32]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

pub struct Image<'a> {
    pub values: Values<'a>,
    pub pixels: usize,
    pub bands: usize,
    /// Whether the values come band by band, not pixel by pixel.
    pub planar: bool,
    /// Zero outside.
    pub mask: Option<&'a [u8]>,
    /// Empty, or a value for each band.
    pub nodata: &'a [f64],
    /// Whether a pixel is no data only if every band is.
    pub nodata_in_all: bool,
}

impl Image<'_> {
    pub fn holds_floats(&self) -> bool {
        matches!(self.values, Values::F32(_) | Values::F64(_))
    }

    /// Hands `visit` each tile of `chunk`, as `read` gives it, and its place in the chunk.
    pub fn scan<V: Vector<Scalar = f64>>(
        &self,
        run: &Run,
        chunk: Range<usize>,
        tile: &mut Fields<V>,
        mut visit: impl FnMut(&Fields<V>, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        for span in spans(0..chunk.len(), tile_pixels(self.bands)) {
            run.check()?;
            self.read(chunk.start + span.start..chunk.start + span.end, tile)?;
            visit(tile, span)?;
        }
        Ok(())
    }

    /// A field for each band. A pixel that is left out is NaN in all, as are the padding lanes.
    #[inline(never)]
    pub fn read<V: Vector<Scalar = f64>>(
        &self,
        span: Range<usize>,
        tile: &mut Fields<V>,
    ) -> Result<()> {
        tile.reshape(self.bands, span.len())?;
        V::vectorize(
            #[inline(always)]
            || {
                for field in tile.iter_mut() {
                    field[field.len() - 1] = V::of(f64::NAN);
                }
                match self.values {
                    Values::U8(values) => self.widen(values, &span, tile),
                    Values::I16(values) => self.widen(values, &span, tile),
                    Values::U16(values) => self.widen(values, &span, tile),
                    Values::I32(values) => self.widen(values, &span, tile),
                    Values::F32(values) => self.widen(values, &span, tile),
                    Values::F64(values) => self.widen(values, &span, tile),
                }
                if let Some(mask) = self.mask {
                    for (value, &inside) in tile.values_mut(0).iter_mut().zip(&mask[span]) {
                        *value += if inside == 0 { f64::NAN } else { 0.0 };
                    }
                }
                if !self.nodata.is_empty() {
                    self.drop_nodata(tile);
                }
                let gaps = self.holds_floats() || self.mask.is_some() || !self.nodata.is_empty();
                if gaps && self.bands > 1 {
                    spread_gaps(tile);
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn widen<V: Vector<Scalar = f64>, T: Copy + Into<f64>>(
        &self,
        values: &[T],
        span: &Range<usize>,
        tile: &mut Fields<V>,
    ) {
        let (bands, count) = (self.bands, span.len());
        let pixels = &values[span.start * bands..span.end * bands];
        if self.planar || bands == 1 {
            for band in 0..bands {
                let values = &values[band * self.pixels + span.start..];
                for (slot, &value) in tile.values_mut(band).iter_mut().zip(values) {
                    *slot = value.into();
                }
            }
        } else if bands == 3 {
            // The compiler turns a fixed count into shuffles.
            let length = tile.stride * V::LANES;
            let (red, rest) = bytemuck::cast_slice_mut(&mut tile.vectors).split_at_mut(length);
            let (green, blue) = rest.split_at_mut(length);
            let (red, green, blue) = (&mut red[..count], &mut green[..count], &mut blue[..count]);
            let pixels = &pixels.as_chunks::<3>().0[..count];
            for at in 0..count {
                let [r, g, b] = pixels[at];
                [red[at], green[at], blue[at]] = [r.into(), g.into(), b.into()];
            }
        } else {
            for band in 0..bands {
                for (slot, pixel) in
                    tile.values_mut(band).iter_mut().zip(pixels.chunks_exact(bands))
                {
                    *slot = pixel[band].into();
                }
            }
        }
    }

    /// Marks the pixels that are no data, in the first band.
    #[inline(always)]
    fn drop_nodata<V: Vector<Scalar = f64>>(&self, tile: &mut Fields<V>) {
        let enough = V::of(if self.nodata_in_all { self.bands as f64 } else { 1.0 });
        for at in 0..tile.stride {
            let mut hits = V::default();
            for (band, &nodata) in self.nodata.iter().enumerate() {
                let hit = tile.vectors[band * tile.stride + at].equals(V::of(nodata));
                hits = V::select(hit, hits + V::of(1.0), hits);
            }
            tile.vectors[at] = V::select(hits.less(enough), tile.vectors[at], V::of(f64::NAN));
        }
    }
}

/// Makes a pixel that is NaN in one band NaN in all.
#[inline(always)]
fn spread_gaps<V: Vector>(tile: &mut Fields<V>) {
    let (first, others) = tile.vectors.split_at_mut(tile.stride);
    for field in others.chunks_exact(first.len()) {
        for (first, &other) in first.iter_mut().zip(field) {
            *first = V::select(other.equals(other), *first, other);
        }
    }
    for field in others.chunks_exact_mut(first.len()) {
        for (&first, other) in first.iter().zip(field) {
            *other = V::select(first.equals(first), *other, first);
        }
    }
}

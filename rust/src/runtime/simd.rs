//! One vector type for every instruction set and both float widths.
//!
//! Kernels are generic over `V: Vector`. `with_vector!` picks `V` for this processor, and a hot
//! loop gets its instructions by running inside `V::vectorize`, with every callee inlined.
#![allow(unsafe_code)]

use std::fmt::Debug;
use std::ops::{Add, Div, Mul, Sub};
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use pulp::{Arch, Simd};

pub trait Real: num_traits::Float + Pod + Default + Debug + Send + Sync {
    const MANTISSA_BITS: u32;
    const EXPONENT_BIAS: i32;
    fn of(value: f64) -> Self;
    fn wide(self) -> f64;
    /// A float that stands for `index` in a lane: exact up to 2³⁰, where a cast fails at 2²⁴.
    fn tag(index: usize) -> Self;
    fn untag(self) -> usize;
}

pub trait Vector:
    Pod
    + Default
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    type Scalar: Real;
    type Mask: Copy;
    const LANES: usize = size_of::<Self>() / size_of::<Self::Scalar>();
    const REGISTERS: usize;

    fn vectorize<R>(body: impl FnOnce() -> R) -> R;
    fn splat(value: Self::Scalar) -> Self;
    /// `self * factor + addend`, fused where the processor can.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// Which operand a NaN selects differs between processors, here and in `max`.
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// `min` where neither is below zero. AVX-512 can then compare the bits as integers, on
    /// units that the surrounding float arithmetic leaves idle.
    fn min_unsigned(self, other: Self) -> Self;
    /// Likewise `max`, where `self` is neither below zero nor −0.
    fn max_unsigned(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn at_most(self, other: Self) -> Self::Mask;
    fn equals(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// One bit per lane, the first lane lowest.
    fn mask_bits(mask: Self::Mask) -> u32;
    fn sum(self) -> Self::Scalar;
    fn least(self) -> Self::Scalar;
    fn greatest(self) -> Self::Scalar;
    /// The biased exponent and the significand, the latter within a factor of √2 of one.
    fn split_exponent(self) -> (Self, Self);
    /// The float whose exponent field is the low bits of `self`, and whose significand is one.
    fn low_bits_as_exponent(self) -> Self;

    #[inline(always)]
    fn of(value: f64) -> Self {
        Self::splat(Self::Scalar::of(value))
    }

    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        Self::mask_bits(mask) != 0
    }

    /// The sum of every lane of `vectors`.
    #[inline(always)]
    fn total(vectors: &[Self]) -> Self::Scalar {
        let mut total = Self::default();
        for &vector in vectors {
            total = total + vector;
        }
        total.sum()
    }

    #[inline(always)]
    fn lanes(&self) -> &[Self::Scalar] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [Self::Scalar] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    #[inline(always)]
    fn from_fn(mut lane: impl FnMut(usize) -> Self::Scalar) -> Self {
        let mut vector = Self::zeroed();
        for (index, value) in vector.lanes_mut().iter_mut().enumerate() {
            *value = lane(index);
        }
        vector
    }

    #[inline(always)]
    fn load(values: &[Self::Scalar]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::LANES]))
    }

    /// As `load`, with `padding` in the lanes that `values` is too short for.
    #[inline(always)]
    fn load_or(values: &[Self::Scalar], padding: Self::Scalar) -> Self {
        if values.len() >= Self::LANES {
            Self::load(values)
        } else {
            Self::from_fn(|lane| values.get(lane).copied().unwrap_or(padding))
        }
    }

    /// Stores as many lanes as `out` has room for.
    #[inline(always)]
    fn store(self, out: &mut [Self::Scalar]) {
        if out.len() >= Self::LANES {
            out[..Self::LANES].copy_from_slice(self.lanes());
        } else {
            out.copy_from_slice(&self.lanes()[..out.len()]);
        }
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        lowest
    })
}

/// The instruction set in use: the best there is, unless `FUZZYCORE_SIMD` asks for less.
pub fn arch() -> Arch {
    static CHOSEN: OnceLock<Arch> = OnceLock::new();
    *CHOSEN.get_or_init(|| match std::env::var("FUZZYCORE_SIMD").as_deref() {
        Ok("scalar") => Arch::Scalar,
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
        _ => Arch::new(),
    })
}

/// Evaluates `$body` with `$vector` naming this processor's vector of `$width`, `F64` or `F32`.
macro_rules! with_vector {
    ($width:ident, |$vector:ident| $body:expr) => {
        match $crate::runtime::simd::arch() {
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V4(_) => {
                type $vector = $crate::runtime::simd::$width<pulp::x86::V4>;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3(_) => {
                type $vector = $crate::runtime::simd::$width<pulp::x86::V3>;
                $body
            }
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon(_) => {
                type $vector = $crate::runtime::simd::$width<pulp::aarch64::Neon>;
                $body
            }
            _ => {
                type $vector = $crate::runtime::simd::$width<pulp::Scalar>;
                $body
            }
        }
    };
}
pub(crate) use with_vector;

#[inline(always)]
fn token<S: Simd>() -> S {
    const { assert!(size_of::<S>() == 0) };
    // SAFETY: a pulp token has no bytes; it only attests that the processor has its
    // instructions. `S` is named by `with_vector!` alone, after `arch` has detected it, and
    // `V3` also by the vectors of 32 bytes, which are its own.
    unsafe { std::mem::zeroed() }
}

/// Hides where `vector` came from. The compiler would turn the store of a selection into a masked
/// store, which takes AMD's AVX2 processors ten times as long.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
#[inline]
fn opaque(mut vector: std::arch::x86_64::__m256) -> std::arch::x86_64::__m256 {
    // SAFETY: the assembly is empty.
    unsafe {
        std::arch::asm!("/* {} */", inout(ymm_reg) vector, options(pure, nomem, nostack, preserves_flags));
    }
    vector
}

struct Body<F>(F);

impl<R, F: FnOnce() -> R> pulp::WithSimd for Body<F> {
    type Output = R;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> R {
        (self.0)()
    }
}

macro_rules! define_vector {
    (
        $name:ident, $float:ident, $bits:ident, $lanes:ident, $mask:ident,
        operators: { $($operator:ident::$method:ident = $operation:ident),* },
        binary: { $($binary:ident = $pulp_binary:ident),* },
        unsigned: { $($unsigned:ident = $on_bits:ident or $on_floats:ident),* },
        unary: { $($unary:ident = $pulp_unary:ident),* },
        comparisons: { $($comparison:ident = $pulp_comparison:ident),* },
        reductions: { $($reduction:ident = $pulp_reduction:ident),* },
        $splat:ident, $mul_add:ident, $select:ident
    ) => {
        impl Real for $float {
            const MANTISSA_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const EXPONENT_BIAS: i32 = $float::MAX_EXP - 1;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn wide(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn tag(index: usize) -> Self {
                Self::from_bits(Self::MIN_POSITIVE.to_bits() + index as $bits)
            }

            #[inline(always)]
            fn untag(self) -> usize {
                (self.to_bits() - Self::MIN_POSITIVE.to_bits()) as usize
            }
        }

        /// Name this only through `with_vector!`.
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name<S: Simd>(S::$lanes);

        // SAFETY: a transparent wrapper of a `Pod` type.
        unsafe impl<S: Simd> Zeroable for $name<S> {}
        // SAFETY: a transparent wrapper of a `Pod` type.
        unsafe impl<S: Simd> Pod for $name<S> {}

        impl<S: Simd> Default for $name<S> {
            #[inline(always)]
            fn default() -> Self {
                Self::zeroed()
            }
        }

        impl<S: Simd> $name<S> {
            /// pulp has no 64-bit shifts; the compiler turns this loop into them.
            #[inline(always)]
            fn map_bits(self, map: impl Fn($bits) -> $bits) -> Self {
                Self::from_fn(|lane| $float::from_bits(map(self.lanes()[lane].to_bits())))
            }
        }

        $(impl<S: Simd> $operator for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(token::<S>().$operation(self.0, other.0))
            }
        })*

        impl<S: Simd> Vector for $name<S> {
            type Scalar = $float;
            type Mask = S::$mask;
            const REGISTERS: usize = S::REGISTER_COUNT;

            #[inline(always)]
            fn vectorize<R>(body: impl FnOnce() -> R) -> R {
                token::<S>().vectorize(Body(body))
            }

            #[inline(always)]
            fn splat(value: $float) -> Self {
                Self(token::<S>().$splat(value))
            }

            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self(token::<S>().$mul_add(self.0, factor.0, addend.0))
            }

            $(#[inline(always)]
            fn $binary(self, other: Self) -> Self {
                Self(token::<S>().$pulp_binary(self.0, other.0))
            })*

            $(#[inline(always)]
            fn $unsigned(self, other: Self) -> Self {
                if size_of::<Self>() == 64 {
                    let (one, other) = (bytemuck::cast(self), bytemuck::cast(other));
                    bytemuck::cast(token::<S>().$on_bits(one, other))
                } else {
                    self.$on_floats(other)
                }
            })*

            $(#[inline(always)]
            fn $unary(self) -> Self {
                Self(token::<S>().$pulp_unary(self.0))
            })*

            $(#[inline(always)]
            fn $comparison(self, other: Self) -> Self::Mask {
                token::<S>().$pulp_comparison(self.0, other.0)
            })*

            $(#[inline(always)]
            fn $reduction(self) -> $float {
                token::<S>().$pulp_reduction(self.0)
            })*

            #[inline(always)]
            fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
                let chosen = Self(token::<S>().$select(mask, yes.0, no.0));
                #[cfg(target_arch = "x86_64")]
                if size_of::<Self>() == 32 {
                    // SAFETY: only `V3`, which has AVX, has vectors of 32 bytes.
                    return bytemuck::cast(unsafe { opaque(bytemuck::cast(chosen)) });
                }
                chosen
            }

            #[inline(always)]
            fn mask_bits(mask: Self::Mask) -> u32 {
                // A mask is packed bits (AVX-512), one bool (scalar), or whole lanes.
                let bytes = bytemuck::bytes_of(&mask);
                match bytes.len() {
                    1 => return bytes[0].into(),
                    2 => return bytemuck::pod_read_unaligned::<u16>(bytes).into(),
                    // The compiler does not find this instruction in the loop below.
                    #[cfg(target_arch = "x86_64")]
                    32 => {
                        let (avx, cast) = (token::<pulp::x86::V3>().avx, bytemuck::pod_read_unaligned::<[u8; 32]>(bytes));
                        return if Self::LANES == 8 {
                            avx._mm256_movemask_ps(bytemuck::cast(cast))
                        } else {
                            avx._mm256_movemask_pd(bytemuck::cast(cast))
                        } as u32;
                    }
                    _ => {}
                }
                let lanes: Self = bytemuck::pod_read_unaligned(bytes);
                let mut bits = 0;
                for (index, lane) in lanes.lanes().iter().enumerate() {
                    bits |= u32::from(lane.is_sign_negative()) << index;
                }
                bits
            }

            #[inline(always)]
            fn split_exponent(self) -> (Self, Self) {
                const SHIFT: u32 = <$float>::MANTISSA_BITS;
                const LOWEST: $bits = std::$float::consts::FRAC_1_SQRT_2.to_bits();
                const CARRY: $bits = (1.0 as $float).to_bits() - LOWEST;
                // A float of this size holds a whole number in the low bits of its significand.
                const HOLDER: $float = ((1 as $bits) << SHIFT) as $float;
                let held =
                    self.map_bits(|bits| bits.wrapping_add(CARRY) >> SHIFT | HOLDER.to_bits());
                let significand =
                    self.map_bits(|bits| (bits.wrapping_add(CARRY) & ((1 << SHIFT) - 1)) + LOWEST);
                (held - Self::splat(HOLDER), significand)
            }

            #[inline(always)]
            fn low_bits_as_exponent(self) -> Self {
                self.map_bits(|bits| bits << <$float>::MANTISSA_BITS)
            }
        }
    };
}

define_vector!(
    F64, f64, u64, f64s, m64s,
    operators: {
        Add::add = add_f64s, Sub::sub = sub_f64s, Mul::mul = mul_f64s, Div::div = div_f64s
    },
    binary: { min = min_f64s, max = max_f64s },
    unsigned: { min_unsigned = min_i64s or min, max_unsigned = max_i64s or max },
    unary: { abs = abs_f64s, sqrt = sqrt_f64s },
    comparisons: { less = less_than_f64s, at_most = less_than_or_equal_f64s, equals = equal_f64s },
    reductions: { sum = reduce_sum_f64s, least = reduce_min_f64s, greatest = reduce_max_f64s },
    splat_f64s, mul_add_e_f64s, select_f64s
);

define_vector!(
    F32, f32, u32, f32s, m32s,
    operators: {
        Add::add = add_f32s, Sub::sub = sub_f32s, Mul::mul = mul_f32s, Div::div = div_f32s
    },
    binary: { min = min_f32s, max = max_f32s },
    unsigned: { min_unsigned = min_i32s or min, max_unsigned = max_i32s or max },
    unary: { abs = abs_f32s, sqrt = sqrt_f32s },
    comparisons: { less = less_than_f32s, at_most = less_than_or_equal_f32s, equals = equal_f32s },
    reductions: { sum = reduce_sum_f32s, least = reduce_min_f32s, greatest = reduce_max_f32s },
    splat_f32s, mul_add_e_f32s, select_f32s
);

#[cfg(test)]
mod tests {
    use super::*;

    fn check_lanes<V: Vector>() {
        let counting = V::from_fn(|lane| V::Scalar::of(lane as f64));
        for lane in 0..V::LANES {
            assert_eq!(V::mask_bits(counting.equals(V::of(lane as f64))), 1 << lane);
        }
        assert_eq!(counting.greatest().wide(), (V::LANES - 1) as f64);
        assert_eq!(counting.sum().wide(), (V::LANES * (V::LANES - 1) / 2) as f64);

        let ascending = [0.0, 1e-44, 1e-30, 1.0, 1e38, f64::INFINITY].map(V::of);
        for pair in ascending.windows(2) {
            assert_eq!(pair[1].min_unsigned(pair[0]).lanes(), pair[0].lanes());
            assert_eq!(pair[0].max_unsigned(pair[1]).lanes(), pair[1].lanes());
        }
    }

    #[test]
    fn masks_reductions_and_unsigned_comparisons_follow_the_lanes() {
        with_vector!(F64, |V| check_lanes::<V>());
        with_vector!(F32, |V| check_lanes::<V>());
    }

    #[test]
    fn tags_stay_exact_and_ordered_where_a_cast_to_float32_would_round() {
        for index in [0, 1 << 24, (1 << 30) - 1] {
            assert_eq!(f32::tag(index + 1).untag(), index + 1);
            assert!(f32::tag(index) < f32::tag(index + 1));
        }
    }
}

//! Vector logarithm and exponential, good to a few units in the last place.

use std::f64::consts::LN_2;

use super::{Real, Vector};

/// log2(x) = s · (c₀ + c₁s² + c₂s⁴ + …) with s = (x − 1)/(x + 1).
const LOG2_SERIES: [f64; 10] = {
    let mut series = [0.0; 10];
    let mut term = 0;
    while term < series.len() {
        series[term] = 2.0 / (LN_2 * (2 * term + 1) as f64);
        term += 1;
    }
    series
};

/// The Taylor series of 2ˣ.
const EXP2_SERIES: [f64; 14] = {
    let mut series = [1.0; 14];
    let mut term = 1;
    while term < series.len() {
        series[term] = series[term - 1] * LN_2 / term as f64;
        term += 1;
    }
    series
};

/// The first `terms` of a series, as two interleaved chains to halve the latency.
#[inline(always)]
fn polynomial<V: Vector>(x: V, series: &[f64], terms: usize) -> V {
    let square = x * x;
    let (mut even, mut odd) = (V::of(series[terms - 2]), V::of(series[terms - 1]));
    for pair in (0..terms / 2 - 1).rev() {
        even = even.mul_add(square, V::of(series[2 * pair]));
        odd = odd.mul_add(square, V::of(series[2 * pair + 1]));
    }
    odd.mul_add(x, even)
}

/// For positive finite `x`. Zero and subnormals count as about the least normal number.
#[inline(always)]
pub fn log2<V: Vector>(x: V) -> V {
    let (exponent, significand) = x.split_exponent();
    let s = (significand - V::of(1.0)) / (significand + V::of(1.0));
    let terms = if size_of::<V::Scalar>() == 8 { 10 } else { 4 };
    let exponent = exponent - V::of(V::Scalar::EXPONENT_BIAS.into());
    s.mul_add(polynomial(s * s, &LOG2_SERIES, terms), exponent)
}

/// For `x` whose result does not overflow. Results too small to be normal are zero.
#[inline(always)]
pub fn exp2<V: Vector>(x: V) -> V {
    let bias = f64::from(V::Scalar::EXPONENT_BIAS);
    let x = x.max(V::of(-bias));
    // Adding this rounds to a whole number and leaves it, biased, in the low bits.
    let rounder = V::of((1_u64 << V::Scalar::MANTISSA_BITS) as f64 + bias);
    let rounded = x + rounder;
    let terms = if size_of::<V::Scalar>() == 8 { 14 } else { 8 };
    polynomial(x - (rounded - rounder), &EXP2_SERIES, terms) * rounded.low_bits_as_exponent()
}

/// Separate sums let the compiler vectorise what it may not reorder.
#[inline(always)]
pub fn dot<T: Real>(one: &[T], other: &[T]) -> T {
    let ((ones, one_rest), (others, other_rest)) = (one.as_chunks::<16>(), other.as_chunks::<16>());
    let mut sums = [T::zero(); 16];
    for (one, other) in ones.iter().zip(others) {
        for lane in 0..16 {
            sums[lane] = sums[lane] + one[lane] * other[lane];
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] = sums[lane] + sums[lane + half];
        }
    }
    one_rest.iter().zip(other_rest).fold(sums[0], |sum, (&one, &other)| sum + one * other)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::simd::with_vector;

    /// `function` of a vector that holds `x` in every lane.
    fn apply<V: Vector>(function: fn(V) -> V, x: f64) -> f64 {
        V::vectorize(|| function(V::of(x))).lanes()[V::LANES - 1].wide()
    }

    fn check_whole_range<V: Vector>(epsilon: f64) {
        let bias = V::Scalar::EXPONENT_BIAS;
        for exponent in 1 - bias..bias {
            assert_eq!(apply::<V>(log2, 2_f64.powi(exponent)), f64::from(exponent));
            assert_eq!(apply::<V>(exp2, exponent.into()), 2_f64.powi(exponent));
            // The range reductions switch at √2 and at a half.
            for fraction in [1e-6, 0.25, 0.499_999, 0.5, 0.500_001, 0.999_999] {
                let power = V::Scalar::of(f64::from(exponent) + fraction).wide();
                let x = V::Scalar::of(power.exp2()).wide();
                assert!((apply::<V>(exp2, power) / power.exp2() - 1.0).abs() <= 4.0 * epsilon);
                assert!((apply::<V>(log2, x) - x.log2()).abs() <= 4.0 * epsilon * x.log2().abs());
            }
        }
    }

    #[test]
    fn log2_and_exp2_are_accurate_from_the_least_normal_float_to_the_greatest() {
        with_vector!(F64, |V| check_whole_range::<V>(f64::EPSILON));
        with_vector!(F32, |V| check_whole_range::<V>(f32::EPSILON.into()));
    }

    fn check_underflow<V: Vector>() {
        let bias = f64::from(V::Scalar::EXPONENT_BIAS);
        for power in [-bias, -bias - 0.7, -1e30, f64::NEG_INFINITY] {
            assert_eq!(apply::<V>(exp2, power), 0.0);
        }
        for x in [0.0, (-bias - 10.0).exp2()] {
            assert!((apply::<V>(log2, x) + bias).abs() <= 1.0);
        }
    }

    #[test]
    fn underflow_gives_zero_and_the_logarithm_of_zero_is_finite() {
        with_vector!(F64, |V| check_underflow::<V>());
        with_vector!(F32, |V| check_underflow::<V>());
    }
}

//! What wasm's four float lanes lack.

use core::arch::wasm32::*;

pub const LANES: usize = 4;
pub const ZERO: v128 = f32x4(0.0, 0.0, 0.0, 0.0);

/// `a × b + c`
#[inline(always)]
pub fn multiply_add(a: v128, b: v128, c: v128) -> v128 {
    #[cfg(target_feature = "relaxed-simd")]
    return f32x4_relaxed_madd(a, b, c);
    #[cfg(not(target_feature = "relaxed-simd"))]
    f32x4_add(f32x4_mul(a, b), c)
}

/// Keeps a loop a loop. Unrolled, all its loads come first, and the engine spills them.
#[inline(always)]
pub fn opaque_len(len: usize) -> usize {
    core::hint::black_box(len).min(len)
}

/// The first four of `values`, wherever they start.
#[inline(always)]
pub fn load(values: &[f32]) -> v128 {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..LANES]))
}

/// Combines the lanes, and puts the result in each of them.
#[inline(always)]
pub fn across(vector: v128, combine: impl Fn(v128, v128) -> v128) -> v128 {
    let pairs = combine(vector, i32x4_shuffle::<2, 3, 0, 1>(vector, vector));
    combine(pairs, i32x4_shuffle::<1, 0, 3, 2>(pairs, pairs))
}

/// The sum of each vector's lanes.
#[inline(always)]
pub fn sums([a, b, c, d]: [v128; LANES]) -> v128 {
    let halve =
        |a, b| f32x4_add(i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<2, 6, 3, 7>(a, b));
    let (low, high) = (halve(a, b), halve(c, d));
    f32x4_add(i64x2_shuffle::<0, 2>(low, high), i64x2_shuffle::<1, 3>(low, high))
}

/// Adding this rounds a small float to an integer, which then stands in the low bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// `eˣ` to about 4e-6. It is exactly 0 below -50, where denormals would slow what follows.
#[inline(always)]
pub fn exp(x: v128) -> v128 {
    // Taylor's series for 2ᶠ, highest power first.
    const SERIES: [f32; 5] =
        [0.009_618_129, 0.055_504_11, 0.240_226_5, core::f32::consts::LN_2, 1.0];
    let power = f32x4_mul(f32x4_pmin(x, f32x4_splat(80.0)), f32x4_splat(core::f32::consts::LOG2_E));
    let rounded = f32x4_add(power, f32x4_splat(ROUNDER));
    let fraction = f32x4_sub(power, f32x4_sub(rounded, f32x4_splat(ROUNDER)));
    let term = |sum, factor| multiply_add(sum, fraction, f32x4_splat(factor));
    let series = SERIES.into_iter().fold(f32x4_splat(0.001_333_355_8), term);
    v128_andnot(i32x4_add(series, i32x4_shl(rounded, 23)), f32x4_lt(x, f32x4_splat(-50.0)))
}

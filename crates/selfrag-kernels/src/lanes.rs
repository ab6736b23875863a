//! What wasm's four float lanes lack.

use core::{arch::wasm32::*, hint::black_box};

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
    black_box(len).min(len)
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

/// Each vector's first lane, then each one's second, and so on.
#[inline(always)]
pub fn transpose([a, b, c, d]: [v128; LANES]) -> [v128; LANES] {
    let weave = |a, b| [i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<2, 6, 3, 7>(a, b)];
    let join = |a, b| [i64x2_shuffle::<0, 2>(a, b), i64x2_shuffle::<1, 3>(a, b)];
    let ([low, high], [other_low, other_high]) = (weave(a, b), weave(c, d));
    bytemuck::cast([join(low, other_low), join(high, other_high)])
}

/// Adding this rounds a small float to an integer, which then stands in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// Rounds `values × factor` to integers.
pub struct Rounder(v128);

impl Rounder {
    #[inline(always)]
    pub fn new() -> Self {
        Self(black_box(f32x4_splat(ROUNDER)))
    }

    #[inline(always)]
    pub fn round(&self, values: v128, factor: v128) -> v128 {
        i32x4_sub(multiply_add(values, factor, self.0), self.0)
    }
}

/// The constants of `eˣ`. An engine builds a constant anew at each use, in three instructions, but
/// keeps an unknown in a register.
pub struct Exp([v128; 9]);

impl Exp {
    #[inline(always)]
    pub fn new() -> Self {
        use core::f32::consts::{LN_2, LOG2_E};
        // After the first three, Taylor's series for 2ᶠ, highest power first.
        static CONSTANTS: [f32; 9] = [
            -50.0,
            LOG2_E,
            ROUNDER,
            0.001_333_355_8,
            0.009_618_129,
            0.055_504_11,
            0.240_226_5,
            LN_2,
            1.0,
        ];
        Self(black_box(&CONSTANTS).map(|constant| f32x4_splat(constant)))
    }

    /// To about 4e-6, up to 80. It is exactly 0 below -50, where denormals would slow what follows.
    #[inline(always)]
    pub fn of(&self, x: v128) -> v128 {
        let [least, log2_e, rounder, highest, ref terms @ ..] = self.0;
        let power = f32x4_mul(x, log2_e);
        let rounded = f32x4_add(power, rounder);
        let fraction = f32x4_sub(power, f32x4_sub(rounded, rounder));
        let series = terms.iter().fold(highest, |sum, &term| multiply_add(sum, fraction, term));
        v128_andnot(i32x4_add(series, i32x4_shl(rounded, 23)), f32x4_lt(x, least))
    }
}

//! The inner step: four activations times four weights of four columns. All ways are exact.

use core::arch::wasm32::*;

use crate::activations::RowGroup;
pub use engine::*;

// A half of a group is the first two of each four values, or the last two. Scales are chosen so
// that no half, as a vector, is longer than these. Rounding adds at most 3, so by Cauchy-Schwarz
// the dot product of two halves is at most 152 × 215, which 16 bits hold.
pub const WEIGHT_LENGTH: f32 = 149.0;
pub const ACTIVATION_LENGTH: f32 = 212.0;

/// Four activations, as one word for each pass.
pub type Quad = [u32; PASSES];

pub trait Dot {
    fn new() -> Self;

    #[inline(always)]
    fn start(&self, row: &RowGroup) -> v128 {
        i32x4_splat(row.correction)
    }

    /// The weights that a pass multiplies by.
    #[inline(always)]
    fn unpack(&self, weights: v128, _pass: usize) -> v128 {
        weights
    }

    /// Adds each column's dot product to its lane of `sums`.
    fn add(&self, sums: v128, activations: v128, weights: v128) -> v128;

    /// Each column's sum, in 32 bits.
    #[inline(always)]
    fn finish(&self, sums: v128) -> v128 {
        sums
    }
}

#[cfg(not(target_feature = "relaxed-simd"))]
mod engine {
    use super::*;

    /// The first and third of each four, in 16 bits; then the second and fourth. Both in one
    /// pass would need more registers than x86 has.
    pub const PASSES: usize = 2;

    #[inline(always)]
    pub fn quads(low: v128, high: v128) -> [v128; 2] {
        [low, high].map(|eight| i16x8_shuffle::<0, 2, 1, 3, 4, 6, 5, 7>(eight, eight))
    }

    /// Plain SIMD multiplies only 16-bit integers.
    pub struct Widened(v128);

    impl Dot for Widened {
        fn new() -> Self {
            // An engine builds a constant anew at each use, but keeps an unknown in a register.
            Self(core::hint::black_box(u16x8_splat(0xff)))
        }

        #[inline(always)]
        fn unpack(&self, weights: v128, pass: usize) -> v128 {
            if pass == 0 { v128_and(weights, self.0) } else { u16x8_shr(weights, 8) }
        }

        #[inline(always)]
        fn add(&self, sums: v128, activations: v128, weights: v128) -> v128 {
            i32x4_add(sums, i32x4_dot_i16x8(activations, weights))
        }
    }
}

#[cfg(target_feature = "relaxed-simd")]
mod engine {
    use super::*;

    pub const PASSES: usize = 1;

    #[inline(always)]
    pub fn quads(low: v128, high: v128) -> v128 {
        i8x16_narrow_i16x8(low, high)
    }

    /// One instruction on Arm, and on x86 with VNNI.
    pub struct Fused;

    impl Dot for Fused {
        fn new() -> Self {
            Self
        }

        #[inline(always)]
        fn add(&self, sums: v128, activations: v128, weights: v128) -> v128 {
            i32x4_relaxed_dot_i8x16_i7x16_add(activations, weights, sums)
        }
    }

    /// Half the multiplications of the engine's own expansion of the fused form, on other x86.
    /// The sums wrap on the way, because of the weights' offset, and end within 16 bits.
    pub struct Narrow;

    impl Dot for Narrow {
        fn new() -> Self {
            Self
        }

        #[inline(always)]
        fn start(&self, row: &RowGroup) -> v128 {
            u32x4_splat(row.half_corrections)
        }

        #[inline(always)]
        fn add(&self, sums: v128, activations: v128, weights: v128) -> v128 {
            i16x8_add(sums, i16x8_relaxed_dot_i8x16_i7x16(activations, weights))
        }

        #[inline(always)]
        fn finish(&self, sums: v128) -> v128 {
            i32x4_extadd_pairwise_i16x8(sums)
        }
    }
}

//! The inner step: four activations times four weights of four columns. All ways are exact.

use core::arch::wasm32::*;

use crate::activations::Correction;
pub use engine::*;

// A half of a group is the first two of each four values, or the last two. Scales are chosen so
// that no half, as a vector, is longer than these. Rounding adds at most 3, so by Cauchy-Schwarz
// the dot product of two halves is at most 152 × 215, which 16 bits hold.
pub const WEIGHT_LENGTH: f32 = 149.0;
pub const ACTIVATION_LENGTH: f32 = 212.0;

pub trait Dot {
    #[inline(always)]
    fn start(correction: &Correction) -> v128 {
        i32x4_splat(correction.whole)
    }

    /// Adds each column's dot product to its lane of `sums`.
    fn add(sums: v128, activations: v128, weights: v128) -> v128;

    /// Each column's sum, in 32 bits.
    #[inline(always)]
    fn finish(sums: v128) -> v128 {
        sums
    }
}

/// Plain SIMD multiplies only 16-bit integers.
pub struct Widened;

impl Dot for Widened {
    #[inline(always)]
    fn add(sums: v128, activations: v128, weights: v128) -> v128 {
        i32x4_add(sums, i32x4_dot_i16x8(activations, weights))
    }
}

#[cfg(not(target_feature = "relaxed-simd"))]
mod engine {
    use super::*;

    /// The first and third of each four, in 16 bits; then the second and fourth. Both in one
    /// pass would need more registers than x86 has.
    pub const PASSES: usize = 2;

    /// Sixteen activations, as four words for each pass.
    #[inline(always)]
    pub fn quads(low: v128, high: v128) -> [v128; PASSES] {
        let even = i16x8_shuffle::<0, 2, 4, 6, 8, 10, 12, 14>(low, high);
        [even, i16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(low, high)]
    }
}

#[cfg(target_feature = "relaxed-simd")]
mod engine {
    use super::*;

    pub const PASSES: usize = 1;

    #[inline(always)]
    pub fn quads(low: v128, high: v128) -> [v128; PASSES] {
        [i8x16_narrow_i16x8(low, high)]
    }

    /// One instruction on Arm, and on x86 with VNNI.
    pub struct Fused;

    impl Dot for Fused {
        #[inline(always)]
        fn add(sums: v128, activations: v128, weights: v128) -> v128 {
            i32x4_relaxed_dot_i8x16_i7x16_add(activations, weights, sums)
        }
    }

    /// Half the multiplications of the engine's own expansion of the fused form, on other x86.
    /// The sums wrap on the way, because of the weights' offset, and end within 16 bits.
    pub struct Narrow;

    impl Dot for Narrow {
        #[inline(always)]
        fn start(correction: &Correction) -> v128 {
            u32x4_splat(correction.halves)
        }

        #[inline(always)]
        fn add(sums: v128, activations: v128, weights: v128) -> v128 {
            i16x8_add(sums, i16x8_relaxed_dot_i8x16_i7x16(activations, weights))
        }

        #[inline(always)]
        fn finish(sums: v128) -> v128 {
            i32x4_extadd_pairwise_i16x8(sums)
        }
    }
}

//! The inner step: four activations times four weights of four columns. All ways are exact.

use std::arch::wasm32::*;

pub use engine::*;

/// Four activations, as one word for each pass.
pub type Quad = [u32; PASSES];

pub trait Dot {
    fn new() -> Self;

    /// The weights that a pass multiplies by.
    #[inline(always)]
    fn unpack(&self, weights: v128, _pass: usize) -> v128 {
        weights
    }

    /// Adds each column's dot product to its lane of `sums`.
    fn add(&self, sums: v128, activations: v128, weights: v128) -> v128;
}

#[cfg(not(feature = "relaxed-simd"))]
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
            Self(std::hint::black_box(u16x8_splat(0xff)))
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

#[cfg(feature = "relaxed-simd")]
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

    /// Faster than the engine's own expansion of the fused form, on other x86.
    pub struct Split(v128);

    impl Dot for Split {
        fn new() -> Self {
            // An engine builds a constant anew at each use, but keeps an unknown in a register.
            Self(std::hint::black_box(i16x8_splat(1)))
        }

        #[inline(always)]
        fn add(&self, sums: v128, activations: v128, weights: v128) -> v128 {
            let pairs = i16x8_relaxed_dot_i8x16_i7x16(activations, weights);
            i32x4_add(sums, i32x4_dot_i16x8(pairs, self.0))
        }
    }
}

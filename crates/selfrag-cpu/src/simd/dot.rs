//! The inner step: four activations times four weights of four columns. All ways are exact.

use std::arch::wasm32::*;

pub use engine::*;

pub trait Dot {
    fn new() -> Self;
    /// Adds each column's dot product to its lane of `sums`.
    fn add(&self, sums: v128, activations: &Quad, weights: v128) -> v128;
}

#[cfg(not(feature = "relaxed-simd"))]
mod engine {
    use super::*;

    /// Four activations in 16 bits: the first and third, then the second and fourth.
    pub type Quad = [u32; 2];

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
        fn add(&self, sums: v128, [even, odd]: &Quad, weights: v128) -> v128 {
            let even = i32x4_dot_i16x8(u32x4_splat(*even), v128_and(weights, self.0));
            let odd = i32x4_dot_i16x8(u32x4_splat(*odd), u16x8_shr(weights, 8));
            i32x4_add(sums, i32x4_add(even, odd))
        }
    }
}

#[cfg(feature = "relaxed-simd")]
mod engine {
    use super::*;

    /// Four activations in 8 bits.
    pub type Quad = u32;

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
        fn add(&self, sums: v128, activations: &Quad, weights: v128) -> v128 {
            i32x4_relaxed_dot_i8x16_i7x16_add(u32x4_splat(*activations), weights, sums)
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
        fn add(&self, sums: v128, activations: &Quad, weights: v128) -> v128 {
            let pairs = i16x8_relaxed_dot_i8x16_i7x16(u32x4_splat(*activations), weights);
            i32x4_add(sums, i32x4_dot_i16x8(pairs, self.0))
        }
    }
}

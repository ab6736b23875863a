//! Weights in the order in which the kernel reads them.
//!
//! A vector holds four neighbouring weights of four columns, so that each lane of a product belongs
//! to one column and no sum runs across lanes. Relaxed SIMD's dot product wants one operand in
//! 0..=127, so every weight has an offset added.

use core::{arch::wasm32::*, hint::black_box};

use bytemuck::{Pod, Zeroable};

use crate::{
    dot::PASSES,
    lanes::{LANES, opaque_len},
};

/// The activations of a row that share a scale.
pub const GROUP: usize = 64;
pub const QUADS: usize = GROUP / 4;
/// The vectors across a panel.
pub const PANEL: usize = 2;
pub const COLUMNS: usize = PANEL * LANES;
/// The most that any four-bit values can be multiplied by and stay within `WEIGHT_LENGTH`.
const SPREAD: f32 = 3.0;

/// One vector for each half of a panel's columns.
pub type Across = [v128; PANEL];

/// One group of each of a panel's columns.
pub trait Group: Sync {
    /// The scales that a column has in it.
    const BLOCKS: usize;

    fn quads(&self, block: usize, pass: usize) -> &[Across];
    fn scales(&self, block: usize) -> Across;
    /// What a pass multiplies by. `mask` is [`Self::mask`], which the caller keeps in a register.
    fn operand(stored: v128, block: usize, pass: usize, mask: v128) -> v128;
    fn mask() -> v128;
}

/// A [`Group`] as it is kept in memory.
pub trait Stored: Group + Sized {
    const OFFSET: i8;
    /// Whether [`Group::operand`] has work to do, which many rows had better share.
    const IS_PACKED: bool;

    /// The weights of some stored quads, a byte each, without the offset.
    fn bytes(stored: v128, block: usize) -> v128;
    fn unpack(&self, into: &mut Unpacked);
}

/// Q8_0, rounded to 7 bits under one scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EightBit {
    pub quads: [Across; QUADS],
    pub scales: Across,
}

/// Q4_0's very values. A group's first block is in the low half of each byte, and of each scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FourBit {
    pub quads: [Across; QUADS / 2],
    /// The upper 16 bits of each.
    pub scales: Across,
}

/// The operands of a stored group, made once for all the rows of a prompt.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Unpacked {
    quads: [[Across; QUADS]; PASSES],
    scales: Across,
}

impl Group for EightBit {
    const BLOCKS: usize = 1;

    #[inline(always)]
    fn quads(&self, _: usize, _: usize) -> &[Across] {
        &self.quads
    }

    #[inline(always)]
    fn scales(&self, _: usize) -> Across {
        self.scales
    }

    #[inline(always)]
    fn operand(stored: v128, _: usize, pass: usize, mask: v128) -> v128 {
        match (PASSES, pass) {
            (1, _) => stored,
            (_, 0) => v128_and(stored, mask),
            _ => u16x8_shr(stored, 8),
        }
    }

    #[inline(always)]
    fn mask() -> v128 {
        // An engine builds a constant anew at each use, but keeps an unknown in a register.
        if PASSES == 1 { u16x8_splat(0) } else { black_box(u16x8_splat(0xff)) }
    }
}

impl Stored for EightBit {
    const OFFSET: i8 = 64;
    const IS_PACKED: bool = PASSES > 1;

    #[inline(always)]
    fn bytes(stored: v128, _: usize) -> v128 {
        i8x16_sub(stored, i8x16_splat(Self::OFFSET))
    }

    #[inline(never)]
    fn unpack(&self, into: &mut Unpacked) {
        let mask = Self::mask();
        for (pass, quads) in into.quads.iter_mut().enumerate() {
            for (quad, stored) in quads.iter_mut().zip(&self.quads[..opaque_len(QUADS)]) {
                *quad = stored.map(|stored| Self::operand(stored, 0, pass, mask));
            }
        }
        into.scales = self.scales;
    }
}

impl Group for FourBit {
    const BLOCKS: usize = 2;

    #[inline(always)]
    fn quads(&self, _: usize, _: usize) -> &[Across] {
        &self.quads
    }

    #[inline(always)]
    fn scales(&self, block: usize) -> Across {
        self.scales.map(|both| u32x4_shl(u32x4_shr(both, 16 * block as u32), 16))
    }

    #[inline(always)]
    fn operand(stored: v128, block: usize, pass: usize, mask: v128) -> v128 {
        v128_and(u16x8_shr(stored, (4 * block + 8 * pass) as u32), mask)
    }

    #[inline(always)]
    fn mask() -> v128 {
        black_box(u16x8_splat(if PASSES == 1 { 0x0f0f } else { 0x000f }))
    }
}

impl Stored for FourBit {
    const OFFSET: i8 = 8;
    const IS_PACKED: bool = true;

    #[inline(always)]
    fn bytes(stored: v128, block: usize) -> v128 {
        let values = v128_and(u16x8_shr(stored, 4 * block as u32), u8x16_splat(0x0f));
        i8x16_sub(values, i8x16_splat(Self::OFFSET))
    }

    /// Both blocks go under one scale, as those of [`EightBit`] are, since applying a scale costs
    /// a sixth of a group's products. The block with the larger scale stays exact.
    #[inline(never)]
    fn unpack(&self, into: &mut Unpacked) {
        let nibble = black_box(u16x8_splat(0x000f));
        for vector in 0..PANEL {
            let scales = [0, 1].map(|block| self.scales(block)[vector]);
            let largest = f32x4_pmax(f32x4_abs(scales[0]), f32x4_abs(scales[1]));
            let scale = f32x4_div(largest, f32x4_splat(SPREAD));
            into.scales[vector] = scale;
            for (block, own_scale) in scales.into_iter().enumerate() {
                // In 256ths. A group of zeros gives NaN here, which converts to 0.
                let ratios = f32x4_mul(f32x4_div(own_scale, scale), f32x4_splat(256.0));
                let ratios = i32x4_trunc_sat_f32x4(f32x4_nearest(ratios));
                let ratios = i16x8_shuffle::<0, 0, 2, 2, 4, 4, 6, 6>(ratios, ratios);
                let offset = i16x8_splat(256 * i16::from(EightBit::OFFSET) + 128);
                let start = i16x8_sub(offset, i16x8_mul(ratios, i16x8_splat(Self::OFFSET.into())));
                for (quad, stored) in self.quads[..opaque_len(QUADS / 2)].iter().enumerate() {
                    let [even, odd] = [0, 8].map(|byte| {
                        let values = u16x8_shr(stored[vector], 4 * block as u32 + byte);
                        u16x8_shr(i16x8_add(i16x8_mul(v128_and(values, nibble), ratios), start), 8)
                    });
                    let passes = match PASSES {
                        1 => [v128_or(even, u16x8_shl(odd, 8)); 2],
                        _ => [even, odd],
                    };
                    for (quads, operand) in into.quads.iter_mut().zip(passes) {
                        quads[block * QUADS / 2 + quad][vector] = operand;
                    }
                }
            }
        }
    }
}

impl Group for Unpacked {
    const BLOCKS: usize = 1;

    #[inline(always)]
    fn quads(&self, _: usize, pass: usize) -> &[Across] {
        &self.quads[pass]
    }

    #[inline(always)]
    fn scales(&self, _: usize) -> Across {
        self.scales
    }

    #[inline(always)]
    fn operand(stored: v128, _: usize, _: usize, _: v128) -> v128 {
        stored
    }

    #[inline(always)]
    fn mask() -> v128 {
        u16x8_splat(0)
    }
}

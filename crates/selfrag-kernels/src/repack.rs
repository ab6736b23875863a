//! From a GGUF file's blocks to the kernel's order, four columns at a time.

use core::{arch::wasm32::*, array::from_fn};

use bytemuck::{cast, pod_read_unaligned};

use crate::{
    dot::WEIGHT_LENGTH,
    lanes::{LANES, ZERO, transpose},
    weights::{EightBit, FourBit, PANEL, QUADS, Stored},
};

/// GGUF's Q8_0 or Q4_0: 32 weights in so many bytes.
#[repr(C)]
pub struct Block<const BYTES: usize> {
    scale: [u8; 2],
    values: [u8; BYTES],
}

pub trait Repacked: Send {
    /// One group of one column.
    type Blocks: Sync;

    /// Takes in the columns of one of the vectors across.
    fn set(&mut self, vector: usize, columns: [&Self::Blocks; LANES]);
}

/// `blocks` starts with the panel's columns, one after another.
#[inline(never)]
pub fn fill_panel<G: Repacked>(blocks: &[G::Blocks], panel: &mut [G]) {
    let groups = panel.len();
    for (index, group) in panel.iter_mut().enumerate() {
        for vector in 0..PANEL {
            group.set(vector, from_fn(|lane| &blocks[(vector * LANES + lane) * groups + index]));
        }
    }
}

impl Repacked for EightBit {
    type Blocks = [Block<32>; 2];

    fn set(&mut self, vector: usize, columns: [&Self::Blocks; LANES]) {
        let scales = [scales(columns, 0), scales(columns, 1)];
        // The squared length of each column's halves, as `dot.rs` defines them.
        let mut squares = [ZERO; 2];
        for (block, quads) in self.quads.chunks_exact_mut(QUADS / 2).enumerate() {
            let mut sums = [ZERO; 2];
            for (part, quads) in quads.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                for (quad, values) in quads.iter_mut().zip(transposed(columns, block, part)) {
                    quad[vector] = values;
                    for (sum, wide) in sums.iter_mut().zip(widened(values)) {
                        *sum = i32x4_add(*sum, i32x4_dot_i16x8(wide, wide));
                    }
                }
            }
            let [low, high] = sums.map(|sums| f32x4_convert_i32x4(sums));
            let halves =
                [i32x4_shuffle::<0, 2, 4, 6>(low, high), i32x4_shuffle::<1, 3, 5, 7>(low, high)];
            for (total, sum) in squares.iter_mut().zip(halves) {
                *total = f32x4_add(*total, f32x4_mul(sum, f32x4_mul(scales[block], scales[block])));
            }
        }
        let length = f32x4_sqrt(f32x4_pmax(squares[0], squares[1]));
        let largest = f32x4_pmax(f32x4_abs(scales[0]), f32x4_abs(scales[1]));
        let scale = f32x4_pmax(
            f32x4_div(f32x4_mul(largest, f32x4_splat(127.0)), f32x4_splat(63.0)),
            f32x4_div(length, f32x4_splat(WEIGHT_LENGTH)),
        );
        self.scales[vector] = scale;

        for (quads, own_scale) in self.quads.chunks_exact_mut(QUADS / 2).zip(scales) {
            // A group of zeros gives NaN here, which converts to 0.
            let ratios =
                i32x4_trunc_sat_f32x4(f32x4_mul(f32x4_div(own_scale, scale), f32x4_splat(32768.0)));
            let low_ratios = i16x8_shuffle::<0, 0, 0, 0, 2, 2, 2, 2>(ratios, ratios);
            let high_ratios = i16x8_shuffle::<4, 4, 4, 4, 6, 6, 6, 6>(ratios, ratios);
            for quad in quads {
                let [low, high] = widened(quad[vector]);
                let (low, high) =
                    (i16x8_q15mulr_sat(low, low_ratios), i16x8_q15mulr_sat(high, high_ratios));
                quad[vector] = i8x16_add(i8x16_narrow_i16x8(low, high), i8x16_splat(Self::OFFSET));
            }
        }
    }
}

impl Repacked for FourBit {
    type Blocks = [Block<16>; 2];

    fn set(&mut self, vector: usize, columns: [&Self::Blocks; LANES]) {
        let [first, second] = [0, 1]
            .map(|block| u32x4_shr(u32x4_add(scales(columns, block), u32x4_splat(0x8000)), 16));
        self.scales[vector] = v128_or(first, u32x4_shl(second, 16));
        // In the file a byte holds two weights of one block, 16 apart.
        let pairs = transposed(columns, 0, 0).into_iter().zip(transposed(columns, 1, 0));
        for (quad, (first, second)) in pairs.enumerate() {
            let low = u8x16_splat(0x0f);
            self.quads[quad][vector] = v128_bitselect(first, u16x8_shl(second, 4), low);
            self.quads[quad + 4][vector] = v128_bitselect(u16x8_shr(first, 4), second, low);
        }
    }
}

/// Sixteen bytes of a block of each column, as four vectors with a quad of each.
#[inline(always)]
fn transposed<const BYTES: usize>(
    columns: [&[Block<BYTES>; 2]; LANES],
    block: usize,
    part: usize,
) -> [v128; 4] {
    transpose(columns.map(|blocks| pod_read_unaligned(&blocks[block].values[16 * part..][..16])))
}

#[inline(always)]
fn widened(bytes: v128) -> [v128; 2] {
    [i16x8_extend_low_i8x16(bytes), i16x8_extend_high_i8x16(bytes)]
}

/// An f16's exponent and fraction, moved to an f32's places, are too small by 2¹¹².
#[inline(always)]
fn scales<const BYTES: usize>(columns: [&[Block<BYTES>; 2]; LANES], block: usize) -> v128 {
    let halves = cast(columns.map(|blocks| i32::from(i16::from_le_bytes(blocks[block].scale))));
    let moved = v128_and(i32x4_shl(halves, 13), u32x4_splat(0x8fff_e000));
    f32x4_mul(moved, u32x4_splat((127 + 112) << 23))
}

//! Weights in the order in which the kernel reads them.
//!
//! Relaxed SIMD's dot product wants one operand in 0..=127, so a weight is rounded to 7 bits and
//! stored with [`OFFSET`] added. A vector holds four neighbouring weights of four columns, so that
//! each lane of a product belongs to one column and no sum runs across lanes.

use core::arch::wasm32::*;

use bytemuck::{Pod, Zeroable, cast, cast_mut};

use crate::{
    dot::WEIGHT_LENGTH,
    lanes::{LANES, ZERO, across},
};

/// The weights of a column, and the activations of a row, that share a scale.
pub const GROUP: usize = 64;
pub const QUADS: usize = GROUP / 4;
/// The vectors across a panel.
pub const PANEL: usize = 2;
pub const COLUMNS: usize = PANEL * LANES;
pub const OFFSET: i8 = 64;

/// GGUF's Q8_0.
#[repr(C)]
pub struct Block {
    scale: [u8; 2],
    values: [i8; Block::LEN],
}

impl Block {
    pub const LEN: usize = 32;

    fn widened(&self) -> [v128; 4] {
        let [first, second] = cast::<_, [v128; 2]>(self.values);
        let halves = |it| [i16x8_extend_low_i8x16(it), i16x8_extend_high_i8x16(it)];
        cast([halves(first), halves(second)])
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PanelGroup {
    pub quads: [[v128; PANEL]; QUADS],
    pub scales: [v128; PANEL],
}

/// `blocks` holds the panel's columns, one after another.
#[inline(never)]
pub fn fill_panel(blocks: &[Block], panel: &mut [PanelGroup]) {
    for (column, blocks) in blocks.as_chunks().0.chunks_exact(panel.len()).enumerate() {
        panel.iter_mut().zip(blocks).for_each(|(group, blocks)| group.set(column, blocks));
    }
}

impl PanelGroup {
    fn set(&mut self, column: usize, blocks: &[Block; GROUP / Block::LEN]) {
        let scales = blocks.each_ref().map(|it| half::f16::from_le_bytes(it.scale).to_f32());
        let values = blocks.each_ref().map(Block::widened);
        let squares = values.iter().zip(scales).fold(ZERO, |total, (values, scale)| {
            let sum = values.iter().fold(ZERO, |sum, &it| i32x4_add(sum, i32x4_dot_i16x8(it, it)));
            f32x4_add(total, f32x4_mul(f32x4_convert_i32x4(sum), f32x4_splat(scale * scale)))
        });
        let halves = f32x4_add(squares, i32x4_shuffle::<2, 3, 0, 1>(squares, squares));
        let length = f32x4_extract_lane::<0>(f32x4_sqrt(across(halves, |a, b| f32x4_pmax(a, b))));
        let largest = scales[0].abs().max(scales[1].abs()) * 127.0;
        let scale = (largest / 63.0).max(length / WEIGHT_LENGTH);

        cast_mut::<_, [f32; COLUMNS]>(&mut self.scales)[column] = scale;
        let quads: &mut [[u32; COLUMNS]; QUADS] = cast_mut(&mut self.quads);
        let mut quads = quads.iter_mut();
        for (values, own_scale) in values.iter().zip(scales) {
            // A group of zeros gives NaN here, which converts to 0.
            let ratio = i16x8_splat((own_scale / scale * 32768.0) as i16);
            for pair in values.as_chunks::<2>().0 {
                let [low, high] = pair.map(|it| i16x8_q15mulr_sat(it, ratio));
                let stored = i8x16_add(i8x16_narrow_i16x8(low, high), i8x16_splat(OFFSET));
                for (quad, into) in cast::<_, [u32; 4]>(stored).into_iter().zip(&mut quads) {
                    into[column] = quad;
                }
            }
        }
    }
}

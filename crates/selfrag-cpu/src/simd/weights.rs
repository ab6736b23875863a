//! Weights in the order in which the kernel reads them.
//!
//! Relaxed SIMD's dot product wants one operand in 0..=127, so a weight is rounded to 7 bits and
//! stored with [`OFFSET`] added. A vector holds four neighbouring weights of four columns, so that
//! each lane of a product belongs to one column and no sum runs across lanes.

use std::arch::wasm32::*;

use bytemuck::{Pod, Zeroable, cast, cast_mut};
use selfrag_model::{Block, Quantized};

use super::lanes::LANES;

/// The weights of a column, and the activations of a row, that share a scale.
pub const GROUP: usize = 64;
pub const QUADS: usize = GROUP / 4;
/// The vectors across a panel.
pub const PANEL: usize = 2;
pub const OFFSET: i8 = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PanelGroup {
    pub quads: [[v128; PANEL]; QUADS],
    pub scales: [v128; PANEL],
}

/// A matrix, as panels of eight columns.
pub struct Panels {
    pub(super) width: usize,
    pub(super) columns: usize,
    groups: Vec<PanelGroup>,
}

impl Panels {
    pub(super) fn new(weights: Quantized<'_>) -> Self {
        let (width, columns) = (weights.width, weights.rows());
        let mut groups: Vec<PanelGroup> =
            bytemuck::zeroed_vec(columns / (PANEL * LANES) * (width / GROUP));
        for (index, panel) in groups.chunks_exact_mut(width / GROUP).enumerate() {
            for column in 0..PANEL * LANES {
                let blocks = weights.row(index * PANEL * LANES + column);
                for (group, blocks) in panel.iter_mut().zip(blocks.as_chunks().0) {
                    group.set(column, blocks);
                }
            }
        }
        Self { width, columns, groups }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[PanelGroup]> {
        self.groups.chunks_exact(self.width / GROUP)
    }
}

impl PanelGroup {
    fn set(&mut self, column: usize, blocks: &[Block; GROUP / Block::LEN]) {
        let scales = blocks.each_ref().map(Block::scale);
        let scale = scales.iter().fold(0.0, |most, scale| scale.abs().max(most)) * 127.0 / 63.0;
        cast_mut::<_, [f32; PANEL * LANES]>(&mut self.scales)[column] = scale;
        let quads: &mut [[u32; PANEL * LANES]; QUADS] = cast_mut(&mut self.quads);
        let mut quads = quads.iter_mut();
        for (block, own_scale) in blocks.iter().zip(scales) {
            // A group of zeros gives NaN here, which converts to 0.
            let ratio = i16x8_splat((own_scale / scale * 32768.0) as i16);
            for values in cast::<_, [v128; 2]>(block.values) {
                let low = i16x8_q15mulr_sat(i16x8_extend_low_i8x16(values), ratio);
                let high = i16x8_q15mulr_sat(i16x8_extend_high_i8x16(values), ratio);
                let stored = i8x16_add(i8x16_narrow_i16x8(low, high), i8x16_splat(OFFSET));
                for (quad, into) in cast::<_, [u32; 4]>(stored).into_iter().zip(&mut quads) {
                    into[column] = quad;
                }
            }
        }
    }
}

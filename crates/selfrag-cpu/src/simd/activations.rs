//! A matmul's input, rounded to 8 bits.

use std::{arch::wasm32::*, ops::Range};

use bytemuck::{Pod, Zeroable, cast};

use super::{
    dot::{self, Quad},
    lanes::{LANES, ROUNDER, ZERO, across, multiply_add},
    weights::{GROUP, OFFSET, QUADS},
};

/// The rows of a register tile.
pub const TILE: usize = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RowGroup {
    pub quads: [Quad; QUADS],
    pub scale: f32,
    /// Takes back what the weights' offset adds to a dot product with this group.
    pub correction: i32,
}

#[derive(Default)]
pub struct Activations {
    /// By tile, and then by group.
    pub tiles: Vec<[RowGroup; TILE]>,
    /// The version, rows and width of the buffer that this was made from.
    source: (u64, Range<usize>, usize),
}

impl Activations {
    pub fn rows(&self) -> usize {
        self.source.1.len()
    }

    pub fn load(&mut self, version: u64, input: &[v128], rows: Range<usize>, width: usize) {
        let source = (version, rows.clone(), width);
        if source == self.source {
            return;
        }
        self.source = source;
        let groups = width / GROUP;
        let len = self.tiles.len().max(rows.len().div_ceil(TILE) * groups);
        self.tiles.resize(len, Zeroable::zeroed());
        for (index, row) in rows.enumerate() {
            let values = &input[row * width / LANES..][..width / LANES];
            quantize_row(values, &mut self.tiles[index / TILE * groups..], index % TILE);
        }
    }
}

#[inline(never)]
#[cfg_attr(feature = "relaxed-simd", target_feature(enable = "relaxed-simd"))]
fn quantize_row(values: &[v128], tile: &mut [[RowGroup; TILE]], row: usize) {
    for (values, groups) in values.as_chunks::<QUADS>().0.iter().zip(tile) {
        let group = &mut groups[row];
        let largest = values.iter().fold(ZERO, |most, &value| f32x4_pmax(most, f32x4_abs(value)));
        let largest = f32x4_extract_lane::<0>(across(largest, |a, b| f32x4_pmax(a, b)));
        group.scale = largest.max(1e-20) / 127.0;
        let (factor, rounder) = (f32x4_splat(group.scale.recip()), f32x4_splat(ROUNDER));
        let mut sum = ZERO;
        for (values, quads) in values.as_chunks::<4>().0.iter().zip(group.quads.as_chunks_mut().0) {
            let whole =
                values.map(|value| i32x4_sub(multiply_add(value, factor, rounder), rounder));
            sum = whole.into_iter().fold(sum, |sum, whole| i32x4_add(sum, whole));
            let [a, b, c, d] = whole;
            let narrow = dot::quads(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
            *quads = cast::<_, [Quad; 4]>(narrow);
        }
        let sum = i32x4_extract_lane::<0>(across(sum, |a, b| i32x4_add(a, b)));
        group.correction = -i32::from(OFFSET) * sum;
    }
}

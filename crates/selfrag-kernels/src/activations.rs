//! A matmul's input, rounded to 8 bits.

use core::arch::wasm32::*;

use bytemuck::cast;

use crate::{
    dot::{self, ACTIVATION_LENGTH, Quad},
    lanes::{ROUNDER, ZERO, across, multiply_add},
    weights::{OFFSET, QUADS},
};

/// The rows of a register tile.
pub const TILE: usize = 4;

/// One group of each of a tile's rows.
pub type Tile = [RowGroup; TILE];

#[repr(C)]
pub struct RowGroup {
    pub quads: [Quad; QUADS],
    pub scale: f32,
    /// Takes back what the weights' offset adds to a dot product with this group.
    pub correction: i32,
    /// The same for each half, in 16 bits each.
    pub half_corrections: u32,
}

#[inline(never)]
pub fn quantize_row(values: &[v128], tile: &mut [Tile], row: usize) {
    for (values, groups) in values.as_chunks::<QUADS>().0.iter().zip(tile) {
        let group = &mut groups[row];
        let largest = values.iter().fold(ZERO, |most, &value| f32x4_pmax(most, f32x4_abs(value)));
        let squares = values.iter().fold(ZERO, |sum, &value| multiply_add(value, value, sum));
        let halves = f32x4_add(squares, i32x4_shuffle::<1, 0, 3, 2>(squares, squares));
        let least_scales = f32x4_pmax(
            f32x4_mul(largest, f32x4_splat(1.0 / 127.0)),
            f32x4_mul(f32x4_sqrt(halves), f32x4_splat(1.0 / ACTIVATION_LENGTH)),
        );
        let scale = f32x4_pmax(across(least_scales, |a, b| f32x4_pmax(a, b)), f32x4_splat(1e-18));
        group.scale = f32x4_extract_lane::<0>(scale);

        let (factor, rounder) = (f32x4_div(f32x4_splat(1.0), scale), f32x4_splat(ROUNDER));
        let mut sum = ZERO;
        for (values, quads) in values.as_chunks::<4>().0.iter().zip(group.quads.as_chunks_mut().0) {
            let whole =
                values.map(|value| i32x4_sub(multiply_add(value, factor, rounder), rounder));
            sum = whole.into_iter().fold(sum, |sum, whole| i32x4_add(sum, whole));
            let [a, b, c, d] = whole;
            let narrow = dot::quads(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
            *quads = cast::<_, [Quad; 4]>(narrow);
        }
        let [a, b, c, d] = cast::<_, [i32; 4]>(sum).map(|sum| -i32::from(OFFSET) * sum);
        group.correction = a + b + c + d;
        group.half_corrections = cast([(a + b) as i16, (c + d) as i16]);
    }
}

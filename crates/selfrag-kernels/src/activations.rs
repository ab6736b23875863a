//! A matmul's input, rounded to 8 bits.

use core::arch::wasm32::*;

use bytemuck::cast;

use crate::{
    dot::{self, ACTIVATION_LENGTH, PASSES},
    lanes::{Rounder, ZERO, across, multiply_add},
    weights::{EightBit, FourBit, Group, QUADS, Stored},
};

/// The rows of a register tile.
pub const TILE: usize = 4;

/// One group of each of a tile's rows.
#[repr(C)]
pub struct Tile {
    /// Four activations make one word for each pass.
    pub quads: [[[u32; TILE]; QUADS]; PASSES],
    pub scales: [f32; TILE],
    /// For a group of eight-bit weights, and then for each block of four-bit ones.
    corrections: [[Correction; TILE]; 3],
}

/// Takes back what the weights' offset adds to a dot product.
#[repr(C)]
pub struct Correction {
    pub whole: i32,
    /// The same for each half, in 16 bits each.
    pub halves: u32,
}

impl Tile {
    /// For weights that have `blocks` scales in a group.
    #[inline(always)]
    pub fn corrections(&self, blocks: usize, block: usize) -> &[Correction; TILE] {
        &self.corrections[blocks - 1 + block]
    }
}

impl Correction {
    fn new([first, second]: [i32; 2], offset: i8) -> Self {
        let [first, second] = [first, second].map(|sum| -i32::from(offset) * sum);
        Self { whole: first + second, halves: cast([first as i16, second as i16]) }
    }
}

#[inline(never)]
pub fn quantize_row(values: &[v128], tiles: &mut [Tile], row: usize) {
    let rounder = Rounder::new();
    for (values, tile) in values.as_chunks::<QUADS>().0.iter().zip(tiles) {
        let largest = values.iter().fold(ZERO, |most, &value| f32x4_pmax(most, f32x4_abs(value)));
        let squares = values.iter().fold(ZERO, |sum, &value| multiply_add(value, value, sum));
        let halves = f32x4_add(squares, i32x4_shuffle::<1, 0, 3, 2>(squares, squares));
        let least_scales = f32x4_pmax(
            f32x4_mul(largest, f32x4_splat(1.0 / 127.0)),
            f32x4_mul(f32x4_sqrt(halves), f32x4_splat(1.0 / ACTIVATION_LENGTH)),
        );
        let scale = f32x4_pmax(across(least_scales, |a, b| f32x4_pmax(a, b)), f32x4_splat(1e-18));
        // The rows that a last tile lacks get a scale too, since a denormal there would be slow.
        tile.scales[row..].fill(f32x4_extract_lane::<0>(scale));

        let factor = f32x4_div(f32x4_splat(1.0), scale);
        let mut sums = [ZERO; FourBit::BLOCKS];
        for (index, values) in values.as_chunks::<4>().0.iter().enumerate() {
            let whole @ [a, b, c, d] = values.map(|value| rounder.round(value, factor));
            let sum = &mut sums[index / 2];
            *sum = whole.into_iter().fold(*sum, |sum, whole| i32x4_add(sum, whole));
            let passes = dot::quads(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
            for (words, quads) in passes.into_iter().zip(&mut tile.quads) {
                for (word, quad) in
                    cast::<_, [u32; 4]>(words).into_iter().zip(&mut quads[4 * index..])
                {
                    quad[row] = word;
                }
            }
        }
        let [first, second] = cast::<_, [[i32; 4]; 2]>(sums).map(|[a, b, c, d]| [a + b, c + d]);
        let both = [first[0] + second[0], first[1] + second[1]];
        tile.corrections[0][row] = Correction::new(both, EightBit::OFFSET);
        tile.corrections[1][row] = Correction::new(first, FourBit::OFFSET);
        tile.corrections[2][row] = Correction::new(second, FourBit::OFFSET);
    }
}

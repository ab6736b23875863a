//! A tile of four rows by eight columns takes 8 of x86's 16 vector registers.

use std::arch::wasm32::*;

use super::{
    activations::{Activations, RowGroup, TILE},
    dot::{self, Dot},
    lanes::{LANES, ZERO, multiply_add, opaque_len},
    weights::{GROUP, PANEL, PanelGroup, Panels, QUADS},
};

/// So many rows stay in the second-level cache while every panel passes through the first.
const BLOCK_ROWS: usize = 96;

pub struct Kernel {
    pub name: &'static str,
    pub multiply: fn(&Activations, &Panels, Target<'_>),
}

#[cfg(not(feature = "relaxed-simd"))]
pub const KERNELS: &[Kernel] = &[Kernel { name: "SIMD", multiply: multiply::<dot::Widened> }];

#[cfg(feature = "relaxed-simd")]
pub const KERNELS: &[Kernel] = &[
    Kernel { name: "relaxed SIMD, fused", multiply: multiply::<dot::Fused> },
    Kernel { name: "relaxed SIMD, split", multiply: multiply::<dot::Split> },
];

pub struct Target<'a> {
    pub rows: &'a mut [v128],
    pub bias: Option<&'a [v128]>,
    pub accumulate: bool,
}

fn multiply<D: Dot>(input: &Activations, matrix: &Panels, target: Target<'_>) {
    let (groups, stride) = (matrix.width / GROUP, matrix.columns / LANES);
    for first in (0..input.rows()).step_by(BLOCK_ROWS) {
        let end = input.rows().min(first + BLOCK_ROWS);
        for (index, panel) in matrix.iter().enumerate() {
            let column = index * PANEL;
            let bias = target.bias.map_or([ZERO; PANEL], |bias| [bias[column], bias[column + 1]]);
            for row in (first..end).step_by(TILE) {
                let tile = &input.tiles[row / TILE * groups..][..groups];
                let mut totals = [bias; TILE];
                match end - row {
                    1 => multiply_tile::<D, 1>(tile, panel, &mut totals),
                    2 => multiply_tile::<D, 2>(tile, panel, &mut totals),
                    3 => multiply_tile::<D, 3>(tile, panel, &mut totals),
                    _ => multiply_tile::<D, 4>(tile, panel, &mut totals),
                }
                for (row, totals) in (row..end).zip(totals) {
                    let output = &mut target.rows[row * stride + column..][..PANEL];
                    for (output, total) in output.iter_mut().zip(totals) {
                        *output = if target.accumulate { f32x4_add(*output, total) } else { total };
                    }
                }
            }
        }
    }
}

/// A function of its own, since an engine swaps in optimised code only between calls.
#[inline(never)]
#[cfg_attr(feature = "relaxed-simd", target_feature(enable = "relaxed-simd"))]
fn multiply_tile<D: Dot, const ROWS: usize>(
    tile: &[[RowGroup; TILE]],
    panel: &[PanelGroup],
    totals: &mut [[v128; PANEL]; TILE],
) {
    let dot = D::new();
    let quads = opaque_len(QUADS);
    for (rows, weights) in tile.iter().zip(panel) {
        let mut sums: [[v128; PANEL]; ROWS] =
            std::array::from_fn(|row| [i32x4_splat(rows[row].correction); PANEL]);
        for pass in 0..dot::PASSES {
            for quad in 0..quads {
                let weights = weights.quads[quad].map(|weights| dot.unpack(weights, pass));
                for (sums, row) in sums.iter_mut().zip(rows) {
                    let activations = u32x4_splat(row.quads[quad][pass]);
                    for (sum, weights) in sums.iter_mut().zip(weights) {
                        *sum = dot.add(*sum, activations, weights);
                    }
                }
            }
        }
        for ((sums, row), totals) in sums.into_iter().zip(rows).zip(&mut *totals) {
            for ((sum, scales), total) in sums.into_iter().zip(weights.scales).zip(totals) {
                let scales = f32x4_mul(scales, f32x4_splat(row.scale));
                *total = multiply_add(f32x4_convert_i32x4(sum), scales, *total);
            }
        }
    }
}

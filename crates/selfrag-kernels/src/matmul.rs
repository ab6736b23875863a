//! A tile of four rows by eight columns takes 8 of x86's 16 vector registers.

use core::{arch::wasm32::*, ops::Range};

use crate::{
    activations::{TILE, Tile},
    dot::{self, Dot},
    lanes::{LANES, ZERO, multiply_add, opaque_len},
    pool::Shared,
    weights::{PANEL, PanelGroup, QUADS},
};

/// So many rows stay in the second-level cache while every panel passes through the first.
const BLOCK_ROWS: usize = 96;

type Kernel = fn(&Product<'_>, Range<usize>);

#[cfg(not(target_feature = "relaxed-simd"))]
pub const KERNELS: &[Kernel] = &[multiply::<dot::Widened>];

#[cfg(target_feature = "relaxed-simd")]
pub const KERNELS: &[Kernel] = &[multiply::<dot::Fused>, multiply::<dot::Narrow>];

pub struct Product<'a> {
    /// By tile, and then by group.
    pub tiles: &'a [Tile],
    /// By panel, and then by group.
    pub matrix: &'a [PanelGroup],
    pub bias: Option<&'a [v128]>,
    pub output: Shared<'a, v128>,
    pub rows: usize,
    pub groups: usize,
    pub columns: usize,
    pub accumulate: bool,
}

fn multiply<D: Dot>(product: &Product<'_>, panels: Range<usize>) {
    let Product { tiles, matrix, bias, ref output, rows, groups, columns, accumulate } = *product;
    for first in (0..rows).step_by(BLOCK_ROWS) {
        let end = rows.min(first + BLOCK_ROWS);
        for index in panels.clone() {
            let (panel, column) = (&matrix[index * groups..][..groups], index * PANEL);
            let bias = bias.map_or([ZERO; PANEL], |bias| [bias[column], bias[column + 1]]);
            for row in (first..end).step_by(TILE) {
                let tile = &tiles[row / TILE * groups..][..groups];
                let mut totals = [bias; TILE];
                match end - row {
                    1 => multiply_tile::<D, 1>(tile, panel, &mut totals),
                    2 => multiply_tile::<D, 2>(tile, panel, &mut totals),
                    3 => multiply_tile::<D, 3>(tile, panel, &mut totals),
                    _ => multiply_tile::<D, 4>(tile, panel, &mut totals),
                }
                for (row, totals) in (row..end).zip(totals) {
                    // SAFETY: no other thread has this panel's columns.
                    let output = unsafe { output.part(row * (columns / LANES) + column, PANEL) };
                    for (output, total) in output.iter_mut().zip(totals) {
                        *output = if accumulate { f32x4_add(*output, total) } else { total };
                    }
                }
            }
        }
    }
}

/// A function of its own, since an engine swaps in optimised code only between calls.
#[inline(never)]
fn multiply_tile<D: Dot, const ROWS: usize>(
    tile: &[Tile],
    panel: &[PanelGroup],
    totals: &mut [[v128; PANEL]; TILE],
) {
    let dot = D::new();
    let quads = opaque_len(QUADS);
    for (rows, weights) in tile.iter().zip(panel) {
        let mut sums: [[v128; PANEL]; ROWS] =
            core::array::from_fn(|row| [dot.start(&rows[row]); PANEL]);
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
                *total = multiply_add(f32x4_convert_i32x4(dot.finish(sum)), scales, *total);
            }
        }
    }
}

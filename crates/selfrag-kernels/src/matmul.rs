//! A tile of four rows by eight columns takes 8 of x86's 16 vector registers.

use core::{arch::wasm32::*, array::from_fn, ops::Range};

use bytemuck::Zeroable;

use crate::{
    activations::{TILE, Tile},
    dot::{self, Dot},
    lanes::{LANES, ZERO, multiply_add, opaque_len},
    pool::Shared,
    weights::{Across, EightBit, FourBit, Group, PANEL, QUADS, Stored, Unpacked},
};

/// As `selfrag_model::MAX_BATCH`. More rows than this are a prompt, and may be summed in another way.
pub const MAX_BATCH: usize = 8;
/// So much of the input stays in the second-level cache while every panel passes through the first.
const BLOCK_BYTES: usize = 256 << 10;
/// So many unpacked groups stay in the first-level cache.
const SPAN: usize = 16;

type Kernel<G> = fn(&Product<'_>, &[G], Range<usize>);

const fn kernel<D: Dot>() -> (Kernel<EightBit>, Kernel<FourBit>) {
    (multiply::<D, EightBit>, multiply::<D, FourBit>)
}

#[cfg(not(target_feature = "relaxed-simd"))]
pub const KERNELS: &[(Kernel<EightBit>, Kernel<FourBit>)] = &[kernel::<dot::Widened>()];

#[cfg(target_feature = "relaxed-simd")]
pub const KERNELS: &[(Kernel<EightBit>, Kernel<FourBit>)] =
    &[kernel::<dot::Fused>(), kernel::<dot::Narrow>()];

pub struct Product<'a> {
    /// By tile, and then by group.
    pub tiles: &'a [Tile],
    pub bias: Option<&'a [v128]>,
    pub output: Shared<'a, v128>,
    pub rows: usize,
    pub groups: usize,
    pub columns: usize,
    pub accumulate: bool,
}

/// `matrix` is by panel, and then by group.
fn multiply<D: Dot, G: Stored>(product: &Product<'_>, matrix: &[G], panels: Range<usize>) {
    let Product { tiles, rows, groups, .. } = *product;
    let blocks = size_of_val(tiles).div_ceil(BLOCK_BYTES);
    let block_rows = rows.div_ceil(blocks).next_multiple_of(TILE);
    let mut unpacked = None;
    if G::IS_PACKED && rows > MAX_BATCH {
        unpacked = Some([Unpacked::zeroed(); SPAN]);
    }
    for first in (0..rows).step_by(block_rows) {
        let rows = first..rows.min(first + block_rows);
        for index in panels.clone() {
            let panel = &matrix[index * groups..][..groups];
            let Some(unpacked) = &mut unpacked else {
                let kernels = [
                    multiply_tile::<D, G, 1>,
                    multiply_tile::<D, G, 2>,
                    multiply_tile::<D, G, 3>,
                    multiply_tile::<D, G, TILE>,
                ];
                product.add(rows.clone(), index, 0, panel, &kernels);
                continue;
            };
            for (span, stored) in panel.chunks(SPAN).enumerate() {
                let unpacked = &mut unpacked[..stored.len()];
                stored.iter().zip(&mut *unpacked).for_each(|(group, into)| group.unpack(into));
                // A prompt is not worth kernels for its last few rows. Their results are dropped.
                let kernels = [multiply_tile::<D, Unpacked, TILE> as _; TILE];
                product.add(rows.clone(), index, span * SPAN, unpacked, &kernels);
            }
        }
    }
}

type TileKernel<G> = fn(&[Tile], &[G], &mut [Across; TILE]);

impl Product<'_> {
    /// Multiplies some rows by the groups of one panel from `first_group` on. There is a kernel for
    /// each number of rows in a tile.
    #[inline(never)]
    fn add<G: Group>(
        &self,
        rows: Range<usize>,
        panel: usize,
        first_group: usize,
        weights: &[G],
        kernels: &[TileKernel<G>; TILE],
    ) {
        let (column, accumulate) = (panel * PANEL, self.accumulate || first_group > 0);
        let bias = self.bias.filter(|_| first_group == 0);
        let bias = bias.map_or([ZERO; PANEL], |bias| [bias[column], bias[column + 1]]);
        for row in rows.clone().step_by(TILE) {
            let mut totals = [bias; TILE];
            let tiles = &self.tiles[row / TILE * self.groups + first_group..];
            kernels[TILE.min(rows.end - row) - 1](tiles, weights, &mut totals);
            for (row, totals) in (row..rows.end).zip(&totals) {
                // SAFETY: no other thread has this panel's columns.
                let output =
                    unsafe { self.output.part(row * (self.columns / LANES) + column, PANEL) };
                for (output, &total) in output.iter_mut().zip(totals) {
                    *output = if accumulate { f32x4_add(*output, total) } else { total };
                }
            }
        }
    }
}

/// A function of its own, since an engine swaps in optimised code only between calls.
#[inline(never)]
fn multiply_tile<D: Dot, G: Group, const ROWS: usize>(
    tiles: &[Tile],
    panel: &[G],
    totals: &mut [Across; TILE],
) {
    let (mask, quads) = (G::mask(), opaque_len(QUADS / G::BLOCKS));
    for (tile, group) in tiles.iter().zip(panel) {
        for block in 0..G::BLOCKS {
            let corrections = tile.corrections(G::BLOCKS, block);
            let mut sums: [Across; ROWS] = from_fn(|row| [D::start(&corrections[row]); PANEL]);
            for pass in 0..dot::PASSES {
                let words = &tile.quads[pass][block * QUADS / G::BLOCKS..][..quads];
                let operand = |stored| G::operand(stored, block, pass, mask);
                add_products::<D, ROWS>(&mut sums, words, group.quads(block, pass), operand);
            }
            let scales = group.scales(block);
            for ((sums, row_scale), totals) in sums.into_iter().zip(tile.scales).zip(&mut *totals) {
                for ((sum, scales), total) in sums.into_iter().zip(scales).zip(totals) {
                    let scales = f32x4_mul(scales, f32x4_splat(row_scale));
                    *total = multiply_add(f32x4_convert_i32x4(D::finish(sum)), scales, *total);
                }
            }
        }
    }
}

/// The innermost loop. It walks both slices by their pointers, which an index would not.
#[inline(always)]
pub fn add_products<D: Dot, const ROWS: usize>(
    sums: &mut [Across; ROWS],
    mut words: &[[u32; TILE]],
    panel: &[Across],
    operand: impl Fn(v128) -> v128,
) {
    let mut panel = &panel[..words.len()];
    while let ([rows, later_words @ ..], [stored, later @ ..]) = (words, panel) {
        let weights = stored.map(&operand);
        for (sums, &word) in sums.iter_mut().zip(rows) {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = D::add(*sum, u32x4_splat(word), weights);
            }
        }
        (words, panel) = (later_words, later);
    }
}

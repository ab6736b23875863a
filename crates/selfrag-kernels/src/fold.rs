//! A query times the key matrix, head by head: the product in the other direction from a matmul's.

use core::{arch::wasm32::*, array::from_fn};

use bytemuck::cast;

use crate::{
    lanes::{LANES, ZERO, multiply_add, opaque_len},
    pool,
    weights::{COLUMNS, GROUP, QUADS, Stored},
};

/// What widening a weight to a float costs, in multiplications.
const WEIGHT_COST: usize = 8;

/// Gives each head a row of `output`, as wide as the matrix.
pub fn fold<G: Stored>(query: &[f32], heads: usize, matrix: &[G], output: &mut [v128]) {
    let (size, groups) = (query.len() / heads, output.len() / heads / QUADS);
    pool::chunks(output, groups * QUADS, size * groups * GROUP * WEIGHT_COST, |head, output| {
        output.fill(ZERO);
        let panels = matrix.chunks_exact(groups).skip(head * size / COLUMNS);
        for (factors, panel) in query[head * size..][..size].as_chunks().0.iter().zip(panels) {
            add_panel(factors, panel, output);
        }
    });
}

#[inline(never)]
fn add_panel<G: Stored>(factors: &[f32; COLUMNS], panel: &[G], output: &mut [v128]) {
    for (group, output) in panel.iter().zip(output.as_chunks_mut::<QUADS>().0) {
        for (block, output) in output.chunks_exact_mut(QUADS / G::BLOCKS).enumerate() {
            let scales: [f32; COLUMNS] = cast(group.scales(block));
            let factors: [[v128; LANES]; 2] =
                cast(from_fn::<_, COLUMNS, _>(|at| f32x4_splat(factors[at] * scales[at])));
            let quads = &group.quads(block, 0)[..opaque_len(output.len())];
            for (sum, quad) in output.iter_mut().zip(quads) {
                for (&stored, factors) in quad.iter().zip(factors) {
                    let columns = by_column(G::bytes(stored, block)).into_iter().zip(factors);
                    *sum = columns
                        .fold(*sum, |sum, (weights, factor)| multiply_add(weights, factor, sum));
                }
            }
        }
    }
}

#[inline(always)]
fn by_column(bytes: v128) -> [v128; LANES] {
    let pairs = [i16x8_extend_low_i8x16(bytes), i16x8_extend_high_i8x16(bytes)];
    let columns = pairs.map(|pair| [i32x4_extend_low_i16x8(pair), i32x4_extend_high_i16x8(pair)]);
    cast::<_, [v128; LANES]>(columns).map(|column| f32x4_convert_i32x4(column))
}

//! Attention for many queries, in 16-bit integers, of which a vector multiplies twice as many as
//! it does floats. A head's keys and values are laid out once, as the panels of two matrices.

use core::arch::wasm32::*;

use bytemuck::{Zeroable, cast, cast_slice_mut};

use crate::{
    activations::TILE,
    attention::{Attention, MAX_POSITIONS, Scores},
    dot::Widened,
    lanes::{LANES, Rounder, ZERO, across, multiply_add},
    matmul::{MAX_BATCH, add_products},
    pool::{self, Shared},
    weights::{Across, COLUMNS, PANEL},
};

const MAX_HEAD_SIZE: usize = 64;
/// Queries and keys are scaled to this length, so that their products stay within 32 bits.
const LENGTH: f32 = 32_000.0;
/// Likewise for the largest value of a column, and the sum of a query's shares.
const LARGEST_VALUE: f32 = 8191.0;
const SHARES: f32 = 260_000.0;
const LEAST_SCALE: f32 = 1e-18;

struct Head<'a> {
    /// By panel of eight keys, and then by pair of their values.
    keys: &'a mut [Across],
    key_scales: &'a mut [Across],
    /// By panel of eight columns, and then by pair of keys.
    values: &'a mut [Across],
    value_scales: [Across; MAX_HEAD_SIZE / COLUMNS],
    scores: [Scores; TILE],
    /// A tile's queries, and then its shares, by pair.
    words: [[u32; TILE]; MAX_POSITIONS / 2],
}

/// The working space that it takes for each head. None, if the operation is not one for it.
pub fn room(query_count: usize, key_count: usize, head_size: usize) -> usize {
    let suits = query_count > MAX_BATCH && head_size <= MAX_HEAD_SIZE;
    if suits { key_count.div_ceil(COLUMNS) * (head_size + 1) } else { 0 }
}

#[inline(never)]
pub fn attend(operation: &Attention<'_>, space: &mut [Across], output: &mut [v128]) {
    let Attention { query_count, key_count, heads, size, .. } = *operation;
    let (room, space, output) = (space.len() / heads, Shared::new(space), Shared::new(output));
    pool::split(heads, 4 * query_count * key_count * size * LANES, |indices| {
        // SAFETY: no other thread starts at this head.
        let space = unsafe { space.part(indices.start * room, room) };
        let (key_scales, space) = space.split_at_mut(key_count.div_ceil(COLUMNS));
        let (keys, values) = space.split_at_mut(space.len() / 2);
        let (value_scales, scores, words) = Zeroable::zeroed();
        let mut head = Head { keys, key_scales, values, value_scales, scores, words };
        for index in indices {
            head.set_keys(operation, index);
            head.set_values(operation, index);
            for first in (0..query_count).step_by(TILE) {
                head.attend(operation, index, first, &output);
            }
        }
    });
}

impl Head<'_> {
    #[inline(never)]
    fn set_keys(&mut self, operation: &Attention<'_>, head: usize) {
        let pairs = operation.size * LANES / 2;
        // The keys that a last panel lacks get no share, but a denormal there would be slow.
        self.key_scales.fill([ZERO; PANEL]);
        for key in 0..operation.key_count {
            let values = operation.part(operation.keys, key, head);
            let (scale, panel) = (scale_of(values), &mut self.keys[key / COLUMNS * pairs..]);
            cast_slice_mut(self.key_scales)[key] = scale * operation.scale;
            round_into::<COLUMNS>(values, scale, cast_slice_mut(panel), key % COLUMNS);
        }
    }

    #[inline(never)]
    fn set_values(&mut self, operation: &Attention<'_>, head: usize) {
        let (key_count, rounder) = (operation.key_count, Rounder::new());
        let pairs = key_count.next_multiple_of(COLUMNS) / 2;
        for vector in 0..operation.size {
            let value =
                |key: usize| operation.part(operation.values, key.min(key_count - 1), head)[vector];
            let largest =
                (0..key_count).fold(ZERO, |most, key| f32x4_pmax(most, f32x4_abs(value(key))));
            let scale = f32x4_pmax(
                f32x4_div(largest, f32x4_splat(LARGEST_VALUE)),
                f32x4_splat(LEAST_SCALE),
            );
            self.value_scales.as_flattened_mut()[vector] = scale;
            let factor = f32x4_div(f32x4_splat(1.0), scale);
            for (pair, into) in
                self.values[vector / PANEL * pairs..][..pairs].iter_mut().enumerate()
            {
                let [even, odd] = [0, 1].map(|key| rounder.round(value(2 * pair + key), factor));
                into[vector % PANEL] = i16x8_shuffle::<0, 8, 2, 10, 4, 12, 6, 14>(even, odd);
            }
        }
    }

    #[inline(never)]
    fn attend(
        &mut self,
        operation: &Attention<'_>,
        head: usize,
        first: usize,
        output: &Shared<'_, v128>,
    ) {
        let Attention { query_count, key_count, heads, size, .. } = *operation;
        let (rows, panels) = (TILE.min(query_count - first), key_count.div_ceil(COLUMNS));
        let mut scales = [0.0; TILE];
        for (row, scale) in scales[..rows].iter_mut().enumerate() {
            let query = operation.part(operation.queries, first + row, head);
            *scale = scale_of(query);
            round_into(query, *scale, &mut self.words, row);
        }
        let words = &self.words[..size * LANES / 2];
        let keys = self.keys.chunks_exact(words.len()).zip(&*self.key_scales);
        for (index, (panel, key_scales)) in keys.enumerate() {
            let products = multiply(words, &scales, panel, key_scales);
            for (scores, products) in self.scores.iter_mut().zip(&products) {
                scores.as_chunks_mut().0[index] = *products;
            }
        }

        for (row, scale) in scales[..rows].iter_mut().enumerate() {
            let shares = &mut self.scores[row][..panels * PANEL];
            let total = operation.softmax(head, first + row, shares);
            let step = larger(total / SHARES, 1.0 / f32::from(i16::MAX));
            round_into(shares, step, &mut self.words, row);
            *scale = step / total;
        }
        let words = &self.words[..panels * COLUMNS / 2];
        let values = self.values.chunks_exact(words.len()).zip(&self.value_scales);
        for (index, (panel, value_scales)) in values.enumerate() {
            for (row, mixed) in
                multiply(words, &scales, panel, value_scales)[..rows].iter().enumerate()
            {
                let at = ((first + row) * heads + head) * size + index * PANEL;
                // SAFETY: no other thread has this head.
                unsafe { output.part(at, PANEL) }.copy_from_slice(mixed);
            }
        }
    }
}

/// What `values` are divided by to have [`LENGTH`].
#[inline(always)]
fn scale_of(values: &[v128]) -> f32 {
    let squares = values.iter().fold(ZERO, |sum, &value| multiply_add(value, value, sum));
    let length = f32x4_sqrt(across(squares, |a, b| f32x4_add(a, b)));
    larger(f32x4_extract_lane::<0>(length) / LENGTH, LEAST_SCALE)
}

/// `f32::max` is a call.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

/// Puts each pair of `values / scale` in one place of the next of `words`.
#[inline(never)]
fn round_into<const N: usize>(values: &[v128], scale: f32, words: &mut [[u32; N]], place: usize) {
    let (factor, rounder) = (f32x4_splat(1.0 / scale), Rounder::new());
    for (values, words) in values.as_chunks::<2>().0.iter().zip(words.as_chunks_mut::<4>().0) {
        let [low, high] = values.map(|value| rounder.round(value, factor));
        for (words, pair) in
            words.iter_mut().zip(cast::<_, [u32; 4]>(i16x8_narrow_i32x4(low, high)))
        {
            words[place % N] = pair;
        }
    }
}

#[inline(always)]
fn multiply(
    words: &[[u32; TILE]],
    row_scales: &[f32; TILE],
    panel: &[Across],
    scales: &Across,
) -> [Across; TILE] {
    let mut sums = [[ZERO; PANEL]; TILE];
    add_products::<Widened, TILE>(&mut sums, words, panel, |pairs| pairs);
    for (sums, &row_scale) in sums.iter_mut().zip(row_scales) {
        for (sum, &scales) in sums.iter_mut().zip(scales) {
            *sum = f32x4_mul(f32x4_convert_i32x4(*sum), f32x4_mul(scales, f32x4_splat(row_scale)));
        }
    }
    sums
}

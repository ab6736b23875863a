//! Scores, softmax and mixing for two queries at a time, so that no matrix of scores is stored.

use std::{arch::wasm32::*, array::from_fn};

use bytemuck::{cast_slice, cast_slice_mut};
use selfrag_model::{Attention, DISTANCES, MAX_POSITIONS};

use super::{
    Buffer, Simd,
    lanes::{LANES, ZERO, across, exp, load, multiply_add, opaque_len, sums},
};

type Scores = [v128; MAX_POSITIONS / LANES];

/// One head of the operands. A row of `SIZE` vectors stands at every `heads`-th place.
struct Head<'a, const SIZE: usize> {
    operation: &'a Attention<'a, Simd>,
    queries: &'a [[v128; SIZE]],
    keys: &'a [[v128; SIZE]],
    values: &'a [[v128; SIZE]],
    bias: Option<&'a [f32]>,
}

pub fn attend(operation: &Attention<'_, Simd>, output: &mut [v128]) {
    match operation.head_size {
        32 => attend_heads::<8>(operation, output.as_chunks_mut().0),
        _ => attend_heads::<16>(operation, output.as_chunks_mut().0),
    }
}

fn attend_heads<const SIZE: usize>(operation: &Attention<'_, Simd>, output: &mut [[v128; SIZE]]) {
    let operands = [operation.queries, operation.keys, operation.values].map(Buffer::get);
    let bias = operation.bias.map(Buffer::get);
    let mut scores = [[ZERO; MAX_POSITIONS / LANES]; 2];
    for index in 0..operation.heads {
        let [queries, keys, values] = operands.each_ref().map(|rows| &rows.as_chunks().0[index..]);
        let bias = bias.as_ref().map(|bias| &cast_slice(bias)[index * DISTANCES..]);
        let head = Head { operation, queries, keys, values, bias };
        for first in (0..operation.query_count).step_by(2) {
            let output = &mut output[first * operation.heads + index..];
            match operation.query_count - first {
                1 => head.attend::<1>(first, &mut scores, output),
                _ => head.attend::<2>(first, &mut scores, output),
            }
        }
    }
}

impl<const SIZE: usize> Head<'_, SIZE> {
    #[inline(never)]
    #[cfg_attr(feature = "relaxed-simd", target_feature(enable = "relaxed-simd"))]
    fn attend<const N: usize>(
        &self,
        first: usize,
        scores: &mut [Scores; 2],
        output: &mut [[v128; SIZE]],
    ) {
        let Attention { query_count, key_count, heads, causal, .. } = *self.operation;
        let position = (key_count + first).saturating_sub(query_count);
        let seen_by = |query: usize| if causal { position + query + 1 } else { key_count };
        let seen = seen_by(N - 1);
        self.score::<N>(first, seen, scores);
        let inverse_totals: [v128; N] = from_fn(|query| {
            let scores = &mut scores[query][..seen.div_ceil(LANES)];
            if let Some(bias) = self.bias {
                let bias = bias[MAX_POSITIONS - 1 - position - query..].chunks_exact(LANES);
                scores.iter_mut().zip(bias).for_each(|(it, bias)| *it = f32x4_add(*it, load(bias)));
            }
            cast_slice_mut(scores)[seen_by(query)..].fill(f32::MIN);
            exponentiate(scores)
        });

        let shares: [&[f32]; N] = from_fn(|query| &cast_slice(&scores[query])[..seen]);
        for part in (0..SIZE).step_by(4) {
            let mut mixed = [[ZERO; 4]; N];
            for key in 0..seen {
                let values = &self.values[key * heads][part..part + 4];
                for (mixed, shares) in mixed.iter_mut().zip(shares) {
                    for (mixed, &value) in mixed.iter_mut().zip(values) {
                        *mixed = multiply_add(f32x4_splat(shares[key]), value, *mixed);
                    }
                }
            }
            for (query, mixed) in mixed.into_iter().enumerate() {
                let mixed = mixed.map(|sum| f32x4_mul(sum, inverse_totals[query]));
                output[query * heads][part..part + 4].copy_from_slice(&mixed);
            }
        }
    }

    #[inline(always)]
    fn score<const N: usize>(&self, first: usize, seen: usize, scores: &mut [Scores; 2]) {
        let Attention { heads, scale, .. } = *self.operation;
        let queries: [&[v128; SIZE]; N] = from_fn(|query| &self.queries[(first + query) * heads]);
        let size = opaque_len(SIZE);
        for tile in 0..seen.div_ceil(LANES) {
            let keys: [&[v128; SIZE]; LANES] =
                from_fn(|key| &self.keys[(tile * LANES + key).min(seen - 1) * heads]);
            let mut products = [[ZERO; LANES]; N];
            for index in 0..size {
                for (products, query) in products.iter_mut().zip(queries) {
                    for (product, key) in products.iter_mut().zip(keys) {
                        *product = multiply_add(query[index], key[index], *product);
                    }
                }
            }
            for (scores, products) in scores.iter_mut().zip(products) {
                scores[tile] = f32x4_mul(sums(products), f32x4_splat(scale));
            }
        }
    }
}

/// Leaves the softmax's numerators, and gives the inverse of its denominator.
#[inline(never)]
#[cfg_attr(feature = "relaxed-simd", target_feature(enable = "relaxed-simd"))]
fn exponentiate(scores: &mut [v128]) -> v128 {
    let highest = scores.iter().fold(scores[0], |most, &score| f32x4_pmax(most, score));
    let highest = across(highest, |a, b| f32x4_pmax(a, b));
    let mut total = ZERO;
    for score in scores {
        *score = exp(f32x4_sub(*score, highest));
        total = f32x4_add(total, *score);
    }
    f32x4_div(f32x4_splat(1.0), across(total, |a, b| f32x4_add(a, b)))
}

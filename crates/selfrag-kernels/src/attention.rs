//! Scores, softmax and mixing for two queries at a time, so that no matrix of scores is stored.

use core::{arch::wasm32::*, array::from_fn};

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{
    lanes::{LANES, ZERO, across, exp, load, multiply_add, opaque_len, sums},
    pool::{self, Shared},
};

const MAX_POSITIONS: usize = 1024;
pub const DISTANCES: usize = 2 * MAX_POSITIONS - 1;
/// A multiplication of floats takes about as long as this many of bytes.
const FLOAT_COST: usize = 4;

type Scores = [v128; MAX_POSITIONS / LANES];

/// As `selfrag_model::Attention` describes it.
pub struct Attention<'a> {
    pub queries: &'a [v128],
    pub query_count: usize,
    pub keys: &'a [v128],
    pub values: &'a [v128],
    pub key_count: usize,
    pub heads: usize,
    pub scale: f32,
    pub bias: Option<&'a [f32]>,
    pub causal: bool,
}

/// One head of the operands. A row of `SIZE` vectors stands at every `heads`-th place.
struct Head<'a, const SIZE: usize> {
    operation: &'a Attention<'a>,
    index: usize,
    queries: &'a [[v128; SIZE]],
    keys: &'a [[v128; SIZE]],
    values: &'a [[v128; SIZE]],
    bias: Option<&'a [f32]>,
}

pub fn attend<const SIZE: usize>(operation: &Attention<'_>, output: &mut [[v128; SIZE]]) {
    let Attention { queries, keys, values, query_count, key_count, heads, .. } = *operation;
    let (pairs, output) = (query_count.div_ceil(2), Shared::new(output));
    pool::split(heads * pairs, 4 * key_count * SIZE * LANES * FLOAT_COST, |items| {
        let mut scores = [[ZERO; MAX_POSITIONS / LANES]; 2];
        for item in items {
            let (index, first) = (item / pairs, item % pairs * 2);
            let [queries, keys, values] =
                [queries, keys, values].map(|rows| &rows.as_chunks().0[index..]);
            let bias = operation.bias.map(|bias| &bias[index * DISTANCES..]);
            let head = Head { operation, index, queries, keys, values, bias };
            match query_count - first {
                1 => head.attend::<1>(first, &mut scores, &output),
                _ => head.attend::<2>(first, &mut scores, &output),
            }
        }
    });
}

impl<const SIZE: usize> Head<'_, SIZE> {
    #[inline(never)]
    fn attend<const N: usize>(
        &self,
        first: usize,
        scores: &mut [Scores; 2],
        output: &Shared<'_, [v128; SIZE]>,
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
                // SAFETY: no other thread has this head of this query.
                let output = unsafe { output.part((first + query) * heads + self.index, 1) };
                output[0][part..part + 4].copy_from_slice(&mixed);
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

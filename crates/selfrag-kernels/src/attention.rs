//! Scores, softmax and mixing for two queries at a time, in floats: the way for a few queries.

use core::{arch::wasm32::*, array::from_fn};

use bytemuck::{cast_slice, cast_slice_mut};

use crate::{
    lanes::{Exp, LANES, ZERO, across, load, multiply_add, sums},
    pool::{self, Shared},
};

pub const MAX_POSITIONS: usize = 1024;
pub const DISTANCES: usize = 2 * MAX_POSITIONS - 1;
/// A multiplication of floats takes about as long as this many of bytes.
const FLOAT_COST: usize = 4;

pub type Scores = [v128; MAX_POSITIONS / LANES];

/// As `selfrag_model::Attention` describes it.
pub struct Attention<'a> {
    pub queries: &'a [v128],
    pub query_count: usize,
    pub keys: &'a [v128],
    pub values: &'a [v128],
    pub key_count: usize,
    pub heads: usize,
    /// The vectors of one head, a multiple of 4.
    pub size: usize,
    pub scale: f32,
    pub bias: Option<&'a [f32]>,
    pub causal: bool,
}

pub fn attend(operation: &Attention<'_>, output: &mut [v128]) {
    let Attention { query_count, key_count, heads, size, .. } = *operation;
    let (pairs, output) = (query_count.div_ceil(2), Shared::new(output));
    pool::split(heads * pairs, 4 * key_count * size * LANES * FLOAT_COST, |items| {
        let mut scores = [[ZERO; MAX_POSITIONS / LANES]; 2];
        for item in items {
            let (head, first) = (item / pairs, item % pairs * 2);
            match query_count - first {
                1 => operation.attend::<1>(head, first, &mut scores, &output),
                _ => operation.attend::<2>(head, first, &mut scores, &output),
            }
        }
    });
}

impl Attention<'_> {
    /// One head's part of a row of the queries, keys or values.
    #[inline(always)]
    pub fn part<'a>(&self, of: &'a [v128], row: usize, head: usize) -> &'a [v128] {
        &of[(row * self.heads + head) * self.size..][..self.size]
    }

    /// Turns a query's scores into the softmax's numerators, and gives its denominator.
    #[inline(never)]
    pub fn softmax(&self, head: usize, query: usize, scores: &mut [v128]) -> f32 {
        let position = (self.key_count + query).saturating_sub(self.query_count);
        if let Some(bias) = self.bias {
            let bias = bias[head * DISTANCES + MAX_POSITIONS - 1 - position..].chunks_exact(LANES);
            scores.iter_mut().zip(bias).for_each(|(it, bias)| *it = f32x4_add(*it, load(bias)));
        }
        let seen = if self.causal { position + 1 } else { self.key_count };
        cast_slice_mut(scores)[seen..].fill(f32::MIN);
        let highest = scores.iter().fold(scores[0], |most, &score| f32x4_pmax(most, score));
        let (highest, exp) = (across(highest, |a, b| f32x4_pmax(a, b)), Exp::new());
        let mut total = ZERO;
        for score in scores {
            *score = exp.of(f32x4_sub(*score, highest));
            total = f32x4_add(total, *score);
        }
        f32x4_extract_lane::<0>(across(total, |a, b| f32x4_add(a, b)))
    }

    #[inline(never)]
    fn attend<const N: usize>(
        &self,
        head: usize,
        first: usize,
        scores: &mut [Scores; 2],
        output: &Shared<'_, v128>,
    ) {
        let Self { key_count, heads, size, .. } = *self;
        self.score::<N>(head, first, scores);
        let totals: [f32; N] = from_fn(|query| {
            self.softmax(head, first + query, &mut scores[query][..key_count.div_ceil(LANES)])
        });
        let shares: [&[f32]; N] = from_fn(|query| &cast_slice(&scores[query])[..key_count]);
        for part in (head * size..(head + 1) * size).step_by(4) {
            let mut mixed = [[ZERO; 4]; N];
            for key in 0..key_count {
                let values = &self.values[key * heads * size + part..][..4];
                for (mixed, shares) in mixed.iter_mut().zip(shares) {
                    for (mixed, &value) in mixed.iter_mut().zip(values) {
                        *mixed = multiply_add(f32x4_splat(shares[key]), value, *mixed);
                    }
                }
            }
            for (query, mixed) in mixed.into_iter().enumerate() {
                let mixed = mixed.map(|sum| f32x4_mul(sum, f32x4_splat(1.0 / totals[query])));
                // SAFETY: no other thread has this head of this query.
                unsafe { output.part((first + query) * heads * size + part, 4) }
                    .copy_from_slice(&mixed);
            }
        }
    }

    #[inline(always)]
    fn score<const N: usize>(&self, head: usize, first: usize, scores: &mut [Scores; 2]) {
        let queries: [_; N] = from_fn(|query| self.part(self.queries, first + query, head));
        for tile in 0..self.key_count.div_ceil(LANES) {
            let row = |key: usize| (tile * LANES + key).min(self.key_count - 1);
            let keys: [_; LANES] = from_fn(|key| self.part(self.keys, row(key), head));
            let mut products = [[ZERO; LANES]; N];
            for index in 0..self.size {
                for (products, query) in products.iter_mut().zip(queries) {
                    for (product, key) in products.iter_mut().zip(keys) {
                        *product = multiply_add(query[index], key[index], *product);
                    }
                }
            }
            for (scores, products) in scores.iter_mut().zip(products) {
                scores[tile] = f32x4_mul(sums(products), f32x4_splat(self.scale));
            }
        }
    }
}

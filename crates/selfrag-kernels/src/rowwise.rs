//! The kernels that pass over their values once or twice.

use core::{arch::wasm32::*, hint::black_box};

use crate::lanes::{Exp, LANES, ZERO, across, load, multiply_add};

#[inline(never)]
pub fn norm(
    row: &[v128],
    gain: &[v128],
    shift: Option<&[v128]>,
    epsilon: f32,
    output: &mut [v128],
) {
    let width = f32x4_splat((row.len() * LANES) as f32);
    let mean_of = |sums| f32x4_div(across(sums, |a, b| f32x4_add(a, b)), width);
    let mean = shift.map_or(ZERO, |_| mean_of(row.iter().fold(ZERO, |sum, &x| f32x4_add(sum, x))));
    let centred = row.iter().map(|&x| f32x4_sub(x, mean));
    let variance = mean_of(centred.clone().fold(ZERO, |sum, x| multiply_add(x, x, sum)));
    let factor = f32x4_div(f32x4_splat(1.0), f32x4_sqrt(f32x4_add(variance, f32x4_splat(epsilon))));
    for ((output, x), &gain) in output.iter_mut().zip(centred).zip(gain) {
        *output = f32x4_mul(f32x4_mul(x, factor), gain);
    }
    for (output, &shift) in output.iter_mut().zip(shift.unwrap_or_default()) {
        *output = f32x4_add(*output, shift);
    }
}

/// With u = √(2/π) (x + 0.044715 x³), ½ x (1 + tanh u) is x / (1 + e⁻²ᵘ).
#[inline(never)]
pub fn gelu(values: &mut [v128], factors: &[v128]) {
    const LINEAR: f32 = -1.595_769;
    // The bound keeps the quotient out of the denormals.
    let constants = black_box([LINEAR, LINEAR * 0.044715, 40.0, 1.0]);
    let ([linear, cubic, bound, one], exp) = (constants.map(|it| f32x4_splat(it)), Exp::new());
    for x in &mut *values {
        let power = f32x4_mul(*x, multiply_add(f32x4_mul(*x, *x), cubic, linear));
        *x = f32x4_div(*x, f32x4_add(exp.of(f32x4_pmin(power, bound)), one));
    }
    values.iter_mut().zip(factors).for_each(|(x, &factor)| *x = f32x4_mul(*x, factor));
}

/// The fields of `selfrag_model::Selection`.
pub fn select(logits: &[f32]) -> [f32; 4] {
    let (end_logit, words) = (logits[1], &logits[2..]);
    let (vectors, rest) = words.as_chunks::<LANES>();
    let most =
        vectors.iter().fold(f32x4_splat(f32::MIN), |most, four| f32x4_pmax(most, load(four)));
    let most = f32x4_extract_lane::<0>(across(most, |a, b| f32x4_pmax(a, b)));
    let word_logit = rest.iter().copied().fold(most, f32::max);
    let word = 2 + words.iter().position(|&logit| logit == word_logit).unwrap_or(0);

    let (highest, exp) = (word_logit.max(end_logit), Exp::new());
    let odds = |four: &[f32; LANES]| exp.of(f32x4_sub(load(four), f32x4_splat(highest)));
    let total = vectors.iter().fold(ZERO, |total, four| f32x4_add(total, odds(four)));
    let total = f32x4_extract_lane::<0>(across(total, |a, b| f32x4_add(a, b)))
        + rest.iter().chain([&end_logit]).map(|logit| libm::expf(logit - highest)).sum::<f32>();
    [word as f32, word_logit, end_logit, highest + libm::logf(total)]
}

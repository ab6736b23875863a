//! One table of operations at odd shapes. The tests run it on every back end, and so does
//! start-up, which catches a driver or an engine that computes wrong numbers.

use fastrand::Rng;
use futures_util::future::try_join_all;
use selfrag_core::{Error, Result};

use crate::{
    Attention, Backend, Block, Blocks, DISTANCES, FoldedAttention, MAX_BATCH, Matmul, NarrowBlock,
    Norm, Product, Projections, Quantized, Selection, Table,
};

/// A matmul may round its activations to 8 bits and its weights to 7.
const MATMUL_TOLERANCE: f32 = 1e-3;
/// A prompt's attention may compute in 16 bits.
const PROMPT_TOLERANCE: f32 = 1e-6;
const TOLERANCE: f32 = 1e-8;

#[derive(Debug, Clone, Copy)]
enum Case {
    Matmul {
        rows: usize,
        width: usize,
        columns: usize,
        is_residual: bool,
        is_narrow: bool,
    },
    /// Weights and inputs all alike, which gives the largest sum that a kernel must hold.
    Aligned {
        input: f32,
    },
    /// Three products, or two that are gated.
    Project {
        rows: usize,
        width: usize,
        columns: usize,
        is_gated: bool,
    },
    LookUp {
        width: usize,
    },
    Norm {
        rows: usize,
        width: usize,
        is_layer_norm: bool,
    },
    Attention {
        queries: usize,
        keys: usize,
        head_size: usize,
        is_biased: bool,
        causal: bool,
    },
    Folded {
        queries: usize,
        keys: usize,
        width: usize,
        head_size: usize,
        is_narrow: bool,
    },
    Gelu {
        len: usize,
        is_gated: bool,
    },
    Select {
        rows: usize,
        words: usize,
    },
}

impl Case {
    fn tolerance(self) -> f32 {
        match self {
            Self::Matmul { .. } | Self::Aligned { .. } => MATMUL_TOLERANCE,
            // A gate multiplies the errors of two products.
            Self::Project { .. } => 10.0 * MATMUL_TOLERANCE,
            Self::Folded { .. } => 2.0 * MATMUL_TOLERANCE,
            Self::Attention { queries, .. } if queries > MAX_BATCH => PROMPT_TOLERANCE,
            _ => TOLERANCE,
        }
    }
}

fn cases(random: &mut Rng) -> Vec<Case> {
    let mut cases = Vec::new();
    for flag in [false, true] {
        let (width, head_size) = (128 * random.usize(1..4), 32 << random.usize(0..2));
        for rows in [1, random.usize(2..9), random.usize(9..40)] {
            let columns = 8 * random.usize(1..12);
            cases.push(Case::Matmul { rows, width, columns, is_residual: flag, is_narrow: false });
            cases.push(Case::Matmul {
                rows,
                width,
                columns: 16,
                is_residual: flag,
                is_narrow: true,
            });
        }
        // Wider than a kernel takes at once.
        cases.push(Case::Matmul {
            rows: 9,
            width: 1152,
            columns: 8,
            is_residual: true,
            is_narrow: flag,
        });
        let (queries, keys) = (random.usize(1..3), random.usize(1..12));
        cases.push(Case::Folded { queries, keys, width: 128, head_size, is_narrow: flag });
        for (queries, is_biased) in
            [(1, flag), (random.usize(2..9), true), (random.usize(9..40), !flag)]
        {
            let keys = queries + random.usize(0..70);
            cases.push(Case::Attention { queries, keys, head_size, is_biased, causal: flag });
        }
        cases.push(Case::Aligned { input: if flag { 1.0 } else { -1.0 } });
        let (rows, columns) = (random.usize(1..9), 8 * random.usize(1..12));
        cases.push(Case::Project { rows, width, columns, is_gated: flag });
        cases.push(Case::LookUp { width });
        cases.push(Case::Norm { rows: random.usize(1..5), width, is_layer_norm: flag });
        cases.push(Case::Gelu { len: width * random.usize(1..4), is_gated: flag });
        cases.push(Case::Select { rows: random.usize(1..4), words: random.usize(3..1000) });
    }
    cases
}

/// Fails, naming the operation, unless `backend` agrees with `twin` on the cases of `seed`.
pub async fn check(backend: &impl Backend, twin: &impl Backend, seed: u64) -> Result<()> {
    let cases = cases(&mut Rng::with_seed(seed));
    // Side by side, since a browser may take 100 ms over a read-back.
    let results = try_join_all(cases.iter().map(|&case| run(backend, case, seed))).await?;
    for (case, found) in cases.into_iter().zip(results) {
        let error = error(&found, &run(twin, case, seed).await?);
        if error > case.tolerance() || error.is_nan() {
            return Err(Error::Backend(format!(
                "It computes wrong numbers: {case:?} with seed {seed} is off by {error:e}."
            )));
        }
    }
    Ok(())
}

/// The squared error of `found`, as a share of the square of `expected`.
pub fn error(found: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(found.len(), expected.len());
    let squared: f32 = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    squared / expected.iter().map(|value| value * value).sum::<f32>()
}

fn random_matrix<B: Backend>(
    backend: &B,
    random: &mut Rng,
    [width, columns]: [usize; 2],
    is_narrow: bool,
) -> B::Matrix {
    let blocks = 0..columns * width / Block::LEN;
    if is_narrow {
        let blocks: Vec<_> = blocks.map(|_| NarrowBlock::random(random, 0.2)).collect();
        return backend.matrix(Quantized { width, blocks: Blocks::Four(&blocks) });
    }
    let blocks: Vec<_> = blocks.map(|_| Block::random(random, 0.2)).collect();
    backend.matrix(Quantized { width, blocks: Blocks::Eight(&blocks) })
}

async fn run<B: Backend>(backend: &B, case: Case, seed: u64) -> Result<Vec<f32>> {
    let mut random = Rng::with_seed(seed);
    let mut values = |len: usize, largest: f32| {
        let values: Vec<f32> = (0..len).map(|_| (2.0 * random.f32() - 1.0) * largest).collect();
        backend.filled(&values)
    };
    let (output, len) = match case {
        Case::Matmul { rows, width, columns, is_residual, is_narrow } => {
            let matrix =
                random_matrix(backend, &mut Rng::with_seed(!seed), [width, columns], is_narrow);
            // The rows around the result must stay as they were.
            let len = (rows + 3) * columns;
            let (input, bias) = (values((rows + 1) * width, 1.0), values(columns, 1.0));
            let output = values(len, 0.5);
            backend.matmul(Matmul {
                input: (&input, 1..rows + 1),
                matrix: &matrix,
                bias: is_residual.then_some(&bias),
                output: &output,
                output_row: 2,
                accumulate: is_residual,
            });
            (output, len)
        }
        Case::Aligned { input } => {
            let (width, columns) = (128, 8);
            let blocks = vec![Block::even(0.2); columns * width / Block::LEN];
            let matrix = backend.matrix(Quantized { width, blocks: Blocks::Eight(&blocks) });
            let output = backend.buffer(columns);
            backend.matmul(Matmul::new(&backend.filled(&vec![input; width]), 1, &matrix, &output));
            (output, columns)
        }
        Case::Project { rows, width, columns, is_gated } => {
            let mut random = Rng::with_seed(!seed);
            let count = if is_gated { 2 } else { 3 };
            let len = (rows + 2) * columns;
            let operands = [(); 3].map(|()| {
                (random_matrix(backend, &mut random, [width, columns], false), values(len, 0.5))
            });
            let products = [0, 1, 2].map(|at| {
                let ((matrix, output), output_row) = (&operands[at], if is_gated { 0 } else { at });
                Product { matrix, output, output_row }
            });
            let (input, gain) = (&values(rows * width, 1e4), &values(width, 1.0));
            let (output, shift) = (&backend.buffer(rows * width), None);
            let norm =
                Norm { input, rows, width, gain, shift, epsilon: 1e-6, output, output_row: 0 };
            backend.project(Projections { norm, products: &products[..count], columns, is_gated });
            let mut results = vec![0.0; if is_gated { len } else { count * len }];
            for ((_, output), into) in operands.iter().zip(results.chunks_mut(len)) {
                backend.read(output, 0, into).await?;
            }
            return Ok(results);
        }
        Case::LookUp { width } => {
            let mut random = Rng::with_seed(!seed);
            let blocks = (0..8 * width / Block::LEN).map(|_| Block::random(&mut random, 50.0));
            let table = backend.table(Table { width, blocks: blocks.collect() });
            let selections = backend.filled(bytemuck::cast_slice(&[3, 7, 0].map(Selection::of)));
            let output = backend.buffer(2 * width);
            backend.look_up(&table, (&selections, 1..3), &output);
            (output, 2 * width)
        }
        Case::Norm { rows, width, is_layer_norm } => {
            let (shift, output) = (values(width, 1.0), values((rows + 1) * width, 1.0));
            backend.norm(Norm {
                input: &values(rows * width, 1e4),
                rows,
                width,
                gain: &values(width, 1.0),
                shift: is_layer_norm.then_some(&shift),
                epsilon: 1e-6,
                output: &output,
                output_row: 1,
            });
            (output, (rows + 1) * width)
        }
        Case::Attention { queries, keys, head_size, is_biased, causal } => {
            let (heads, width) = (2, 2 * head_size);
            let (len, keys_len) = ((queries + 1) * width, (keys + 1) * width);
            let (bias, output) = (values(heads * DISTANCES, 3.0), values(len, 1.0));
            backend.attention(Attention {
                first_row: 1,
                queries: &values(len, 2.0),
                query_count: queries,
                keys: &values(keys_len, 2.0),
                values: &values(keys_len, 1.0),
                key_count: keys,
                heads,
                head_size,
                scale: 0.5,
                bias: is_biased.then_some(&bias),
                causal,
                output: &output,
            });
            (output, len)
        }
        Case::Folded { queries, keys, width, head_size, is_narrow } => {
            let (heads, inner, mut random) = (3, 3 * head_size, Rng::with_seed(!seed));
            let [key, value] =
                &[(); 2].map(|()| random_matrix(backend, &mut random, [width, inner], is_narrow));
            let len = (queries + 1) * inner;
            let output = values(len, 0.1);
            backend.folded_attention(FoldedAttention {
                queries: &values(len, 0.5),
                query_count: queries,
                states: (&values((keys + 1) * width, 1.0), 1..keys + 1),
                key,
                value,
                heads,
                head_size,
                output: &output,
            });
            (output, len)
        }
        Case::Gelu { len, is_gated } => {
            let largest = if is_gated { 200.0 } else { 4.0 };
            let (output, factors) = (values(len + 4, largest), values(len, 1.0));
            backend.gelu(&output, is_gated.then_some(&factors), len);
            (output, len + 4)
        }
        Case::Select { rows, words } => {
            let (width, len) = (words.next_multiple_of(8), (rows + 1) * Selection::WIDTH);
            let output = values(len, 1.0);
            backend.select((&values((rows + 1) * width, 9.0), 1..rows + 1), width, words, &output);
            (output, len)
        }
    };
    let mut result = vec![0.0; len];
    backend.read(&output, 0, &mut result).await?;
    Ok(result)
}

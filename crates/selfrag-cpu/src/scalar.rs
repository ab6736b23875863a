//! Each operation as its definition reads.

use std::cell::RefCell;

use selfrag_core::Result;
use selfrag_model::{
    Attention, Backend, Block, DISTANCES, MAX_POSITIONS, Matmul, Norm, Quantized, Rows, Selection,
    Table,
};

/// Slow and plain: what the tuned back ends are checked against.
#[derive(Debug, Clone, Copy)]
pub struct Scalar;

impl Backend for Scalar {
    type Buffer = RefCell<Vec<f32>>;
    type Matrix = Vec<Vec<f32>>;
    type Table = Table;

    fn buffer(&self, len: usize) -> Self::Buffer {
        // A pass that reads what it never wrote will show it.
        RefCell::new(vec![f32::NAN; len])
    }

    fn write(&self, buffer: &Self::Buffer, values: &[f32]) {
        buffer.borrow_mut()[..values.len()].copy_from_slice(values);
    }

    fn matrix(&self, weights: Quantized<'_>) -> Self::Matrix {
        let row = |blocks: &[Block]| blocks.iter().flat_map(Block::weights).collect();
        weights.widened().chunks(weights.width / Block::LEN).map(row).collect()
    }

    fn table(&self, table: Table) -> Table {
        table
    }

    fn look_up(&self, table: &Table, (selections, rows): Rows<'_, Self>, output: &Self::Buffer) {
        let words = rows.map(|row| selections.borrow()[row * Selection::WIDTH] as usize);
        let mut output = output.borrow_mut();
        for (word, output) in words.zip(output.chunks_mut(table.quantized().width)) {
            output.fill(0.0);
            table.add_row(word, output);
        }
    }

    fn matmul(&self, operation: Matmul<'_, Self>) {
        let Matmul { input: (input, rows), matrix, bias, output, output_row, accumulate } =
            operation;
        let (input, mut output) = (input.borrow(), output.borrow_mut());
        let inputs = input.chunks(matrix[0].len()).take(rows.end).skip(rows.start);
        for (input, output) in inputs.zip(output.chunks_mut(matrix.len()).skip(output_row)) {
            for (column, (weights, output)) in matrix.iter().zip(output).enumerate() {
                let bias = bias.map_or(0.0, |bias| bias.borrow()[column]);
                *output = dot(input, weights) + bias + if accumulate { *output } else { 0.0 };
            }
        }
    }

    fn norm(&self, operation: Norm<'_, Self>) {
        let Norm { input, rows, width, gain, shift, epsilon, output, output_row } = operation;
        let (input, mut output) = (input.borrow(), output.borrow_mut());
        let outputs = output.chunks_mut(width).skip(output_row);
        for (input, output) in input.chunks(width).take(rows).zip(outputs) {
            let mean = shift.map_or(0.0, |_| input.iter().sum::<f32>() / width as f32);
            let variance = input.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / width as f32;
            for (index, output) in output.iter_mut().enumerate() {
                *output = (input[index] - mean) / (variance + epsilon).sqrt()
                    * gain.borrow()[index]
                    + shift.map_or(0.0, |shift| shift.borrow()[index]);
            }
        }
    }

    fn attention(&self, operation: Attention<'_, Self>) {
        let Attention { query_count, key_count, heads, head_size, scale, bias, .. } = operation;
        let [queries, keys, values] =
            [operation.queries, operation.keys, operation.values].map(RefCell::borrow);
        let mut output = operation.output.borrow_mut();
        for query in 0..query_count {
            let position = (key_count + query).saturating_sub(query_count);
            let seen = if operation.causal { position + 1 } else { key_count };
            for head in 0..heads {
                let at = |row: usize| ((operation.first_row + row) * heads + head) * head_size;
                let score = |key: usize| {
                    let distance = head * DISTANCES + key + MAX_POSITIONS - 1 - position;
                    scale * dot(&queries[at(query)..][..head_size], &keys[at(key)..])
                        + bias.map_or(0.0, |bias| bias.borrow()[distance])
                };
                let scores: Vec<f32> = (0..seen).map(score).collect();
                let log_total = log_total(&scores);
                for index in 0..head_size {
                    let share =
                        |key: usize| (scores[key] - log_total).exp() * values[at(key) + index];
                    output[at(query) + index] = (0..seen).map(share).sum();
                }
            }
        }
    }

    fn gelu(&self, values: &Self::Buffer, factors: Option<&Self::Buffer>, len: usize) {
        for (index, x) in values.borrow_mut()[..len].iter_mut().enumerate() {
            let inner = std::f32::consts::FRAC_2_PI.sqrt() * (*x + 0.044715 * x.powi(3));
            *x *= 0.5 * (1.0 + inner.tanh()) * factors.map_or(1.0, |it| it.borrow()[index]);
        }
    }

    fn select(&self, logits: Rows<'_, Self>, width: usize, words: usize, output: &Self::Buffer) {
        let (logits, rows) = (logits.0.borrow(), logits.1);
        for (row, output) in
            rows.clone().zip(output.borrow_mut().chunks_mut(Selection::WIDTH).skip(rows.start))
        {
            let row = &logits[row * width..][..words];
            let word =
                (3..words).fold(2, |best, next| if row[next] > row[best] { next } else { best });
            output.copy_from_slice(&[word as f32, row[word], row[1], log_total(&row[1..])]);
        }
    }

    async fn read(&self, buffer: &Self::Buffer, first: usize, into: &mut [f32]) -> Result<()> {
        into.copy_from_slice(&buffer.borrow()[first..][..into.len()]);
        Ok(())
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn log_total(logits: &[f32]) -> f32 {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    highest + logits.iter().map(|logit| (logit - highest).exp()).sum::<f32>().ln()
}

//! T5 v1.1 (Raffel et al., arXiv 1910.10683): pre-norm, relative positions, gated GELU.

mod decoding;
mod layers;

use std::{ops::Range, rc::Rc};

use selfrag_core::Result;

use crate::{
    Architecture, Attention, Backend, Matmul, Norm, Pace, Rows, Selection, Shape, Weights,
};
pub use decoding::Decoding;
pub(crate) use decoding::MAX_OUTPUT;
use layers::{Attending, Layer, Stack};

/// The generator's weights on a back end.
pub struct T5<B: Backend> {
    backend: B,
    shape: Shape,
    embeddings: B::Table,
    encoder: Stack<B>,
    decoder: Stack<B>,
    output: B::Matrix,
}

/// A layer's keys and values.
struct Memory<B: Backend> {
    keys: B::Buffer,
    values: B::Buffer,
}

struct Scratch<B: Backend> {
    tokens: Vec<Selection>,
    /// `tokens`, on the back end.
    fed: B::Buffer,
    residual: B::Buffer,
    normed: B::Buffer,
    queries: B::Buffer,
    mixed: B::Buffer,
    gate: B::Buffer,
    up: B::Buffer,
}

/// The encoder's last hidden states.
pub struct Encoded<B: Backend> {
    /// Shared by the prompts of one pass.
    states: Rc<B::Buffer>,
    rows: Range<usize>,
}

impl<B: Backend> T5<B> {
    /// Takes the model's tensors.
    pub fn new(mut weights: Weights<B>) -> Result<Self> {
        let shape = weights.expect(Architecture::T5)?;
        let embeddings = weights.embeddings()?;
        Ok(Self {
            embeddings: weights.backend.table(embeddings),
            encoder: Stack::new(&mut weights, "enc")?,
            decoder: Stack::new(&mut weights, "dec")?,
            output: weights.matrix("output", shape.vocabulary, shape.width)?,
            backend: weights.backend,
            shape,
        })
    }

    /// The model's sizes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Runs the encoder over several prompts at once, each of 1 to [`crate::MAX_POSITIONS`] tokens.
    pub async fn encode_all(
        &self,
        prompts: &[&[u32]],
        pace: &impl Pace,
    ) -> Result<Vec<Encoded<B>>> {
        let (backend, tokens) = (&self.backend, prompts.concat());
        let (rows, mut end) = (tokens.len(), 0);
        let span_of = |prompt: &&[u32]| {
            end += prompt.len();
            end - prompt.len()..end
        };
        let spans: Vec<_> = prompts.iter().map(span_of).collect();
        let (mut scratch, memory) = (self.scratch(rows), self.memory(rows));
        self.embed(&tokens, &mut scratch);
        for layer in &self.encoder.layers {
            self.norm(&scratch, rows, &layer.own.norm, (&scratch.normed, 0));
            self.remember(&layer.own, (&scratch.normed, 0..rows), &memory, 0);
            let within_each = spans.iter().map(|span| Attention {
                first_row: span.start,
                bias: Some(&self.encoder.position_bias),
                ..self.attention(&scratch, span.len(), &memory, span.len())
            });
            self.attend(&layer.own, &scratch, rows, within_each);
            self.feed_forward(layer, &scratch, rows);
            backend.flush();
            pace.pause().await?;
        }
        self.norm(&scratch, rows, &self.encoder.norm, (&scratch.normed, 0));
        let states = Rc::new(scratch.normed);
        Ok(spans.into_iter().map(|rows| Encoded { states: Rc::clone(&states), rows }).collect())
    }

    /// Likewise, over one.
    pub async fn encode(&self, prompt: &[u32], pace: &impl Pace) -> Result<Encoded<B>> {
        Ok(self.encode_all(&[prompt], pace).await?.remove(0))
    }

    fn embed(&self, tokens: &[u32], scratch: &mut Scratch<B>) {
        scratch.tokens.clear();
        scratch.tokens.extend(tokens.iter().copied().map(Selection::of));
        self.backend.write(&scratch.fed, bytemuck::cast_slice(&scratch.tokens));
        self.backend.look_up(&self.embeddings, (&scratch.fed, 0..tokens.len()), &scratch.residual);
    }

    fn remember(&self, of: &Attending<B>, from: Rows<'_, B>, into: &Memory<B>, output_row: usize) {
        for (matrix, output) in [(&of.key, &into.keys), (&of.value, &into.values)] {
            let product = Matmul::new(from.0, 0, matrix, output);
            self.backend.matmul(Matmul { input: from.clone(), output_row, ..product });
        }
    }

    fn attention<'a>(
        &self,
        scratch: &'a Scratch<B>,
        query_count: usize,
        Memory { keys, values }: &'a Memory<B>,
        key_count: usize,
    ) -> Attention<'a, B> {
        Attention {
            first_row: 0,
            queries: &scratch.queries,
            query_count,
            keys,
            values,
            key_count,
            heads: self.shape.heads,
            head_size: self.shape.head_size,
            // T5 folds the usual 1 / sqrt(head size) into its weights.
            scale: 1.0,
            bias: None,
            causal: false,
            output: &scratch.mixed,
        }
    }

    fn attend<'a>(
        &self,
        weights: &Attending<B>,
        scratch: &'a Scratch<B>,
        rows: usize,
        attentions: impl IntoIterator<Item = Attention<'a, B>>,
    ) {
        self.backend.matmul(Matmul::new(&scratch.normed, rows, &weights.query, &scratch.queries));
        attentions.into_iter().for_each(|attention| self.backend.attention(attention));
        let product = Matmul::new(&scratch.mixed, rows, &weights.output, &scratch.residual);
        self.backend.matmul(Matmul { accumulate: true, ..product });
    }

    fn feed_forward(&self, layer: &Layer<B>, scratch: &Scratch<B>, rows: usize) {
        let Scratch { residual, normed, gate, up, .. } = scratch;
        self.norm(scratch, rows, &layer.norm, (normed, 0));
        self.backend.matmul(Matmul::new(normed, rows, &layer.gate, gate));
        self.backend.matmul(Matmul::new(normed, rows, &layer.up, up));
        self.backend.gelu(gate, Some(up), rows * self.shape.feed_forward);
        let product = Matmul::new(gate, rows, &layer.down, residual);
        self.backend.matmul(Matmul { accumulate: true, ..product });
    }

    fn norm(&self, of: &Scratch<B>, rows: usize, gain: &B::Buffer, into: (&B::Buffer, usize)) {
        let Shape { width, epsilon, .. } = self.shape;
        let (input, shift, (output, output_row)) = (&of.residual, None, into);
        self.backend.norm(Norm { input, rows, width, gain, shift, epsilon, output, output_row });
    }

    fn memory(&self, rows: usize) -> Memory<B> {
        let buffer = || self.backend.buffer(rows * self.shape.inner());
        Memory { keys: buffer(), values: buffer() }
    }

    fn scratch(&self, rows: usize) -> Scratch<B> {
        let buffer = |width: usize| self.backend.buffer(rows * width);
        Scratch {
            tokens: Vec::with_capacity(rows),
            fed: buffer(Selection::WIDTH),
            residual: buffer(self.shape.width),
            normed: buffer(self.shape.width),
            queries: buffer(self.shape.inner()),
            mixed: buffer(self.shape.inner()),
            gate: buffer(self.shape.feed_forward),
            up: buffer(self.shape.feed_forward),
        }
    }
}

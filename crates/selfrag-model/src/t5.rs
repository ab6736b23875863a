//! T5 v1.1 (Raffel et al., arXiv 1910.10683): pre-norm, relative positions, gated GELU.

use std::ops::Range;

use selfrag_core::Result;

use crate::{
    Architecture, Attention, Backend, DISTANCES, MAX_BATCH, MAX_POSITIONS, Matmul, Norm, Pace,
    Selection, Shape, Weights, quantized::Table,
};

/// The longest output, in tokens.
pub(crate) const MAX_OUTPUT: usize = 256;
/// Distances from here on share the last bucket.
const MAX_DISTANCE: f32 = 128.0;

struct Attending<B: Backend> {
    norm: B::Buffer,
    query: B::Matrix,
    key: B::Matrix,
    value: B::Matrix,
    output: B::Matrix,
}

struct Layer<B: Backend> {
    own: Attending<B>,
    /// The decoder's attention to the prompt.
    cross: Option<Attending<B>>,
    norm: B::Buffer,
    gate: B::Matrix,
    up: B::Matrix,
    down: B::Matrix,
}

struct Stack<B: Backend> {
    layers: Vec<Layer<B>>,
    position_bias: B::Buffer,
    norm: B::Buffer,
}

/// The generator's weights on a back end.
pub struct T5<B: Backend> {
    backend: B,
    shape: Shape,
    embeddings: Table,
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
    embedded: Vec<f32>,
    residual: B::Buffer,
    normed: B::Buffer,
    queries: B::Buffer,
    mixed: B::Buffer,
    gate: B::Buffer,
    up: B::Buffer,
}

/// The encoder's last hidden states.
pub struct Encoded<B: Backend> {
    states: B::Buffer,
    rows: usize,
}

/// A prompt that has been read, with room for all of its output.
pub struct Decoding<'a, B: Backend> {
    model: &'a T5<B>,
    prompt_len: usize,
    /// For each layer: of the prompt, and of the output.
    memories: Vec<(Memory<B>, Memory<B>)>,
    scratch: Scratch<B>,
    /// The last hidden state at each position.
    states: B::Buffer,
    logits: B::Buffer,
    selections: B::Buffer,
}

impl<B: Backend> T5<B> {
    /// Takes the model's tensors.
    pub fn new(mut weights: Weights<B>) -> Result<Self> {
        let shape = weights.expect(Architecture::T5)?;
        Ok(Self {
            embeddings: weights.embeddings()?,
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

    /// Runs the encoder over 1 to [`MAX_POSITIONS`] tokens.
    pub async fn encode(&self, prompt: &[u32], pace: &impl Pace) -> Result<Encoded<B>> {
        let (backend, rows) = (&self.backend, prompt.len());
        let mut scratch = self.scratch(rows);
        let memory = self.memory(rows);
        self.embed(prompt, &mut scratch);
        for layer in &self.encoder.layers {
            self.attend_to_self(&self.encoder, layer, &scratch, &memory, 0..rows);
            self.feed_forward(layer, &scratch, rows);
            backend.flush();
            pace.pause().await?;
        }
        self.norm(&scratch, rows, &self.encoder.norm, (&scratch.normed, 0));
        Ok(Encoded { states: scratch.normed, rows })
    }

    /// Makes the decoder ready to write after `prompt`.
    pub async fn start(&self, prompt: &Encoded<B>, pace: &impl Pace) -> Result<Decoding<'_, B>> {
        let (backend, rows) = (&self.backend, prompt.rows);
        let mut memories = Vec::new();
        for cross in self.decoder.layers.iter().flat_map(|layer| &layer.cross) {
            let of_prompt = self.memory(rows);
            self.remember(cross, &prompt.states, &of_prompt, 0..rows);
            memories.push((of_prompt, self.memory(MAX_OUTPUT)));
            pace.pause().await?;
        }
        Ok(Decoding {
            model: self,
            prompt_len: rows,
            memories,
            scratch: self.scratch(MAX_BATCH),
            states: backend.buffer(MAX_OUTPUT * self.shape.width),
            logits: backend.buffer(MAX_BATCH * self.shape.vocabulary),
            selections: backend.buffer(MAX_BATCH * size_of::<Selection>() / size_of::<f32>()),
        })
    }

    fn embed(&self, tokens: &[u32], scratch: &mut Scratch<B>) {
        scratch.embedded.clear();
        scratch.embedded.extend(tokens.iter().flat_map(|&id| self.embeddings.row(id as usize)));
        self.backend.write(&scratch.residual, &scratch.embedded);
    }

    fn attend_to_self(
        &self,
        stack: &Stack<B>,
        layer: &Layer<B>,
        scratch: &Scratch<B>,
        memory: &Memory<B>,
        positions: Range<usize>,
    ) {
        let (rows, seen) = (positions.len(), positions.end);
        self.norm(scratch, rows, &layer.own.norm, (&scratch.normed, 0));
        self.remember(&layer.own, &scratch.normed, memory, positions);
        let (bias, causal) = (Some(&stack.position_bias), layer.cross.is_some());
        let attention = Attention { bias, causal, ..self.attention(scratch, rows, memory, seen) };
        self.attend(&layer.own, scratch, attention);
    }

    fn remember(&self, of: &Attending<B>, from: &B::Buffer, into: &Memory<B>, at: Range<usize>) {
        for (matrix, output) in [(&of.key, &into.keys), (&of.value, &into.values)] {
            let product = Matmul::new(from, at.len(), matrix, output);
            self.backend.matmul(Matmul { output_row: at.start, ..product });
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

    fn attend(&self, weights: &Attending<B>, scratch: &Scratch<B>, attention: Attention<'_, B>) {
        let rows = attention.query_count;
        self.backend.matmul(Matmul::new(&scratch.normed, rows, &weights.query, &scratch.queries));
        self.backend.attention(attention);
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
            embedded: Vec::with_capacity(rows * self.shape.width),
            residual: buffer(self.shape.width),
            normed: buffer(self.shape.width),
            queries: buffer(self.shape.inner()),
            mixed: buffer(self.shape.inner()),
            gate: buffer(self.shape.feed_forward),
            up: buffer(self.shape.feed_forward),
        }
    }
}

impl<B: Backend> Decoding<'_, B> {
    /// Runs the decoder over `tokens`, which stand from `first` on. Later positions are forgotten.
    pub fn feed(&mut self, first: usize, tokens: &[u32]) {
        let (model, rows) = (self.model, tokens.len());
        model.embed(tokens, &mut self.scratch);
        let scratch = &self.scratch;
        for (layer, (of_prompt, of_output)) in model.decoder.layers.iter().zip(&self.memories) {
            model.attend_to_self(&model.decoder, layer, scratch, of_output, first..first + rows);
            if let Some(cross) = &layer.cross {
                model.norm(scratch, rows, &cross.norm, (&scratch.normed, 0));
                let attention = model.attention(scratch, rows, of_prompt, self.prompt_len);
                model.attend(cross, scratch, attention);
            }
            model.feed_forward(layer, scratch, rows);
        }
        model.norm(scratch, rows, &model.decoder.norm, (&self.states, first));
    }

    /// Copies out the last hidden states from position `first` on.
    pub async fn states(&self, first: usize, into: &mut [f32]) -> Result<()> {
        self.model.backend.read(&self.states, first * self.model.shape.width, into).await
    }

    /// The likeliest of the first `words` tokens after each position from `first` on.
    pub async fn select(&self, first: usize, words: usize, into: &mut [Selection]) -> Result<()> {
        let T5 { backend, shape, .. } = self.model;
        self.project(first..first + into.len());
        backend.select((&self.logits, 0..into.len()), shape.vocabulary, words, &self.selections);
        backend.read(&self.selections, 0, bytemuck::cast_slice_mut(into)).await
    }

    /// Every token's logit after `position`, for comparing with another implementation.
    pub async fn logits(&self, position: usize) -> Result<Vec<f32>> {
        let mut logits = vec![0.0; self.model.shape.vocabulary];
        self.project(position..position + 1);
        self.model.backend.read(&self.logits, 0, &mut logits).await?;
        Ok(logits)
    }

    fn project(&self, positions: Range<usize>) {
        let product = Matmul::new(&self.states, 0, &self.model.output, &self.logits);
        self.model.backend.matmul(Matmul { input: (&self.states, positions), ..product });
    }
}

impl<B: Backend> Stack<B> {
    fn new(weights: &mut Weights<B>, stack: &str) -> Result<Self> {
        let Shape { width, feed_forward, heads, layers, .. } = weights.shape;
        let is_decoder = stack == "dec";
        let layer = |index| {
            let name = |part: &str| format!("{stack}.blk.{index}.{part}");
            let cross = is_decoder.then(|| Attending::new(weights, &name("cross_attn")));
            Ok(Layer {
                cross: cross.transpose()?,
                own: Attending::new(weights, &name("attn"))?,
                norm: weights.vector(&name("ffn_norm.weight"), width)?,
                gate: weights.matrix(&name("ffn_gate"), feed_forward, width)?,
                up: weights.matrix(&name("ffn_up"), feed_forward, width)?,
                down: weights.matrix(&name("ffn_down"), width, feed_forward)?,
            })
        };
        let layers = (0..layers).map(layer).collect::<Result<_>>()?;
        let by_bucket = format!("{stack}.blk.0.attn_rel_b.weight");
        let by_bucket = weights.floats(&by_bucket, &[Shape::BUCKETS, heads])?;
        let by_distance = (0..heads * DISTANCES).map(|index| {
            let distance = (index % DISTANCES) as i32 - (MAX_POSITIONS as i32 - 1);
            by_bucket[bucket(distance, is_decoder) * heads + index / DISTANCES]
        });
        let position_bias = weights.backend.filled(&by_distance.collect::<Vec<_>>());
        let norm = weights.vector(&format!("{stack}.output_norm.weight"), width)?;
        Ok(Self { layers, position_bias, norm })
    }
}

impl<B: Backend> Attending<B> {
    fn new(weights: &mut Weights<B>, name: &str) -> Result<Self> {
        let (width, inner) = (weights.shape.width, weights.shape.inner());
        Ok(Self {
            norm: weights.vector(&format!("{name}_norm.weight"), width)?,
            query: weights.matrix(&format!("{name}_q"), inner, width)?,
            key: weights.matrix(&format!("{name}_k"), inner, width)?,
            value: weights.matrix(&format!("{name}_v"), inner, width)?,
            output: weights.matrix(&format!("{name}_o"), width, inner)?,
        })
    }
}

/// Near distances have a bucket each, and far ones share by their logarithm. `distance` is the
/// key's position less the query's. The encoder gives half of its buckets to each direction.
fn bucket(distance: i32, is_causal: bool) -> usize {
    let buckets = if is_causal { Shape::BUCKETS } else { Shape::BUCKETS / 2 };
    let first = if !is_causal && distance > 0 { buckets } else { 0 };
    let (steps, exact) = (distance.unsigned_abs() as usize, buckets / 2);
    if steps < exact {
        return first + steps;
    }
    let share = (steps as f32 / exact as f32).log2() / (MAX_DISTANCE / exact as f32).log2();
    first + (exact + (share * exact as f32) as usize).min(buckets - 1)
}

//! The decoder, a few tokens at a time.

use std::ops::Range;

use selfrag_core::Result;

use super::{Encoded, Memory, Scratch, T5};
use crate::{Attention, Backend, MAX_BATCH, Matmul, Pace, Selection, tokenizer::START};

/// The longest output, in tokens.
pub(crate) const MAX_OUTPUT: usize = 256;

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
    /// Makes the decoder ready to write after `prompt`.
    pub async fn start(&self, prompt: &Encoded<B>, pace: &impl Pace) -> Result<Decoding<'_, B>> {
        let (backend, prompt_len) = (&self.backend, prompt.rows.len());
        let mut memories = Vec::new();
        for cross in self.decoder.layers.iter().flat_map(|layer| &layer.cross) {
            let of_prompt = self.memory(prompt_len);
            self.remember(cross, (&prompt.states, prompt.rows.clone()), &of_prompt, 0);
            memories.push((of_prompt, self.memory(MAX_OUTPUT)));
            pace.pause().await?;
        }
        Ok(Decoding {
            model: self,
            prompt_len,
            memories,
            scratch: self.scratch(MAX_BATCH),
            states: backend.buffer(MAX_OUTPUT * self.shape.width),
            logits: backend.buffer(MAX_BATCH * self.shape.vocabulary),
            selections: backend.buffer(MAX_BATCH * Selection::WIDTH),
        })
    }

    /// The decoder's first state after each prompt, end to end, from one read-back.
    pub async fn openings(&self, prompts: &[Encoded<B>], pace: &impl Pace) -> Result<Vec<f32>> {
        let mut states = vec![0.0; prompts.len() * self.shape.width];
        let gathered = self.backend.buffer(states.len());
        for (row, prompt) in prompts.iter().enumerate() {
            let mut decoding = self.start(prompt, pace).await?;
            decoding.feed(0, &[START]);
            self.norm(&decoding.scratch, 1, &self.decoder.norm, (&gathered, row));
        }
        self.backend.read(&gathered, 0, &mut states).await?;
        Ok(states)
    }
}

impl<B: Backend> Decoding<'_, B> {
    /// Runs the decoder over `tokens`, which stand from `first` on. Later positions are forgotten.
    pub fn feed(&mut self, first: usize, tokens: &[u32]) {
        self.model.embed(tokens, &mut self.scratch);
        self.step(first..first + tokens.len());
    }

    fn step(&self, positions: Range<usize>) {
        let (Self { model, scratch, .. }, rows) = (self, positions.len());
        for (layer, (of_prompt, of_output)) in model.decoder.layers.iter().zip(&self.memories) {
            model.norm(scratch, rows, &layer.own.norm, (&scratch.normed, 0));
            model.remember(&layer.own, (&scratch.normed, 0..rows), of_output, positions.start);
            let to_self = Attention {
                bias: Some(&model.decoder.position_bias),
                causal: true,
                ..model.attention(scratch, rows, of_output, positions.end)
            };
            model.attend(&layer.own, scratch, rows, [to_self]);
            if let Some(cross) = &layer.cross {
                model.norm(scratch, rows, &cross.norm, (&scratch.normed, 0));
                let to_prompt = model.attention(scratch, rows, of_prompt, self.prompt_len);
                model.attend(cross, scratch, rows, [to_prompt]);
            }
            model.feed_forward(layer, scratch, rows);
        }
        model.norm(scratch, rows, &model.decoder.norm, (&self.states, positions.start));
    }

    /// Copies out the last hidden states from position `first` on.
    pub async fn states(&self, first: usize, into: &mut [f32]) -> Result<()> {
        self.model.backend.read(&self.states, first * self.model.shape.width, into).await
    }

    /// The likeliest of the first `words` tokens after each of the positions `fed`. While `into`
    /// has room for more, the back end feeds the last of them to the decoder and selects again.
    pub async fn select(
        &self,
        fed: Range<usize>,
        words: usize,
        into: &mut [Selection],
    ) -> Result<()> {
        let T5 { backend, shape, embeddings, .. } = self.model;
        let select_rows = |rows: Range<usize>| {
            self.project(fed.start + rows.start..fed.start + rows.end, rows.start);
            backend.select((&self.logits, rows), shape.vocabulary, words, &self.selections);
        };
        select_rows(0..fed.len());
        for row in fed.len()..into.len() {
            backend.look_up(embeddings, (&self.selections, row - 1..row), &self.scratch.residual);
            self.step(fed.start + row..fed.start + row + 1);
            select_rows(row..row + 1);
        }
        backend.read(&self.selections, 0, bytemuck::cast_slice_mut(into)).await
    }

    /// Every token's logit after `position`.
    pub async fn logits(&self, position: usize) -> Result<Vec<f32>> {
        let mut logits = vec![0.0; self.model.shape.vocabulary];
        self.project(position..position + 1, 0);
        self.model.backend.read(&self.logits, 0, &mut logits).await?;
        Ok(logits)
    }

    fn project(&self, positions: Range<usize>, output_row: usize) {
        let product = Matmul::new(&self.states, 0, &self.model.output, &self.logits);
        self.model.backend.matmul(Matmul {
            input: (&self.states, positions),
            output_row,
            ..product
        });
    }
}

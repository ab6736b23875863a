//! The decoder, a few tokens at a time.

use std::{cell::OnceCell, ops::Range, rc::Rc, slice};

use selfrag_core::Result;

use super::{Activations, Context, Encoded, KvCache, T5};
use crate::{Backend, MAX_BATCH, Matmul, Norm, Pace, Selection, tokenizer::START};

/// The longest output, in tokens.
pub(crate) const MAX_OUTPUT: usize = 256;

/// A prompt that has been read, with room for all of its output.
pub struct Decoding<'a, B: Backend> {
    model: &'a T5<B>,
    prompt: Encoded<B>,
    /// For each layer's self-attention.
    kv_caches: Vec<KvCache<B>>,
    /// For each layer's cross-attention, once a position needs them.
    prompt_kv_caches: Vec<OnceCell<KvCache<B>>>,
    activations: Activations<B>,
    /// The last hidden state at each position.
    states: B::Buffer,
    logits: B::Buffer,
    selections: B::Buffer,
}

impl<B: Backend> T5<B> {
    /// Makes the decoder ready to write after `prompt`.
    pub async fn start(&self, prompt: &Encoded<B>, pace: &impl Pace) -> Result<Decoding<'_, B>> {
        let (backend, layers) = (&self.backend, &self.decoder.layers);
        let decoding = Decoding {
            model: self,
            prompt: Encoded { states: Rc::clone(&prompt.states), rows: prompt.rows.clone() },
            kv_caches: layers.iter().map(|_| KvCache::new(self, MAX_OUTPUT)).collect(),
            prompt_kv_caches: layers.iter().map(|_| OnceCell::new()).collect(),
            activations: Activations::new(self, MAX_BATCH),
            states: backend.buffer(MAX_OUTPUT * self.shape.width),
            logits: backend.buffer(MAX_BATCH * self.shape.vocabulary),
            selections: backend.buffer(MAX_BATCH * Selection::WIDTH),
        };
        decoding.prepare(1, pace).await?;
        Ok(decoding)
    }

    /// The decoder's first state after each prompt, end to end, from one read-back.
    pub async fn openings(&self, prompts: &[Encoded<B>], pace: &impl Pace) -> Result<Vec<f32>> {
        let mut states = vec![0.0; prompts.len() * self.shape.width];
        let gathered = self.backend.buffer(states.len());
        for (row, prompt) in prompts.iter().enumerate() {
            let mut decoding = self.start(prompt, pace).await?;
            decoding.feed(0, &[START]);
            let residual = &decoding.activations.residual;
            let norm = self.rms_norm(residual, 1, &self.decoder.final_norm, &gathered);
            self.backend.norm(Norm { output_row: row, ..norm });
        }
        self.backend.read(&gathered, 0, &mut states).await?;
        Ok(states)
    }
}

impl<B: Backend> Decoding<'_, B> {
    /// Projects the prompt's keys and values if so many `positions` need them. Feeding would too,
    /// but with no pause.
    pub async fn prepare(&self, positions: usize, pace: &impl Pace) -> Result<()> {
        let Self { model, prompt, .. } = self;
        let attentions = model.decoder.layers.iter().flat_map(|layer| &layer.cross_attention);
        for (weights, kv_cache) in attentions.zip(&self.prompt_kv_caches) {
            if positions > model.batching().folded_positions && kv_cache.get().is_none() {
                kv_cache.get_or_init(|| model.prompt_kv(weights, prompt));
                pace.pause().await?;
            }
        }
        Ok(())
    }

    /// Runs the decoder over `tokens`, which stand from `first` on. Later positions are forgotten.
    pub fn feed(&mut self, first: usize, tokens: &[u32]) {
        self.model.embed(tokens, &self.activations);
        self.forward(first, tokens.len());
    }

    fn forward(&self, past: usize, rows: usize) {
        let Self { model, activations: x, .. } = self;
        let sequence = 0..rows;
        for (index, layer) in model.decoder.layers.iter().enumerate() {
            let (sequences, kv_cache) = (slice::from_ref(&sequence), &self.kv_caches[index]);
            let prompt = Some((&self.prompt, &self.prompt_kv_caches[index]));
            model.forward(layer, x, Context { sequences, kv_cache, past, prompt });
        }
        let norm = model.rms_norm(&x.residual, rows, &model.decoder.final_norm, &self.states);
        model.backend.norm(Norm { output_row: past, ..norm });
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
            let selected = (&self.selections, row - 1..row);
            backend.look_up(embeddings, selected, &self.activations.residual);
            self.forward(fed.start + row, 1);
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
        let product = Matmul::new(&self.states, 0, &self.model.lm_head, &self.logits);
        self.model.backend.matmul(Matmul {
            input: (&self.states, positions),
            output_row,
            ..product
        });
    }
}

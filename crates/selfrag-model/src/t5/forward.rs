//! One layer of either stack.

use std::{cell::OnceCell, ops::Range};

use super::{
    Encoded, T5,
    layers::{AttentionWeights, Layer},
};
use crate::{Attention, Backend, FoldedAttention, Matmul, Norm, Rows, Selection, Shape};

/// The buffers that a pass computes in, with a row for each token.
pub(super) struct Activations<B: Backend> {
    /// As [`Selection`]s.
    tokens: B::Buffer,
    pub residual: B::Buffer,
    pub normed: B::Buffer,
    queries: B::Buffer,
    attended: B::Buffer,
    gate: B::Buffer,
    up: B::Buffer,
}

/// One attention's keys and values.
pub(super) struct KvCache<B: Backend> {
    keys: B::Buffer,
    values: B::Buffer,
}

/// What the rows of a pass attend to, in one layer.
pub(super) struct Context<'a, B: Backend> {
    /// The rows of each sequence, which sees no other.
    pub sequences: &'a [Range<usize>],
    pub kv_cache: &'a KvCache<B>,
    /// The positions that `kv_cache` holds from earlier passes.
    pub past: usize,
    /// The decoder's prompt, with this layer's keys and values for it once they are needed.
    pub prompt: Option<(&'a Encoded<B>, &'a OnceCell<KvCache<B>>)>,
}

impl<B: Backend> T5<B> {
    /// Adds the layer's self-attention, cross-attention and feed-forward to `x.residual`.
    pub(super) fn forward(&self, layer: &Layer<B>, x: &Activations<B>, context: Context<'_, B>) {
        let (backend, Shape { feed_forward, heads, head_size, .. }) = (&self.backend, self.shape);
        let Activations { residual, normed, queries, attended, gate, up, .. } = x;
        let Context { sequences, kv_cache, past, prompt } = context;
        let rows = sequences.last().map_or(0, |last| last.end);
        let norm = |gain| self.rms_norm(residual, rows, gain, normed, 0);
        let linear = |matrix, output| backend.matmul(Matmul::new(normed, rows, matrix, output));
        let add_to_residual = |input, matrix| {
            let product = Matmul::new(input, rows, matrix, residual);
            backend.matmul(Matmul { accumulate: true, ..product });
        };

        let weights = &layer.self_attention;
        norm(&weights.norm);
        linear(&weights.query, queries);
        self.project_kv(weights, (normed, 0..rows), kv_cache, past);
        for sequence in sequences {
            backend.attention(Attention {
                first_row: sequence.start,
                bias: Some(&layer.position_bias),
                causal: prompt.is_some(),
                ..self.attention(x, sequence.len(), kv_cache, past + sequence.len())
            });
        }
        add_to_residual(attended, &weights.output);

        if let (Some(weights), Some((prompt, kv_cache))) = (&layer.cross_attention, prompt) {
            norm(&weights.norm);
            linear(&weights.query, queries);
            // The way depends on the position alone, so that drafting changes no number.
            let folded = B::FOLDED_POSITIONS.saturating_sub(past).min(rows);
            if folded < rows {
                let kv_cache = kv_cache.get_or_init(|| self.prompt_kv(weights, prompt));
                backend.attention(self.attention(x, rows, kv_cache, prompt.rows.len()));
            }
            if folded > 0 {
                backend.folded_attention(FoldedAttention {
                    queries,
                    query_count: folded,
                    states: (&prompt.states, prompt.rows.clone()),
                    key: &weights.key,
                    value: &weights.value,
                    heads,
                    head_size,
                    output: attended,
                });
            }
            add_to_residual(attended, &weights.output);
        }

        norm(&layer.feed_forward_norm);
        linear(&layer.gate, gate);
        linear(&layer.up, up);
        backend.gelu(gate, Some(up), rows * feed_forward);
        add_to_residual(gate, &layer.down);
    }

    /// Starts `x.residual` from the embeddings of `tokens`.
    pub(super) fn embed(&self, tokens: &[u32], x: &Activations<B>) {
        let selections: Vec<_> = tokens.iter().copied().map(Selection::of).collect();
        self.backend.write(&x.tokens, bytemuck::cast_slice(&selections));
        self.backend.look_up(&self.embeddings, (&x.tokens, 0..tokens.len()), &x.residual);
    }

    pub(super) fn rms_norm(
        &self,
        input: &B::Buffer,
        rows: usize,
        gain: &B::Buffer,
        output: &B::Buffer,
        output_row: usize,
    ) {
        let (Shape { width, epsilon, .. }, shift) = (self.shape, None);
        self.backend.norm(Norm { input, rows, width, gain, shift, epsilon, output, output_row });
    }

    pub(super) fn prompt_kv(&self, weights: &AttentionWeights<B>, of: &Encoded<B>) -> KvCache<B> {
        let kv_cache = KvCache::new(self, of.rows.len());
        self.project_kv(weights, (&of.states, of.rows.clone()), &kv_cache, 0);
        kv_cache
    }

    fn project_kv(
        &self,
        weights: &AttentionWeights<B>,
        input: Rows<'_, B>,
        KvCache { keys, values }: &KvCache<B>,
        output_row: usize,
    ) {
        for (matrix, output) in [(&weights.key, keys), (&weights.value, values)] {
            let product = Matmul::new(input.0, 0, matrix, output);
            self.backend.matmul(Matmul { input: input.clone(), output_row, ..product });
        }
    }

    fn attention<'a>(
        &self,
        x: &'a Activations<B>,
        query_count: usize,
        KvCache { keys, values }: &'a KvCache<B>,
        key_count: usize,
    ) -> Attention<'a, B> {
        Attention {
            first_row: 0,
            queries: &x.queries,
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
            output: &x.attended,
        }
    }
}

impl<B: Backend> Activations<B> {
    pub fn new(T5 { backend, shape, .. }: &T5<B>, rows: usize) -> Self {
        let buffer = |width: usize| backend.buffer(rows * width);
        Self {
            tokens: buffer(Selection::WIDTH),
            residual: buffer(shape.width),
            normed: buffer(shape.width),
            queries: buffer(shape.inner()),
            attended: buffer(shape.inner()),
            gate: buffer(shape.feed_forward),
            up: buffer(shape.feed_forward),
        }
    }
}

impl<B: Backend> KvCache<B> {
    pub fn new(T5 { backend, shape, .. }: &T5<B>, rows: usize) -> Self {
        let buffer = || backend.buffer(rows * shape.inner());
        Self { keys: buffer(), values: buffer() }
    }
}

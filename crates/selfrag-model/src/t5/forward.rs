//! One layer of either stack.

use std::{cell::OnceCell, ops::Range};

use super::{
    Encoded, T5,
    layers::{AttentionWeights, Layer},
};
use crate::{
    Attention, Backend, FoldedAttention, Matmul, Norm, Product, Projections, Selection, Shape,
};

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
        let project = |gain, products: &[Product<'_, B>], columns, is_gated| {
            let norm = self.rms_norm(residual, rows, gain, normed);
            backend.project(Projections { norm, products, columns, is_gated });
        };
        let into = |matrix, output, output_row| Product { matrix, output, output_row };
        let add_to_residual = |input, matrix| {
            let product = Matmul::new(input, rows, matrix, residual);
            backend.matmul(Matmul { accumulate: true, ..product });
        };

        let weights = &layer.self_attention;
        let products = [
            into(&weights.query, queries, 0),
            into(&weights.key, &kv_cache.keys, past),
            into(&weights.value, &kv_cache.values, past),
        ];
        project(&weights.norm, &products, heads * head_size, false);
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
            project(&weights.norm, &[into(&weights.query, queries, 0)], heads * head_size, false);
            // The way depends on the position alone, so that drafting changes no number.
            let folded = self.batching().folded_positions.saturating_sub(past).min(rows);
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

        let products = [into(&layer.gate, gate, 0), into(&layer.up, up, 0)];
        project(&layer.feed_forward_norm, &products, feed_forward, true);
        add_to_residual(gate, &layer.down);
    }

    /// Starts `x.residual` from the embeddings of `tokens`.
    pub(super) fn embed(&self, tokens: &[u32], x: &Activations<B>) {
        let selections: Vec<_> = tokens.iter().copied().map(Selection::of).collect();
        self.backend.write(&x.tokens, bytemuck::cast_slice(&selections));
        self.backend.look_up(&self.embeddings, (&x.tokens, 0..tokens.len()), &x.residual);
    }

    pub(super) fn rms_norm<'a>(
        &self,
        input: &'a B::Buffer,
        rows: usize,
        gain: &'a B::Buffer,
        output: &'a B::Buffer,
    ) -> Norm<'a, B> {
        let Shape { width, epsilon, .. } = self.shape;
        Norm { input, rows, width, gain, shift: None, epsilon, output, output_row: 0 }
    }

    pub(super) fn prompt_kv(&self, weights: &AttentionWeights<B>, of: &Encoded<B>) -> KvCache<B> {
        let kv_cache = KvCache::new(self, of.rows.len());
        for (matrix, output) in [(&weights.key, &kv_cache.keys), (&weights.value, &kv_cache.values)]
        {
            let product = Matmul::new(&*of.states, 0, matrix, output);
            self.backend.matmul(Matmul { input: (&of.states, of.rows.clone()), ..product });
        }
        kv_cache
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

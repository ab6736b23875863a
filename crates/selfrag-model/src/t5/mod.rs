//! T5 v1.1 (Raffel et al., arXiv 1910.10683): pre-norm, relative positions, gated GELU.
//!
//! `forward.rs` is one layer, top to bottom. The encoder here and the decoder both run it.

mod decoding;
mod forward;
mod layers;

use std::{ops::Range, rc::Rc};

use selfrag_core::Result;

use crate::{Architecture, Backend, Batching, Pace, Shape, Weights};
pub use decoding::Decoding;
pub(crate) use decoding::MAX_OUTPUT;
use forward::{Activations, Context, KvCache};
use layers::Stack;

/// The generator's weights on a back end.
pub struct T5<B: Backend> {
    backend: B,
    shape: Shape,
    embeddings: B::Table,
    encoder: Stack<B>,
    decoder: Stack<B>,
    lm_head: B::Matrix,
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
            lm_head: weights.matrix("output", shape.vocabulary, shape.width)?,
            backend: weights.backend,
            shape,
        })
    }

    /// The model's sizes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// That of its back end.
    pub fn batching(&self) -> Batching {
        self.backend.batching()
    }

    /// Runs the encoder over several prompts at once, each of 1 to [`crate::MAX_POSITIONS`] tokens.
    pub async fn encode_all(
        &self,
        prompts: &[&[u32]],
        pace: &impl Pace,
    ) -> Result<Vec<Encoded<B>>> {
        let (tokens, mut end) = (prompts.concat(), 0);
        let rows_of = |prompt: &&[u32]| {
            end += prompt.len();
            end - prompt.len()..end
        };
        let sequences: Vec<_> = prompts.iter().map(rows_of).collect();
        let rows = tokens.len();
        let (x, kv_cache) = (Activations::new(self, rows), KvCache::new(self, rows));

        self.embed(&tokens, &x);
        for layer in &self.encoder.layers {
            let context =
                Context { sequences: &sequences, kv_cache: &kv_cache, past: 0, prompt: None };
            self.forward(layer, &x, context);
            self.backend.flush();
            pace.pause().await?;
        }
        self.backend.norm(self.rms_norm(&x.residual, rows, &self.encoder.final_norm, &x.normed));

        let states = Rc::new(x.normed);
        Ok(sequences.into_iter().map(|rows| Encoded { states: Rc::clone(&states), rows }).collect())
    }

    /// Likewise, over one.
    pub async fn encode(&self, prompt: &[u32], pace: &impl Pace) -> Result<Encoded<B>> {
        Ok(self.encode_all(&[prompt], pace).await?.remove(0))
    }
}

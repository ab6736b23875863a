//! A cross-encoder, which reads a query and a passage together.

use selfrag_core::Result;

use crate::{Backend, Bert, Pace, Weights, recent::Recent, shape::Pooling, tokenizer::WordPieces};

const MAX_QUERY_TOKENS: usize = 64;
const MAX_TOKENS: usize = 256;
const KEPT_SCORES: usize = 256;

/// BERT with a head that scores a query and a passage together.
pub struct Reranker<B: Backend> {
    bert: Bert<B>,
    tokenizer: WordPieces,
    pooler: Vec<f32>,
    pooler_bias: Vec<f32>,
    output: Vec<f32>,
    output_bias: f32,
    scores: Recent<f32>,
}

impl<B: Backend> Reranker<B> {
    /// Takes the model's tensors and its tokenizer.
    pub fn new(mut weights: Weights<B>) -> Result<Self> {
        Pooling::read(&weights.metadata, &[Pooling::Rank])?;
        let width = weights.shape.width;
        Ok(Self {
            tokenizer: WordPieces::new(&weights.metadata, weights.shape.vocabulary)?,
            pooler: weights.floats("cls.weight", &[width, width])?,
            pooler_bias: weights.floats("cls.bias", &[width])?,
            output: weights.floats("cls.output.weight", &[1, width])?,
            output_bias: weights.floats("cls.output.bias", &[1])?[0],
            scores: Recent::new(KEPT_SCORES),
            bert: Bert::new(weights)?,
        })
    }

    /// The logit that `passage` answers `query`.
    pub async fn score(&self, query: &str, passage: &str, pace: &impl Pace) -> Result<f32> {
        let mut ids = self.tokenizer.encode(query, MAX_QUERY_TOKENS)?;
        let second = ids.len();
        ids.extend(&self.tokenizer.encode(passage, MAX_TOKENS + 1 - second)?[1..]);
        if let Some(score) = self.scores.get(pace, &ids) {
            return Ok(score);
        }
        let states = self.bert.all_states(&[(&ids, second)], pace).await?;
        let rows = self.pooler.chunks_exact(self.output.len()).zip(&self.pooler_bias);
        let pooled = rows.map(|(row, bias)| {
            (bias + row.iter().zip(&states).map(|(a, b)| a * b).sum::<f32>()).tanh()
        });
        let score = self.output_bias + pooled.zip(&self.output).map(|(a, b)| a * b).sum::<f32>();
        Ok(self.scores.keep(pace, &ids, score))
    }
}

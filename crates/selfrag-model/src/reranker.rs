//! A cross-encoder, which puts the passages that search can hardly tell apart in a better order.

use futures_util::future::try_join_all;
use selfrag_core::{Passage, Result, Retriever};

use crate::{Backend, Bert, Pace, Weights, recent::Recent, tokenizer::WordPieces};

const MAX_QUERY_TOKENS: usize = 64;
const MAX_TOKENS: usize = 256;
/// Eight passes of it cost about as much as one reading by `base`.
const MAX_CONTENDERS: usize = 8;
/// A passage that trails the best by more than this in search seldom wins here.
const CLOSE_SCORE: f32 = 0.16;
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
        let states = self.bert.paired_states(&ids, second, pace).await?;
        let rows = self.pooler.chunks_exact(self.output.len()).zip(&self.pooler_bias);
        let pooled = rows.map(|(row, bias)| {
            (bias + row.iter().zip(&states).map(|(a, b)| a * b).sum::<f32>()).tanh()
        });
        let score = self.output_bias + pooled.zip(&self.output).map(|(a, b)| a * b).sum::<f32>();
        Ok(self.scores.keep(pace, &ids, score))
    }
}

/// A retriever whose leading passages a [`Reranker`] orders.
#[allow(missing_docs)]
pub struct Reranked<'a, R, B: Backend, P> {
    pub retriever: &'a R,
    pub reranker: &'a Reranker<B>,
    pub pace: &'a P,
}

impl<R: Retriever, B: Backend, P: Pace> Retriever for Reranked<'_, R, B, P> {
    async fn retrieve(&self, query: &str, count: usize) -> Result<Vec<Passage>> {
        let found = self.retriever.retrieve(query, count.max(MAX_CONTENDERS)).await?;
        self.ordered(query, found, count).await
    }

    async fn overview(&self, message: &str, or_all: bool, count: usize) -> Result<Vec<Passage>> {
        self.retriever.overview(message, or_all, count).await
    }

    async fn match_of(&self, query: &str, passage: &Passage) -> Result<f32> {
        self.reranker.score(query, &passage.captioned(), self.pace).await
    }

    fn has_fallback(&self) -> bool {
        self.retriever.has_fallback()
    }

    async fn fall_back(&self, query: &str, count: usize) -> Result<Vec<Passage>> {
        let found = self.retriever.fall_back(query, count.max(MAX_CONTENDERS)).await?;
        self.ordered(query, found, count).await
    }
}

impl<R: Retriever, B: Backend, P: Pace> Reranked<'_, R, B, P> {
    async fn ordered(
        &self,
        query: &str,
        mut found: Vec<Passage>,
        count: usize,
    ) -> Result<Vec<Passage>> {
        let contends = |it: &&Passage| {
            it.score >= found[0].score - CLOSE_SCORE && it.is_named == found[0].is_named
        };
        let contenders = found.iter().take(MAX_CONTENDERS).take_while(contends).count();
        if contenders > 1 {
            // Side by side, so that a GPU's read-backs overlap.
            let logits =
                try_join_all(found[..contenders].iter().map(|it| self.match_of(query, it))).await?;
            let mut scored: Vec<_> = logits.into_iter().zip(found.drain(..contenders)).collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            found.splice(..0, scored.into_iter().map(|(_, passage)| passage));
        }
        found.truncate(count);
        Ok(found)
    }
}

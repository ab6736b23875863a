//! A cross-encoder, which puts the passages that search can hardly tell apart in a better order.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
};

use futures_util::future::try_join_all;
use selfrag_core::{Passage, Result, Retriever};

use crate::{Backend, Bert, Pace, Weights, recent::Recent, tokenizer::WordPieces};

const MAX_QUERY_TOKENS: usize = 64;
const MAX_TOKENS: usize = 256;
/// Eight passes of it cost about as much as one reading by `base`.
const MAX_CONTENDERS: usize = 8;
/// A passage that trails the best by more than this in search seldom wins here.
const CLOSE_SCORE: f32 = 0.16;
/// Two queries are one question if search scores each of the same passages this much alike.
const SAME_SCORE: f32 = 0.02;
const KEPT_RANKINGS: usize = 64;

/// A passage's score in search, and its logit here.
type Scored = (f32, f32);

/// BERT with a head that scores a query and a passage together.
pub struct Reranker<B: Backend> {
    bert: Bert<B>,
    tokenizer: WordPieces,
    pooler: Vec<f32>,
    pooler_bias: Vec<f32>,
    output: Vec<f32>,
    output_bias: f32,
    rankings: Recent<Rc<[Scored]>>,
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
            rankings: Recent::new(KEPT_RANKINGS),
            bert: Bert::new(weights)?,
        })
    }

    /// The logit that `passage` answers `query`.
    pub async fn score(&self, query: &str, passage: &str, pace: &impl Pace) -> Result<f32> {
        let mut ids = self.tokenizer.encode(query, MAX_QUERY_TOKENS)?;
        let second = ids.len();
        ids.extend(&self.tokenizer.encode(passage, MAX_TOKENS + 1 - second)?[1..]);
        let states = self.bert.paired_states(&ids, second, pace).await?;
        let rows = self.pooler.chunks_exact(self.output.len()).zip(&self.pooler_bias);
        let pooled = rows.map(|(row, bias)| {
            (bias + row.iter().zip(&states).map(|(a, b)| a * b).sum::<f32>()).tanh()
        });
        Ok(self.output_bias + pooled.zip(&self.output).map(|(a, b)| a * b).sum::<f32>())
    }

    /// A paraphrase takes over the last ranking. That only orders passages that its own search
    /// found, each of which the generator then judges afresh.
    async fn rank(&self, query: &str, found: &[Passage], pace: &impl Pace) -> Result<Rc<[Scored]>> {
        let texts: Vec<String> = found.iter().map(Passage::captioned).collect();
        let key: Vec<u32> = texts.iter().map(|text| hash(text)).collect();
        let is_alike = |ranking: &Rc<[Scored]>| {
            ranking.iter().zip(found).all(|((score, _), it)| (score - it.score).abs() <= SAME_SCORE)
        };
        if let Some(ranking) = self.rankings.get(&key).filter(is_alike) {
            return Ok(ranking);
        }
        // Side by side, so that a GPU's read-backs overlap.
        let logits = try_join_all(texts.iter().map(|text| self.score(query, text, pace))).await?;
        Ok(self.rankings.keep(&key, found.iter().map(|it| it.score).zip(logits).collect()))
    }
}

fn hash(text: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish() as u32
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

    fn has_fallback(&self) -> bool {
        self.retriever.has_fallback()
    }

    async fn fall_back(&self, query: &str, count: usize) -> Result<Vec<Passage>> {
        let found = self.retriever.fall_back(query, count.max(MAX_CONTENDERS)).await?;
        self.ordered(query, found, count).await
    }
}

impl<R, B: Backend, P: Pace> Reranked<'_, R, B, P> {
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
            let ranking = self.reranker.rank(query, &found[..contenders], self.pace).await?;
            let logits = ranking.iter().map(|&(_, logit)| logit);
            let mut scored: Vec<_> = logits.zip(found.drain(..contenders)).collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            found.splice(..0, scored.into_iter().map(|(_, passage)| passage));
        }
        found.truncate(count);
        Ok(found)
    }
}

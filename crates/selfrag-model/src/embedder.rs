use selfrag_core::Result;

use crate::{Backend, Bert, Pace, Weights, shape::Pooling, tokenizer::WordPieces};

/// The length at which all-MiniLM-L6-v2's own configuration cuts a text.
const MAX_TOKENS: usize = 256;

/// Turns text into a vector of length 1.
pub struct Embedder<B: Backend> {
    bert: Bert<B>,
    tokenizer: WordPieces,
    pooling: Pooling,
}

impl<B: Backend> Embedder<B> {
    /// Takes the model's tensors and its tokenizer.
    pub fn new(weights: Weights<B>) -> Result<Self> {
        let tokenizer = WordPieces::new(&weights.metadata, weights.shape.vocabulary)?;
        let pooling = Pooling::read(&weights.metadata, &[Pooling::Mean, Pooling::First])?;
        Ok(Self { tokenizer, pooling, bert: Bert::new(weights)? })
    }

    /// The passes themselves.
    pub fn bert(&self) -> &Bert<B> {
        &self.bert
    }

    /// The ids that the model reads for `text`.
    pub fn tokenize(&self, text: &str) -> Result<Vec<u32>> {
        self.tokenizer.encode(text, MAX_TOKENS)
    }

    /// The tokens' states, pooled as the file says, and normalised.
    pub async fn embed(&self, text: &str, pace: &impl Pace) -> Result<Vec<f32>> {
        let states = self.bert.states(&self.tokenize(text)?, pace).await?;
        let mut sum = vec![0.0; self.bert.shape().width];
        let pooled = if self.pooling == Pooling::First { &states[..sum.len()] } else { &states };
        for state in pooled.chunks_exact(sum.len()) {
            sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        Ok(sum.iter().map(|value| value / length).collect())
    }
}

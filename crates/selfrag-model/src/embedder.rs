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

    /// How many texts are worth giving to [`Self::embed`] at once.
    pub fn batch(&self) -> usize {
        self.bert.batching().passages_a_pass
    }

    /// The vectors of one or more texts, end to end, from one pass and one read-back.
    pub async fn embed(&self, texts: &[String], pace: &impl Pace) -> Result<Vec<f32>> {
        let ids = texts.iter().map(|text| self.tokenize(text)).collect::<Result<Vec<_>>>()?;
        let inputs: Vec<_> = ids.iter().map(|ids| (&ids[..], ids.len())).collect();
        let (states, mut vectors) = (self.bert.all_states(&inputs, pace).await?, Vec::new());
        let mut rest = &states[..];
        for ids in &ids {
            let own;
            (own, rest) = rest.split_at(ids.len() * self.bert.shape().width);
            vectors.extend(self.pooled(own));
        }
        Ok(vectors)
    }

    /// One text's states, pooled as the file says, and normalised.
    fn pooled(&self, states: &[f32]) -> Vec<f32> {
        let mut sum = vec![0.0; self.bert.shape().width];
        let pooled = if self.pooling == Pooling::First { &states[..sum.len()] } else { states };
        for state in pooled.chunks_exact(sum.len()) {
            sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        sum.iter().map(|value| value / length).collect()
    }
}

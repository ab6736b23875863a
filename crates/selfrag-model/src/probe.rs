//! The generator's passes with no loop around them, for checks and benchmarks.

use selfrag_core::Result;

use crate::{
    Backend, Decoding, Pace, Selection, T5, Unpaced,
    tokenizer::{END, START},
};

impl<B: Backend> T5<B> {
    async fn read(&self, prompt: &[u32]) -> Result<Decoding<'_, B>> {
        self.start(&self.encode(prompt, &Unpaced).await?, &Unpaced).await
    }

    /// All the logits after each token of `output`.
    pub async fn logits(&self, prompt: &[u32], output: &[u32]) -> Result<Vec<f32>> {
        let (mut decoding, mut logits) = (self.read(prompt).await?, Vec::new());
        for (position, &token) in output.iter().enumerate() {
            decoding.feed(position, &[token]);
            logits.extend(decoding.logits(position).await?);
        }
        Ok(logits)
    }

    /// Writes `count` of the first `words` tokens, one a pass, and pauses after each.
    pub async fn greedy(
        &self,
        prompt: &[u32],
        words: usize,
        count: usize,
        pace: &impl Pace,
    ) -> Result<Vec<u32>> {
        let (mut decoding, mut tokens) = (self.read(prompt).await?, vec![START]);
        let mut selections = [Selection::default()];
        for position in 0..count {
            decoding.feed(position, &tokens[position..]);
            decoding.select(position, words, &mut selections).await?;
            let [Selection { word, word_logit, end_logit, .. }] = selections;
            tokens.push(if end_logit > word_logit { END } else { word as u32 });
            pace.pause().await?;
        }
        Ok(tokens.split_off(1))
    }
}

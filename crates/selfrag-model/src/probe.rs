//! The generator's passes with no loop around them, for checks and benchmarks.

use selfrag_core::Result;

use crate::{Backend, Decoding, MAX_BATCH, Pace, Selection, T5, Unpaced, tokenizer::START};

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

    /// Writes `count` of the first `words` tokens but `</s>`, with no drafting, and pauses after each.
    pub async fn greedy(
        &self,
        prompt: &[u32],
        words: usize,
        count: usize,
        pace: &impl Pace,
    ) -> Result<Vec<u32>> {
        let (mut decoding, mut tokens) = (self.read(prompt).await?, vec![START]);
        let mut selections = [Selection::default(); MAX_BATCH];
        // The keys and values of the cross-attention count as the prompt's work.
        decoding.prepare(count, &Unpaced).await?;
        while let position = tokens.len() - 1
            && position < count
        {
            // The first token comes alone, since it marks the end of the prompt's time.
            let steps =
                if position == 0 { 1 } else { self.batching().steps_a_read.min(count - position) };
            decoding.feed(position, &tokens[position..]);
            decoding.select(position..position + 1, words, &mut selections[..steps]).await?;
            for selection in &selections[..steps] {
                tokens.push(selection.word as u32);
                pace.pause().await?;
            }
        }
        Ok(tokens.split_off(1))
    }
}

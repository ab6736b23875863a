//! The moves that every pass is made of, with their tokens counted.

use std::rc::Rc;

use crate::{
    Context, Generator, Passage, Prompt, Result, Sequence, Step, Token, Word, beam::join, run::Run,
};

pub(crate) struct Written {
    pub text: String,
    /// exp(mean log-probability) of its tokens.
    pub fluency: f32,
    /// The probability of its first token.
    pub opening: f32,
    pub is_cut: bool,
}

impl<'a, G: Generator> Run<'a, G> {
    pub async fn read(
        &mut self,
        so_far: &str,
        passage: Option<&Passage>,
    ) -> Result<G::Sequence<'a>> {
        let context = Context { turns: &self.turns, question: &self.question, so_far };
        let prompt = passage.map_or(Prompt::Decide(context), |p| Prompt::Branch(context, p));
        let sequence = self.generator.read(prompt).await?;
        self.stats.prompt_tokens += sequence.prompt_tokens();
        Ok(sequence)
    }

    pub async fn expect(&self, so_far: &str, passages: &[Rc<Passage>]) -> Result<()> {
        let context = Context { turns: &self.turns, question: &self.question, so_far };
        let prompts: Vec<_> = passages.iter().map(|it| Prompt::Branch(context, it)).collect();
        self.generator.expect(&prompts).await
    }

    pub async fn judge<const N: usize>(
        &mut self,
        sequence: &mut impl Sequence,
        group: [Token; N],
    ) -> Result<[f32; N]> {
        self.stats.generated_tokens += 1;
        sequence.probabilities(group).await
    }

    /// Writes words up to `</s>`. They are shown as a draft that follows `shown_after`, if given.
    pub async fn write(
        &mut self,
        sequence: &mut impl Sequence,
        shown_after: Option<&str>,
    ) -> Result<Written> {
        let first = sequence.write_word(false).await?;
        self.write_on(sequence, first, shown_after).await
    }

    /// Likewise, from a first word that is already written.
    pub async fn write_on(
        &mut self,
        sequence: &mut impl Sequence,
        mut word: Word,
        shown_after: Option<&str>,
    ) -> Result<Written> {
        let (mut log_probability, mut count) = (0.0, 0);
        let opening = word.log_probability.exp();
        let text = loop {
            log_probability += word.log_probability;
            count += 1;
            let text = sequence.text();
            if let Some(so_far) = shown_after {
                self.draft(join(so_far, &text));
            }
            if word.is_end || count == self.request.limits.tokens {
                break text;
            }
            word = sequence.write_word(!text.is_empty()).await?;
        };
        if !word.is_end {
            sequence.push(Token::End);
            self.record(Step::Budget { limit: "tokens" });
        }
        self.stats.generated_tokens += count;
        let fluency = (log_probability / count as f32).exp();
        Ok(Written { text, fluency, opening, is_cut: !word.is_end })
    }

    /// Puts `text` in the sentence's place, to be judged. False if it is too long for that.
    pub fn replace(&mut self, sequence: &mut impl Sequence, text: &str) -> Result<bool> {
        let tokens = sequence.replace(text)?;
        self.stats.generated_tokens += tokens.unwrap_or(0);
        Ok(tokens.is_some())
    }
}

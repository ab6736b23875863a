//! One generator for both back ends, so that the loop is compiled once and not for each.

use selfrag_core::{Chosen, Generator, Phrase, Prompt, Result, Sequence, Token, Tuning, Word};

use crate::device::{On, on};

impl<C: Generator, G: Generator> Generator for On<C, G> {
    type Sequence<'a>
        = On<C::Sequence<'a>, G::Sequence<'a>>
    where
        Self: 'a;

    async fn read(&self, prompt: Prompt<'_>) -> Result<Self::Sequence<'_>> {
        Ok(on!(map self, it => it.read(prompt).await?))
    }

    async fn expect(&self, prompts: &[Prompt<'_>]) -> Result<()> {
        on!(self, it => it.expect(prompts).await)
    }

    fn is_refusal(&self, sentence: &str) -> bool {
        on!(self, it => it.is_refusal(sentence))
    }

    fn tuning(&self) -> &Tuning {
        on!(self, it => it.tuning())
    }

    fn second(&self) -> Option<Self> {
        Some(on!(map self, it => it.second()?))
    }
}

impl<C: Sequence, G: Sequence> Sequence for On<C, G> {
    fn prompt_tokens(&self) -> usize {
        on!(self, it => it.prompt_tokens())
    }

    async fn probabilities<const N: usize>(&mut self, group: [Token; N]) -> Result<[f32; N]> {
        on!(self, it => it.probabilities(group).await)
    }

    fn push(&mut self, token: Token) {
        on!(self, it => it.push(token));
    }

    async fn write_word(&mut self, may_end: bool) -> Result<Word> {
        on!(self, it => it.write_word(may_end).await)
    }

    async fn choose(&mut self, among: &[Phrase]) -> Result<Chosen> {
        on!(self, it => it.choose(among).await)
    }

    fn replace(&mut self, text: &str) -> Result<Option<usize>> {
        on!(self, it => it.replace(text))
    }

    fn text(&self) -> String {
        on!(self, it => it.text())
    }
}

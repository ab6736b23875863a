use std::{cell::Cell, rc::Rc};

use candle_core::quantized::gguf_file::Value;
use selfrag_core::{Generator, Prompt, Result, Token, Tuning};

use crate::{
    Backend, Decoding, Encoded, Pace, T5, Templates, Weights, corrupt,
    recent::Recent,
    sequence::Output,
    tokenizer::{END, SentencePieces},
    transcript::Transcript,
};

/// The output rows of every [`Token`], unquantized: a verdict needs only a few of them.
pub(crate) const VERDICT_ROWS: &str = "selfrag.verdict_rows";
/// The reflection tokens take the spare rows of Flan-T5's vocabulary.
pub(crate) const FIRST_REFLECTION: usize = 32100;
/// The passages of one retrieval and its gate, at about 0.6 MB each for `base`.
const KEPT_ENCODINGS: usize = 6;
const KEPT_OPENINGS: usize = 256;

/// A T5 with reflection tokens, its tokenizer and its prompts.
pub struct Writer<B: Backend> {
    t5: T5<B>,
    templates: Templates,
    pub(crate) tokenizer: SentencePieces,
    verdict_rows: Vec<f32>,
    encodings: Recent<Rc<Encoded<B>>>,
    /// The decoder's first state, which is all that the gate or a verdict on relevance needs.
    pub(crate) openings: Recent<Rc<[f32]>>,
    /// How many first verdicts were taken from `openings`, and how many were computed.
    pub cache_use: [Cell<u32>; 2],
    /// From its manifest.
    pub tuning: Tuning,
    /// See [`Generator::second`].
    pub second: Option<Box<Self>>,
}

impl<B: Backend> Writer<B> {
    /// Takes the model's tensors and its tokenizer.
    pub fn new(weights: Weights<B>, templates: Templates) -> Result<Self> {
        let tokenizer = SentencePieces::new(&weights.metadata)?;
        let verdict_rows = weights.metadata.list(VERDICT_ROWS, Value::to_f32)?;
        if verdict_rows.len() != (Token::REFLECTIONS + 1) * weights.shape.width
            || tokenizer.words() > FIRST_REFLECTION
            || weights.shape.vocabulary < FIRST_REFLECTION + Token::REFLECTIONS
        {
            return Err(corrupt("its vocabulary has no room for the reflection tokens"));
        }
        let (encodings, openings) = (Recent::new(KEPT_ENCODINGS), Recent::new(KEPT_OPENINGS));
        let (t5, cache_use) = (T5::new(weights)?, Default::default());
        let (tuning, second) = (Tuning::default(), None);
        Ok(Self {
            t5,
            templates,
            tokenizer,
            verdict_rows,
            encodings,
            openings,
            cache_use,
            tuning,
            second,
        })
    }

    /// The passes themselves.
    pub fn t5(&self) -> &T5<B> {
        &self.t5
    }

    /// The ids that the model reads for `text`.
    pub fn tokenize(&self, text: &str) -> Result<Vec<u32>> {
        Ok([self.tokenizer.encode(text)?.get_ids(), &[END]].concat())
    }

    /// The ids below this are words.
    pub fn words(&self) -> usize {
        self.tokenizer.words()
    }

    pub(crate) async fn start(&self, prompt: &[u32], pace: &impl Pace) -> Result<Decoding<'_, B>> {
        let encoded = match self.encodings.get(pace, prompt) {
            Some(encoded) => encoded,
            None => self.encodings.keep(pace, prompt, Rc::new(self.t5.encode(prompt, pace).await?)),
        };
        self.t5.start(&encoded, pace).await
    }

    async fn read_all(&self, prompts: &[Vec<u32>], pace: &impl Pace) -> Result<()> {
        let prompts: Vec<_> = prompts.iter().map(Vec::as_slice).collect();
        let encodings = self.t5.encode_all(&prompts, pace).await?;
        let openings = self.t5.openings(&encodings, pace).await?;
        let openings = openings.chunks_exact(self.t5.shape().width);
        for ((prompt, encoded), opening) in prompts.into_iter().zip(encodings).zip(openings) {
            self.encodings.keep(pace, prompt, Rc::new(encoded));
            self.openings.keep(pace, prompt, opening.into());
        }
        Ok(())
    }

    pub(crate) fn logit(&self, token: Token, state: &[f32]) -> f32 {
        let row = &self.verdict_rows[token as usize * state.len()..];
        row.iter().zip(state).map(|(weight, value)| weight * value).sum()
    }
}

pub(crate) fn id(token: Token) -> u32 {
    if token == Token::End { END } else { (FIRST_REFLECTION + token as usize) as u32 }
}

/// A [`Writer`] at work for one caller.
#[allow(missing_docs)]
pub struct Reader<'a, B: Backend, P> {
    pub writer: &'a Writer<B>,
    pub pace: &'a P,
    /// Check several guessed tokens in each pass. The output is the same either way.
    pub drafts: bool,
}

impl<B: Backend, P: Pace> Generator for Reader<'_, B, P> {
    type Sequence<'a>
        = Output<'a, B, P>
    where
        Self: 'a;

    async fn read(&self, prompt: Prompt<'_>) -> Result<Output<'_, B, P>> {
        let Writer { templates, tokenizer, .. } = self.writer;
        let transcript = Transcript::new(tokenizer, templates.fill(prompt))?;
        let opening = match prompt {
            Prompt::Decide(_) => Some(Token::Retrieval),
            Prompt::Table { .. } => None,
            Prompt::Branch(..) | Prompt::Verify(..) => Some(Token::Relevant),
        };
        Ok(Output::new(self, transcript, opening))
    }

    async fn expect(&self, prompts: &[Prompt<'_>]) -> Result<()> {
        let prompts_a_pass = self.writer.t5.batching().prompts_a_pass;
        if prompts.len().min(prompts_a_pass) == 1 {
            return Ok(());
        }
        let Writer { templates, tokenizer, openings, .. } = self.writer;
        let mut unread = Vec::new();
        for &prompt in prompts.iter().take(prompts_a_pass) {
            let ids = Transcript::new(tokenizer, templates.fill(prompt))?.ids;
            unread.extend(openings.get(self.pace, &ids).is_none().then_some(ids));
        }
        if unread.is_empty() { Ok(()) } else { self.writer.read_all(&unread, self.pace).await }
    }

    fn is_refusal(&self, sentence: &str) -> bool {
        sentence == self.writer.templates.refusal
    }

    fn knows(&self, word: &str) -> bool {
        self.writer.tokenizer.encode(word).is_ok_and(|it| it.len() == 1)
    }

    fn tuning(&self) -> &Tuning {
        &self.writer.tuning
    }

    fn second(&self) -> Option<Self> {
        Some(Self { writer: self.writer.second.as_ref()?, ..*self })
    }
}

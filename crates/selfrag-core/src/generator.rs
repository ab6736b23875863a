use crate::{Passage, Result, Token, Tuning};

/// An earlier question and its answer.
#[derive(Debug, Clone, Copy)]
pub struct Turn<'a> {
    /// What the user asked.
    pub question: &'a str,
    /// What they were told.
    pub answer: &'a str,
}

/// What has been asked, and said so far.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    /// The latest earlier turns, oldest first.
    pub turns: &'a [Turn<'a>],
    /// The question.
    pub question: &'a str,
    /// The sentences of the answer that are already written.
    pub so_far: &'a str,
}

/// What the model reads. All of it is outside text, and is encoded as plain characters.
#[derive(Debug, Clone, Copy)]
pub enum Prompt<'a> {
    /// Is retrieval needed, and by what plan?
    Decide(Context<'a>),
    /// Does this passage answer, and with what sentence?
    Branch(Context<'a>, &'a Passage),
    /// Does this passage support this claim?
    Verify(&'a str, &'a Passage),
    /// What is to be computed over a table?
    Table {
        /// Their names.
        columns: &'a str,
        /// Those that the question seems to name.
        cells: &'a str,
        /// The question.
        question: &'a str,
    },
}

/// A language model that knows the reflection tokens.
pub trait Generator: Sized {
    /// The output for one prompt.
    type Sequence<'a>: Sequence
    where
        Self: 'a;

    /// Reads a prompt, and starts its output.
    async fn read(&self, prompt: Prompt<'_>) -> Result<Self::Sequence<'_>>;

    /// Tells of prompts that may be read next, in order, in case one batch of them is cheaper.
    async fn expect(&self, _prompts: &[Prompt<'_>]) -> Result<()> {
        Ok(())
    }

    /// Whether `sentence` is the model's own way to decline, which may follow `[Relevant]` too.
    fn is_refusal(&self, sentence: &str) -> bool;

    /// Whether its vocabulary has a word whole, as it has the common words and no slips.
    fn knows(&self, _word: &str) -> bool {
        true
    }

    /// What was fitted to it.
    fn tuning(&self) -> &Tuning;

    /// A larger model that reads after it, and checks claims in its place.
    fn second(&self) -> Option<Self> {
        None
    }
}

/// One step of a sentence.
#[derive(Debug, Clone, Copy)]
pub struct Word {
    /// The model's log-probability for it, among the words.
    pub log_probability: f32,
    /// It is `</s>`, which closes the sentence.
    pub is_end: bool,
}

/// Words that a grammar allows next.
#[derive(Debug, Clone)]
pub struct Phrase {
    /// Its characters.
    pub text: String,
    /// What the model's odds for it are multiplied by, against the others'.
    pub odds: f32,
}

impl Phrase {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), odds: 1.0 }
    }
}

/// The phrase that the model went on with.
#[derive(Debug, Clone, Copy)]
pub struct Chosen {
    /// Which it is.
    pub index: usize,
    /// That the model would write it if it were free. It is low if the model wants none of them.
    pub probability: f32,
    /// Another that was at least half as likely, where they parted.
    pub rival: Option<usize>,
    /// Its length.
    pub tokens: usize,
}

/// An output being written. The caller says what is legal at each step; the rest is masked.
pub trait Sequence {
    /// The length of the prompt.
    fn prompt_tokens(&self) -> usize;

    /// The probability that each token of `group` comes next, renormalised within the group.
    async fn probabilities<const N: usize>(&mut self, group: [Token; N]) -> Result<[f32; N]>;

    /// Appends a control token. Nothing else puts one into a sequence.
    fn push(&mut self, token: Token);

    /// Appends the likeliest piece of a word, or `</s>` if `may_end` and that is likelier.
    async fn write_word(&mut self, may_end: bool) -> Result<Word>;

    /// Appends the phrase of `among` that the model goes on with. An empty one is `</s>`.
    async fn choose(&mut self, among: &[Phrase]) -> Result<Chosen>;

    /// Puts `text` and `</s>` in the place of the sentence and all after it, and counts their
    /// tokens. If they are too many it changes nothing.
    fn replace(&mut self, text: &str) -> Result<Option<usize>>;

    /// The words so far, in the prompt's own characters where they were copied from it.
    fn text(&self) -> String;
}

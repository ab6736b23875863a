use serde::Deserialize;

use crate::{Error, Result, Turn, Weights, text};

const MAX_QUESTION_CHARS: usize = 1000;
const REMEMBERED_TURNS: usize = 2;
const REMEMBERED_CHARS: usize = 200;

/// A question, and how to go about it.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct Request {
    /// What is asked.
    pub question: String,
    /// The conversation before it, oldest first.
    pub history: Vec<Message>,
    /// When to retrieve. `plain` is ordinary RAG: the top passage, always an answer, no verdicts.
    pub mode: Mode,
    /// Retrieve when the gate's probability is above this, and not the tier's own.
    pub threshold: Option<f32>,
    /// What counts in ranking candidates.
    pub weights: Weights,
    /// The budgets that always end the loop.
    pub limits: Limits,
    /// Lifts the hard constraint: an unsupported sentence is ranked lower, and not dropped.
    #[serde(rename = "keepUnsupported")]
    pub keep_unsupported: bool,
}

/// One message of a conversation.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Message {
    /// Who wrote it.
    pub role: Role,
    /// What it says.
    pub content: String,
}

/// Who wrote a message. A system message is accepted, and not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Role {
    User,
    Assistant,
    System,
}

/// When to retrieve, and whether to reflect.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The gate decides.
    #[default]
    Adaptive,
    /// Retrieve whatever the gate says.
    Always,
    /// Reply without retrieving.
    Never,
    /// Ordinary RAG: the top passage, always an answer, no verdicts.
    Plain,
}

/// The budgets of one question.
#[derive(Debug, Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Limits {
    /// Passages read for each retrieval.
    pub passages: usize,
    /// Partial answers kept from one sentence to the next.
    pub beam: usize,
    /// Sentences from one lookup.
    pub sentences: usize,
    /// Lookups in a plan, documents gone through, or sections summarised.
    pub parts: usize,
    /// Retrievals in all.
    pub retrievals: usize,
    /// Tokens in one sentence.
    pub tokens: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { passages: 3, beam: 2, sentences: 4, parts: 12, retrievals: 8, tokens: 96 }
    }
}

impl Request {
    pub(crate) fn check(&self) -> Result<()> {
        if self.question.trim().is_empty() {
            return Err(Error::InvalidInput(
                "The question is empty. Type something to ask.".into(),
            ));
        }
        if self.question.chars().nth(MAX_QUESTION_CHARS).is_some() {
            return Err(Error::TooLarge(format!(
                "The question is longer than the limit of {MAX_QUESTION_CHARS} characters. \
                 Add long text as a document, and ask about it."
            )));
        }
        let Limits { passages, beam, sentences, parts, retrievals, tokens } = self.limits;
        let Weights { relevance, support, utility } = self.weights;
        let ranges = [
            ("threshold", self.threshold.unwrap_or(0.0), 0.0, 1.0),
            ("weights.relevance", relevance, 0.0, 1000.0),
            ("weights.support", support, 0.0, 1000.0),
            ("weights.utility", utility, 0.0, 1000.0),
            ("limits.passages", passages as f32, 1.0, 50.0),
            ("limits.beam", beam as f32, 1.0, 8.0),
            ("limits.sentences", sentences as f32, 1.0, 32.0),
            ("limits.parts", parts as f32, 1.0, 100.0),
            ("limits.retrievals", retrievals as f32, 1.0, 32.0),
            ("limits.tokens", tokens as f32, 1.0, 240.0),
        ];
        match ranges.iter().find(|(_, value, low, high)| !(low..=high).contains(&value)) {
            Some((name, value, low, high)) => Err(Error::InvalidInput(format!(
                "{name} is {value}. Give a number from {low} to {high}."
            ))),
            None => Ok(()),
        }
    }

    /// The latest turns, each cut short, so that a long conversation costs no more than a brief one.
    pub(crate) fn turns(&self) -> Vec<Turn<'_>> {
        let mut turns: Vec<Turn> = Vec::new();
        for message in &self.history {
            let content = text::first_chars(&message.content, REMEMBERED_CHARS);
            match (message.role, turns.last_mut()) {
                (Role::User, _) => turns.push(Turn { question: content, answer: "" }),
                (Role::Assistant, Some(turn)) => turn.answer = content,
                _ => {}
            }
        }
        turns.split_off(turns.len().saturating_sub(REMEMBERED_TURNS))
    }
}

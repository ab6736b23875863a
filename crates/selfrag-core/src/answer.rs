use serde::Serialize;

use crate::{Passage, Place, Scores, Signals, Step, Support};

/// How a question ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// From the documents.
    Answered,
    /// No retrieval was needed.
    Direct,
    /// The documents hold no answer.
    NotFound,
}

/// Why a question was declined, where it is not that the documents are silent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It takes counting or arithmetic over a table, and no query for that was found.
    NeedsArithmetic,
    /// It is in a language that the models do not know.
    NotEnglish,
    /// It may mean one of several documents, which the text names.
    Ambiguous,
    /// Some documents are still being indexed.
    Indexing,
}

/// What the documents say of a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    /// They say so.
    Supported,
    /// They say otherwise.
    Contradicted,
    /// They do not say, or not all of it.
    Unstated,
}

/// Why the loop stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    /// The model had no more to say.
    Done,
    /// It had, and a limit was reached.
    Budget,
}

/// The words of a document that a sentence rests on.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Citation {
    /// Where the quote stands.
    #[serde(flatten)]
    pub place: Place,
    /// Cut from the stored passage, never generated.
    pub quote: String,
}

/// How a sentence was computed from a table. It cites the first of the rows that it rests on.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Computed {
    /// As the model wrote it.
    pub query: String,
    /// How many rows met its conditions.
    pub rows: usize,
    /// How many the table has.
    pub of: usize,
}

/// A sentence with its verdict. It may be a whole list or section, with its line breaks.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Sentence {
    /// What it says.
    pub text: String,
    /// The few words of the model's own that it was widened from, or the figure that was computed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The sub-question, document or section that it answers, in an answer of several parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// If code computed it, by a query that the model wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub computed: Option<Computed>,
    /// The model's verdict, but at best partial unless it is sure.
    pub support: Support,
    /// The calibrated chance that it is right. Zero where nothing vouches for it.
    pub confidence: f32,
    /// Its confidence reaches the tier's bar, as does that of the rest of its answer.
    pub sure: bool,
    /// What its confidence was computed from. Their names may change with a release.
    #[serde(skip_serializing_if = "Signals::is_empty")]
    #[cfg_attr(test, ts(type = "Record<string, number>", optional))]
    pub signals: Signals,
    /// For a claim that was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<Finding>,
    /// The model's raw probabilities, unless the sentence is unchecked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Scores>,
    /// What it rests on.
    pub citations: Vec<Citation>,
}

impl Sentence {
    pub(crate) fn unchecked(text: String, citation: Option<Citation>) -> Self {
        Self {
            text,
            value: None,
            part: None,
            computed: None,
            support: Support::Unchecked,
            confidence: 0.0,
            sure: false,
            signals: Signals::new(),
            finding: None,
            scores: None,
            citations: Vec::from_iter(citation),
        }
    }
}

/// A passage that the model read.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ReadPassage {
    /// Where it stands.
    #[serde(flatten)]
    pub place: Place,
    /// Its characters.
    pub text: String,
    /// Its highest P(Relevant). Plain mode does not ask.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relevance: Option<f32>,
}

impl ReadPassage {
    pub(crate) fn is(&self, passage: &Passage) -> bool {
        passage.is_at(&self.place, &self.text)
    }
}

/// The work that was done.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    /// Searches made.
    pub retrievals: usize,
    /// Tokens read, over all passes.
    pub prompt_tokens: usize,
    /// Tokens written, reflection tokens and dropped drafts included.
    pub generated_tokens: usize,
}

/// The result of a question.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Answer {
    /// How it ended.
    pub outcome: Outcome,
    /// Why it was declined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The confidence of its weakest sentence, or zero if it is incomplete or in conflict.
    pub confidence: f32,
    /// All its sentences are sure. If not, show their sources, and do not state it as fact.
    pub sure: bool,
    /// Two of its sentences come from passages that disagree.
    pub conflict: bool,
    /// Why it stopped.
    pub stop: Stop,
    /// The sentences, joined.
    pub text: String,
    /// Each sentence with its source and verdict.
    pub sentences: Vec<Sentence>,
    /// The sub-questions, documents or sections for which nothing was found.
    pub unanswered: Vec<String>,
    /// Every passage that was read, in that order; the nearest, when nothing was found.
    pub passages: Vec<ReadPassage>,
    /// The loop's steps.
    pub trace: Vec<Step>,
    /// The work that was done.
    pub stats: Stats,
}

/// The result of checking a text.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Verification {
    /// Each sentence of the text, with the passage that settles it.
    pub sentences: Vec<Sentence>,
    /// The work that was done.
    pub stats: Stats,
}

use serde::Serialize;

use crate::{Lookup, Passage, Pick, Ranking, Scores, Sentence, Support};

/// What the model wants to do after a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Next {
    /// `</s>`: the answer is whole.
    Stop,
    /// `[Continue to Use Evidence]`
    Continue,
    /// `[Retrieval]`
    Retrieve,
}

impl Next {
    /// In the order of their tokens.
    pub(crate) const ALL: [Self; 3] = [Self::Stop, Self::Continue, Self::Retrieve];
}

/// Why a candidate sentence was not ranked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Dropped {
    /// The model's verdict.
    Unsupported,
    /// The model wrote that the passage does not answer.
    Declined,
    /// A rule of the loop: the sentence has a number that neither passage nor question has.
    NumberNotInSource,
    /// A rule of the loop: the answer already says this, or it repeats itself.
    Repeated,
    /// A rule of the loop: it is only the question, a heading or the introduction of a list.
    SaysNothing,
}

/// A limit that was reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Budget {
    Tokens,
    Sentences,
    Parts,
    Retrievals,
}

/// A passage that a search gave, and why it stands where it does.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ranked {
    /// Its document's name.
    pub source: String,
    /// The headings above it.
    pub heading: String,
    /// The query names its file, day, clause or version, which puts it first.
    pub named: bool,
    /// The parts of its score.
    #[serde(flatten)]
    pub ranking: Ranking,
}

impl Ranked {
    pub(crate) fn of(Passage { place, is_named, ranking, .. }: &Passage) -> Self {
        let (source, heading) = (place.source.clone(), place.heading.clone());
        Self { source, heading, named: *is_named, ranking: *ranking }
    }
}

/// One step of the loop. `passage` is an index into the answer's `passages`.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Step {
    /// An abbreviation that the documents do not use was spelled out.
    Restate { question: String },
    /// The gate: P(Retrieval) / (P(Retrieval) + P(No Retrieval)), against the threshold.
    Decide { probability: f32, threshold: f32, retrieve: bool },
    /// What the model means to look up, and the probability of the shapes that it chose.
    Plan {
        lookups: Vec<Lookup>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        pick: Option<Pick>,
        probability: f32,
    },
    /// A search.
    Retrieve { query: String, found: usize, ranking: Vec<Ranked> },
    /// The model wrote a query for a table in `source`, which so many rows met.
    Compute { source: String, query: String, probability: f32, rows: usize },
    /// A passage was read and judged. Its standing weighs its relevance by its place in the search.
    Critique {
        passage: usize,
        source: String,
        heading: String,
        relevance: f32,
        standing: f32,
        relevant: bool,
    },
    /// A sentence was written from it and judged.
    Generate {
        passage: usize,
        text: String,
        support: Support,
        scores: Scores,
        score: f32,
        next: Next,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        dropped: Option<Dropped>,
    },
    /// The partial answers were ranked, and the best leads the beam.
    Select { text: String, score: f32, among: usize },
    /// A reply that needed no retrieval was judged against the message's own text.
    Check { text: String, support: Support },
    /// The answer was judged against another passage, which answers differently.
    Compare { passage: usize, text: String, support: Support },
    /// The second reader takes over, and may read so many passages.
    Reread { passages: usize },
    /// The best sentence was too unlikely to be right to be offered.
    Withhold { text: String, confidence: f32 },
    /// A limit was reached.
    Budget { limit: Budget },
}

/// What a caller sees while the loop runs.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Event {
    /// A step was taken.
    Step(Step),
    /// The text so far, which is not yet verified.
    Draft { text: String },
    /// The draft is withdrawn.
    Retract { text: String },
    /// A sentence of the final answer.
    Sentence(Sentence),
}

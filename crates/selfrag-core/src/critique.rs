//! The paper's scores, from probabilities that are renormalised within each group of tokens.

use serde::{Deserialize, Serialize};

use crate::Passage;

/// What a second try, or another document's answer, must reach. Both are more often wrong.
pub(crate) const SURE: f32 = 0.85;
/// In log-odds: against any passage but the search's first, and for each logit that it lags.
const DOUBT_OF_LATER: f32 = 1.5;
const DOUBT_A_LAG: f32 = 0.25;

/// The model's verdict on a sentence: the likeliest token of the support group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Support {
    /// `[Fully supported]`
    Full,
    /// `[Partially supported]`
    Partial,
    /// `[No support / Contradictory]`
    None,
    /// The model was not asked.
    Unchecked,
}

/// What the model thinks of a sentence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Scores {
    /// P(Relevant), for its passage.
    pub relevance: f32,
    /// P(Fully supported) + 0.5 P(Partially supported).
    pub support: f32,
    /// The expected utility, from -1 to 1. A claim that answers no question has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub utility: Option<f32>,
}

/// What each score counts for in ranking candidates.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Weights {
    pub relevance: f32,
    pub support: f32,
    pub utility: f32,
}

impl Default for Weights {
    fn default() -> Self {
        Self { relevance: 1.0, support: 1.0, utility: 0.5 }
    }
}

impl Weights {
    /// The paper's f(y): `fluency` is exp(mean log-probability) of the sentence's tokens.
    pub(crate) fn rank(&self, fluency: f32, scores: Scores) -> f32 {
        fluency
            + self.relevance * scores.relevance
            + self.support * scores.support
            + self.utility * scores.utility.unwrap_or(0.0)
    }
}

/// The model reads each passage alone, and cannot know that search found a better match.
pub(crate) fn doubt(is_first: bool, passage: &Passage) -> f32 {
    if is_first { 0.0 } else { DOUBT_OF_LATER + DOUBT_A_LAG * passage.lag }
}

/// A passage's standing: its relevance, with `doubt` taken off the log-odds.
pub(crate) fn standing(relevance: f32, doubt: f32) -> f32 {
    relevance / (relevance + (1.0 - relevance) * doubt.exp())
}

pub(crate) fn support(probabilities: [f32; 3]) -> (Support, f32) {
    let [full, partial, _] = probabilities;
    let verdict = likeliest([Support::Full, Support::Partial, Support::None], probabilities);
    (verdict, full + 0.5 * partial)
}

pub(crate) fn utility(probabilities: [f32; 5]) -> f32 {
    probabilities.iter().zip([-1.0, -0.5, 0.0, 0.5, 1.0]).map(|(p, worth)| p * worth).sum()
}

pub(crate) fn likeliest<T: Copy, const N: usize>(choices: [T; N], probabilities: [f32; N]) -> T {
    let best =
        (1..N).fold(0, |best, i| if probabilities[i] > probabilities[best] { i } else { best });
    choices[best]
}

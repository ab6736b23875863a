//! The paper's scores, from probabilities that are renormalised within each group of tokens.

use serde::{Deserialize, Serialize};

use crate::Thresholds;

/// The model's verdict on a sentence: the likeliest token of the support group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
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

/// A passage's relevance, weighed by whether search put it first. The model reads each passage
/// alone, and cannot know that a better match was found.
pub(crate) fn standing(relevance: f32, is_first: bool, thresholds: Thresholds) -> f32 {
    let odds_against = if is_first { 1.0 } else { thresholds.later };
    relevance / (relevance + (1.0 - relevance) * odds_against)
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

//! What was fitted to a model, as its tier's manifest gives it.

use serde::Deserialize;

use crate::Calibration;

/// All that the loop knows of a model besides its probabilities.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Tuning {
    /// Its cut-offs.
    pub thresholds: Thresholds,
    /// Without it, the model names a shape and no more, and its plan is that one lookup.
    pub plan: Option<Planning>,
    /// How far it can be trusted.
    pub calibration: Calibration,
    /// As a second reader: how many of the best passages it may read.
    pub passages: usize,
    /// As a second reader: a first answer with this confidence is not read again.
    pub settled: f32,
    /// As a second reader: nor is a passage that the first found less relevant than this.
    pub dismissed: f32,
}

/// Says that the model was trained to write plans and tables' queries.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Planning {
    /// The most that it writes in one plan.
    pub lookups: usize,
}

/// Cut-offs on the model's own probabilities.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thresholds {
    /// Retrieve when the gate's probability is above this.
    pub retrieve: f32,
    /// Small talk is not checked, and a reply that is less fluent than this is mostly nonsense.
    pub reply: f32,
    /// A lookup that is taken for `Summary` or `Each` is badly answered, so they need this much.
    pub shape: f32,
    /// A question is split into parts or hops if the model is this likely to start on them.
    pub split: f32,
    /// The odds of every passage but the search's first are divided by this, for its standing.
    pub later: f32,
    /// Write nothing from a passage whose standing is below this.
    pub relevance: f32,
    /// Drop a sentence whose support is below this.
    pub support: f32,
    /// Read no further passage once a candidate's standing times support reaches this.
    pub enough: f32,
    /// A sentence of less utility than this is only part of an answer.
    pub useful: f32,
    /// Run no table's query that the model is less likely than this to write.
    pub query: f32,
    /// The same, where nothing but the search suggested a query, and a reader could answer too.
    pub unasked_query: f32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            retrieve: 0.2,
            reply: 0.75,
            shape: 0.7,
            split: 0.5,
            later: 4.5,
            relevance: 0.5,
            support: 0.5,
            enough: 0.9,
            useful: 0.5,
            query: 0.02,
            unasked_query: 0.3,
        }
    }
}

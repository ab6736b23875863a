//! The chance that a sentence is right: a logistic regression over the model's probabilities and
//! the search's scores, fitted on real documents that the model was not trained on.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    Generator, Passage, Result, Retriever, Sentence, Step, Support,
    beam::{Candidate, Hypothesis},
    run::Run,
    text,
};

/// Beyond these log-odds a probability says no more, and rounding takes over.
const WIDEST_LOG_ODDS: f32 = 7.0;
/// The evidence is set against so many of the search's first passages.
const RIVAL_PASSAGES: usize = 3;

/// What a confidence is computed from, by name. A probability is given as its log-odds.
pub type Signals = BTreeMap<&'static str, f32>;

/// What a tier's manifest says of how far to trust it. Without a fit, nothing is ever sure.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Calibration {
    /// For a sentence that the model wrote.
    pub answer: Option<Fit>,
    /// For a claim that it was given.
    pub claim: Option<Fit>,
}

/// A logistic regression, and its bar.
#[derive(Debug, Clone, Deserialize)]
pub struct Fit {
    /// The log-odds when every signal is zero.
    pub bias: f32,
    /// By the signal's name. A signal that has none counts for nothing.
    pub weights: BTreeMap<String, f32>,
    /// The least confidence that is sure.
    pub sure: f32,
    /// An answer under this confidence is not worth offering even as a guess.
    #[serde(default)]
    pub least: f32,
}

impl Fit {
    fn confidence(&self, signals: &Signals) -> f32 {
        let weighed = signals.iter().filter_map(|(&name, it)| Some(self.weights.get(name)? * it));
        1.0 / (1.0 + (-self.bias - weighed.sum::<f32>()).exp())
    }
}

pub(crate) fn log_odds(probability: f32) -> f32 {
    (probability / (1.0 - probability).max(0.0)).ln().clamp(-WIDEST_LOG_ODDS, WIDEST_LOG_ODDS)
}

impl Sentence {
    /// Sets its confidence, which alone makes it sure. Only a sure sentence is fully supported.
    pub(crate) fn assess(&mut self, fit: Option<&Fit>, signals: Signals) {
        self.confidence = fit.map_or(0.0, |fit| fit.confidence(&signals));
        self.signals = signals;
        self.sure = fit.is_some_and(|fit| self.confidence >= fit.sure);
        if !self.sure {
            self.doubt();
        }
    }

    pub(crate) fn doubt(&mut self) {
        self.sure = false;
        if self.support == Support::Full {
            self.support = Support::Partial;
        }
    }
}

/// How well `evidence` matches `query`, and by how much it leads the others that were `found`.
async fn search_signals(
    retriever: &impl Retriever,
    query: &str,
    evidence: &Passage,
    found: impl Iterator<Item = &Passage>,
) -> Result<Signals> {
    let own = retriever.match_of(query, evidence).await?;
    let mut lead = WIDEST_LOG_ODDS;
    for other in found.take(RIVAL_PASSAGES).filter(|other| other.text != evidence.text) {
        lead = lead.min(own - retriever.match_of(query, other).await?);
    }
    Ok(Signals::from([("match", own), ("lead", lead.max(-WIDEST_LOG_ODDS))]))
}

impl<G: Generator> Run<'_, G> {
    /// `best`, or no answer if it is one sentence that is too unlikely to be right.
    pub fn unless_unlikely(&mut self, best: Hypothesis) -> Hypothesis {
        let least = self.generator.calibration().answer.as_ref().map_or(0.0, |fit| fit.least);
        match &best.candidates[..] {
            [Candidate { sentence, .. }]
                if sentence.confidence < least && !self.request.keep_unsupported =>
            {
                let (text, confidence) = (sentence.text.clone(), sentence.confidence);
                self.record(Step::Withhold { text, confidence });
                Hypothesis::start().stopped(false)
            }
            _ => best,
        }
    }

    /// Gives `candidate` its confidence, from its own signals and `others`.
    pub async fn assess(
        &self,
        retriever: &impl Retriever,
        candidate: &mut Candidate,
        others: Signals,
    ) -> Result<()> {
        let (query, found) = self.search_that_found(&candidate.evidence);
        let found = found.iter().map(AsRef::as_ref);
        let mut signals = search_signals(retriever, query, &candidate.evidence, found).await?;
        let scores = candidate.sentence.scores.unwrap_or_default();
        let is_yes_or_no = text::yes_or_no(&candidate.sentence.text).is_some();
        let opening = log_odds(candidate.opening);
        signals.extend(others);
        signals.extend([
            ("relevance", log_odds(scores.relevance)),
            ("support", log_odds(scores.support)),
            ("utility", log_odds((1.0 + scores.utility.unwrap_or(0.0)) / 2.0)),
            ("fluency", log_odds(candidate.fluency)),
            // The first word of a yes or no is the whole answer.
            (if is_yes_or_no { "yesOrNoOpening" } else { "opening" }, opening),
            ("yesOrNo", f32::from(is_yes_or_no)),
            ("retrievals", self.stats.retrievals as f32),
        ]);
        candidate.sentence.assess(self.generator.calibration().answer.as_ref(), signals);
        Ok(())
    }
}

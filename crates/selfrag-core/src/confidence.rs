//! The chance that a sentence is right: a logistic regression over the model's probabilities and
//! the search's scores, fitted on real documents that the model was not trained on.

use std::{collections::BTreeMap, rc::Rc};

use serde::Deserialize;

use crate::{
    Generator, Passage, Result, Retriever, Sentence, Support, beam::Candidate, dates, rules,
    run::Run, text,
};

/// Beyond these log-odds a probability says no more, and rounding takes over.
const WIDEST_LOG_ODDS: f32 = 7.0;
/// Brings a search's scores to the size of log-odds, since the fit penalises every weight alike.
const SCORE_SCALE: f32 = 10.0;
/// The same for a signal that few answers have.
const RARE_SCALE: f32 = 3.0;
/// The evidence is set against so many of the search's first passages.
const RIVAL_PASSAGES: usize = 3;

/// What a confidence is computed from, by name. A probability is given as its log-odds.
pub type Signals = BTreeMap<&'static str, f32>;

/// What a tier's manifest says of how far to trust it. Without a fit, nothing is ever sure.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Calibration {
    /// For a sentence that the model wrote.
    pub answer: Option<Fit>,
    /// For one that was computed by its query.
    pub table: Option<Fit>,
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

/// How well `evidence` and its `quote` match `query`, and its lead over the others that were `found`.
async fn search_signals(
    retriever: &impl Retriever,
    query: &str,
    evidence: &Passage,
    quote: &str,
    found: &[Rc<Passage>],
) -> Result<Signals> {
    let own = retriever.match_of(query, evidence).await?;
    let mut lead = WIDEST_LOG_ODDS;
    for other in found.iter().take(RIVAL_PASSAGES).filter(|other| other.text != evidence.text) {
        lead = lead.min(own - retriever.match_of(query, other).await?);
    }
    let quoted = Passage { text: quote.into(), ..evidence.clone() };
    Ok(Signals::from([
        ("match", own),
        ("lead", lead.max(-WIDEST_LOG_ODDS)),
        ("quoteMatch", retriever.match_of(query, &quoted).await?),
        ("cosine", SCORE_SCALE * evidence.ranking.cosine.unwrap_or_default()),
        ("keywords", SCORE_SCALE * evidence.ranking.keywords),
    ]))
}

/// A number or a month that `evidence` lacks has to be set against a range, which readers do badly.
fn has_unmet_figure(query: &str, evidence: &Passage) -> bool {
    let held = format!("{}\n{}", evidence.place.source, evidence.captioned());
    let months = |text| dates::find(text).into_iter().flat_map(|it| it.readings).map(|it| it.month);
    let held_months = Vec::from_iter(months(&held));
    rules::invents_number(query, &[&held])
        || months(query).any(|month| month > 0 && !held_months.contains(&month))
}

/// Gives `candidate` its confidence, from its own signals and `others`.
pub(crate) async fn assess(
    run: &Run<'_, impl Generator, impl Retriever>,
    candidate: &mut Candidate,
    others: Signals,
) -> Result<()> {
    let (query, found) = run.search_that_found(&candidate.evidence);
    let quote = candidate.sentence.citations.first().map_or("", |it| &it.quote);
    let mut signals =
        search_signals(run.retriever, query, &candidate.evidence, quote, found).await?;
    let scores = candidate.sentence.scores.unwrap_or_default();
    let is_yes_or_no = text::yes_or_no(&candidate.sentence.text).is_some();
    signals.extend(others);
    signals.extend([
        ("relevance", log_odds(scores.relevance)),
        ("support", log_odds(scores.support)),
        ("utility", log_odds((1.0 + scores.utility.unwrap_or(0.0)) / 2.0)),
        ("fluency", log_odds(candidate.fluency)),
        // The first word of a yes or no is the whole answer.
        (if is_yes_or_no { "yesOrNoOpening" } else { "opening" }, log_odds(candidate.opening)),
        ("yesOrNo", f32::from(is_yes_or_no)),
        ("unmetFigure", RARE_SCALE * f32::from(has_unmet_figure(query, &candidate.evidence))),
    ]);
    candidate.sentence.assess(run.generator.tuning().calibration.answer.as_ref(), signals);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_is_unmet_where_the_passage_gives_only_a_range_around_it() {
        let text = "No fire over 2 metres from 1 April to 30 September.".into();
        let rule = Passage { text, ..Passage::default() };
        let queries = ["a fire in August", "one of 3 metres", "one of 2 metres in April"];
        assert_eq!(queries.map(|it| has_unmet_figure(it, &rule)), [true, true, false]);
    }
}

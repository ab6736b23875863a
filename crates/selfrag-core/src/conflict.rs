//! Two documents that answer differently, such as a contract and its amendment, are both shown.

use std::rc::Rc;

use crate::{
    Generator, Next, Passage, Result, Sentence, Step, Support, Token,
    agreement::agree,
    beam::{Candidate, Hypothesis},
    critique,
    run::Run,
};

/// A passage that matches the query this much less than the answer's is about something else.
const CLOSE_MATCH: f32 = 0.12;
/// A rival must come this near to the answer's own strength, and be likelier right than not.
const AS_SURE: f32 = 0.85;
const LIKELY: f32 = 0.5;
/// A rival stands among the first so many passages.
const PLACES: usize = 3;

impl<G: Generator> Run<'_, G> {
    /// Another document's answer, if the model is about as sure of it, and it contradicts `best`.
    pub async fn rival_of(
        &mut self,
        best: &Hypothesis,
        found: &[Rc<Passage>],
    ) -> Result<Option<Candidate>> {
        let ([ours], Next::Stop) = (&best.candidates[..], best.next) else { return Ok(None) };
        let evidence = &ours.evidence;
        let bar = LIKELY.max(AS_SURE * ours.strength);
        let other = found.iter().take(PLACES).find(|passage| {
            passage.place.document != evidence.place.document
                && passage.score >= evidence.score - CLOSE_MATCH
                && self.relevance_of(passage).is_none_or(|relevance| relevance >= bar)
        });
        let Some(other) = other.filter(|_| self.request.limits.sentences > 1) else {
            return Ok(None);
        };
        let Some(mut branch) = self.critique("", other, true).await? else { return Ok(None) };
        if branch.relevance < bar {
            return Ok(None);
        }
        let written = self.write(&mut branch.sequence, None).await?;
        let theirs = match self.judge_sentence(best, &mut branch, written, bar).await? {
            Ok(theirs) if theirs.strength >= bar && !theirs.is_bridge => theirs,
            _ => return Ok(None),
        };

        // The two may say the same in other words, so their passage judges our sentence.
        let text = ours.sentence.text.clone();
        if agree(&text, &theirs.sentence.text, &self.question)
            || !self.replace(&mut branch.sequence, &text)?
        {
            return Ok(None);
        }
        let (support, _) =
            critique::support(self.judge(&mut branch.sequence, Token::SUPPORT).await?);
        self.record(Step::Compare { passage: branch.index, text, support });
        Ok((support == Support::None).then_some(theirs))
    }
}

/// Both answers, each with the name of its document.
pub(crate) fn both(ours: &Sentence, theirs: &Sentence) -> String {
    let sourced = |sentence: &Sentence| {
        format!("{} ({})", sentence.text.trim_end_matches('.'), sentence.citations[0].place.source)
    };
    format!("{}, but {}.", sourced(ours), sourced(theirs))
}

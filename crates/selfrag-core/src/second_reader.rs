//! A larger model reads the best passages by itself. That two readers agree says far more than
//! any verdict of one on its own answer.

use std::{collections::HashSet, rc::Rc};

use crate::{
    Generator, Next, Passage, Result, Retriever, Step,
    beam::{Candidate, Hypothesis},
    confidence::{Signals, log_odds},
    run::Run,
    self_rag::branch,
    text,
};

/// Two answers agree when this share of the shorter one's own words is in the other.
const SHARED_WORDS: f32 = 0.6;

impl<'a, G: Generator> Run<'a, G> {
    /// The answer after `second` has had its say on `first`, which is one sentence or none.
    pub async fn reread(
        &mut self,
        second: &'a G,
        retriever: &impl Retriever,
        first: Hypothesis,
        found: &[Rc<Passage>],
    ) -> Result<Hypothesis> {
        let settings = self.request.second;
        let ours = match &first.candidates[..] {
            [] => None,
            [only] if only.sentence.confidence < settings.settled => Some(only),
            _ => return Ok(first),
        };
        let mut passages: Vec<_> = found.iter().take(settings.passages).cloned().collect();
        let evidence = ours.map(|ours| &ours.evidence);
        passages.extend(evidence.filter(|it| !passages.contains(it)).cloned());
        self.record(Step::Reread { passages: passages.len() });
        self.hand_over(second, settings.thresholds);
        let candidates = branch(self, &Hypothesis::start(), &passages, true).await?;
        let Some(mut theirs) = candidates.into_iter().max_by(|a, b| a.score.total_cmp(&b.score))
        else {
            return Ok(Hypothesis::start().stopped(false));
        };

        let agreed =
            ours.filter(|it| agree(&it.sentence.text, &theirs.sentence.text, &self.question));
        let signals = Signals::from([
            ("agreement", f32::from(agreed.is_some())),
            ("firstReader", agreed.map_or(0.0, |it| log_odds(it.sentence.confidence))),
        ]);
        self.assess(retriever, &mut theirs, signals).await?;
        Ok(Hypothesis::start().with(Candidate { next: Next::Stop, is_bridge: false, ..theirs }))
    }
}

/// Words that the question supplied are no sign of agreement, and one other number is dissent.
fn agree(ours: &str, theirs: &str, question: &str) -> bool {
    if let Some(word) = text::yes_or_no(ours).or(text::yes_or_no(theirs)) {
        return [ours, theirs].map(text::yes_or_no) == [Some(word); 2];
    }
    let asked: HashSet<String> = text::words(question).collect();
    let own =
        |said| -> HashSet<String> { text::words(said).filter(|it| !asked.contains(it)).collect() };
    let numbers = |said| -> HashSet<String> { text::numbers(said).collect() };
    let (a, b) = (own(ours), own(theirs));
    let is_alike =
        a.intersection(&b).count() as f32 >= SHARED_WORDS * a.len().min(b.len()).max(1) as f32;
    let (a, b) = (numbers(ours), numbers(theirs));
    text::words(ours).eq(text::words(theirs)) || is_alike && (a.is_subset(&b) || b.is_subset(&a))
}

#[cfg(test)]
mod tests {
    use super::agree;

    #[test]
    fn answers_agree_by_their_own_words_their_numbers_and_their_yes_or_no() {
        let agree = |a, b| agree(a, b, "Who pays for a new permit?");
        assert!(agree("£25", "£25 for a replacement"));
        assert!(!agree("£25 in cash at the desk", "£30 in cash at the desk"));
        assert!(!agree("landlord pays for a new permit", "tenant pays for a new permit"));
        assert!(!agree("Yes, the landlord pays", "No, the landlord pays"));
    }
}

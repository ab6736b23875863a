//! A larger model reads the best passages by itself. That two readers agree says far more than
//! any verdict of one on its own answer.

use std::rc::Rc;

use crate::{
    Generator, Next, Passage, Result, Retriever, Step,
    agreement::agree,
    beam::{Candidate, Hypothesis},
    confidence::{Signals, log_odds},
    run::Run,
    self_rag::branch,
};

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

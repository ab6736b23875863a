//! A larger model reads the best passages by itself. That two readers agree says far more than
//! any verdict of one on its own answer.

use std::rc::Rc;

use crate::{
    Generator, Next, Passage, Result, Retriever, Step,
    agreement::agree,
    beam::{Candidate, Hypothesis},
    confidence::{self, Signals, log_odds},
    run::{Asked, Run},
    self_rag::branch,
};

/// The answer after the second reader has had its say on `first`, if that is one sentence or none.
pub(crate) async fn reread(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
    first: Hypothesis,
    found: &[Rc<Passage>],
    mut signals: Signals,
) -> Result<Hypothesis> {
    let Some(second) = run.second else { return Ok(first) };
    let ours = match &first.candidates[..] {
        [] => None,
        [only] if only.sentence.confidence < second.tuning().settled => Some(only),
        _ => return Ok(first),
    };
    // Where the two agree on the first reader's evidence, the rest go unread.
    let evidence = ours.map(|ours| &ours.evidence);
    let is_worth_reading = |passage: &&Rc<Passage>| {
        let is_dismissed =
            run.relevance_of(passage).is_some_and(|it| it < second.tuning().dismissed);
        evidence != Some(passage) && !is_dismissed
    };
    let others = found.iter().take(second.tuning().passages).filter(is_worth_reading);
    let passages = Vec::from_iter(evidence.into_iter().chain(others).cloned());
    run.record(Step::Reread { passages: passages.len() });

    // The first reader's draft stays in view meanwhile.
    let first_reader = std::mem::replace(&mut run.generator, second);
    run.is_drafting = false;
    let candidates = branch(run, asked, &Hypothesis::start(), &passages).await?;
    let mut answer = Hypothesis::start();
    if let Some(mut theirs) = candidates.into_iter().max_by(|a, b| a.score.total_cmp(&b.score)) {
        let agreed =
            ours.filter(|it| agree(&it.sentence.text, &theirs.sentence.text, asked.question));
        signals.extend([
            ("agreement", f32::from(agreed.is_some())),
            ("firstReader", agreed.map_or(0.0, |it| log_odds(it.sentence.confidence))),
        ]);
        confidence::assess(run, &mut theirs, signals).await?;
        answer = answer.with(Candidate { next: Next::Stop, leads_on: false, ..theirs });
    }
    (run.generator, run.is_drafting) = (first_reader, true);
    Ok(answer.stopped(false))
}

//! The loop: Algorithm 1 of the paper, with its segment-level beam search (section 3.3).
//!
//! `gate.rs` and `passes.rs` hold what the model reads and writes; `run.rs` keeps the books.

use std::rc::Rc;

use crate::{
    Answer, Event, Generator, Mode, Next, Passage, Reason, Request, Result, Retriever, Signals,
    beam::{Candidate, Hypothesis},
    gate::{Decision, Task},
    language,
    run::Run,
    text,
};

/// Passages that each step of a correction reads, so that declining stays quick.
const CORRECTION_READS: usize = 2;

/// Answers a question from what `retriever` finds, and tells `observer` each step as it is taken.
pub async fn ask<G: Generator>(
    generator: &G,
    retriever: &impl Retriever,
    request: &Request,
    observer: &dyn Fn(Event),
) -> Result<Answer> {
    request.check()?;
    let second = generator.second();
    let mut run = Run::new(generator, request, observer);
    if request.mode == Mode::Plain {
        return run.plain(retriever).await;
    }

    if request.mode != Mode::Never && language::is_foreign(&request.question) {
        let found = run.retrieve(retriever, &request.question, request.limits.passages).await?;
        return Ok(run.decline(Reason::NotEnglish, &found));
    }

    // Retrieve? The gate's own probability, against the threshold.
    let (task, query) = match run.decide().await? {
        Decision::Reply(reply, is_cut) => return Ok(run.direct(reply, is_cut)),
        Decision::Retrieve(Task::Summary, subject) => {
            return run.summarise(retriever, &subject).await;
        }
        Decision::Retrieve(task, query) => (task, query),
    };
    let found = run.retrieve(retriever, &query, request.limits.passages).await?;
    if task == Task::Count && found.first().is_some_and(|passage| passage.is_row()) {
        return Ok(run.decline(Reason::NeedsArithmetic, &found));
    }

    // One round for each sentence of the answer.
    let mut beam = vec![Hypothesis::start()];
    for _ in 0..request.limits.sentences {
        let mut extended = Vec::new();
        for hypothesis in beam {
            let passages = match hypothesis.next {
                Next::Stop => Vec::new(),
                Next::Continue => hypothesis.evidence(),
                Next::Retrieve if hypothesis.candidates.is_empty() => found.clone(),
                Next::Retrieve if !run.may_retrieve() => {
                    extended.push(hypothesis.stopped(true));
                    continue;
                }
                Next::Retrieve => {
                    let query = run.next_query(&hypothesis.text()).await?;
                    let found = run.retrieve(retriever, &query, request.limits.passages).await?;
                    found.into_iter().filter(|it| !hypothesis.has_bridged_from(it)).collect()
                }
            };
            let mut candidates = branch(&mut run, &hypothesis, &passages, true).await?;
            if candidates.is_empty() && hypothesis.candidates.is_empty() {
                candidates = correct(&mut run, retriever, &query, found.len()).await?;
            }
            if candidates.is_empty() {
                extended.push(hypothesis.stopped(false));
            } else {
                extended.extend(candidates.into_iter().map(|next| hypothesis.with(next)));
            }
        }

        extended.sort_by(|a, b| b.score().total_cmp(&a.score()));
        run.select(&extended);
        extended.truncate(request.limits.beam);
        beam = extended;
        if beam[0].next == Next::Stop {
            break;
        }
    }
    let mut best = beam.swap_remove(0);
    let mut rival = run.rival_of(&best, &found).await?;

    // How far can it be trusted?
    let is_several = best.candidates.len() > 1 || rival.is_some();
    for part in best.candidates.iter_mut().chain(&mut rival) {
        run.assess(retriever, part, Signals::from([("several", f32::from(is_several))])).await?;
    }
    if rival.is_none() {
        if let Some(second) = &second {
            best = run.reread(second, retriever, best, &found).await?;
        }
        best = run.unless_unlikely(best);
    }
    Ok(run.finish(best, rival.map(|it| it.sentence)))
}

/// Each passage is its own branch: is it relevant? Then write a sentence, and judge that.
pub(crate) async fn branch<G: Generator>(
    run: &mut Run<'_, G>,
    hypothesis: &Hypothesis,
    passages: &[Rc<Passage>],
    is_best_first: bool,
) -> Result<Vec<Candidate>> {
    let (so_far, mut candidates) = (hypothesis.text(), Vec::new());
    run.expect(&so_far, passages).await?;
    for (place, passage) in passages.iter().enumerate() {
        let is_first = is_best_first && place == 0;
        let Some(mut relevant) = run.critique(&so_far, passage, is_first).await? else { continue };
        let Some(candidate) = run.generate(hypothesis, &mut relevant).await? else { continue };
        // Reading is what costs, so the rest go unread once a candidate is good enough.
        let is_enough = candidate.strength >= run.thresholds.enough;
        candidates.push(candidate);
        if is_enough {
            break;
        }
    }
    Ok(candidates)
}

/// Nothing was relevant and supported: search in the model's own words, then further down, then
/// in the fallback sources.
async fn correct<G: Generator>(
    run: &mut Run<'_, G>,
    retriever: &impl Retriever,
    query: &str,
    found: usize,
) -> Result<Vec<Candidate>> {
    let count = run.request.limits.passages;
    for is_widened in [false, true] {
        // A search that came back short has seen the whole library.
        if found < count || !run.may_retrieve() {
            break;
        }
        let mut passages = if is_widened {
            run.retrieve(retriever, query, 2 * count).await?
        } else {
            let reworded = run.reword(query).await?;
            if text::words(&reworded).eq(text::words(query)) {
                continue;
            }
            run.retrieve(retriever, &reworded, count).await?
        };
        passages.retain(|passage| !run.has_read(passage));
        passages.truncate(CORRECTION_READS);
        let candidates = branch(run, &Hypothesis::start(), &passages, false).await?;
        if !candidates.is_empty() {
            return Ok(candidates);
        }
    }
    if !retriever.has_fallback() || !run.may_retrieve() {
        return Ok(Vec::new());
    }
    let passages = run.note_found(query.into(), retriever.fall_back(query, count).await?, count);
    branch(run, &Hypothesis::start(), &passages, true).await
}

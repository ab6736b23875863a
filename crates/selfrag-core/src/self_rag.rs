//! The loop: Algorithm 1 of the paper, with its segment-level beam search (section 3.3).
//!
//! `passes.rs` holds what the model reads and writes at each step; `run.rs` keeps the books.

use std::rc::Rc;

use crate::{
    Answer, Event, Generator, Mode, Next, Passage, Request, Result, Retriever,
    beam::{Candidate, Hypothesis},
    passes::Decision,
    run::Run,
};

/// Answers a question from what `retriever` finds, and tells `observer` each step as it is taken.
pub async fn ask<G: Generator>(
    generator: &G,
    retriever: &impl Retriever,
    request: &Request,
    observer: &dyn Fn(Event),
) -> Result<Answer> {
    request.check()?;
    let mut run = Run::new(generator, request, observer);
    if request.mode == Mode::Plain {
        return run.plain(retriever).await;
    }

    // Retrieve? The gate's own probability, against the threshold.
    let query = match run.decide().await? {
        Decision::Retrieve(query) => query,
        Decision::Reply(reply) => return Ok(run.direct(reply)),
    };

    // One round for each sentence of the answer.
    let mut beam = vec![Hypothesis::start()];
    for _ in 0..request.limits.sentences {
        let mut extended = Vec::new();
        for hypothesis in beam {
            let passages = match hypothesis.next {
                Next::Stop => Vec::new(),
                Next::Continue => hypothesis.evidence(),
                Next::Retrieve if !run.may_retrieve() => {
                    extended.push(hypothesis.stopped(true));
                    continue;
                }
                Next::Retrieve if hypothesis.candidates.is_empty() => {
                    run.retrieve(retriever, &query).await?
                }
                Next::Retrieve => {
                    let query = run.next_query(&hypothesis).await?;
                    run.retrieve(retriever, &query).await?
                }
            };
            let candidates = branch(&mut run, &hypothesis, passages).await?;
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
    Ok(run.finish(beam.swap_remove(0)))
}

/// Each passage is its own branch: is it relevant? Then write a sentence, and judge that.
async fn branch<G: Generator>(
    run: &mut Run<'_, G>,
    hypothesis: &Hypothesis,
    passages: Vec<Rc<Passage>>,
) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for passage in passages {
        let Some(relevant) = run.critique(hypothesis, passage).await? else { continue };
        let Some(candidate) = run.generate(hypothesis, relevant).await? else { continue };
        // Reading is what costs, so the rest go unread once a candidate is good enough.
        let is_enough = candidate.confidence >= run.request.thresholds.enough;
        candidates.push(candidate);
        if is_enough {
            break;
        }
    }
    Ok(candidates)
}

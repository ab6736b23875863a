//! The paper's loop: Algorithm 1, with its segment-level beam search (section 3.3). The pass that
//! reads a passage writes, with only these tokens legal at each step:
//!
//! ```text
//! [Relevant] sentence </s> [Fully supported] [Utility:5] next
//! ```

use std::rc::Rc;

use crate::{
    Budget, Dropped, Generator, Next, Order, Passage, Prompt, Reach, Result, Retriever, Scores,
    Sentence, Sequence, Step, Support, Token,
    beam::{Candidate, Hypothesis},
    critique::{self, likeliest},
    plan, quote, rules,
    run::{Asked, Run, Written},
};

/// The best answer that starts from the passages `found`: one round for each of its sentences.
pub(crate) async fn answer(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
    found: &[Rc<Passage>],
) -> Result<Hypothesis> {
    let limits = run.request.limits;
    let mut beam = vec![Hypothesis::start()];
    for _ in 0..limits.sentences {
        let mut extended = Vec::new();
        for hypothesis in beam {
            // Retrieve? The token after the last sentence says.
            let passages = match hypothesis.next {
                Next::Stop => Vec::new(),
                Next::Continue => hypothesis.evidence(),
                Next::Retrieve if hypothesis.candidates.is_empty() => found.to_vec(),
                Next::Retrieve if !run.may_retrieve() => {
                    extended.push(hypothesis.stopped(true));
                    continue;
                }
                Next::Retrieve => retrieve_again(run, asked, &hypothesis).await?,
            };
            let candidates = branch(run, asked, &hypothesis, &passages).await?;
            if candidates.is_empty() {
                extended.push(hypothesis.stopped(false));
            } else {
                extended.extend(candidates.into_iter().map(|next| hypothesis.with(next)));
            }
        }
        extended.order_by(|a, b| b.score().total_cmp(&a.score()));
        let (text, score, among) = (extended[0].text(), extended[0].score(), extended.len());
        if !text.is_empty() {
            run.redraft(&text);
            run.record(Step::Select { text, score, among });
        }
        extended.truncate(limits.beam);
        beam = extended;
        if beam[0].next == Next::Stop {
            return Ok(beam.swap_remove(0));
        }
    }
    run.record(Step::Budget { limit: Budget::Sentences });
    Ok(beam.swap_remove(0).stopped(true))
}

async fn retrieve_again(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
    hypothesis: &Hypothesis,
) -> Result<Vec<Rc<Passage>>> {
    let query = plan::next_query(run, asked, &hypothesis.text()).await?;
    let query = if query.is_empty() { asked.query } else { &query };
    let mut found = run.retrieve(query, Reach::Best, run.request.limits.passages).await?;
    found.retain(|passage| !hypothesis.has_been_sent_on_by(passage));
    Ok(found)
}

/// Each passage is its own branch: is it relevant? Then write a sentence, and judge that.
pub(crate) async fn branch(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
    hypothesis: &Hypothesis,
    passages: &[Rc<Passage>],
) -> Result<Vec<Candidate>> {
    let (so_far, mut candidates) = (hypothesis.text(), Vec::new());
    let prompts = passages.iter().map(|passage| Prompt::Branch(asked.context(&so_far), passage));
    run.generator.expect(&Vec::from_iter(prompts)).await?;
    for (place, passage) in passages.iter().enumerate() {
        // Reading is what costs, so the rest go unread once a candidate is good enough.
        if candidates.iter().any(|it: &Candidate| it.strength >= run.thresholds().enough) {
            break;
        }
        let mut branch = is_relevant(run, asked, &so_far, passage, place == 0).await?;
        if branch.standing < run.thresholds().relevance {
            continue;
        }
        candidates.extend(generate(run, asked, hypothesis, &mut branch).await?);
    }
    Ok(candidates)
}

/// A passage that has been read, and its output so far.
pub(crate) struct Branch<S> {
    pub sequence: S,
    passage: Rc<Passage>,
    /// Among those that were read.
    pub index: usize,
    pub relevance: f32,
    standing: f32,
}

/// The paper's IsRel.
pub(crate) async fn is_relevant<'a, G: Generator>(
    run: &mut Run<'a, G, impl Retriever>,
    asked: Asked<'_>,
    so_far: &str,
    passage: &Rc<Passage>,
    is_first: bool,
) -> Result<Branch<G::Sequence<'a>>> {
    let mut sequence = run.read(Prompt::Branch(asked.context(so_far), passage)).await?;
    let [relevance, _] = run.judge(&mut sequence, Token::RELEVANCE).await?;
    sequence.push(Token::Relevant);
    let standing = critique::standing(relevance, is_first, run.thresholds());
    let index = run.note_read(passage, Some(relevance));
    let (source, heading) = (passage.place.source.clone(), passage.place.heading.clone());
    let relevant = standing >= run.thresholds().relevance;
    run.record(Step::Critique { passage: index, source, heading, relevance, standing, relevant });
    Ok(Branch { sequence, passage: Rc::clone(passage), index, relevance, standing })
}

/// Writes the branch's sentence, and reads the paper's IsSup and IsUse after it.
pub(crate) async fn generate(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
    hypothesis: &Hypothesis,
    Branch { sequence, passage, index, relevance, standing }: &mut Branch<impl Sequence>,
) -> Result<Option<Candidate>> {
    let Written { mut text, fluency, opening, is_cut } =
        run.write(sequence, Some(&hypothesis.text())).await?;
    if let Some(rest) = rules::without_stray_verdict(&text, asked)
        && sequence.replace(&rest)?.is_some()
    {
        text = rest;
    }
    let supports = run.judge(sequence, Token::SUPPORT).await?;
    let (verdict, support) = critique::support(supports);
    sequence.push(likeliest(Token::SUPPORT, supports));
    let utilities = run.judge(sequence, Token::UTILITY).await?;
    let utility = critique::utility(utilities);
    // After the top grade a model always stops, so a doubt must be put to it as a low one.
    let is_doubtful = utility < run.thresholds().useful;
    sequence.push(if is_doubtful { Token::Utility2 } else { likeliest(Token::UTILITY, utilities) });
    // A sentence in doubt gets a low grade too, and is nothing to build on.
    let next = match verdict {
        Support::None => Next::Stop,
        _ => likeliest(Next::ALL, run.judge(sequence, Token::NEXT).await?),
    };

    let scores = Scores { relevance: *relevance, support, utility: Some(utility) };
    // A sentence that only tells what to look for is of no use alone: the next shows its worth.
    let leads_on = next == Next::Retrieve && utility < 0.0;
    let utility = Some(if next == Next::Retrieve && is_doubtful { 1.0 } else { utility });
    let score =
        run.request.weights.rank(fluency, Scores { relevance: *standing, support, utility });

    let is_unsupported = support < run.thresholds().support;
    // Between the tier's bar and even odds a sentence is kept, as a doubtful one.
    let verdict =
        if verdict == Support::None && !is_unsupported { Support::Partial } else { verdict };
    let is_lenient = run.request.keep_unsupported;
    let dropped = if run.generator.is_refusal(&text) {
        Some(Dropped::Declined)
    } else if is_unsupported && !is_lenient {
        Some(Dropped::Unsupported)
    } else {
        rules::broken_by(&text, passage, asked.question, hypothesis, is_lenient)
    };
    let said = text.clone();
    run.record(Step::Generate {
        passage: *index,
        text: said,
        support: verdict,
        scores,
        score,
        next,
        dropped,
    });
    if dropped.is_some() {
        run.retract();
        return Ok(None);
    }
    let citation = quote::cite(passage, &text, asked.question);
    let sentence = Sentence {
        value: Some(text.clone()),
        support: verdict,
        scores: Some(scores),
        ..Sentence::unchecked(text, Some(citation))
    };
    let (evidence, strength) = (Rc::clone(passage), *standing * support);
    Ok(Some(Candidate {
        sentence,
        evidence,
        fluency,
        opening,
        score,
        strength,
        next,
        leads_on,
        is_cut,
    }))
}

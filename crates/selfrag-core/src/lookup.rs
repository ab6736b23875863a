//! One lookup of a plan, by its shape.

use std::rc::Rc;

use crate::{
    Budget, Generator, Passage, Reach, Result, Retriever, Sentence, Shape, Signals, Step,
    beam::Hypothesis,
    confidence, conflict,
    each::{self, Each},
    findings::Findings,
    run::{Asked, Run},
    second_reader, self_rag, summary, table, widening,
};

/// `is_part` says that its answer will stand beside others.
pub(crate) async fn look_up(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    shape: Shape,
    asked: Asked<'_>,
    is_part: bool,
) -> Result<Findings> {
    if !run.may_retrieve() {
        return Ok(Findings { is_cut: true, ..Findings::default() });
    }
    match shape {
        Shape::Summary => summary::summarise(run, asked.query, is_part).await,
        Shape::Each => of_each(run, asked, is_part).await,
        _ => {
            let found = run.retrieve(asked.query, Reach::Best, run.request.limits.passages).await?;
            from_passages(run, shape, asked, found, is_part).await
        }
    }
}

/// By a query over their table, or else by reading them.
async fn from_passages(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    shape: Shape,
    asked: Asked<'_>,
    mut found: Vec<Rc<Passage>>,
    is_part: bool,
) -> Result<Findings> {
    let is_total = shape == Shape::Total;
    let computed = match shape {
        Shape::Explain => None,
        _ => table::compute(run, asked.query, &mut found, is_total).await?,
    };
    if let Some(computed) = computed {
        if is_total || computed.is_sure() {
            return Ok(computed);
        }
        // Only the search suggested the table, and the text around it may be what is meant.
        let read = read(run, shape, asked, &found, is_part).await?;
        if read.confidence() > computed.confidence() {
            return Ok(read);
        }
        run.retract();
        return Ok(computed);
    }
    let findings = read(run, shape, asked, &found, is_part).await?;
    if findings.sentences.is_empty() && run.retriever.has_fallback() && run.may_retrieve() {
        let found = run.retrieve(asked.query, Reach::Fallback, run.request.limits.passages).await?;
        return read(run, shape, asked, &found, is_part).await;
    }
    Ok(findings)
}

/// The things that it means may be documents, a table's rows, or stand within one document.
async fn of_each(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
    is_part: bool,
) -> Result<Findings> {
    let is_whole = asked.turns.is_empty() && !is_part;
    let whole = if is_whole { Asked::alone(asked.question) } else { asked };
    let found = run.retrieve(whole.query, Reach::Best, run.request.limits.passages).await?;
    let Each { documents, are_called_so, is_cut } = match run.may_retrieve() {
        true => each::documents(run, asked.query).await?,
        false => Each { is_cut: true, ..Each::default() },
    };
    if !are_called_so && found.first().is_some_and(|it| it.table.is_some()) {
        return from_passages(run, Shape::Total, whole, found, is_part).await;
    }
    if is_cut && !documents.is_empty() {
        run.record(Step::Budget { limit: Budget::Parts });
    }
    let mut all = Findings::default();
    for passages in &documents {
        let own = read(run, Shape::Find, Asked::alone(asked.query), passages, true).await?;
        all.add(&passages[0].place.source, own);
        run.settle(&all);
    }
    if all.sentences.len() < 2 {
        run.unsettle();
        let within_one = from_passages(run, Shape::Each, whole, found, is_part).await?;
        if all.sentences.is_empty() || !within_one.sentences.is_empty() {
            all = within_one;
        }
    }
    all.is_cut |= is_cut;
    Ok(all)
}

/// The paper's loop, how far its answer can be trusted, and that answer made whole.
async fn read(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    shape: Shape,
    asked: Asked<'_>,
    found: &[Rc<Passage>],
    is_part: bool,
) -> Result<Findings> {
    let mut best = self_rag::answer(run, asked, found).await?;
    let is_one_fact = shape == Shape::Find && !is_part;
    let rival =
        if is_one_fact { conflict::rival_of(run, asked, &best, found).await? } else { None };
    let conflict = rival.is_some();
    best.candidates.extend(rival);
    let is_several = is_part || best.candidates.len() > 1;
    let is_whole = matches!(shape, Shape::List | Shape::Explain);
    let signals =
        Signals::from([("several", f32::from(is_several)), ("whole", f32::from(is_whole))]);
    for candidate in &mut best.candidates {
        confidence::assess(run, candidate, signals.clone()).await?;
    }
    if !conflict {
        best = second_reader::reread(run, asked, best, found, signals).await?;
        best = unless_unlikely(run, best);
    }

    let mut findings = Findings { conflict, is_cut: best.is_cut, ..Findings::default() };
    for mut candidate in best.candidates {
        if !conflict {
            findings.is_cut |=
                widening::widen(run, &mut candidate, shape, asked, is_several).await?;
        }
        let Sentence { text, citations, .. } = &candidate.sentence;
        let says_it = |it: &Sentence| {
            it.text.contains(text) || citations.iter().all(|own| it.text.contains(&own.quote))
        };
        if conflict || !findings.sentences.iter().any(says_it) {
            findings.sentences.push(candidate.sentence);
        }
    }
    if findings.sentences.is_empty() {
        run.retract();
    } else {
        run.redraft(&findings.text());
    }
    Ok(findings)
}

/// `best`, or no answer if it is one sentence that is too unlikely to be right.
fn unless_unlikely(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    best: Hypothesis,
) -> Hypothesis {
    let last_reader = run.second.unwrap_or(run.generator);
    let least = last_reader.tuning().calibration.answer.as_ref().map_or(0.0, |fit| fit.least);
    match &best.candidates[..] {
        [only] if only.sentence.confidence < least && !run.request.keep_unsupported => {
            let (text, confidence) = (only.sentence.text.clone(), only.sentence.confidence);
            run.record(Step::Withhold { text, confidence });
            Hypothesis::start().stopped(false)
        }
        _ => best,
    }
}

//! One question: the gate, the plan, each of its lookups, and their findings put together.

use crate::{
    Answer, Event, Generator, Mode, Prompt, Reach, Reason, Request, Result, Retriever, Sentence,
    Sequence, Shape, Step, Token, Turn,
    findings::Findings,
    gate::{self, Decision},
    language,
    lookup::look_up,
    pick,
    plan::{self, EARLIER_ANSWER, Lookup, Plan},
    queries, quote,
    run::{Asked, Run},
};

/// Answers a question from what `retriever` finds, and tells `observer` each step as it is taken.
pub async fn ask(
    generator: &impl Generator,
    retriever: &impl Retriever,
    request: &Request,
    observer: &dyn Fn(Event),
) -> Result<Answer> {
    request.check()?;
    let typed = request.question.trim();
    let message = if request.mode == Mode::Never {
        typed.to_owned()
    } else {
        retriever.restate(typed).await?
    };
    let (second, turns) = (generator.second(), request.turns());
    let mut run = Run::new(generator, second.as_ref(), retriever, request, observer, &message);
    if message != typed {
        run.record(Step::Restate { question: message.clone() });
    }
    let asked = Asked { question: &message, turns: &turns, query: &message };

    let findings = if request.mode == Mode::Plain {
        plain(&mut run, asked).await?
    } else if request.mode != Mode::Never && language::is_foreign(&message) {
        let nearest = run.retrieve(&message, Reach::Best, request.limits.passages).await?;
        run.note_unread(&nearest);
        Findings::declined(Reason::NotEnglish)
    } else {
        match gate::decide(&mut run, asked).await? {
            Decision::Reply(reply) => reply,
            Decision::Retrieve(plan) => carry_out(&mut run, &plan, asked).await?,
        }
    };
    let is_silent = findings.sentences.is_empty() && findings.reason.is_none();
    let is_early = is_silent && retriever.is_unfinished().await?;
    Ok(run.finish(if is_early { Findings::declined(Reason::Indexing) } else { findings }))
}

async fn carry_out(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    Plan { lookups, pick, is_cut }: &Plan,
    whole: Asked<'_>,
) -> Result<Findings> {
    // The sign may be the person's own, as in "C#".
    let is_chain = !whole.question.contains(EARLIER_ANSWER) && lookups.iter().any(Lookup::is_hop);
    let mut all = match &lookups[..] {
        [only] => look_up(run, only.shape, Asked { query: &only.query, ..whole }, false).await?,
        [.., last] if is_chain => {
            // The plan was written blind, and one passage or table may answer the whole question.
            let direct = look_up(run, last.shape, whole, false).await?;
            let mut chained = Findings::default();
            if !direct.is_sure() && !direct.is_computed() {
                run.retract();
                chained = in_turn(run, lookups, true).await?;
            }
            if chained.sentences.is_empty() || chained.confidence() < direct.confidence() {
                run.unsettle();
                Findings { is_cut: direct.is_cut || chained.is_cut, ..direct }
            } else {
                chained
            }
        }
        _ => in_turn(run, lookups, false).await?,
    };
    all.is_cut |= is_cut;
    // Where the things are a table's rows, its query has made the pick.
    let is_computed = lookups.len() == 1 && all.is_computed();
    Ok(match pick {
        Some(pick) if !is_computed => pick::concluded(all, *pick),
        _ => all,
    })
}

/// The model may have copied in another part's file or day. If that is silent, the part is asked
/// as it was typed.
async fn look_up_part<'q, 'a: 'q>(
    run: &mut Run<'a, impl Generator, impl Retriever>,
    shape: Shape,
    query: &'q str,
) -> Result<(&'q str, Findings)> {
    let found = look_up(run, shape, Asked::alone(query), true).await?;
    if found.sentences.is_empty()
        && !found.is_cut
        && !run.is_hop
        && let Some(typed) = run.retriever.without_borrowed_names(query, run.message)
    {
        return Ok((typed, look_up(run, shape, Asked::alone(typed), true).await?));
    }
    Ok((query, found))
}

/// In a chain each lookup takes the answer before it, and half of one answers nothing that was asked.
async fn in_turn(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    lookups: &[Lookup],
    is_chain: bool,
) -> Result<Findings> {
    let (mut all, mut before, mut answer) = (Findings::default(), String::new(), String::new());
    for Lookup { shape, query } in lookups {
        let query = if is_chain { query.replace(EARLIER_ANSWER, &answer) } else { query.clone() };
        let (part, found) = if !is_chain && !before.is_empty() && queries::leans_on_earlier(&query)
        {
            let turns = &[Turn { question: &before, answer: &answer }];
            let follow_up = Asked { turns, ..Asked::alone(&query) };
            let rewritten = plan::standing_alone(run, follow_up).await?;
            let searched = rewritten.unwrap_or_else(|| follow_up.after_earlier());
            (&*query, look_up(run, *shape, Asked { query: &searched, ..follow_up }, true).await?)
        } else {
            run.is_hop = is_chain && !before.is_empty();
            look_up_part(run, *shape, &query).await?
        };
        run.is_hop = false;
        if is_chain && found.sentences.is_empty() {
            return Ok(found);
        }
        answer = found.sentences.last().and_then(|it| it.value.clone()).unwrap_or_default();
        all.add(part, found);
        run.settle(&all);
        before = query;
    }
    Ok(all)
}

/// Ordinary RAG, the baseline that reflection must beat.
async fn plain(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
) -> Result<Findings> {
    let found = run.retrieve(&asked.after_earlier(), Reach::Best, 1).await?;
    let Some(passage) = found.first() else { return Ok(Findings::default()) };
    run.note_read(passage, None);
    let mut sequence = run.read(Prompt::Branch(asked.context(""), passage)).await?;
    sequence.push(Token::Relevant);
    let written = run.write(&mut sequence, Some("")).await?;
    let citation = quote::cite(passage, &written.text, asked.question);
    Ok(Findings::of(Sentence::unchecked(written.text, Some(citation)), written.is_cut))
}

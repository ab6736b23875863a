//! Whether a question is answered by a query, and the sentence that the query gives.

use std::rc::Rc;

use super::{
    fitness::Fitness,
    grammar::{self, WrittenQuery},
    meant::{self, Meant},
    query::{Outcome, Query},
    wording,
};
use crate::{
    Computed, Generator, Passage, Reach, Reason, Result, Retriever, Sentence, Signals, Step,
    Support, Table, findings::Findings, question::is_yes_or_no, quote, run::Run,
};

const SEARCHED_DOCUMENTS: usize = 12;
/// A row among the first so many passages suggests a query, though the plan did not.
const LEADING_PASSAGES: usize = 3;
/// The model writes a query for so many tables at most.
const TRIED_TABLES: usize = 2;
const CITED_ROWS: usize = 20;
/// A wide row is cut into at most about so many passages.
const ROW_PASSAGES: usize = 16;

/// Nothing, if the question is left to a reader. `found` loses the rows that would mislead one.
pub(crate) async fn compute(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    question: &str,
    found: &mut Vec<Rc<Passage>>,
    is_total: bool,
) -> Result<Option<Findings>> {
    let is_suggested =
        !is_yes_or_no(question) && found.iter().take(LEADING_PASSAGES).any(|it| it.table.is_some());
    let mut tables = Vec::new();
    if run.generator.tuning().plan.is_some() && (is_total || is_suggested) {
        let mut rows = found.clone();
        if run.may_retrieve() {
            rows.extend(run.retrieve(question, Reach::EachDocument, SEARCHED_DOCUMENTS).await?);
        }
        tables = meant::tables(run, &rows, question).await?;
    }
    let mut computed = None;
    for meant in tables
        .iter()
        .take(TRIED_TABLES)
        .filter(|it| it.named >= tables[0].named && it.likeliness() + 1 >= tables[0].likeliness())
    {
        let leads = found.first().is_some_and(|it| it.is_in_same_table(&meant.row));
        let is_expected = (is_total && (leads || meant.named + meant.held > 0))
            || (meant.is_unreadable() && (leads || meant.named > 0));
        let least =
            if is_expected { run.thresholds().query } else { run.thresholds().unasked_query };
        let written = grammar::write(run, meant, least).await?;
        let query = written.query.as_ref();
        let fitness =
            query.map(|it| Fitness::of(it, meant, &written)).filter(|it| it.is_answer(is_expected));
        let outcome = fitness.as_ref().and_then(|fitness| {
            query?.run(&meant.table).filter(|it| fitness.is_telling(it, is_expected))
        });
        let (source, text) = (meant.row.place.source.clone(), written.text.clone());
        let rows = outcome.as_ref().map_or(0, |it| it.selected);
        run.record(Step::Compute { source, query: text, probability: written.probability, rows });
        if let (Some(query), Some(fitness), Some(outcome)) = (query, fitness, outcome) {
            let signals = fitness.signals(&outcome);
            let first = sentence(run, &meant.table, query, &outcome, &written).await?;
            let all = with_other_meanings(run, (first, outcome), signals, meant, &tables, &written);
            computed = Some(all.await?);
            break;
        }
    }

    // A total is never one row's value.
    if computed.is_none() && is_total && found.first().is_some_and(|it| it.is_row()) {
        run.note_unread(found);
        return Ok(Some(Findings::declined(Reason::NeedsArithmetic)));
    }
    let misleads = |row: &Rc<Passage>| {
        tables.iter().any(|it| it.is_unreadable() && it.row.is_in_same_table(row))
    };
    let unread: Vec<_> = found.extract_if(.., |row| misleads(row)).collect();
    if computed.is_none() {
        run.note_unread(&unread);
    }
    Ok(computed)
}

/// Another table that the question names as much, and that gives another result, is given too.
async fn with_other_meanings(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    (mut first, own): (Sentence, Outcome),
    signals: Signals,
    meant: &Meant,
    tables: &[Meant],
    written: &WrittenQuery,
) -> Result<Findings> {
    if let Some(rival) = written.rival {
        first.text +=
            &format!("\nThe column {} may be meant instead.", meant.table.columns[rival].name);
    }
    let mut sentences = vec![first];
    for other in tables.iter().filter(|it| it.named >= meant.named && !std::ptr::eq(*it, meant)) {
        if let Some(query) = written.query.as_ref().and_then(|it| it.on(&meant.table, &other.table))
            && let Some(outcome) = query.run(&other.table).filter(|it| it.selected > 0)
            && (!outcome.is_same(&own)
                || Some(wording::headline(&other.table, &query, &outcome)) != sentences[0].value)
        {
            sentences.push(sentence(run, &other.table, &query, &outcome, written).await?);
        }
    }
    let meanings = sentences.len();
    for sentence in &mut sentences {
        sentence.assess(run.generator.tuning().calibration.table.as_ref(), signals.clone());
        if meanings == 1 {
            sentence.part = None;
        } else {
            // Only one of them can be the one that is meant.
            sentence.confidence /= meanings as f32;
            sentence.doubt();
        }
    }
    Ok(Findings { sentences, ..Findings::default() })
}

async fn sentence(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    table: &Table,
    query: &Query,
    outcome: &Outcome,
    written: &WrittenQuery,
) -> Result<Sentence> {
    let mut cited = Vec::from_iter(
        outcome
            .items
            .iter()
            .flat_map(|it| &it.rows)
            .take(CITED_ROWS)
            .map(|&at| table.rows[at].passage.clone()),
    );
    if let ([row], Some(column)) = (&mut cited[..], query.measure.column()) {
        let field = format!("{}: ", table.columns[column].name);
        let shows =
            |it: &Passage| it.text.starts_with(&field) || it.text.contains(&format!("; {field}"));
        if !shows(row) {
            let mut rest = run.retriever.around(&row.place, ROW_PASSAGES).await?.into_iter();
            *row = rest
                .find(|it| it.place.start > row.place.start && shows(it))
                .unwrap_or(row.clone());
        }
    }
    // A count of nothing cites the table that has no such row.
    if cited.is_empty() {
        cited.push(table.rows[0].passage.clone());
    }
    for row in &cited {
        run.note_read(row, None);
    }
    let place = &cited[0].place;
    let names = [place.source.as_str(), &table.name].into_iter().filter(|it| !it.is_empty());
    Ok(Sentence {
        value: Some(wording::headline(table, query, outcome)),
        part: Some(Vec::from_iter(names).join(", ")),
        computed: Some(Computed {
            query: written.text.clone(),
            rows: outcome.selected,
            of: table.rows.len(),
        }),
        support: Support::Full,
        citations: cited.iter().map(|row| quote::cut(row, 0..row.text.len())).collect(),
        ..Sentence::unchecked(wording::worded(table, query, outcome), None)
    })
}

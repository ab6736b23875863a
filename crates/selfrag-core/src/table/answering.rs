//! Whether a question is answered by a query, and the sentence that the query gives.

use std::rc::Rc;

use super::{
    grammar::{self, WrittenQuery},
    meant::{self, Meant},
    query::{Measure, Outcome, Query},
    wording,
};
use crate::{
    Computed, Generator, Passage, Reach, Reason, Result, Retriever, Sentence, Signals, Step,
    Support, Table,
    confidence::log_odds,
    findings::Findings,
    quote,
    run::Run,
    text,
    words::{self, has_like},
};

const SEARCHED_DOCUMENTS: usize = 12;
/// A row among the first so many passages suggests a query, though the plan did not.
const LEADING_PASSAGES: usize = 3;
/// The model writes a query for so many tables at most.
const TRIED_TABLES: usize = 2;
const CITED_ROWS: usize = 20;
/// A wide row is cut into at most about so many passages.
const ROW_PASSAGES: usize = 16;
const PLACING: [&str; 4] = ["in", "for", "from", "at"];
const AUXILIARIES: [&str; 10] =
    ["is", "are", "was", "were", "do", "does", "did", "can", "has", "have"];

/// Nothing, if the question is left to a reader. Then `found` loses the rows that would mislead it.
pub(crate) async fn compute(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    question: &str,
    found: &mut Vec<Rc<Passage>>,
    is_total: bool,
) -> Result<Option<Findings>> {
    let is_yes_or_no = text::words(question).next().is_some_and(|it| AUXILIARIES.contains(&&*it));
    let is_suggested =
        !is_yes_or_no && found.iter().take(LEADING_PASSAGES).any(|it| it.table.is_some());
    let mut tables = Vec::new();
    if run.generator.tuning().plan.is_some() && (is_total || is_suggested) {
        let mut rows = found.clone();
        if run.may_retrieve() {
            rows.extend(run.retrieve(question, Reach::EachDocument, SEARCHED_DOCUMENTS).await?);
        }
        tables = meant::tables(run.retriever, &rows, question).await?;
    }
    for meant in
        tables.iter().take(TRIED_TABLES).filter(|it| it.likeliness() + 1 >= tables[0].likeliness())
    {
        let leads = found.first().is_some_and(|it| it.is_in_same_table(&meant.row));
        let is_expected = (is_total && (leads || meant.named + meant.held > 0))
            || (meant.is_unreadable() && (leads || meant.named > 0));
        let least =
            if is_expected { run.thresholds().query } else { run.thresholds().unasked_query };
        let written = grammar::write(run, meant, question, least).await?;
        let query = written.query.as_ref().filter(|it| is_answer(it, meant, &written, question));
        let outcome = query.and_then(|query| query.run(&meant.table));
        let (source, text) = (meant.row.place.source.clone(), written.text.clone());
        let rows = outcome.as_ref().map_or(0, |it| it.selected);
        run.record(Step::Compute { source, query: text, probability: written.probability, rows });
        if let Some((query, outcome)) = query.zip(outcome) {
            let signals = signals(meant, query, &outcome, &written, question);
            let first = sentence(run, &meant.table, query, &outcome, &written).await?;
            return with_other_meanings(run, first, signals, meant, &tables, &written)
                .await
                .map(Some);
        }
    }

    // A total is never one row's value.
    if is_total && found.first().is_some_and(|it| it.is_row()) {
        run.note_unread(found);
        return Ok(Some(Findings::declined(Reason::NeedsArithmetic)));
    }
    let misleads = |row: &Rc<Passage>| {
        tables.iter().any(|it| it.is_unreadable() && it.row.is_in_same_table(row))
    };
    let unread: Vec<_> = found.extract_if(.., |row| misleads(row)).collect();
    run.note_unread(&unread);
    Ok(None)
}

/// The stems that a query accounts for.
fn explained(meant: &Meant, written: &WrittenQuery) -> Vec<String> {
    words::telling(&format!("{} {} {}", written.text, meant.row.place.source, meant.row.caption()))
}

/// A number always matters, as does the name in "for Kenya", and nobody asks for a long column with no condition.
fn is_answer(query: &Query, meant: &Meant, written: &WrittenQuery, question: &str) -> bool {
    let explained = explained(meant, written);
    let is_number = |word: &String| word.contains(|c: char| c.is_ascii_digit());
    let is_whole_column =
        query.measure.is_by_row() && query.rank.is_none() && query.conditions.is_empty();
    let said = Vec::from_iter(question.split_whitespace());
    let is_name =
        |pair: &&[&str]| PLACING.contains(&pair[0]) && pair[1].starts_with(char::is_uppercase);
    let mut names = said.windows(2).filter(is_name).flat_map(|pair| words::telling(pair[1]));
    let is_abbreviated =
        query.conditions.iter().any(|it| it.is_mentioned && it.written.contains(' '));
    let columns =
        Vec::from_iter(meant.table.columns.iter().flat_map(|it| words::telling(&it.name)));
    names.all(|it| {
        has_like(&explained, &it) || has_like(&columns, &it) || (is_abbreviated && it.len() <= 3)
    }) && words::telling(question)
        .into_iter()
        .filter(is_number)
        .all(|it| explained.iter().any(|own| own.contains(&it)))
        && !(is_whole_column && meant.table.rows.len() > wording::MOST_ITEMS)
}

/// Another table that the question names as much, and that gives another result, is given too.
async fn with_other_meanings(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    mut first: Sentence,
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
            && Some(wording::headline(&other.table, &query, &outcome)) != sentences[0].value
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

/// A total is as sure as its query: how likely that was, and how much of the question it explains.
fn signals(
    meant: &Meant,
    query: &Query,
    outcome: &Outcome,
    written: &WrittenQuery,
    question: &str,
) -> Signals {
    let (Meant { table, conditions, .. }, explained) = (meant, explained(meant, written));
    let is_explained = |word: &String| has_like(&explained, word);
    let mut mentions = conditions.iter().filter(|it| it.is_mentioned);
    let ignores = mentions.any(|it| !words::telling(&it.written).iter().all(is_explained));
    let asked = words::telling(question);
    let is_named =
        |at: usize| words::telling(&table.columns[at].name).iter().all(|it| has_like(&asked, it));
    let is_lookup = matches!(query.measure, Measure::Value(_)) && query.rank.is_none();
    Signals::from([
        ("query", log_odds(written.probability)),
        ("unexplained", asked.iter().filter(|it| !is_explained(it)).count() as f32),
        ("ignoredCell", f32::from(ignores)),
        ("columnNamed", f32::from(query.measure.column().is_none_or(is_named))),
        ("oneCell", f32::from(is_lookup && outcome.selected == 1)),
        ("count", f32::from(query.measure == Measure::Count)),
        ("noRows", f32::from(outcome.selected == 0)),
    ])
}

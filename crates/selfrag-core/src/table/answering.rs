//! Which table a question is about, and the sentence that its query gives.

use std::rc::Rc;

use super::{
    conditions::{self, Condition},
    grammar::{self, WrittenQuery},
    query::{Measure, Outcome, Query},
    wording,
};
use crate::{
    Computed, Generator, Passage, Reach, Result, Retriever, Sentence, Signals, Step, Support,
    Table, Values, confidence::log_odds, findings::Findings, quote, run::Run, text, words,
};

const SEARCHED_DOCUMENTS: usize = 12;
/// The model writes a query for so many tables at most.
const TRIED_TABLES: usize = 2;
const COMPARED_TABLES: usize = 4;
const CITED_ROWS: usize = 20;
/// A wide row is cut into at most about so many passages.
const ROW_PASSAGES: usize = 16;
/// The start that two words must share to be taken for one, as "grad" and "graduate" are.
const SHARED_START: usize = 4;
const AUXILIARIES: [&str; 10] =
    ["is", "are", "was", "were", "do", "does", "did", "can", "has", "have"];

/// Nothing, if no table answers. A question that is no total is computed only where the search put
/// a row of figures first: a reader does well on rows of words, and badly on look-alike columns.
pub(crate) async fn compute(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    question: &str,
    found: &[Rc<Passage>],
    is_total: bool,
) -> Result<Option<Findings>> {
    let is_yes_or_no = text::words(question).next().is_some_and(|it| AUXILIARIES.contains(&&*it));
    let leads = found.first().is_some_and(|it| it.table.is_some());
    if run.generator.tuning().plan.is_none() || !(is_total || (leads && !is_yes_or_no)) {
        return Ok(None);
    }
    let mut rows = found.to_vec();
    if run.may_retrieve() {
        rows.extend(run.retrieve(question, Reach::EachDocument, SEARCHED_DOCUMENTS).await?);
    }
    let mut tables = Vec::new();
    for (fit, row) in one_of_each_table(rows, question).into_iter().take(COMPARED_TABLES) {
        tables.extend(run.retriever.table(&row).await?.map(|table| (fit, row, table)));
    }
    let figures =
        |table: &Table| table.columns.iter().filter(|it| it.values != Values::Text).count();
    tables.retain(|(.., table)| !table.rows.is_empty() && (is_total || figures(table) > 1));

    for (fit, row, table) in tables.iter().take(TRIED_TABLES) {
        // The file's own name is no condition on its rows.
        let file = row.place.source.rsplit('/').next().unwrap_or_default();
        let conditions = conditions::candidates(table, &question.replace(file, " "));
        if !(row.is_named || leads || *fit > 0 || touches(table, &conditions, question)) {
            continue;
        }
        let written = grammar::write(run, table, &conditions, question).await?;
        let outcome = written.query.as_ref().and_then(|query| query.run(table));
        let (source, query) = (row.place.source.clone(), written.text.clone());
        let rows = outcome.as_ref().map_or(0, |it| it.selected);
        run.record(Step::Compute { source, query, probability: written.probability, rows });
        let (Some(query), Some(outcome)) = (&written.query, outcome) else { continue };
        let is_whole_column =
            query.measure.is_by_row() && query.rank.is_none() && query.conditions.is_empty();
        if is_whole_column && outcome.items.len() > wording::MOST_ITEMS {
            continue;
        }

        let mut sentences = vec![sentence(run, table, query, &outcome, &written).await?];
        for (_, _, other) in tables.iter().filter(|it| it.0 >= *fit && !std::ptr::eq(&it.2, table))
        {
            let Some(query) = query.on(table, other) else { continue };
            if let Some(outcome) = query.run(other).filter(|it| it.selected > 0)
                && Some(wording::headline(other, &query, &outcome)) != sentences[0].value
            {
                sentences.push(sentence(run, other, &query, &outcome, &written).await?);
            }
        }
        let signals = signals(table, row, query, &outcome, &written, &conditions, question);
        let tuning = run.generator.tuning();
        let meanings = sentences.len();
        for sentence in &mut sentences {
            sentence.assess(tuning.calibration.table.as_ref(), signals.clone());
            if meanings == 1 {
                sentence.part = None;
            } else {
                // Only one of the tables can be the one that is meant.
                sentence.confidence /= meanings as f32;
                sentence.doubt();
            }
        }
        return Ok(Some(Findings { sentences, ..Findings::default() }));
    }
    Ok(None)
}

/// A row of each table, with how many words of the question its file's name has; the best first.
fn one_of_each_table(rows: Vec<Rc<Passage>>, question: &str) -> Vec<(usize, Rc<Passage>)> {
    let asked = words::telling(question);
    let mut tables: Vec<(usize, Rc<Passage>)> = Vec::new();
    for row in rows.into_iter().filter(|it| it.table.is_some()) {
        let is_known = |(_, it): &(usize, Rc<Passage>)| {
            it.table == row.table && it.place.is_in_same_document(&row.place)
        };
        if !tables.iter().any(is_known) {
            let names = words::telling(&format!("{} {}", row.place.source, row.caption()));
            let fit = asked.iter().filter(|word| has_like(&names, word)).count();
            tables.push((fit + if row.is_named { asked.len() } else { 0 }, row));
        }
    }
    tables.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
    tables
}

fn has_like(stems: &[String], word: &str) -> bool {
    let starts = |long: &str, short: &str| short.len() >= SHARED_START && long.starts_with(short);
    stems.iter().any(|it| it == word || starts(it, word) || starts(word, it))
}

/// Whether the question has a word of one of the table's columns or cells.
fn touches(table: &Table, conditions: &[Condition], question: &str) -> bool {
    let names = Vec::from_iter(table.columns.iter().flat_map(|it| words::telling(&it.name)));
    conditions.iter().any(|it| it.is_mentioned)
        || words::telling(question).iter().any(|it| has_like(&names, it))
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
    let mut text = wording::worded(table, query, outcome);
    if let Some(rival) =
        written.rival.filter(|_| written.query.as_ref().is_some_and(|it| std::ptr::eq(it, query)))
    {
        text += &format!("\nThe column {} may be meant instead.", table.columns[rival].name);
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
        ..Sentence::unchecked(text, None)
    })
}

/// A total is as sure as its query: how likely that was, and how much of the question it explains.
fn signals(
    table: &Table,
    row: &Passage,
    query: &Query,
    outcome: &Outcome,
    written: &WrittenQuery,
    conditions: &[Condition],
    question: &str,
) -> Signals {
    let explained =
        words::telling(&format!("{} {} {}", written.text, row.place.source, row.caption()));
    let is_explained = |word: &String| has_like(&explained, word);
    let is_ignored =
        |it: &&Condition| it.is_mentioned && !words::telling(&it.written).iter().all(is_explained);
    let asked = words::telling(question);
    let is_named =
        |at: usize| words::telling(&table.columns[at].name).iter().all(|it| has_like(&asked, it));
    let is_lookup = matches!(query.measure, Measure::Value(_)) && query.rank.is_none();
    Signals::from([
        ("query", log_odds(written.probability)),
        ("unexplained", asked.iter().filter(|it| !is_explained(it)).count() as f32),
        ("ignoredCell", f32::from(conditions.iter().any(|it| is_ignored(&it)))),
        ("columnNamed", f32::from(query.measure.column().is_none_or(is_named))),
        ("oneCell", f32::from(is_lookup && outcome.selected == 1)),
        ("count", f32::from(query.measure == Measure::Count)),
        ("noRows", f32::from(outcome.selected == 0)),
    ])
}

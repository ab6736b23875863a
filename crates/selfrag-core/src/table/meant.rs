//! Which tables a question may be about.

use std::{cmp::Reverse, rc::Rc};

use super::{
    conditions::{self, Condition},
    spelling::respelled,
};
use crate::{Generator, Order, Passage, Result, Retriever, Table, Values, run::Run, text, words};

const COMPARED_TABLES: usize = 6;
/// A reader does well on a few rows or on rows of words, and badly on many rows of figures.
const READABLE_ROWS: usize = 20;
const TERSE_WORDS: usize = 6;

pub(super) struct Meant {
    pub table: Table,
    /// The one that the search found.
    pub row: Rc<Passage>,
    /// As this table spells it.
    pub question: String,
    pub conditions: Vec<Condition>,
    /// How many of the question's words its file's name and headings have.
    pub named: usize,
    /// How many its columns and cells have.
    pub held: usize,
}

/// The tables of `rows`, the likeliest first.
pub(super) async fn tables(
    run: &Run<'_, impl Generator, impl Retriever>,
    rows: &[Rc<Passage>],
    question: &str,
) -> Result<Vec<Meant>> {
    let asked = words::telling(question);
    let count_in = |asked: &[String], text: &str| {
        let stems = words::telling(text);
        asked.iter().filter(|word| words::has_like(&stems, word)).count()
    };
    let mut firsts: Vec<(usize, &Rc<Passage>)> = Vec::new();
    for row in rows.iter().filter(|it| it.table.is_some()) {
        if !firsts.iter().any(|(_, known)| known.is_in_same_table(row)) {
            let named = count_in(&asked, &format!("{} {}", row.place.source, row.caption()));
            firsts.push((named + if row.is_named { asked.len() } else { 0 }, row));
        }
    }
    firsts.order_by_key(|(named, _)| Reverse(*named));

    let mut all = Vec::new();
    for (named, row) in firsts.into_iter().take(COMPARED_TABLES) {
        let Some(table) = run.retriever.table(row).await?.filter(|it| !it.rows.is_empty()) else {
            continue;
        };
        let file = row.place.source.rsplit('/').next().unwrap_or_default();
        let question = respelled(question, &table, run.generator);
        let conditions = conditions::candidates(&table, file, &question);
        let cells = conditions.iter().filter(|it| it.is_mentioned).map(|it| it.written.as_str());
        let texts = table.columns.iter().map(|it| it.name.as_str()).chain(cells);
        let held = count_in(&words::telling(&question), &Vec::from_iter(texts).join(" "));
        // "Orders" in a question names the column of that name as much as the file.
        let columns = Vec::from_iter(table.columns.iter().map(|it| words::telling(&it.name)));
        let is_column =
            |word: &&String| columns.iter().any(|it| it[..] == *std::slice::from_ref(*word));
        let named = named.saturating_sub(
            words::telling(file).iter().filter(is_column).filter(|it| asked.contains(it)).count(),
        );
        all.push(Meant { table, row: Rc::clone(row), question, conditions, named, held });
    }
    all.order_by_key(|it| Reverse(it.likeliness()));
    Ok(all)
}

impl Meant {
    /// A small table beside a large one often describes its columns, and so shares their words.
    pub fn likeliness(&self) -> usize {
        2 * self.named
            + self.held
            + 3 * usize::from(self.is_unreadable() && self.held + self.named > 0)
    }

    pub fn is_unreadable(&self) -> bool {
        let Table { columns, rows, .. } = &self.table;
        let figures = columns.iter().filter(|it| it.values != Values::Text).count();
        let is_terse = |cell: &String| text::count_words(cell) <= TERSE_WORDS;
        rows.len() > READABLE_ROWS
            && (figures > 1 || (figures == 1 && rows[0].cells.iter().all(is_terse)))
    }
}

impl Passage {
    /// Whether both are rows of one table, or both are prose of one document.
    pub fn is_in_same_table(&self, other: &Self) -> bool {
        self.table == other.table && self.place.is_in_same_document(&other.place)
    }
}

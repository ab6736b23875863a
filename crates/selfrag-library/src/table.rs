//! A table as it is stored: its columns with its document, and each row's cells with its passage.

use selfrag_core::Column;
use serde::{Deserialize, Serialize};

use crate::passages::Stored;

/// Embedding all of a longer table would take minutes, and its rows differ in names and numbers,
/// which keywords tell apart better.
const MAX_EMBEDDED_TABLE: usize = 200;
/// So many of its rows stand for it in a search by meaning.
const SAMPLED_ROWS: usize = 20;

/// One table of a document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Its caption, or its sheet's name.
    pub name: String,
    /// In order.
    pub columns: Vec<Column>,
}

/// One row of a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// An index into its document's tables.
    pub table: u32,
    /// One for each column. The later parts of a row that is cut have none.
    pub cells: Vec<String>,
}

impl Row {
    pub(crate) fn is_first(&self) -> bool {
        !self.cells.is_empty()
    }
}

/// For each of the passages of a document with so many `tables`: whether it never gets a vector.
pub(crate) fn keyword_only(passages: &[Stored], tables: usize) -> Vec<bool> {
    let mut counts = vec![0; tables];
    let mut number = |stored: &Stored| {
        let row = stored.row.as_ref()?;
        let count = counts.get_mut(row.table as usize)?;
        *count += usize::from(row.is_first());
        Some((row.table as usize, *count))
    };
    let numbers: Vec<_> = passages.iter().map(&mut number).collect();
    let is_past =
        |(table, row): (usize, _)| counts[table] > MAX_EMBEDDED_TABLE && row > SAMPLED_ROWS;
    numbers.into_iter().map(|it| it.is_some_and(is_past)).collect()
}

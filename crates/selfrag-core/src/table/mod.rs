//! Tables are computed: the model writes a query (`grammar.rs`), and code runs it (`query.rs`).

mod answering;
mod conditions;
mod fitness;
mod grammar;
mod meant;
mod odds;
mod query;
mod spelling;
mod wording;

use serde::{Deserialize, Serialize};

use crate::Passage;

pub(crate) use answering::compute;

/// A whole table.
#[derive(Debug, Clone, Default)]
pub struct Table {
    /// Its caption, or its sheet's name. It may be empty.
    pub name: String,
    /// In order.
    pub columns: Vec<Column>,
    /// In order.
    pub rows: Vec<Row>,
}

/// One row of a table.
#[derive(Debug, Clone)]
pub struct Row {
    /// One for each column, written as its [`Values`] say.
    pub cells: Vec<String>,
    /// What cites it.
    pub passage: Passage,
}

/// One column of a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its header.
    pub name: String,
    /// What its cells hold.
    pub values: Values,
    /// Of numbers: a currency, `%` or a measure.
    pub unit: Option<String>,
}

/// A column's type, which says how its cells are written. Any cell may be empty, or else text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Values {
    /// As the document has them.
    Text,
    /// With a decimal point, and no separators.
    Number,
    /// In ISO 8601.
    Date,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

//! A table as it is stored: its columns with its document, and each row's cells with its passage.

use serde::{Deserialize, Serialize};

/// One table of a document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Its caption, or its sheet's name.
    pub name: String,
    /// In order.
    pub columns: Vec<Column>,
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

/// A column's type, which says how [`Row::cells`] writes its values.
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

/// One row of a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// An index into its document's tables.
    pub table: u32,
    /// One for each column.
    pub cells: Vec<String>,
}

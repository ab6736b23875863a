//! What the pipeline cannot do itself: give permission, reach other sources, and run the models.

use selfrag_core::{Passage, Result};
use selfrag_library::{Filter, Table};
use serde::{Deserialize, Serialize};

/// One retrieval, as a policy and an audit log see it.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Lookup<'a> {
    /// What is wanted.
    pub kind: Kind,
    /// The query or the message. Of a lookup within one document, that document's id.
    pub text: &'a str,
    /// How many passages or documents, or with [`Kind::Around`] how many on each side.
    pub count: usize,
    /// Of a lookup within one document: the source that holds it.
    pub origin: &'a str,
    /// Of a lookup within one document: the offset that it starts from.
    pub start: usize,
    /// For [`Kind::Table`]: which of the document's.
    pub table: u32,
}

/// What a [`Lookup`] asks for. Each is named for its part of [`selfrag_core::Retriever`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Kind {
    #[default]
    Search,
    EachDocument,
    Fallback,
    Documents,
    Sections,
    Around,
    Table,
}

/// What a [`Lookup`] may read.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Permit {
    /// Which of the library's documents, if any.
    pub library: Option<Filter>,
    /// From each other source that was allowed and that answered.
    pub replies: Vec<Reply>,
}

/// What another source found.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// The source's name. The caller's own text has none, and is taken as it is.
    pub origin: String,
    /// Without `vectors`, the results of a search are texts of any length.
    pub passages: Vec<Passage>,
    /// End to end, from a source whose passages selfrag cut and embedded.
    pub vectors: Vec<f32>,
    /// For [`Kind::Documents`]: how many it holds.
    pub count: usize,
    /// For [`Kind::Table`], unless it keeps no such table. `passages` are then its rows.
    pub table: Option<Table>,
    /// Those of each row.
    pub cells: Vec<Vec<String>>,
}

/// The platform around a [`Pipeline`](crate::Pipeline).
pub trait Host {
    /// Rules on `lookup` and records the ruling. Only then does it ask the other sources.
    async fn permit(&self, lookup: Lookup<'_>) -> Result<Permit>;

    /// Records what a lookup of `text` found, before any model reads it. `rows` counts a table's.
    async fn record(&self, text: &str, found: &[Passage], rows: Option<usize>) -> Result<()>;

    /// A query's vector, which it may have ready.
    async fn embed_query(&self, query: &str) -> Result<Vec<f32>>;

    /// The vectors of passages, end to end.
    async fn embed_passages(&self, texts: Vec<String>) -> Result<Vec<f32>>;

    /// The cross-encoder's log-odds that `passage` answers `query`.
    async fn cross_encode(&self, query: &str, passage: &str) -> Result<f32>;
}

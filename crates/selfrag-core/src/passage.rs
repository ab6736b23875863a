use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Where a piece of text stands.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct Place {
    /// The document's id.
    pub document: String,
    /// The document's name, path or URL.
    pub source: String,
    /// The document's title.
    pub title: String,
    /// The headings above the text, outermost first, joined by ` > `.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub heading: String,
    /// The number of the clause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clause: Option<String>,
    /// The page, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// The fragment that leads there in an HTML page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<String>,
    /// It was recognised in a picture of the page, and so may be misread.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(type = "true", optional))]
    pub ocr: bool,
    /// Where it starts in the document's extracted text, in UTF-16 code units.
    pub start: usize,
    /// Where it ends, likewise.
    pub end: usize,
    /// What vouches for it.
    #[serde(flatten)]
    pub provenance: Provenance,
}

/// Where a passage came from, and in which state. The loop only passes it on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Provenance {
    /// The name of the source that gave it, or `library`. Text that the caller gave has none.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub origin: String,
    /// Whose it is.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub domain: String,
    /// The SHA-256 of the document's file, or what its source calls its version.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub version: String,
    /// The SHA-256 of the passage's text.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub hash: String,
}

/// A stretch of a document, short enough to read in one pass.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Passage {
    /// Where it stands.
    #[serde(flatten)]
    pub place: Place,
    /// Its characters.
    pub text: String,
    /// The byte at which each sentence, row or list item ends. If empty, sentences are found.
    pub breaks: Vec<usize>,
    /// The parts of it that are not prose.
    pub stretches: Vec<Stretch>,
    /// If it is a row of a table that can be computed over: which of its document's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<u32>,
    /// The date in its document's front matter, as it is written there.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub day: String,
    /// That front matter has a title too, as a site's pages have.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_be_page: bool,
    /// How well it matched the query.
    pub score: f32,
    /// What its place in the search was made of.
    pub ranking: Ranking,
    /// The query names its file, day, clause or version, which puts it ahead of better matches.
    pub is_named: bool,
    /// Another part of the message names it, which puts it ahead of matches that are as good.
    #[serde(skip)]
    pub is_preferred: bool,
    /// What the query calls it, where its title and headings do not say so.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub known_as: String,
}

/// Why a passage stands where it does in a search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct Ranking {
    /// Between its vector and the query's, if both have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cosine: Option<f32>,
    /// What its BM25 adds to that, to make its score.
    pub keywords: f32,
    /// The cross-encoder's log-odds that it answers, which order the close matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reranker: Option<f32>,
}

/// A list, a code block or a table's row within a passage.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// Which of them it is.
    pub form: Form,
    /// Its bytes.
    pub range: Range<usize>,
}

/// What a [`Stretch`] is. A list has one item a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Form {
    List,
    Code,
    Row,
}

impl Stretch {
    pub(crate) fn overlaps(&self, other: &Range<usize>) -> bool {
        self.range.start < other.end && other.start < self.range.end
    }
}

impl Passage {
    pub(crate) fn is_row(&self) -> bool {
        self.stretches.iter().any(|stretch| stretch.form == Form::Row)
    }

    pub(crate) fn is_at(&self, place: &Place, text: &str) -> bool {
        self.place == *place && self.text == text
    }

    /// The caption and the text, as search reads them.
    pub fn captioned(&self) -> String {
        format!("{}\n{}", self.caption(), self.text)
    }

    /// The title and headings, as the models read them above the text.
    pub fn caption(&self) -> String {
        let Place { title, heading, .. } = &self.place;
        let parts = [&self.known_as, title, heading].into_iter().filter(|part| !part.is_empty());
        parts.map(String::as_str).collect::<Vec<_>>().join(" > ")
    }
}

impl Place {
    /// Two sources may each have a document of one id.
    pub(crate) fn is_in_same_document(&self, other: &Self) -> bool {
        (&self.document, &self.provenance.origin) == (&other.document, &other.provenance.origin)
    }
}

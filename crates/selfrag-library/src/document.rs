use serde::{Deserialize, Serialize};

use crate::{Row, Table};

/// What is known of a document besides its text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    /// Adding another with this id replaces it.
    pub id: String,
    /// Its name, path or URL.
    pub source: String,
    /// Read above each of its passages.
    pub title: String,
    /// Whose it is.
    pub domain: String,
    /// The caller's own data, as JSON.
    pub metadata: String,
    /// What a filter can ask of the metadata.
    pub labels: Vec<String>,
    /// Tells whether the file has changed.
    pub hash: String,
    /// The version of the importer that read it.
    pub importer: u32,
    /// A digest of the path that it was added from, which tells two files of one name apart.
    pub location: String,
    /// What the importer could not read of it.
    pub unread: Vec<Unread>,
    /// The tables that its rows belong to.
    pub tables: Vec<Table>,
    /// The date in its front matter, as it is written there.
    pub day: String,
    /// Its front matter has a title too, as a site's pages have.
    pub may_be_page: bool,
}

impl Document {
    /// The same for two documents that were read alike from the same bytes.
    pub(crate) fn edition(&self) -> String {
        format!("{} {}", self.hash, self.importer)
    }
}

/// A page, sheet or attachment that is not in the library.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Unread {
    pub part: String,
    pub reason: String,
}

/// Which documents a search may see. It applies before anything is ranked or counted.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// One of these ids.
    pub documents: Option<Vec<String>>,
    /// One of these domains.
    pub domains: Option<Vec<String>>,
    /// A label from each of these lists.
    pub labels: Vec<Vec<String>>,
    /// None of these labels.
    pub barred: Vec<String>,
}

impl Filter {
    pub(crate) fn is_open(&self) -> bool {
        self.documents.is_none()
            && self.domains.is_none()
            && self.labels.is_empty()
            && self.barred.is_empty()
    }

    /// Whether the caller may read it at all.
    pub(crate) fn permits(&self, document: &Document) -> bool {
        self.domains.as_ref().is_none_or(|domains| domains.contains(&document.domain))
            && !self.barred.iter().any(|label| document.labels.contains(label))
    }

    pub(crate) fn admits(&self, document: &Document) -> bool {
        self.documents.as_ref().is_none_or(|ids| ids.contains(&document.id))
            && self.permits(document)
            && self.labels.iter().all(|any| any.iter().any(|label| document.labels.contains(label)))
    }
}

/// One unit of a document, as an importer gives it.
#[derive(Debug, Clone, Default, Deserialize)]
#[allow(missing_docs)]
pub struct Block {
    pub kind: Kind,
    pub text: String,
    /// Of a heading: 1 is outermost.
    pub level: Option<u32>,
    pub clause: Option<String>,
    pub page: Option<u32>,
    pub anchor: Option<String>,
    /// It was recognised in a picture.
    pub ocr: Option<bool>,
    /// Of a row: its cells. Of one that is cut into several blocks, only the first has any.
    pub row: Option<Row>,
}

/// What a block is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Kind {
    Heading,
    #[default]
    Paragraph,
    List,
    Code,
    Row,
}

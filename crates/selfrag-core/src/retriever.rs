use crate::{Passage, Place, Result, Table};

/// What to look for.
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    /// The files, days, clauses and versions that it names are respected.
    pub query: &'a str,
    /// What was asked. What that names for this part of it holds too.
    pub message: &'a str,
    /// The query follows an earlier answer, which may lead out of what the message names.
    pub is_hop: bool,
    /// How many passages to give, or with [`Reach::EachDocument`] how many documents.
    pub count: usize,
    /// Where to look.
    pub reach: Reach,
}

/// Where a search looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// For the best passages, best first.
    Best,
    /// For the two best of each document in scope, side by side, with the best document first.
    EachDocument,
    /// In the sources that are kept for when no other answers.
    Fallback,
}

/// The documents that a message may mean.
#[derive(Debug, Clone, Default)]
pub struct Documents {
    /// The message names them, by file, folder or day. If not, they are all that may be read.
    pub are_named: bool,
    /// How many there are.
    pub count: usize,
    /// The first passage of each, up to the number that was asked for.
    pub openings: Vec<Passage>,
}

/// All that the loop asks of the documents.
pub trait Retriever {
    /// `question` in the documents' own words, as the searches and the model then get it.
    async fn restate(&self, question: &str) -> Result<String> {
        Ok(question.to_owned())
    }

    /// The passages that match.
    async fn retrieve(&self, search: Search<'_>) -> Result<Vec<Passage>>;

    /// If `query` has only names that `message` gives for other parts: its own part, as it was typed.
    fn without_borrowed_names<'a>(&self, _query: &str, _message: &'a str) -> Option<&'a str> {
        None
    }

    /// The log-odds that `passage` answers `query`, by the retriever's finest measure.
    async fn match_of(&self, _query: &str, passage: &Passage) -> Result<f32> {
        Ok(passage.score)
    }

    /// Up to `count` of the documents that `message` may mean.
    async fn documents(&self, message: &str, count: usize) -> Result<Documents>;

    /// The first passage of each main section of a document, in order, up to `count`. A document
    /// with no headings is cut into even parts.
    async fn sections(&self, document: &Place, count: usize) -> Result<Vec<Passage>>;

    /// The passage at `place`, with up to `reach` on each side of it, in order.
    async fn around(&self, place: &Place, reach: usize) -> Result<Vec<Passage>>;

    /// The whole table of which `row` is one row, if its source keeps it.
    async fn table(&self, row: &Passage) -> Result<Option<Table>>;

    /// Whether [`Reach::Fallback`] reaches any source.
    fn has_fallback(&self) -> bool {
        false
    }

    /// Whether some passages can only be found by keyword so far.
    async fn is_unfinished(&self) -> Result<bool> {
        Ok(false)
    }
}

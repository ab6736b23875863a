//! The files, folders, dates, clauses and versions that a message speaks of.

use selfrag_core::dates::{self, Date, Precision};

use crate::{
    labels::{self, Series},
    names,
};

/// Any more are not looked up.
pub(crate) const MAX_REFERENCES: usize = 8;
const DOCUMENT_EXTENSIONS: &str = "csv doc docx eml epub htm html jpeg jpg markdown mbox md mdx msg ods odt pdf png ppt pptx rtf tsv txt xls xlsx zip";
/// After these, a file is where to look. "Can I upload resume.pdf?" names no document.
const LEADS_TO_SOURCE: &str =
    "about and compare did do document does file from in is of per summarise summarize to under";
/// After these, a date or a version is a bound, and what is asked for lies elsewhere.
const LEADS_TO_BOUND: &str =
    "after before between by following preceding since than through till until";
/// Elsewhere "April" may be a person.
const LEADS_TO_MONTH: &str = "during in last the this";
const CLAUSE_WORDS: &str = "article clause paragraph requirement rule section";
const ARTICLES: &str = "my our the version";

pub(crate) struct Reference<'a> {
    pub written: &'a str,
    pub target: Target,
}

impl Reference<'_> {
    /// Where it starts in the message that it was found in.
    pub fn start_in(&self, message: &str) -> usize {
        self.written.as_ptr().addr() - message.as_ptr().addr()
    }
}

pub(crate) enum Target {
    File {
        /// The message as far as the name's end, in comparable form, since a name may hold spaces.
        ending: String,
        /// Its extension is one that a library's documents have.
        is_document: bool,
        /// It stands where a source would.
        is_placed: bool,
    },
    /// In comparable form.
    Folder(String),
    Date(Vec<Date>),
    Number(Series, String),
}

pub(crate) fn find(message: &str) -> Vec<Reference<'_>> {
    let words: Vec<_> = words(message).collect();
    let mut references = Vec::new();
    let mut files = Vec::new();
    for (index, &(start, word)) in words.iter().enumerate() {
        let (before, end) = (&message[..start], start + word.len());
        let previous = index.checked_sub(1).map_or((start, ""), |index| words[index]);
        let lowered = word.to_lowercase();
        let mut refer =
            |start, target| references.push(Reference { written: &message[start..end], target });
        let stem = names::without_extension(&lowered);
        if stem.len() < lowered.len() {
            let is_placed = before.trim().is_empty()
                || leads(before, LEADS_TO_SOURCE)
                || previous.1.starts_with(char::is_uppercase);
            let is_document = is_among(&lowered[stem.len() + 1..], DOCUMENT_EXTENSIONS);
            refer(
                start,
                Target::File { ending: names::comparable(&message[..end]), is_document, is_placed },
            );
            files.push(start..end);
        } else if let Some(folder) = word.strip_suffix('/') {
            refer(start, Target::Folder(names::comparable(folder)));
        } else if lowered == "folder" {
            refer(previous.0, Target::Folder(names::comparable(previous.1)));
        } else if is_among(previous.1, CLAUSE_WORDS) || before.trim_end().ends_with('§') {
            let label = labels::clause_label(word.split('(').next().unwrap_or(word));
            if label.ends_with(|c: char| c.is_ascii_digit()) {
                let start = if is_among(previous.1, CLAUSE_WORDS) { previous.0 } else { start };
                refer(start, Target::Number(Series::Clause, label));
            }
        } else if lowered.starts_with('v') || is_among(previous.1, "version release") {
            let number =
                labels::dotted(lowered.trim_start_matches('v')).filter(|_| !sets_bound(before));
            if let Some(number) = number {
                refer(start, Target::Number(Series::Version, number.into()));
            }
        }
    }
    let mut dates = dates::find(message);
    dates.retain(|date| !files.iter().any(|file| file.contains(&date.range.start)));
    if !dates.iter().any(|date| sets_bound(&message[..date.range.start])) {
        for dates::Written { range, readings } in dates {
            let is_bare_month =
                readings[0].precision() == Precision::Month && readings[0].year == 0;
            let previous = self::words(&message[..range.start]).last();
            if !is_bare_month || previous.is_some_and(|(_, word)| is_among(word, LEADS_TO_MONTH)) {
                references
                    .push(Reference { written: &message[range], target: Target::Date(readings) });
            }
        }
    }
    references.truncate(MAX_REFERENCES);
    references
}

/// What stands between spaces, without the punctuation around it, and where it starts.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text.split(|c: char| c.is_whitespace() || c == ',');
    let words = pieces.map(|piece| {
        let word = piece.trim_matches(|c: char| !c.is_alphanumeric() && c != '/');
        word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word)
    });
    words
        .filter(|word| !word.is_empty())
        .map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether a date after `text` is a time, as in "in March", and not part of a name, as in "the March bill".
pub(crate) fn tells_when(text: &str) -> bool {
    words(text).last().is_some_and(|(_, word)| is_among(word, "during in on"))
}

fn without_articles(text: &str) -> impl Iterator<Item = &str> {
    words(text).map(|(_, word)| word).filter(|it| !is_among(it, ARTICLES))
}

/// Whether `text` ends in one of `list`, but for an article.
fn leads(text: &str, list: &str) -> bool {
    without_articles(text).last().is_some_and(|it| is_among(it, list))
}

/// "To" ends a range, and not in "came to the March 16 meeting".
fn sets_bound(text: &str) -> bool {
    let opens_range =
        |word: &str| is_among(word, "up prior from") || word.contains(|c: char| c.is_ascii_digit());
    leads(text, LEADS_TO_BOUND) || (leads(text, "to") && without_articles(text).any(opens_range))
}

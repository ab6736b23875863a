//! Terms that say which day, clause or version a passage stands under, and which dates it mentions.

use selfrag_core::Place;

use selfrag_core::dates::{self, Date, Precision};

use crate::terms::{self, Term};

/// What a document's sections may be told apart by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Series {
    Day,
    Clause,
    Version,
}

impl Series {
    const ALL: [Self; 3] = [Self::Day, Self::Clause, Self::Version];

    fn term(self, relation: &str, label: &str) -> Term {
        terms::hash(&[["#day", "#clause", "#version"][self as usize], relation, label])
    }

    /// Held by each labelled passage of a document that has several such labels.
    pub fn member(self) -> Term {
        self.term("", "")
    }

    /// Held by the passages with just this label.
    pub fn exactly(self, label: &str) -> Term {
        self.term("=", label)
    }

    /// Held by those with this label or one below it, as 18.1 is below 18.
    pub fn within(self, label: &str) -> Term {
        self.term("<", label)
    }
}

/// Labels the passages of one document.
#[derive(Default)]
pub(crate) struct Labeller {
    /// For each series: the passages that have a label of it, each with its labels.
    labelled: [Vec<(u32, Vec<String>)>; 3],
}

impl Labeller {
    pub fn label(&mut self, passage: u32, place: &Place, text: &str, terms: &mut Vec<Term>) {
        for date in readings(text).filter(|date| date.precision() > Precision::Year) {
            let labels = [date, Date { day: 0, ..date }].into_iter().flat_map(written_labels);
            terms.extend(labels.map(|label| mention(&label)));
        }
        let days = readings(&place.heading).filter(|date| date.precision() == Precision::Day);
        let clause = place.clause.iter().map(|clause| clause_label(clause));
        let labels =
            [days.flat_map(written_labels).collect(), clause.collect(), versions(&place.heading)];
        for (series, labels) in Series::ALL.into_iter().zip(labels).filter(|(_, it)| !it.is_empty())
        {
            for label in &labels {
                terms.extend(above(label).chain([label.as_str()]).map(|it| series.within(it)));
                terms.push(series.exactly(label));
            }
            self.labelled[series as usize].push((passage, labels));
        }
    }

    /// The occurrences of [`Series::member`].
    pub fn series(&self) -> impl Iterator<Item = (Term, u32)> {
        let all = Series::ALL.into_iter().zip(&self.labelled);
        let varied = all.filter(|(_, passages)| passages.iter().any(|it| it.1 != passages[0].1));
        varied.flat_map(|(series, passages)| passages.iter().map(move |it| (series.member(), it.0)))
    }
}

fn readings(text: &str) -> impl Iterator<Item = Date> {
    dates::find(text).into_iter().flat_map(|written| written.readings)
}

/// A date is found as it is written, and by a query that gives no year.
fn written_labels(Date { year, month, day }: Date) -> [String; 2] {
    [format!("{year}-{month}-{day}"), format!("*-{month}-{day}")]
}

/// The labels that agree with a query's date.
pub(crate) fn sought_labels(Date { year, month, day }: Date) -> Vec<String> {
    let years = if year == 0 { vec!["*".into()] } else { vec![year.to_string(), "0".into()] };
    years.iter().map(|year| format!("{year}-{month}-{day}")).collect()
}

fn mention(label: &str) -> Term {
    terms::hash(&["@", label])
}

/// The terms by which a passage may mention a query's date.
pub(crate) fn mentions(date: Date) -> Vec<Term> {
    let mut terms: Vec<_> = sought_labels(date).iter().map(|label| mention(label)).collect();
    match date.precision() {
        Precision::Year => terms.push(terms::stem(&date.year.to_string())),
        Precision::Month => terms.push(terms::stem(dates::MONTHS[date.month as usize - 1])),
        Precision::Day => {}
    }
    terms
}

/// For each day in a query, the terms that mention it.
pub(crate) fn days_sought(query: &str) -> Vec<Vec<Term>> {
    let days =
        dates::find(query).into_iter().filter(|it| it.readings[0].precision() == Precision::Day);
    days.map(|written| written.readings.into_iter().flat_map(mentions).collect()).collect()
}

/// "18" and "18.1", for "18.1.2".
pub(crate) fn above(label: &str) -> impl Iterator<Item = &str> {
    label.match_indices('.').map(|(at, _)| &label[..at])
}

pub(crate) fn clause_label(clause: &str) -> String {
    clause.to_lowercase().trim_start_matches('v').trim_matches('.').into()
}

/// The numbers of "v2.23", "version 2.23" and "2.23.1" in a heading or a file's name.
pub(crate) fn versions(text: &str) -> Vec<String> {
    let lowered = text.to_lowercase();
    let words: Vec<_> = lowered.split(|c: char| !c.is_alphanumeric() && c != '.').collect();
    let version = |(index, word): (usize, &&str)| {
        let number = dotted(word.strip_prefix('v').unwrap_or(word))?;
        let is_announced =
            words[..index].last().is_some_and(|it| matches!(*it, "version" | "release"));
        (is_announced || word.starts_with('v') || above(number).count() == 2)
            .then(|| number.to_owned())
    };
    words.iter().enumerate().filter_map(version).collect()
}

/// The number with a dot in it that `word` starts with.
pub(crate) fn dotted(word: &str) -> Option<&str> {
    let number =
        word.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.trim_end_matches('.');
    (number.contains('.') && !number.starts_with('.')).then_some(number)
}

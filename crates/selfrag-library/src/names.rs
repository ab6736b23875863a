//! What a document's file name, folders, title and front matter say of it. None of this is stored.

use selfrag_core::{
    Order,
    dates::{self, Date, Precision},
};

use crate::{
    Document, labels,
    postings::Postings,
    terms::{self, Term},
};

#[derive(Debug)]
pub(crate) struct Names {
    /// For each record.
    pub each: Vec<Name>,
    postings: Postings,
}

#[derive(Debug)]
pub(crate) struct Name {
    /// Its folders and file, as they are written. A URL's site is left out.
    pub path: String,
    /// The path as [`comparable`] gives it.
    pub comparable: String,
    /// Those of the path's words, in order.
    pub terms: Vec<Term>,
    /// The most precise that the path and the title give.
    pub dates: Vec<Date>,
    pub versions: Vec<String>,
    /// Shared by files that differ in their date or version: a folder's days, or a name's numbers.
    pub series: Term,
    /// It has no name but its date, as in a diary.
    pub is_only_dated: bool,
    /// The day of its front matter, if its path and title give none.
    pub stated: Vec<Date>,
    /// The series of its folder's days.
    pub diary: Term,
    /// If it may be a site's page: shared by those of its folder with its title, but for numbers.
    pub page: Option<Term>,
}

impl Names {
    pub fn of<'a>(documents: impl Iterator<Item = &'a Document>) -> Self {
        let each: Vec<Name> = documents.map(Name::of).collect();
        let terms =
            (0..).zip(&each).flat_map(|(at, name)| name.terms.iter().map(move |&it| (it, at)));
        Self { postings: Postings::new(terms.collect()), each }
    }

    /// The records whose path holds `term`.
    pub fn holders(&self, term: Term) -> impl Iterator<Item = usize> {
        self.postings.of(term).map(|posting| posting.passage as usize)
    }
}

impl Name {
    fn of(Document { source, title, day, may_be_page, .. }: &Document) -> Self {
        let path = match source.split_once("://") {
            Some((_, url)) => {
                let path = url.split(['?', '#']).next().and_then(|it| it.split_once('/'));
                percent_encoding::percent_decode_str(path.map_or("", |it| it.1))
                    .decode_utf8_lossy()
                    .into()
            }
            None => source.replace('\\', "/"),
        };
        let bare = without_extension(&path);
        let written = dates::find(bare);
        let (mut undated, mut worded) = (bare.to_owned(), bare.to_owned());
        for dates::Written { range, readings } in written.iter().rev() {
            undated.replace_range(range.clone(), "");
            if readings[0].precision() > Precision::Year {
                worded.replace_range(range.clone(), " ");
            }
        }
        undated.retain(|c| c.is_alphabetic() || c == '/');
        let (folder, file) = undated.rsplit_once('/').unwrap_or(("", &undated));
        let all = written.into_iter().chain(dates::find(title)).flat_map(|it| it.readings);
        let dates = most_precise(all.collect());
        let is_daily = dates.first().is_some_and(|date| date.precision() == Precision::Day);
        let stated = dates::find(day).into_iter().next().filter(|_| !is_daily);
        let mut stated = stated.map_or(Vec::new(), |it| it.readings);
        stated.retain(|date| date.precision() == Precision::Day);
        let mut subject = title.clone();
        subject.retain(char::is_alphabetic);
        let diary = terms::hash(&[folder, "/"]);
        Self {
            comparable: comparable(&path),
            terms: terms_of(&worded),
            versions: labels::versions(&format!("{bare} {title}")),
            series: if is_daily { diary } else { terms::hash(&[folder, "/", file]) },
            is_only_dated: is_daily && file.is_empty(),
            page: may_be_page.then(|| terms::hash(&[folder, "/", &subject])),
            stated,
            diary,
            dates,
            path,
        }
    }
}

/// In "2024/March 5.md" the folder gives the year.
fn most_precise(mut dates: Vec<Date>) -> Vec<Date> {
    let year = dates.iter().map(|date| date.year).find(|&year| year > 0).unwrap_or(0);
    let finest = dates.iter().map(|date| date.precision()).max();
    dates.retain(|date| Some(date.precision()) == finest);
    dates.iter_mut().filter(|date| date.year == 0).for_each(|date| date.year = year);
    dates
}

/// Case, accents and the marks between words do not tell two names apart.
pub(crate) fn comparable(text: &str) -> String {
    terms::fold(text).replace(['_', '-'], " ").replace('\\', "/")
}

pub(crate) fn without_extension(path: &str) -> &str {
    let is_extension = |it: &str| {
        it.len() <= 8
            && it.starts_with(char::is_alphabetic)
            && it.chars().all(|c| c.is_ascii_alphanumeric())
    };
    path.rsplit_once('.')
        .filter(|(stem, it)| !stem.is_empty() && is_extension(it))
        .map_or(path, |it| it.0)
}

/// The terms of a path's or a query's words, in order. Here "US" and "IT" are words too.
pub(crate) fn terms_of(text: &str) -> Vec<Term> {
    let spaced = text.replace(['_', '.'], " ");
    let mut terms = Vec::new();
    for word in terms::words(&spaced) {
        word.terms(None, &mut terms);
        terms.extend(word.as_abbreviation().filter(|_| word.is_stop()));
    }
    terms.order_by(Ord::cmp);
    terms.dedup();
    terms
}

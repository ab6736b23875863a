//! What a sentence is dropped for whatever the model thinks of it. The trace names each rule.

use std::collections::HashSet;

use crate::{Dropped, Form, Passage, beam::Hypothesis, run::Asked, text};

const INTRODUCING: [&str; 3] = ["following", "follows", "these"];
/// No sentence uses its words more often than this, on average.
const MOST_REPEATS: usize = 4;

/// `is_lenient` lets a number through that no source has.
pub(crate) fn broken_by(
    said: &str,
    passage: &Passage,
    question: &str,
    before: &Hypothesis,
    is_lenient: bool,
) -> Option<Dropped> {
    if before.says(said) || goes_in_circles(said, passage) {
        Some(Dropped::Repeated)
    } else if says_nothing(said, passage, question) {
        Some(Dropped::SaysNothing)
    } else {
        let sources = [&passage.captioned(), question, &before.text()];
        (!is_lenient && invents_number(said, &sources)).then_some(Dropped::NumberNotInSource)
    }
}

/// Greedy writing can get stuck on a phrase until its budget runs out.
fn goes_in_circles(said: &str, passage: &Passage) -> bool {
    let words = Vec::from_iter(text::words(said));
    words.len() > MOST_REPEATS * HashSet::<&String>::from_iter(&words).len()
        && !text::spaced(&passage.text).contains(&text::spaced(said))
}

/// `said` without the yes or no that it opens with, if neither was `asked` for.
pub(crate) fn without_stray_verdict(said: &str, asked: Asked<'_>) -> Option<String> {
    let rest = said.strip_prefix("Yes, ").or(said.strip_prefix("No, "));
    rest.filter(|_| !asked.takes_yes_or_no()).map(String::from)
}

pub(crate) fn is_introduction(said: &str) -> bool {
    said.ends_with(':') || text::words(said).last().is_some_and(|it| INTRODUCING.contains(&&*it))
}

/// Whether `said` is the question over again, a heading, or an introduction to nothing.
fn says_nothing(said: &str, passage: &Passage, question: &str) -> bool {
    let asked: Vec<String> = text::words(question).collect();
    let asks = |words: &[&str]| asked.iter().any(|it| words.contains(&it.as_str()));
    // A choice is answered with one of its own words, and a name may well be a heading.
    let is_echo = text::words(said).next().is_some()
        && text::words(said).all(|it| asked.contains(&it))
        && text::yes_or_no(said).is_none()
        && !asks(&["or", "vs", "versus", "which"]);
    let is_heading = asks(&["how", "why"])
        && passage.caption().split(" > ").any(|it| text::words(it).eq(text::words(said)));
    let has_items = passage.stretches.iter().any(|it| it.form != Form::Row);
    (is_introduction(said) && !has_items) || is_echo || is_heading
}

/// Whether `sentence` writes a number that none of `sources` does. "One" and "two" are often no figures.
pub(crate) fn invents_number(sentence: &str, sources: &[&str]) -> bool {
    let written = |source: &str| {
        text::numbers(source).chain(text::spelled_numbers(source)).collect::<Vec<_>>()
    };
    let known: HashSet<String> = sources.iter().flat_map(|source| written(source)).collect();
    let spelled = text::spelled_numbers(sentence).into_iter().filter(|it| it != "1" && it != "2");
    text::numbers(sentence).chain(spelled).any(|number| !known.contains(&number))
}

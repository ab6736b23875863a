//! What a word that no passage holds may have been meant as.

use std::{cmp::Reverse, ops::RangeInclusive};

use selfrag_core::Order;

use crate::{
    terms::{self, Term},
    view::View,
};

/// A shorter word is one slip from too many others.
const MENDABLE_LETTERS: RangeInclusive<usize> = 4..=terms::LONGEST_WORD;
const FEWEST_TYPED_LETTERS: usize = 2;
const MAX_COMPLETIONS: usize = 16;
/// What the stemmer takes off, and so no stem starts with a word that stops within one of them.
const ENDINGS: [&str; 20] = [
    "able", "al", "ance", "ant", "ate", "ation", "ed", "ence", "ent", "er", "ful", "ible", "ing",
    "ion", "ity", "ive", "ly", "ment", "ness", "ous",
];

/// The commonest term that is one slip away.
pub(crate) fn mend(views: &[View], folded: &str) -> Option<Term> {
    let is_letters = folded.bytes().all(|letter| letter.is_ascii_lowercase());
    if !is_letters || !MENDABLE_LETTERS.contains(&folded.len()) {
        return None;
    }
    commonest(views, slips(folded).iter().map(|slip| terms::stem(slip)), 1).pop()
}

/// The commonest terms of the words that start with `typed`.
pub(crate) fn complete(views: &[View], typed: &str) -> Vec<Term> {
    if typed.chars().count() < FEWEST_TYPED_LETTERS {
        return Vec::new();
    }
    let stems = views.iter().flat_map(|view| view.segment.stems.lines());
    let longer = stems.filter(|stem| stem.starts_with(typed)).map(|stem| terms::hash(&[stem]));
    let cuts = ENDINGS.iter().flat_map(|ending| (1..ending.len()).map(|at| ending.split_at(at)));
    let begun = cuts.filter(|(head, _)| typed.ends_with(head));
    let ended = begun.map(|(_, rest)| terms::stem(&format!("{typed}{rest}")));
    commonest(views, longer.chain(ended), MAX_COMPLETIONS)
}

/// "xr200" may be written "xr 200".
pub(crate) fn split(folded: &str) -> Vec<Term> {
    if !folded.bytes().all(|letter| letter.is_ascii_alphanumeric()) {
        return Vec::new();
    }
    let runs = folded.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let parts = runs.filter(|run| (2..folded.len()).contains(&run.len()));
    parts.map(|part| terms::stem(&String::from_utf8_lossy(part))).collect()
}

fn commonest(views: &[View], terms: impl Iterator<Item = Term>, count: usize) -> Vec<Term> {
    let mut terms: Vec<Term> = terms.collect();
    terms.order_by(Ord::cmp);
    terms.dedup();
    let holders = |term| views.iter().map(|view| view.postings(term).count()).sum::<usize>();
    let counted = terms.into_iter().map(|term| (holders(term), term));
    let mut held: Vec<_> = counted.filter(|&(holders, _)| holders > 0).collect();
    held.order_by_key(|&counted| Reverse(counted));
    held.into_iter().take(count).map(|(_, term)| term).collect()
}

/// Every spelling that is one slip away: a letter dropped, added or changed, or two swapped.
fn slips(word: &str) -> Vec<String> {
    let mut slips = Vec::new();
    for at in 0..=word.len() {
        let (head, tail) = word.split_at(at);
        let rest = tail.get(1..);
        slips.extend(rest.map(|rest| format!("{head}{rest}")));
        slips.extend(tail.get(2..).map(|rest| [head, &tail[1..2], &tail[..1], rest].concat()));
        for letter in 'a'..='z' {
            slips.extend(
                [Some(tail), rest].iter().flatten().map(|it| format!("{head}{letter}{it}")),
            );
        }
    }
    slips
}

//! The terms of the keyword index. They are stored as hashes, so how they are made is part of the
//! format.

use std::hash::Hasher;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization_alignments::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

pub(crate) type Term = u64;

/// In order, for a binary search.
const STOP_WORDS: [&str; 66] = [
    "a", "about", "am", "an", "and", "any", "are", "as", "at", "be", "been", "but", "by", "can",
    "could", "did", "do", "does", "for", "from", "had", "has", "have", "he", "her", "his", "how",
    "i", "if", "in", "into", "is", "it", "its", "me", "my", "of", "on", "or", "our", "she",
    "should", "so", "that", "the", "their", "there", "these", "they", "this", "to", "us", "was",
    "we", "were", "what", "when", "where", "which", "who", "why", "will", "with", "would", "you",
    "your",
];
const ABBREVIATION_LETTERS: std::ops::RangeInclusive<usize> = 2..=6;

/// A word of a text.
pub(crate) struct Word<'a> {
    pub written: &'a str,
    /// In lower case, without accents.
    pub folded: String,
    /// Nothing stands between it and the word before.
    is_joined: bool,
    /// Punctuation stands between them.
    is_set_off: bool,
}

pub(crate) fn words(text: &str) -> Vec<Word<'_>> {
    let mut end = 0;
    let word = |(start, written): (usize, _)| {
        let written: &str = written;
        let gap = &text[std::mem::replace(&mut end, start + written.len())..start];
        let is_set_off = !matches!(gap, " " | "-");
        Word { written, folded: fold(written), is_joined: gap.is_empty(), is_set_off }
    };
    text.unicode_word_indices().map(word).collect()
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let letters = word.nfkd().map(|(letter, _)| if letter == '’' { '\'' } else { letter });
    let bare = letters.filter(|letter| !('\u{300}'..='\u{36f}').contains(letter));
    bare.flat_map(char::to_lowercase).collect()
}

fn hash(parts: &[&str]) -> Term {
    let mut hasher = fnv::FnvHasher::default();
    parts.iter().for_each(|part| hasher.write(part.as_bytes()));
    hasher.finish()
}

pub(crate) fn stem(folded: &str) -> Term {
    hash(&[&Stemmer::create(Algorithm::English).stem(folded)])
}

/// What "PTO" and "Paid Time Off" have in common.
pub(crate) fn abbreviation(folded: &str) -> Option<Term> {
    let is_letters = folded.bytes().all(|letter| letter.is_ascii_lowercase());
    (is_letters && ABBREVIATION_LETTERS.contains(&folded.len())).then(|| hash(&["^", folded]))
}

pub(crate) fn initials<'a>(words: impl IntoIterator<Item = &'a Word<'a>>) -> Option<Term> {
    let telling = words.into_iter().filter(|word| !word.is_stop());
    abbreviation(&telling.filter_map(|word| word.folded.chars().next()).collect::<String>())
}

impl Word<'_> {
    pub fn is_stop(&self) -> bool {
        STOP_WORDS.binary_search(&self.folded.as_str()).is_ok()
    }

    /// "US" and "IT" are abbreviations, though "us" and "it" are stop words.
    pub fn as_abbreviation(&self) -> Option<Term> {
        let singular = self.written.strip_suffix('s').unwrap_or(self.written);
        let is_capitals = singular.bytes().all(|letter| letter.is_ascii_uppercase());
        is_capitals.then(|| abbreviation(&self.folded[..singular.len()]))?
    }

    fn is_unspaced(&self) -> bool {
        // Kana and the CJK ideographs.
        self.folded
            .starts_with(|c| matches!(c, '\u{3040}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}'))
    }

    /// Its own term first, and then those of its parts.
    pub fn terms(&self, before: Option<&Word>, terms: &mut Vec<Term>) {
        if self.is_unspaced() {
            let before = before.filter(|before| self.is_joined && before.is_unspaced());
            let mut last = before.and_then(|before| before.folded.graphemes(true).next_back());
            for letter in self.folded.graphemes(true) {
                terms.push(hash(&[letter]));
                terms.extend(last.replace(letter).map(|last| hash(&[last, letter])));
            }
        } else if !self.is_stop() {
            terms.push(stem(&self.folded));
            self.identifier_parts(terms);
        }
    }

    /// "V6.2.1" is also "6.2.1", and "max_retryCount" is also "max", "retry" and "count".
    fn identifier_parts(&self, terms: &mut Vec<Term>) {
        let number = self.folded.trim_start_matches(char::is_alphabetic);
        if number.starts_with(|c: char| c.is_ascii_digit()) && number.contains(['.', ',']) {
            let number = number.replace(',', "");
            return terms.extend((number != self.folded).then(|| hash(&[&number])));
        }
        let (mut start, mut is_after_small) = (0, false);
        let mut add = |part: &str| terms.extend((part.len() > 1).then(|| stem(&fold(part))));
        for (at, letter) in self.written.char_indices() {
            let is_separator = matches!(letter, '_' | '.' | ':');
            if is_separator || (is_after_small && letter.is_uppercase()) {
                add(&self.written[start..at]);
                start = at + usize::from(is_separator);
            }
            is_after_small = letter.is_lowercase();
        }
        if start > 0 {
            add(&self.written[start..]);
        }
    }
}

/// Every term of a passage, as often as it occurs.
pub(crate) fn of_passage(text: &str) -> Vec<Term> {
    let (words, mut terms) = (words(text), Vec::new());
    for (index, word) in words.iter().enumerate() {
        word.terms(words[..index].last(), &mut terms);
        terms.extend(word.as_abbreviation());
    }
    let is_name = |word: &Word| {
        word.written.starts_with(char::is_uppercase) || matches!(word.written, "of" | "and")
    };
    let names = words.chunk_by(|a, b| is_name(a) && is_name(b) && !b.is_set_off);
    terms.extend(names.filter_map(initials));
    terms
}

/// Every spelling that is one slip away: a letter dropped, added or changed, or two swapped.
pub(crate) fn slips(word: &str) -> Vec<String> {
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_stop_words_are_in_order() {
        assert!(super::STOP_WORDS.is_sorted());
    }
}

//! The terms of the keyword index. They are stored as hashes, so a change here, or in `labels.rs`,
//! must raise [`ANALYSIS`].

use std::hash::Hasher;

pub(crate) use selfrag_core::words::{fold, stem as stem_text};
use selfrag_core::{Order, words::is_stop};
use unicode_segmentation::UnicodeSegmentation;

pub(crate) type Term = u64;

/// The version of how terms are made. An older segment is indexed again from its stored text.
pub(crate) const ANALYSIS: u16 = 2;
/// A longer word is no part number, and nobody waits to have it completed.
pub(crate) const LONGEST_WORD: usize = 24;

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
    is_hyphenated: bool,
}

pub(crate) fn words(text: &str) -> Vec<Word<'_>> {
    let mut end = 0;
    let word = |(start, written): (usize, _)| {
        let written: &str = written;
        let gap = &text[std::mem::replace(&mut end, start + written.len())..start];
        let is_set_off = !matches!(gap, " " | "-");
        let is_hyphenated = matches!(gap, "-" | "\u{2010}" | "\u{2011}" | "\u{2013}");
        Word {
            written,
            folded: fold(written),
            is_joined: gap.is_empty(),
            is_set_off,
            is_hyphenated,
        }
    };
    text.unicode_word_indices().map(word).collect()
}

pub(crate) fn hash(parts: &[&str]) -> Term {
    let mut hasher = fnv::FnvHasher::default();
    parts.iter().for_each(|part| hasher.write(part.as_bytes()));
    hasher.finish()
}

pub(crate) fn stem(folded: &str) -> Term {
    hash(&[&stem_text(folded)])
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
        is_stop(&self.folded)
    }

    /// "US" and "IT" are abbreviations, though "us" and "it" are stop words.
    pub fn as_abbreviation(&self) -> Option<Term> {
        let singular = self.written.strip_suffix('s').unwrap_or(self.written);
        let is_capitals = singular.bytes().all(|letter| letter.is_ascii_uppercase());
        is_capitals.then(|| abbreviation(&self.folded[..singular.len()]))?
    }

    pub fn is_unspaced(&self) -> bool {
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
            self.korean_parts(terms);
        }
    }

    /// Korean writes a particle onto its noun, so a word is also its first syllable, each pair of
    /// syllables, and any number or Latin word that it starts with.
    fn korean_parts(&self, terms: &mut Vec<Term>) {
        let Some(start) = self.folded.find(|c| matches!(c, '\u{1100}'..='\u{11ff}')) else {
            return;
        };
        let (head, syllables) = self.folded.split_at(start);
        let syllables: Vec<_> = syllables.graphemes(true).collect();
        terms.push(if head.is_empty() { hash(&syllables[..1]) } else { stem(head) });
        terms.extend(syllables.windows(2).map(hash));
    }

    /// "V6.2.1" is also "6.2.1" and "6.2", and "max_retryCount" is also "max", "retry" and "count".
    fn identifier_parts(&self, terms: &mut Vec<Term>) {
        let number = self.folded.trim_start_matches(char::is_alphabetic);
        if number.starts_with(|c: char| c.is_ascii_digit()) && number.contains(['.', ',']) {
            let number = number.replace(',', "");
            terms.extend(number.match_indices('.').skip(1).map(|(at, _)| hash(&[&number[..at]])));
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

/// Part numbers as they would be without their hyphens or spaces: "XR-200" is also "xr200".
pub(crate) fn part_numbers(words: &[Word]) -> Vec<String> {
    let is_prefix = |word: &Word| {
        word.written.len() <= 4 && word.written.bytes().all(|letter| letter.is_ascii_uppercase())
    };
    let is_spaced = |pair: &&[Word]| {
        is_prefix(&pair[0]) && !pair[1].is_set_off && pair[1].folded.starts_with(char::is_numeric)
    };
    let chains = words.chunk_by(|_, next| next.is_hyphenated).filter(|chain| chain.len() > 1);
    let joined = chains
        .chain(words.windows(2).filter(is_spaced))
        .map(|parts| -> String { parts.iter().map(|part| part.folded.as_str()).collect() });
    let is_mixed = |it: &String| it.contains(char::is_numeric) && it.contains(char::is_alphabetic);
    let mut numbers: Vec<_> =
        joined.filter(|it| is_mixed(it) && it.len() <= LONGEST_WORD).collect();
    numbers.order_by(Ord::cmp);
    numbers.dedup();
    numbers
}

/// Every term of a passage, as often as it occurs.
pub(crate) fn of_passage(words: &[Word]) -> Vec<Term> {
    let mut terms: Vec<Term> = part_numbers(words).iter().map(|number| stem(number)).collect();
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

//! Words as they are compared. The library stores their hashes, so a change here must raise its
//! version of the analysis.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};

use crate::unicode::{Form, decomposed};

/// In order, for a binary search.
const STOP_WORDS: [&str; 66] = [
    "a", "about", "am", "an", "and", "any", "are", "as", "at", "be", "been", "but", "by", "can",
    "could", "did", "do", "does", "for", "from", "had", "has", "have", "he", "her", "his", "how",
    "i", "if", "in", "into", "is", "it", "its", "me", "my", "of", "on", "or", "our", "she",
    "should", "so", "that", "the", "their", "there", "these", "they", "this", "to", "us", "was",
    "we", "were", "what", "when", "where", "which", "who", "why", "will", "with", "would", "you",
    "your",
];

/// In lower case, without accents.
pub fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let letters = decomposed(word, Form::Compatible).replace('’', "'");
    let bare = letters.chars().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter));
    bare.flat_map(char::to_lowercase).collect()
}

/// What the forms of one word have in common.
pub fn stem(folded: &str) -> Cow<'_, str> {
    // The stemmer would leave a number as it is, and tables are mostly numbers.
    if folded.ends_with(|c: char| c.is_ascii_digit()) {
        return folded.into();
    }
    Stemmer::create(Algorithm::English).stem(folded)
}

/// Whether it is too common to tell texts apart.
pub fn is_stop(folded: &str) -> bool {
    STOP_WORDS.binary_search(&folded).is_ok()
}

/// The stems of the words that tell `text` from others, in order. Names are cut at any sign.
pub(crate) fn telling(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    // "US" and "IT" are names, and the "s" of "Ann's" is none.
    let is_name = |word: &str| !word.contains(char::is_lowercase) && word != "I";
    let telling = words.filter(|&it| is_name(it) || !(it == "s" || is_stop(&fold(it))));
    telling.map(|word| stem(&fold(word)).into_owned()).collect()
}

/// "UnitPrice" as "Unit Price".
pub(crate) fn uncamelled(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        spaced
            .extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(letter);
    }
    spaced
}

/// Whether one of `stems` is `stem`, or starts as it does, as "grad" and "graduate" do.
pub(crate) fn has_like(stems: &[String], stem: &str) -> bool {
    const SHARED_START: usize = 4;
    let starts = |long: &str, short: &str| {
        short.len() >= SHARED_START
            && long.starts_with(short)
            && short.starts_with(char::is_alphabetic)
    };
    stems.iter().any(|it| it == stem || starts(it, stem) || starts(stem, it))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_stop_words_are_in_order() {
        assert!(super::STOP_WORDS.is_sorted());
    }
}

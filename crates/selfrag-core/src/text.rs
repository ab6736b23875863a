//! Sentences and words, as the loop and the library both cut them.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// Unicode's rules end a sentence at these, when a capital or a digit follows.
const ABBREVIATIONS: [&str; 18] = [
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "No", "Fig", "Sec", "Art", "vs", "e.g", "i.e", "cf",
    "approx", "al", "U.S", "U.K",
];

/// The byte range of each sentence or line, without the space around it.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (start, piece) in text.split_sentence_bound_indices() {
        let range = trimmed(text, start..start + piece.len());
        if range.is_empty() {
            continue;
        }
        match ranges.last_mut() {
            Some(last) if is_open => last.end = range.end,
            _ => ranges.push(range),
        }
        is_open = !piece.ends_with('\n') && only_seems_to_end(piece.trim());
    }
    ranges
}

/// An abbreviation, an initial, or the number of a clause.
fn only_seems_to_end(piece: &str) -> bool {
    let Some(body) = piece.strip_suffix('.') else { return false };
    let last = body.rsplit([' ', '(']).next().unwrap_or(body);
    let is_initial = last.len() == 1 && last.chars().all(char::is_uppercase);
    let is_numbering = body.chars().all(|c| c.is_ascii_digit() || c == '.');
    is_initial || is_numbering || ABBREVIATIONS.contains(&last)
}

/// `range` without the white space at its ends.
pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let piece = &text[range.clone()];
    let start = range.end - piece.trim_start().len();
    start..start + piece.trim().len()
}

/// The words of `text`, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.unicode_words().map(str::to_lowercase)
}

/// The numbers that `text` writes in digits, without their thousands separators.
pub fn numbers(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !(c.is_ascii_digit() || c == ',' || c == '.'))
        .map(|number| number.trim_matches([',', '.']).replace(',', ""))
        .filter(|number| !number.is_empty())
}

/// At most `count` characters from the start of `text`.
pub fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// The length of `text` as JavaScript counts it.
pub fn utf16_len(text: &str) -> usize {
    text.encode_utf16().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_and_clause_numbers_end_no_sentence() {
        let text = "4.2. Ask Dr. Voss or J. Hale. It costs 3.50.\n\n- One\n- Two";
        let found: Vec<_> = sentences(text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["4.2. Ask Dr. Voss or J. Hale.", "It costs 3.50.", "- One", "- Two"]);
    }

    #[test]
    fn numbers_lose_their_separators_and_keep_their_decimals() {
        assert_eq!(numbers("$1,200, or 1.5%.").collect::<Vec<_>>(), ["1200", "1.5"]);
    }
}

//! Sentences and words, as the loop and the library both cut them.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// Unicode's rules end a sentence at these, when a capital or a digit follows.
const ABBREVIATIONS: [&str; 18] = [
    "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "No", "Fig", "Sec", "Art", "vs", "e.g", "i.e", "cf",
    "approx", "al", "U.S", "U.K",
];

const SHORTEST_WRAPPED_LINE: usize = 55;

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

/// As [`sentences`], for text that may be wrapped at the ends of its lines.
pub fn wrapped_sentences(text: &str) -> Vec<Range<usize>> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let joined = lines.iter().enumerate().map(|(at, &line)| match lines.get(at + 1) {
        // As many spaces as there were bytes, so that every offset holds.
        Some(next) if runs_on(line.trim(), next.trim()) => line.replace(['\r', '\n'], " "),
        _ => line.to_owned(),
    });
    sentences(&joined.collect::<String>())
}

/// A short line before a capital is a heading or a statement of its own, and an item starts anew.
fn runs_on(line: &str, next: &str) -> bool {
    let marker = next.split(' ').next().unwrap_or_default();
    let is_numbered =
        marker.strip_suffix(['.', ')']).is_some_and(|it| it.len() <= 2) && marker != next;
    let is_item = is_numbered || ["-", "*", "•"].contains(&marker) || next.starts_with(['#', '|']);
    let is_full = line.chars().count() >= SHORTEST_WRAPPED_LINE;
    let is_apart = line.is_empty() || next.is_empty() || line.starts_with('#') || is_item;
    !is_apart && (is_full || !next.starts_with(char::is_uppercase))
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

/// Its words with a space on each side, so that a phrase is found in it only as whole words.
pub(crate) fn spaced(text: &str) -> String {
    format!(" {} ", Vec::from_iter(words(text)).join(" "))
}

/// Whether `text` has any of the words of `list`, which are in lower case with a space between.
pub(crate) fn has_any(text: &str, list: &str) -> bool {
    words(text).any(|word| list.split(' ').any(|it| it == word))
}

/// How many words `text` has between its spaces.
pub fn count_words(text: &str) -> usize {
    text.split_whitespace().count()
}

/// Whether `text` opens with a yes, or with a no.
pub fn yes_or_no(text: &str) -> Option<bool> {
    match words(text).next()?.as_str() {
        "yes" => Some(true),
        "no" => Some(false),
        _ => None,
    }
}

/// The numbers that `text` writes in digits, without separators and idle zeros.
pub fn numbers(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !(c.is_ascii_digit() || c == ',' || c == '.'))
        .map(|number| number.trim_matches([',', '.']).replace(',', ""))
        .filter(|number| !number.is_empty())
        .map(|number| match number.split_once('.') {
            Some((whole, "0" | "00")) => whole.to_owned(),
            None if number.len() == 2 => number.strip_prefix('0').unwrap_or(&number).to_owned(),
            _ => number,
        })
}

/// The numbers under a hundred that `text` spells out, in digits.
pub fn spelled_numbers(text: &str) -> Vec<String> {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve \
        thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
    let (mut numbers, mut tens) = (Vec::new(), 0);
    for word in words(text) {
        let place = |list: &str| list.split(' ').position(|it| it == word);
        if let Some(small) = place(SMALL) {
            // "Twenty-five" is one number.
            numbers.truncate(numbers.len() - usize::from(tens > 0));
            numbers.push(tens + small);
        }
        tens = place(TENS).map_or(0, |at| 20 + 10 * at);
        numbers.extend((tens > 0).then_some(tens));
    }
    numbers.iter().map(usize::to_string).collect()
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
    fn wrapped_lines_are_joined_and_headings_and_items_are_not() {
        let text = "Rent\r\nIt is due on\r\n1 May. Pay by\ncard.\n- one\n2. two";
        let found: Vec<_> = wrapped_sentences(text).into_iter().map(|it| &text[it]).collect();
        assert_eq!(found, ["Rent", "It is due on\r\n1 May.", "Pay by\ncard.", "- one", "2. two"]);
    }

    #[test]
    fn tens_and_units_spell_one_number() {
        assert_eq!(
            spelled_numbers("twenty-five or thirty days, in three parts"),
            ["25", "30", "3"]
        );
    }

    #[test]
    fn numbers_lose_their_separators_and_keep_their_decimals() {
        assert_eq!(numbers("$1,200, or 1.5%.").collect::<Vec<_>>(), ["1200", "1.5"]);
    }
}

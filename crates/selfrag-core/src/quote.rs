//! Finds the part of a passage that a sentence was drawn from.

use std::{collections::HashSet, ops::Range};

use crate::{Citation, Form, Order, Passage, Place, Stretch, text};

/// The question only tells apart units that hold the sentence's words equally well.
const QUESTION_WEIGHT: f32 = 0.2;
/// A further unit joins the quote if it adds this much: one word that stands nowhere else.
const WORTH_ADDING: f32 = 1.0;
const LONGEST_STEP: usize = 2;
/// Words are compared by their start, so that "renews" finds "renewal".
const STEM_CHARS: usize = 5;

type Stems = HashSet<String>;

pub(crate) fn cite(passage: &Passage, sentence: &str, question: &str) -> Citation {
    cut(passage, with_whole_list(passage, drawn_from(passage, sentence, question)))
}

pub(crate) fn cut(passage: &Passage, range: Range<usize>) -> Citation {
    let start = passage.place.start + text::utf16_len(&passage.text[..range.start]);
    let quote = passage.text[range].to_owned();
    let place = Place { start, end: start + text::utf16_len(&quote), ..passage.place.clone() };
    Citation { place, quote }
}

/// A quote of several items shows their list to its end, so that none seems to be missing.
fn with_whole_list(passage: &Passage, quoted: Range<usize>) -> Range<usize> {
    let lists = passage.stretches.iter().filter(|it| it.form == Form::List && it.overlaps(&quoted));
    let has_several = |list: &&Stretch| {
        let shared = list.range.start.max(quoted.start)..list.range.end.min(quoted.end);
        passage.text.get(list.range.clone()).is_some() && passage.text[shared].contains('\n')
    };
    lists
        .filter(has_several)
        .fold(quoted.clone(), |all, it| all.start.min(it.range.start)..all.end.max(it.range.end))
}

pub(crate) fn drawn_from(passage: &Passage, sentence: &str, question: &str) -> Range<usize> {
    let units = units(passage);
    let held: Vec<Stems> = units.iter().map(|unit| stems(&passage.text[unit.clone()])).collect();
    // A word that few units hold says more about where the sentence came from.
    let overlap = |unit: usize, wanted: &Stems| -> f32 {
        let holders = |stem| held.iter().filter(|stems| stems.contains(stem)).count();
        let mut counts: Vec<usize> = held[unit].intersection(wanted).map(holders).collect();
        counts.order_by(Ord::cmp);
        counts.iter().map(|&count| 1.0 / count as f32).sum()
    };
    let (mut wanted, asked) = (stems(sentence), stems(question));
    let copied = sentence.trim_end_matches('.');
    let fit = |unit: usize| {
        let is_copied = passage.text[units[unit].clone()].contains(copied);
        f32::from(is_copied) + overlap(unit, &wanted) + QUESTION_WEIGHT * overlap(unit, &asked)
    };
    let Some(best) = (0..units.len()).rev().max_by(|&a, &b| fit(a).total_cmp(&fit(b))) else {
        return 0..passage.text.len();
    };

    let (mut first, mut last) = (best, best);
    loop {
        wanted.retain(|stem| !held[first].contains(stem) && !held[last].contains(stem));
        // Items may have a remark between them, but a unit further off has to add more.
        let adds = |at: usize, step: usize| {
            at < units.len() && overlap(at, &wanted) >= WORTH_ADDING * step as f32
        };
        let widened = |step| match step {
            _ if adds(last + step, step) => Some((first, last + step)),
            _ => (first >= step && adds(first - step, step)).then(|| (first - step, last)),
        };
        match (1..=LONGEST_STEP).find_map(widened) {
            Some(wider) => (first, last) = wider,
            None => return units[first].start..units[last].end,
        }
    }
}

pub(crate) fn units(passage: &Passage) -> Vec<Range<usize>> {
    let Passage { text, breaks, .. } = passage;
    let is_sound = breaks.is_sorted() && breaks.iter().all(|&end| text.is_char_boundary(end));
    if breaks.is_empty() || !is_sound {
        return text::wrapped_sentences(text);
    }
    let starts = std::iter::once(&0).chain(breaks);
    starts.zip(breaks).map(|(&start, &end)| text::trimmed(text, start..end)).collect()
}

fn stems(text: &str) -> Stems {
    let is_telling = |word: &String| word.len() > 3 || word.contains(|c: char| c.is_ascii_digit());
    let telling = text::words(text).filter(is_telling);
    telling.map(|word| text::first_chars(&word, STEM_CHARS).to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passage(text: &str) -> Passage {
        Passage { text: text.into(), ..Passage::default() }
    }

    #[test]
    fn the_question_tells_apart_two_sentences_with_the_same_value() {
        let lease = passage("Rent is due within 30 days. Notice takes 30 days. Pets are welcome.");
        assert_eq!(cite(&lease, "30 days", "how much notice?").quote, "Notice takes 30 days.");
    }

    #[test]
    fn a_list_answer_quotes_each_item_that_it_names() {
        let list = passage("Bring these:\n- passport\n- tickets\n- charger\nDoors open at nine.");
        let quote = cite(&list, "passport, tickets, charger", "what do I need?").quote;
        assert_eq!(quote, "- passport\n- tickets\n- charger");
    }

    #[test]
    fn a_remark_between_two_items_does_not_end_the_quote() {
        let codes = passage("F28: ignition failure. Check the gas. F75: pump fault. Call us.");
        let quote = cite(&codes, "F28: ignition failure, F75: pump fault", "the codes").quote;
        assert_eq!(quote, "F28: ignition failure. Check the gas. F75: pump fault.");
    }

    #[test]
    fn offsets_count_utf16_units_from_the_documents_start() {
        let mut note = passage("Hi 😀. Gate code 4417.");
        note.place.start = 100;
        let Place { start, end, .. } = cite(&note, "4417", "code?").place;
        assert_eq!((start, end), (107, 122));
    }
}

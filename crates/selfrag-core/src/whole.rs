//! Lists, steps and code come back whole. A small model often stops partway through them.

use crate::{Form, Passage, Stretch, beam::Candidate, quote, text};

/// A longer list stays whole in the quote alone.
const LONGEST_BYTES: usize = 750;
/// A draft that opens as a code block does is copying it. Any other picks a value out of it.
const COPIED_CODE_WORDS: usize = 3;
/// The model rates one item lower than this when the question asks for them all.
const USEFUL: f32 = 0.5;
const INTRODUCING: [&str; 3] = ["following", "follows", "these"];

/// The list or code block that `draft` gives only part of, in the passage's own characters.
pub(crate) fn completed(draft: &Candidate, question: &str) -> Option<String> {
    let (passage, said) = (&*draft.evidence, draft.sentence.text.as_str());
    let drawn = quote::drawn_from(passage, said, question);
    let stretch = passage.stretches.iter().find(|it| it.overlaps(&drawn))?;
    let source = passage.text.get(stretch.range.clone())?;
    let whole = match stretch.form {
        _ if text::yes_or_no(said).is_some() || draft.is_bridge => return None,
        Form::Code if opening(said) == opening(source) => source.to_owned(),
        Form::List => {
            let items: Vec<&str> = source.lines().collect();
            let named = quote::named_among(&items, said);
            let is_one_item = items.iter().any(|item| item.contains(said.trim_end_matches('.')));
            let is_useful = draft.sentence.scores?.utility? >= USEFUL;
            if named == items.len() || (is_useful && (named < 2 || is_one_item)) {
                return None;
            }
            in_brief(source)
        }
        Form::Code | Form::Row => return None,
    };
    (whole != said && whole.len() <= LONGEST_BYTES).then_some(whole)
}

/// The list that `said` only introduces.
pub(crate) fn introduced(said: &str, passage: &Passage) -> Option<String> {
    let ending = said.trim_end_matches([':', '.']);
    let follows = |list: &&Stretch| {
        let before = passage.text.get(..list.range.start).unwrap_or_default();
        list.form == Form::List && before.trim_end().trim_end_matches([':', '.']).ends_with(ending)
    };
    let list = passage.stretches.iter().find(follows).filter(|_| is_introduction(said))?;
    Some(in_brief(passage.text.get(list.range.clone())?)).filter(|it| it.len() <= LONGEST_BYTES)
}

fn is_introduction(said: &str) -> bool {
    said.ends_with(':') || text::words(said).last().is_some_and(|it| INTRODUCING.contains(&&*it))
}

/// Whether `said` is an introduction, a heading, or the question over again.
pub(crate) fn says_nothing(said: &str, passage: &Passage, question: &str) -> bool {
    let asked: Vec<String> = text::words(question).collect();
    let asks = |words: &[&str]| asked.iter().any(|it| words.contains(&it.as_str()));
    // A choice is answered with one of its own words, and a name may well be a heading.
    let is_echo = text::words(said).next().is_some()
        && text::words(said).all(|it| asked.contains(&it))
        && text::yes_or_no(said).is_none()
        && !asks(&["or", "vs", "versus", "which"]);
    let is_heading = asks(&["how", "why"])
        && passage.caption().split(" > ").any(|it| text::words(it).eq(text::words(said)));
    is_introduction(said) || is_echo || is_heading
}

fn in_brief(list: &str) -> String {
    list.lines().map(first_sentence).collect::<Vec<_>>().join("\n")
}

fn opening(code: &str) -> Vec<&str> {
    code.split_whitespace().take(COPIED_CODE_WORDS).collect()
}

fn first_sentence(item: &str) -> &str {
    text::sentences(item).first().map_or(item, |sentence| &item[..sentence.end])
}

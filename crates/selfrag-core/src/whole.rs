//! Lists, steps and code come back whole. A small model often stops partway through them.

use crate::{Form, beam::Candidate, quote, text};

/// A longer list stays whole in the quote alone.
const LONGEST_BYTES: usize = 750;
/// A draft that opens as a code block does is copying it. Any other picks a value out of it.
const COPIED_CODE_WORDS: usize = 3;
/// The model rates one item lower than this when the question asks for them all.
const USEFUL: f32 = 0.5;

/// The list or code block that `draft` gives only part of, in the passage's own characters.
pub(crate) fn completed(draft: &Candidate, question: &str) -> Option<String> {
    let (passage, said) = (&*draft.evidence, draft.sentence.text.as_str());
    let drawn = quote::drawn_from(passage, said, question);
    let stretch = passage.stretches.iter().find(|it| it.overlaps(&drawn))?;
    let source = passage.text.get(stretch.range.clone())?;
    let is_yes_or_no = text::words(said).next().is_some_and(|word| word == "yes" || word == "no");
    let whole = match stretch.form {
        _ if is_yes_or_no || draft.is_bridge => return None,
        Form::Code if opening(said) == opening(source) => source.to_owned(),
        Form::List => {
            let items: Vec<&str> = source.lines().collect();
            let named = quote::named_among(&items, said);
            let is_one_item = items.iter().any(|item| item.contains(said.trim_end_matches('.')));
            let is_useful = draft.sentence.scores?.utility? >= USEFUL;
            if named == items.len() || (is_useful && (named < 2 || is_one_item)) {
                return None;
            }
            items.into_iter().map(first_sentence).collect::<Vec<_>>().join("\n")
        }
        Form::Code | Form::Row => return None,
    };
    (whole != said && whole.len() <= LONGEST_BYTES).then_some(whole)
}

fn opening(code: &str) -> Vec<&str> {
    code.split_whitespace().take(COPIED_CODE_WORDS).collect()
}

fn first_sentence(item: &str) -> &str {
    text::sentences(item).first().map_or(item, |sentence| &item[..sentence.end])
}

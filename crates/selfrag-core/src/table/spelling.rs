//! A slip of the finger in a cell's or a column's name would leave the query without it.

use crate::{Generator, Table, Values};

/// A shorter word is too often one slip away from another.
const SHORTEST_WORD: usize = 6;

/// `question`, with each word that neither the table nor `reader` has replaced by the only one that
/// it is a slip for. "County" is no slip for "country".
pub(super) fn respelled(question: &str, table: &Table, reader: &impl Generator) -> String {
    let unknown = long_words(question).filter(|it| !reader.knows(&it.to_lowercase()));
    let mut typed = Vec::from_iter(unknown.map(|word| (word, Vec::new())));
    if typed.is_empty() {
        return question.into();
    }
    let is_text = |&at: &usize| table.columns[at].values == Values::Text;
    let cells = (0..table.columns.len())
        .filter(is_text)
        .flat_map(|at| table.rows.iter().map(move |row| row.cell(at)));
    let texts = table.columns.iter().map(|it| it.name.as_str()).chain(cells);
    for held in texts.flat_map(long_words) {
        for (_, meant) in typed.iter_mut().filter(|(word, _)| is_within_a_slip(word, held)) {
            if meant.len() < 2 && !meant.iter().any(|it: &&str| it.eq_ignore_ascii_case(held)) {
                meant.push(held);
            }
        }
    }
    typed.iter().fold(question.into(), |question, (word, meant)| match meant[..] {
        [only] if !only.eq_ignore_ascii_case(word) => question.replace(word, only),
        _ => question,
    })
}

fn long_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|it| it.len() >= SHORTEST_WORD && it.bytes().all(|it| it.is_ascii_alphabetic()))
}

/// A letter inside is left out, doubled or swapped. Another letter, as in Iceland for Ireland, or
/// another ending, as in Daniel for Daniela, may well be meant.
fn is_within_a_slip(typed: &str, held: &str) -> bool {
    let (typed, held) = (typed.as_bytes(), held.as_bytes());
    let is_same = |(a, b): &(&u8, &u8)| a.eq_ignore_ascii_case(b);
    let start = typed.iter().zip(held).take_while(is_same).count();
    let rests = typed[start..].iter().rev().zip(held[start..].iter().rev());
    let end = rests.take_while(is_same).count();
    match (&typed[start..typed.len() - end], &held[start..held.len() - end]) {
        ([], []) => true,
        _ if start == 0 || end == 0 => false,
        ([], [_]) => true,
        ([extra], []) => extra.eq_ignore_ascii_case(&typed[start - 1]),
        ([a, b], [c, d]) => [*a, *b].eq_ignore_ascii_case(&[*d, *c]),
        _ => false,
    }
}

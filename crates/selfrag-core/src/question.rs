//! What a question's form says of its answer.

use crate::{run::Asked, text};

const ASKING: &str = "how what whats when where which who whom whose why";
const AUXILIARIES: &str =
    "am are can could did do does has have is may must shall should was were will would";
/// These may stand before the word that asks, as in "and by when?"
const LEADING: &str = "and at but by for from in on so to under until";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Open,
    YesOrNo,
}

impl Asked<'_> {
    /// No yes or no answers it.
    pub fn is_open(self) -> bool {
        let typed = self.turns.iter().map(|it| it.question).chain([self.question]);
        let mut sentences =
            typed.flat_map(|it| text::sentences(it).into_iter().map(|range| &it[range]));
        sentences.rfind(|it| !is_echo(it)).and_then(kind_of) == Some(Kind::Open)
    }
}

pub(crate) fn is_open(question: &str) -> bool {
    Asked::alone(question).is_open()
}

pub(crate) fn is_yes_or_no(question: &str) -> bool {
    kind_of_clause(question) == Some(Kind::YesOrNo)
}

/// "Who signs, and by when?", or "Who signs? And by when?"
pub(crate) fn asks_twice(question: &str) -> bool {
    let mut later = question.split(", and ").skip(1);
    question.matches('?').count() > 1 || later.any(is_open)
}

/// "And the other one?" is of the kind of the question before it.
fn is_echo(sentence: &str) -> bool {
    let spaced = text::spaced(sentence);
    let rest = spaced.trim_start_matches(" and");
    [" what about ", " how about "].iter().any(|it| rest.starts_with(it))
        || (spaced.starts_with(" and ") && kind_of(sentence).is_none())
}

/// "When I leave, can I keep it?" asks for a yes or no.
fn kind_of(sentence: &str) -> Option<Kind> {
    let kinds = Vec::from_iter(sentence.split(',').filter_map(kind_of_clause));
    [Kind::YesOrNo, Kind::Open].into_iter().find(|it| kinds.contains(it))
}

fn kind_of_clause(clause: &str) -> Option<Kind> {
    let is_among = |word: &str, list: &str| list.split(' ').any(|it| it == word);
    let first = text::words(clause).find(|it| !is_among(it, LEADING))?;
    // "What's" is one word.
    let first = first.split(['\'', '’']).next()?;
    let kinds = [(ASKING, Kind::Open), (AUXILIARIES, Kind::YesOrNo)];
    kinds.into_iter().find(|(list, _)| is_among(first, list)).map(|(_, kind)| kind)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Turn;

    #[test]
    fn a_question_is_open_by_the_word_that_opens_a_clause() {
        let open = ["What's the rent?", "By whom?", "On £350, how much is taxed?", "Hi. Who pays"];
        let others = ["When I go, can I keep it?", "In May, is it shut?", "pets allowed", "Is it?"];
        assert_eq!([open.map(is_open), others.map(is_open)], [[true; 4], [false; 4]]);
    }

    #[test]
    fn an_echo_is_of_the_kind_of_the_question_before() {
        let after = |earlier, question| {
            let turns = &[Turn { question: earlier, answer: "" }];
            Asked { turns, ..Asked::alone(question) }.is_open()
        };
        for echo in ["and the deposit?", "What about Fiji?", "And what about Fiji?"] {
            assert_eq!([after("When is it due?", echo), after("Is it due?", echo)], [true, false]);
        }
        assert!(after("Is it due?", "And by when?") && !after("When is it due?", "and can I pay?"));
    }
}

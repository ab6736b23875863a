//! What a question's form says of its answer.

use crate::{Shape, run::Asked, text};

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
    /// Whether a yes or no may answer it. None answers mere keywords, as "boiler says F28".
    pub fn takes_yes_or_no(self) -> bool {
        let typed = self.turns.iter().map(|it| it.question).chain([self.question]);
        let last = typed.flat_map(sentences).rfind(|it| !is_echo(it)).unwrap_or(self.question);
        let may_ask = last.ends_with('?') || text::has_any(last, AUXILIARIES);
        kind_of(last).map_or(may_ask, |kind| kind == Kind::YesOrNo)
    }
}

/// It asks with a word such as "who" or "when".
pub(crate) fn is_open(question: &str) -> bool {
    sentences(question).rfind(|it| !is_echo(it)).and_then(kind_of) == Some(Kind::Open)
}

pub(crate) fn is_yes_or_no(question: &str) -> bool {
    kind_of_clause(question) == Some(Kind::YesOrNo)
}

/// The shape that `message` opens by asking for. "List price" asks for none.
pub(crate) fn named_shape(message: &str) -> Option<Shape> {
    let lowered = message.to_lowercase();
    let mut words = lowered.split_whitespace().map(|it| it.trim_end_matches([':', ',', '?']));
    match (words.next()?, words.next()) {
        ("summarise" | "summarize" | "tl;dr" | "tldr", _) => Some(Shape::Summary),
        ("list", Some("all" | "every" | "my" | "our" | "the")) => Some(Shape::List),
        _ => None,
    }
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
    let first = text::words(clause).find(|it| !is_among(it, LEADING))?;
    // "What's" is one word.
    let first = first.split(['\'', '’']).next()?;
    let kinds = [(ASKING, Kind::Open), (AUXILIARIES, Kind::YesOrNo)];
    kinds.into_iter().find(|(list, _)| is_among(first, list)).map(|(_, kind)| kind)
}

fn sentences(message: &str) -> impl DoubleEndedIterator<Item = &str> {
    text::sentences(message).into_iter().map(|range| &message[range])
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it == word)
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
    fn a_request_may_name_its_shape() {
        let named = ["TL;DR: the lease", "List the fees", "list price of oak"].map(named_shape);
        assert_eq!(named, [Some(Shape::Summary), Some(Shape::List), None]);
    }

    #[test]
    fn keywords_take_a_yes_or_no_only_if_they_ask() {
        let takes = |question| Asked::alone(question).takes_yes_or_no();
        let typed = ["boiler says F28", "pets allowed?", "i have a dog can i bring it"];
        assert_eq!(typed.map(takes), [false, true, true]);
    }

    #[test]
    fn an_echo_is_of_the_kind_of_the_question_before() {
        let is_open_after = |earlier, question| {
            let turns = &[Turn { question: earlier, answer: "" }];
            !Asked { turns, ..Asked::alone(question) }.takes_yes_or_no()
        };
        for echo in ["and the deposit?", "What about Fiji?", "And what about Fiji?"] {
            assert_eq!(
                [is_open_after("When is it due?", echo), is_open_after("Is it due?", echo)],
                [true, false]
            );
        }
        assert!(
            is_open_after("Is it due?", "And by when?")
                && !is_open_after("When is it due?", "and can I pay?")
        );
    }
}

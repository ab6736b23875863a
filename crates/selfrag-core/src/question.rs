//! What a question's form says of its answer.

use crate::{Shape, run::Asked, text};

const ASKING: &str = "how what whats when where which who whom whose why";
/// "May" is as often the month.
const AUXILIARIES: &str =
    "am are can could did do does has have is must shall should was were will would";
const JOINING: &str = "and but so";
/// These may stand before the word that asks, as in "by when?"
const PREPOSITIONS: &str = "at by for from in on to under until";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Open,
    YesOrNo,
}

impl Asked<'_> {
    /// Whether a yes or no may answer it. None answers mere keywords, as "boiler says F28".
    pub fn takes_yes_or_no(self) -> bool {
        let typed = self.turns.iter().map(|it| it.question).chain([self.question]);
        let last = typed.rev().find_map(what_it_asks).unwrap_or(self.question);
        let may_ask =
            last.ends_with('?') || [AUXILIARIES, "may"].iter().any(|it| text::has_any(last, it));
        kind_of(last).map_or(may_ask, |kind| kind == Kind::YesOrNo)
    }
}

/// It asks with a word such as "who" or "when".
pub(crate) fn is_open(question: &str) -> bool {
    what_it_asks(question).and_then(kind_of) == Some(Kind::Open)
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
    let mut words = text::words(clause).skip_while(|it| is_among(it, JOINING)).peekable();
    if is_among(words.peek()?, AUXILIARIES) {
        return Some(Kind::YesOrNo);
    }
    let first = words.find(|it| !is_among(it, PREPOSITIONS))?;
    // "What's" is one word.
    is_among(first.split(['\'', '’']).next()?, ASKING).then_some(Kind::Open)
}

/// Its last question, or else its last sentence. Nothing, if it only echoes the message before.
fn what_it_asks(message: &str) -> Option<&str> {
    let all = text::sentences(message).into_iter().map(|range| &message[range]);
    let mut own = all.filter(|it| !is_echo(it));
    own.clone().rfind(|it| it.ends_with('?')).or_else(|| own.next_back())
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
        let open = ["What's the rent?", "By whom?", "In May, how much is taxed?", "Hi. Who pays"];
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
        let typed = ["boiler says F28", "pets allowed?", "may i bring it", "Can I? Thanks."];
        assert_eq!(typed.map(takes), [false, true, true, true]);
        assert!(!is_yes_or_no("In May how much went out") && !is_yes_or_no("Will's hours"));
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

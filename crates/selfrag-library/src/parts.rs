//! The parts of a message, and which of them a name is meant for.

use std::ops::Range;

use crate::{
    names,
    references::{self, Reference, Target, is_among},
};

const QUESTION_WORDS: &str = "how what when where which who whose why";
/// These ask only where they open a clause.
const ASKING_VERBS: &str = "are can compare could did do does explain give has have is list must should show summarise summarize tell was were will";
const PAST_VERBS: &str = "came did got had made met paid said spoke took was went were won wrote";
const PRESENT_VERBS: &str = "am are can do does is will";
const PERMITTING: &str = "allowed can must permitted should";
/// "Can you find" and "Can I see" ask for no leave.
const POLITE: &str = "read see you";
const PRONOUNS: &str = "he her him his it its she their them they";
const JOINING: &str = "also and but or plus then";
/// A phrase that opens so says where to look, as "In lease.pdf," does.
const PLACING: &str = "according as based from in on per see under use using";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Asking,
    Placing,
    Other,
}

struct Part {
    range: Range<usize>,
    kind: Kind,
    /// It is the question that the part before leads up to.
    is_led_to: bool,
}

pub(crate) struct Parts<'a> {
    message: &'a str,
    /// There is at least one, and together they are the message.
    each: Vec<Part>,
}

impl<'a> Parts<'a> {
    pub fn of(message: &'a str, references: &[Reference]) -> Self {
        let named_until = references.iter().map(|it| it.start_in(message) + it.written.len()).max();
        let mut each = vec![Part { range: 0..message.len(), kind: Kind::Other, is_led_to: false }];
        let (mut end, mut previous) = (0, "");
        let (mut was_set_off, mut has_comma) = (true, false);
        for (start, word) in references::words(message) {
            let (gap, last) = (&message[end..start], each.len() - 1);
            let is_set_off = end == 0 || gap.contains([',', ';', ':', '.', '?', '!', '\n']);
            let (is_joined, is_new) = (is_among(previous, JOINING), gap.contains(['?', ';']));
            let (opens, current) = (is_set_off || is_joined, each[last].kind);
            // In "the rent, the deposit, and the fees" the list goes on.
            let adds = Some(end) == named_until || (is_set_off && !has_comma);
            let kind = if (is_among(word, QUESTION_WORDS) && (opens || current == Kind::Placing))
                || (is_among(word, ASKING_VERBS) && opens)
            {
                Some(Kind::Asking)
            } else if is_among(word, PLACING) && (is_set_off || (is_joined && was_set_off)) {
                Some(Kind::Placing)
            } else {
                let is_added = is_among(word, JOINING) && adds && current != Kind::Placing;
                (is_new || is_added).then_some(Kind::Other)
            };
            has_comma = kind.is_none() && (has_comma || gap.contains(','));
            match kind {
                Some(kind) if end == 0 => each[0].kind = kind,
                Some(kind) => {
                    let is_led_to = kind == Kind::Asking && !is_joined && !is_new;
                    each[last].range.end = start;
                    each.push(Part { range: start..message.len(), kind, is_led_to });
                }
                None => {}
            }
            (end, previous, was_set_off) = (start + word.len(), word, is_set_off);
        }
        Self { message, each }
    }

    /// Whether the name at `at` stands in a phrase that only says where to look.
    pub fn is_set_apart(&self, at: usize) -> bool {
        self.each[self.index_of(at)].kind == Kind::Placing
    }

    /// Whether `reference` holds for a part that `query` may have been written for.
    pub fn is_meant_for(&self, reference: &Reference, query: &str) -> bool {
        let own = self.index_of(reference.start_in(self.message));
        let is_date = matches!(reference.target, Target::Date(_));
        // "And when is it due?" and "and who paid?" go on from what was named before them.
        let goes_on = |index: usize| {
            self.words(index).any(|it| is_among(it, PRONOUNS)) || (is_date && self.is_past(index))
        };
        let holds = |index| self.reach(own).contains(&index) || (index > own && goes_on(index));
        self.closest_to(query).into_iter().any(holds)
    }

    /// Whether the date at `at` stands in a question about the past, or leads up to one.
    pub fn looks_back(&self, at: usize) -> bool {
        let index = self.index_of(at);
        self.is_past(index + usize::from(self.is_set_apart(at) && self.leads(index)))
    }

    /// Whether `at` stands in a question such as "Can I light a fire in August?", which a rule of any
    /// date may answer.
    pub fn asks_leave(&self, at: usize) -> bool {
        let words = Vec::from_iter(self.words(self.index_of(at)));
        let is_polite =
            words.iter().skip(1).any(|it| is_among(it, POLITE) || is_among(it, QUESTION_WORDS));
        !is_polite && words.iter().any(|it| is_among(it, PERMITTING))
    }

    fn is_past(&self, index: usize) -> bool {
        // Further on, as in "Is it closed?", such a word need not be the verb.
        let is_past = |(at, word): (usize, &str)| {
            is_among(word, PAST_VERBS)
                || (at == 1 && word.ends_with("ed") && !word.ends_with("eed"))
        };
        let until_present = self.words(index).take_while(|it| !is_among(it, PRESENT_VERBS));
        self.each[index].kind == Kind::Asking && until_present.enumerate().any(is_past)
    }

    /// The parts that share most words with `query`.
    fn closest_to(&self, query: &str) -> Vec<usize> {
        let asked = names::terms_of(query);
        let shared = |part: &Part| {
            let terms = names::terms_of(&self.message[part.range.clone()]);
            terms.iter().filter(|term| asked.contains(term)).count()
        };
        let shared: Vec<_> = self.each.iter().map(shared).collect();
        let most = shared.iter().max();
        (0..shared.len()).filter(|&index| shared.get(index) == most).collect()
    }

    fn words(&self, index: usize) -> impl Iterator<Item = &'a str> {
        references::words(&self.message[self.each[index].range.clone()]).map(|(_, word)| word)
    }

    /// What is no question itself holds for those that it leads up to, or else for those before it.
    fn reach(&self, index: usize) -> Range<usize> {
        match self.each[index].kind {
            Kind::Asking => index..index + 1,
            _ if self.leads(index) => index..self.each.len(),
            Kind::Placing if index == 0 => 0..self.each.len(),
            Kind::Placing => 0..index + 1,
            Kind::Other => index..index + 1,
        }
    }

    fn leads(&self, index: usize) -> bool {
        self.each.get(index + 1).is_some_and(|next| next.is_led_to)
    }

    fn index_of(&self, at: usize) -> usize {
        self.each.iter().rposition(|part| part.range.start <= at).unwrap_or(0)
    }
}

/// If `query` has only names that `message` gives for other parts: its own part, as it was typed.
pub fn without_borrowed_names<'a>(query: &str, message: &'a str) -> Option<&'a str> {
    let references = references::find(message);
    let parts = Parts::of(message, &references);
    let bare = references.iter().fold(query.to_owned(), |bare, it| bare.replace(it.written, " "));
    if bare == query || references.iter().any(|it| parts.is_meant_for(it, &bare)) {
        return None;
    }
    let text = &message[parts.each[parts.closest_to(&bare)[0]].range.clone()];
    let mut words = references::words(text).filter(|(_, it)| !is_among(it, JOINING));
    let first = words.next()?;
    let (start, last) = words.last()?;
    Some(&text[first.0..start + last.len()])
}

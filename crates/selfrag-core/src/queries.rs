//! A small model loses words as it rewrites a question, so each query is held against the message.

use crate::{
    Lookup, Shape,
    question::{asks_twice, is_open},
    rules,
    run::Asked,
    text, words,
};

const PRONOUNS: [&str; 5] = ["it", "its", "they", "them", "their"];
const REQUESTING: [&str; 8] =
    ["list", "explain", "describe", "give", "tell", "show", "name", "please"];
const CONTRASTING: [&str; 5] = [" vs ", " vs. ", " versus ", " compared with ", " compared to "];
/// With fewer telling words, a half such as "and by when?" needs the other to make sense.
const WORDS_OF_A_QUESTION: usize = 2;

/// "How long are its reports kept?" would find anything's reports.
pub(crate) fn leans_on_earlier(query: &str) -> bool {
    // "IT" is a name, and the "it" of "it takes" stands for nothing.
    let query = query.replace("it take", "");
    query.split(|c: char| !c.is_alphanumeric()).any(|word| PRONOUNS.contains(&word))
}

/// The two open questions that `message` joins, if each says enough to be searched for.
fn typed_halves(message: &str) -> Option<[&str; 2]> {
    let (first, second) = message.split_once(", and ").or(message.split_once("? And "))?;
    let stands = |half: &&str| is_open(half) && words::telling(half).len() >= WORDS_OF_A_QUESTION;
    Some([first, second]).filter(|halves| halves.iter().all(stands))
}

/// Where the message plainly has two halves, one that the model has garbled is asked as typed.
fn restore_halves(lookups: &mut Vec<Lookup>, message: &str) {
    let is_plain = |it: &Lookup| it.shape != Shape::Each && !it.is_hop();
    let Some(halves) = typed_halves(message).filter(|_| lookups.len() <= 2) else { return };
    if !lookups.iter().all(is_plain) || lookups[0].shape == Shape::Summary {
        return;
    }
    lookups.resize(2, Lookup { shape: Shape::Find, query: String::new() });
    for (Lookup { query, .. }, half) in lookups.iter_mut().zip(halves) {
        if !keeps(query, half) || typed_halves(query).is_some() {
            *query = half.into();
        }
    }
}

/// Asked for "the 2017 plan versus the 2018 bid", the model writes "the 2018 plan".
fn restore_contrasted(query: &mut String, message: &str) -> Option<()> {
    let (_, rest) = CONTRASTING.iter().find_map(|it| message.split_once(it))?;
    let typed = rest.split(',').next()?.trim_start_matches("the ");
    let at = query.rfind(&format!(" {} ", typed.split_once(' ')?.0))?;
    (!keeps(query, typed)).then(|| query.replace_range(at + 1.., typed))
}

fn keeps(query: &str, typed: &str) -> bool {
    let kept = words::telling(query);
    // A good rewriting says what "which one" stands for.
    words::telling(typed).iter().all(|it| it == "one" || words::has_like(&kept, it))
}

/// The part that asks all of a single question. Any others only reword it.
fn whole_among<'a>(lookups: &'a [Lookup], message: &str) -> Option<&'a Lookup> {
    let asks_all = |it: &&Lookup| {
        let own = Vec::from_iter(text::words(&it.query));
        !it.is_hop() && text::words(message).all(|word| own.contains(&word))
    };
    lookups.iter().find(asks_all).filter(|_| !asks_twice(message))
}

/// Gives each lookup the query that it is searched with. A plan `has_room` for a second.
pub(crate) fn completed(mut lookups: Vec<Lookup>, asked: Asked<'_>, has_room: bool) -> Vec<Lookup> {
    lookups.dedup_by(|a, b| text::words(&a.query).eq(text::words(&b.query)));
    if lookups.len() > 1 && !lookups.iter().all(|it| is_part_of(&it.query, asked)) {
        lookups = vec![Lookup { shape: Shape::Find, query: String::new() }];
    }
    if has_room && asked.turns.is_empty() {
        if let Some(whole) = whole_among(&lookups, asked.question) {
            lookups = vec![whole.clone()];
        }
        if let [_, second] = &mut lookups[..] {
            restore_contrasted(&mut second.query, asked.question);
        }
        restore_halves(&mut lookups, asked.question);
    }
    let is_alone = lookups.len() == 1;
    for Lookup { shape, query } in &mut lookups {
        let is_whole_question = is_alone && *shape != Shape::Each;
        match asked.turns.last() {
            _ if *shape == Shape::Summary => {}
            // A question that leans on no earlier turn is its own best query.
            None if is_whole_question || query.is_empty() => asked.question.clone_into(query),
            // The rewriting has lost the new subject, which needs no other.
            Some(earlier)
                if is_whole_question && loses_subject(query, asked.question, earlier.question) =>
            {
                asked.question.clone_into(query);
            }
            Some(earlier)
                if is_whole_question && asks_again(query, asked.question, earlier.question) =>
            {
                *query = asked.after_earlier();
            }
            _ if query.is_empty() => asked.question.clone_into(query),
            _ => {}
        }
    }
    lookups
}

/// A part shows that the split went wrong if it is a mere word, has a number from nowhere, or is
/// what the message only states before it asks.
pub(crate) fn is_part_of(query: &str, asked: Asked<'_>) -> bool {
    let message = asked.question;
    let mut stated = text::sentences(message).into_iter().map(|range| &message[range]);
    let is_request = text::words(query).next().is_some_and(|it| REQUESTING.contains(&&*it));
    let is_background = message.contains('?')
        && !is_request
        && stated.any(|it| it.ends_with('.') && text::words(it).eq(text::words(query)));
    query.contains(' ')
        && !is_background
        && !rules::invents_number(query, &[&asked.after_earlier()])
}

fn loses_subject(rewritten: &str, message: &str, earlier: &str) -> bool {
    let [rewritten, mut new, earlier] = [rewritten, message, earlier].map(words::telling);
    new.retain(|word| !earlier.contains(word));
    new.len() > 1 && new.iter().all(|word| !words::has_like(&rewritten, word))
}

/// Whether a rewritten follow-up has kept nothing that `message` adds to the `earlier` question.
pub(crate) fn asks_again(rewritten: &str, message: &str, earlier: &str) -> bool {
    let [rewritten, message, earlier] =
        [rewritten, message, earlier].map(|it| Vec::from_iter(text::words(it)));
    message != earlier && rewritten.iter().all(|word| earlier.contains(word))
}

//! Two passages that answer differently, such as a contract and its amendment, are both shown.

use std::{collections::HashSet, rc::Rc};

use crate::{
    Generator, Passage, Result, Retriever, Sequence, Step, Support, Token,
    agreement::agree,
    beam::{Candidate, Hypothesis},
    critique,
    run::{Asked, Run},
    self_rag, text, words,
};

/// A passage that matches the query this much less than the answer's is about something else.
const CLOSE_MATCH: f32 = 0.12;
/// A rival must come this near to the answer's own strength, and be likelier right than not.
const AS_SURE: f32 = 0.85;
const LIKELY: f32 = 0.5;
/// A rival stands among the first so many passages.
const PLACES: usize = 3;
/// Two passages that share this much of their words were written from one form.
const SAME_FORM: f32 = 0.5;
const AMENDING: &str = "amend amendment addendum supersedes revised revision correction erratum \
                        variation rescinded henceforth";
/// Any text may speak of a change, but a title that does announces one.
const AMENDING_TITLES: [&str; 5] =
    [" change to ", " changes to ", " notice of change ", " update to ", " endorsement "];
const VERSIONS: &str = "old new draft final copy latest updated v";

/// Another passage's answer, if the model is about as sure of it, and it contradicts `best`.
pub(crate) async fn rival_of(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
    best: &Hypothesis,
    found: &[Rc<Passage>],
) -> Result<Option<Candidate>> {
    let [ours] = &best.candidates[..] else { return Ok(None) };
    let bar = LIKELY.max(AS_SURE * ours.strength);
    let other = found.iter().take(PLACES).find(|passage| {
        !Rc::ptr_eq(passage, &ours.evidence)
            && passage.score >= ours.evidence.score - CLOSE_MATCH
            && run.relevance_of(passage).is_none_or(|relevance| relevance >= bar)
            && speak_of_one_thing(&ours.evidence, passage, asked.query)
    });
    let Some(other) = other.filter(|_| run.request.limits.sentences > 1) else { return Ok(None) };
    let mut branch = self_rag::is_relevant(run, asked, "", other, true).await?;
    if branch.relevance < bar {
        return Ok(None);
    }
    run.is_drafting = false;
    let theirs = self_rag::generate(run, asked, &Hypothesis::start(), &mut branch).await?;
    run.is_drafting = true;

    // The two may say the same in other words, so their passage judges our sentence.
    let text = ours.sentence.text.clone();
    let differs = |it: &Candidate| !agree(&text, &it.sentence.text, asked.question);
    let theirs = theirs.filter(|it| it.strength >= bar && !it.leads_on && differs(it));
    let Some(theirs) = theirs else { return Ok(None) };
    let Some(tokens) = branch.sequence.replace(&text)? else { return Ok(None) };
    run.stats.generated_tokens += tokens;
    let (support, _) = critique::support(run.judge(&mut branch.sequence, Token::SUPPORT).await?);
    run.record(Step::Compare { passage: branch.index, text, support });
    Ok((support == Support::None).then_some(theirs))
}

/// Only then can two answers conflict. Two quotes from two builders just differ.
fn speak_of_one_thing(ours: &Passage, theirs: &Passage, query: &str) -> bool {
    let set = |text: &str| -> HashSet<String> { words::telling(text).into_iter().collect() };
    let [our_words, their_words] =
        [ours, theirs].map(|it| set(&format!("{} {}", it.place.source, it.captioned())));
    let amending = set(AMENDING);
    if our_words.is_disjoint(&amending) != their_words.is_disjoint(&amending)
        || announces_change(ours) != announces_change(theirs)
    {
        return true;
    }
    if ours.place.is_in_same_document(&theirs.place) {
        return false;
    }
    let versions = set(VERSIONS);
    let [our_name, their_name] = [ours, theirs].map(|it| {
        let mut name = set(it.place.source.rsplit_once('.').map_or(&it.place.source, |it| it.0));
        name.retain(|word| {
            !versions.contains(word) && !word.contains(|c: char| c.is_ascii_digit())
        });
        name
    });
    if our_name.is_subset(&their_name) || their_name.is_subset(&our_name) {
        return true;
    }
    let shared = our_words.intersection(&their_words).count() as f32;
    let is_one_form = shared >= SAME_FORM * our_words.len().max(their_words.len()) as f32;
    let names_only_ours = !(&our_name - &their_words).is_disjoint(&set(query));
    !is_one_form && !names_only_ours
}

/// "Changes to this policy" only says how one would be made.
fn announces_change(passage: &Passage) -> bool {
    let first_line = passage.text.split_once('\n').map_or("", |it| it.0);
    let heading = passage.place.heading.rsplit(" > ").next().unwrap_or_default();
    [heading, first_line].into_iter().filter(|it| !it.ends_with('.')).map(text::spaced).any(|it| {
        let mut rests = AMENDING_TITLES.iter().filter_map(|opening| it.strip_prefix(opening));
        rests.any(|rest| !rest.starts_with("this ") && !rest.starts_with("these "))
    })
}

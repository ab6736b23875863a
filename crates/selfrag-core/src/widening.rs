//! The model points at an answer, often in a word or two. What a person gets is the document's own
//! sentence, list or section around that, so that no unit, condition or step is lost.

use std::ops::Range;

use crate::{
    Form, Generator, Passage, Result, Retriever, Sentence, Shape,
    beam::Candidate,
    quote, rules,
    run::{Asked, Run},
    section::{self, Pointer, SECTION_WORDS},
    text,
};

/// The longest sentence that stands in for a value, alone and beside other parts.
const SENTENCE_WORDS: usize = 50;
const PART_WORDS: usize = 22;
/// A section no longer than this is its own main point.
const POINT_WORDS: usize = 30;
/// How many passages a section is followed through, on each side. Each row of a table is one.
const REACH: usize = 12;
const ROW_REACH: usize = 60;
/// A sentence leans on the one before if it starts with a pronoun, or has a link near its start.
const PRONOUNS: [&str; 6] = ["it", "they", "this", "these", "that", "such"];
const LINKS: [&str; 4] = ["therefore", "however", "otherwise", "also"];
const OPENING_WORDS: usize = 5;

/// Gives `candidate` the text that its `shape` calls for. True if that had to be cut short.
pub(crate) async fn widen(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    Candidate { sentence, evidence, .. }: &mut Candidate,
    shape: Shape,
    asked @ Asked { question, .. }: Asked<'_>,
    is_part: bool,
) -> Result<bool> {
    let drawn = quote::drawn_from(evidence, &sentence.text, question);
    let verdict = text::yes_or_no(&sentence.text).filter(|_| is_verdict(&sentence.text));
    let is_whole = match shape {
        Shape::Explain => true,
        _ if verdict.is_some() => false,
        Shape::List => true,
        Shape::Summary => false,
        _ => breaks_off(sentence, evidence, &drawn, run.thresholds().useful),
    };
    if is_whole {
        let reach = if evidence.is_row() { ROW_REACH } else { REACH };
        let mut around = run.retriever.around(&evidence.place, reach).await?;
        if !around.iter().any(|it| it.is_same(evidence)) {
            around = vec![Passage::clone(evidence)];
        }
        let pointer =
            Pointer { evidence, drawn: drawn.clone(), said: &sentence.text, shape, question };
        let mut lines = section::lines_around(&around, &pointer);
        let is_cut = section::cut_short(&mut lines);
        if !lines.is_empty() {
            (sentence.text, sentence.citations) = (section::laid_out(&lines), Vec::new());
            for within in lines.chunk_by(|a, b| a.passage.is_same(b.passage)) {
                let (first, last) = (&within[0], &within[within.len() - 1]);
                run.note_read(first.passage, None);
                sentence
                    .citations
                    .push(quote::cut(first.passage, first.range.start..last.range.end));
            }
            return Ok(is_cut);
        }
    }

    let is_brief = shape == Shape::Summary && text::count_words(&evidence.text) <= POINT_WORDS;
    let widest =
        if is_brief { 0..evidence.text.len() } else { with_what_it_leans_on(evidence, &drawn) };
    let most = match (is_part, is_whole) {
        (true, _) => PART_WORDS,
        (_, true) => SECTION_WORDS,
        _ => SENTENCE_WORDS,
    };
    let stands_in = |range: &Range<usize>| {
        let source = &evidence.text[range.clone()];
        let is_code =
            evidence.stretches.iter().any(|it| it.form == Form::Code && it.overlaps(range));
        let is_source = is_whole
            || verdict.is_some()
            || shape == Shape::Summary
            || holds(source, &sentence.text);
        is_source && !is_code && text::count_words(source) <= most
    };
    if let Some(range) = [widest, drawn].into_iter().find(stands_in) {
        let source = &evidence.text[range.clone()];
        let source = source.strip_prefix("- ").filter(|it| !it.contains('\n')).unwrap_or(source);
        // The model's own reason often says the opposite of its yes or no.
        let verdict = verdict
            .filter(|_| asked.takes_yes_or_no())
            .map_or("", |is_yes| if is_yes { "Yes. " } else { "No. " });
        sentence.text = format!("{verdict}{source}");
        sentence.citations = vec![quote::cut(evidence, range)];
    }
    Ok(false)
}

/// "No later than May" and "No-shows pay" are none.
fn is_verdict(said: &str) -> bool {
    said.trim_start_matches(char::is_alphabetic)
        .chars()
        .next()
        .is_none_or(|it| ![' ', '-', '‑'].contains(&it))
}

/// A small model often stops partway through a list or a code block, or before it.
fn breaks_off(
    Sentence { text: said, scores, .. }: &Sentence,
    passage: &Passage,
    drawn: &Range<usize>,
    useful: f32,
) -> bool {
    let opening = |code: &str| Vec::from_iter(text::words(code).take(3));
    let is_of_little_use = scores.and_then(|it| it.utility).is_some_and(|it| it < useful);
    rules::is_introduction(said)
        || passage.stretches.iter().filter(|it| it.overlaps(drawn)).any(|it| match it.form {
            Form::List => is_of_little_use || passage.text[drawn.clone()].contains('\n'),
            Form::Code => passage.text.get(it.range.clone()).map(opening) == Some(opening(said)),
            Form::Row => false,
        })
}

fn with_what_it_leans_on(passage: &Passage, drawn: &Range<usize>) -> Range<usize> {
    let opening = Vec::from_iter(text::words(&passage.text[drawn.clone()]).take(OPENING_WORDS));
    let leans = opening.first().is_some_and(|it| PRONOUNS.contains(&it.as_str()))
        || opening.iter().any(|it| LINKS.contains(&it.as_str()));
    let before = quote::units(passage).into_iter().rfind(|unit| unit.end <= drawn.start);
    match before.filter(|it| leans && !passage.text[it.end..drawn.start].contains('\n')) {
        Some(before) => before.start..drawn.end,
        None => drawn.clone(),
    }
}

fn holds(source: &str, said: &str) -> bool {
    let held: Vec<String> = text::words(source).collect();
    text::words(said).next().is_some() && text::words(said).all(|word| held.contains(&word))
}

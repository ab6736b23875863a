//! The model points at an answer, often in a word or two. What a person gets is the document's own
//! sentence, list or section around that, so that no unit, condition or step is lost.

use std::ops::Range;

use crate::{
    Form, Generator, Passage, Result, Retriever, Shape,
    beam::Candidate,
    quote, rules,
    run::{Asked, Run},
    text,
};

/// The longest sentence that stands in for a value, alone and beside other parts.
const SENTENCE_WORDS: usize = 45;
const PART_WORDS: usize = 22;
/// A section or a paragraph up to this long is given whole, and a longer list in brief.
const SECTION_WORDS: usize = 120;
const MOST_WORDS: usize = 700;
/// How many passages a section is followed through, on each side.
const REACH: usize = 12;
/// A sentence leans on the one before if it starts with a pronoun, or has a link near its start.
const PRONOUNS: [&str; 6] = ["it", "they", "this", "these", "that", "such"];
const LINKS: [&str; 4] = ["therefore", "however", "otherwise", "also"];
const OPENING_WORDS: usize = 5;

/// A paragraph, a list, a code block or a row.
struct Block<'a> {
    passage: &'a Passage,
    range: Range<usize>,
    form: Option<Form>,
}

/// Gives `candidate` the text that its `shape` calls for. True if that had to be cut short.
pub(crate) async fn make_whole(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    Candidate { sentence, evidence, .. }: &mut Candidate,
    shape: Shape,
    asked: Asked<'_>,
    is_part: bool,
) -> Result<bool> {
    if text::yes_or_no(&sentence.text).is_some() && shape != Shape::Explain {
        return Ok(false);
    }
    let drawn = quote::drawn_from(evidence, &sentence.text, asked.question);
    let is_whole = matches!(shape, Shape::List | Shape::Explain)
        || (shape != Shape::Summary && breaks_off(&sentence.text, evidence, &drawn));
    if is_whole {
        let section = section_of(run.retriever.around(&evidence.place, REACH).await?, evidence);
        let mut blocks = chosen(&section, evidence, &drawn, shape, &sentence.text);
        let mut words = 0;
        let fitting = blocks.iter().take_while(|it| {
            let has_room = words < MOST_WORDS;
            words += it.words();
            has_room
        });
        let fitting = fitting.count();
        let is_cut = !blocks.split_off(fitting).is_empty();
        if !blocks.is_empty() {
            sentence.text = laid_out(&blocks);
            sentence.citations.clear();
            for within in blocks.chunk_by(|a, b| std::ptr::eq(a.passage, b.passage)) {
                let (first, last) = (&within[0], &within[within.len() - 1]);
                run.note_read(first.passage, None);
                sentence
                    .citations
                    .push(quote::cut(first.passage, first.range.start..last.range.end));
            }
            return Ok(is_cut);
        }
    }
    let most = if is_part {
        PART_WORDS
    } else if is_whole {
        SECTION_WORDS
    } else {
        SENTENCE_WORDS
    };
    let range = [with_what_it_leans_on(evidence, &drawn), drawn].into_iter().find(|range| {
        let source = &evidence.text[range.clone()];
        let is_source = is_whole || shape == Shape::Summary || holds(source, &sentence.text);
        is_source && count_words(source) <= most
    });
    if let Some(range) = range.filter(|it| !evidence.is_code(it)) {
        let source = &evidence.text[range.clone()];
        sentence.text =
            source.strip_prefix("- ").filter(|it| !it.contains('\n')).unwrap_or(source).into();
        sentence.citations = vec![quote::cut(evidence, range)];
    }
    Ok(false)
}

/// A small model often stops partway through a list or a code block, or before it.
fn breaks_off(said: &str, passage: &Passage, drawn: &Range<usize>) -> bool {
    let opening = |code: &str| Vec::from_iter(text::words(code).take(3));
    rules::is_introduction(said)
        || passage.stretches.iter().filter(|it| it.overlaps(drawn)).any(|it| match it.form {
            Form::List => passage.text[drawn.clone()].contains('\n'),
            Form::Code => passage.text.get(it.range.clone()).map(opening) == Some(opening(said)),
            Form::Row => false,
        })
}

/// Those of `around` that are under the same headings as `evidence`, with no others between.
fn section_of(around: Vec<Passage>, evidence: &Passage) -> Vec<Passage> {
    let mut sections = around.chunk_by(|a, b| a.place.heading == b.place.heading);
    let own = sections.find(|it| it.iter().any(|passage| passage.is_same(evidence)));
    own.map_or_else(|| vec![evidence.clone()], <[Passage]>::to_vec)
}

/// Nothing, where the sentences that were `drawn` on are all that is asked for.
fn chosen<'a>(
    section: &'a [Passage],
    evidence: &Passage,
    drawn: &Range<usize>,
    shape: Shape,
    said: &str,
) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block> = section.iter().flat_map(blocks_of).collect();
    let is_drawn = |it: &Block| it.passage.is_same(evidence) && it.range.start < drawn.end;
    let Some(at) = blocks.iter().rposition(is_drawn) else { return Vec::new() };
    let fits = |blocks: &[Block]| blocks.iter().map(Block::words).sum::<usize>() <= SECTION_WORDS;
    if shape == Shape::Explain && fits(&blocks) {
        return blocks;
    }
    let is_in_one_item = !evidence.text[drawn.clone()].contains('\n');
    if shape == Shape::List && is_in_one_item && said.matches(',').count() > 1 {
        return Vec::new();
    }
    let is_item = |at: usize| blocks.get(at).is_some_and(Block::is_item);
    let introduces =
        !is_item(at) && (blocks[at].text().ends_with(':') || drawn.end == blocks[at].range.end);
    let first = at + usize::from(introduces);
    if !is_item(first) {
        let is_given = shape == Shape::Explain && fits(&blocks[at..=at]);
        return blocks.drain(at..at + usize::from(is_given)).collect();
    }
    // A second list is the same one where only a passage or a page ends between them.
    let start = (0..first).rev().take_while(|&at| is_item(at)).last().unwrap_or(first);
    let end = (first..blocks.len()).take_while(|&at| is_item(at)).count() + first;
    let is_long_table = blocks[first].form == Some(Form::Row) && !fits(&blocks[start..end]);
    if is_long_table {
        return Vec::new();
    }
    let is_introduced = start > 0 && (introduces || blocks[start - 1].text().ends_with(':'));
    let mut list: Vec<Block> = blocks.drain(start - usize::from(is_introduced)..end).collect();
    if is_introduced {
        let last = text::sentences(list[0].text()).pop().unwrap_or_default();
        list[0].range.start += last.start;
    }
    list
}

fn blocks_of(passage: &Passage) -> Vec<Block<'_>> {
    let (mut blocks, mut start) = (Vec::<Block>::new(), 0);
    for line in passage.text.split_inclusive('\n') {
        let range = start..start + line.trim_end().len();
        start += line.len();
        let stretch = passage.stretches.iter().find(|it| it.overlaps(&range));
        match blocks.last_mut() {
            _ if range.is_empty() => {}
            Some(open) if stretch.is_some_and(|it| it.overlaps(&open.range)) => {
                open.range.end = range.end
            }
            _ => blocks.push(Block { passage, range, form: stretch.map(|it| it.form) }),
        }
    }
    blocks
}

/// A long list gives the first sentence of each item, if that makes it short. Its quote is whole.
fn laid_out(blocks: &[Block]) -> String {
    let in_brief = |block: &Block| {
        let is_prose = matches!(block.form, None | Some(Form::List));
        let line = |line: &str| match text::sentences(line).first() {
            Some(first) if is_prose => line[..first.end].to_owned(),
            _ => line.to_owned(),
        };
        Vec::from_iter(block.text().lines().map(line)).join("\n")
    };
    let whole = Vec::from_iter(blocks.iter().map(Block::text)).join("\n");
    let brief = Vec::from_iter(blocks.iter().map(in_brief)).join("\n");
    let is_better = count_words(&whole) > SECTION_WORDS && count_words(&brief) <= SECTION_WORDS;
    if is_better { brief } else { whole }
}

fn with_what_it_leans_on(passage: &Passage, drawn: &Range<usize>) -> Range<usize> {
    let opening: Vec<String> =
        text::words(&passage.text[drawn.clone()]).take(OPENING_WORDS).collect();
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

fn count_words(text: &str) -> usize {
    text.split_whitespace().count()
}

impl Block<'_> {
    fn text(&self) -> &str {
        &self.passage.text[self.range.clone()]
    }

    fn words(&self) -> usize {
        count_words(self.text())
    }

    /// A long numbered step is a paragraph of its own.
    fn is_item(&self) -> bool {
        let marker = self.text().split(' ').next().and_then(|it| it.strip_suffix(['.', ')']));
        self.form.is_some()
            || marker.is_some_and(|it| it.trim_start_matches('(').parse::<u8>().is_ok())
    }
}

impl Passage {
    fn is_same(&self, other: &Self) -> bool {
        (self.place.start, &self.text) == (other.place.start, &other.text)
    }

    fn is_code(&self, range: &Range<usize>) -> bool {
        self.stretches.iter().any(|it| it.form == Form::Code && it.overlaps(range))
    }
}

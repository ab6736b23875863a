//! The list, steps or section that some words stand in, across the boundaries of passages.

use std::ops::Range;

use crate::{Form, Passage, Shape, text};

/// A section or a list up to this long is given whole, unasked.
pub(crate) const SECTION_WORDS: usize = 120;
/// A longer numbered list is more often a policy's clauses than the steps of one task.
const STEPS_WORDS: usize = 350;
const MOST_WORDS: usize = 700;
/// A question with one of these wants a list however long it is.
const ASKING_FOR_ALL: [&str; 6] =
    [" all ", " steps ", " list ", " changed ", " how do i ", " how to "];

/// A paragraph, an item, a row or a whole code block.
#[derive(Clone)]
pub(crate) struct Line<'a> {
    pub passage: &'a Passage,
    pub range: Range<usize>,
    form: Option<Form>,
}

/// Where an answer points, and what was asked.
pub(crate) struct Pointer<'a> {
    pub evidence: &'a Passage,
    pub drawn: Range<usize>,
    pub said: &'a str,
    pub shape: Shape,
    pub question: &'a str,
}

/// Nothing, where the sentences that were drawn on are all that is asked for.
pub(crate) fn lines_around<'a>(around: &'a [Passage], pointer: &Pointer<'_>) -> Vec<Line<'a>> {
    let Pointer { evidence, drawn, said, shape, question } = pointer;
    let mut sections = around.chunk_by(|a, b| a.place.heading == b.place.heading);
    let section = sections.find(|it| it.iter().any(|passage| passage.is_same(evidence)));
    let lines: Vec<Line> = section.unwrap_or_default().iter().flat_map(lines_of).collect();
    let is_drawn = |it: &Line| it.passage.is_same(evidence) && it.range.end > drawn.start;
    let Some(at) = lines.iter().position(is_drawn) else { return Vec::new() };
    if *shape == Shape::Explain && fits(&lines) {
        return lines;
    }
    let is_one_line = drawn.end <= lines[at].range.end;
    let names_several = match said.matches(',').count() {
        0 => false,
        1 => said.contains(" and ") && !lines[at].is_item(),
        _ => true,
    };
    if *shape != Shape::Explain && is_one_line && names_several {
        return Vec::new();
    }

    let asked = text::spaced(question);
    let wants_all = ASKING_FOR_ALL.iter().any(|it| asked.contains(it));
    let leads_in =
        lines[at].introduces() || *shape != Shape::Explain || drawn.end == lines[at].range.end;
    let lists = [list_at(&lines, at, leads_in), sublist_at(&lines, at)];
    let is_listed = |list: &&Range<usize>| lines[list.end - 1].form != Some(Form::Row);
    let brief_words = |list: &Range<usize>| text::count_words(&in_brief(&lines[list.clone()]));
    let is_wanted_whole = |list: &Range<usize>| match shape {
        Shape::List => wants_all || !is_one_line,
        Shape::Explain => wants_all && count_words(&lines[list.clone()]) <= STEPS_WORDS,
        _ => lines[at].introduces(),
    };
    let chosen = (lists.iter().flatten().find(|it| fits(&lines[(*it).clone()])))
        .or_else(|| {
            lists
                .iter()
                .flatten()
                .find(|it| *shape != Shape::Explain && brief_words(it) <= SECTION_WORDS)
        })
        .or_else(|| lists[0].as_ref().filter(|it| is_listed(it) && is_wanted_whole(it)));
    let Some(chosen) = chosen else {
        // Some lists are written as paragraphs.
        if *shape == Shape::List && fits(&lines) {
            return lines;
        }
        return Vec::from_iter(fits(&lines[at..=at]).then(|| lines[at].clone()));
    };
    let mut chosen = lines[chosen.clone()].to_vec();
    // Of a paragraph that leads into a list, only the end does.
    if !chosen[0].is_item() {
        let last = chosen[0].range.start
            + text::sentences(chosen[0].text()).pop().unwrap_or_default().start;
        chosen[0].range.start = if is_drawn(&chosen[0]) { last.min(drawn.start) } else { last };
    }
    chosen
}

/// The items around line `at`, or after it if it `leads_in`, with their introduction.
fn list_at(lines: &[Line], at: usize, leads_in: bool) -> Option<Range<usize>> {
    let is_item = |&at: &usize| lines.get(at).is_some_and(|it| it.is_item() || is_aside(lines, at));
    let within = [at, at + usize::from(leads_in)].into_iter().find(is_item)?;
    let start = (0..=within).rev().take_while(is_item).last()?;
    let end = (within..).take_while(is_item).last()? + 1;
    let is_introduced = start > at || (start > 0 && lines[start - 1].introduces());
    Some(start - usize::from(is_introduced)..end)
}

/// A note or a warning between two numbered steps is part of them.
fn is_aside(lines: &[Line], at: usize) -> bool {
    let before = lines[..at].iter().rev().find_map(Line::number);
    before.is_some_and(|it| lines[at..].iter().find_map(Line::number) == Some(it + 1))
}

/// Nested lists are stored flat, but a numbered item or an introduction ends the one before.
fn sublist_at(lines: &[Line], at: usize) -> Option<Range<usize>> {
    let heads = |line: &Line| line.introduces() || line.is_numbered();
    let head =
        (0..=at).rev().take_while(|&it| lines[it].is_item()).find(|&it| heads(&lines[it]))?;
    let items = lines[head + 1..].iter().take_while(|it| it.is_item() && !heads(it)).count();
    (items > 0).then_some(head..head + 1 + items)
}

fn lines_of(passage: &Passage) -> Vec<Line<'_>> {
    let (mut lines, mut start) = (Vec::<Line>::new(), 0);
    for line in passage.text.split_inclusive('\n') {
        let range = start..start + line.trim_end().len();
        start += line.len();
        let stretch = passage.stretches.iter().find(|it| it.overlaps(&range));
        let code = stretch.filter(|it| it.form == Form::Code);
        match lines.last_mut() {
            _ if range.is_empty() => {}
            Some(open) if code.is_some_and(|it| it.overlaps(&open.range)) => {
                open.range.end = range.end
            }
            _ => lines.push(Line { passage, range, form: stretch.map(|it| it.form) }),
        }
    }
    lines
}

fn count_words(lines: &[Line]) -> usize {
    lines.iter().map(|it| text::count_words(it.text())).sum()
}

fn fits(lines: &[Line]) -> bool {
    count_words(lines) <= SECTION_WORDS
}

/// Cuts `lines` to the most that an answer holds, and says whether that lost any.
pub(crate) fn cut_short(lines: &mut Vec<Line>) -> bool {
    let (all, mut words) = (lines.len(), 0);
    lines.retain(|line| {
        let has_room = words < MOST_WORDS;
        words += text::count_words(line.text());
        has_room
    });
    lines.len() < all
}

/// A long list gives the first sentence of each item, if that makes it short. Its quote is whole.
pub(crate) fn laid_out(lines: &[Line]) -> String {
    Some(in_brief(lines))
        .filter(|brief| !fits(lines) && text::count_words(brief) <= SECTION_WORDS)
        .unwrap_or_else(|| Vec::from_iter(lines.iter().map(Line::text)).join("\n"))
}

fn in_brief(lines: &[Line]) -> String {
    let brief = |line: &Line| match text::sentences(line.text()).first() {
        Some(first) if line.form == Some(Form::List) || line.is_numbered() => {
            line.text()[..first.end].to_owned()
        }
        _ => line.text().to_owned(),
    };
    Vec::from_iter(lines.iter().map(brief)).join("\n")
}

impl Line<'_> {
    fn text(&self) -> &str {
        &self.passage.text[self.range.clone()]
    }

    fn introduces(&self) -> bool {
        self.text().ends_with(':')
    }

    fn number(&self) -> Option<u32> {
        let marker = self.text().split(' ').next()?.strip_suffix(['.', ')'])?;
        marker.trim_start_matches('(').parse::<u8>().ok().map(u32::from)
    }

    fn is_numbered(&self) -> bool {
        self.number().is_some()
    }

    /// A long numbered step is a paragraph of its own.
    fn is_item(&self) -> bool {
        self.form.is_some() || self.is_numbered()
    }
}

impl Passage {
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self.place.start, &self.text) == (other.place.start, &other.text)
    }
}

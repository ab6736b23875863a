//! Cuts a document's blocks into passages. Its extracted text is its blocks, one a line.
//!
//! Sizes are in bytes, which follow the count of tokens better than words do across scripts.

use std::ops::Range;

use selfrag_core::{Form, Passage, Place, Provenance, Result, Stretch, text};
use serde::{Deserialize, Serialize};

use crate::{Block, Document, Kind, Row, frame};

/// About 100 words of English.
const TARGET: usize = 620;
const LONGEST: usize = 800;
/// A list or a code block stays whole up to here.
const LONGEST_WHOLE: usize = 1800;
/// Anything shorter says too little alone, and joins what follows.
const SHORTEST: usize = 160;
const MAX_HEADING_CHARS: usize = 200;
const MAX_HEADING_DEPTH: u32 = 6;

/// A passage as a text file stores it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub body: Body,
    pub is_ocr: bool,
    pub row: Option<Row>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Body {
    heading: String,
    clause: Option<String>,
    page: Option<u32>,
    anchor: Option<String>,
    /// In UTF-16 code units.
    start: u32,
    text: String,
    breaks: Vec<usize>,
    stretches: Vec<Stretch>,
}

impl Body {
    /// Adds one unit of a block.
    fn append(&mut self, unit: &str, kind: Kind, is_first: bool) {
        let range = self.text.len()..self.text.len() + unit.len();
        self.text += unit;
        self.breaks.push(range.end);
        let form = match kind {
            Kind::List => Form::List,
            Kind::Code => Form::Code,
            Kind::Row => Form::Row,
            Kind::Heading | Kind::Paragraph => return,
        };
        match self.stretches.last_mut() {
            Some(open) if !is_first => open.range.end = range.end,
            _ => self.stretches.push(Stretch { form, range }),
        }
    }
}

impl Stored {
    pub fn open(name: &str, frame: &[u8]) -> Result<Self> {
        frame::open_either::<_, Body>(name, frame)
    }

    pub fn passage(self, document: &Document) -> Passage {
        let Body { heading, clause, page, anchor, start, text, breaks, stretches } = self.body;
        let place = Place {
            document: document.id.clone(),
            source: document.source.clone(),
            title: document.title.clone(),
            heading,
            clause,
            page,
            anchor,
            ocr: self.is_ocr,
            start: start as usize,
            end: (start as usize).saturating_add(text::utf16_len(&text)),
            provenance: Provenance {
                domain: document.domain.clone(),
                version: document.hash.clone(),
                ..Provenance::default()
            },
        };
        let table = self.row.map(|row| row.table);
        let (day, may_be_page) = (document.day.clone(), document.may_be_page);
        Passage { place, text, breaks, stretches, table, day, may_be_page, ..Passage::default() }
    }
}

#[derive(Default)]
struct Cutter<'a> {
    /// With their levels, outermost first.
    headings: Vec<(u32, &'a Block)>,
    title: &'a str,
    /// Where the current block starts.
    offset: usize,
    open: Stored,
    done: Vec<Stored>,
}

pub(crate) fn cut(title: &str, blocks: &[Block]) -> Vec<Stored> {
    let mut cutter = Cutter { title, ..Cutter::default() };
    for (index, block) in blocks.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| &blocks[before]);
        cutter.take(block, before, blocks.get(index + 1));
        cutter.offset += text::utf16_len(&block.text) + 1;
    }
    cutter.close();
    cutter.done
}

fn level(block: &Block) -> Option<u32> {
    (block.kind == Kind::Heading).then(|| block.level.unwrap_or(1).min(MAX_HEADING_DEPTH))
}

impl<'a> Cutter<'a> {
    fn take(&mut self, block: &'a Block, before: Option<&Block>, after: Option<&Block>) {
        if let Some(own) = level(block) {
            self.close();
            self.headings.retain(|&(outer, _)| outer < own);
            // A heading with nothing under it would be in no passage, so it is read as text.
            if after.is_some_and(|after| level(after).is_none_or(|next| next > own)) {
                return self.headings.push((own, block));
            }
        }
        let is_whole = |block: &Block| matches!(block.kind, Kind::List | Kind::Code);
        let is_introduced = is_whole(block) && before.is_some_and(|it| it.kind == Kind::Paragraph);
        let introduces = after.is_some_and(is_whole) && block.text.ends_with(':');
        let len = block.text.len() + after.filter(|_| introduces).map_or(0, |it| it.text.len());
        let stands_apart = [before, Some(block)].iter().flatten().any(|it| it.kind == Kind::Row)
            || block.page != self.open.body.page
            || block.clause.is_some()
            || (self.open.body.text.len() >= SHORTEST && self.open.body.text.len() + len > LONGEST);
        if block.text.trim().is_empty() || (stands_apart && !is_introduced) {
            self.close();
        }

        let limit = if block.kind == Kind::Paragraph { LONGEST } else { LONGEST_WHOLE };
        let parts = if block.text.len() <= limit { 1 } else { block.text.len().div_ceil(TARGET) };
        let part_len = block.text.len() / parts;
        let (mut end, mut part_start, mut offset) = (0, 0, self.offset);
        for unit in units(block) {
            if parts > 1 && end > part_start && unit.start + unit.len() / 2 > part_start + part_len
            {
                self.close();
                part_start = unit.start;
            }
            let gap = &block.text[end..unit.start];
            offset += text::utf16_len(gap);
            if self.open.body.text.is_empty() {
                self.start(block, offset);
            } else {
                self.open.body.text.extend((end == 0).then_some('\n'));
                self.open.body.text += gap;
            }
            let is_first = std::mem::replace(&mut end, unit.end) == 0;
            offset += text::utf16_len(&block.text[unit.clone()]);
            self.open.body.append(&block.text[unit], block.kind, is_first);
            self.open.is_ocr |= block.ocr == Some(true);
            if let (Some(Row { table, cells }), None) = (&block.row, &self.open.row) {
                let cells = if is_first { cells.clone() } else { Vec::new() };
                self.open.row = Some(Row { table: *table, cells });
            }
        }
        // The next block could not follow on without the space that was left out.
        if end < block.text.len() || block.kind == Kind::Heading {
            self.close();
        }
    }

    fn start(&mut self, block: &Block, offset: usize) {
        let headings = || self.headings.iter().map(|&(_, heading)| heading);
        let names = headings().filter(|heading| heading.text != self.title);
        let names: Vec<_> =
            names.map(|it| text::first_chars(&it.text, MAX_HEADING_CHARS)).collect();
        let inward = || headings().chain([block]).rev();
        self.open.body = Body {
            heading: names.join(" > "),
            clause: inward().find_map(|block| block.clause.clone()),
            anchor: inward().find_map(|block| block.anchor.clone()),
            page: block.page,
            start: offset as u32,
            ..Body::default()
        };
    }

    fn close(&mut self) {
        if !self.open.body.text.is_empty() {
            self.done.push(std::mem::take(&mut self.open));
        }
    }
}

/// What a quote can be: a sentence, a line of a list, or a whole row or code block.
fn units(block: &Block) -> Vec<Range<usize>> {
    let text = block.text.as_str();
    let after_each = |separator: char| {
        let pieces = text.split_inclusive(separator).scan(0, |end, piece| {
            *end += piece.len();
            Some(text::trimmed(text, *end - piece.len()..*end))
        });
        pieces.collect::<Vec<_>>()
    };
    let whole = text::trimmed(text, 0..text.len());
    let (units, longest) = match block.kind {
        Kind::Row | Kind::Code if text.len() <= LONGEST_WHOLE => (vec![whole], LONGEST_WHOLE),
        Kind::Row => (after_each(';'), LONGEST),
        Kind::List | Kind::Code => (after_each('\n'), LONGEST),
        Kind::Paragraph | Kind::Heading => (text::sentences(text), LONGEST),
    };
    let mut short = Vec::new();
    for mut unit in units {
        while unit.len() > longest {
            let most = &text[unit.start..text.floor_char_boundary(unit.start + TARGET)];
            let end =
                unit.start + most.rfind(' ').filter(|&at| at > SHORTEST).unwrap_or(most.len());
            short.push(text::trimmed(text, unit.start..end));
            unit.start = end;
        }
        short.push(text::trimmed(text, unit));
    }
    short.retain(|unit| !unit.is_empty());
    short
}

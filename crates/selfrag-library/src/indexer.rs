//! Builds a segment's keyword index, a document at a time.

use fnv::FnvHashSet;
use selfrag_core::Passage;

use crate::{
    Document,
    labels::Labeller,
    passages::Stored,
    postings::Postings,
    segment::{KEYWORD_ONLY, Record, Segment},
    table,
    terms::{self, Term},
    vectors::Vectors,
};

#[derive(Default)]
pub(crate) struct Indexer {
    segment: Segment,
    occurrences: Vec<(Term, u32)>,
    words: FnvHashSet<String>,
}

impl Indexer {
    /// `file` is the number of the document's text file.
    pub fn add_stored(&mut self, document: &Document, file: u32, stored: Vec<Stored>) {
        let first = self.segment.len();
        let keyword_only = table::keyword_only(&stored, document.tables.len());
        self.add(document, file, &mut stored.into_iter().map(|it| it.passage(document)));
        let keys = self.segment.keys[first..].iter_mut().zip(keyword_only);
        keys.filter(|&(_, is_marked)| is_marked).for_each(|(key, _)| *key = KEYWORD_ONLY);
    }

    pub fn add(
        &mut self,
        document: &Document,
        file: u32,
        passages: &mut dyn Iterator<Item = Passage>,
    ) {
        let mut labeller = Labeller::default();
        for passage in passages {
            let (number, text) = (self.segment.len() as u32, passage.captioned());
            let words = terms::words(&text);
            let mut terms = terms::of_passage(&words);
            self.segment.lengths.push(terms.len() as u16);
            self.segment.keys.push(terms::hash(&[&text]));
            labeller.label(number, &passage.place, &text, &mut terms);
            self.occurrences.extend(terms.into_iter().map(|term| (term, number)));

            self.words.extend(terms::part_numbers(&words));
            let spelled = words.into_iter().filter(|word| !word.is_unspaced()).map(|it| it.folded);
            let is_word = |it: &String| {
                it.len() <= terms::LONGEST_WORD && it.starts_with(char::is_alphabetic)
            };
            self.words.extend(spelled.filter(is_word));
        }
        self.occurrences.extend(labeller.series());
        let end = self.segment.len() as u32;
        self.segment.records.push(Record { document: document.clone(), file, end });
    }

    /// A segment with no vectors yet.
    pub fn finish(self, frame_ends: Vec<u32>) -> Segment {
        let vectors = Vectors::none(self.segment.len()).into();
        let (postings, analysis) = (Postings::new(self.occurrences), terms::ANALYSIS);
        let segment = Segment { postings, analysis, frame_ends, vectors, ..self.segment };
        segment.with_stems(self.words.iter().map(|word| terms::stem_text(word)))
    }
}

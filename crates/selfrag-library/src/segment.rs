//! An immutable run of documents, with all that search needs of them but their text.

use std::{ops::Range, sync::Arc};

use selfrag_core::Result;
use serde::{Deserialize, Serialize};

use crate::{Document, frame, postings::Postings, terms, vectors::Vectors};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Record {
    pub document: Document,
    /// The number of its text file.
    pub file: u32,
    /// One past its last passage.
    pub end: u32,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Segment {
    /// What made the vectors.
    pub embedder: String,
    pub records: Vec<Record>,
    /// For each passage: where its frame ends in its document's text file.
    frame_ends: Vec<u32>,
    /// For each passage: how many terms it has.
    pub lengths: Vec<u16>,
    pub postings: Postings,
    pub vectors: Arc<Vectors>,
    /// Indices of `records`, in the order of their ids.
    #[serde(skip)]
    by_id: Vec<u32>,
    #[serde(skip)]
    pub total_length: usize,
}

impl Segment {
    /// One document, which has no file and no vectors yet.
    pub fn of(document: Document, texts: &[String], frame_ends: Vec<u32>) -> Self {
        let (mut occurrences, mut lengths) = (Vec::new(), Vec::new());
        for (passage, text) in (0..).zip(texts) {
            let terms = terms::of_passage(text);
            lengths.push(terms.len() as u16);
            occurrences.extend(terms.into_iter().map(|term| (term, passage)));
        }
        let records = vec![Record { document, file: 0, end: texts.len() as u32 }];
        let postings = Postings::new(occurrences);
        Self { records, frame_ends, lengths, postings, ..Self::default() }.finished()
    }

    /// Each part comes with its deleted records, in order, which are left out.
    pub fn merge(parts: &[(&Self, &[u32])]) -> Self {
        let mut merged = Self { embedder: parts[0].0.embedder.clone(), ..Self::default() };
        let (mut renumbered, mut vectors) = (Vec::new(), Vec::new());
        for &(part, deleted) in parts {
            let mut numbers = vec![None; part.len()];
            for (index, record) in (0..).zip(&part.records) {
                if deleted.binary_search(&index).is_ok() {
                    continue;
                }
                for passage in part.passages_of(index as usize) {
                    numbers[passage] = Some(merged.len() as u32);
                    merged.lengths.push(part.lengths[passage]);
                    merged.frame_ends.push(part.frame_ends[passage]);
                    vectors.push(part.vectors.get(passage));
                }
                merged.records.push(Record { end: merged.len() as u32, ..record.clone() });
            }
            renumbered.push((&part.postings, numbers));
        }
        merged.vectors = Vectors::gather(vectors.len(), vectors.into_iter()).into();
        Self { postings: Postings::merge(&renumbered), ..merged }.finished()
    }

    pub fn open(name: &str, bytes: &[u8]) -> Result<Self> {
        let segment: Self = frame::open(name, bytes)?;
        let ends = || segment.records.iter().map(|record| record.end as usize);
        let is_sound = [segment.frame_ends.len(), segment.vectors.len()] == [segment.len(); 2]
            && ends().is_sorted()
            && ends().next_back() == Some(segment.len())
            && segment.vectors.is_sound()
            && segment.postings.is_sound(segment.len());
        if !is_sound {
            return Err(frame::damaged(name, "contradicts itself"));
        }
        Ok(Self { postings: segment.postings.shrunk(), ..segment }.finished())
    }

    fn finished(mut self) -> Self {
        self.by_id = (0..self.records.len() as u32).collect();
        self.by_id.sort_by_key(|&index| &self.records[index as usize].document.id);
        self.total_length = self.lengths.iter().map(|&length| usize::from(length)).sum();
        self
    }

    /// How many passages it has.
    pub fn len(&self) -> usize {
        self.lengths.len()
    }

    pub fn find(&self, id: &str) -> Option<u32> {
        let id_of = |&index: &u32| self.records[index as usize].document.id.as_str();
        self.by_id.binary_search_by_key(&id, id_of).ok().map(|at| self.by_id[at])
    }

    pub fn passages_of(&self, record: usize) -> Range<usize> {
        let start = self.records[..record].last().map_or(0, |before| before.end);
        start as usize..self.records[record].end as usize
    }

    /// A passage's record, and the place of its frame in that record's text file.
    pub fn locate(&self, passage: usize) -> (&Record, Range<usize>) {
        let record = self.records.partition_point(|record| record.end as usize <= passage);
        let earlier = &self.frame_ends[self.passages_of(record).start..passage];
        let start = earlier.last().map_or(0, |&end| end as usize);
        (&self.records[record], start..start.max(self.frame_ends[passage] as usize))
    }
}

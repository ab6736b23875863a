//! An immutable run of documents, with all that search needs of them but their text.

use std::{cell::OnceCell, ops::Range, sync::Arc};

use selfrag_core::{Order, Result};
use serde::{Deserialize, Serialize};

use crate::{
    Document, format_1, frame,
    names::Names,
    passages::Stored,
    postings::Postings,
    store::{self, File, Store},
    terms,
    vectors::{Vector, Vectors},
};

/// The hash of what is embedded for a passage. Passages with one key can share a vector.
pub(crate) type Key = u64;
/// In the place of the key of a passage that is never embedded.
pub(crate) const KEYWORD_ONLY: Key = Key::MAX;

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
    pub frame_ends: Vec<u32>,
    /// For each passage: how many terms it has.
    pub lengths: Vec<u16>,
    pub postings: Postings,
    pub vectors: Arc<Vectors>,
    /// The [`terms::ANALYSIS`] that made its terms and keys.
    pub analysis: u16,
    pub keys: Vec<Key>,
    /// The stems of its words, one a line, from which a half-typed word is completed.
    pub stems: String,
    #[serde(skip)]
    pub derived: Derived,
}

/// What is worked out from the rest on first use.
#[derive(Debug, Default)]
pub(crate) struct Derived {
    /// Indices of the records, in the order of their ids.
    by_id: OnceCell<Vec<u32>>,
    /// The passages that have a vector, in the order of their keys.
    by_key: OnceCell<Vec<u32>>,
    total_length: OnceCell<usize>,
    is_embedded: OnceCell<bool>,
    names: OnceCell<Names>,
}

/// A segment is cloned only to be changed.
impl Clone for Derived {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Segment {
    /// Each part comes with its deleted records, in order, which are left out.
    pub fn merge(parts: &[(&Self, &[u32])]) -> Self {
        let Self { embedder, analysis, .. } = parts[0].0;
        let mut merged =
            Self { embedder: embedder.clone(), analysis: *analysis, ..Self::default() };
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
                    merged.keys.push(part.keys[passage]);
                    vectors.push(part.vectors.find(passage));
                }
                merged.records.push(Record { end: merged.len() as u32, ..record.clone() });
            }
            renumbered.push((&part.postings, numbers));
        }
        merged.vectors = Vectors::gather(&vectors).into();
        merged.postings = Postings::merge(&renumbered);
        merged.with_stems(parts.iter().flat_map(|(part, _)| part.stems.lines()))
    }

    /// Keeps those of `stems` that a passage holds.
    pub fn with_stems(self, stems: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let held: Vec<_> =
            stems.filter(|it| self.postings.has(terms::hash(&[it.as_ref()]))).collect();
        let mut stems: Vec<&str> = held.iter().map(AsRef::as_ref).collect();
        stems.sort_unstable();
        stems.dedup();
        Self { stems: stems.join("\n"), ..self }
    }

    pub fn open(name: &str, bytes: &[u8]) -> Result<Self> {
        let segment: Self = frame::open_either::<_, format_1::Segment>(name, bytes)?;
        let ends = || segment.records.iter().map(|record| record.end as usize);
        let counts = [segment.frame_ends.len(), segment.vectors.len(), segment.keys.len()];
        let is_sound = counts == [segment.len(); 3]
            && ends().is_sorted()
            && ends().next_back() == Some(segment.len())
            && segment.vectors.is_sound()
            && segment.postings.is_sound(segment.len());
        if !is_sound {
            return Err(frame::damaged(name, "contradicts itself"));
        }
        Ok(Self { postings: segment.postings.shrunk(), ..segment })
    }

    /// How many passages it has.
    pub fn len(&self) -> usize {
        self.lengths.len()
    }

    pub fn total_length(&self) -> usize {
        let sum = || self.lengths.iter().map(|&length| usize::from(length)).sum();
        *self.derived.total_length.get_or_init(sum)
    }

    pub fn names(&self) -> &Names {
        self.derived.names.get_or_init(|| Names::of(self.records.iter().map(|it| &it.document)))
    }

    pub fn is_current(&self) -> bool {
        self.analysis == terms::ANALYSIS
    }

    pub fn is_keyword_only(&self, passage: usize) -> bool {
        self.keys[passage] == KEYWORD_ONLY
    }

    /// Every passage that is to have a vector has one that `embedder` made.
    pub fn is_embedded_by(&self, embedder: &str) -> bool {
        let is_done = |at| self.vectors.has(at) || self.is_keyword_only(at);
        self.embedder == embedder
            && *self.derived.is_embedded.get_or_init(|| (0..self.len()).all(is_done))
    }

    pub fn find(&self, id: &str) -> Option<u32> {
        let id_of = |&index: &u32| self.records[index as usize].document.id.as_str();
        let by_id = self.derived.by_id.get_or_init(|| sorted(0..self.records.len() as u32, id_of));
        by_id.binary_search_by_key(&id, id_of).ok().map(|at| by_id[at])
    }

    pub fn vector_by_key(&self, key: Key) -> Option<Vector<'_>> {
        let key_of = |&passage: &u32| self.keys[passage as usize];
        let by_key = self.derived.by_key.get_or_init(|| sorted(self.vectors.held(), key_of));
        self.vectors.find(by_key[by_key.binary_search_by_key(&key, key_of).ok()?] as usize)
    }

    pub fn passages_of(&self, record: usize) -> Range<usize> {
        let start = self.records[..record].last().map_or(0, |before| before.end);
        start as usize..self.records[record].end as usize
    }

    pub fn record_of(&self, passage: usize) -> usize {
        self.records.partition_point(|record| record.end as usize <= passage)
    }

    /// A passage's record, and the place of its frame in that record's text file.
    pub fn locate(&self, passage: usize) -> (&Record, Range<usize>) {
        let record = self.record_of(passage);
        let earlier = &self.frame_ends[self.passages_of(record).start..passage];
        let start = earlier.last().map_or(0, |&end| end as usize);
        (&self.records[record], start..start.max(self.frame_ends[passage] as usize))
    }

    /// A record's text file, and each passage in it.
    pub async fn read_text(
        &self,
        store: &impl Store,
        record: usize,
    ) -> Result<(Vec<u8>, Vec<Stored>)> {
        let file = store::read_whole(store, &File::Text.name(self.records[record].file)).await?;
        let passages = self.open_text(&file, record)?;
        Ok((file, passages))
    }

    pub fn open_text(&self, file: &[u8], record: usize) -> Result<Vec<Stored>> {
        let name = File::Text.name(self.records[record].file);
        let frames =
            self.passages_of(record).map(|at| file.get(self.locate(at).1).unwrap_or_default());
        frames.map(|frame| Stored::open(&name, frame)).collect()
    }
}

fn sorted<K: Ord>(indices: impl Iterator<Item = u32>, key: impl Fn(&u32) -> K) -> Vec<u32> {
    let mut indices: Vec<u32> = indices.collect();
    indices.order_by_key(key);
    indices
}

//! For each term, the passages that hold it, and how often.

use serde::{Deserialize, Serialize};

use crate::terms::Term;

/// A posting is one varint: the gap from the last passage, above these bits of its count less one.
const COUNT_BITS: u32 = 3;
const MAX_COUNT: u32 = 1 << COUNT_BITS;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Postings {
    /// In order.
    terms: Vec<Term>,
    /// Where each term's postings end.
    ends: Vec<u32>,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Posting {
    pub passage: u32,
    pub count: u32,
}

impl Postings {
    /// `occurrences` are each term with its passage, once for each time that it occurs.
    pub fn new(mut occurrences: Vec<(Term, u32)>) -> Self {
        occurrences.sort_unstable();
        let mut postings = Self::default();
        for of_term in occurrences.chunk_by(|a, b| a.0 == b.0) {
            let runs = of_term.chunk_by(|a, b| a == b);
            let list = runs.map(|run| Posting { passage: run[0].1, count: run.len() as u32 });
            postings.push(of_term[0].0, list);
        }
        postings.shrunk()
    }

    /// Each part comes with the new number of each of its passages, unless that is dropped.
    pub fn merge(parts: &[(&Self, Vec<Option<u32>>)]) -> Self {
        let mut terms: Vec<Term> =
            parts.iter().flat_map(|(part, _)| &part.terms).copied().collect();
        terms.sort_unstable();
        terms.dedup();
        let mut merged = Self::default();
        for term in terms {
            let kept = parts.iter().flat_map(|(part, numbers)| {
                part.of(term).filter_map(|old| {
                    Some(Posting { passage: numbers[old.passage as usize]?, ..old })
                })
            });
            merged.push(term, kept);
        }
        merged.shrunk()
    }

    pub fn of(&self, term: Term) -> impl Iterator<Item = Posting> {
        decode(self.terms.binary_search(&term).map_or(&[], |index| self.list(index)))
    }

    pub fn has(&self, term: Term) -> bool {
        self.terms.binary_search(&term).is_ok()
    }

    pub fn is_sound(&self, passages: usize) -> bool {
        let is_within = |posting: Posting| (posting.passage as usize) < passages;
        self.terms.len() == self.ends.len()
            && self.ends.is_sorted()
            && self.ends.last().is_none_or(|&end| end as usize == self.bytes.len())
            && (0..self.terms.len()).all(|index| decode(self.list(index)).all(is_within))
    }

    pub fn shrunk(mut self) -> Self {
        self.terms.shrink_to_fit();
        self.ends.shrink_to_fit();
        self.bytes.shrink_to_fit();
        self
    }

    fn list(&self, index: usize) -> &[u8] {
        let start = self.ends[..index].last().map_or(0, |&end| end as usize);
        &self.bytes[start..self.ends[index] as usize]
    }

    fn push(&mut self, term: Term, list: impl Iterator<Item = Posting>) {
        let (start, mut last) = (self.bytes.len(), 0);
        for Posting { passage, count } in list {
            let mut value = (passage - last) << COUNT_BITS | (count.min(MAX_COUNT) - 1);
            while value >= 0x80 {
                self.bytes.push(value as u8 | 0x80);
                value >>= 7;
            }
            self.bytes.push(value as u8);
            last = passage;
        }
        if self.bytes.len() > start {
            self.terms.push(term);
            self.ends.push(self.bytes.len() as u32);
        }
    }
}

fn decode(bytes: &[u8]) -> impl Iterator<Item = Posting> {
    let (mut bytes, mut passage) = (bytes.iter(), 0u32);
    std::iter::from_fn(move || {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = *bytes.next()?;
            value |= u32::from(byte & 0x7f).wrapping_shl(shift);
            if byte < 0x80 {
                passage = passage.saturating_add(value >> COUNT_BITS);
                return Some(Posting { passage, count: value % MAX_COUNT + 1 });
            }
            shift = shift.wrapping_add(7);
        }
    })
}

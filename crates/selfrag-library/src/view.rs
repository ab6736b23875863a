//! A segment as one caller may see it. Nothing else of it is ranked or counted.

use crate::{
    Filter, names::Name, postings::Posting, segment::Segment, snapshot::Part, terms::Term,
};

#[derive(Clone)]
pub(crate) struct View<'a> {
    pub segment: &'a Segment,
    pub part: &'a Part,
    /// For each record, unless all may be read.
    admitted: Option<Vec<bool>>,
    /// For each passage, unless all may be found.
    permitted: Option<Vec<bool>>,
    /// It holds a document that the caller may not read.
    pub is_restricted: bool,
    pub passages: usize,
    pub total_length: usize,
}

impl<'a> View<'a> {
    pub fn new(part: &'a Part, filter: &Filter) -> Self {
        let segment = &*part.segment;
        let (passages, total_length) = (segment.len(), segment.total_length());
        let is_restricted = segment.records.iter().any(|record| !filter.permits(&record.document));
        let (admitted, permitted) = (None, None);
        let mut view =
            Self { segment, part, admitted, permitted, is_restricted, passages, total_length };
        if !filter.is_open() || !part.deleted.is_empty() {
            let (mut admitted, mut permitted) =
                (vec![false; segment.records.len()], vec![false; passages]);
            for (record, _) in part.live().filter(|(_, record)| filter.admits(&record.document)) {
                admitted[record] = true;
                permitted[segment.passages_of(record)].fill(true);
            }
            view.admitted = Some(admitted);
            view.retain(|passage| permitted[passage]);
        }
        view
    }

    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let kept = (0..self.segment.len()).map(|passage| self.permits(passage) && is_kept(passage));
        self.permitted = Some(kept.collect());
        self.passages = self.permitted().count();
        self.total_length = self.permitted().map(|at| usize::from(self.segment.lengths[at])).sum();
    }

    fn admits(&self, record: usize) -> bool {
        self.admitted.as_ref().is_none_or(|admitted| admitted[record])
    }

    pub fn permits(&self, passage: usize) -> bool {
        self.permitted.as_ref().is_none_or(|permitted| permitted[passage])
    }

    pub fn permitted(&self) -> impl Iterator<Item = usize> {
        (0..self.segment.len()).filter(|&passage| self.permits(passage))
    }

    /// The names of its documents, with their records' indices.
    pub fn names(&self) -> impl Iterator<Item = (usize, &'a Name)> {
        self.segment.names().each.iter().enumerate().filter(|&(record, _)| self.admits(record))
    }

    pub fn postings(&self, term: Term) -> impl Iterator<Item = Posting> {
        self.segment.postings.of(term).filter(|posting| self.permits(posting.passage as usize))
    }

    pub fn is_named_by(&self, term: Term) -> bool {
        self.segment.names().holders(term).any(|record| self.admits(record))
    }

    pub fn holds(&self, term: Term) -> bool {
        self.postings(term).next().is_some()
    }
}

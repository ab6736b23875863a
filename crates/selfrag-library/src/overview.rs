//! The few passages that stand for a whole document, from which it is summarised.

use selfrag_core::{Passage, Result};

use crate::{Filter, Library, Store, named, segment::Segment};

/// So many passages of a part are compared, however long it is.
const SAMPLED: usize = 32;

impl<S: Store> Library<S> {
    /// Cuts the files that `message` names into `count` parts, and gives the most typical passage
    /// of each. If it names none, `or_all` takes all that `filter` admits.
    pub async fn overview(
        &self,
        message: &str,
        or_all: bool,
        count: usize,
        filter: &Filter,
    ) -> Result<Vec<Passage>> {
        let snapshot = self.refresh().await?;
        let named = named::files(&snapshot, message, filter);
        let Some(filter) = named.as_ref().or(or_all.then_some(filter)) else {
            return Ok(Vec::new());
        };
        let mut all: Vec<(&Segment, usize)> = Vec::new();
        for part in &snapshot.parts {
            for (record, _) in part.live().filter(|(_, it)| filter.admits(&it.document)) {
                all.extend(part.segment.passages_of(record).map(|at| (&*part.segment, at)));
            }
        }
        let (mut passages, count) = (Vec::new(), count.min(all.len()));
        for index in 0..count {
            let (segment, at) =
                typical(&all[all.len() * index / count..all.len() * (index + 1) / count]);
            passages.push(self.read_passage(segment, at).await?);
        }
        Ok(passages)
    }
}

/// The passage that is most like the others; of equals, the first.
fn typical<'a>(part: &[(&'a Segment, usize)]) -> (&'a Segment, usize) {
    let sample = || part.iter().copied().step_by(part.len().div_ceil(SAMPLED));
    let likeness = |(segment, at): (&Segment, usize)| -> f32 {
        sample().map(|(other, its)| segment.vectors.get(at).cosine(other.vectors.get(its))).sum()
    };
    sample().rev().max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))).unwrap_or(part[0])
}

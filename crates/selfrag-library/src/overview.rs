//! Passages that are picked by their place: those that stand for a whole document, from which it
//! is summarised, and those around a citation.

use selfrag_core::{Passage, Result};

use crate::{Filter, Library, Store, scope::Scope, segment::Segment};

/// So many passages of a part are compared, however long it is.
const SAMPLED: usize = 32;

impl<S: Store> Library<S> {
    /// Cuts what `message` names into `count` parts, and gives the most typical passage
    /// of each. If it names nothing, `or_all` takes all that `filter` admits.
    pub async fn overview(
        &self,
        message: &str,
        or_all: bool,
        count: usize,
        filter: &Filter,
    ) -> Result<Vec<Passage>> {
        let snapshot = self.refresh().await?;
        let mut views = snapshot.views(filter);
        let named = Scope::of(message, &views).narrow(&mut views);
        let Some(views) = named.or(or_all.then_some(views)) else { return Ok(Vec::new()) };
        let all = views.iter().flat_map(|view| view.permitted().map(|at| (view.segment, at)));
        let all: Vec<(&Segment, usize)> = all.collect();
        let (mut passages, count) = (Vec::new(), count.min(all.len()));
        for index in 0..count {
            let (segment, at) =
                typical(&all[all.len() * index / count..all.len() * (index + 1) / count]);
            passages.push(self.read_passage(segment, at).await?);
        }
        Ok(passages)
    }

    /// The passage at offset `start` of a document, with up to `reach` on each side of it.
    pub async fn around(
        &self,
        id: &str,
        start: usize,
        reach: usize,
        filter: &Filter,
    ) -> Result<Vec<Passage>> {
        self.steadily(async |snapshot| {
            let Some((part, record)) = snapshot.find(id) else { return Ok(Vec::new()) };
            let segment = &snapshot.parts[part].segment;
            if !filter.admits(&segment.records[record].document) {
                return Ok(Vec::new());
            }
            let all = segment.passages_of(record);
            let (mut at, mut end) = (all.start, all.end);
            while end - at > 1 {
                let middle = at.midpoint(end);
                let is_before = self.read_passage(segment, middle).await?.place.start <= start;
                *if is_before { &mut at } else { &mut end } = middle;
            }
            let mut passages = Vec::new();
            for passage in all.start.max(at.saturating_sub(reach))..all.end.min(at + reach + 1) {
                passages.push(self.read_passage(segment, passage).await?);
            }
            Ok(passages)
        })
        .await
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

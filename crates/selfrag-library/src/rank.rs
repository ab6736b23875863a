//! Fuses vectors and keywords. The best by each are scored by both, and the scores are added:
//! fusing ranks would throw away how much better one match is than the next.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{
    Filter, Query, keywords,
    postings::Posting,
    segment::Segment,
    snapshot::Part,
    terms::Term,
    vectors::{Vector, Vectors},
};

/// The fewest that each way of searching puts forward.
const MIN_CANDIDATES: usize = 40;

/// A segment as one caller may see it.
pub(crate) struct View<'a> {
    pub segment: &'a Segment,
    part: &'a Part,
    /// Its vectors can be compared with the query's.
    has_vectors: bool,
    /// For each passage, unless all may be read.
    permitted: Option<Vec<bool>>,
    /// It holds a document that the caller may not read.
    is_restricted: bool,
    pub passages: usize,
    pub total_length: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub part: usize,
    pub passage: usize,
    pub score: f32,
}

impl<'a> View<'a> {
    pub fn new(part: &'a Part, filter: &Filter, embedder: &str) -> Self {
        let segment = &*part.segment;
        let has_vectors = segment.embedder == embedder && segment.vectors.len() > 0;
        let (passages, total_length) = (segment.len(), segment.total_length);
        let is_restricted = segment.records.iter().any(|record| !filter.permits(&record.document));
        let permitted = None;
        let whole =
            Self { segment, part, has_vectors, permitted, is_restricted, passages, total_length };
        if filter.is_open() && part.deleted.is_empty() {
            return whole;
        }
        let (mut permitted, mut passages, mut total_length) = (vec![false; passages], 0, 0);
        for (record, _) in part.live().filter(|(_, record)| filter.admits(&record.document)) {
            for passage in segment.passages_of(record) {
                permitted[passage] = true;
                passages += 1;
                total_length += usize::from(segment.lengths[passage]);
            }
        }
        Self { permitted: Some(permitted), passages, total_length, ..whole }
    }

    fn permits(&self, passage: usize) -> bool {
        self.permitted.as_ref().is_none_or(|permitted| permitted[passage])
    }

    pub fn postings(&self, term: Term) -> impl Iterator<Item = Posting> {
        self.segment.postings.of(term).filter(|posting| self.permits(posting.passage as usize))
    }

    fn offer_nearest(&self, query: Vector<'_>, is_exact: bool, part: usize, best: &mut Best) {
        // Under a narrow filter a graph would find mostly what is filtered out. And a walk through
        // another domain's vectors would let them shape what is found.
        let is_wide = self.passages * 2 > self.segment.len() && !self.is_restricted;
        if let Some(graph) = self.part.graph.as_ref().filter(|_| is_wide && !is_exact) {
            let mut found = graph.nearest(&self.segment.vectors, query);
            found.retain(|&(passage, _)| self.permits(passage as usize));
            if found.len() >= best.room {
                return found
                    .iter()
                    .for_each(|&(at, cosine)| best.offer(cosine, part, at as usize));
            }
        }
        for passage in (0..self.segment.len()).filter(|&passage| self.permits(passage)) {
            best.offer(self.segment.vectors.get(passage).cosine(query), part, passage);
        }
    }
}

/// The highest scores so far, from -2 up. Of equals it keeps the first.
struct Best {
    room: usize,
    /// The bits of a positive float sort as it does.
    heap: BinaryHeap<(Reverse<u32>, usize, usize)>,
    floor: f32,
}

impl Best {
    const SHIFT: f32 = 2.0;

    fn above(floor: f32, room: usize) -> Self {
        Self { room, heap: BinaryHeap::with_capacity(room + 1), floor }
    }

    #[inline]
    fn offer(&mut self, score: f32, part: usize, passage: usize) {
        if score > self.floor {
            self.heap.push((Reverse((score + Self::SHIFT).to_bits()), part, passage));
            if self.heap.len() > self.room {
                let lowest = self.heap.pop().map_or(0, |(Reverse(bits), ..)| bits);
                self.floor = f32::from_bits(lowest) - Self::SHIFT;
            }
        }
    }
}

/// At least `query.count` passages if there are so many, best first.
pub(crate) fn rank(parts: &[&Part], query: &Query<'_>, embedder: &str) -> Vec<Hit> {
    let views: Vec<_> = parts.iter().map(|part| View::new(part, query.filter, embedder)).collect();
    let room = MIN_CANDIDATES.max(2 * query.count);
    let vector = query.vector.map(|floats| Vectors::new(floats, floats.len()));
    let vector = vector.as_ref().filter(|it| it.len() == 1).map(|it| it.get(0));
    let keyword_scores = keywords::scores(&views, query.text);

    let (mut nearest, mut matching) = (Best::above(-Best::SHIFT, room), Best::above(0.0, room));
    for (part, (view, scores)) in views.iter().zip(&keyword_scores).enumerate() {
        if let Some(vector) = vector.filter(|_| view.has_vectors) {
            view.offer_nearest(vector, query.is_exact, part, &mut nearest);
        }
        scores
            .iter()
            .enumerate()
            .for_each(|(passage, &score)| matching.offer(score, part, passage));
    }
    let found = nearest.heap.into_iter().chain(matching.heap);
    let mut found: Vec<_> = found.map(|(_, part, passage)| (part, passage)).collect();
    found.sort_unstable();
    found.dedup();

    let cosine = |&(part, passage): &(usize, usize)| {
        let view: &View = &views[part];
        Some(vector.filter(|_| view.has_vectors)?.cosine(view.segment.vectors.get(passage)))
    };
    let best_cosine = found.iter().filter_map(cosine).fold(0.5, f32::max);
    let hit = |&(part, passage): &(usize, usize)| {
        let keywords = keyword_scores[part][passage];
        // A passage with no vector yet is taken to be as near as its keywords suggest.
        let nearness = cosine(&(part, passage)).unwrap_or(best_cosine * keywords.min(1.0));
        Hit { part, passage, score: nearness + query.keyword_weight * keywords }
    };
    let mut hits: Vec<Hit> = found.iter().map(hit).collect();
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    hits
}

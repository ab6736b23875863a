//! Fuses vectors and keywords. The best by each are scored by both, and the scores are added:
//! fusing ranks would throw away how much better one match is than the next.

use std::{cmp::Reverse, collections::BinaryHeap};

use selfrag_core::{Order, Passage, Ranking};

use crate::{
    Query,
    embedding::Embeddings,
    keywords,
    vectors::{Vector, Vectors},
    view::View,
};

/// The fewest that each way of searching puts forward.
const MIN_CANDIDATES: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    /// An index into the views.
    pub part: usize,
    pub passage: usize,
    pub score: f32,
    pub ranking: Ranking,
}

impl Hit {
    pub fn scored(self, passage: Passage) -> Passage {
        Passage { score: self.score, ranking: self.ranking, ..passage }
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

/// One query's measures of the passages in some views.
pub(crate) struct Ranker<'a> {
    views: &'a [View<'a>],
    query: &'a Query<'a>,
    embeddings: &'a Embeddings,
    vector: Vectors,
    /// For each view, for each passage.
    keywords: Vec<Vec<f32>>,
}

impl<'a> Ranker<'a> {
    pub fn new(views: &'a [View<'a>], query: &'a Query<'a>, embeddings: &'a Embeddings) -> Self {
        let floats = query.vector.unwrap_or_default();
        let vector = Vectors::new(floats, floats.len());
        Self { views, query, embeddings, vector, keywords: keywords::scores(views, query.text) }
    }

    /// At least `query.count` passages if there are so many, best first. To be found by its
    /// keywords alone, a passage must score above `floor` on them.
    pub fn best(&self, floor: f32) -> Vec<Hit> {
        let room = MIN_CANDIDATES.max(2 * self.query.count);
        let (mut nearest, mut matching) =
            (Best::above(-Best::SHIFT, room), Best::above(floor, room));
        for (part, (view, scores)) in self.views.iter().zip(&self.keywords).enumerate() {
            if let Some(vector) = self.vector() {
                let offer = |passage, cosine| nearest.offer(cosine, part, passage);
                let enough = (!self.query.is_exact).then_some(room);
                offer_nearest(view, self.embeddings, vector, enough, offer);
            }
            view.permitted().for_each(|passage| matching.offer(scores[passage], part, passage));
        }
        let found = nearest.heap.into_iter().chain(matching.heap);
        let mut found: Vec<_> = found.map(|(_, part, passage)| (part, passage)).collect();
        found.order_by(Ord::cmp);
        found.dedup();
        self.fuse(&found)
    }

    /// Every passage, best first.
    pub fn all(&self) -> Vec<Hit> {
        let views = self.views.iter().enumerate();
        self.fuse(&Vec::from_iter(
            views.flat_map(|(part, view)| view.permitted().map(move |at| (part, at))),
        ))
    }

    fn vector(&self) -> Option<Vector<'_>> {
        (self.vector.len() == 1).then(|| self.vector.get(0))
    }

    fn cosine(&self, part: usize, passage: usize) -> Option<f32> {
        Some(self.vector()?.cosine(self.embeddings.of(self.views[part].segment, passage)?))
    }

    /// `found` is in order.
    fn fuse(&self, found: &[(usize, usize)]) -> Vec<Hit> {
        let cosines = found.iter().filter_map(|&(part, passage)| self.cosine(part, passage));
        let best_cosine = cosines.fold(0.5, f32::max);
        let record = |&(part, at): &(usize, usize)| (part, self.views[part].segment.record_of(at));
        let mut hits = Vec::with_capacity(found.len());
        for of_document in found.chunk_by(|a, b| record(a) == record(b)) {
            let mut sample = None;
            for found @ &(part, passage) in of_document {
                let (cosine, keywords) = (self.cosine(part, passage), self.keywords[part][passage]);
                // With no vector, it is taken to be as near as its keywords suggest. Every row of
                // a table has its headers, so a row gains only by what the embedded ones lack.
                let nearness = cosine.unwrap_or_else(|| {
                    let is_row = self.views[part].segment.is_keyword_only(passage);
                    let sampled = || *sample.get_or_insert_with(|| self.sampled(record(found)));
                    let (near, shared) = is_row.then(sampled).unwrap_or_default();
                    near + (best_cosine - near) * (keywords - shared).clamp(0.0, 1.0)
                });
                let keywords = self.query.keyword_weight * keywords;
                let ranking = Ranking { cosine, keywords, reranker: None };
                hits.push(Hit { part, passage, score: nearness + keywords, ranking });
            }
        }
        hits.order_by(|a, b| b.score.total_cmp(&a.score));
        hits
    }

    /// The best cosine and the best score by keyword among a document's embedded passages.
    fn sampled(&self, (part, record): (usize, usize)) -> (f32, f32) {
        let passages = self.views[part].segment.passages_of(record);
        let measures =
            passages.filter_map(|at| Some((self.cosine(part, at)?, self.keywords[part][at])));
        measures.fold((0.0, 0.0), |best, it| (best.0.max(it.0), best.1.max(it.1)))
    }
}

/// Offers every passage with its cosine, unless a graph finds `enough` of the nearest.
fn offer_nearest(
    view: &View,
    embeddings: &Embeddings,
    query: Vector<'_>,
    enough: Option<usize>,
    mut offer: impl FnMut(usize, f32),
) {
    let vectors = &view.segment.vectors;
    if !view.segment.is_embedded_by(&embeddings.embedder) {
        let embedded =
            view.permitted().filter_map(|at| Some((at, embeddings.of(view.segment, at)?)));
        return embedded.for_each(|(at, vector)| offer(at, vector.cosine(query)));
    }
    // Under a narrow filter a graph would find mostly what is filtered out. And a walk through
    // another domain's vectors would let them shape what is found.
    let is_wide = view.passages * 2 > view.segment.len() && !view.is_restricted;
    if let Some((graph, enough)) = view.part.graph.as_ref().zip(enough).filter(|_| is_wide) {
        let mut found = graph.nearest(vectors, query);
        found.retain(|&(passage, _)| view.permits(passage as usize));
        if found.len() >= enough {
            return found.iter().for_each(|&(at, cosine)| offer(at as usize, cosine));
        }
    }
    let embedded = view.permitted().filter_map(|at| Some((at, vectors.find(at)?)));
    embedded.for_each(|(at, vector)| offer(at, vector.cosine(query)));
}

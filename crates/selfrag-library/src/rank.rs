//! Fuses vectors and keywords. The best by each are scored by both, and the scores are added:
//! fusing ranks would throw away how much better one match is than the next.

use std::{cmp::Reverse, collections::BinaryHeap};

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

/// At least `query.count` passages if there are so many, best first. To be found by its keywords
/// alone, a passage must score above `floor` on them.
pub(crate) fn rank(
    views: &[View],
    query: &Query<'_>,
    embeddings: &Embeddings,
    floor: f32,
) -> Vec<Hit> {
    let room = MIN_CANDIDATES.max(2 * query.count);
    let vector = query.vector.map(|floats| Vectors::new(floats, floats.len()));
    let vector = vector.as_ref().filter(|it| it.len() == 1).map(|it| it.get(0));
    let keyword_scores = keywords::scores(views, query.text);

    let (mut nearest, mut matching) = (Best::above(-Best::SHIFT, room), Best::above(floor, room));
    for (part, (view, scores)) in views.iter().zip(&keyword_scores).enumerate() {
        if let Some(vector) = vector {
            let offer = |passage, cosine| nearest.offer(cosine, part, passage);
            offer_nearest(view, embeddings, vector, (!query.is_exact).then_some(room), offer);
        }
        view.permitted().for_each(|passage| matching.offer(scores[passage], part, passage));
    }
    let found = nearest.heap.into_iter().chain(matching.heap);
    let mut found: Vec<_> = found.map(|(_, part, passage)| (part, passage)).collect();
    found.sort_unstable();
    found.dedup();

    let cosine = |&(part, passage): &(usize, usize)| {
        Some(vector?.cosine(embeddings.of(views[part].segment, passage)?))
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
    view.permitted().for_each(|at| offer(at, vectors.get(at).cosine(query)));
}

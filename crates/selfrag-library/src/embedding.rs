//! Passages that are stored before their vectors. The caller embeds them a few at a time, and the
//! vectors serve at once, long before it is worth writing their segments again.

use std::collections::VecDeque;

use fnv::FnvHashMap;
use selfrag_core::{Error, Result};

use crate::{
    Filter, Library, Query, Store,
    rank::Ranker,
    scope::Scope,
    segment::{Key, Segment},
    snapshot::{Part, Snapshot},
    vectors::{Vector, Vectors},
    view::View,
};

/// So few passages are all embedded for a query, which then finds what it always will.
const FEW_WAITING: usize = 128;
/// Of more, a query has only its best matches by keyword embedded.
const CANDIDATES: usize = 32;
/// About 20 MB.
const MAX_REMOVED_VECTORS: usize = 50_000;

/// The vectors that a query's can be compared with.
#[derive(Default)]
pub(crate) struct Embeddings {
    pub embedder: String,
    unstored: FnvHashMap<Key, Vectors>,
    /// Those of the files that were removed last, by edition: a rename may come as a removal
    /// and then an addition.
    removed: VecDeque<(String, Vectors)>,
}

/// Some passages that have no vector.
#[derive(Default)]
pub struct Waiting {
    keys: Vec<Key>,
    /// What to embed for each.
    pub texts: Vec<String>,
}

impl Embeddings {
    pub fn by(embedder: &str) -> Self {
        Self { embedder: embedder.into(), ..Self::default() }
    }

    pub fn of<'a>(&'a self, segment: &'a Segment, passage: usize) -> Option<Vector<'a>> {
        let stored = segment.vectors.find(passage).filter(|_| segment.embedder == self.embedder);
        stored.or_else(|| Some(self.unstored.get(&segment.keys[passage])?.get(0)))
    }

    pub fn note_removal(&mut self, segment: &Segment, record: usize) {
        let vectors: Vec<_> = segment.passages_of(record).map(|at| self.of(segment, at)).collect();
        let vectors = Vectors::gather(&vectors);
        self.removed.push_front((segment.records[record].document.edition(), vectors));
        let mut count = 0;
        self.removed.retain(|(_, vectors)| {
            count += vectors.len();
            count <= MAX_REMOVED_VECTORS
        });
    }

    pub fn of_removed(&self, edition: &str) -> Option<&Vectors> {
        self.removed.iter().find(|(removed, _)| removed == edition).map(|(_, vectors)| vectors)
    }

    fn lacking<'a>(&self, views: &[View<'a>]) -> impl Iterator<Item = (&'a Segment, usize)> {
        let views = views.iter().filter(|view| !view.segment.is_embedded_by(&self.embedder));
        let passages = views.flat_map(|view| view.permitted().map(|at| (view.segment, at)));
        passages.filter(|&(segment, at)| self.lacks(segment, at))
    }

    fn lacks(&self, segment: &Segment, passage: usize) -> bool {
        !segment.is_keyword_only(passage) && self.of(segment, passage).is_none()
    }
}

impl<S: Store> Library<S> {
    /// How many of the passages that `filter` admits have no vector, staged ones among them.
    pub async fn count_waiting(&self, filter: &Filter) -> Result<usize> {
        let (mut snapshot, _) = self.with_staged(&*self.refresh().await?);
        let embeddings = self.embeddings.borrow();
        snapshot.parts.retain(|part| !part.segment.is_embedded_by(&embeddings.embedder));
        Ok(embeddings.lacking(&snapshot.views(filter)).count())
    }

    /// Whether another embedder made any of its vectors.
    pub async fn has_foreign_vectors(&self) -> Result<bool> {
        let snapshot = self.refresh().await?;
        Ok(snapshot.parts.iter().any(|it| it.segment.embedder != self.embeddings.borrow().embedder))
    }

    /// The first `count` stored passages that have no vector.
    pub async fn waiting(&self, count: usize) -> Result<Waiting> {
        self.steadily(async |snapshot| {
            let views = current(snapshot.views(&Filter::default()));
            let passages = self.embeddings.borrow().lacking(&views).take(count).collect();
            self.read_waiting(passages).await
        })
        .await
    }

    /// The stored passages to embed before `query` is searched for by meaning.
    pub async fn waiting_for(&self, query: &Query<'_>) -> Result<Waiting> {
        self.steadily(async |snapshot| {
            let passages = candidates(snapshot, query, &self.embeddings.borrow());
            self.read_waiting(passages).await
        })
        .await
    }

    async fn read_waiting(&self, passages: Vec<(&Segment, usize)>) -> Result<Waiting> {
        let mut waiting = Waiting::default();
        for (segment, at) in passages {
            if !waiting.keys.contains(&segment.keys[at]) {
                waiting.keys.push(segment.keys[at]);
                waiting.texts.push(self.read_passage(segment, at).await?.captioned());
            }
        }
        Ok(waiting)
    }

    /// Takes the vectors of `waiting`, end to end. They are held in memory until they are kept.
    pub fn learn(&self, waiting: &Waiting, floats: &[f32]) -> Result<()> {
        let width = floats.len().checked_div(waiting.keys.len()).unwrap_or(1);
        if width == 0 || floats.len() != width * waiting.keys.len() {
            return Err(Error::InvalidInput("Each passage needs one vector.".into()));
        }
        let vectors = floats.chunks(width).map(|floats| Vectors::new(floats, width));
        self.embeddings.borrow_mut().unstored.extend(waiting.keys.iter().copied().zip(vectors));
        Ok(())
    }

    /// Whether [`Self::keep_vectors`] has any to store.
    pub fn has_learnt(&self) -> bool {
        !self.embeddings.borrow().unstored.is_empty()
    }

    /// Stores the vectors that were learnt.
    pub async fn keep_vectors(&self) -> Result<()> {
        let before = self.refresh().await?;
        let mut next = Snapshot::clone(&before);
        let kept: Vec<Key> = self.embeddings.borrow().unstored.keys().copied().collect();
        for (index, Part { segment, deleted, .. }) in before.parts.iter().enumerate() {
            let embeddings = self.embeddings.borrow();
            let is_learnt = |key| embeddings.unstored.contains_key(key);
            if segment.is_embedded_by(&embeddings.embedder) || !segment.keys.iter().any(is_learnt) {
                continue;
            }
            let vectors: Vec<_> = (0..segment.len()).map(|at| embeddings.of(segment, at)).collect();
            let (embedder, vectors) =
                (embeddings.embedder.clone(), Vectors::gather(&vectors).into());
            let segment = Segment { embedder, vectors, ..Segment::clone(segment) };
            next.parts[index] =
                Part { deleted: deleted.clone(), ..Part::new(next.tick(), segment) };
        }
        if next.clock > before.clock {
            self.publish(&before, next).await?;
        }
        for key in kept {
            self.embeddings.borrow_mut().unstored.remove(&key);
        }
        Ok(())
    }
}

/// A segment of format 1 has no keys until it is upgraded.
fn current(mut views: Vec<View<'_>>) -> Vec<View<'_>> {
    views.retain(|view| view.segment.is_current());
    views
}

fn candidates<'a>(
    snapshot: &'a Snapshot,
    query: &Query<'_>,
    embeddings: &Embeddings,
) -> Vec<(&'a Segment, usize)> {
    if snapshot.parts.iter().all(|part| part.segment.is_embedded_by(&embeddings.embedder)) {
        return Vec::new();
    }
    let mut views = current(snapshot.views(query.filter));
    let named = Scope::of_query(query, &views).narrow(&mut views);
    let mut passages = Vec::new();
    for views in named.iter().chain([&views]) {
        let lacking: Vec<_> = embeddings.lacking(views).take(FEW_WAITING + 1).collect();
        if lacking.len() <= FEW_WAITING {
            passages.extend(lacking);
            continue;
        }
        let by_keyword = Query { vector: None, count: CANDIDATES, ..*query };
        let hits = Ranker::new(views, &by_keyword, embeddings).best(0.0);
        let best = hits.iter().take(CANDIDATES).map(|hit| (views[hit.part].segment, hit.passage));
        passages.extend(best.filter(|&(segment, at)| embeddings.lacks(segment, at)));
    }
    passages
}

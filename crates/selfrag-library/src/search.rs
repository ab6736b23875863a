use std::rc::{Rc, Weak};

use selfrag_core::{Error, Passage, Result};

use crate::{
    Filter, Library, Store,
    changes::Unembedded,
    duplicates::is_copy,
    named,
    rank::{Hit, rank},
    snapshot::{Part, Snapshot},
};

const MAX_COUNT: usize = 1000;
/// Passages whose vectors are less alike than this are not compared word by word.
const COPY_COSINE: f32 = 0.8;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// For the keyword index.
    pub text: &'a str,
    /// Its embedding. Without one, the search is by keyword alone.
    pub vector: Option<&'a [f32]>,
    /// How many passages to give.
    pub count: usize,
    /// Which documents may be seen.
    pub filter: &'a Filter,
    /// What a passage with every keyword gains, beside its cosine.
    pub keyword_weight: f32,
    /// Scan every vector, though there is a graph.
    pub is_exact: bool,
}

impl Query<'_> {
    /// Chosen by `bench/search/fusion.js`, on training queries.
    pub const KEYWORD_WEIGHT: f32 = 0.2;
}

impl<S: Store> Library<S> {
    /// The best passages, best first, and after them any copies of them.
    pub async fn search(&self, query: &Query<'_>) -> Result<Vec<Passage>> {
        if !(1..=MAX_COUNT).contains(&query.count) {
            let count = query.count;
            return Err(Error::InvalidInput(format!("k is {count}. Give 1 to {MAX_COUNT}.")));
        }
        loop {
            let snapshot = self.refresh().await?;
            let found = self.named_first(&snapshot, query).await;
            // A document may be removed between ranking a passage and reading it.
            if found.is_ok() || self.refresh().await?.clock == snapshot.clock {
                return found;
            }
        }
    }

    /// A file that the query names gets the first places, and most of them.
    async fn named_first(&self, snapshot: &Snapshot, query: &Query<'_>) -> Result<Vec<Passage>> {
        let all = self.search_in(snapshot, query).await?;
        let Some(filter) = &named::files(snapshot, query.text, query.filter) else {
            return Ok(all);
        };
        let count = query.count - query.count * 2 / 5;
        let mut found = self.search_in(snapshot, &Query { filter, count, ..*query }).await?;
        found.iter_mut().for_each(|passage| passage.is_named = true);
        let is_new = |it: &Passage| found.iter().all(|named| named.place != it.place);
        let rest: Vec<_> = all.into_iter().filter(is_new).take(query.count - found.len()).collect();
        found.extend(rest);
        Ok(found)
    }

    async fn search_in(&self, snapshot: &Snapshot, query: &Query<'_>) -> Result<Vec<Passage>> {
        // A stored document answers until its replacement is whole.
        let is_new =
            |it: &Rc<Unembedded>| snapshot.find(&it.segment.records[0].document.id).is_none();
        let staged: Vec<_> =
            self.staged.borrow().iter().filter_map(Weak::upgrade).filter(is_new).collect();
        let unstored: Vec<_> =
            staged.iter().map(|it| Part::new(0, Rc::clone(&it.segment))).collect();
        let parts: Vec<&Part> = unstored.iter().chain(&snapshot.parts).collect();
        let vector = |hit: Hit| {
            let vectors = &parts[hit.part].segment.vectors;
            (vectors.len() > 0).then(|| vectors.get(hit.passage))
        };

        let (mut distinct, mut copies) = (Vec::<(Hit, Passage)>::new(), Vec::new());
        for hit in rank(&parts, query, &self.embedder) {
            let segment = &parts[hit.part].segment;
            let mut passage = match staged.get(hit.part) {
                Some(it) => it.passages[hit.passage].clone().passage(&segment.records[0].document),
                None => self.read_passage(segment, hit.passage).await?,
            };
            passage.score = hit.score;
            let is_repeated = distinct.iter().any(|(other_hit, other)| {
                vector(hit).zip(vector(*other_hit)).is_none_or(|(a, b)| a.cosine(b) > COPY_COSINE)
                    && is_copy(&passage.text, &other.text)
            });
            if is_repeated {
                copies.push(passage);
                continue;
            }
            distinct.push((hit, passage));
            if distinct.len() == query.count {
                break;
            }
        }
        let distinct = distinct.into_iter().map(|(_, passage)| passage);
        Ok(distinct.chain(copies).take(query.count).collect())
    }
}

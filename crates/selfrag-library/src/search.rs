use std::rc::Rc;

use selfrag_core::{Error, Passage, Result};

use crate::{
    Filter, Library, Store,
    duplicates::is_copy,
    rank::{Hit, rank},
    scope::Scope,
    snapshot::Snapshot,
    staged::Unstored,
    view::View,
};

const MAX_COUNT: usize = 1000;
/// Passages whose vectors are less alike than this are not compared word by word.
const COPY_COSINE: f32 = 0.8;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// For the keyword index. The files, days, clauses and versions that it names are respected.
    pub text: &'a str,
    /// The message that the query was written for. What that names holds, if `text` names nothing.
    pub message: &'a str,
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

    /// What the query names gets the first places, and most of them.
    pub(crate) fn named_places(&self) -> usize {
        self.count - self.count * 2 / 5
    }
}

impl<S: Store> Library<S> {
    /// The best passages, best first, and after them any copies of them.
    pub async fn search(&self, query: &Query<'_>) -> Result<Vec<Passage>> {
        if !(1..=MAX_COUNT).contains(&query.count) {
            let count = query.count;
            return Err(Error::InvalidInput(format!("k is {count}. Give 1 to {MAX_COUNT}.")));
        }
        self.steadily(async |snapshot| self.search_in(snapshot, query).await).await
    }

    async fn search_in(&self, snapshot: &Snapshot, query: &Query<'_>) -> Result<Vec<Passage>> {
        let (snapshot, staged) = self.with_staged(snapshot);
        let mut views = snapshot.views(query.filter);
        let scope = Scope::of_query(query, &views);
        let mut found = Vec::new();
        if let Some(named) = scope.narrow(&mut views) {
            let query = Query { count: query.named_places(), ..*query };
            // What is named is found though it holds none of the query's words.
            found = self.best(&named, &staged, &query, -1.0).await?;
        }
        let mut rest = self.best(&views, &staged, query, 0.0).await?;
        rest.retain(|(_, it)| found.iter().all(|(_, named)| named.place != it.place));
        found.iter_mut().for_each(|(_, passage)| passage.is_named = true);
        let found = found.into_iter().chain(rest).take(query.count);
        Ok(found.map(|(hit, passage)| scope.introduce(passage, &views, hit, query.text)).collect())
    }

    /// The first of `views` are those of `staged`.
    async fn best(
        &self,
        views: &[View<'_>],
        staged: &[Rc<Unstored>],
        query: &Query<'_>,
        floor: f32,
    ) -> Result<Vec<(Hit, Passage)>> {
        let hits = rank(views, query, &self.embeddings.borrow(), floor);
        let vector = |hit: Hit| views[hit.part].segment.vectors.find(hit.passage);
        let (mut distinct, mut copies) = (Vec::<(Hit, Passage)>::new(), Vec::new());
        for hit in hits {
            let mut passage = match staged.get(hit.part) {
                Some(document) => document.passage(hit.passage)?,
                None => self.read_passage(views[hit.part].segment, hit.passage).await?,
            };
            passage.score = hit.score;
            let is_repeated = distinct.iter().any(|(other_hit, other)| {
                vector(hit).zip(vector(*other_hit)).is_none_or(|(a, b)| a.cosine(b) > COPY_COSINE)
                    && is_copy(&passage.text, &other.text)
            });
            if is_repeated { &mut copies } else { &mut distinct }.push((hit, passage));
            if distinct.len() == query.count {
                break;
            }
        }
        Ok(distinct.into_iter().chain(copies).take(query.count).collect())
    }
}

use std::rc::Rc;

use selfrag_core::{Error, Passage, Result};

use crate::{
    Filter, Library, Store,
    duplicates::is_copy,
    rank::{Hit, Ranker},
    scope::Scope,
    snapshot::Snapshot,
    staged::Unstored,
    view::View,
};

const MAX_COUNT: usize = 1000;
const PASSAGES_A_DOCUMENT: usize = 2;
/// Passages whose vectors are less alike than this are not compared word by word.
const COPY_COSINE: f32 = 0.8;
/// A table's rows are all about as near in meaning, and would take every place. Of those with less
/// than this share of the keywords, so many stand for the rest.
const WEAK_KEYWORDS: f32 = 0.2;
const WEAK_ROWS_A_TABLE: usize = 5;

/// What to look for.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// For the keyword index. The files, days, clauses and versions that it names are respected.
    pub text: &'a str,
    /// The message that the query was written for. What that names for this part of it holds too.
    pub message: &'a str,
    /// The query follows an earlier answer, which may lead out of what the message names.
    pub is_hop: bool,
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
    /// The best passages, best first, and after them any that only repeat them.
    pub async fn search(&self, query: &Query<'_>) -> Result<Vec<Passage>> {
        if !(1..=MAX_COUNT).contains(&query.count) {
            let count = query.count;
            return Err(Error::InvalidInput(format!("k is {count}. Give 1 to {MAX_COUNT}.")));
        }
        self.steadily(async |snapshot| self.search_in(snapshot, query).await).await
    }

    /// The best passages of each of the `query.count` best documents, however poorly they match.
    /// If the query names any documents, it keeps to those.
    pub async fn search_each(&self, query: &Query<'_>) -> Result<Vec<Passage>> {
        self.steadily(async |snapshot| {
            let (snapshot, staged) = self.with_staged(snapshot);
            let mut views = snapshot.views(query.filter);
            let scope = Scope::of_query(query, &views);
            let named = scope.narrow(&mut views);
            let (is_named, views) = (named.is_some(), named.unwrap_or(views));
            let hits = Ranker::new(&views, query, &self.embeddings.borrow()).all();
            let record = |hit: &Hit| (hit.part, views[hit.part].segment.record_of(hit.passage));
            let mut found = Vec::new();
            for hit in best_of_each(hits, query.count, record).into_iter().flatten() {
                let segment = views[hit.part].segment;
                let passage = self.read_either(staged.get(hit.part), segment, hit.passage).await?;
                let passage = Passage { is_named, ..hit.scored(passage) };
                found.push(scope.introduce(passage, &views, hit, query.text));
            }
            Ok(found)
        })
        .await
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
        let hits = Ranker::new(views, query, &self.embeddings.borrow()).best(floor);
        let vector = |hit: Hit| views[hit.part].segment.vectors.find(hit.passage);
        let (mut distinct, mut copies) = (Vec::<(Hit, Passage)>::new(), Vec::new());
        for hit in hits {
            let read = self.read_either(staged.get(hit.part), views[hit.part].segment, hit.passage);
            let passage = hit.scored(read.await?);
            let is_repeated = distinct.iter().any(|(other_hit, other)| {
                vector(hit).zip(vector(*other_hit)).is_none_or(|(a, b)| a.cosine(b) > COPY_COSINE)
                    && is_copy(&passage.text, &other.text)
            });
            let is_weak_row = |it: &Passage| {
                it.is_in_same_table(&passage)
                    && it.ranking.keywords < WEAK_KEYWORDS * query.keyword_weight
            };
            let is_crowding = passage.table.is_some()
                && is_weak_row(&passage)
                && distinct.iter().filter(|it| is_weak_row(&it.1)).count() >= WEAK_ROWS_A_TABLE;
            if is_repeated || is_crowding { &mut copies } else { &mut distinct }
                .push((hit, passage));
            if distinct.len() == query.count {
                break;
            }
        }
        Ok(distinct.into_iter().chain(copies).take(query.count).collect())
    }
}

/// The first two of `ranked` from each of its first `count` documents.
pub fn best_of_each<T, D: PartialEq>(
    ranked: Vec<T>,
    count: usize,
    document_of: impl Fn(&T) -> D,
) -> Vec<Vec<T>> {
    let mut groups: Vec<(D, Vec<T>)> = Vec::new();
    for item in ranked {
        let (document, has_room) = (document_of(&item), groups.len() < count);
        match groups.iter_mut().find(|(its, _)| *its == document) {
            Some((_, best)) if best.len() < PASSAGES_A_DOCUMENT => best.push(item),
            None if has_room => groups.push((document, vec![item])),
            _ => {}
        }
    }
    groups.into_iter().map(|(_, best)| best).collect()
}

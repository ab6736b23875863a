//! Passages that are kept elsewhere, cut and scored as a library's own would be, so that those of
//! several sources can be put in one order.

use selfrag_core::{Documents, Error, Order, Passage, Place, Result};

use crate::{
    Block, Document, Filter, Query,
    embedding::Embeddings,
    indexer::Indexer,
    passages,
    rank::{Hit, Ranker},
    scope::Scope,
    segment::Segment,
    snapshot::Part,
    vectors::Vectors,
    view::View,
};

/// A document's passages.
pub fn cut(document: &Document, blocks: &[Block]) -> Vec<Passage> {
    passages::cut(&document.title, blocks).into_iter().map(|it| it.passage(document)).collect()
}

/// All of `passages` that the query does not rule out, best first. If it has a vector, `vectors`
/// are theirs, end to end.
pub fn rank(query: &Query<'_>, passages: &[Passage], vectors: &[f32]) -> Result<Vec<Passage>> {
    let (order, mut segment) = index(passages);
    if let Some(vector) = query.vector {
        let vectors = Vectors::new(vectors, vector.len());
        if vectors.len() != passages.len() {
            return Err(Error::InvalidInput("Each passage needs one vector.".into()));
        }
        segment.vectors =
            Vectors::gather(&Vec::from_iter(order.iter().map(|&at| vectors.find(at)))).into();
    }
    let part = Part::new(0, segment);
    let mut views = [View::new(&part, &Filter::default())];
    let scope = Scope::of_query(query, &views);
    let named = scope.narrow(&mut views);
    let is_named = |hit: &Hit| named.as_ref().is_some_and(|named| named[0].permits(hit.passage));
    let mut hits = Ranker::new(&views, query, &Embeddings::default()).all();
    hits.order_by(|a, b| b.score.total_cmp(&a.score).then(order[a.passage].cmp(&order[b.passage])));
    let (mut first, mut rest) = (Vec::new(), Vec::new());
    for hit in hits {
        let is_named = first.len() < query.named_places() && is_named(&hit);
        let passage = Passage { is_named, ..hit.scored(passages[order[hit.passage]].clone()) };
        if is_named { &mut first } else { &mut rest }
            .push(scope.introduce(passage, &views, hit, query.text));
    }
    first.append(&mut rest);
    Ok(first)
}

/// Which of `count` documents `message` may mean, as far as their `openings` are given.
pub fn meant(message: &str, openings: &[Passage], count: usize) -> Documents {
    let (order, segment) = index(openings);
    let part = Part::new(0, segment);
    let views = [View::new(&part, &Filter::default())];
    let (are_named, meant) = Scope::of(message, &views).documents(&views);
    let passages = meant.iter().flat_map(|&(_, record)| part.segment.passages_of(record));
    let openings: Vec<_> = passages.map(|at| openings[order[at]].clone()).collect();
    Documents { are_named, count: if are_named { openings.len() } else { count }, openings }
}

/// A segment of `passages`, and for each of its own the index among them.
fn index(passages: &[Passage]) -> (Vec<usize>, Segment) {
    let file_of = |&index: &usize| (&passages[index].place.source, &passages[index].place.title);
    let (mut order, mut indexer) = (Vec::from_iter(0..passages.len()), Indexer::default());
    order.order_by_key(file_of);
    for indices in order.chunk_by(|a, b| file_of(a) == file_of(b)) {
        let Passage { place: Place { source, title, .. }, day, may_be_page, .. } =
            passages[indices[0]].clone();
        let document = Document { source, title, day, may_be_page, ..Document::default() };
        indexer.add(&document, 0, &mut indices.iter().map(|&index| passages[index].clone()));
    }
    (order, indexer.finish(Vec::new()))
}

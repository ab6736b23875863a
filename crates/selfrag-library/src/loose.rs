//! Passages that are kept elsewhere, cut and scored as a library's own would be, so that those of
//! several sources can be put in one order.

use selfrag_core::{Error, Passage, Place, Result};

use crate::{
    Block, Document, Query, embedding::Embeddings, indexer::Indexer, passages, rank, scope::Scope,
    snapshot::Part, vectors::Vectors, view::View,
};

/// A document's passages.
pub fn cut(document: &Document, blocks: &[Block]) -> Vec<Passage> {
    passages::cut(&document.title, blocks).into_iter().map(|it| it.passage(document)).collect()
}

/// Those of `passages` that a search would give, best first, each with its index. Their `vectors`
/// are end to end.
pub fn rank(
    query: &Query<'_>,
    passages: &[Passage],
    vectors: &[f32],
) -> Result<Vec<(usize, Passage)>> {
    let vectors = Vectors::new(vectors, query.vector.map_or(0, <[f32]>::len));
    if vectors.len() != passages.len() {
        return Err(Error::InvalidInput("Each passage needs one vector.".into()));
    }
    let file_of = |&index: &usize| (&passages[index].place.source, &passages[index].place.title);
    let (mut order, mut indexer) = (Vec::from_iter(0..passages.len()), Indexer::default());
    order.sort_by_key(file_of);
    for indices in order.chunk_by(|a, b| file_of(a) == file_of(b)) {
        let Place { source, title, .. } = passages[indices[0]].place.clone();
        let document = Document { source, title, ..Document::default() };
        indexer.add(&document, 0, indices.iter().map(|&index| passages[index].clone()));
    }
    let mut segment = indexer.finish(Vec::new());
    segment.vectors =
        Vectors::gather(&Vec::from_iter(order.iter().map(|&at| vectors.find(at)))).into();

    let part = Part::new(0, segment);
    let mut views = [View::new(&part, query.filter)];
    let scope = Scope::of_query(query, &views);
    let named = scope.narrow(&mut views);
    let is_named =
        |hit: &rank::Hit| named.as_ref().is_some_and(|named| named[0].permits(hit.passage));
    let all = Query { count: passages.len(), ..*query };
    let mut hits = rank::rank(&views, &all, &Embeddings::default(), 0.0);
    hits.sort_by(|a, b| b.score.total_cmp(&a.score).then(order[a.passage].cmp(&order[b.passage])));
    let mut places = query.named_places();
    let mut found = Vec::new();
    for hit in hits {
        let (index, is_named) = (order[hit.passage], places > 0 && is_named(&hit));
        places -= usize::from(is_named);
        let passage = Passage { score: hit.score, is_named, ..passages[index].clone() };
        found.push((index, scope.introduce(passage, &views, hit, query.text)));
    }
    found.sort_by_key(|(_, passage)| !passage.is_named);
    found.truncate(query.count);
    Ok(found)
}

//! Passages that are kept elsewhere, cut and scored as a library's own would be, so that those of
//! several sources can be put in one order.

use selfrag_core::Passage;

use crate::{
    Block, Document, Filter, Query, passages, rank::rank, segment::Segment, snapshot::Part,
    vectors::Vectors,
};

/// A document's passages.
pub fn cut(document: &Document, blocks: &[Block]) -> Vec<Passage> {
    passages::cut(&document.title, blocks).into_iter().map(|it| it.passage(document)).collect()
}

/// The search score of each passage. `texts` are captioned, and their `vectors` end to end.
pub fn score(query: &str, vector: &[f32], texts: &[String], vectors: &[f32]) -> Vec<f32> {
    let mut segment = Segment::of(Document::default(), texts, Vec::new());
    segment.vectors = Vectors::new(vectors, vector.len()).into();
    let query = Query {
        text: query,
        vector: Some(vector),
        count: texts.len(),
        filter: &Filter::default(),
        keyword_weight: Query::KEYWORD_WEIGHT,
        is_exact: true,
    };
    let mut scores = vec![0.0; texts.len()];
    for hit in rank(&[&Part::new(0, segment)], &query, "") {
        scores[hit.passage] = hit.score;
    }
    scores
}

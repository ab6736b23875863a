//! What other sources give is cut, embedded and scored as the library's passages are.

use selfrag_core::{Passage, Place, Result, Row, Table};
use selfrag_library::{Block, Document, Query, loose};
use sha2::{Digest, Sha256};

use crate::{Host, Reply};

/// The `origin` of the library's own passages.
pub(crate) const LIBRARY: &str = "library";
/// A source that cannot go through its documents is asked for so many results in the place of each.
pub(crate) const RESULTS_A_DOCUMENT: usize = 4;
/// Embedding is what costs, so of long results only the best by keyword get that far.
const EMBEDDED_A_PLACE: usize = 2;

/// The passages of `reply`, best first.
pub(crate) async fn rank(
    host: &impl Host,
    query: &Query<'_>,
    reply: Reply,
) -> Result<Vec<Passage>> {
    let Reply { origin, mut passages, mut vectors, .. } = reply;
    if origin.is_empty() {
        return Ok(passages);
    }
    if vectors.is_empty() {
        let count = EMBEDDED_A_PLACE * query.count;
        let pieces: Vec<_> = passages.into_iter().flat_map(cut).collect();
        passages = loose::rank(&Query { vector: None, count, ..*query }, &pieces, &[])?;
        passages.truncate(count);
        // What the query calls a passage is no part of its meaning.
        passages.iter_mut().for_each(|passage| passage.known_as.clear());
        if query.vector.is_some() {
            vectors =
                host.embed_passages(passages.iter().map(Passage::captioned).collect()).await?;
        }
    }
    let mut ranked = loose::rank(query, &passages, &vectors)?;
    ranked.retain(|it| it.is_named || it.ranking.cosine.is_some() || it.ranking.keywords > 0.0);
    Ok(vouched(ranked, &origin))
}

/// The table that `reply` holds.
pub(crate) fn table(Reply { table, passages, cells, .. }: Reply) -> Option<Table> {
    let selfrag_library::Table { name, columns } = table?;
    let row = |(passage, mut cells): (_, Vec<_>)| {
        cells.resize(columns.len(), String::new());
        Row { cells, passage }
    };
    let rows = passages.into_iter().zip(cells).map(row).collect();
    Some(Table { name, columns, rows })
}

fn cut(Passage { place, text, .. }: Passage) -> Vec<Passage> {
    let mut pieces = loose::cut(&Document::default(), &[Block { text, ..Block::default() }]);
    for piece in &mut pieces {
        let (start, end) = (place.start + piece.place.start, place.start + piece.place.end);
        piece.place = Place { start, end, ..place.clone() };
    }
    pieces
}

/// Notes in `passage` where it came from, and the hash of its text.
pub(crate) fn vouch(passage: &mut Passage, origin: &str) {
    passage.place.provenance.origin = origin.into();
    passage.place.provenance.hash = format!("{:x}", Sha256::digest(&passage.text));
}

pub(crate) fn vouched(mut passages: Vec<Passage>, origin: &str) -> Vec<Passage> {
    passages.iter_mut().for_each(|passage| vouch(passage, origin));
    passages
}

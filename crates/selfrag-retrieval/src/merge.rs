//! Makes one result of those of several sources.

use selfrag_core::{Documents, Passage};
use selfrag_library::best_of_each;

/// The best `count`, with what the query names first. Each source's own order is kept.
pub(crate) fn by_score(lists: Vec<Vec<Passage>>, count: usize) -> Vec<Passage> {
    let mut lists: Vec<_> = lists.into_iter().map(Vec::into_iter).collect();
    let worth = |list: &std::vec::IntoIter<Passage>| {
        list.as_slice().first().map(|head| (head.is_named, head.score))
    };
    let next = || {
        let best =
            lists.iter_mut().reduce(|best, it| if worth(it) > worth(best) { it } else { best });
        best?.next()
    };
    std::iter::from_fn(next).take(count).collect()
}

/// The best passages of each of the best `count` documents. If any are named, only those.
pub(crate) fn by_document(lists: Vec<Vec<Passage>>, count: usize) -> Vec<Passage> {
    let mut ranked = by_score(lists, usize::MAX);
    let is_named = ranked.first().is_some_and(|best| best.is_named);
    ranked.retain(|it| it.is_named == is_named);
    best_of_each(ranked, count, document).into_iter().flatten().collect()
}

/// What is named in any source, or else all that all of them hold, with up to `count` openings.
pub(crate) fn documents(mut each: Vec<Documents>, count: usize) -> Documents {
    let holds_named = |it: &Documents| it.are_named && it.count > 0;
    if each.iter().any(holds_named) {
        each.retain(holds_named);
    }
    Documents {
        are_named: each.iter().any(|it| it.are_named)
            && each.iter().all(|it| it.are_named || it.count == 0),
        count: each.iter().map(|it| it.count).sum(),
        openings: each.into_iter().flat_map(|it| it.openings).take(count).collect(),
    }
}

/// Two sources may each have a document of one id.
pub(crate) fn document(passage: &Passage) -> [String; 2] {
    [passage.place.provenance.origin.clone(), passage.place.document.clone()]
}

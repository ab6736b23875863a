//! A document's main sections: those of the outermost level that has two headings or more.

use selfrag_core::Passage;

const SEPARATOR: &str = " > ";
const EVEN_PARTS: usize = 6;

/// Of a document's `passages`, up to `count` that open its main sections, or else its even parts.
pub fn main_sections(mut passages: Vec<Passage>, count: usize) -> Vec<Passage> {
    let deepest = passages.iter().map(depth_of).max().unwrap_or(0);
    let is_divided = |&depth: &usize| {
        let mut headings = passages.iter().filter(|it| depth_of(it) >= depth);
        let first = headings.next().map(|it| heading_to(it, depth));
        headings.any(|it| Some(heading_to(it, depth)) != first)
    };
    if let Some(depth) = (1..=deepest).find(is_divided) {
        passages.dedup_by(|a, b| heading_to(a, depth) == heading_to(b, depth));
        passages.truncate(count);
        return passages;
    }
    let (all, count) = (passages.len(), count.min(EVEN_PARTS).min(passages.len()));
    (0..count).map(|part| std::mem::take(&mut passages[all * part / count])).collect()
}

fn depth_of(passage: &Passage) -> usize {
    passage.place.heading.split_terminator(SEPARATOR).count()
}

/// The outermost `depth` of the headings above it.
fn heading_to(passage: &Passage, depth: usize) -> &str {
    let heading = &passage.place.heading;
    heading.match_indices(SEPARATOR).nth(depth - 1).map_or(heading, |(end, _)| &heading[..end])
}

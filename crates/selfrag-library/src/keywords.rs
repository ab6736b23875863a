//! BM25. Its statistics count only the passages that the caller may read.

use selfrag_core::Order;

use crate::{
    guesses, labels,
    postings::Posting,
    terms::{self, Term, Word},
    view::View,
};

const K1: f32 = 1.2;
const B: f32 = 0.75;
/// For a term that is a guess at what was meant.
const GUESS_WEIGHT: f32 = 0.6;
const MAX_MENDED_WORDS: usize = 8;
const MAX_WORDS: usize = 200;

/// Terms of which a passage needs only one, with their weight.
type Choice = (Vec<Term>, f32);

/// How much it tells that a term is held by `holders` of `all`.
fn idf(holders: usize, all: usize) -> f32 {
    (1.0 + (all as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// BM25's weight for a term that occurs `count` times in a passage whose length is `relative` to
/// the mean. It is 1 for a single occurrence at the mean length, and never reaches `K1 + 1`.
fn saturation(count: f32, relative: f32) -> f32 {
    count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * relative))
}

/// For each view, each passage's BM25, over that of a usual passage with every term once.
pub(crate) fn scores(views: &[View], query: &str) -> Vec<Vec<f32>> {
    let passages = views.iter().map(|view| view.passages).sum::<usize>();
    let total_length = views.iter().map(|view| view.total_length).sum::<usize>();
    let per_term = passages as f32 / total_length.max(1) as f32;
    let mut words = terms::words(query);
    words.truncate(MAX_WORDS);
    let (mut found, mut full_score) = (Vec::new(), 0.0);
    for (terms, weight) in choices(views, query, &words) {
        let postings: Vec<_> = views.iter().map(|view| holders(view, &terms)).collect();
        let holders = postings.iter().map(Vec::len).sum::<usize>();
        if holders > 0 {
            let weight = weight * idf(holders, passages);
            full_score += weight;
            found.push((weight, postings));
        }
    }
    let mut scores: Vec<_> = views.iter().map(|view| vec![0.0; view.segment.len()]).collect();
    for (weight, postings) in &found {
        let weight = weight / full_score;
        for ((view, postings), scores) in views.iter().zip(postings).zip(&mut scores) {
            for posting in postings {
                let (passage, count) = (posting.passage as usize, posting.count as f32);
                let length = f32::from(view.segment.lengths[passage]);
                scores[passage] += weight * saturation(count, length * per_term);
            }
        }
    }
    scores
}

/// A word of a file's name or folders counts once in each of its passages.
fn holders(view: &View, terms: &[Term]) -> Vec<Posting> {
    let in_text = terms.iter().flat_map(|&term| view.postings(term));
    let records = terms.iter().flat_map(|&term| view.segment.names().holders(term));
    let passages = records.flat_map(|record| view.segment.passages_of(record));
    let by_name =
        passages.filter(|&at| view.permits(at)).map(|at| Posting { passage: at as u32, count: 1 });
    let mut postings: Vec<_> = in_text.chain(by_name).collect();
    postings.sort_by_key(|posting| posting.passage);
    postings.dedup_by_key(|posting| posting.passage);
    postings
}

fn choices(views: &[View], query: &str, words: &[Word]) -> Vec<Choice> {
    let is_known = |term: Term| views.iter().any(|view| view.holds(term) || view.is_named_by(term));
    let mut typed: Vec<Term> =
        terms::part_numbers(words).iter().map(|it| terms::stem(it)).collect();
    let (mut guessed, mut unknown) = (Vec::new(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        let first = typed.len();
        word.terms(words[..index].last(), &mut typed);
        unknown.extend(typed.get(first).is_some_and(|&own| !is_known(own)).then_some(word));
        guessed.extend(word.as_abbreviation());
    }
    // A search box is read as it is typed, so a last word that no passage holds may be unfinished.
    let unfinished =
        unknown.last().filter(|word| std::ptr::eq(end_of(word.written), end_of(query)));
    let completions = unfinished.map(|word| (guesses::complete(views, &word.folded), 1.0));
    for word in unknown.into_iter().take(MAX_MENDED_WORDS) {
        let spelled_out = terms::abbreviation(&word.folded).filter(|&term| is_known(term));
        guessed.extend(spelled_out.or_else(|| guesses::mend(views, &word.folded)));
        guessed.extend(guesses::split(&word.folded));
    }
    // Two initials would match by chance.
    for phrase in (3..=5).flat_map(|len| words.windows(len)) {
        let is_telling = phrase.iter().filter(|word| !word.is_stop()).count() >= 3;
        guessed.extend(is_telling.then(|| terms::initials(phrase)).flatten());
    }
    let spaced = words.windows(2).filter(|pair| pair[1].folded.starts_with(char::is_numeric));
    guessed
        .extend(spaced.map(|pair| terms::stem(&format!("{}{}", pair[0].folded, pair[1].folded))));

    let typed = typed.into_iter().map(|term| (vec![term], 1.0));
    let days = labels::days_sought(query).into_iter().map(|terms| (terms, 1.0));
    let guessed = guessed.into_iter().map(|term| (vec![term], GUESS_WEIGHT));
    let mut all: Vec<Choice> = typed.chain(days).chain(completions).chain(guessed).collect();
    all.order_by(|a, b| a.0.cmp(&b.0));
    all.dedup_by(|a, b| a.0 == b.0);
    all
}

fn end_of(text: &str) -> *const u8 {
    text.as_bytes().as_ptr_range().end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_term_tells_more_and_one_that_all_hold_still_tells_something() {
        assert!((idf(1, 2) - 2f32.ln()).abs() < 1e-6);
        assert!(idf(1, 1000) > idf(10, 1000) && idf(1000, 1000) > 0.0);
    }

    #[test]
    fn repeats_add_less_and_less_and_a_long_passage_counts_for_less() {
        assert!((saturation(1.0, 1.0) - 1.0).abs() < 1e-6);
        assert!((saturation(2.0, 1.0) - 1.375).abs() < 1e-6);
        assert!(saturation(1000.0, 1.0) < K1 + 1.0 && saturation(1.0, 2.0) < 1.0);
    }
}

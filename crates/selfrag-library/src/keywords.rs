//! BM25. Its statistics count only the passages that the caller may read.

use crate::{
    rank::View,
    terms::{self, Term, Word},
};

const K1: f32 = 1.2;
const B: f32 = 0.75;
/// For a term that is a guess at what was meant.
const GUESS_WEIGHT: f32 = 0.6;
/// A shorter word is one slip from too many others.
const MENDABLE_LETTERS: std::ops::RangeInclusive<usize> = 4..=24;
const MAX_MENDED_WORDS: usize = 8;
const MAX_WORDS: usize = 200;

/// For each view, each passage's BM25, over that of a usual passage with every term once.
pub(crate) fn scores(views: &[View], query: &str) -> Vec<Vec<f32>> {
    let passages = views.iter().map(|view| view.passages).sum::<usize>() as f32;
    let usual_length = views.iter().map(|view| view.total_length).sum::<usize>() as f32 / passages;
    let (base, slope) = (K1 * (1.0 - B), K1 * B / usual_length);
    let mut found = Vec::new();
    let mut full_score = 0.0;
    for (term, weight) in weighted_terms(views, query) {
        let postings: Vec<Vec<_>> =
            views.iter().map(|view| view.postings(term).collect()).collect();
        let holders = postings.iter().map(Vec::len).sum::<usize>() as f32;
        if holders > 0.0 {
            let weight = weight * (1.0 + (passages - holders + 0.5) / (holders + 0.5)).ln();
            full_score += weight;
            found.push((weight, postings));
        }
    }
    let score_view = |(index, view): (usize, &View)| {
        let mut scores = vec![0.0; view.segment.len()];
        for (weight, postings) in &found {
            let weight = weight * (K1 + 1.0) / full_score;
            for posting in &postings[index] {
                let (passage, count) = (posting.passage as usize, posting.count as f32);
                let length = f32::from(view.segment.lengths[passage]);
                scores[passage] += weight * count / (count + base + slope * length);
            }
        }
        scores
    };
    views.iter().enumerate().map(score_view).collect()
}

fn weighted_terms(views: &[View], query: &str) -> Vec<(Term, f32)> {
    let mut words = terms::words(query);
    words.truncate(MAX_WORDS);
    let is_known = |term: Term| views.iter().any(|view| view.postings(term).next().is_some());
    let (mut typed, mut guessed, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        let first = typed.len();
        word.terms(words[..index].last(), &mut typed);
        unknown.extend(typed.get(first).is_some_and(|&own| !is_known(own)).then_some(word));
        guessed.extend(word.as_abbreviation());
    }
    for word in unknown.into_iter().take(MAX_MENDED_WORDS) {
        let spelled_out = terms::abbreviation(&word.folded).filter(|&term| is_known(term));
        guessed.extend(spelled_out.or_else(|| mend(views, word)));
    }
    // Two initials would match by chance.
    for phrase in (3..=5).flat_map(|len| words.windows(len)) {
        let is_telling = phrase.iter().filter(|word| !word.is_stop()).count() >= 3;
        guessed.extend(is_telling.then(|| terms::initials(phrase)).flatten());
    }

    let typed = typed.into_iter().map(|term| (term, 1.0));
    let mut all: Vec<_> =
        typed.chain(guessed.into_iter().map(|term| (term, GUESS_WEIGHT))).collect();
    all.sort_by_key(|&(term, _)| term);
    all.dedup_by_key(|&mut (term, _)| term);
    all
}

/// The commonest term that is one slip away.
fn mend(views: &[View], Word { folded, .. }: &Word) -> Option<Term> {
    let is_letters = folded.bytes().all(|letter| letter.is_ascii_lowercase());
    if !is_letters || !MENDABLE_LETTERS.contains(&folded.len()) {
        return None;
    }
    let holders = |term| views.iter().map(|view| view.postings(term).count()).sum::<usize>();
    let slips = terms::slips(folded).into_iter().map(|slip| terms::stem(&slip));
    slips.map(|term| (holders(term), term)).max().filter(|&(holders, _)| holders > 0).map(|it| it.1)
}

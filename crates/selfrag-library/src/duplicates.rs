//! Tells a copy of a passage from another version of it.

use std::collections::HashSet;

use selfrag_core::text;

/// The share of their pairs of words that two copies have in common.
const SAME_PAIRS: f32 = 0.8;
const NEGATIONS: [&str; 4] = ["no", "not", "never", "cannot"];

/// An amendment may differ from its contract in one number or one "not", and must still be found.
pub(crate) fn is_copy(a: &str, b: &str) -> bool {
    if !text::numbers(a).eq(text::numbers(b)) {
        return false;
    }
    let [a, b] = [a, b].map(|text| text::words(text).collect::<Vec<_>>());
    let negations =
        |words: &[String]| words.iter().filter(|it| NEGATIONS.contains(&it.as_str())).count();
    let [a_pairs, b_pairs] = [&a, &b].map(|words| words.windows(2).collect::<HashSet<_>>());
    let common = a_pairs.intersection(&b_pairs).count();
    let share = common as f32 / (a_pairs.len() + b_pairs.len() - common).max(1) as f32;
    a == b || (share >= SAME_PAIRS && negations(&a) == negations(&b))
}

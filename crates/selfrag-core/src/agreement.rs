//! Whether two answers to one question say the same.

use std::collections::HashSet;

use crate::text;

/// Two answers agree when this share of the shorter one's own words is in the other.
const SHARED_WORDS: f32 = 0.6;

/// Words that the question supplied are no sign of agreement, and one other number is dissent.
pub(crate) fn agree(ours: &str, theirs: &str, question: &str) -> bool {
    if let Some(word) = text::yes_or_no(ours).or(text::yes_or_no(theirs)) {
        return [ours, theirs].map(text::yes_or_no) == [Some(word); 2];
    }
    let asked: HashSet<String> = text::words(question).collect();
    let own =
        |said| -> HashSet<String> { text::words(said).filter(|it| !asked.contains(it)).collect() };
    let numbers = |said| -> HashSet<String> { text::numbers(said).collect() };
    let (a, b) = (own(ours), own(theirs));
    let is_alike =
        a.intersection(&b).count() as f32 >= SHARED_WORDS * a.len().min(b.len()).max(1) as f32;
    let (a, b) = (numbers(ours), numbers(theirs));
    text::words(ours).eq(text::words(theirs)) || is_alike && (a.is_subset(&b) || b.is_subset(&a))
}

#[cfg(test)]
mod tests {
    use super::agree;

    #[test]
    fn answers_agree_by_their_own_words_their_numbers_and_their_yes_or_no() {
        let agree = |a, b| agree(a, b, "Who pays for a new permit?");
        assert!(agree("£25", "£25 for a replacement"));
        assert!(!agree("£25 in cash at the desk", "£30 in cash at the desk"));
        assert!(!agree("landlord pays for a new permit", "tenant pays for a new permit"));
        assert!(!agree("Yes, the landlord pays", "No, the landlord pays"));
    }
}

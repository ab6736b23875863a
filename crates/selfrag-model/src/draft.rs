//! Guesses the next words, so that one pass over the weights can check several.

/// Up to here a further row costs little beside the reading of the weights.
const SHORT_DRAFT: usize = 3;
const LONG_DRAFT: usize = 7;
/// A copy that has run this far is likely to run on.
const LONG_MATCH: usize = 6;

/// What follows, in the prompt, the longest run that ends as `written` does.
pub(crate) fn continuation<'a>(prompt: &'a [u32], written: &[u32]) -> &'a [u32] {
    let matched = |end: usize| {
        let pairs = prompt[..end].iter().rev().zip(written.iter().rev());
        pairs.take_while(|(a, b)| a == b).count()
    };
    match (1..prompt.len()).rev().map(|end| (matched(end), end)).max_by_key(|&(len, _)| len) {
        None | Some((0, _)) => &[],
        Some((len, end)) => {
            let draft = if len >= LONG_MATCH { LONG_DRAFT } else { SHORT_DRAFT };
            &prompt[end..prompt.len().min(end + draft)]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_match_is_continued() {
        let prompt = [5, 9, 3, 4, 9, 7, 8, 6, 2];
        assert_eq!(continuation(&prompt, &[4, 9]), [7, 8, 6]);
        assert_eq!(continuation(&prompt, &[9]), [3, 4, 9]);
        assert!(continuation(&prompt, &[11]).is_empty());
    }
}

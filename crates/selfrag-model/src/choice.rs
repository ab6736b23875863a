//! Greedy decoding that may only spell one of a few phrases.

use selfrag_core::Chosen;

/// A choice among phrases, as far as it has got.
pub(crate) struct Choice {
    /// Those that start with the tokens so far, each with its index.
    open: Vec<(usize, Vec<u32>)>,
    tokens: usize,
    probability: f32,
    rival: Option<usize>,
}

impl Choice {
    pub fn among(phrases: Vec<Vec<u32>>) -> Self {
        Self {
            open: phrases.into_iter().enumerate().collect(),
            tokens: 0,
            probability: 1.0,
            rival: None,
        }
    }

    pub fn is_made(&self) -> bool {
        self.open.iter().all(|(_, ids)| ids.len() == self.tokens)
    }

    /// The next token, unless a phrase that is already whole is likelier than all that go on.
    pub fn step(&mut self, logits: &[f32]) -> Option<u32> {
        let highest = logits.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = logits.iter().map(|logit| (logit - highest).exp()).sum();
        let mut branches: Vec<(Option<u32>, usize, f32)> = Vec::new();
        for (index, ids) in &self.open {
            let id = ids.get(self.tokens).copied();
            if branches.iter().all(|it| it.0 != id) {
                branches.push((
                    id,
                    *index,
                    id.map_or(0.0, |id| (logits[id as usize] - highest).exp() / total),
                ));
            }
        }
        let going_on: f32 = branches.iter().map(|it| it.2).sum();
        branches.iter_mut().filter(|it| it.0.is_none()).for_each(|it| it.2 = 1.0 - going_on);
        branches.sort_by(|a, b| b.2.total_cmp(&a.2));
        let (id, _, probability) = branches[0];
        self.rival =
            branches.get(1).filter(|it| 2.0 * it.2 >= probability).map(|it| it.1).or(self.rival);
        self.open.retain(|(_, ids)| ids.get(self.tokens).copied() == id);
        self.probability *= probability;
        self.tokens += usize::from(id.is_some());
        id
    }

    pub fn chosen(&self) -> Chosen {
        let Self { tokens, probability, rival, .. } = *self;
        Chosen { index: self.open[0].0, probability, rival, tokens }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(phrases: &[&[u32]], probabilities: &[[f32; 4]]) -> Chosen {
        let mut choice = Choice::among(phrases.iter().map(|it| it.to_vec()).collect());
        let mut rows = probabilities.iter();
        while !choice.is_made() {
            choice.step(&rows.next().unwrap().map(f32::ln));
        }
        choice.chosen()
    }

    #[test]
    fn a_token_that_no_phrase_has_is_never_written_and_lowers_the_probability() {
        let Chosen { index, probability, rival, tokens } =
            chosen(&[&[1, 2], &[1, 3], &[2]], &[[0.6, 0.3, 0.05, 0.05], [0.0, 0.1, 0.4, 0.5]]);
        assert_eq!((index, rival, tokens), (1, Some(0), 2));
        assert!((probability - 0.15).abs() < 1e-5);
    }

    #[test]
    fn a_phrase_that_starts_another_is_chosen_unless_the_model_goes_on() {
        let after = |row| chosen(&[&[1], &[1, 2]], &[[0.0, 1.0, 0.0, 0.0], row]).index;
        assert_eq!([after([0.9, 0.0, 0.1, 0.0]), after([0.1, 0.0, 0.9, 0.0])], [0, 1]);
    }
}

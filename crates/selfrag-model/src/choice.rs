//! Greedy decoding that may only spell one of a few phrases.

use selfrag_core::{Chosen, Order};

/// A phrase's tokens, and what the model's odds for it are multiplied by.
pub(crate) type Spelled = (Vec<u32>, f32);

/// A choice among phrases, as far as it has got.
pub(crate) struct Choice {
    /// Those that start with the tokens so far, each with its index.
    open: Vec<(usize, Spelled)>,
    tokens: usize,
    probability: f32,
    rival: Option<usize>,
}

/// The phrases that go on with one token, or that end here.
struct Branch {
    id: Option<u32>,
    /// Its most favoured phrase.
    phrase: usize,
    odds: f32,
    probability: f32,
}

impl Choice {
    pub fn among(phrases: Vec<Spelled>) -> Self {
        let mut open: Vec<_> = phrases.into_iter().enumerate().collect();
        open.order_by(|a, b| b.1.1.total_cmp(&a.1.1));
        Self { open, tokens: 0, probability: 1.0, rival: None }
    }

    pub fn is_made(&self) -> bool {
        self.open.iter().all(|(_, (ids, _))| ids.len() == self.tokens)
    }

    /// The next token, unless a phrase that is already whole is likelier than all that go on.
    pub fn step(&mut self, logits: &[f32]) -> Option<u32> {
        let mut branches = self.branches(logits);
        let least = branches.iter().map(|it| it.odds).fold(f32::MAX, f32::min);
        let gained: f32 = branches.iter().map(|it| it.probability * (it.odds / least - 1.0)).sum();
        branches.iter_mut().for_each(|it| it.probability *= it.odds / least / (1.0 + gained));
        branches.order_by(|a, b| b.probability.total_cmp(&a.probability));
        let Branch { id, probability, .. } = branches[0];
        let rival = branches.get(1).filter(|it| 2.0 * it.probability >= probability);
        self.rival = rival.map(|it| it.phrase).or(self.rival);
        self.open.retain(|(_, (ids, _))| ids.get(self.tokens).copied() == id);
        self.probability *= probability;
        self.tokens += usize::from(id.is_some());
        id
    }

    fn branches(&self, logits: &[f32]) -> Vec<Branch> {
        let highest = logits.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = logits.iter().map(|logit| (logit - highest).exp()).sum();
        let mut branches: Vec<Branch> = Vec::new();
        for &(phrase, (ref ids, odds)) in &self.open {
            let id = ids.get(self.tokens).copied();
            if branches.iter().all(|it| it.id != id) {
                let probability =
                    id.map_or(0.0, |id| (logits[id as usize] - highest).exp() / total);
                branches.push(Branch { id, phrase, odds, probability });
            }
        }
        let going_on: f32 = branches.iter().map(|it| it.probability).sum();
        if let Some(ending) = branches.iter_mut().find(|it| it.id.is_none()) {
            ending.probability = 1.0 - going_on;
        }
        branches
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
        let mut choice = Choice::among(phrases.iter().map(|it| (it.to_vec(), 1.0)).collect());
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
    fn a_favoured_phrase_wins_a_close_choice() {
        let mut choice = Choice::among(vec![(vec![0], 1.0), (vec![1], 4.0)]);
        assert_eq!(choice.step(&[0.6f32, 0.4].map(f32::ln)), Some(1));
        assert!((choice.chosen().probability - 1.6 / 2.2).abs() < 1e-5);
    }

    #[test]
    fn a_phrase_that_starts_another_is_chosen_unless_the_model_goes_on() {
        let after = |row| chosen(&[&[1], &[1, 2]], &[[0.0, 1.0, 0.0, 0.0], row]).index;
        assert_eq!([after([0.9, 0.0, 0.1, 0.0]), after([0.1, 0.0, 0.9, 0.0])], [0, 1]);
    }
}

use std::rc::Rc;

use crate::{Next, Passage, Sentence, text};

/// A sentence that survived the critique.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub sentence: Sentence,
    pub evidence: Rc<Passage>,
    /// exp(mean log-probability) of its tokens.
    pub fluency: f32,
    /// The probability of its first token.
    pub opening: f32,
    /// The weighted score by which it is ranked.
    pub score: f32,
    /// Its passage's standing, times its support.
    pub strength: f32,
    pub next: Next,
    /// It does not answer, but tells what to look for next.
    pub leads_on: bool,
    /// It ran into the limit on tokens.
    pub is_cut: bool,
}

/// A partial answer in the beam.
#[derive(Debug, Clone)]
pub(crate) struct Hypothesis {
    pub candidates: Vec<Candidate>,
    pub next: Next,
    /// It wanted to go on, and a limit kept it from that.
    pub is_cut: bool,
}

impl Hypothesis {
    pub fn start() -> Self {
        Self { candidates: Vec::new(), next: Next::Retrieve, is_cut: false }
    }

    pub fn with(&self, candidate: Candidate) -> Self {
        let (next, is_cut) = (candidate.next, self.is_cut || candidate.is_cut);
        Self { candidates: [&self.candidates[..], &[candidate]].concat(), next, is_cut }
    }

    /// A sentence that led nowhere is no part of an answer.
    pub fn stopped(mut self, is_cut: bool) -> Self {
        while self.candidates.pop_if(|last| last.leads_on).is_some() {}
        Self { next: Next::Stop, is_cut: self.is_cut || is_cut, ..self }
    }

    /// The mean over sentences, so that answers of different lengths compare.
    pub fn score(&self) -> f32 {
        let total: f32 = self.candidates.iter().map(|candidate| candidate.score).sum();
        total / self.candidates.len().max(1) as f32
    }

    pub fn evidence(&self) -> Vec<Rc<Passage>> {
        self.candidates.last().map(|last| Rc::clone(&last.evidence)).into_iter().collect()
    }

    pub fn has_been_sent_on_by(&self, passage: &Passage) -> bool {
        let mut pointers = self.candidates.iter().filter(|said| said.leads_on);
        pointers.any(|said| said.evidence.is_at(&passage.place, &passage.text))
    }

    pub fn says(&self, text: &str) -> bool {
        let wanted = text::spaced(text);
        self.candidates.iter().any(|said| text::spaced(&said.sentence.text).contains(&wanted))
    }

    pub fn text(&self) -> String {
        let said = self.candidates.iter().map(|candidate| &candidate.sentence.text);
        said.fold(String::new(), |so_far, sentence| join(&so_far, sentence))
    }
}

/// The model writes phrases as often as sentences, so two need a full stop between them.
pub(crate) fn join(so_far: &str, sentence: &str) -> String {
    match so_far.chars().last() {
        None => sentence.to_owned(),
        Some('.' | '!' | '?') => format!("{so_far} {sentence}"),
        Some(_) => format!("{so_far}. {sentence}"),
    }
}

//! The books of one question: its trace, its budgets, and what the caller has been shown.

use std::rc::Rc;

use crate::{
    Answer, Citation, Event, Next, Outcome, Passage, ReadPassage, Request, Result, Retriever,
    Sentence, Stats, Step, Stop, Support, Turn, beam::Hypothesis, passes::Written,
};

const NOT_FOUND: &str = "I could not find the answer in the documents.";

pub(crate) struct Run<'a, G> {
    pub generator: &'a G,
    pub request: &'a Request,
    pub turns: Vec<Turn<'a>>,
    pub stats: Stats,
    observer: &'a dyn Fn(Event),
    trace: Vec<Step>,
    passages: Vec<ReadPassage>,
    /// The draft that the caller last saw.
    shown: String,
}

impl<'a, G> Run<'a, G> {
    pub fn new(generator: &'a G, request: &'a Request, observer: &'a dyn Fn(Event)) -> Self {
        Self {
            generator,
            request,
            turns: request.turns(),
            stats: Stats::default(),
            observer,
            trace: Vec::new(),
            passages: Vec::new(),
            shown: String::new(),
        }
    }

    pub fn record(&mut self, step: Step) {
        (self.observer)(Event::Step(step.clone()));
        self.trace.push(step);
    }

    pub fn draft(&mut self, text: String) {
        if text != self.shown {
            self.shown.clone_from(&text);
            (self.observer)(Event::Draft { text });
        }
    }

    pub fn retract(&mut self) {
        if !self.shown.is_empty() {
            (self.observer)(Event::Retract { text: std::mem::take(&mut self.shown) });
        }
    }

    pub fn may_retrieve(&mut self) -> bool {
        let is_spent = self.stats.retrievals >= self.request.limits.retrievals;
        if is_spent {
            self.record(Step::Budget { limit: "retrievals" });
        }
        !is_spent
    }

    pub async fn retrieve(
        &mut self,
        retriever: &impl Retriever,
        query: &str,
    ) -> Result<Vec<Rc<Passage>>> {
        let count = self.request.limits.passages;
        let found = retriever.retrieve(query, count).await?;
        self.stats.retrievals += 1;
        self.record(Step::Retrieve { query: query.to_owned(), found: found.len() });
        Ok(found.into_iter().take(count).map(Rc::new).collect())
    }

    /// Lists a passage among those read, once, and gives its index there.
    pub fn note_read(&mut self, passage: &Passage, relevance: Option<f32>) -> usize {
        let index = self.passages.iter().position(|read| read.is(passage)).unwrap_or_else(|| {
            let (place, text) = (passage.place.clone(), passage.text.clone());
            self.passages.push(ReadPassage { place, text, relevance });
            self.passages.len() - 1
        });
        if relevance > self.passages[index].relevance {
            self.passages[index].relevance = relevance;
        }
        index
    }

    /// `ranked` is best first.
    pub fn select(&mut self, ranked: &[Hypothesis]) {
        let (text, score) = (ranked[0].text(), ranked[0].score());
        if text.is_empty() {
            return;
        }
        self.record(Step::Select { text: text.clone(), score, among: ranked.len() });
        if text != self.shown {
            self.retract();
            self.draft(text);
        }
    }

    pub fn direct(self, reply: Written) -> Answer {
        Answer { outcome: Outcome::Direct, ..self.unchecked(reply, None) }
    }

    pub fn unchecked(self, written: Written, citation: impl Into<Option<Citation>>) -> Answer {
        let Written { text, is_cut, .. } = written;
        let citations = citation.into().into_iter().collect();
        let sentence =
            Sentence { text: text.clone(), support: Support::Unchecked, scores: None, citations };
        self.answer(Outcome::Answered, text, vec![sentence], is_cut)
    }

    pub fn finish(mut self, best: Hypothesis) -> Answer {
        if best.candidates.is_empty() {
            return self.answer(Outcome::NotFound, NOT_FOUND.into(), Vec::new(), false);
        }
        let wants_more = best.next != Next::Stop;
        if wants_more {
            self.record(Step::Budget { limit: "sentences" });
        }
        let (text, is_cut) = (best.text(), best.is_cut || wants_more);
        let sentences = best.candidates.into_iter().map(|candidate| candidate.sentence).collect();
        self.answer(Outcome::Answered, text, sentences, is_cut)
    }

    fn answer(
        self,
        outcome: Outcome,
        text: String,
        sentences: Vec<Sentence>,
        is_cut: bool,
    ) -> Answer {
        for sentence in &sentences {
            (self.observer)(Event::Sentence(sentence.clone()));
        }
        let stop = if is_cut { Stop::Budget } else { Stop::Done };
        let Self { passages, trace, stats, .. } = self;
        Answer { outcome, stop, text, sentences, passages, trace, stats }
    }
}

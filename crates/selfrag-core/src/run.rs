//! The books of one question: its trace, its budgets, and what the caller has been shown.

use std::rc::Rc;

use crate::{
    Answer, Event, Next, Outcome, Passage, ReadPassage, Reason, Request, Result, Retriever,
    Sentence, Stats, Step, Stop, Thresholds, Turn, beam::Hypothesis, conflict,
};

const NOT_FOUND: &str = "I could not find the answer in the documents.";
const NEEDS_ARITHMETIC: &str = "That takes counting or arithmetic over a table, which I cannot do \
                                reliably. I can look up the values in a row.";
const NOT_ENGLISH: &str = "I can only answer questions in English. Please ask again in English.";

pub(crate) struct Run<'a, G> {
    pub generator: &'a G,
    pub request: &'a Request,
    /// The generator's own.
    pub thresholds: Thresholds,
    /// What the model is asked.
    pub question: String,
    pub turns: Vec<Turn<'a>>,
    pub stats: Stats,
    observer: &'a dyn Fn(Event),
    trace: Vec<Step>,
    passages: Vec<ReadPassage>,
    searches: Vec<(String, Vec<Rc<Passage>>)>,
    /// The draft that the caller last saw.
    shown: String,
    /// The first reader's draft stays in view while the second works.
    is_drafting: bool,
}

impl<'a, G> Run<'a, G> {
    pub fn new(generator: &'a G, request: &'a Request, observer: &'a dyn Fn(Event)) -> Self {
        Self {
            generator,
            request,
            thresholds: request.thresholds,
            question: request.question.trim().to_owned(),
            turns: request.turns(),
            stats: Stats::default(),
            observer,
            trace: Vec::new(),
            passages: Vec::new(),
            searches: Vec::new(),
            shown: String::new(),
            is_drafting: true,
        }
    }

    pub fn hand_over(&mut self, second: &'a G, thresholds: Thresholds) {
        (self.generator, self.thresholds, self.is_drafting) = (second, thresholds, false);
    }

    pub fn record(&mut self, step: Step) {
        (self.observer)(Event::Step(step.clone()));
        self.trace.push(step);
    }

    pub fn draft(&mut self, text: String) {
        if self.is_drafting && text != self.shown {
            self.shown.clone_from(&text);
            (self.observer)(Event::Draft { text });
        }
    }

    pub fn retract(&mut self) {
        if self.is_drafting && !self.shown.is_empty() {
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
        count: usize,
    ) -> Result<Vec<Rc<Passage>>> {
        let found = retriever.retrieve(query, count).await?;
        Ok(self.note_found(query.to_owned(), found, count))
    }

    pub fn note_found(
        &mut self,
        query: String,
        found: Vec<Passage>,
        count: usize,
    ) -> Vec<Rc<Passage>> {
        self.stats.retrievals += 1;
        self.record(Step::Retrieve { query: query.clone(), found: found.len() });
        let found: Vec<_> = found.into_iter().take(count).map(Rc::new).collect();
        self.searches.push((query, found.clone()));
        found
    }

    /// The query that first gave `passage`, with all that it gave.
    pub fn search_that_found(&self, passage: &Rc<Passage>) -> (&str, &[Rc<Passage>]) {
        let search = self.searches.iter().find(|(_, found)| found.contains(passage));
        search.map_or((&self.question, &[]), |(query, found)| (query, found))
    }

    /// The question as typed, after the one before it, which may hold its subject.
    pub fn question_in_context(&self) -> String {
        let earlier = self.turns.last().map(|turn| format!("{} ", turn.question));
        earlier.unwrap_or_default() + &self.question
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

    pub fn has_read(&self, passage: &Passage) -> bool {
        self.passages.iter().any(|read| read.is(passage))
    }

    pub fn relevance_of(&self, passage: &Passage) -> Option<f32> {
        self.passages.iter().find(|read| read.is(passage))?.relevance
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

    pub fn direct(self, reply: Sentence, is_cut: bool) -> Answer {
        Answer { outcome: Outcome::Direct, ..self.one_sentence(reply, is_cut) }
    }

    pub fn one_sentence(self, sentence: Sentence, is_cut: bool) -> Answer {
        self.answer(Outcome::Answered, sentence.text.clone(), vec![sentence], is_cut)
    }

    pub fn decline(mut self, reason: Reason, nearest: &[Rc<Passage>]) -> Answer {
        for passage in nearest {
            self.note_read(passage, None);
        }
        let text = match reason {
            Reason::NeedsArithmetic => NEEDS_ARITHMETIC,
            Reason::NotEnglish => NOT_ENGLISH,
        };
        let answer = self.answer(Outcome::NotFound, text.into(), Vec::new(), false);
        Answer { reason: Some(reason), ..answer }
    }

    pub fn finish(mut self, best: Hypothesis, rival: Option<Sentence>) -> Answer {
        self.is_drafting = true;
        let wants_more = best.next != Next::Stop && !best.candidates.is_empty();
        if wants_more {
            self.record(Step::Budget { limit: "sentences" });
        }
        let best = best.stopped(wants_more);
        let (text, is_cut) = (best.text(), best.is_cut);
        let mut sentences: Vec<_> = best.candidates.into_iter().map(|it| it.sentence).collect();
        if text != self.shown {
            self.retract();
        }
        if sentences.is_empty() {
            return self.answer(Outcome::NotFound, NOT_FOUND.into(), sentences, is_cut);
        }
        let conflict = rival.is_some();
        let text = rival.as_ref().map_or(text, |rival| conflict::both(&sentences[0], rival));
        sentences.extend(rival);
        Answer { conflict, ..self.answer(Outcome::Answered, text, sentences, is_cut) }
    }

    fn answer(
        self,
        outcome: Outcome,
        text: String,
        mut sentences: Vec<Sentence>,
        is_cut: bool,
    ) -> Answer {
        let confidence = sentences.iter().map(|it| it.confidence).reduce(f32::min).unwrap_or(0.0);
        let sure = !sentences.is_empty() && sentences.iter().all(|it| it.sure);
        for sentence in &mut sentences {
            if !sure {
                sentence.doubt();
            }
            (self.observer)(Event::Sentence(sentence.clone()));
        }
        let stop = if is_cut { Stop::Budget } else { Stop::Done };
        let Self { passages, trace, stats, .. } = self;
        Answer {
            outcome,
            reason: None,
            confidence,
            sure,
            conflict: false,
            stop,
            text,
            sentences,
            passages,
            trace,
            stats,
        }
    }
}

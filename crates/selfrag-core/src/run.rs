//! The books of one question: its trace, its budgets, its tokens, and what the caller was shown.

use std::rc::Rc;

use crate::{
    Answer, Budget, Chosen, Context, Event, Generator, Outcome, Passage, Phrase, Prompt, Ranked,
    Reach, ReadPassage, Request, Result, Retriever, Search, Sequence, Stats, Step, Stop,
    Thresholds, Token, Turn, beam::join, findings::Findings,
};

/// What one lookup is after.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Asked<'a> {
    /// What the model is asked, after `turns`.
    pub question: &'a str,
    pub turns: &'a [Turn<'a>],
    /// The same, standing alone.
    pub query: &'a str,
}

impl<'a> Asked<'a> {
    pub fn alone(question: &'a str) -> Self {
        Self { question, turns: &[], query: question }
    }

    pub fn context(self, so_far: &'a str) -> Context<'a> {
        Context { turns: self.turns, question: self.question, so_far }
    }

    /// The question as typed, after the one before it, which may hold its subject.
    pub fn after_earlier(self) -> String {
        let earlier = self.turns.last().map(|turn| format!("{} ", turn.question));
        earlier.unwrap_or_default() + self.question
    }
}

pub(crate) struct Written {
    pub text: String,
    /// exp(mean log-probability) of its tokens.
    pub fluency: f32,
    /// The probability of its first token.
    pub opening: f32,
    pub is_cut: bool,
}

pub(crate) struct Run<'a, G, R> {
    /// Whoever reads now.
    pub generator: &'a G,
    pub second: Option<&'a G>,
    pub retriever: &'a R,
    pub request: &'a Request,
    /// The question, in the documents' words.
    pub message: &'a str,
    pub stats: Stats,
    /// Off while a draft that is already shown should stay in view.
    pub is_drafting: bool,
    /// On while a lookup follows the answer before it.
    pub is_hop: bool,
    observer: &'a dyn Fn(Event),
    trace: Vec<Step>,
    passages: Vec<ReadPassage>,
    searches: Vec<(String, Vec<Rc<Passage>>)>,
    /// The parts that are answered, which every draft follows.
    settled: String,
    /// The draft that the caller last saw.
    shown: String,
}

impl<'a, G: Generator, R: Retriever> Run<'a, G, R> {
    pub fn new(
        generator: &'a G,
        second: Option<&'a G>,
        retriever: &'a R,
        request: &'a Request,
        observer: &'a dyn Fn(Event),
        message: &'a str,
    ) -> Self {
        let (stats, trace, passages, searches, settled, shown) = Default::default();
        let is_drafting = true;
        Self {
            generator,
            second,
            retriever,
            request,
            message,
            stats,
            is_drafting,
            is_hop: false,
            observer,
            trace,
            passages,
            searches,
            settled,
            shown,
        }
    }

    pub fn thresholds(&self) -> Thresholds {
        self.generator.tuning().thresholds
    }

    pub fn record(&mut self, step: Step) {
        (self.observer)(Event::Step(step.clone()));
        self.trace.push(step);
    }

    pub async fn read(&mut self, prompt: Prompt<'_>) -> Result<G::Sequence<'a>> {
        let sequence = self.generator.read(prompt).await?;
        self.stats.prompt_tokens += sequence.prompt_tokens();
        Ok(sequence)
    }

    pub async fn judge<const N: usize>(
        &mut self,
        sequence: &mut impl Sequence,
        group: [Token; N],
    ) -> Result<[f32; N]> {
        self.stats.generated_tokens += 1;
        sequence.probabilities(group).await
    }

    pub async fn choose(
        &mut self,
        sequence: &mut impl Sequence,
        among: &[Phrase],
    ) -> Result<Chosen> {
        let chosen = sequence.choose(among).await?;
        self.stats.generated_tokens += chosen.tokens;
        Ok(chosen)
    }

    /// Writes a sentence, which is shown as a draft that follows `shown_after`, if that is given.
    pub async fn write(
        &mut self,
        sequence: &mut impl Sequence,
        shown_after: Option<&str>,
    ) -> Result<Written> {
        let (mut text, mut log_probabilities, mut is_cut) = (String::new(), Vec::new(), true);
        while is_cut && log_probabilities.len() < self.request.limits.tokens {
            let word = sequence.write_word(!text.is_empty()).await?;
            log_probabilities.push(word.log_probability);
            (text, is_cut) = (sequence.text(), !word.is_end);
            if let Some(so_far) = shown_after {
                self.draft(&join(so_far, &text));
            }
        }
        if is_cut {
            sequence.push(Token::End);
            self.record(Step::Budget { limit: Budget::Tokens });
        }
        let count = log_probabilities.len();
        self.stats.generated_tokens += count;
        let fluency = (log_probabilities.iter().sum::<f32>() / count as f32).exp();
        Ok(Written { text, fluency, opening: log_probabilities[0].exp(), is_cut })
    }

    pub fn draft(&mut self, text: &str) {
        let text = format!("{}\n{text}", self.settled).trim().to_owned();
        if self.is_drafting && text != self.shown && !text.is_empty() {
            self.shown.clone_from(&text);
            (self.observer)(Event::Draft { text });
        }
    }

    pub fn retract(&mut self) {
        if self.is_drafting && self.shown != self.settled && !self.shown.is_empty() {
            (self.observer)(Event::Retract { text: std::mem::take(&mut self.shown) });
            self.draft("");
        }
    }

    /// Shows `text` in the place of the draft, which is retracted unless `text` holds it.
    pub fn redraft(&mut self, text: &str) {
        if !text.contains(self.shown.strip_prefix(&self.settled).unwrap_or(&self.shown).trim()) {
            self.retract();
        }
        self.draft(text);
    }

    /// Keeps the parts that are answered in view.
    pub fn settle(&mut self, findings: &Findings) {
        if !findings.sentences.is_empty() {
            self.settled = findings.text();
            self.draft("");
        }
    }

    /// Retracts the parts too.
    pub fn unsettle(&mut self) {
        self.settled.clear();
        self.retract();
    }

    pub fn may_retrieve(&mut self) -> bool {
        let is_spent = self.stats.retrievals >= self.request.limits.retrievals;
        if is_spent {
            self.record(Step::Budget { limit: Budget::Retrievals });
        }
        !is_spent
    }

    pub async fn retrieve(
        &mut self,
        query: &str,
        reach: Reach,
        count: usize,
    ) -> Result<Vec<Rc<Passage>>> {
        let search = Search { query, message: self.message, is_hop: self.is_hop, count, reach };
        let found = self.retriever.retrieve(search).await?;
        Ok(self.note_found(query, found))
    }

    pub fn note_found(&mut self, query: &str, found: Vec<Passage>) -> Vec<Rc<Passage>> {
        self.stats.retrievals += 1;
        let ranking = found.iter().map(Ranked::of).collect();
        self.record(Step::Retrieve { query: query.into(), found: found.len(), ranking });
        let found: Vec<_> = found.into_iter().map(Rc::new).collect();
        self.searches.push((query.into(), found.clone()));
        found
    }

    /// The query that gave `passage`, with all that it gave.
    pub fn search_that_found(&self, passage: &Rc<Passage>) -> (&str, &[Rc<Passage>]) {
        let gave = |found: &[Rc<Passage>]| found.iter().any(|it| Rc::ptr_eq(it, passage));
        let search = self.searches.iter().find(|(_, found)| gave(found));
        search.map_or((self.message, &[]), |(query, found)| (query, found))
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

    /// A decline shows the nearest passages, read or not.
    pub fn note_unread(&mut self, passages: &[Rc<Passage>]) {
        for passage in passages {
            self.note_read(passage, None);
        }
    }

    pub fn relevance_of(&self, passage: &Passage) -> Option<f32> {
        self.passages.iter().find(|read| read.is(passage))?.relevance
    }

    pub fn finish(mut self, findings: Findings) -> Answer {
        let text = findings.text();
        // Nothing vouches for what is missing or in dispute.
        let is_whole = findings.unanswered.is_empty() && !findings.is_cut && !findings.conflict;
        let confidence = if is_whole { findings.confidence() } else { 0.0 };
        let sure = is_whole && findings.is_sure();
        let Findings { mut sentences, mut unanswered, conflict, is_cut, is_direct, reason, .. } =
            findings;
        if sentences.is_empty() {
            unanswered.clear();
            self.unsettle();
        }
        for sentence in &mut sentences {
            if !sure {
                sentence.doubt();
            }
            (self.observer)(Event::Sentence(sentence.clone()));
        }
        let outcome = match (is_direct, sentences.is_empty()) {
            (true, _) => Outcome::Direct,
            (_, true) => Outcome::NotFound,
            _ => Outcome::Answered,
        };
        let stop = if is_cut { Stop::Budget } else { Stop::Done };
        let Self { passages, trace, stats, .. } = self;
        Answer {
            outcome,
            reason,
            confidence,
            sure,
            conflict,
            stop,
            text,
            sentences,
            unanswered,
            passages,
            trace,
            stats,
        }
    }
}

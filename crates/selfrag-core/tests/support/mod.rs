//! A generator that plays a script, so that the loop's own choices can be seen.

use std::{cell::RefCell, collections::VecDeque, sync::LazyLock};

use selfrag_core::*;

/// What the model thinks of one prompt. Each group is in the order of its tokens.
#[derive(Clone)]
pub struct Script {
    pub retrieve: f32,
    pub relevance: f32,
    pub text: String,
    pub support: [f32; 3],
    /// What it writes when it starts over, with the probability of full support.
    pub second_try: (String, f32),
    /// The probability of full support for a text that is put in its sentence's place.
    pub replaced: f32,
    pub utility: [f32; 5],
    pub next: [f32; 3],
}

pub const STOP: [f32; 3] = [1.0, 0.0, 0.0];
pub const CONTINUE: [f32; 3] = [0.0, 1.0, 0.0];
pub const RETRIEVE: [f32; 3] = [0.0, 0.0, 1.0];

pub fn says(text: &str, relevance: f32, support: f32) -> Script {
    Script {
        retrieve: 0.9,
        relevance,
        text: text.into(),
        support: [support, 0.0, 1.0 - support],
        second_try: (text.into(), support),
        replaced: 1.0,
        utility: [0.0, 0.0, 0.0, 0.0, 1.0],
        next: STOP,
    }
}

/// Takes the passage, which is empty at the gate, and the answer so far.
pub type Model<'a> = &'a dyn Fn(&str, &str) -> Script;

pub struct Scripted<'a> {
    pub model: Model<'a>,
    pub second: Option<Model<'a>>,
    pub calibration: &'a Calibration,
}

/// Sure from a support of 0.8, or from less when two readers agree.
static BY_SUPPORT: LazyLock<Calibration> = LazyLock::new(|| {
    let weights = [("support".into(), 1.0), ("agreement".into(), 2.0)].into();
    let fit = Some(Fit { bias: 0.0, weights, sure: 0.8, least: 0.53 });
    Calibration { answer: fit.clone(), claim: fit }
});

pub fn scripted(model: Model<'_>) -> Scripted<'_> {
    Scripted { model, second: None, calibration: &BY_SUPPORT }
}

pub struct Playing {
    script: Script,
    unwritten: VecDeque<String>,
    written: Vec<String>,
}

impl Generator for Scripted<'_> {
    type Sequence<'a>
        = Playing
    where
        Self: 'a;

    async fn read(&self, prompt: Prompt<'_>) -> Result<Playing> {
        let script = match prompt {
            Prompt::Decide(context) => (self.model)("", context.so_far),
            Prompt::Branch(context, passage) => (self.model)(&passage.text, context.so_far),
            Prompt::Verify(claim, passage) => (self.model)(&passage.text, claim),
        };
        let unwritten = script.text.split_whitespace().map(String::from).collect();
        Ok(Playing { script, unwritten, written: Vec::new() })
    }

    fn is_refusal(&self, sentence: &str) -> bool {
        sentence == "unanswerable"
    }

    fn calibration(&self) -> &Calibration {
        self.calibration
    }

    fn second(&self) -> Option<Self> {
        Some(Self { model: self.second?, second: None, ..*self })
    }
}

impl Sequence for Playing {
    fn prompt_tokens(&self) -> usize {
        100
    }

    async fn probabilities<const N: usize>(&mut self, group: [Token; N]) -> Result<[f32; N]> {
        let Script { retrieve, relevance, support, utility, next, .. } = &self.script;
        let group: &[f32] = match group[0] {
            Token::Retrieval => &[*retrieve, 1.0 - retrieve],
            Token::Relevant => &[*relevance, 1.0 - relevance],
            Token::FullySupported => support,
            Token::Utility1 => utility,
            _ => next,
        };
        Ok(group.try_into().unwrap())
    }

    fn push(&mut self, _: Token) {}

    async fn write_word(&mut self, may_end: bool) -> Result<Word> {
        let word = self.unwritten.pop_front().or((!may_end).then(|| "forced".into()));
        let is_end = word.is_none();
        self.written.extend(word);
        Ok(Word { log_probability: -0.1, is_end })
    }

    async fn start_over(&mut self) -> Result<Word> {
        let (text, support) = &self.script.second_try;
        self.unwritten = text.split_whitespace().map(String::from).collect();
        self.script.support = [*support, 0.0, 1.0 - support];
        self.written.clear();
        self.write_word(false).await
    }

    fn replace(&mut self, text: &str) -> Result<Option<usize>> {
        self.script.support = [self.script.replaced, 0.0, 1.0 - self.script.replaced];
        self.script.utility = [0.0, 0.0, 0.0, 0.0, 1.0];
        Ok(Some(text.split_whitespace().count()))
    }

    fn text(&self) -> String {
        self.written.join(" ")
    }
}

/// Gives its passages in order. One written `query => text` is found by that query alone.
pub struct Shelf<'a>(pub &'a [&'a str]);

/// `name| text` is in a document of that name. Lines with a dash are a list, and `a; b` is a row.
fn passage(written: &str) -> Passage {
    let (name, text) = written.split_once("| ").unwrap_or(("", written));
    let place = Place { document: name.into(), source: name.into(), ..Place::default() };
    let list = text.find("- ").map(|at| Stretch { form: Form::List, range: at..text.len() });
    let row = text.contains("; ").then_some(Stretch { form: Form::Row, range: 0..text.len() });
    Passage {
        place,
        text: text.into(),
        stretches: Vec::from_iter(list.or(row)),
        ..Passage::default()
    }
}

impl Retriever for Shelf<'_> {
    async fn retrieve(&self, query: &str, count: usize) -> Result<Vec<Passage>> {
        let found = self.0.iter().filter_map(|written| match written.split_once(" => ") {
            Some((only, text)) => (only == query).then_some(text),
            None => Some(*written),
        });
        Ok(found.take(count).map(passage).collect())
    }

    async fn overview(&self, _: &str, or_all: bool, count: usize) -> Result<Vec<Passage>> {
        self.retrieve("", if or_all { count } else { 0 }).await
    }
}

pub fn request() -> Request {
    Request { question: "When?".into(), ..Request::default() }
}

pub fn run(
    request: &Request,
    passages: &[&str],
    model: impl Fn(&str, &str) -> Script,
) -> (Answer, Vec<Event>) {
    run_with(request, passages, &scripted(&model))
}

pub fn run_with(request: &Request, passages: &[&str], model: &Scripted) -> (Answer, Vec<Event>) {
    let events = RefCell::new(Vec::new());
    let observer = |event| events.borrow_mut().push(event);
    let answer = pollster::block_on(ask(model, &Shelf(passages), request, &observer));
    (answer.unwrap(), events.into_inner())
}

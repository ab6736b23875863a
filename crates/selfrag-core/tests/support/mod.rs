//! A generator that plays a script, so that the loop's own choices can be seen.

use std::{cell::RefCell, collections::VecDeque};

use selfrag_core::*;

/// What the model thinks of one prompt. Each group is in the order of its tokens.
#[derive(Clone)]
pub struct Script {
    pub retrieve: f32,
    pub relevance: f32,
    pub text: String,
    pub support: [f32; 3],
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
        utility: [0.0, 0.0, 0.0, 0.0, 1.0],
        next: STOP,
    }
}

/// Takes the passage, which is empty at the gate, and the answer so far.
pub struct Scripted<F>(pub F);

pub struct Playing {
    script: Script,
    unwritten: VecDeque<String>,
    written: Vec<String>,
}

impl<F: Fn(&str, &str) -> Script> Generator for Scripted<F> {
    type Sequence<'a>
        = Playing
    where
        F: 'a;

    async fn read(&self, prompt: Prompt<'_>) -> Result<Playing> {
        let script = match prompt {
            Prompt::Decide(context) => self.0("", context.so_far),
            Prompt::Branch(context, passage) => self.0(&passage.text, context.so_far),
            Prompt::Verify(claim, passage) => self.0(&passage.text, claim),
        };
        let unwritten = script.text.split_whitespace().map(String::from).collect();
        Ok(Playing { script, unwritten, written: Vec::new() })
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

    fn text(&self) -> String {
        self.written.join(" ")
    }
}

/// Gives its passages in order, whatever is asked.
pub struct Shelf<'a>(pub &'a [&'a str]);

impl Retriever for Shelf<'_> {
    async fn retrieve(&self, _: &str, count: usize) -> Result<Vec<Passage>> {
        let passage = |text: &&str| Passage { text: (*text).into(), ..Passage::default() };
        Ok(self.0.iter().take(count).map(passage).collect())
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
    let events = RefCell::new(Vec::new());
    let observer = |event| events.borrow_mut().push(event);
    let answer = pollster::block_on(ask(&Scripted(model), &Shelf(passages), request, &observer));
    (answer.unwrap(), events.into_inner())
}

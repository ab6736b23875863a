//! Self-RAG (Asai et al., arXiv 2310.11511) over any generator and retriever. Start at [`ask`].

// Everything runs on one thread, where futures need not be `Send`.
#![allow(async_fn_in_trait)]

mod agreement;
mod answer;
mod ask;
mod beam;
mod confidence;
mod conflict;
mod critique;
pub mod dates;
mod each;
mod error;
mod findings;
mod gate;
mod generator;
mod language;
mod lookup;
mod order;
mod passage;
mod pick;
mod plan;
mod queries;
mod question;
mod quote;
mod request;
mod retriever;
mod rules;
mod run;
mod second_reader;
mod section;
mod self_rag;
mod summary;
mod table;
pub mod text;
mod token;
mod trace;
mod tuning;
#[cfg(test)]
mod typescript;
pub mod unicode;
mod verify;
mod widening;
pub mod words;

pub use answer::{
    Answer, Citation, Computed, Finding, Outcome, ReadPassage, Reason, Sentence, Stats, Stop,
    Verification,
};
pub use ask::ask;
pub use confidence::{Calibration, Fit, Signals};
pub use critique::{Scores, Support, Weights};
pub use error::{Error, Result};
pub use generator::{Chosen, Context, Generator, Phrase, Prompt, Sequence, Turn, Word};
pub use order::Order;
pub use passage::{Form, Passage, Place, Provenance, Ranking, Stretch};
pub use plan::{Lookup, Pick, Shape};
pub use request::{Limits, Message, Mode, Request, Role};
pub use retriever::{Documents, Reach, Retriever, Search};
pub use table::{Column, Row, Table, Values};
pub use token::Token;
pub use trace::{Budget, Dropped, Event, Next, Ranked, Step};
pub use tuning::{Planning, Thresholds, Tuning};
pub use verify::verify;

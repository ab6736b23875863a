//! Self-RAG (Asai et al., arXiv 2310.11511) over any generator and retriever. Start at [`ask`].

// Everything runs on one thread, where futures need not be `Send`.
#![allow(async_fn_in_trait)]

mod agreement;
mod answer;
mod beam;
mod confidence;
mod conflict;
mod critique;
mod error;
mod gate;
mod generator;
mod language;
mod passes;
mod quote;
mod request;
mod retriever;
mod run;
mod second_reader;
mod self_rag;
mod summary;
pub mod text;
mod token;
mod trace;
mod verify;
mod whole;
mod writing;

pub use answer::{
    Answer, Citation, Finding, Outcome, ReadPassage, Reason, Sentence, Stats, Stop, Verification,
};
pub use confidence::{Calibration, Fit, Signals};
pub use critique::{Scores, Support, Weights};
pub use error::{Error, Result};
pub use generator::{Context, Generator, Prompt, Sequence, Turn, Word};
pub use request::{Limits, Message, Mode, Request, Role, SecondReading, Thresholds};
pub use retriever::{Form, Passage, Place, Provenance, Retriever, Stretch};
pub use self_rag::ask;
pub use token::Token;
pub use trace::{Dropped, Event, Next, Step};
pub use verify::verify;

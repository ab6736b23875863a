//! The loop's retriever, over a library and other sources. Start at [`Pipeline`].

// Everything runs on one thread, where futures need not be `Send`.
#![allow(async_fn_in_trait)]

mod host;
mod merge;
mod pipeline;
mod rerank;
mod sources;

pub use host::{Host, Kind, Lookup, Permit, Reply};
pub use pipeline::{Caller, Pipeline};

//! Documents, their passages, and search over them. `docs/library.md` states the stored format.

// A library is driven from one thread, where futures need not be `Send`.
#![allow(async_fn_in_trait)]

mod changes;
mod document;
mod duplicates;
mod frame;
mod graph;
mod keywords;
mod library;
pub mod loose;
mod named;
mod overview;
mod passages;
mod postings;
mod rank;
mod restate;
mod search;
mod segment;
mod snapshot;
mod store;
mod terms;
mod vectors;

pub use changes::Staged;
pub use document::{Block, Document, Filter, Kind};
pub use graph::build_graph;
pub use library::Library;
pub use search::Query;
pub use store::Store;

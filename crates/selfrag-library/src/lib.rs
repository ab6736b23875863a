//! Documents, their passages, and search over them. `docs/library.md` states the stored format.

// A library is driven from one thread, where futures need not be `Send`.
#![allow(async_fn_in_trait)]

mod changes;
mod document;
mod duplicates;
mod embedding;
mod format_1;
mod frame;
mod graph;
mod guesses;
mod indexer;
mod keywords;
mod labels;
mod library;
pub mod loose;
mod names;
mod parts;
mod passages;
mod positions;
mod postings;
mod rank;
mod references;
mod restate;
mod scope;
mod search;
mod sections;
mod segment;
mod snapshot;
mod staged;
mod store;
mod table;
mod terms;
mod vectors;
mod view;

pub use document::{Block, Document, Filter, Kind, Unread};
pub use embedding::Waiting;
pub use graph::build_graph;
pub use library::Library;
pub use parts::without_borrowed_names;
pub use search::{Query, best_of_each};
pub use sections::main_sections;
pub use staged::Staged;
pub use store::Store;
pub use table::{Row, Table};

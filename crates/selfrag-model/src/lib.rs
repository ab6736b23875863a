//! Model files, tokenizers, and the T5 and BERT forward passes over a [`Backend`].

// A model is driven from one thread, where futures need not be `Send`.
#![allow(async_fn_in_trait)]

mod backend;
mod bert;
mod choice;
pub mod conformance;
mod draft;
mod embedder;
mod generator;
mod loader;
#[cfg(feature = "pack")]
pub mod pack;
mod probe;
mod projections;
mod prompt;
mod quantized;
mod recent;
#[cfg(feature = "reference")]
pub mod reference;
mod reranker;
mod sequence;
mod shape;
mod t5;
mod tokenizer;
mod transcript;
mod trial;

pub use backend::{
    Attention, Backend, Batching, DISTANCES, FoldedAttention, MAX_BATCH, MAX_POSITIONS, Matmul,
    Norm, Pace, Rows, Selection, Unpaced,
};
pub use bert::Bert;
pub use embedder::Embedder;
pub use generator::{Reader, Writer};
pub use loader::{Loader, Weights};
pub use projections::{Product, Projections};
pub use prompt::Templates;
pub use quantized::{Block, Blocks, NarrowBlock, Quantized, Table};
pub use reranker::Reranker;
pub use shape::{Architecture, Shape};
pub use t5::{Decoding, Encoded, T5};
pub use trial::Trial;

fn corrupt(cause: impl std::fmt::Display) -> selfrag_core::Error {
    selfrag_core::Error::ModelCorrupt(cause.to_string())
}

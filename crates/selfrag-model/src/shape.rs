use std::collections::HashMap;

use candle_core::quantized::gguf_file::Value;
use selfrag_core::Result;

use crate::corrupt;

/// The kind of a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    /// The generator.
    T5,
    /// The embedder, and the reranker.
    Bert,
}

impl Architecture {
    pub(crate) fn named(name: &str) -> Result<Self> {
        let known = [Self::T5, Self::Bert].into_iter().find(|known| known.name() == name);
        known.ok_or_else(|| corrupt(format!("its architecture is {name}")))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::T5 => "t5",
            Self::Bert => "bert",
        }
    }
}

/// How a BERT's states become its result, by llama.cpp's numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pooling {
    Mean = 1,
    /// The state of `[CLS]`.
    First = 2,
    /// A score, from a head over that state.
    Rank = 4,
}

impl Pooling {
    pub const KEY: &str = "bert.pooling_type";

    /// The file's pooling, which must be among `usable`.
    pub fn read(metadata: &Metadata, usable: &[Self]) -> Result<Self> {
        let number = metadata.get(Self::KEY, Value::to_u32)?;
        let known = usable.iter().copied().find(|&pooling| pooling as u32 == number);
        known.ok_or_else(|| corrupt(format!("its pooling is of type {number}, not {usable:?}")))
    }
}

/// A model's sizes.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct Shape {
    pub architecture: Architecture,
    pub width: usize,
    pub feed_forward: usize,
    pub heads: usize,
    pub head_size: usize,
    /// In each stack.
    pub layers: usize,
    pub vocabulary: usize,
    pub epsilon: f32,
}

impl Shape {
    /// T5's buckets of relative positions.
    pub(crate) const BUCKETS: usize = 32;
    /// BERT's learned positions.
    pub(crate) const BERT_POSITIONS: usize = 512;

    pub(crate) fn read(metadata: &Metadata) -> Result<Self> {
        let name = metadata.get("general.architecture", Value::to_string)?;
        let architecture = Architecture::named(name)?;
        let size = |key: &str| {
            metadata.get(&format!("{name}.{key}"), Value::to_u32).map(|size| size as usize)
        };
        let epsilon = format!("{name}.attention.layer_norm_epsilon");
        let shape = Self {
            architecture,
            width: size("embedding_length")?,
            feed_forward: size("feed_forward_length")?,
            heads: size("attention.head_count")?,
            head_size: size("attention.key_length")?,
            layers: size("block_count")?,
            vocabulary: size("vocab_size")?,
            epsilon: metadata.get(&epsilon, Value::to_f32)?,
        };
        if !matches!(shape.head_size, 32 | 64) || shape.layers == 0 {
            return Err(corrupt(format!("no kernel fits its shape, {shape:?}")));
        }
        Ok(shape)
    }

    /// All heads, side by side.
    pub(crate) fn inner(&self) -> usize {
        self.heads * self.head_size
    }
}

/// The keys and values at the head of a GGUF file.
pub(crate) struct Metadata(pub HashMap<String, Value>);

impl Metadata {
    pub fn get<'a, T>(
        &'a self,
        key: &str,
        convert: impl Fn(&'a Value) -> candle_core::Result<T>,
    ) -> Result<T> {
        let value = self.0.get(key).ok_or_else(|| corrupt(format!("it has no {key}")))?;
        convert(value).map_err(|_| corrupt(format!("its {key} is of the wrong type")))
    }

    pub fn list<'a, T>(
        &'a self,
        key: &str,
        convert: impl Fn(&'a Value) -> candle_core::Result<T>,
    ) -> Result<Vec<T>> {
        self.get(key, |list| list.to_vec()?.iter().map(&convert).collect())
    }
}

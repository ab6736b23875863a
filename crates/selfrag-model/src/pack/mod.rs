//! Turns a model from the hub, and its adapter, into one GGUF file with llama.cpp's names.

pub(crate) mod layout;
mod source;
mod vocabulary;

use std::{collections::HashMap, io::Cursor};

use candle_core::{
    DType, Device, Tensor,
    quantized::{
        GgmlDType, QTensor,
        ggml_file::qtensor_from_ggml,
        gguf_file::{self, Value},
    },
};
use selfrag_core::{Result, Token};

use crate::{
    Architecture, MAX_POSITIONS, NarrowBlock, Shape, corrupt,
    generator::{FIRST_REFLECTION, VERDICT_ROWS},
    shape::Pooling,
    tokenizer::END,
};
use layout::Entry;
pub use source::Source;

/// How finely a file holds its layers' matrices. Those of the vocabulary always take 8 bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Bits {
    Four,
    Eight,
}

type Metadata = Vec<(String, Value)>;

/// Packs the model of `source`. Its `adapter`, which a generator needs, is a safetensors file.
pub fn pack(source: &Source<'_>, adapter: Option<&[u8]>, bits: Bits) -> Result<Vec<u8>> {
    let shape = source.shape()?;
    let weights = source.open()?;
    let mut metadata = vocabulary::metadata(shape, source.tokenizer)?;
    let load = |bytes| candle_core::safetensors::load_buffer(bytes, &Device::Cpu).map_err(corrupt);
    let mut adapter = adapter.map(load).transpose()?.unwrap_or_default();
    let is_reranker = source.is_reranker()?;
    if shape.architecture == Architecture::Bert {
        let pooling = if is_reranker { Pooling::Rank } else { Pooling::Mean };
        metadata.push((Pooling::KEY.into(), Value::U32(pooling as u32)));
    }
    let entries = if is_reranker { layout::of_reranker(shape) } else { layout::of(shape) };
    let tensors = quantize(entries, bits, |entry| {
        let tensor = adapt(entry, weights.tensor(&entry.source_name)?, &mut adapter);
        let tensor = tensor.map_err(corrupt)?;
        if entry.name == "output.weight" {
            metadata.push((VERDICT_ROWS.into(), verdict_rows(&tensor).map_err(corrupt)?));
        }
        Ok(tensor)
    })?;
    if let Some(unused) = adapter.keys().next() {
        return Err(corrupt(format!("the adapter's {unused} fits no weight of the base model")));
    }
    write(shape, metadata, &tensors)
}

/// A file of any shape with seeded random weights and no tokenizer, for tests and benchmarks.
pub fn random(shape: Shape, bits: Bits, seed: u64) -> Result<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(seed);
    let tensors = quantize(layout::of(shape), bits, |Entry { name, dims, .. }| {
        // These keep the activations near 1, as training would.
        let (centre, spread) = match dims[..] {
            [_] if name.ends_with("norm.weight") => (1.0, 0.2),
            [_, width] if name.contains("attn_q") => (0.0, 0.5 / (width as f32).sqrt()),
            [_, width] if name.contains("blk.") => (0.0, 1.5 / (width as f32).sqrt()),
            _ => (0.0, 0.5),
        };
        let count = dims.iter().product();
        let values = (0..count).map(|_| centre + spread * (2.0 * random.f32() - 1.0));
        Tensor::from_vec(values.collect(), &dims[..], &Device::Cpu).map_err(corrupt)
    })?;
    write(shape, Vec::new(), &tensors)
}

fn adapt(
    entry: &Entry,
    weight: Tensor,
    adapter: &mut HashMap<String, Tensor>,
) -> candle_core::Result<Tensor> {
    let module = entry.source_name.trim_end_matches(".weight");
    let mut take = |name: &str| adapter.remove(name).map(|it| it.to_dtype(DType::F32)).transpose();
    let rows = match module {
        "shared" => take("reflection.input")?,
        "lm_head" => take("reflection.output")?,
        _ => None,
    };
    if let Some(rows) = rows {
        let after = FIRST_REFLECTION + Token::REFLECTIONS;
        let rest = weight.narrow(0, after, weight.dim(0)?.saturating_sub(after))?;
        return Tensor::cat(&[weight.narrow(0, 0, FIRST_REFLECTION)?, rows, rest], 0);
    }
    match (take(&format!("{module}.lora_B"))?, take(&format!("{module}.lora_A"))?) {
        (Some(up), Some(down)) => weight + up.matmul(&down)?,
        _ => Ok(weight),
    }
}

fn verdict_rows(output: &Tensor) -> candle_core::Result<Value> {
    let reflections = output.narrow(0, FIRST_REFLECTION, Token::REFLECTIONS)?;
    let rows = Tensor::cat(&[reflections, output.narrow(0, END as usize, 1)?], 0)?;
    Ok(Value::Array(rows.flatten_all()?.to_vec1()?.into_iter().map(Value::F32).collect()))
}

fn quantize(
    entries: Vec<Entry>,
    bits: Bits,
    mut tensor_of: impl FnMut(&Entry) -> Result<Tensor>,
) -> Result<Vec<(String, QTensor)>> {
    let quantize = |entry: Entry| {
        let tensor = tensor_of(&entry)?;
        if tensor.dims() != entry.dims {
            return Err(corrupt(format!("{} is {:?}", entry.source_name, tensor.dims())));
        }
        let quantized = match bits {
            _ if !entry.is_quantized => QTensor::quantize(&tensor, GgmlDType::F32),
            Bits::Four if entry.name.contains("blk.") => narrowed(&tensor),
            _ => QTensor::quantize(&tensor, GgmlDType::Q8_0),
        };
        Ok((entry.name, quantized.map_err(corrupt)?))
    };
    entries.into_iter().map(quantize).collect()
}

/// Q4_0, with less error than candle's own rounding leaves.
fn narrowed(tensor: &Tensor) -> candle_core::Result<QTensor> {
    let weights = tensor.flatten_all()?.to_vec1::<f32>()?;
    let blocks = Vec::from_iter(weights.as_chunks().0.iter().map(NarrowBlock::nearest));
    let bytes = bytemuck::cast_slice(&blocks);
    qtensor_from_ggml(GgmlDType::Q4_0, bytes, tensor.dims().into(), &Device::Cpu)
}

fn write(shape: Shape, mut metadata: Metadata, tensors: &[(String, QTensor)]) -> Result<Vec<u8>> {
    let name = shape.architecture.name();
    let size = |size: usize| Value::U32(size as u32);
    let mut sizes = vec![
        ("embedding_length", size(shape.width)),
        ("feed_forward_length", size(shape.feed_forward)),
        ("block_count", size(shape.layers)),
        ("vocab_size", size(shape.vocabulary)),
        ("attention.head_count", size(shape.heads)),
        ("attention.key_length", size(shape.head_size)),
        ("attention.value_length", size(shape.head_size)),
        ("attention.layer_norm_epsilon", Value::F32(shape.epsilon)),
    ];
    sizes.extend(match shape.architecture {
        Architecture::T5 => vec![
            ("context_length", size(MAX_POSITIONS)),
            ("decoder_block_count", size(shape.layers)),
            ("decoder_start_token_id", size(0)),
            ("attention.layer_norm_rms_epsilon", Value::F32(shape.epsilon)),
            ("attention.relative_buckets_count", size(Shape::BUCKETS)),
        ],
        Architecture::Bert => vec![
            ("context_length", size(Shape::BERT_POSITIONS)),
            ("attention.causal", Value::Bool(false)),
        ],
    });
    metadata.insert(0, ("general.architecture".into(), Value::String(name.into())));
    metadata.extend(sizes.into_iter().map(|(key, value)| (format!("{name}.{key}"), value)));
    write_file(&metadata, tensors)
}

pub(crate) fn write_file(
    metadata: &[(String, Value)],
    tensors: &[(String, QTensor)],
) -> Result<Vec<u8>> {
    const HEADER_ROOM: usize = 4 << 20;
    let len: usize = tensors.iter().map(|(_, tensor)| tensor.storage_size_in_bytes()).sum();
    let mut file = Cursor::new(Vec::with_capacity(len + HEADER_ROOM));
    let metadata: Vec<_> = metadata.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
    gguf_file::write(&mut file, &metadata, &tensors).map_err(corrupt)?;
    Ok(file.into_inner())
}

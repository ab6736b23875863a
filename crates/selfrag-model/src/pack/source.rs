//! A model as the hub holds it. Its weights are read one at a time: `large` has 3.1 GB of them.

use candle_core::{Device, Tensor};
use selfrag_core::Result;
use serde::Deserialize;

use crate::{Architecture, Shape, corrupt};

/// The files of a model.
pub struct Source<'a> {
    /// `config.json`
    pub config: &'a str,
    /// `tokenizer.json`
    pub tokenizer: &'a str,
    /// Fills a slice from an offset of `model.safetensors`.
    pub read: &'a dyn Fn(u64, &mut [u8]) -> Result<()>,
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    architectures: Vec<String>,
    vocab_size: usize,
    #[serde(alias = "hidden_size")]
    d_model: usize,
    #[serde(alias = "intermediate_size")]
    d_ff: usize,
    #[serde(alias = "num_attention_heads")]
    num_heads: usize,
    d_kv: Option<usize>,
    #[serde(alias = "num_hidden_layers")]
    num_layers: usize,
    #[serde(alias = "layer_norm_eps")]
    layer_norm_epsilon: f32,
}

#[derive(Deserialize)]
struct Stored {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

pub(super) struct Safetensors<'a> {
    source: &'a Source<'a>,
    header: serde_json::Value,
    data_start: u64,
}

impl Source<'_> {
    fn config(&self) -> Result<Config> {
        serde_json::from_str(self.config).map_err(corrupt)
    }

    pub(super) fn is_reranker(&self) -> Result<bool> {
        Ok(self.config()?.architectures == ["BertForSequenceClassification"])
    }

    pub(super) fn shape(&self) -> Result<Shape> {
        let config = self.config()?;
        Ok(Shape {
            architecture: Architecture::named(&config.model_type)?,
            width: config.d_model,
            feed_forward: config.d_ff,
            heads: config.num_heads,
            head_size: config.d_kv.unwrap_or(config.d_model / config.num_heads),
            layers: config.num_layers,
            vocabulary: config.vocab_size,
            epsilon: config.layer_norm_epsilon,
        })
    }

    pub(super) fn open(&self) -> Result<Safetensors<'_>> {
        let mut len = [0; size_of::<u64>()];
        (self.read)(0, &mut len)?;
        let mut header = vec![0; u64::from_le_bytes(len) as usize];
        (self.read)(len.len() as u64, &mut header)?;
        let data_start = (len.len() + header.len()) as u64;
        let header = serde_json::from_slice(&header).map_err(corrupt)?;
        Ok(Safetensors { source: self, header, data_start })
    }
}

impl Safetensors<'_> {
    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        let stored = Stored::deserialize(&self.header[name]).ok().filter(|it| it.dtype == "F32");
        let stored = stored.ok_or_else(|| corrupt(format!("it has no {name} in f32")))?;
        let mut values = vec![0f32; stored.shape.iter().product()];
        let offset = self.data_start + stored.data_offsets[0];
        (self.source.read)(offset, bytemuck::cast_slice_mut(&mut values))?;
        Tensor::from_vec(values, stored.shape, &Device::Cpu).map_err(corrupt)
    }
}

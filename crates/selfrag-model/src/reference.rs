//! candle-transformers' T5 and BERT, given the tensors of a packed file under their own names.

use std::{collections::HashMap, io::Cursor};

use candle_core::{
    DType, Device, Tensor,
    quantized::{QTensor, gguf_file::Content},
};
use candle_transformers::models::{bert, quantized_t5};
use selfrag_core::Result;
use serde_json::json;

use crate::{
    Shape, corrupt,
    pack::{self, layout},
    shape::Metadata,
};

/// candle's quantized T5.
pub struct T5 {
    model: quantized_t5::T5ForConditionalGeneration,
    encoded: Option<Tensor>,
}

impl T5 {
    /// candle gives its decoder the encoder's position buckets, which are the right ones only for
    /// this many tokens.
    pub const SOUND_POSITIONS: usize = 9;

    /// Loads a packed generator.
    pub fn new(file: Vec<u8>) -> Result<Self> {
        let (shape, tensors) = renamed(file)?;
        let file = pack::write_file(&[], &tensors)?;
        drop(tensors);
        let config = json!({
            "vocab_size": shape.vocabulary, "d_model": shape.width, "d_kv": shape.head_size,
            "d_ff": shape.feed_forward, "num_layers": shape.layers, "num_heads": shape.heads,
            "relative_attention_num_buckets": Shape::BUCKETS, "layer_norm_epsilon": shape.epsilon,
            "feed_forward_proj": "gated-gelu", "tie_word_embeddings": false,
            "is_encoder_decoder": true, "pad_token_id": 0, "eos_token_id": 1,
            "dropout_rate": 0.0, "initializer_factor": 1.0,
        });
        let config = serde_json::from_value(config).map_err(corrupt)?;
        let tensors = quantized_t5::VarBuilder::from_gguf_buffer(&file, &Device::Cpu);
        let model =
            tensors.and_then(|it| quantized_t5::T5ForConditionalGeneration::load(it, &config));
        Ok(Self { model: model.map_err(corrupt)?, encoded: None })
    }

    /// Reads a prompt, and starts its output.
    pub fn encode(&mut self, prompt: &[u32]) -> Result<()> {
        self.model.clear_kv_cache();
        self.encoded = Some(self.model.encode(&batch_of_one(prompt)?).map_err(corrupt)?);
        Ok(())
    }

    /// Feeds one token, and gives the logits that follow it.
    pub fn step(&mut self, token: u32) -> Result<Vec<f32>> {
        let encoded = self.encoded.as_ref().ok_or_else(|| corrupt("no prompt was read"))?;
        flat(self.model.decode(&batch_of_one(&[token])?, encoded))
    }
}

/// The last hidden states that candle's BERT gives for a packed embedder.
pub fn bert_states(file: Vec<u8>, tokens: &[u32]) -> Result<Vec<f32>> {
    let (shape, tensors) = renamed(file)?;
    let config = json!({
        "vocab_size": shape.vocabulary, "hidden_size": shape.width,
        "num_hidden_layers": shape.layers, "num_attention_heads": shape.heads,
        "intermediate_size": shape.feed_forward, "layer_norm_eps": shape.epsilon,
        "max_position_embeddings": Shape::BERT_POSITIONS, "hidden_act": "gelu",
        "type_vocab_size": 2, "pad_token_id": 0, "hidden_dropout_prob": 0.0,
        "initializer_range": 0.0,
    });
    let config = serde_json::from_value(config).map_err(corrupt)?;
    let tokens = batch_of_one(tokens)?;
    let run = || {
        let floats = tensors.into_iter().map(|(name, it)| Ok((name, it.dequantize(&Device::Cpu)?)));
        let floats = floats.collect::<candle_core::Result<HashMap<_, _>>>()?;
        let floats = candle_nn::VarBuilder::from_tensors(floats, DType::F32, &Device::Cpu);
        bert::BertModel::load(floats, &config)?.forward(&tokens, &tokens.zeros_like()?, None)
    };
    flat(run())
}

fn renamed(file: Vec<u8>) -> Result<(Shape, Vec<(String, QTensor)>)> {
    let mut file = Cursor::new(file);
    let mut content = Content::read(&mut file).map_err(corrupt)?;
    let shape = Shape::read(&Metadata(std::mem::take(&mut content.metadata)))?;
    let tensors = layout::of(shape).into_iter().map(|entry| {
        let tensor = content.tensor(&mut file, &entry.name, &Device::Cpu);
        Ok((entry.source_name, tensor.map_err(corrupt)?))
    });
    Ok((shape, tensors.collect::<Result<_>>()?))
}

fn batch_of_one(tokens: &[u32]) -> Result<Tensor> {
    Tensor::from_slice(tokens, (1, tokens.len()), &Device::Cpu).map_err(corrupt)
}

fn flat(tensor: candle_core::Result<Tensor>) -> Result<Vec<f32>> {
    tensor.and_then(|tensor| tensor.flatten_all()?.to_vec1()).map_err(corrupt)
}

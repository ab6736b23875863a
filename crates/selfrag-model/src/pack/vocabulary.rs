//! Rewrites a `tokenizer.json` as GGUF's `tokenizer.ggml` keys.

use std::collections::HashMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use candle_core::quantized::gguf_file::Value;
use selfrag_core::Result;
use serde::Deserialize;

use super::Metadata;
use crate::{
    Architecture, Shape, corrupt,
    tokenizer::{
        ADDS_SPACE, CHARACTER_MAP, END_ID, KIND, NORMAL, SCORES, SPACE, TOKEN_TYPES, TOKENS,
        UNKNOWN_ID,
    },
};

const UNKNOWN_TYPE: i32 = 2;
const CONTROL_TYPE: i32 = 3;
const UNUSED_TYPE: i32 = 5;

pub(super) fn metadata(shape: Shape, tokenizer: &str) -> Result<Metadata> {
    let file: serde_json::Value = serde_json::from_str(tokenizer).map_err(corrupt)?;
    let added = file["added_tokens"].as_array().into_iter().flatten();
    let controls: Vec<u64> = added.filter_map(|token| token["id"].as_u64()).collect();
    let kind = |id: usize| if controls.contains(&(id as u64)) { CONTROL_TYPE } else { NORMAL };
    let entries = match shape.architecture {
        Architecture::T5 => sentence_pieces(&file, shape.vocabulary, kind)?,
        Architecture::Bert => word_pieces(&file, kind)?,
    };
    Ok(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn sentence_pieces(
    file: &serde_json::Value,
    rows: usize,
    kind: impl Fn(usize) -> i32,
) -> Result<Vec<(&'static str, Value)>> {
    let mut pieces = Vec::<(String, f32)>::deserialize(&file["model"]["vocab"]).map_err(corrupt)?;
    let mut types: Vec<i32> = (0..pieces.len()).map(kind).collect();
    let id = |text: &str| {
        let id = pieces.iter().position(|(piece, _)| piece == text);
        id.ok_or_else(|| corrupt(format!("it has no {text}")))
    };
    let (padding, end, unknown) = (id("<pad>")?, id("</s>")?, id("<unk>")?);
    types[unknown] = UNKNOWN_TYPE;
    types.resize(rows, UNUSED_TYPE);
    pieces.extend((pieces.len()..rows).map(|id| (format!("[PAD{id}]"), 0.0)));
    let map = file["normalizer"]["normalizers"][0]["precompiled_charsmap"].as_str();
    let map = STANDARD.decode(map.ok_or_else(|| corrupt("it has no map of characters"))?);
    Ok(vec![
        (KIND, Value::String("t5".into())),
        (SCORES, list(pieces.iter().map(|&(_, score)| score), Value::F32)),
        (TOKENS, list(pieces.into_iter().map(|(piece, _)| piece), Value::String)),
        (TOKEN_TYPES, list(types, Value::I32)),
        (CHARACTER_MAP, list(map.map_err(corrupt)?, Value::U8)),
        (ADDS_SPACE, Value::Bool(true)),
        ("tokenizer.ggml.remove_extra_whitespaces", Value::Bool(true)),
        ("tokenizer.ggml.add_bos_token", Value::Bool(false)),
        ("tokenizer.ggml.add_eos_token", Value::Bool(true)),
        ("tokenizer.ggml.padding_token_id", Value::U32(padding as u32)),
        (END_ID, Value::U32(end as u32)),
        (UNKNOWN_ID, Value::U32(unknown as u32)),
    ])
}

fn word_pieces(
    file: &serde_json::Value,
    kind: impl Fn(usize) -> i32,
) -> Result<Vec<(&'static str, Value)>> {
    let ids = HashMap::<String, usize>::deserialize(&file["model"]["vocab"]).map_err(corrupt)?;
    let mut pieces: Vec<(String, usize)> = ids.into_iter().collect();
    pieces.sort_by_key(|&(_, id)| id);
    let spelled = pieces.iter().map(|(piece, id)| match piece.strip_prefix("##") {
        Some(continuation) => continuation.to_owned(),
        None if kind(*id) == NORMAL => format!("{SPACE}{piece}"),
        None => piece.clone(),
    });
    Ok(vec![
        (KIND, Value::String("bert".into())),
        (TOKENS, list(spelled, Value::String)),
        (TOKEN_TYPES, list((0..pieces.len()).map(&kind), Value::I32)),
        ("tokenizer.ggml.token_type_count", Value::U32(2)),
    ])
}

fn list<T>(items: impl IntoIterator<Item = T>, wrap: fn(T) -> Value) -> Value {
    Value::Array(items.into_iter().map(wrap).collect())
}

//! Packing and the reference passes, which a page never loads.

use js_sys::{Function, Uint8Array};
use selfrag_model::{pack, reference};
use wasm_bindgen::prelude::*;

use crate::convert::{Outcome, caught};

/// `read(offset, length)` gives bytes of the weights' file.
#[wasm_bindgen]
pub fn pack(
    config: &str,
    tokenizer: &str,
    read: &Function,
    adapter: Option<Vec<u8>>,
    bits: u8,
) -> Outcome<Vec<u8>> {
    let read = |offset: u64, into: &mut [u8]| {
        let bytes = read.call2(&JsValue::NULL, &(offset as f64).into(), &into.len().into());
        bytes.map(|bytes| bytes.unchecked_into::<Uint8Array>().copy_to(into)).map_err(caught)
    };
    let bits = if bits == 4 { pack::Bits::Four } else { pack::Bits::Eight };
    Ok(pack::pack(&pack::Source { config, tokenizer, read: &read }, adapter.as_deref(), bits)?)
}

#[wasm_bindgen]
pub struct ReferenceT5(reference::T5);

#[wasm_bindgen]
impl ReferenceT5 {
    #[wasm_bindgen(constructor)]
    pub fn new(file: Vec<u8>) -> Outcome<Self> {
        Ok(Self(reference::T5::new(file)?))
    }

    #[wasm_bindgen(js_name = soundPositions)]
    pub fn sound_positions() -> usize {
        reference::T5::SOUND_POSITIONS
    }

    pub fn encode(&mut self, prompt: &[u32]) -> Outcome<()> {
        Ok(self.0.encode(prompt)?)
    }

    pub fn step(&mut self, token: u32) -> Outcome<Vec<f32>> {
        Ok(self.0.step(token)?)
    }
}

#[wasm_bindgen(js_name = referenceBertStates)]
pub fn reference_bert_states(file: Vec<u8>, tokens: &[u32]) -> Outcome<Vec<f32>> {
    Ok(reference::bert_states(file, tokens)?)
}

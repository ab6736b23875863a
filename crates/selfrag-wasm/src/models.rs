use js_sys::Function;
use selfrag_core::{Event, Request};
use selfrag_cpu::Simd;
use selfrag_gpu::Gpu;
use selfrag_model::{self as model, Reader, Reranked, Writer};
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Outcome, from_js, to_js},
    device::{Device, On, on},
    host::{Pause, Source},
};

#[wasm_bindgen]
pub struct Loader(On<model::Loader<Simd>, model::Loader<Gpu>>);

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new(device: &Device, first_shard: &[u8]) -> Outcome<Self> {
        Ok(Self(on!(map &device.backend, it => model::Loader::new(it.clone(), first_shard)?)))
    }

    pub fn push(&mut self, shard: &[u8]) -> Outcome<()> {
        Ok(on!(&mut self.0, it => it.push(shard))?)
    }

    pub fn generator(self, prompts: JsValue) -> Outcome<Generator> {
        let prompts = from_js("The model's manifest", prompts)?;
        Ok(Generator(on!(map self.0, it => Writer::new(it.finish()?, prompts)?)))
    }

    pub fn embedder(self) -> Outcome<Embedder> {
        Ok(Embedder(on!(map self.0, it => model::Embedder::new(it.finish()?)?)))
    }

    pub fn reranker(self) -> Outcome<Reranker> {
        Ok(Reranker(on!(map self.0, it => model::Reranker::new(it.finish()?)?)))
    }
}

#[wasm_bindgen]
pub struct Generator(On<Writer<Simd>, Writer<Gpu>>);

#[wasm_bindgen]
impl Generator {
    pub fn calibrate(&mut self, calibration: JsValue) -> Outcome<()> {
        let calibration = from_js("The model's calibration", calibration)?;
        on!(&mut self.0, it => it.calibration = calibration);
        Ok(())
    }

    #[wasm_bindgen(js_name = addSecondReader)]
    pub fn add_second_reader(&mut self, second: Generator) -> Outcome<()> {
        on!(both (&mut self.0, second.0), (first, second) => first.second = Some(second.into()));
        Ok(())
    }

    pub async fn ask(
        &self,
        request: JsValue,
        retriever: &Source,
        reranker: &Reranker,
        pace: &Pause,
        emit: &Function,
        drafts: bool,
    ) -> Outcome<JsValue> {
        let request: Request = from_js("An option", request)?;
        let observer = |event: Event| drop(emit.call1(&JsValue::NULL, &to_js(&event)));
        let answer = on!(both (&self.0, &reranker.0), (writer, reranker) => {
            let (reader, source) = (Reader { writer, pace, drafts }, Reranked { retriever, reranker, pace });
            selfrag_core::ask(&reader, &source, &request, &observer).await?
        });
        Ok(to_js(&answer))
    }

    pub async fn verify(
        &self,
        text: &str,
        retriever: &Source,
        reranker: &Reranker,
        pace: &Pause,
    ) -> Outcome<JsValue> {
        let verification = on!(both (&self.0, &reranker.0), (writer, reranker) => {
            let source = Reranked { retriever, reranker, pace };
            selfrag_core::verify(&Reader { writer, pace, drafts: true }, &source, text).await?
        });
        Ok(to_js(&verification))
    }

    /// Hits and misses.
    #[wasm_bindgen(js_name = cacheUse)]
    pub fn cache_use(&self) -> Vec<u32> {
        on!(&self.0, it => it.cache_use.iter().map(std::cell::Cell::get).collect())
    }

    pub fn tokenize(&self, text: &str) -> Outcome<Vec<u32>> {
        Ok(on!(&self.0, it => it.tokenize(text))?)
    }

    /// All the logits after each token of `output`.
    pub async fn logits(&self, prompt: &[u32], output: &[u32]) -> Outcome<Vec<f32>> {
        Ok(on!(&self.0, it => it.t5().logits(prompt, output).await)?)
    }

    /// Writes `count` tokens, with no drafting, and calls `pace` after each.
    pub async fn greedy(&self, prompt: &[u32], count: usize, pace: &Pause) -> Outcome<Vec<u32>> {
        Ok(on!(&self.0, it => it.t5().greedy(prompt, it.words(), count, pace).await)?)
    }
}

#[wasm_bindgen]
pub struct Embedder(On<model::Embedder<Simd>, model::Embedder<Gpu>>);

#[wasm_bindgen]
impl Embedder {
    pub async fn embed(&self, text: &str, pace: &Pause) -> Outcome<Vec<f32>> {
        Ok(on!(&self.0, it => it.embed(text, pace).await)?)
    }

    pub fn tokenize(&self, text: &str) -> Outcome<Vec<u32>> {
        Ok(on!(&self.0, it => it.tokenize(text))?)
    }
}

#[wasm_bindgen]
pub struct Reranker(On<model::Reranker<Simd>, model::Reranker<Gpu>>);

#[wasm_bindgen]
impl Reranker {
    pub async fn score(&self, query: &str, passage: &str, pace: &Pause) -> Outcome<f32> {
        Ok(on!(&self.0, it => it.score(query, passage, pace).await)?)
    }
}

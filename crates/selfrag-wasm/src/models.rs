use js_sys::Function;
use selfrag_core::{Event, Request, Result};
use selfrag_cpu::Simd;
use selfrag_gpu::Gpu;
use selfrag_model::{self as model, Reader, Writer};
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Outcome, from_js, to_js},
    device::{Device, On, on},
    host::{Paced, Pause},
    library::Library,
    retrieval::Sources,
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
    /// Takes the model's entry in its manifest.
    pub fn tune(&mut self, entry: JsValue) -> Outcome<()> {
        let tuning = from_js("The model's manifest", entry)?;
        on!(&mut self.0, it => it.tuning = tuning);
        Ok(())
    }

    #[wasm_bindgen(js_name = addSecondReader)]
    pub fn add_second_reader(&mut self, second: Generator) -> Outcome<()> {
        on!(both (&mut self.0, second.0), (first, second) => first.second = Some(second.into()));
        Ok(())
    }

    #[allow(clippy::too_many_arguments)]
    pub async fn ask(
        &self,
        request: JsValue,
        library: &Library,
        sources: &Sources,
        reranker: &Reranker,
        pause: &Pause,
        emit: &Function,
        drafts: bool,
    ) -> Outcome<JsValue> {
        let request: Request = from_js("An option", request)?;
        let observer = |event: Event| drop(emit.call1(&JsValue::NULL, &to_js(&event)));
        let pace = &sources.paced(pause);
        let retriever = sources.beside(library, Some((reranker, pace)))?;
        let reader = on!(map &self.0, writer => Reader { writer, pace, drafts });
        Ok(to_js(&selfrag_core::ask(&reader, &retriever, &request, &observer).await?))
    }

    pub async fn verify(
        &self,
        text: &str,
        library: &Library,
        sources: &Sources,
        reranker: &Reranker,
        pause: &Pause,
    ) -> Outcome<JsValue> {
        let pace = &sources.paced(pause);
        let retriever = sources.beside(library, Some((reranker, pace)))?;
        let reader = on!(map &self.0, writer => Reader { writer, pace, drafts: true });
        Ok(to_js(&selfrag_core::verify(&reader, &retriever, text).await?))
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
        Ok(on!(&self.0, it => it.t5().greedy(prompt, it.words(), count, &pace.paced()).await)?)
    }
}

#[wasm_bindgen]
pub struct Embedder(On<model::Embedder<Simd>, model::Embedder<Gpu>>);

#[wasm_bindgen]
impl Embedder {
    pub async fn embed(&self, text: String, pace: &Pause) -> Outcome<Vec<f32>> {
        self.embed_all(vec![text], pace).await
    }

    /// The vectors, end to end. `batch` says how many texts to give.
    #[wasm_bindgen(js_name = embedAll)]
    pub async fn embed_all(&self, texts: Vec<String>, pace: &Pause) -> Outcome<Vec<f32>> {
        Ok(on!(&self.0, it => it.embed(&texts, &pace.paced()).await)?)
    }

    pub fn batch(&self) -> usize {
        on!(&self.0, it => it.batch())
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
        Ok(self.log_odds(query, passage, &pace.paced()).await?)
    }
}

impl Reranker {
    pub(crate) async fn log_odds(
        &self,
        query: &str,
        passage: &str,
        pace: &Paced<'_>,
    ) -> Result<f32> {
        on!(&self.0, it => it.score(query, passage, pace).await)
    }
}

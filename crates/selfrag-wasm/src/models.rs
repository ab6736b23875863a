use js_sys::Function;
use selfrag_core::{Event, Request, Result};
use selfrag_model::{self as model, Reader, Writer};
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Outcome, from_js, to_js},
    device::Device,
    either::Either,
    host::{Paced, Pause},
    library::Library,
    retrieval::Sources,
};

#[wasm_bindgen]
pub struct Loader(model::Loader<Either>);

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new(device: &Device, first_shard: &[u8]) -> Outcome<Self> {
        Ok(Self(model::Loader::new(device.backend.clone(), first_shard)?))
    }

    pub fn push(&mut self, shard: &[u8]) -> Outcome<()> {
        Ok(self.0.push(shard)?)
    }

    pub fn generator(self, prompts: JsValue) -> Outcome<Generator> {
        let prompts = from_js("The model's manifest", prompts)?;
        Ok(Generator(Writer::new(self.0.finish()?, prompts)?))
    }

    pub fn embedder(self) -> Outcome<Embedder> {
        Ok(Embedder(model::Embedder::new(self.0.finish()?)?))
    }

    pub fn reranker(self) -> Outcome<Reranker> {
        Ok(Reranker(model::Reranker::new(self.0.finish()?)?))
    }
}

#[wasm_bindgen]
pub struct Generator(Writer<Either>);

#[wasm_bindgen]
impl Generator {
    /// Takes the model's entry in its manifest.
    pub fn tune(&mut self, entry: JsValue) -> Outcome<()> {
        self.0.tuning = from_js("The model's manifest", entry)?;
        Ok(())
    }

    #[wasm_bindgen(js_name = addSecondReader)]
    pub fn add_second_reader(&mut self, second: Generator) {
        self.0.second = Some(second.0.into());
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
        let answer = selfrag_core::ask(
            &Reader { writer: &self.0, pace, drafts },
            &retriever,
            &request,
            &observer,
        )
        .await?;
        Ok(to_js(&answer))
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
        let verification =
            selfrag_core::verify(&Reader { writer: &self.0, pace, drafts: true }, &retriever, text)
                .await?;
        Ok(to_js(&verification))
    }

    /// Hits and misses.
    #[wasm_bindgen(js_name = cacheUse)]
    pub fn cache_use(&self) -> Vec<u32> {
        self.0.cache_use.iter().map(std::cell::Cell::get).collect()
    }

    pub fn tokenize(&self, text: &str) -> Outcome<Vec<u32>> {
        Ok(self.0.tokenize(text)?)
    }

    /// All the logits after each token of `output`.
    pub async fn logits(&self, prompt: &[u32], output: &[u32]) -> Outcome<Vec<f32>> {
        Ok(self.0.t5().logits(prompt, output).await?)
    }

    /// Writes `count` tokens, with no drafting, and calls `pace` after each.
    pub async fn greedy(&self, prompt: &[u32], count: usize, pace: &Pause) -> Outcome<Vec<u32>> {
        Ok(self.0.t5().greedy(prompt, self.0.words(), count, &pace.paced()).await?)
    }
}

#[wasm_bindgen]
pub struct Embedder(model::Embedder<Either>);

#[wasm_bindgen]
impl Embedder {
    pub async fn embed(&self, text: String, pace: &Pause) -> Outcome<Vec<f32>> {
        self.embed_all(vec![text], pace).await
    }

    /// The vectors, end to end. `batch` says how many texts to give.
    #[wasm_bindgen(js_name = embedAll)]
    pub async fn embed_all(&self, texts: Vec<String>, pace: &Pause) -> Outcome<Vec<f32>> {
        Ok(self.0.embed(&texts, &pace.paced()).await?)
    }

    pub fn batch(&self) -> usize {
        self.0.batch()
    }

    pub fn tokenize(&self, text: &str) -> Outcome<Vec<u32>> {
        Ok(self.0.tokenize(text)?)
    }
}

#[wasm_bindgen]
pub struct Reranker(model::Reranker<Either>);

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
        self.0.score(query, passage, pace).await
    }
}

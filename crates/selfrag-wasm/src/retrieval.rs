//! The retrieval pipeline, with JavaScript as its host.

use js_sys::Float32Array;
use selfrag_core::{Passage, Place, Result, Retriever};
use selfrag_retrieval::{Host, Lookup, Permit, Pipeline};
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Outcome, caught, from_js, to_js},
    host::{Called, Folder, Paced, Pause},
    library::Library,
    models::Reranker,
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ caller: object, permit: unknown }")]
    pub type Sources;
    #[wasm_bindgen(method, getter)]
    fn caller(this: &Sources) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn identity(this: &Sources) -> Option<String>;
    #[wasm_bindgen(method, catch)]
    async fn permit(this: &Sources, lookup: JsValue) -> Called<JsValue>;
    #[wasm_bindgen(method, getter, js_name = record)]
    fn recorder(this: &Sources) -> JsValue;
    #[wasm_bindgen(method, catch)]
    async fn record(this: &Sources, text: &str, found: JsValue, rows: Option<usize>) -> Called<()>;
    #[wasm_bindgen(method, catch, js_name = embedQuery)]
    async fn embed_query(this: &Sources, query: &str) -> Called<JsValue>;
    #[wasm_bindgen(method, catch, js_name = embedPassages)]
    async fn embed_passages(this: &Sources, texts: Vec<String>) -> Called<JsValue>;
}

type Reranking<'a> = Option<(&'a Reranker, &'a Paced<'a>)>;

pub struct Worker<'a> {
    sources: &'a Sources,
    /// Only the loop has one.
    reranking: Reranking<'a>,
}

impl Sources {
    pub fn paced<'a>(&self, pause: &'a Pause) -> Paced<'a> {
        Paced { pause, caller: self.identity().unwrap_or_default() }
    }

    pub fn beside<'a>(
        &'a self,
        library: &'a Library,
        reranking: Reranking<'a>,
    ) -> Result<Pipeline<'a, Folder, Worker<'a>>> {
        let caller = from_js("The filter", self.caller())?;
        Ok(Pipeline { library: &library.0, host: Worker { sources: self, reranking }, caller })
    }
}

impl Host for Worker<'_> {
    async fn permit(&self, lookup: Lookup<'_>) -> Result<Permit> {
        from_js("A passage", self.sources.permit(to_js(&lookup)).await.map_err(caught)?)
    }

    async fn record(&self, text: &str, found: &[Passage], rows: Option<usize>) -> Result<()> {
        if self.sources.recorder().is_undefined() {
            return Ok(());
        }
        let places: Vec<_> = found.iter().map(|passage| &passage.place).collect();
        self.sources.record(text, to_js(&places), rows).await.map_err(caught)
    }

    async fn embed_query(&self, query: &str) -> Result<Vec<f32>> {
        floats(self.sources.embed_query(query).await)
    }

    async fn embed_passages(&self, texts: Vec<String>) -> Result<Vec<f32>> {
        floats(self.sources.embed_passages(texts).await)
    }

    async fn cross_encode(&self, query: &str, passage: &str) -> Result<f32> {
        let (reranker, pace) = self.reranking.expect("only the loop reranks");
        reranker.log_odds(query, passage, pace).await
    }
}

fn floats(called: Called<JsValue>) -> Result<Vec<f32>> {
    Ok(called.map_err(caught)?.unchecked_into::<Float32Array>().to_vec())
}

#[wasm_bindgen]
pub async fn search(
    library: &Library,
    sources: &Sources,
    query: &str,
    count: usize,
    by_meaning: bool,
) -> Outcome<JsValue> {
    Ok(to_js(&sources.beside(library, None)?.search(query, count, by_meaning).await?))
}

#[wasm_bindgen]
pub async fn surroundings(
    library: &Library,
    sources: &Sources,
    place: JsValue,
    reach: usize,
) -> Outcome<JsValue> {
    let place: Place = from_js("The place", place)?;
    Ok(to_js(&sources.beside(library, None)?.around(&place, reach).await?))
}

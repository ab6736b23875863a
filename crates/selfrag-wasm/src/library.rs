use selfrag_core::Passage;
use selfrag_library::{self as library, Block, Filter, Query, loose};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Outcome, from_js, to_js},
    host::Folder,
};

#[wasm_bindgen]
pub struct Library(library::Library<Folder>);

#[wasm_bindgen]
pub struct Staged(library::Staged);

#[wasm_bindgen(getter_with_clone)]
pub struct GraphJob {
    pub segment: u32,
    pub vectors: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Search {
    k: usize,
    filter: Option<Filter>,
    keyword_weight: Option<f32>,
    exact: Option<bool>,
}

#[wasm_bindgen]
impl Staged {
    pub fn texts(&self) -> Vec<String> {
        self.0.texts().to_vec()
    }
}

#[wasm_bindgen]
impl Library {
    pub async fn open(store: Folder, embedder: &str) -> Outcome<Self> {
        Ok(Self(library::Library::open(store, embedder).await?))
    }

    pub fn stage(&self, document: JsValue, blocks: JsValue) -> Outcome<Staged> {
        let blocks: Vec<Block> = from_js("The document", blocks)?;
        Ok(Staged(self.0.stage(from_js("An option", document)?, &blocks)?))
    }

    pub async fn restage(&self, id: &str) -> Outcome<Option<Staged>> {
        Ok(self.0.restage(id).await?.map(Staged))
    }

    pub async fn commit(&self, staged: &Staged, vectors: &[f32]) -> Outcome<()> {
        Ok(self.0.commit(&staged.0, vectors).await?)
    }

    pub async fn remove(&self, id: &str) -> Outcome<bool> {
        Ok(self.0.remove(id).await?)
    }

    pub async fn purge(&self) -> Outcome<()> {
        Ok(self.0.purge().await?)
    }

    pub async fn search(
        &self,
        text: &str,
        vector: Option<Vec<f32>>,
        how: JsValue,
    ) -> Outcome<JsValue> {
        let Search { k, filter, keyword_weight, exact } = from_js("An option", how)?;
        let query = Query {
            text,
            vector: vector.as_deref(),
            count: k,
            filter: &filter.unwrap_or_default(),
            keyword_weight: keyword_weight.unwrap_or(Query::KEYWORD_WEIGHT),
            is_exact: exact.unwrap_or(false),
        };
        Ok(to_js(&self.0.search(&query).await?))
    }

    pub async fn overview(
        &self,
        message: &str,
        or_all: bool,
        count: usize,
        filter: JsValue,
    ) -> Outcome<JsValue> {
        let filter = from_js("The filter", filter)?;
        Ok(to_js(&self.0.overview(message, or_all, count, &filter).await?))
    }

    pub async fn restate(&self, question: &str, filter: JsValue) -> Outcome<String> {
        Ok(self.0.restate(question, &from_js("The filter", filter)?).await?)
    }

    pub async fn documents(&self) -> Outcome<JsValue> {
        Ok(to_js(&self.0.documents().await?))
    }

    pub async fn domains(&self) -> Outcome<Vec<String>> {
        Ok(self.0.domains().await?)
    }

    pub async fn document(&self, id: &str) -> Outcome<JsValue> {
        Ok(to_js(&self.0.document(id).await?))
    }

    pub async fn outdated(&self) -> Outcome<Vec<String>> {
        Ok(self.0.outdated().await?)
    }

    pub async fn files(&self) -> Outcome<Vec<String>> {
        Ok(self.0.files().await?)
    }

    #[wasm_bindgen(js_name = graphJob)]
    pub async fn graph_job(&self) -> Outcome<Option<GraphJob>> {
        Ok(self.0.graph_job().await?.map(|(segment, vectors)| GraphJob { segment, vectors }))
    }

    #[wasm_bindgen(js_name = attachGraph)]
    pub async fn attach_graph(&self, segment: u32, graph: &[u8]) -> Outcome<()> {
        Ok(self.0.attach_graph(segment, graph).await?)
    }
}

#[wasm_bindgen(js_name = buildGraph)]
pub fn build_graph(job: &[u8]) -> Outcome<Vec<u8>> {
    Ok(library::build_graph(job)?)
}

#[wasm_bindgen]
pub fn cut(document: JsValue, blocks: JsValue) -> Outcome<JsValue> {
    let blocks: Vec<Block> = from_js("The document", blocks)?;
    Ok(to_js(&loose::cut(&from_js("An option", document)?, &blocks)))
}

#[wasm_bindgen]
pub fn captioned(passage: JsValue) -> Outcome<String> {
    Ok(from_js::<Passage>("A passage", passage)?.captioned())
}

#[wasm_bindgen]
pub fn score(query: &str, vector: &[f32], texts: Vec<String>, vectors: &[f32]) -> Vec<f32> {
    loose::score(query, vector, &texts, vectors)
}

use selfrag_core::Passage;
use selfrag_library::{self as library, Block, Filter, Query, loose};
use selfrag_model::Pace;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Outcome, from_js, to_js},
    host::{Folder, Pause},
};

#[wasm_bindgen]
pub struct Library(pub(crate) library::Library<Folder>);

#[wasm_bindgen]
pub struct Staged(library::Staged);

#[wasm_bindgen]
pub struct Waiting(library::Waiting);

#[wasm_bindgen(getter_with_clone)]
pub struct GraphJob {
    pub segment: u32,
    pub vectors: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Search {
    k: usize,
    keyword_weight: Option<f32>,
    exact: Option<bool>,
}

#[wasm_bindgen]
impl Staged {
    pub fn passages(&self) -> usize {
        self.0.passages()
    }

    pub fn texts(&self) -> Outcome<Vec<String>> {
        Ok(self.0.texts()?)
    }
}

#[wasm_bindgen]
impl Waiting {
    pub fn texts(&self) -> Vec<String> {
        self.0.texts.clone()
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

    #[wasm_bindgen(js_name = reuseVectors)]
    pub async fn reuse_vectors(&self, staged: &mut Staged) -> Outcome<()> {
        Ok(self.0.reuse_vectors(&mut staged.0).await?)
    }

    pub async fn commit(&self, staged: &Staged, vectors: &[f32]) -> Outcome<bool> {
        Ok(self.0.commit(&staged.0, vectors).await?)
    }

    pub async fn remove(&self, id: &str) -> Outcome<bool> {
        Ok(self.0.remove(id).await?)
    }

    pub async fn import(&self, other: &Self) -> Outcome<()> {
        Ok(self.0.import(&other.0).await?)
    }

    #[wasm_bindgen(js_name = isOld)]
    pub async fn is_old(&self) -> Outcome<bool> {
        Ok(self.0.is_old().await?)
    }

    pub async fn upgrade(&self, pause: &Pause) -> Outcome<()> {
        Ok(self.0.upgrade(async || pause.paced().pause().await).await?)
    }

    #[wasm_bindgen(js_name = countWaiting)]
    pub async fn count_waiting(&self, filter: JsValue) -> Outcome<usize> {
        Ok(self.0.count_waiting(&from_js("The filter", filter)?).await?)
    }

    pub async fn waiting(&self, count: usize) -> Outcome<Waiting> {
        Ok(Waiting(self.0.waiting(count).await?))
    }

    #[wasm_bindgen(js_name = hasLearnt)]
    pub fn has_learnt(&self) -> bool {
        self.0.has_learnt()
    }

    pub fn learn(&self, waiting: &Waiting, vectors: &[f32]) -> Outcome<()> {
        Ok(self.0.learn(&waiting.0, vectors)?)
    }

    #[wasm_bindgen(js_name = keepVectors)]
    pub async fn keep_vectors(&self) -> Outcome<()> {
        Ok(self.0.keep_vectors().await?)
    }

    pub async fn purge(&self) -> Outcome<()> {
        Ok(self.0.purge().await?)
    }

    /// The index alone, for the benchmarks.
    pub async fn search(
        &self,
        text: &str,
        vector: Option<Vec<f32>>,
        how: JsValue,
    ) -> Outcome<JsValue> {
        let search: Search = from_js("An option", how)?;
        let query = Query {
            text,
            message: text,
            is_hop: false,
            vector: vector.as_deref(),
            count: search.k,
            filter: &Filter::default(),
            keyword_weight: search.keyword_weight.unwrap_or(Query::KEYWORD_WEIGHT),
            is_exact: search.exact.unwrap_or(false),
        };
        Ok(to_js(&self.0.search(&query).await?))
    }

    pub async fn namesakes(&self, name: &str) -> Outcome<JsValue> {
        Ok(to_js(&self.0.namesakes(name).await?))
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

    #[wasm_bindgen(js_name = hasForeignVectors)]
    pub async fn has_foreign_vectors(&self) -> Outcome<bool> {
        Ok(self.0.has_foreign_vectors().await?)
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

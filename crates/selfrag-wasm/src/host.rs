//! The JavaScript objects behind the traits that the crates drive.

use std::ops::Range;

use js_sys::{Promise, Uint8Array};
use selfrag_core::{Passage, Result, Retriever};
use selfrag_library::Store;
use selfrag_model::Pace;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::convert::{caught, from_js};

type Called<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;

    #[wasm_bindgen(typescript_type = "() => Promise<void> | undefined")]
    pub type Pause;
    #[wasm_bindgen(method, catch, js_name = call)]
    fn invoke(this: &Pause) -> Called<Option<Promise>>;
    #[wasm_bindgen(method, getter, js_name = whose)]
    fn owner(this: &Pause) -> Option<String>;

    #[wasm_bindgen(typescript_type = "{ retrieve: unknown, overview: unknown }")]
    pub type Source;
    #[wasm_bindgen(method, catch, js_name = retrieve)]
    async fn find(this: &Source, query: &str, count: usize) -> Called<JsValue>;
    #[wasm_bindgen(method, catch, js_name = overview)]
    async fn sample(this: &Source, message: &str, or_all: bool, count: usize) -> Called<JsValue>;
    #[wasm_bindgen(method, getter, js_name = hasFallback)]
    fn can_look_further(this: &Source) -> Option<bool>;
    #[wasm_bindgen(method, catch, js_name = fallBack)]
    async fn look_further(this: &Source, query: &str, count: usize) -> Called<JsValue>;

    #[wasm_bindgen(typescript_type = "object")]
    pub type Folder;
    #[wasm_bindgen(method, catch, js_name = read)]
    async fn get(
        this: &Folder,
        name: &str,
        start: Option<usize>,
        end: Option<usize>,
    ) -> Called<JsValue>;
    #[wasm_bindgen(method, catch, js_name = write)]
    async fn put(this: &Folder, name: &str, bytes: Uint8Array) -> Called<()>;
    #[wasm_bindgen(method, catch, js_name = remove)]
    async fn delete(this: &Folder, name: &str) -> Called<()>;
    #[wasm_bindgen(method, catch, js_name = list)]
    async fn names(this: &Folder) -> Called<JsValue>;
}

impl Pace for Pause {
    async fn pause(&self) -> Result<()> {
        match self.invoke().map_err(caught)? {
            Some(turn) => JsFuture::from(turn).await.map(drop).map_err(caught),
            None => Ok(()),
        }
    }

    fn caller(&self) -> String {
        self.owner().unwrap_or_default()
    }
}

impl Retriever for Source {
    async fn retrieve(&self, query: &str, count: usize) -> Result<Vec<Passage>> {
        from_js("A passage", self.find(query, count).await.map_err(caught)?)
    }

    async fn overview(&self, message: &str, or_all: bool, count: usize) -> Result<Vec<Passage>> {
        from_js("A passage", self.sample(message, or_all, count).await.map_err(caught)?)
    }

    fn has_fallback(&self) -> bool {
        self.can_look_further().unwrap_or(false)
    }

    async fn fall_back(&self, query: &str, count: usize) -> Result<Vec<Passage>> {
        from_js("A passage", self.look_further(query, count).await.map_err(caught)?)
    }
}

impl Store for Folder {
    async fn read(&self, name: &str, range: Option<Range<usize>>) -> Result<Option<Vec<u8>>> {
        let (start, end) = range.map(|range| (range.start, range.end)).unzip();
        let bytes = self.get(name, start, end).await.map_err(caught)?;
        Ok(bytes.dyn_ref().map(Uint8Array::to_vec))
    }

    async fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.put(name, bytes.into()).await.map_err(caught)
    }

    async fn remove(&self, name: &str) -> Result<()> {
        self.delete(name).await.map_err(caught)
    }

    async fn list(&self) -> Result<Vec<String>> {
        from_js("The list of files", self.names().await.map_err(caught)?)
    }
}

//! The JavaScript objects behind the traits that the crates drive.

use std::ops::Range;

use js_sys::{Promise, Uint8Array};
use selfrag_core::Result;
use selfrag_library::Store;
use selfrag_model::Pace;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::convert::{caught, from_js};

pub type Called<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;

    #[wasm_bindgen(typescript_type = "() => Promise<void> | undefined")]
    pub type Pause;
    #[wasm_bindgen(method, catch, js_name = call)]
    fn invoke(this: &Pause) -> Called<Option<Promise>>;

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

/// One caller's passes.
pub struct Paced<'a> {
    pub pause: &'a Pause,
    /// Tells identities apart, in the models' caches.
    pub caller: String,
}

impl Pause {
    /// For passes of which nothing is cached.
    pub fn paced(&self) -> Paced<'_> {
        Paced { pause: self, caller: String::new() }
    }
}

impl Pace for Paced<'_> {
    async fn pause(&self) -> Result<()> {
        match self.pause.invoke().map_err(caught)? {
            Some(turn) => JsFuture::from(turn).await.map(drop).map_err(caught),
            None => Ok(()),
        }
    }

    fn caller(&self) -> String {
        self.caller.clone()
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

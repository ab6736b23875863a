//! What the package's worker calls. This is wiring only, and no public interface.

#![cfg(target_arch = "wasm32")]
#![allow(missing_docs)]

mod convert;
mod device;
mod either;
mod host;
mod library;
mod models;
mod retrieval;
#[cfg(feature = "tools")]
mod tools;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

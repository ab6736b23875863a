//! An instance of `selfrag-kernels`, and pieces of its memory.

use std::rc::Rc;

use js_sys::{Uint8Array, WebAssembly::Memory};
use wasm_bindgen::prelude::*;

/// A place in the kernels' memory.
pub(crate) type Address = usize;
pub(crate) const NULL: Address = 0;

#[wasm_bindgen]
extern "C" {
    /// The instance's exports, with its `memory`.
    #[wasm_bindgen(typescript_type = "{ memory: WebAssembly.Memory }")]
    pub type Kernels;

    #[wasm_bindgen(method, getter)]
    fn memory(this: &Kernels) -> Memory;
    #[wasm_bindgen(method)]
    fn allocate(this: &Kernels, bytes: usize) -> Address;
    #[wasm_bindgen(method)]
    fn release(this: &Kernels, start: Address, bytes: usize);

    #[wasm_bindgen(method)]
    pub(crate) fn kernels(this: &Kernels) -> usize;
    #[wasm_bindgen(method)]
    pub(crate) fn matrix_bytes(this: &Kernels, width: usize, columns: usize, bits: usize) -> usize;
    #[wasm_bindgen(method)]
    pub(crate) fn repack(
        this: &Kernels,
        from: Address,
        width: usize,
        columns: usize,
        to: Address,
        bits: usize,
    );
    #[wasm_bindgen(method)]
    pub(crate) fn quantized_bytes(this: &Kernels, rows: usize, width: usize) -> usize;
    #[wasm_bindgen(method)]
    pub(crate) fn quantize(this: &Kernels, input: Address, rows: usize, width: usize, to: Address);
    #[wasm_bindgen(method)]
    pub(crate) fn multiply(
        this: &Kernels,
        kernel: usize,
        quantized: Address,
        rows: usize,
        matrix: Address,
        width: usize,
        columns: usize,
        bias: Address,
        output: Address,
        accumulate: bool,
        bits: usize,
    );
    #[wasm_bindgen(method)]
    pub(crate) fn fold(
        this: &Kernels,
        query: Address,
        heads: usize,
        matrix: Address,
        width: usize,
        columns: usize,
        output: Address,
        bits: usize,
    );
    #[wasm_bindgen(method)]
    pub(crate) fn norm(
        this: &Kernels,
        input: Address,
        rows: usize,
        width: usize,
        gain: Address,
        shift: Address,
        epsilon: f32,
        output: Address,
    );
    #[wasm_bindgen(method)]
    pub(crate) fn attention_bytes(
        this: &Kernels,
        query_count: usize,
        key_count: usize,
        heads: usize,
        head_size: usize,
    ) -> usize;
    #[wasm_bindgen(method)]
    pub(crate) fn attend(
        this: &Kernels,
        queries: Address,
        query_count: usize,
        keys: Address,
        values: Address,
        key_count: usize,
        heads: usize,
        head_size: usize,
        scale: f32,
        bias: Address,
        causal: bool,
        output: Address,
        space: Address,
    );
    #[wasm_bindgen(method)]
    pub(crate) fn gelu(this: &Kernels, values: Address, factors: Address, len: usize);
    #[wasm_bindgen(method)]
    pub(crate) fn select(
        this: &Kernels,
        logits: Address,
        rows: usize,
        width: usize,
        words: usize,
        output: Address,
    );
}

/// Bytes of the kernels' memory, which are given back when this is dropped.
pub(crate) struct Allocation {
    kernels: Rc<Kernels>,
    start: Address,
    pub len: usize,
}

impl Allocation {
    pub fn new(kernels: &Rc<Kernels>, len: usize) -> Self {
        let start = kernels.allocate(len);
        assert!(start != NULL, "There is no memory left for another {len} bytes.");
        Self { kernels: Rc::clone(kernels), start, len }
    }

    /// The kernels trust their addresses, so each is checked here.
    pub fn at(&self, first: usize, len: usize) -> Address {
        assert!(first + len <= self.len);
        self.start + first
    }

    pub fn write(&self, bytes: &[u8]) {
        self.view(0, bytes.len()).copy_from(bytes);
    }

    pub fn read(&self, first: usize, into: &mut [u8]) {
        self.view(first, into.len()).copy_to(into);
    }

    fn view(&self, first: usize, len: usize) -> Uint8Array {
        let (memory, start) = (self.kernels.memory().buffer(), self.at(first, len));
        Uint8Array::new_with_byte_offset_and_length(&memory, start as u32, len as u32)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.kernels.release(self.start, self.len);
    }
}

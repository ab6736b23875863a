//! Alters a stored library and mends its checksums, as a hostile file would. It must open and
//! answer, or give an error.

#![no_main]

#[path = "../../../crates/selfrag-library/tests/support/mod.rs"]
mod support;

use std::{collections::BTreeMap, sync::LazyLock};

use pollster::block_on;
use selfrag_library::*;
use support::*;

static FILES: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let store = Memory::default();
    let library = open(&store);
    for number in 0..10 {
        let text = block(Kind::List, "- Bring café 😀.\n- Pay 30 euros.");
        add(&library, document(&format!("{number}.md")), &[text]).unwrap();
    }
    block_on(library.remove("3.md")).unwrap();
    store.files.take()
});

/// A file, a place in it, how many bytes to take out there, and what to put in.
type Splice = (u8, u16, u8, Vec<u8>);

libfuzzer_sys::fuzz_target!(|splices: Vec<Splice>| {
    let mut files = FILES.clone();
    for (file, at, removed, added) in splices {
        let bytes = files.values_mut().nth(usize::from(file) % FILES.len()).unwrap();
        bytes.truncate(bytes.len() - 4);
        let at = usize::from(at) % (bytes.len() + 1);
        bytes.splice(at..bytes.len().min(at + usize::from(removed)), added);
        bytes.extend(crc32fast::hash(bytes).to_le_bytes());
    }
    let store = Memory::default();
    store.files.replace(files);
    let Ok(library) = block_on(Library::open(store, "test")) else { return };
    let (vector, filter) = (random_vector(0), Filter::default());
    let by_both = Query { vector: Some(&vector), ..query("cafe euors in 1.md", &filter) };
    block_on(library.search(&by_both)).ok();
    block_on(library.search_each(&by_both)).ok();
    block_on(library.meant("2.md", 4, &filter)).ok();
    block_on(library.sections("2.md", 4, &filter)).ok();
    block_on(library.around("2.md", 4, 1, &filter)).ok();
    block_on(library.table("2.md", 0, &filter)).ok();
    block_on(library.restate("pto", &filter, "")).ok();
    block_on(library.upgrade(async || Ok(()))).ok();
    block_on(library.waiting_for(&by_both)).ok();
    block_on(open(&Memory::default()).import(&library)).ok();
    block_on(library.graph_job()).ok();
    for id in ["1.md", "a", "b", "c", "d", "e", "f"] {
        add(&library, document(id), &rows(&["New."])).ok();
    }
    block_on(library.purge()).ok();
    everything(&library).ok();
});

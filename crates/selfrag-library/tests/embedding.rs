//! What has to be embedded, and when.

mod support;

use pollster::block_on;
use selfrag_library::*;
use support::*;

fn count_waiting(library: &Library<Memory>) -> usize {
    block_on(library.count_waiting(&Filter::default())).unwrap()
}

fn learn(library: &Library<Memory>, waiting: &Waiting) {
    library.learn(waiting, &random_vector(0).repeat(waiting.texts.len())).unwrap();
}

fn to_embed(library: &Library<Memory>, document: Document, texts: &[&str]) -> Vec<String> {
    let mut staged = library.stage(document, &rows(texts)).unwrap();
    block_on(library.reuse_vectors(&mut staged)).unwrap();
    let texts = staged.texts().unwrap();
    block_on(library.commit(&staged, &random_vector(0).repeat(texts.len()))).unwrap();
    texts
}

#[test]
fn a_changed_passage_is_embedded_alone_and_a_renamed_file_not_at_all() {
    let library = open(&Memory::default());
    let file = |name: &str, hash: &str| Document {
        title: name.into(),
        hash: hash.into(),
        ..document(name)
    };
    assert_eq!(to_embed(&library, file("a", "1"), &["One.", "Two."]).len(), 2);
    assert_eq!(to_embed(&library, file("a", "2"), &["Nought.", "One.", "Two."]), ["a\nNought."]);
    assert!(to_embed(&library, file("b", "2"), &["Nought.", "One.", "Two."]).is_empty());
    assert_eq!((count_waiting(&library), everything(&library).unwrap().len()), (0, 6));
    assert!(["a", "b"].iter().all(|id| block_on(library.remove(id)).unwrap()));
    assert!(to_embed(&library, file("c", "2"), &["Nought.", "One.", "Two."]).is_empty());
}

#[test]
fn passages_are_stored_before_their_vectors_and_a_query_has_its_matches_embedded_first() {
    let store = Memory::default();
    let library = open(&store);
    for number in 0..10 {
        let texts: Vec<_> = (0..30).map(|row| format!("crate c{number}r{row}")).collect();
        let blocks: Vec<_> = texts.iter().map(|text| block(Kind::Row, text)).collect();
        let staged = library.stage(document(&number.to_string()), &blocks).unwrap();
        block_on(library.commit(&staged, &[])).unwrap();
    }
    assert_eq!(search(&library, "c7r7")[0].text, "crate c7r7");
    let first = block_on(library.waiting_for(&query("c7r7", &Filter::default()))).unwrap();
    assert_eq!(first.texts, ["\ncrate c7r7"]);
    learn(&library, &first);
    assert_eq!(everything(&library).unwrap()[0].text, "crate c7r7");

    learn(&library, &block_on(library.waiting(99)).unwrap());
    block_on(library.keep_vectors()).unwrap();
    let library = open(&store);
    assert_eq!((count_waiting(&library), everything(&library).unwrap().len()), (200, 100));
    learn(&library, &block_on(library.waiting(999)).unwrap());
    block_on(library.keep_vectors()).unwrap();
    assert_eq!(everything(&open(&store)).unwrap().len(), 300);
}

#[test]
fn another_embedders_vectors_are_never_used_and_are_replaced_from_the_stored_text() {
    let store = Memory::default();
    add(&open(&store), document("a"), &rows(&["Apples.", "Beans."])).unwrap();
    let library = block_on(Library::open(store, "newer")).unwrap();
    assert!(block_on(library.has_foreign_vectors()).unwrap());
    for embedded in 0..2 {
        assert_eq!(everything(&library).unwrap().len(), embedded);
        learn(&library, &block_on(library.waiting(1)).unwrap());
        block_on(library.keep_vectors()).unwrap();
    }
    assert_eq!((count_waiting(&library), everything(&library).unwrap().len()), (0, 2));
}

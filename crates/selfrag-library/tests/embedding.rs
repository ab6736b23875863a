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

#[test]
fn a_long_table_has_its_first_rows_embedded_and_the_rest_never_wait() {
    let store = Memory::default();
    let library = open(&store);
    for (id, rows) in [("short", 200), ("long", 201)] {
        let (document, blocks) = price_list(id, rows);
        let staged = library.stage(Document { title: id.into(), ..document }, &blocks).unwrap();
        block_on(library.commit(&staged, &[])).unwrap();
    }
    assert_eq!(count_waiting(&library), 220);
    learn(&library, &block_on(library.waiting(999)).unwrap());
    block_on(library.keep_vectors()).unwrap();

    let (library, vector, filter) = (open(&store), random_vector(0), Filter::default());
    let last = Query { vector: Some(&vector), ..query("price of item200", &filter) };
    assert_eq!(count_waiting(&library), 0);
    assert!(block_on(library.waiting_for(&last)).unwrap().texts.is_empty());
    let found = block_on(library.search(&last)).unwrap();
    assert_eq!((&*found[0].text, found[0].ranking.cosine), ("price item200", None));
}

#[test]
fn the_header_of_a_long_table_does_not_put_its_rows_ahead_of_what_is_near_in_meaning() {
    let library = open(&Memory::default());
    let (prices, blocks) = price_list("prices", 300);
    add(&library, prices, &blocks).unwrap();
    let vector: Vec<f32> = random_vector(0).iter().map(|it| -it).collect();
    let staged = library.stage(document("note"), &rows(&["Parking is two pounds."])).unwrap();
    block_on(library.commit(&staged, &vector)).unwrap();
    let filter = Filter::default();
    let asked = Query { vector: Some(&vector), ..query("price to leave a car", &filter) };
    assert_eq!(block_on(library.search(&asked)).unwrap()[0].place.document, "note");
}

#[test]
fn a_graph_leaves_out_the_rows_that_have_no_vector() {
    let store = Memory::default();
    let library = open(&store);
    let (document, mut blocks) = price_list("mixed", 300);
    blocks.extend((0..2048).map(|number| block(Kind::Row, &number.to_string())));
    let staged = library.stage(document, &blocks).unwrap();
    let vectors: Vec<_> = (0..20 + 2048).flat_map(random_vector).collect();
    block_on(library.commit(&staged, &vectors)).unwrap();
    let (segment, job) = block_on(library.graph_job()).unwrap().unwrap();
    block_on(library.attach_graph(segment, &build_graph(&job).unwrap())).unwrap();
    let (vector, filter) = (random_vector(20 + 1234), Filter::default());
    let nearest = Query { vector: Some(&vector), ..query("", &filter) };
    assert_eq!(block_on(open(&store).search(&nearest)).unwrap()[0].text, "1234");
}

//! The pipeline over a real library, with a host that notes what it is asked.

#[path = "../../selfrag-library/tests/support/mod.rs"]
mod support;

use std::cell::RefCell;

use pollster::block_on;
use selfrag_core::{Passage, Place, Reach, Result, Retriever, Search};
use selfrag_library::{Block, Document, Filter, Kind, Library, Row};
use selfrag_retrieval::{Caller, Host, Lookup, Permit, Pipeline, Reply};
use support::*;

/// It permits the domain `default`, and its cross-encoder likes the word "noon".
#[derive(Default)]
struct Clerk {
    /// What the source "wiki" gives for any lookup, by file.
    wiki: Vec<(&'static str, String)>,
    log: RefCell<Vec<String>>,
}

impl Host for Clerk {
    async fn permit(&self, lookup: Lookup<'_>) -> Result<Permit> {
        self.log.borrow_mut().push(format!("permit {:?}", lookup.kind));
        let passage = |(name, text): &(&str, String)| Passage {
            place: Place { document: (*name).into(), source: (*name).into(), ..Place::default() },
            text: text.clone(),
            ..Passage::default()
        };
        let passages = self.wiki.iter().map(passage).collect();
        let mut reply = Reply { origin: "wiki".into(), passages, ..Reply::default() };
        if lookup.kind == selfrag_retrieval::Kind::Table {
            reply.table = price_list("", 0).0.tables.into_iter().nth(lookup.table as usize);
            reply.cells = self.wiki.iter().map(|(_, text)| vec![text.clone()]).collect();
        }
        Ok(Permit {
            library: Some(Filter { domains: Some(vec!["default".into()]), ..Filter::default() }),
            replies: vec![reply],
        })
    }

    async fn record(&self, _: &str, found: &[Passage], rows: Option<usize>) -> Result<()> {
        self.log.borrow_mut().push(format!("found {}", rows.unwrap_or(found.len())));
        Ok(())
    }

    async fn embed_query(&self, _: &str) -> Result<Vec<f32>> {
        Ok(random_vector(0))
    }

    async fn embed_passages(&self, texts: Vec<String>) -> Result<Vec<f32>> {
        Ok(random_vector(0).repeat(texts.len()))
    }

    async fn cross_encode(&self, _: &str, passage: &str) -> Result<f32> {
        self.log.borrow_mut().push("rerank".into());
        Ok(passage.contains("noon").into())
    }
}

type Tested<'a> = Pipeline<'a, Memory, Clerk>;

fn over(library: &Library<Memory>) -> Tested<'_> {
    Pipeline { library, host: Clerk::default(), caller: Caller::default() }
}

fn library_of(documents: &[(&str, &[&str])]) -> Library<Memory> {
    let library = open(&Memory::default());
    documents.iter().for_each(|(id, texts)| add(&library, document(id), &rows(texts)).unwrap());
    library
}

fn retrieve(pipeline: &Tested, query: &str, count: usize, reach: Reach) -> Vec<Passage> {
    block_on(pipeline.retrieve(Search { query, message: query, is_hop: false, count, reach }))
        .unwrap()
}

fn texts(passages: &[Passage]) -> Vec<&str> {
    passages.iter().map(|it| it.text.as_str()).collect()
}

fn at(document: &str, start: usize) -> Place {
    Place { document: document.into(), start, ..Place::default() }
}

#[test]
fn what_is_found_is_permitted_and_recorded_before_the_reranker_reads_it() {
    let library = library_of(&[("a", &["The ferry is red.", "The ferry sails at noon."])]);
    let pipeline = over(&library);
    let found = retrieve(&pipeline, "ferry", 1, Reach::Best);
    assert_eq!(texts(&found), ["The ferry sails at noon."]);
    assert_eq!(found[0].ranking.reranker, Some(1.0));
    assert_eq!(pipeline.host.log.take(), ["permit Search", "found 2", "rerank", "rerank"]);
}

#[test]
fn the_reranker_leaves_a_clear_lead_and_a_named_file_alone() {
    let library = library_of(&[("a.md", &["Ferry."]), ("b.md", &["Lunch is at noon."])]);
    for query in ["ferry", "lunch in the a/ folder or a.md"] {
        assert_eq!(retrieve(&over(&library), query, 2, Reach::Best)[0].text, "Ferry.", "{query}");
    }
}

#[test]
fn another_sources_long_result_is_cut_and_takes_its_place_among_the_librarys() {
    let library = library_of(&[("a", &["abc"])]);
    let long = format!("{}The code is 4417.", "It rains a lot here. ".repeat(100));
    let pipeline = Pipeline {
        host: Clerk { wiki: vec![("w", long.clone())], ..Clerk::default() },
        ..over(&library)
    };
    let found = block_on(pipeline.search("code", 2, true)).unwrap();
    let [theirs, ours] = [&found[0].place, &found[1].place];
    assert!(found[0].text.ends_with("4417.") && theirs.start > 0);
    assert_eq!(long[theirs.start..theirs.end], found[0].text);
    assert_eq!([&theirs.provenance.origin, &ours.provenance.origin], ["wiki", "library"]);
    let sha256_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(ours.provenance.hash, sha256_of_abc);
}

#[test]
fn each_document_is_reached_though_one_holds_all_the_best_matches() {
    let many: Vec<_> = (0..200).map(|number| format!("price {number}")).collect();
    let many: Vec<_> = many.iter().map(String::as_str).collect();
    let library =
        library_of(&[("c.md", &["C."]), ("x/a.md", &many), ("x/b.md", &["B.", "Bb.", "Bbb."])]);
    let host = Clerk { wiki: vec![("w.md", "W.".into())], ..Clerk::default() };
    let pipeline = Pipeline { host, ..over(&library) };
    let sources = |query, count| {
        let found = retrieve(&pipeline, query, count, Reach::EachDocument);
        found.into_iter().map(|it| it.place.source).collect::<Vec<_>>()
    };
    assert_eq!(sources("price", 9), ["x/a.md", "x/a.md", "c.md", "x/b.md", "x/b.md", "w.md"]);
    assert_eq!(sources("price", 1), ["x/a.md"; 2]);
    assert_eq!(sources("price in the x folder", 9), ["x/a.md", "x/a.md", "x/b.md", "x/b.md"]);
}

#[test]
fn a_message_means_the_documents_that_it_names_or_else_all() {
    let library =
        library_of(&[("2025-03-05.md", &["Five.", "More."]), ("2025-03-04.md", &["Four."])]);
    let meant = |message| {
        let meant = block_on(over(&library).documents(message, 1)).unwrap();
        (meant.are_named, meant.count, texts(&meant.openings).join(""))
    };
    assert_eq!(meant("sum up 5 March 2025"), (true, 1, "Five.".into()));
    assert_eq!(meant("sum up"), (false, 2, "Four.".into()));
    assert_eq!(meant("sum up 9 March 2025"), (true, 0, String::new()));
}

#[test]
fn a_denied_document_is_not_counted_named_or_read() {
    let library = library_of(&[("open.md", &["Open."])]);
    let (secret, blocks) = price_list("pay.csv", 3);
    add(&library, Document { domain: "hr".into(), ..secret }, &blocks).unwrap();
    let (pipeline, place) = (over(&library), at("pay.csv", 0));
    let meant = block_on(pipeline.documents("sum up pay.csv", 9)).unwrap();
    assert_eq!((meant.are_named, meant.count, texts(&meant.openings)), (false, 1, vec!["Open."]));
    assert_eq!(texts(&retrieve(&pipeline, "price", 9, Reach::EachDocument)), ["Open."]);
    assert!(block_on(pipeline.sections(&place, 9)).unwrap().is_empty());
    assert!(block_on(pipeline.around(&place, 9)).unwrap().is_empty());
    let row = Passage { place, table: Some(0), ..Passage::default() };
    assert!(block_on(pipeline.table(&row)).unwrap().is_none());
}

#[test]
fn main_sections_are_of_the_outermost_level_with_two_headings() {
    let sections = |lines: &str, count| {
        let to_block = |line: &str| match line.split_once(' ') {
            Some((marks, text)) => {
                Block { level: Some(marks.len() as u32), ..block(Kind::Heading, text) }
            }
            None => block(Kind::Row, line),
        };
        let library = open(&Memory::default());
        add(&library, document("a"), &Vec::from_iter(lines.split('|').map(to_block))).unwrap();
        texts(&block_on(over(&library).sections(&at("a", 0), count)).unwrap()).join("")
    };
    assert_eq!(sections("a|b|# One|c|## Sub|d|# Two|## Sub|e|f", 9), "ace");
    assert_eq!(sections("# All|a|## One|b|### Sub|c|## Two|d|e", 9), "abd");
    assert_eq!(sections("a|b|c|d|e|f", 3), "ace");
    assert_eq!(sections("# Only|a|b|c|d", 2), "ac");
}

#[test]
fn a_document_is_read_while_it_is_staged_but_not_once_it_is_another_version() {
    let library = open(&Memory::default());
    let version = |hash: &str| Document { hash: hash.into(), ..document("a") };
    let blocks = rows(&["A.", "B.", "C.", "D."]);
    let _staged = library.stage(version("1"), &blocks).unwrap();
    let pipeline = over(&library);
    let found = block_on(pipeline.around(&at("a", 10), 1)).unwrap();
    assert_eq!(texts(&found), ["C.", "D."]);
    assert_eq!(block_on(pipeline.sections(&found[0].place, 9)).unwrap().len(), 4);
    add(&library, version("2"), &blocks).unwrap();
    assert!(block_on(pipeline.around(&found[0].place, 1)).unwrap().is_empty());
}

#[test]
fn any_part_of_a_wide_row_leads_to_the_whole_table() {
    let library = open(&Memory::default());
    let (prices, mut blocks) = price_list("a", 300);
    let rest = format!("{}note: quince", "more: words; ".repeat(200));
    blocks
        .push(Block { row: Some(Row { table: 0, cells: Vec::new() }), ..block(Kind::Row, &rest) });
    add(&library, prices, &blocks).unwrap();
    let pipeline = over(&library);
    let found = block_on(pipeline.search("quince", 1, false)).unwrap();
    let table = block_on(pipeline.table(&found[0])).unwrap().unwrap();
    assert_eq!((table.rows.len(), &*table.rows[299].cells[0]), (300, "item299"));
    assert!(table.rows.iter().all(|row| row.passage.place.provenance.hash.len() == 64));
    assert_eq!(pipeline.host.log.take()[2..], ["permit Table", "found 300"]);
}

#[test]
fn another_sources_table_is_permitted_vouched_for_and_recorded() {
    let library = open(&Memory::default());
    let (namesake, blocks) = price_list("w", 5);
    add(&library, namesake, &blocks).unwrap();
    let host = Clerk { wiki: vec![("w", "7".into()), ("w", "8".into())], ..Clerk::default() };
    let pipeline = Pipeline { host, ..over(&library) };
    let mut row = Passage { place: at("w", 0), table: Some(0), ..Passage::default() };
    row.place.provenance.origin = "wiki".into();
    let table = block_on(pipeline.table(&row)).unwrap().unwrap();
    assert_eq!(Vec::from_iter(table.rows.iter().map(|it| &*it.cells[0])), ["7", "8"]);
    assert_eq!(table.rows[1].passage.place.provenance.origin, "wiki");
    assert_eq!(pipeline.host.log.take(), ["permit Table", "found 2"]);

    assert!(
        block_on(pipeline.table(&Passage { table: Some(1), ..row.clone() })).unwrap().is_none()
    );
    row.place.provenance.version = "replaced since".into();
    assert!(block_on(pipeline.table(&row)).unwrap().is_none());
}

#[test]
fn what_another_part_names_wins_only_among_close_matches() {
    let library = library_of(&[
        ("a.txt", &["Water is free."]),
        ("b.txt", &["Water is dear.", "Rent is 900."]),
        ("c.txt", &["The garage is 50."]),
    ]);
    let first = |query: &str| {
        let message = &format!("What is the rent in b.txt, and {query}");
        let search = Search { query, message, is_hop: false, count: 1, reach: Reach::Best };
        block_on(over(&library).retrieve(search)).unwrap().remove(0).place.source
    };
    assert_eq!([first("who pays for water?"), first("what is the garage?")], ["b.txt", "c.txt"]);
}

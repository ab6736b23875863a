//! A store in memory that can be made to fail, and stand-in vectors.

#![allow(dead_code)]

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    ops::Range,
    rc::Rc,
};

use pollster::block_on;
use selfrag_core::{Column, Error, Passage, Result, Values};
use selfrag_library::*;

#[derive(Clone, Default)]
pub struct Memory {
    pub files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    /// How many more changes succeed before the "process" dies.
    pub lifetime: Rc<Cell<Option<usize>>>,
}

impl Memory {
    fn change(&self) -> Result<()> {
        match self.lifetime.get() {
            Some(0) => return Err(Error::Aborted),
            left => self.lifetime.set(left.map(|left| left - 1)),
        }
        Ok(())
    }

    pub fn holds(&self, text: &str) -> bool {
        self.files.borrow().values().any(|file| String::from_utf8_lossy(file).contains(text))
    }
}

impl Store for Memory {
    async fn read(&self, name: &str, range: Option<Range<usize>>) -> Result<Option<Vec<u8>>> {
        let Range { start, end } = range.unwrap_or(0..usize::MAX);
        let part = |file: &Vec<u8>| file[start.min(file.len())..end.min(file.len())].to_vec();
        Ok(self.files.borrow().get(name).map(part))
    }

    async fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.change().map(|()| drop(self.files.borrow_mut().insert(name.into(), bytes.into())))
    }

    async fn remove(&self, name: &str) -> Result<()> {
        self.change().map(|()| drop(self.files.borrow_mut().remove(name)))
    }

    async fn list(&self) -> Result<Vec<String>> {
        Ok(self.files.borrow().keys().cloned().collect())
    }
}

pub fn open(store: &Memory) -> Library<Memory> {
    block_on(Library::open(store.clone(), "test")).unwrap()
}

pub fn document(id: &str) -> Document {
    Document { id: id.into(), source: id.into(), domain: "default".into(), ..Document::default() }
}

pub fn block(kind: Kind, text: &str) -> Block {
    Block { kind, text: text.into(), ..Block::default() }
}

/// Each is a passage of its own.
pub fn rows(texts: &[&str]) -> Vec<Block> {
    texts.iter().map(|text| block(Kind::Row, text)).collect()
}

/// A document of one table, whose rows read "price item7".
pub fn price_list(id: &str, count: usize) -> (Document, Vec<Block>) {
    let column = Column { name: "price".into(), values: Values::Text, unit: None };
    let tables = vec![Table { name: "Prices".into(), columns: vec![column] }];
    let row = |number| Block {
        row: Some(Row { table: 0, cells: vec![format!("item{number}")] }),
        ..block(Kind::Row, &format!("price item{number}"))
    };
    (Document { tables, ..document(id) }, (0..count).map(row).collect())
}

pub fn random_vector(seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let vector: Vec<f32> = (0..16).map(|_| random.f32() - 0.5).collect();
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
    vector.iter().map(|x| x / length).collect()
}

/// Every passage gets the same vector, so that keywords alone decide.
pub fn add(library: &Library<Memory>, document: Document, blocks: &[Block]) -> Result<()> {
    let staged = library.stage(document, blocks)?;
    block_on(library.commit(&staged, &random_vector(0).repeat(staged.texts()?.len()))).map(drop)
}

pub fn query<'a>(text: &'a str, filter: &'a Filter) -> Query<'a> {
    Query {
        text,
        message: text,
        is_hop: false,
        vector: None,
        count: 5,
        filter,
        keyword_weight: 0.3,
        is_exact: false,
    }
}

pub fn search(library: &Library<Memory>, text: &str) -> Vec<Passage> {
    block_on(library.search(&query(text, &Filter::default()))).unwrap()
}

/// Every passage, in the order of its document's id and then of its place there.
pub fn everything(library: &Library<Memory>) -> Result<Vec<Passage>> {
    let (vector, filter) = (random_vector(0), Filter::default());
    let all = Query { vector: Some(&vector), count: 1000, ..query("", &filter) };
    let mut passages = block_on(library.search(&all))?;
    passages.sort_by_key(|passage| (passage.place.document.clone(), passage.place.start));
    Ok(passages)
}

//! The library at one moment, and the manifest that stores it.

use std::rc::Rc;

use selfrag_core::Result;
use serde::{Deserialize, Serialize};

use crate::{
    Store, frame,
    graph::Graph,
    segment::{Record, Segment},
    store::{File, MANIFEST},
};

/// Leaves room to count on, so that a number is never given twice.
const LAST_CLOCK: u32 = u32::MAX / 2;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// Grows with every change, and numbers the files.
    pub clock: u32,
    segments: Vec<Listed>,
}

#[derive(Serialize, Deserialize)]
struct Listed {
    number: u32,
    has_graph: bool,
    deleted: Vec<u32>,
}

/// A segment as the library holds it.
#[derive(Clone)]
pub(crate) struct Part {
    pub number: u32,
    pub segment: Rc<Segment>,
    pub graph: Option<Rc<Graph>>,
    /// Indices of its records, in order.
    pub deleted: Vec<u32>,
}

impl Part {
    pub fn new(number: u32, segment: impl Into<Rc<Segment>>) -> Self {
        Self { number, segment: segment.into(), graph: None, deleted: Vec::new() }
    }

    /// The records that are not deleted, with their indices.
    pub fn live(&self) -> impl Iterator<Item = (usize, &Record)> {
        let records = self.segment.records.iter().enumerate();
        records.filter(|&(index, _)| self.deleted.binary_search(&(index as u32)).is_err())
    }

    fn newest_file(&self) -> u32 {
        self.segment.records.iter().map(|record| record.file).fold(self.number, u32::max)
    }

    /// Its own files, which leaves out its documents' text.
    pub fn files(&self) -> impl Iterator<Item = String> {
        let graph = self.graph.as_ref().map(|_| File::Graph.name(self.number));
        [File::Index.name(self.number)].into_iter().chain(graph)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Snapshot {
    pub clock: u32,
    pub parts: Vec<Part>,
}

impl Manifest {
    pub async fn read(store: &impl Store) -> Result<Option<Self>> {
        // OPFS shows a new file as empty until its first write is closed.
        let bytes = store.read(MANIFEST, None).await?.filter(|bytes| !bytes.is_empty());
        bytes.map(|bytes| frame::open(MANIFEST, &bytes)).transpose()
    }
}

impl Snapshot {
    /// What `manifest` lists, reading only what `self` does not hold.
    pub async fn updated(&self, store: &impl Store, manifest: &Manifest) -> Result<Self> {
        let read = async |name: &str| {
            store.read(name, None).await?.ok_or_else(|| frame::damaged(name, "is missing"))
        };
        let mut parts: Vec<Part> = Vec::new();
        for &Listed { number, has_graph, ref deleted } in &manifest.segments {
            let (index, graph) = (File::Index.name(number), File::Graph.name(number));
            let mut part = match self.parts.iter().find(|part| part.number == number) {
                Some(held) => held.clone(),
                None => Part::new(number, Segment::open(&index, &read(&index).await?)?),
            };
            if has_graph && part.graph.is_none() {
                let opened = Graph::open(&graph, &read(&graph).await?, part.segment.len())?;
                part.graph = Some(opened.into());
            }
            let is_sound = deleted.is_sorted_by(|a, b| a < b)
                && deleted.last().is_none_or(|&last| (last as usize) < part.segment.records.len())
                && parts.iter().all(|other| other.number != number)
                && part.newest_file() <= manifest.clock;
            if !is_sound {
                return Err(frame::damaged(MANIFEST, "contradicts itself"));
            }
            parts.push(Part { deleted: deleted.clone(), ..part });
        }
        if manifest.clock > LAST_CLOCK {
            return Err(frame::damaged(MANIFEST, "has run out of numbers for its files"));
        }
        Ok(Self { clock: manifest.clock, parts })
    }

    pub fn manifest(&self) -> Vec<u8> {
        let listed = |part: &Part| Listed {
            number: part.number,
            has_graph: part.graph.is_some(),
            deleted: part.deleted.clone(),
        };
        frame::seal(&Manifest {
            clock: self.clock,
            segments: self.parts.iter().map(listed).collect(),
        })
    }

    /// The indices of a live document's part and record.
    pub fn find(&self, id: &str) -> Option<(usize, usize)> {
        self.parts.iter().enumerate().find_map(|(index, part)| {
            let record = part.segment.find(id).filter(|it| part.deleted.binary_search(it).is_err());
            record.map(|record| (index, record as usize))
        })
    }

    pub fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }
}

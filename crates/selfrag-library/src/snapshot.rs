//! The library at one moment, and the manifest that stores it.

use std::rc::Rc;

use selfrag_core::Result;
use serde::{Deserialize, Serialize};

use crate::{
    Filter, Store, format_1, frame,
    graph::Graph,
    segment::{Record, Segment},
    store::{File, MANIFEST, read_whole},
    view::View,
};

/// Leaves room to count on, so that a number is never given twice.
const LAST_CLOCK: u32 = u32::MAX / 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// Grows with every change, and numbers the files.
    pub clock: u32,
    pub segments: Vec<Listed>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Listed {
    pub number: u32,
    pub has_graph: bool,
    pub deleted: Vec<u32>,
    /// A library that is erased and begun anew, or put back from a copy, uses its numbers again.
    pub checksum: Option<u32>,
}

/// A segment as the library holds it.
#[derive(Clone)]
pub(crate) struct Part {
    pub number: u32,
    /// Of its file, once that is written.
    pub checksum: u32,
    pub segment: Rc<Segment>,
    pub graph: Option<Rc<Graph>>,
    /// Indices of its records, in order.
    pub deleted: Vec<u32>,
}

impl Part {
    pub fn new(number: u32, segment: impl Into<Rc<Segment>>) -> Self {
        Self { number, checksum: 0, segment: segment.into(), graph: None, deleted: Vec::new() }
    }

    async fn read(store: &impl Store, Listed { number, checksum, .. }: &Listed) -> Result<Self> {
        let name = File::Index.name(*number);
        let bytes = read_whole(store, &name).await?;
        let segment = Segment::open(&name, &bytes)?;
        if checksum.is_some_and(|listed| listed != frame::checksum(&bytes)) {
            return Err(frame::damaged(&name, "belongs to another library"));
        }
        Ok(Self { checksum: frame::checksum(&bytes), ..Self::new(*number, segment) })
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
    /// As it is stored. A library that was never changed has none.
    pub manifest: Vec<u8>,
}

impl Snapshot {
    /// What `manifest` lists, reading only what `self` does not hold.
    pub async fn updated(&self, store: &impl Store, manifest: &[u8]) -> Result<Self> {
        if manifest.is_empty() {
            // The first change writes a manifest before any other file.
            let has_files = store.list().await?.iter().any(|name| File::is_ours(name));
            return if has_files {
                Err(frame::damaged(MANIFEST, "is missing"))
            } else {
                Ok(Self::default())
            };
        }
        let Manifest { clock, segments } =
            frame::open_either::<_, format_1::Manifest>(MANIFEST, manifest)?;
        let mut parts: Vec<Part> = Vec::new();
        for listed @ &Listed { number, has_graph, ref deleted, checksum } in &segments {
            let is_listed = |part: &&Part| part.number == number && Some(part.checksum) == checksum;
            let mut part = match self.parts.iter().find(is_listed) {
                Some(held) => held.clone(),
                None => Part::read(store, listed).await?,
            };
            part.graph = part.graph.filter(|_| has_graph);
            if has_graph && part.graph.is_none() {
                let name = File::Graph.name(number);
                let graph =
                    Graph::open(&name, &read_whole(store, &name).await?, part.segment.len())?;
                part.graph = Some(graph.into());
            }
            let is_sound = deleted.is_sorted_by(|a, b| a < b)
                && deleted.last().is_none_or(|&last| (last as usize) < part.segment.records.len())
                && parts.iter().all(|other| other.number != number)
                && part.newest_file() <= clock;
            if !is_sound {
                return Err(frame::damaged(MANIFEST, "contradicts itself"));
            }
            parts.push(Part { deleted: deleted.clone(), ..part });
        }
        if clock > LAST_CLOCK {
            return Err(frame::damaged(MANIFEST, "has run out of numbers for its files"));
        }
        Ok(Self { clock, parts, manifest: manifest.into() })
    }

    /// Makes its manifest, as that of a new moment.
    pub fn seal(&mut self) {
        let listed = |part: &Part| Listed {
            number: part.number,
            has_graph: part.graph.is_some(),
            deleted: part.deleted.clone(),
            checksum: Some(part.checksum),
        };
        let segments = self.parts.iter().map(listed).collect();
        self.manifest = frame::seal(&Manifest { clock: self.tick(), segments });
    }

    pub fn views(&self, filter: &Filter) -> Vec<View<'_>> {
        self.parts.iter().map(|part| View::new(part, filter)).collect()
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

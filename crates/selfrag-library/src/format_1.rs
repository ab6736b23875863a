//! What format 1 stored, and how it is read today. Such a segment answers as it is, until
//! [`Library::upgrade`](crate::Library::upgrade) gives it the terms and keys that it lacks.

use std::sync::Arc;

use serde::Deserialize;

use crate::{
    Document,
    passages::{Body, Stored},
    postings::Postings,
    segment::{self, Record},
    snapshot::{self, Listed},
    vectors::Vectors,
};

#[derive(Deserialize)]
pub(crate) struct Manifest {
    clock: u32,
    segments: Vec<(u32, bool, Vec<u32>)>,
}

#[derive(Deserialize)]
pub(crate) struct Segment {
    embedder: String,
    records: Vec<(Described, u32, u32)>,
    frame_ends: Vec<u32>,
    lengths: Vec<u16>,
    postings: Postings,
    vectors: Arc<Vectors>,
}

type Described = (String, String, String, String, String, Vec<String>, String);

impl From<Manifest> for snapshot::Manifest {
    fn from(Manifest { clock, segments }: Manifest) -> Self {
        let listed =
            |(number, has_graph, deleted)| Listed { number, has_graph, deleted, checksum: None };
        Self { clock, segments: segments.into_iter().map(listed).collect() }
    }
}

impl From<Segment> for segment::Segment {
    fn from(
        Segment { embedder, records, frame_ends, lengths, postings, vectors }: Segment,
    ) -> Self {
        let record = |((id, source, title, domain, metadata, labels, hash), file, end)| {
            let rest = Document { importer: 1, ..Document::default() };
            let document = Document { id, source, title, domain, metadata, labels, hash, ..rest };
            Record { document, file, end }
        };
        let records = records.into_iter().map(record).collect();
        let rest = Self { analysis: 1, keys: vec![0; lengths.len()], ..Self::default() };
        Self { embedder, records, frame_ends, lengths, postings, vectors, ..rest }
    }
}

impl From<Body> for Stored {
    fn from(body: Body) -> Self {
        Self { body, ..Self::default() }
    }
}

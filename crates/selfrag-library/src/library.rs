use std::{
    cell::RefCell,
    collections::BTreeSet,
    rc::{Rc, Weak},
};

use selfrag_core::{Passage, Result};

use crate::{
    Document, Store,
    changes::Unembedded,
    frame,
    passages::Stored,
    segment::Segment,
    snapshot::{Manifest, Snapshot},
    store::{File, MANIFEST},
};

/// Documents in a [`Store`].
///
/// Any number of libraries may read one store at once. The caller lets one change it at a time.
pub struct Library<S> {
    pub(crate) store: S,
    /// Vectors from any other embedder are never compared with a query's.
    pub(crate) embedder: String,
    pub(crate) snapshot: RefCell<Rc<Snapshot>>,
    pub(crate) staged: RefCell<Vec<Weak<Unembedded>>>,
}

impl<S: Store> Library<S> {
    /// Opens what `store` holds, which may be nothing yet.
    pub async fn open(store: S, embedder: &str) -> Result<Self> {
        let (snapshot, staged) = Default::default();
        let library = Self { store, embedder: embedder.into(), snapshot, staged };
        if library.refresh().await?.clock == 0 {
            // The first change writes a manifest before any other file.
            let has_files = library.store.list().await?.iter().any(|name| File::is_ours(name));
            if has_files && library.refresh().await?.clock == 0 {
                return Err(frame::damaged(MANIFEST, "is missing"));
            }
        }
        Ok(library)
    }

    /// Takes up what other libraries have changed in the store.
    pub(crate) async fn refresh(&self) -> Result<Rc<Snapshot>> {
        let mut failure = None;
        loop {
            let held = Rc::clone(&self.snapshot.borrow());
            let manifest = match Manifest::read(&self.store).await? {
                Some(manifest) if manifest.clock > held.clock => manifest,
                None if held.clock > 0 => return Err(frame::damaged(MANIFEST, "is missing")),
                _ => return Ok(held),
            };
            // A writer may have merged a file away meanwhile, but then the manifest is new too.
            if let Some((_, error)) = failure.filter(|&(clock, _)| clock == manifest.clock) {
                return Err(error);
            }
            match held.updated(&self.store, &manifest).await {
                Ok(snapshot) => return Ok(self.install(snapshot)),
                Err(error) => failure = Some((manifest.clock, error)),
            }
        }
    }

    pub(crate) fn install(&self, snapshot: Snapshot) -> Rc<Snapshot> {
        let mut held = self.snapshot.borrow_mut();
        if snapshot.clock > held.clock {
            *held = snapshot.into();
        }
        Rc::clone(&held)
    }

    /// Every document, with its number of passages.
    pub async fn documents(&self) -> Result<Vec<(Document, usize)>> {
        let snapshot = self.refresh().await?;
        let live = snapshot.parts.iter().flat_map(|part| part.live().map(move |it| (part, it)));
        let listed = live.map(|(part, (index, record))| {
            (record.document.clone(), part.segment.passages_of(index).len())
        });
        Ok(listed.collect())
    }

    /// The domains of its documents, those that are still being added among them, in order.
    pub async fn domains(&self) -> Result<Vec<String>> {
        let snapshot = self.refresh().await?;
        let staged: Vec<_> = self.staged.borrow().iter().filter_map(Weak::upgrade).collect();
        let stored = snapshot.parts.iter().flat_map(|part| part.live().map(|(_, record)| record));
        let records = stored.chain(staged.iter().flat_map(|it| &it.segment.records));
        let domains: BTreeSet<_> = records.map(|record| &record.document.domain).collect();
        Ok(domains.into_iter().cloned().collect())
    }

    /// One document, with its number of passages.
    pub async fn document(&self, id: &str) -> Result<Option<(Document, usize)>> {
        let snapshot = self.refresh().await?;
        Ok(snapshot.find(id).map(|(part, record)| {
            let segment = &snapshot.parts[part].segment;
            (segment.records[record].document.clone(), segment.passages_of(record).len())
        }))
    }

    /// The ids of the documents whose vectors another embedder made.
    pub async fn outdated(&self) -> Result<Vec<String>> {
        let snapshot = self.refresh().await?;
        let parts = snapshot.parts.iter().filter(|part| part.segment.embedder != self.embedder);
        Ok(parts.flat_map(|part| part.live().map(|(_, it)| it.document.id.clone())).collect())
    }

    /// The files that make up the library now.
    pub async fn files(&self) -> Result<Vec<String>> {
        let snapshot = self.refresh().await?;
        let mut files = Vec::from_iter((snapshot.clock > 0).then(|| MANIFEST.to_owned()));
        for part in &snapshot.parts {
            files.extend(part.files().chain(part.live().map(|(_, it)| File::Text.name(it.file))));
        }
        Ok(files)
    }

    pub(crate) async fn read_stored(&self, segment: &Segment, passage: usize) -> Result<Stored> {
        let (record, range) = segment.locate(passage);
        let name = File::Text.name(record.file);
        let bytes = self.store.read(&name, Some(range)).await?;
        frame::open(&name, &bytes.ok_or_else(|| frame::damaged(&name, "is missing"))?)
    }

    pub(crate) async fn read_passage(&self, segment: &Segment, passage: usize) -> Result<Passage> {
        let stored = self.read_stored(segment, passage).await?;
        Ok(stored.passage(&segment.locate(passage).0.document))
    }
}

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use selfrag_core::{Error, Order, Passage, Result};

use crate::{
    Document, Store,
    embedding::Embeddings,
    frame,
    passages::Stored,
    segment::Segment,
    snapshot::Snapshot,
    staged::Unstored,
    store::{File, MANIFEST},
};

/// Documents in a [`Store`].
///
/// Any number of libraries may read one store at once. The caller lets one change it at a time.
pub struct Library<S> {
    pub(crate) store: S,
    pub(crate) embeddings: RefCell<Embeddings>,
    snapshot: RefCell<Rc<Snapshot>>,
    pub(crate) staged: RefCell<Vec<Weak<Unstored>>>,
}

impl<S: Store> Library<S> {
    /// Opens what `store` holds, which may be nothing yet. Vectors from any other embedder are
    /// never compared with a query's.
    pub async fn open(store: S, embedder: &str) -> Result<Self> {
        let (snapshot, staged) = Default::default();
        let library = Self { store, embeddings: Embeddings::by(embedder).into(), snapshot, staged };
        library.load(library.read_manifest().await?).await?;
        Ok(library)
    }

    /// Takes up what others have done to the store, even if they erased it and began anew.
    pub(crate) async fn refresh(&self) -> Result<Rc<Snapshot>> {
        let manifest = self.read_manifest().await?;
        let held = Rc::clone(&self.snapshot.borrow());
        if manifest == held.manifest { Ok(held) } else { self.load(manifest).await }
    }

    async fn load(&self, mut manifest: Vec<u8>) -> Result<Rc<Snapshot>> {
        loop {
            let held = Rc::clone(&self.snapshot.borrow());
            let failure: Error = match held.updated(&self.store, &manifest).await {
                Ok(snapshot) => return Ok(self.install(snapshot)),
                Err(error) => error,
            };
            // A writer may have merged a file away meanwhile, but then the manifest is new too.
            if std::mem::replace(&mut manifest, self.read_manifest().await?) == manifest {
                return Err(failure);
            }
        }
    }

    async fn read_manifest(&self) -> Result<Vec<u8>> {
        Ok(self.store.read(MANIFEST, None).await?.unwrap_or_default())
    }

    pub(crate) fn install(&self, snapshot: Snapshot) -> Rc<Snapshot> {
        let snapshot = Rc::new(snapshot);
        self.snapshot.replace(Rc::clone(&snapshot));
        snapshot
    }

    /// Runs `read` again if it fails because a document was removed under it.
    pub(crate) async fn steadily<T>(
        &self,
        read: impl AsyncFn(&Snapshot) -> Result<T>,
    ) -> Result<T> {
        loop {
            let snapshot = self.refresh().await?;
            let result = read(&snapshot).await;
            if result.is_ok() || self.refresh().await?.manifest == snapshot.manifest {
                return result;
            }
        }
    }

    /// Every document, with its number of passages.
    pub async fn documents(&self) -> Result<Vec<(Document, usize)>> {
        self.documents_where(|_| true).await
    }

    /// The documents whose file is called `name`, in whatever folder.
    pub async fn namesakes(&self, name: &str) -> Result<Vec<(Document, usize)>> {
        let is_folder = |start: &str| start.is_empty() || start.ends_with('/');
        self.documents_where(|it| it.source.strip_suffix(name).is_some_and(is_folder)).await
    }

    async fn documents_where(
        &self,
        is_wanted: impl Fn(&Document) -> bool,
    ) -> Result<Vec<(Document, usize)>> {
        let mut listed = Vec::new();
        for part in &self.refresh().await?.parts {
            for (index, record) in part.live().filter(|(_, record)| is_wanted(&record.document)) {
                listed.push((record.document.clone(), part.segment.passages_of(index).len()));
            }
        }
        Ok(listed)
    }

    /// The domains of its documents, those that are still being added among them, in order.
    pub async fn domains(&self) -> Result<Vec<String>> {
        let snapshot = self.refresh().await?;
        let staged: Vec<_> = self.staged.borrow().iter().filter_map(Weak::upgrade).collect();
        let stored = snapshot.parts.iter().flat_map(|part| part.live().map(|(_, record)| record));
        let records = stored.chain(staged.iter().flat_map(|it| &it.segment.records));
        let mut domains: Vec<_> = records.map(|record| &record.document.domain).collect();
        // Neighbours mostly share one, which leaves few to sort.
        domains.dedup();
        domains.order_by(Ord::cmp);
        domains.dedup();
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

    /// The files that make up the library now.
    pub async fn files(&self) -> Result<Vec<String>> {
        let snapshot = self.refresh().await?;
        let mut files = Vec::from_iter((snapshot.clock > 0).then(|| MANIFEST.to_owned()));
        for part in &snapshot.parts {
            files.extend(part.files().chain(part.live().map(|(_, it)| File::Text.name(it.file))));
        }
        Ok(files)
    }

    /// A passage of `segment`, which is that of `staged` if there is one.
    pub(crate) async fn read_either(
        &self,
        staged: Option<&Rc<Unstored>>,
        segment: &Segment,
        passage: usize,
    ) -> Result<Passage> {
        match staged {
            Some(document) => document.passage(passage),
            None => self.read_passage(segment, passage).await,
        }
    }

    pub(crate) async fn read_passage(&self, segment: &Segment, passage: usize) -> Result<Passage> {
        let (record, range) = segment.locate(passage);
        let name = File::Text.name(record.file);
        let bytes = self.store.read(&name, Some(range)).await?;
        let stored =
            Stored::open(&name, &bytes.ok_or_else(|| frame::damaged(&name, "is missing"))?)?;
        Ok(stored.passage(&record.document))
    }
}

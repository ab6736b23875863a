//! A document on its way into the library.

use std::{
    rc::{Rc, Weak},
    sync::Arc,
};

use selfrag_core::{Error, Result};

use crate::{
    Block, Document, Library, Store, frame,
    indexer::Indexer,
    passages::{self, Stored},
    segment::Segment,
    snapshot::{Part, Snapshot},
    vectors::{Vector, Vectors},
};

pub(crate) struct Unstored {
    pub segment: Rc<Segment>,
    /// Its text file.
    pub file: Vec<u8>,
}

/// A document that is cut and indexed. Until this is dropped it can be found by keyword.
pub struct Staged {
    pub(crate) document: Rc<Unstored>,
    /// What the library already had for its passages.
    reused: Vectors,
}

impl Unstored {
    pub fn passage(&self, index: usize) -> Result<selfrag_core::Passage> {
        let (record, range) = self.segment.locate(index);
        Ok(Stored::open(&record.document.source, &self.file[range])?.passage(&record.document))
    }
}

impl Staged {
    /// How many passages it has.
    pub fn passages(&self) -> usize {
        self.reused.len()
    }

    /// What to embed for each passage that is yet to get a vector.
    pub fn texts(&self) -> Result<Vec<String>> {
        self.lacking().map(|index| Ok(self.document.passage(index)?.captioned())).collect()
    }

    fn lacking(&self) -> impl Iterator<Item = usize> {
        (0..self.passages()).filter(|&index| self.lacks(index))
    }

    fn lacks(&self, index: usize) -> bool {
        !self.reused.has(index) && !self.document.segment.is_keyword_only(index)
    }

    /// Its vectors, given those of [`Self::texts`] end to end, or none of them.
    pub(crate) fn vectors(&self, floats: &[f32]) -> Result<Arc<Vectors>> {
        let lacking = self.lacking().count();
        if !floats.len().is_multiple_of(lacking) {
            return Err(Error::InvalidInput("Each passage needs one vector.".into()));
        }
        let new = Vectors::new(floats, floats.len() / lacking.max(1));
        let mut new = (0..new.len()).map(|index| new.get(index));
        let all = (0..self.passages())
            .map(|index| if self.lacks(index) { new.next() } else { self.reused.find(index) });
        Ok(Vectors::gather(&all.collect::<Vec<_>>()).into())
    }
}

impl<S: Store> Library<S> {
    /// Cuts a document into passages.
    pub fn stage(&self, document: Document, blocks: &[Block]) -> Result<Staged> {
        let passages = passages::cut(&document.title, blocks);
        if passages.is_empty() {
            let source = document.source;
            return Err(Error::InvalidInput(format!("{source} holds no text. Add one that does.")));
        }
        let (mut file, mut frame_ends) = (Vec::new(), Vec::new());
        for stored in &passages {
            file.extend(frame::seal(stored));
            frame_ends.push(file.len() as u32);
        }
        let (mut indexer, reused) = (Indexer::default(), Vectors::none(passages.len()));
        indexer.add_stored(&document, 0, passages);
        let document = Rc::new(Unstored { segment: indexer.finish(frame_ends).into(), file });
        let mut staged = self.staged.borrow_mut();
        staged.retain(|other| other.strong_count() > 0);
        staged.push(Rc::downgrade(&document));
        Ok(Staged { document, reused })
    }

    /// Gives `staged` the vectors that the library has for the same text, or for the same file
    /// under another name.
    pub async fn reuse_vectors(&self, staged: &mut Staged) -> Result<()> {
        let (snapshot, new) = (self.refresh().await?, &staged.document.segment);
        let embeddings = self.embeddings.borrow();
        let usable =
            || snapshot.parts.iter().filter(|part| part.segment.embedder == embeddings.embedder);
        let by_key = |&key| usable().find_map(|part| part.segment.vector_by_key(key));
        let mut vectors: Vec<Option<Vector>> = new.keys.iter().map(by_key).collect();

        // Where a file states no title, its name is embedded with each passage. The old name will do.
        let document = &new.records[0].document;
        let is_same = |it: &Document| it.hash == document.hash && it.importer == document.importer;
        let held = usable().find_map(|part| {
            let (index, _) = part.live().find(|(_, record)| is_same(&record.document))?;
            Some((&*part.segment.vectors, part.segment.passages_of(index)))
        });
        let same =
            held.or_else(|| embeddings.of_removed(&document.edition()).map(|it| (it, 0..it.len())));
        if let Some((old, passages)) =
            same.filter(|it| it.1.len() == new.len() && !document.hash.is_empty())
        {
            for (index, passage) in passages.enumerate().filter(|it| !new.is_keyword_only(it.0)) {
                vectors[index] = vectors[index].or(old.find(passage));
            }
        }
        staged.reused = Vectors::gather(&vectors);
        Ok(())
    }

    /// `snapshot` with the staged documents as its first parts, and those documents. A stored
    /// document answers until its replacement is whole.
    pub(crate) fn with_staged(&self, snapshot: &Snapshot) -> (Snapshot, Vec<Rc<Unstored>>) {
        let is_new =
            |it: &Rc<Unstored>| snapshot.find(&it.segment.records[0].document.id).is_none();
        let staged: Vec<_> =
            self.staged.borrow().iter().filter_map(Weak::upgrade).filter(is_new).collect();
        let unstored = staged.iter().map(|it| Part::new(0, Rc::clone(&it.segment)));
        let parts = unstored.chain(snapshot.parts.iter().cloned()).collect();
        (Snapshot { parts, ..Snapshot::default() }, staged)
    }
}

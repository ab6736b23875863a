//! Every change writes new files, then the manifest, and only then deletes: a crash at any point
//! leaves the library as it was or as it should be.

use std::{collections::HashSet, rc::Rc};

use selfrag_core::{Error, Result};

use crate::{
    Block, Document, Library, Store, frame,
    graph::Graph,
    passages::{self, Stored},
    segment::Segment,
    snapshot::{Part, Snapshot},
    store::{File, MANIFEST},
    vectors::Vectors,
};

/// So many segments of one size tier become one of the next.
const FAN_IN: usize = 8;
/// Below this many passages a scan is as quick as a graph, and exact.
const SEALED_PASSAGES: usize = 2048;

pub(crate) struct Unembedded {
    pub segment: Rc<Segment>,
    pub passages: Vec<Stored>,
}

/// A document that waits for its vectors. Until this is dropped it can be found by keyword.
pub struct Staged {
    document: Rc<Unembedded>,
    texts: Vec<String>,
    file: Vec<u8>,
}

impl Staged {
    /// What to embed for each passage.
    pub fn texts(&self) -> &[String] {
        &self.texts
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
        Ok(self.stage_passages(document, passages))
    }

    /// Stages a stored document again, for new vectors.
    pub async fn restage(&self, id: &str) -> Result<Option<Staged>> {
        let snapshot = self.refresh().await?;
        let Some((part, record)) = snapshot.find(id) else { return Ok(None) };
        let (segment, mut passages) = (&snapshot.parts[part].segment, Vec::new());
        for passage in segment.passages_of(record) {
            passages.push(self.read_stored(segment, passage).await?);
        }
        Ok(Some(self.stage_passages(segment.records[record].document.clone(), passages)))
    }

    fn stage_passages(&self, document: Document, passages: Vec<Stored>) -> Staged {
        let (mut texts, mut file, mut frame_ends) = (Vec::new(), Vec::new(), Vec::new());
        for stored in &passages {
            file.extend(frame::seal(stored));
            frame_ends.push(file.len() as u32);
            let passage = stored.clone().passage(&document);
            texts.push(passage.captioned());
        }
        let segment = Segment::of(document, &texts, frame_ends).into();
        let document = Rc::new(Unembedded { segment, passages });
        let mut staged = self.staged.borrow_mut();
        staged.retain(|other| other.strong_count() > 0);
        staged.push(Rc::downgrade(&document));
        Staged { document, texts, file }
    }

    /// Stores a staged document, in the place of any with its id. `vectors` are end to end.
    pub async fn commit(&self, staged: &Staged, vectors: &[f32]) -> Result<()> {
        let Staged { document, texts, file } = staged;
        if vectors.is_empty() || !vectors.len().is_multiple_of(texts.len()) {
            return Err(Error::InvalidInput("Each passage needs one vector.".into()));
        }
        let mut before = self.refresh().await?;
        if before.clock == 0 {
            before = self.publish(&before, Snapshot::default()).await?;
        }
        let mut next = Snapshot::clone(&before);
        let replaced = delete(&mut next, &document.segment.records[0].document.id);
        let number = next.tick();
        self.store.write(&File::Text.name(number), file).await?;

        let mut segment = Segment::clone(&document.segment);
        segment.records[0].file = number;
        segment.embedder.clone_from(&self.embedder);
        segment.vectors = Vectors::new(vectors, vectors.len() / texts.len()).into();
        next.parts.push(Part::new(number, segment));
        while let Some(due) = due_to_merge(&next.parts) {
            merge(&mut next, &due);
        }
        self.publish(&before, next).await?;
        self.discard(replaced).await;
        Ok(())
    }

    /// Removes a document and its text, and says whether it was there.
    pub async fn remove(&self, id: &str) -> Result<bool> {
        let before = self.refresh().await?;
        let mut next = Snapshot::clone(&before);
        let Some(text) = delete(&mut next, id) else { return Ok(false) };
        self.publish(&before, next).await?;
        self.discard([text]).await;
        Ok(true)
    }

    /// Clears away the names, terms and vectors of removed documents, and what a crash has left.
    pub async fn purge(&self) -> Result<()> {
        let before = self.refresh().await?;
        let mut next = Snapshot::clone(&before);
        for part in before.parts.iter().filter(|part| !part.deleted.is_empty()) {
            merge(&mut next, &[part.number]);
        }
        if next.clock > before.clock {
            self.publish(&before, next).await?;
        }
        let kept: HashSet<String> = self.files().await?.into_iter().collect();
        for name in self.store.list().await? {
            if File::is_ours(&name) && !kept.contains(&name) {
                self.store.remove(&name).await?;
            }
        }
        Ok(())
    }

    /// A sealed segment that has no graph: its number, and what [`build_graph`] needs of it.
    ///
    /// [`build_graph`]: crate::build_graph
    pub async fn graph_job(&self) -> Result<Option<(u32, Vec<u8>)>> {
        let snapshot = self.refresh().await?;
        let mut bare = snapshot.parts.iter().filter(|part| part.graph.is_none());
        let sealed = bare.find(|part| part.segment.len() >= SEALED_PASSAGES);
        Ok(sealed.map(|part| (part.number, frame::seal(&part.segment.vectors))))
    }

    /// Stores a segment's graph, unless the segment is gone.
    pub async fn attach_graph(&self, number: u32, graph: &[u8]) -> Result<()> {
        let before = self.refresh().await?;
        let mut next = Snapshot::clone(&before);
        if let Some(part) = next.parts.iter_mut().find(|part| part.number == number) {
            let name = File::Graph.name(number);
            part.graph = Some(Graph::open(&name, graph, part.segment.len())?.into());
            self.store.write(&name, graph).await?;
            self.publish(&before, next).await?;
        }
        Ok(())
    }

    async fn publish(&self, before: &Snapshot, mut next: Snapshot) -> Result<Rc<Snapshot>> {
        for part in next.parts.iter().filter(|part| part.number > before.clock) {
            self.store.write(&File::Index.name(part.number), &frame::seal(&*part.segment)).await?;
        }
        next.tick();
        self.store.write(MANIFEST, &next.manifest()).await?;
        let next = self.install(next);
        let is_gone = |old: &&Part| next.parts.iter().all(|part| part.number != old.number);
        self.discard(before.parts.iter().filter(is_gone).flat_map(Part::files)).await;
        Ok(next)
    }

    /// The change is already made, so a file that stays is no failure: the next purge takes it.
    async fn discard(&self, files: impl IntoIterator<Item = String>) {
        for name in files {
            self.store.remove(&name).await.ok();
        }
    }
}

/// Gives the name of the deleted document's text file.
fn delete(snapshot: &mut Snapshot, id: &str) -> Option<String> {
    let (index, record) = snapshot.find(id)?;
    let part = &mut snapshot.parts[index];
    let text = File::Text.name(part.segment.records[record].file);
    part.deleted.insert(part.deleted.partition_point(|&it| (it as usize) < record), record as u32);
    if part.deleted.len() == part.segment.records.len() {
        snapshot.parts.remove(index);
    }
    Some(text)
}

fn due_to_merge(parts: &[Part]) -> Option<Vec<u32>> {
    let class =
        |part: &Part| (part.segment.len().max(1).ilog(FAN_IN), part.segment.embedder.clone());
    let last = class(parts.last()?);
    let peers = parts.iter().filter(|part| class(part) == last);
    Some(peers.map(|part| part.number).collect()).filter(|peers: &Vec<u32>| peers.len() >= FAN_IN)
}

fn merge(snapshot: &mut Snapshot, numbers: &[u32]) {
    let old: Vec<Part> = snapshot.parts.extract_if(.., |it| numbers.contains(&it.number)).collect();
    let old: Vec<_> = old.iter().map(|part| (&*part.segment, &part.deleted[..])).collect();
    let number = snapshot.tick();
    snapshot.parts.push(Part::new(number, Segment::merge(&old)));
}

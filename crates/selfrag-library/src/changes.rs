//! Every change writes new files, then the manifest, and only then deletes: a crash at any point
//! leaves the library as it was or as it should be.

use std::{collections::HashSet, rc::Rc};

use selfrag_core::Result;

use crate::{
    Library, Staged, Store, frame,
    graph::Graph,
    indexer::Indexer,
    segment::Segment,
    snapshot::{Part, Snapshot},
    store::{File, MANIFEST, read_whole},
};

/// So many segments of one size tier become one of the next.
const FAN_IN: usize = 8;
/// Below this many passages a scan is as quick as a graph, and exact.
const SEALED_PASSAGES: usize = 2048;

impl<S: Store> Library<S> {
    /// Stores a staged document, in the place of any with its id, and says whether there was one.
    /// `vectors` are those of its texts, end to end. With none, its passages wait for theirs.
    pub async fn commit(&self, staged: &Staged, vectors: &[f32]) -> Result<bool> {
        let (vectors, embedder) =
            (staged.vectors(vectors)?, self.embeddings.borrow().embedder.clone());
        let mut segment = Segment { vectors, embedder, ..Segment::clone(&staged.document.segment) };
        let before = self.begin().await?;
        let mut next = Snapshot::clone(&before);
        let replaced = delete(&mut next, &segment.records[0].document.id);
        let number = next.tick();
        self.store.write(&File::Text.name(number), &staged.document.file).await?;
        segment.records[0].file = number;
        next.parts.push(Part::new(number, segment));
        while let Some(due) = due_to_merge(&next.parts) {
            merge(&mut next, &due);
        }
        self.publish(&before, next).await?;
        self.discard(replaced.clone()).await;
        Ok(replaced.is_some())
    }

    /// Adds every document of `other`, in the place of any with its id. Each passage is checked
    /// on the way, and damage leaves this library as it was.
    pub async fn import(&self, other: &Library<impl Store>) -> Result<()> {
        let (theirs, before) = (other.refresh().await?, self.begin().await?);
        let (mut next, mut replaced) = (Snapshot::clone(&before), Vec::new());
        for part in &theirs.parts {
            let mut segment = Segment::clone(&part.segment);
            for (index, record) in part.live() {
                replaced.extend(delete(&mut next, &record.document.id));
                let (text, _) = part.segment.read_text(&other.store, index).await?;
                segment.records[index].file = next.tick();
                self.store.write(&File::Text.name(next.clock), &text).await?;
            }
            let number = next.tick();
            if !part.deleted.is_empty() {
                next.parts.push(Part::new(number, Segment::merge(&[(&segment, &part.deleted)])));
                continue;
            }
            if part.graph.is_some() {
                let graph = read_whole(&other.store, &File::Graph.name(part.number)).await?;
                self.store.write(&File::Graph.name(number), &graph).await?;
            }
            next.parts.push(Part { graph: part.graph.clone(), ..Part::new(number, segment) });
        }
        self.publish(&before, next).await?;
        self.discard(replaced).await;
        Ok(())
    }

    /// Whether [`Self::upgrade`] has work to do.
    pub async fn is_old(&self) -> Result<bool> {
        Ok(self.refresh().await?.parts.iter().any(|part| !part.segment.is_current()))
    }

    /// Indexes again, from their stored text, the segments whose terms an older release made.
    /// Their vectors and graphs stay. It awaits `pause` between documents.
    pub async fn upgrade(&self, pause: impl AsyncFn() -> Result<()>) -> Result<()> {
        loop {
            let before = self.refresh().await?;
            let Some(at) = before.parts.iter().position(|it| !it.segment.is_current()) else {
                return Ok(());
            };
            let (part, mut indexer) = (&before.parts[at], Indexer::default());
            for (index, record) in part.live() {
                pause().await?;
                let (_, stored) = part.segment.read_text(&self.store, index).await?;
                indexer.add_stored(&record.document, record.file, stored);
            }
            let Segment { embedder, vectors, frame_ends, .. } =
                Segment::merge(&[(&part.segment, &part.deleted)]);
            let mut next = Snapshot::clone(&before);
            let mut new =
                Part::new(next.tick(), Segment { embedder, vectors, ..indexer.finish(frame_ends) });
            if part.graph.is_some() && part.deleted.is_empty() {
                let graph = read_whole(&self.store, &File::Graph.name(part.number)).await?;
                self.store.write(&File::Graph.name(new.number), &graph).await?;
                new.graph.clone_from(&part.graph);
            }
            next.parts[at] = new;
            self.publish(&before, next).await?;
        }
    }

    /// Removes a document and its text, and says whether it was there.
    pub async fn remove(&self, id: &str) -> Result<bool> {
        let before = self.refresh().await?;
        let mut next = Snapshot::clone(&before);
        let Some((part, record)) = before.find(id) else { return Ok(false) };
        let text = delete(&mut next, id);
        self.publish(&before, next).await?;
        self.embeddings.borrow_mut().note_removal(&before.parts[part].segment, record);
        self.discard(text).await;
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

    /// A sealed segment that has no graph: its checksum, and what [`build_graph`] needs of it.
    ///
    /// [`build_graph`]: crate::build_graph
    pub async fn graph_job(&self) -> Result<Option<(u32, Vec<u8>)>> {
        let snapshot = self.refresh().await?;
        let mut bare = snapshot.parts.iter().filter(|part| part.graph.is_none());
        let is_whole = |it: &Segment| it.is_embedded_by(&self.embeddings.borrow().embedder);
        let is_large = |it: &Segment| it.vectors.held().count() >= SEALED_PASSAGES;
        let sealed = bare.find(|it| is_large(&it.segment) && is_whole(&it.segment));
        Ok(sealed.map(|part| (part.checksum, frame::seal(&part.segment.vectors))))
    }

    /// Stores a segment's graph, unless the segment is gone.
    pub async fn attach_graph(&self, checksum: u32, graph: &[u8]) -> Result<()> {
        let before = self.refresh().await?;
        let mut next = Snapshot::clone(&before);
        if let Some(part) =
            next.parts.iter_mut().find(|it| it.checksum == checksum && it.graph.is_none())
        {
            let name = File::Graph.name(part.number);
            part.graph = Some(Graph::open(&name, graph, part.segment.len())?.into());
            self.store.write(&name, graph).await?;
            self.publish(&before, next).await?;
        }
        Ok(())
    }

    /// Files with no manifest would be taken for a damaged library, so that comes first.
    async fn begin(&self) -> Result<Rc<Snapshot>> {
        let before = self.refresh().await?;
        if before.clock > 0 { Ok(before) } else { self.publish(&before, Snapshot::default()).await }
    }

    pub(crate) async fn publish(
        &self,
        before: &Snapshot,
        mut next: Snapshot,
    ) -> Result<Rc<Snapshot>> {
        for part in next.parts.iter_mut().filter(|part| part.number > before.clock) {
            let file = frame::seal(&*part.segment);
            self.store.write(&File::Index.name(part.number), &file).await?;
            part.checksum = frame::checksum(&file);
        }
        next.seal();
        self.store.write(MANIFEST, &next.manifest).await?;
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
    let class = |Part { segment, .. }: &Part| {
        (segment.len().max(1).ilog(FAN_IN), segment.analysis, segment.embedder.clone())
    };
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

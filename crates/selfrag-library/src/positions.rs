//! Passages that are picked by where they stand, and not by what they say. A document that the
//! filter does not admit is as if it were not there.

use std::rc::Rc;

use selfrag_core::{Documents, Order, Passage, Result, Row, Table};

use crate::{
    Document, Filter, Library, Store, passages::Stored, scope::Scope, sections::main_sections,
    segment::Segment, snapshot::Snapshot, staged::Unstored,
};

/// One document, stored or staged.
struct Held {
    segment: Rc<Segment>,
    record: usize,
    staged: Option<Rc<Unstored>>,
}

impl<S: Store> Library<S> {
    /// The documents that `message` may mean, with the openings of the first `count` by name.
    pub async fn meant(&self, message: &str, count: usize, filter: &Filter) -> Result<Documents> {
        self.steadily(async |snapshot| {
            let (snapshot, staged) = self.with_staged(snapshot);
            let views = snapshot.views(filter);
            let (are_named, mut meant) = Scope::of(message, &views).documents(&views);
            meant.order_by_key(|&(part, record)| &views[part].segment.records[record].document.id);
            let mut openings = Vec::new();
            for &(part, record) in meant.iter().take(count) {
                let segment = views[part].segment;
                let first = segment.passages_of(record).start;
                openings.push(self.read_either(staged.get(part), segment, first).await?);
            }
            Ok(Documents { are_named, count: meant.len(), openings })
        })
        .await
    }

    /// The first passage of each main section of a document, up to `count`.
    pub async fn sections(&self, id: &str, count: usize, filter: &Filter) -> Result<Vec<Passage>> {
        let Some((document, stored)) = self.read_document(id, filter).await? else {
            return Ok(Vec::new());
        };
        Ok(main_sections(stored.into_iter().map(|it| it.passage(&document)).collect(), count))
    }

    /// The passage at offset `start` of a document, with up to `reach` on each side of it.
    pub async fn around(
        &self,
        id: &str,
        start: usize,
        reach: usize,
        filter: &Filter,
    ) -> Result<Vec<Passage>> {
        self.steadily(async |snapshot| {
            let Some(Held { segment, record, staged }) = self.held(snapshot, id, filter) else {
                return Ok(Vec::new());
            };
            let read = |passage| self.read_either(staged.as_ref(), &segment, passage);
            let all = segment.passages_of(record);
            let (mut at, mut end) = (all.start, all.end);
            while end - at > 1 {
                let middle = at.midpoint(end);
                let is_before = read(middle).await?.place.start <= start;
                *if is_before { &mut at } else { &mut end } = middle;
            }
            let mut passages = Vec::new();
            for passage in all.start.max(at.saturating_sub(reach))..all.end.min(at + reach + 1) {
                passages.push(read(passage).await?);
            }
            Ok(passages)
        })
        .await
    }

    /// One of a document's tables.
    pub async fn table(&self, id: &str, index: u32, filter: &Filter) -> Result<Option<Table>> {
        let Some((document, stored)) = self.read_document(id, filter).await? else {
            return Ok(None);
        };
        let Some(table) = document.tables.get(index as usize) else { return Ok(None) };
        let row = |mut stored: Stored| {
            let row = stored.row.as_mut().filter(|it| it.table == index && it.is_first())?;
            let mut cells = std::mem::take(&mut row.cells);
            cells.resize(table.columns.len(), String::new());
            Some(Row { cells, passage: stored.passage(&document) })
        };
        let rows = stored.into_iter().filter_map(row).collect();
        Ok(Some(Table { name: table.name.clone(), columns: table.columns.clone(), rows }))
    }

    fn held(&self, snapshot: &Snapshot, id: &str, filter: &Filter) -> Option<Held> {
        let (snapshot, staged) = self.with_staged(snapshot);
        let (part, record) = snapshot.find(id)?;
        let segment = Rc::clone(&snapshot.parts[part].segment);
        let is_admitted = filter.admits(&segment.records[record].document);
        is_admitted.then(|| Held { segment, record, staged: staged.get(part).cloned() })
    }

    async fn read_document(
        &self,
        id: &str,
        filter: &Filter,
    ) -> Result<Option<(Document, Vec<Stored>)>> {
        self.steadily(async |snapshot| {
            let Some(Held { segment, record, staged }) = self.held(snapshot, id, filter) else {
                return Ok(None);
            };
            let stored = match staged {
                Some(staged) => segment.open_text(&staged.file, record)?,
                None => segment.read_text(&self.store, record).await?.1,
            };
            Ok(Some((segment.records[record].document.clone(), stored)))
        })
        .await
    }
}

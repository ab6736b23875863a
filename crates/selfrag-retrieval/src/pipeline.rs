//! Every retrieval takes the same steps: get a permit, read the library, merge in what the other
//! sources found, and record the result. A search for the loop is then reranked.

use selfrag_core::{Documents, Passage, Place, Reach, Result, Retriever, Search, Table};
use selfrag_library::{Filter, Library, Query, Store, loose, main_sections};
use serde::Deserialize;

use crate::{
    Host, Kind, Lookup, Permit, merge,
    rerank::{self, rerank},
    sources::{self, LIBRARY, vouch, vouched},
};

/// So many passages of the other sources show whether they use a question's abbreviations.
const SAMPLED_PASSAGES: usize = 10;

/// What holds for all of one call's retrievals.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Caller {
    /// What of the library they may know of. To read it takes a [`Permit`].
    pub filter: Filter,
    /// There are sources beside the library, that every search goes to.
    pub has_sources: bool,
    /// There are sources for when no other answers.
    pub has_fallback: bool,
}

/// A library and the sources beside it, as one caller may read them.
#[allow(missing_docs)]
pub struct Pipeline<'a, S, H> {
    pub library: &'a Library<S>,
    pub host: H,
    pub caller: Caller,
}

impl<S: Store, H: Host> Pipeline<'_, S, H> {
    /// The best passages for a person's own query. Reranking them would multiply the time.
    pub async fn search(
        &self,
        query: &str,
        count: usize,
        by_meaning: bool,
    ) -> Result<Vec<Passage>> {
        let query = &self.restate(query).await?;
        self.find(alone(query, count), by_meaning).await
    }

    async fn find(&self, search: Search<'_>, by_meaning: bool) -> Result<Vec<Passage>> {
        let Search { query: text, message, is_hop, count, reach } = search;
        let (kind, wanted) = match reach {
            Reach::Best => (Kind::Search, count),
            Reach::Fallback => (Kind::Fallback, count),
            Reach::EachDocument => (Kind::EachDocument, count * sources::RESULTS_A_DOCUMENT),
        };
        let lookup = Lookup { kind, text, count: wanted, ..Lookup::default() };
        let Permit { library, replies } = self.host.permit(lookup).await?;

        let vector = if by_meaning { Some(self.host.embed_query(text).await?) } else { None };
        let query = Query {
            text,
            message,
            is_hop,
            vector: vector.as_deref(),
            count,
            filter: library.as_ref().unwrap_or(&self.caller.filter),
            keyword_weight: Query::KEYWORD_WEIGHT,
            is_exact: false,
        };
        let mut lists = Vec::new();
        if library.is_some() {
            lists.push(vouched(self.search_library(&query, reach).await?, LIBRARY));
        }
        for reply in replies {
            lists.push(sources::rank(&self.host, &Query { count: wanted, ..query }, reply).await?);
        }

        let found = match reach {
            Reach::EachDocument => merge::by_document(lists, count),
            Reach::Best | Reach::Fallback => merge::by_score(lists, count),
        };
        self.host.record(text, &found, None).await?;
        Ok(found)
    }

    /// What is about to be compared, and still waits for its vector, is embedded first.
    async fn search_library(&self, query: &Query<'_>, reach: Reach) -> Result<Vec<Passage>> {
        if query.vector.is_some() {
            let mut waiting = self.library.waiting_for(query).await?;
            let vectors = self.host.embed_passages(std::mem::take(&mut waiting.texts)).await?;
            self.library.learn(&waiting, &vectors)?;
        }
        match reach {
            Reach::EachDocument => self.library.search_each(query).await,
            Reach::Best | Reach::Fallback => self.library.search(query).await,
        }
    }

    /// The sections or the surroundings at `place`, from the one source that holds its document.
    async fn read(&self, kind: Kind, place: &Place, count: usize) -> Result<Vec<Passage>> {
        let lookup @ Lookup { text: id, origin, start, .. } = within(kind, place, count);
        let Permit { library, mut replies } = self.host.permit(lookup).await?;
        let given = replies.pop().unwrap_or_default().passages;
        let mut found = match (library.filter(|_| origin == LIBRARY), kind) {
            (Some(filter), Kind::Sections) => self.library.sections(id, count, &filter).await?,
            (Some(filter), _) => self.library.around(id, start, count, &filter).await?,
            (None, Kind::Sections) => main_sections(given, count),
            (None, _) => given,
        };
        found.retain(|it| is_same_version(place, &it.place));
        let found = vouched(found, origin);
        self.host.record(id, &found, None).await?;
        Ok(found)
    }
}

impl<S: Store, H: Host> Retriever for Pipeline<'_, S, H> {
    async fn restate(&self, question: &str) -> Result<String> {
        let restated = self.library.restate(question, &self.caller.filter, "").await?;
        if restated == question || !self.caller.has_sources {
            return Ok(restated);
        }
        let sample = self.find(alone(question, SAMPLED_PASSAGES), true);
        let elsewhere: Vec<_> = sample.await?.iter().map(Passage::captioned).collect();
        self.library.restate(question, &self.caller.filter, &elsewhere.join("\n")).await
    }

    async fn retrieve(&self, search: Search<'_>) -> Result<Vec<Passage>> {
        let is_each = search.reach == Reach::EachDocument;
        let count = if is_each { search.count } else { search.count.max(rerank::CONTENDERS) };
        let mut found = self.find(Search { count, ..search }, true).await?;
        let are_rivals =
            |a: &Passage, b: &Passage| !is_each || merge::document(a) == merge::document(b);
        for rivals in found.chunk_by_mut(are_rivals) {
            rerank(&self.host, search.query, rivals).await?;
        }
        if !is_each {
            found.truncate(search.count);
        }
        Ok(found)
    }

    fn without_borrowed_names<'m>(&self, query: &str, message: &'m str) -> Option<&'m str> {
        selfrag_library::without_borrowed_names(query, message)
    }

    async fn match_of(&self, query: &str, passage: &Passage) -> Result<f32> {
        self.host.cross_encode(query, &passage.captioned()).await
    }

    async fn documents(&self, message: &str, count: usize) -> Result<Documents> {
        let lookup = Lookup { kind: Kind::Documents, text: message, count, ..Lookup::default() };
        let Permit { library, replies } = self.host.permit(lookup).await?;
        let mut each = Vec::new();
        if let Some(filter) = library {
            let own = self.library.meant(message, count, &filter).await?;
            each.push(Documents { openings: vouched(own.openings, LIBRARY), ..own });
        }
        for reply in replies {
            each.push(loose::meant(message, &vouched(reply.passages, &reply.origin), reply.count));
        }
        let mut meant = merge::documents(each, count);
        // A source that can only be searched may hold what the others lack.
        meant.are_named &= meant.count > 0 || !self.caller.has_sources;
        self.host.record(message, &meant.openings, None).await?;
        Ok(meant)
    }

    async fn sections(&self, document: &Place, count: usize) -> Result<Vec<Passage>> {
        self.read(Kind::Sections, document, count).await
    }

    async fn around(&self, place: &Place, reach: usize) -> Result<Vec<Passage>> {
        self.read(Kind::Around, place, reach).await
    }

    async fn table(&self, row: &Passage) -> Result<Option<Table>> {
        let Some(index) = row.table else { return Ok(None) };
        let lookup @ Lookup { text: id, origin, .. } = within(Kind::Table, &row.place, 1);
        let Permit { library, mut replies } =
            self.host.permit(Lookup { table: index, ..lookup }).await?;
        let mut table = match library.filter(|_| origin == LIBRARY) {
            Some(filter) => self.library.table(id, index, &filter).await?,
            None => replies.pop().and_then(sources::table),
        };
        table
            .take_if(|it| !it.rows.iter().all(|it| is_same_version(&row.place, &it.passage.place)));
        let rows = table.as_mut().map_or(&mut [][..], |it| &mut it.rows);
        rows.iter_mut().for_each(|row| vouch(&mut row.passage, origin));
        // A line that listed every row could run to many megabytes.
        let first = rows.first().map_or(&[][..], |it| std::slice::from_ref(&it.passage));
        self.host.record(id, first, Some(rows.len())).await?;
        Ok(table)
    }

    fn has_fallback(&self) -> bool {
        self.caller.has_fallback
    }

    async fn is_unfinished(&self) -> Result<bool> {
        Ok(self.library.count_waiting(&self.caller.filter).await? > 0)
    }
}

fn alone(query: &str, count: usize) -> Search<'_> {
    Search { query, message: query, is_hop: false, count, reach: Reach::Best }
}

fn within(kind: Kind, place: &Place, count: usize) -> Lookup<'_> {
    let origin = Some(place.provenance.origin.as_str()).filter(|it| !it.is_empty());
    Lookup {
        kind,
        text: &place.document,
        count,
        origin: origin.unwrap_or(LIBRARY),
        start: place.start,
        table: 0,
    }
}

/// A document may be replaced between two lookups of one question.
fn is_same_version(asked: &Place, found: &Place) -> bool {
    asked.provenance.version.is_empty() || asked.provenance.version == found.provenance.version
}

//! Finds the files that a message names, as in "what does lease.pdf say about pets?".

use crate::{Filter, snapshot::Snapshot};

/// `filter`, narrowed to the documents whose file name stands in `message`, if there are any.
pub(crate) fn files(snapshot: &Snapshot, message: &str, filter: &Filter) -> Option<Filter> {
    let message = message.to_lowercase();
    if !has_extension(&message) {
        return None;
    }
    let is_named = |source: &str| {
        let name = source.rsplit(['/', '\\']).next().unwrap_or(source).to_lowercase();
        let is_in_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        has_extension(&name)
            && message.match_indices(&name).any(|(at, _)| {
                !message[..at].ends_with(is_in_name)
                    && !message[at + name.len()..].starts_with(is_in_name)
            })
    };
    let live = snapshot.parts.iter().flat_map(|part| part.live().map(|(_, it)| &it.document));
    let named = live.filter(|document| filter.admits(document) && is_named(&document.source));
    let ids: Vec<String> = named.map(|document| document.id.clone()).collect();
    (!ids.is_empty()).then(|| Filter { documents: Some(ids), ..filter.clone() })
}

fn has_extension(text: &str) -> bool {
    text.split('.').skip(1).any(|after| after.starts_with(char::is_alphabetic))
}

//! Which documents "each quote" or "which contracts" means.

use std::rc::Rc;

use crate::{Budget, Generator, Passage, Reach, Result, Retriever, Step, run::Run, text, words};

const DETERMINERS: [&str; 4] = ["each", "every", "which", "all"];

/// The best passages for `query` of each, and whether a limit left some out. One alone is none.
pub(crate) async fn documents(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    query: &str,
) -> Result<(Vec<Vec<Rc<Passage>>>, bool)> {
    let (most, kind) = (run.request.limits.parts, kind_in(run.message).unwrap_or_default());
    let found =
        run.retrieve(format!("{query} {kind}").trim(), Reach::EachDocument, most + 1).await?;
    let by_document = found.chunk_by(|a, b| a.place.is_in_same_document(&b.place));
    let mut documents = Vec::from_iter(by_document.map(<[_]>::to_vec));

    // Those that are called so, or else those that speak of one, or else all.
    let stem = words::stem(&kind).into_owned();
    let name: fn(&Passage) -> String = |it| format!("{} {}", it.place.source, it.place.title);
    for said_in in [name, Passage::captioned] {
        let is_one = |own: &Vec<Rc<Passage>>| {
            own.iter().any(|it| words::telling(&said_in(it)).contains(&stem))
        };
        if documents.iter().filter(|it| is_one(it)).count() > 1 {
            documents.retain(is_one);
            break;
        }
    }
    let is_cut = documents.len() > most;
    if is_cut {
        run.record(Step::Budget { limit: Budget::Parts });
    }
    documents.truncate(if documents.len() > 1 { most } else { 0 });
    Ok((documents, is_cut))
}

/// "Document" and "file" are no kind.
fn kind_in(message: &str) -> Option<String> {
    let mut after =
        text::words(message).skip_while(|it| !DETERMINERS.contains(&it.as_str())).skip(1);
    let kind = after.find(|it| !words::is_stop(it))?;
    Some(kind).filter(|it| !["document", "file"].contains(&&*words::stem(it)))
}

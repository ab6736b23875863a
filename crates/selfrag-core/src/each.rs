//! Which documents "each quote" or "which contracts" means.

use std::rc::Rc;

use crate::{Generator, Passage, Reach, Result, Retriever, run::Run, text, words};

const DETERMINERS: [&str; 4] = ["each", "every", "which", "all"];

#[derive(Default)]
pub(crate) struct Each {
    /// The best passages of each document. One alone is none.
    pub documents: Vec<Vec<Rc<Passage>>>,
    /// Their names say that they are the things meant, which are then not a table's rows.
    pub are_called_so: bool,
    /// A limit may have left some out.
    pub is_cut: bool,
}

pub(crate) async fn documents(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    query: &str,
) -> Result<Each> {
    let (most, kind) = (run.request.limits.parts, kind_in(run.message).unwrap_or_default());
    // Documents of other kinds may stand among them.
    let searched = if kind.is_empty() { most + 1 } else { 2 * most };
    let found =
        run.retrieve(format!("{query} {kind}").trim(), Reach::EachDocument, searched).await?;
    let by_document = found.chunk_by(|a, b| a.place.is_in_same_document(&b.place));
    let mut documents = Vec::from_iter(by_document.map(<[_]>::to_vec));
    let (mut are_called_so, mut is_cut) = (false, false);

    // Those that are called so, or else those that speak of one, or else all.
    let stem = words::stem(&kind).into_owned();
    let name: fn(&Passage) -> String = |it| format!("{} {}", it.place.source, it.place.title);
    for (is_name, said_in) in [(true, name), (false, Passage::captioned)] {
        let is_one = |own: &Vec<Rc<Passage>>| {
            own.iter().any(|it| words::telling(&said_in(it)).contains(&stem))
        };
        if documents.iter().filter(|it| is_one(it)).count() > 1 {
            is_cut = documents.len() == searched && documents[most..].iter().any(is_one);
            are_called_so = is_name;
            documents.retain(is_one);
            break;
        }
    }
    is_cut |= documents.len() > most;
    documents.truncate(if documents.len() > 1 { most } else { 0 });
    Ok(Each { documents, are_called_so, is_cut })
}

/// As "each quote" and "which builders" do, and "which builder" does not.
pub(crate) fn asks_for_several(message: &str) -> bool {
    let is_plural = |noun: String| noun.ends_with('s') && !words::stem(&noun).ends_with('s');
    text::words(message).any(|it| it == "each") || determined_noun(message).is_some_and(is_plural)
}

/// "Document" and "file" are no kind.
fn kind_in(message: &str) -> Option<String> {
    determined_noun(message).filter(|it| !["document", "file"].contains(&&*words::stem(it)))
}

fn determined_noun(message: &str) -> Option<String> {
    let mut after =
        text::words(message).skip_while(|it| !DETERMINERS.contains(&it.as_str())).skip(1);
    after.find(|it| !words::is_stop(it))
}

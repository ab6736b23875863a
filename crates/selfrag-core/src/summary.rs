//! A summary says what its document is, and gives the point of each main section, cited and judged
//! like any sentence.

use std::rc::Rc;

use crate::{
    Budget, Generator, Passage, Place, Reach, Reason, Result, Retriever, Sentence, Shape, Signals,
    Step,
    beam::Hypothesis,
    confidence,
    findings::Findings,
    run::{Asked, Run},
    self_rag, text, widening, words,
};

/// The subject that stands for every document.
const ALL: &str = "all";
/// So many documents are searched for the one whose name the subject is.
const NAMESAKES: usize = 40;
const LISTED_CHOICES: usize = 8;
/// A subject may have these besides its document's name.
const KINDS: &str = "document doc file pdf page paper report note text";

/// `subject` is a document, a topic, [`ALL`], or empty.
pub(crate) async fn summarise(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    subject: &str,
    is_part: bool,
) -> Result<Findings> {
    let most = run.request.limits.parts;
    let asks_all =
        subject.is_empty() && text::words(run.message).any(|it| it == ALL || it == "everything");
    let subject = if asks_all { ALL } else { subject };
    // The rest of the message may name the documents of its other parts.
    let message = if is_part && ![ALL, ""].contains(&subject) { "" } else { run.message };
    let naming = format!("{message} {subject}");
    let in_scope = run.retriever.documents(&naming, most.max(NAMESAKES)).await?;
    let (mut meant, mut count) = (in_scope.openings, in_scope.count);
    let mut named = words::telling(subject);
    named.retain(|word| !words::telling(KINDS).contains(word));
    if !in_scope.are_named && subject != ALL && !named.is_empty() {
        if count > meant.len() && run.stats.retrievals + 1 < run.request.limits.retrievals {
            let found = run.retrieve(subject, Reach::EachDocument, NAMESAKES).await?;
            meant = found.into_iter().map(Rc::unwrap_or_clone).collect();
            meant.dedup_by(|a, b| a.place.is_in_same_document(&b.place));
        }
        meant = called(meant, &named);
        count = meant.len();
        if count == 0 {
            return of_topic(run, subject).await;
        }
    }

    let is_each = subject == ALL || in_scope.are_named;
    let mut passages = match &meant[..] {
        [only] => run.retriever.sections(&only.place, most + 1).await?,
        [_, ..] if !is_each => return Ok(ambiguous(&meant, count)),
        _ => meant.clone(),
    };
    if let [only] = &meant[..] {
        if names_a_section(&named, &only.place, &passages) {
            return of_topic(run, subject).await;
        }
        if passages.len() > 1 && is_only_fields(&passages[0]) {
            passages.remove(0);
        }
    }
    let is_cut = passages.len() > most || count > most;
    passages.truncate(most);
    let passages = run.note_found(run.message, passages);
    let parts = names_of(&passages, meant.len() > 1);
    let mut summary = points(run, &passages, "What is the main point?", &parts).await?;
    if let ([only], [_, ..]) = (&meant[..], &summary.sentences[..]) {
        summary.sentences.insert(0, Sentence::unchecked(introduction(&only.place), None));
    }
    if is_cut {
        summary.is_cut = true;
        run.record(Step::Budget { limit: Budget::Parts });
    }
    Ok(summary)
}

async fn of_topic(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    topic: &str,
) -> Result<Findings> {
    let found = run.retrieve(topic, Reach::Best, run.request.limits.sentences).await?;
    points(run, &found, &format!("What is the main point about {topic}?"), &[]).await
}

/// Whether the words that are `named` besides the `document`'s own name are one section's heading.
fn names_a_section(named: &[String], document: &Place, sections: &[Passage]) -> bool {
    let name = words::telling(&format!("{} {} section chapter", document.source, document.title));
    let rest = Vec::from_iter(named.iter().filter(|it| !name.contains(it)));
    let is_named = |section: &&Passage| {
        let heading = words::telling(&section.place.heading);
        rest.iter().all(|it| heading.contains(it))
    };
    sections.len() > 1 && sections.iter().filter(is_named).count() == 1
}

/// Front matter, or a letterhead.
fn is_only_fields(passage: &Passage) -> bool {
    let is_field = |line: &str| line.contains(": ") && !line.ends_with('.');
    !passage.is_row() && passage.text.lines().filter(|it| !it.is_empty()).all(is_field)
}

/// A passage that stands for one of `parts` is owed a point. Any other must be relevant.
async fn points(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    passages: &[Rc<Passage>],
    question: &str,
    parts: &[String],
) -> Result<Findings> {
    let (asked, mut all) = (Asked::alone(question), Findings::default());
    for (at, passage) in passages.iter().enumerate() {
        let mut branch = self_rag::is_relevant(run, asked, "", passage, true).await?;
        if parts.is_empty() && branch.relevance < run.thresholds().relevance {
            continue;
        }
        let mut own = Findings::default();
        if let Some(mut point) =
            self_rag::generate(run, asked, &Hypothesis::start(), &mut branch).await?
        {
            confidence::assess(run, &mut point, Signals::from([("several", 1.0)])).await?;
            widening::widen(run, &mut point, Shape::Summary, asked, false).await?;
            own = Findings::of(point.sentence, point.is_cut);
        }
        match parts.get(at).filter(|part| !part.is_empty()) {
            Some(part) => all.add(part, own),
            None => {
                all.is_cut |= own.is_cut;
                all.sentences.extend(own.sentences);
            }
        }
        run.settle(&all);
    }
    Ok(all)
}

/// Those whose name or title has every word of `named`, and of them those with the fewest others.
fn called(mut documents: Vec<Passage>, named: &[String]) -> Vec<Passage> {
    let spare_words = |Passage { place, .. }: &Passage| {
        let [file, title] = [&place.source, &place.title].map(|it| words::telling(it));
        let has_all = named.iter().all(|word| file.contains(word) || title.contains(word));
        has_all.then(|| {
            file.iter().filter(|word| !named.contains(word) && word.parse::<u32>().is_err()).count()
        })
    };
    let fewest = documents.iter().filter_map(spare_words).min();
    // "lease.pdf" is the lease beside "lease-amendment.pdf"; a longer name alone settles nothing.
    let is_exact = fewest.is_some_and(|spare| spare <= 1);
    documents.retain(|it| spare_words(it).is_some_and(|spare| !is_exact || Some(spare) == fewest));
    documents
}

fn ambiguous(documents: &[Passage], count: usize) -> Findings {
    let names = documents.iter().take(LISTED_CHOICES).map(|it| it.place.source.as_str());
    let more = match count.saturating_sub(LISTED_CHOICES) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let choices =
        format!("{}{more}. Or ask for a summary of all.", Vec::from_iter(names).join(", "));
    Findings { choices, ..Findings::declined(Reason::Ambiguous) }
}

/// Each passage's document, or else its outermost heading that not all are under.
fn names_of(passages: &[Rc<Passage>], are_documents: bool) -> Vec<String> {
    let heading = |passage: &Passage, depth| {
        passage.place.heading.split(" > ").nth(depth).filter(|it| !it.is_empty()).map(String::from)
    };
    let differ = |&depth: &usize| {
        let mut headings = passages.iter().filter_map(|it| heading(it, depth));
        headings.next().is_none_or(|first| headings.any(|other| other != first))
    };
    let depth = (0..).find(differ).unwrap_or_default();
    let name = |it: &Rc<Passage>| {
        if are_documents { it.place.source.clone() } else { heading(it, depth).unwrap_or_default() }
    };
    passages.iter().map(name).collect()
}

fn introduction(Place { source, title, .. }: &Place) -> String {
    if source.contains(title.as_str()) {
        format!("The main points of {source}.")
    } else {
        format!("The main points of “{title}” ({source}).")
    }
}

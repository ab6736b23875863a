//! What one lookup found, or several together.

use crate::{Reason, Sentence, Support, beam::join};

const NOT_FOUND: &str = "I could not find the answer in the documents.";

#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub sentences: Vec<Sentence>,
    /// The parts that got no answer.
    pub unanswered: Vec<String>,
    /// Its two sentences disagree.
    pub conflict: bool,
    /// A limit cut it short.
    pub is_cut: bool,
    /// It needed no retrieval.
    pub is_direct: bool,
    /// Why there is no sentence.
    pub reason: Option<Reason>,
    /// What an ambiguous question may mean.
    pub choices: String,
}

impl Findings {
    pub fn of(sentence: Sentence, is_cut: bool) -> Self {
        Self { sentences: vec![sentence], is_cut, ..Self::default() }
    }

    pub fn declined(reason: Reason) -> Self {
        Self { reason: Some(reason), ..Self::default() }
    }

    /// Adds what was found for the sub-question, document or section `part`.
    pub fn add(&mut self, part: &str, found: Self) {
        if found.sentences.is_empty() {
            self.unanswered.push(part.to_owned());
        }
        self.sentences.extend(found.sentences.into_iter().map(|sentence| {
            let within = sentence.part.as_ref().map(|inner| format!(" ({inner})"));
            Sentence { part: Some(part.to_owned() + &within.unwrap_or_default()), ..sentence }
        }));
        self.unanswered.extend(found.unanswered);
        self.conflict |= found.conflict;
        self.is_cut |= found.is_cut;
    }

    /// That of its weakest sentence. A heading claims nothing.
    pub fn confidence(&self) -> f32 {
        self.claims().map(|it| it.confidence).reduce(f32::min).unwrap_or(0.0)
    }

    pub fn is_sure(&self) -> bool {
        self.confidence() > 0.0 && self.claims().all(|it| it.sure)
    }

    pub fn is_computed(&self) -> bool {
        self.sentences.iter().any(|it| it.computed.is_some())
    }

    fn claims(&self) -> impl Iterator<Item = &Sentence> {
        self.sentences.iter().filter(|it| it.support != Support::Unchecked)
    }

    pub fn text(&self) -> String {
        match (&self.sentences[..], self.reason) {
            ([], None) => NOT_FOUND.into(),
            ([], Some(reason)) => format!("{}{}", reason.wording(), self.choices),
            ([ours, theirs], _) if self.conflict && ours.part.is_none() => {
                format!("{}, but {}.", sourced(ours), sourced(theirs))
            }
            (sentences, _) => {
                let said = sentences.iter().fold(String::new(), followed_by);
                match self.unanswered.join("; ") {
                    missing if missing.is_empty() => said,
                    missing => format!("{said}\nNot found: {missing}"),
                }
            }
        }
    }
}

fn followed_by(so_far: String, Sentence { text, part, .. }: &Sentence) -> String {
    let Some(part) = part else { return join(&so_far, text) };
    let colon = if part.ends_with(['?', ':']) { "" } else { ":" };
    let gap = if text.contains('\n') { '\n' } else { ' ' };
    format!("{so_far}\n{part}{colon}{gap}{text}").trim_start().to_owned()
}

fn sourced(sentence: &Sentence) -> String {
    let place = &sentence.citations[0].place;
    let page = place.page.map_or(String::new(), |page| format!("page {page}"));
    let names = [&place.source, &place.heading, &page].into_iter().filter(|it| !it.is_empty());
    let names: Vec<&str> = names.map(String::as_str).collect();
    format!("{} ({})", sentence.text.trim_end_matches('.'), names.join(", "))
}

impl Reason {
    fn wording(self) -> &'static str {
        match self {
            Self::NeedsArithmetic => {
                "That takes counting or arithmetic over a table, and I could not work out how. Name \
                 the file, the column and any values as the table has them."
            }
            Self::NotEnglish => {
                "I can only answer questions in English. Please ask again in English."
            }
            Self::Ambiguous => "Which document do you mean? Name one of these: ",
            Self::Indexing => {
                "I could not find the answer yet: the documents are still being indexed. Ask again \
                 when that is done."
            }
        }
    }
}

//! Lays out a prompt as the adapter was trained to read it.

use std::ops::Range;

use selfrag_core::{Context, Passage, Prompt, text};
use serde::Deserialize;

const MAX_CAPTION_CHARS: usize = 300;
/// More than a prompt's tokens can cover.
const MAX_PASSAGE_CHARS: usize = 8000;

/// The prompts of a tier's manifest, with `{name}` where text goes.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Templates {
    turn: String,
    so_far: String,
    decide: String,
    branch: String,
    verify: String,
    /// Only a model that writes plans has one.
    #[serde(default)]
    table: String,
    /// What `branch` tells the model to say when it cannot answer.
    pub(crate) refusal: String,
}

#[derive(Default)]
pub(crate) struct Filled {
    pub text: String,
    /// Where the passage stands in it.
    pub passage: Range<usize>,
}

impl Templates {
    pub(crate) fn fill(&self, prompt: Prompt<'_>) -> Filled {
        let (template, context, passage, claim) = match prompt {
            Prompt::Decide(context) => (&self.decide, Some(context), None, ""),
            Prompt::Branch(context, passage) => (&self.branch, Some(context), Some(passage), ""),
            Prompt::Verify(claim, passage) => (&self.verify, None, Some(passage), claim),
            Prompt::Table { columns, cells, question } => {
                let values = [("columns", columns), ("cells", cells), ("question", question)];
                return fill(&self.table, &values);
            }
        };
        let Context { turns, question, so_far } =
            context.unwrap_or(Context { turns: &[], question: "", so_far: "" });
        let turns = turns.iter().map(|turn| {
            fill(&self.turn, &[("question", turn.question), ("answer", turn.answer)]).text
        });
        let so_far = match so_far {
            "" => String::new(),
            answer => fill(&self.so_far, &[("answer", answer)]).text,
        };
        // The gate reads what was typed. A branch answers best what ends like a question.
        let mark = if passage.is_none() || question.ends_with(['?', '.', '!']) { "" } else { "?" };
        let caption = passage.map(Passage::caption).unwrap_or_default();
        let values = [
            ("title", text::first_chars(&caption, MAX_CAPTION_CHARS)),
            ("passage", passage.map_or("", |it| text::first_chars(&it.text, MAX_PASSAGE_CHARS))),
            ("turns", &turns.collect::<String>()),
            ("question", &format!("{question}{mark}")),
            ("soFar", &so_far),
            ("claim", claim),
        ];
        fill(template, &values)
    }
}

/// One pass over the template, so that braces in the values stay text.
fn fill(template: &str, values: &[(&str, &str)]) -> Filled {
    let mut filled = Filled::default();
    for part in template.split_inclusive('}') {
        let slot = part.strip_suffix('}').and_then(|part| part.rsplit_once('{'));
        let known = slot.and_then(|(before, name)| {
            values.iter().find(|(known, _)| *known == name).map(|value| (before, value))
        });
        let (before, &(name, value)) = known.unwrap_or((part, &("", "")));
        filled.text += before;
        if name == "passage" {
            filled.passage = filled.text.len()..filled.text.len() + value.len();
        }
        filled.text += value;
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_in_a_value_stays_text() {
        let values = [("question", "{passage}"), ("passage", "a {question}")];
        let Filled { text, passage } = fill("{passage} | {question} {other}", &values);
        assert_eq!(text, "a {question} | {passage} {other}");
        assert_eq!(&text[passage], "a {question}");
    }
}

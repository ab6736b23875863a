//! What the model writes after `[Retrieval]`. It chooses among the words that the grammar allows,
//! and is free only within a query.
//!
//! ```text
//! plan   = lookup { ";" lookup } [ ";" pick ]
//! lookup = shape [ ":" query ]
//! ```

use serde::Serialize;

use crate::{
    Budget, Generator, Phrase, Prompt, Result, Retriever, Sequence, Step, Token, each, pick,
    queries::{asks_again, completed, is_part_of, leans_on_earlier},
    question::{asks_twice, named_shape},
    run::{Asked, Run},
};

/// Stands in a query for the answer to the lookup before.
pub(crate) const EARLIER_ANSWER: &str = "#";
const QUERY_TOKENS: usize = 64;
const EVEN: f32 = 0.5;
/// The odds of a shape that the message asks for by name.
const NAMED: f32 = 20.0;
/// A follow-up, a question of two, a further part and `Each` are owed a query, unless the model has none in mind.
const UNLIKELY: f32 = 0.02;

/// The form that a lookup's answer takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// One fact.
    Find,
    /// Something computed over a table.
    Total,
    /// A point for each section of a document.
    Summary,
    /// A whole list.
    List,
    /// Steps or reasons, whole.
    Explain,
    /// One fact from every document.
    Each,
}

/// Which of the lookups' values is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Extreme"))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Pick {
    Most,
    Least,
}

/// One part of a plan.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lookup {
    /// The form of its answer.
    pub shape: Shape,
    /// What it searches for. Its scope is the files, days, clauses and versions that this names.
    pub query: String,
}

impl Lookup {
    /// Whether its query takes the answer before it.
    pub(crate) fn is_hop(&self) -> bool {
        self.query.contains(EARLIER_ANSWER)
    }
}

pub(crate) struct Plan {
    pub lookups: Vec<Lookup>,
    pub pick: Option<Pick>,
    /// The model had more lookups than there is room for.
    pub is_cut: bool,
}

const SHAPES: [(&str, Shape); 6] = [
    ("Find", Shape::Find),
    ("Total", Shape::Total),
    ("Summary", Shape::Summary),
    ("List", Shape::List),
    ("Explain", Shape::Explain),
    ("Each", Shape::Each),
];
/// A model that writes no plans knows the first so many.
const FIRST_SHAPES: usize = 3;
const PICKS: [(&str, Pick); 2] = [("Most", Pick::Most), ("Least", Pick::Least)];

pub(crate) fn is_one(text: &str) -> bool {
    SHAPES.iter().any(|(word, _)| text.split(':').next() == Some(word))
}

pub(crate) async fn write(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    sequence: &mut impl Sequence,
    asked: Asked<'_>,
) -> Result<Plan> {
    let planning = run.generator.tuning().plan;
    let most = planning.map_or(1, |it| it.lookups).min(run.request.limits.parts);
    let (mut lookups, mut pick, mut probability) = (Vec::new(), None, 1.0);
    let (mut is_cut, mut doubtful) = (false, Vec::new());
    loop {
        let shapes = match (lookups.len(), planning) {
            (written, _) if written >= most => &[],
            (_, None) => &SHAPES[..FIRST_SHAPES],
            _ => &SHAPES[..],
        };
        let picks = if lookups.is_empty() { &[][..] } else { &PICKS };
        let named = named_shape(asked.question).filter(|_| lookups.is_empty());
        // "List the price in each quote" may well be `Each`, but is no `Find`.
        let odds = |shape| match named {
            Some(named) if shape == named => NAMED,
            Some(_) if shape == Shape::Find => 1.0 / NAMED,
            _ => 1.0,
        };
        let phrases =
            shapes.iter().map(|&(word, shape)| Phrase { text: word.into(), odds: odds(shape) });
        let phrases = phrases.chain(picks.iter().map(|it| Phrase::plain(it.0)));
        let chosen = run.choose(sequence, &Vec::from_iter(phrases)).await?;
        probability *= chosen.probability;
        let Some(&(_, shape)) = shapes.get(chosen.index) else {
            // With no room for a further lookup, a pick that the model does not want is forced on it.
            let written = picks[chosen.index - shapes.len()].1;
            pick = (chosen.probability > EVEN)
                .then(|| pick::named_in(asked.question).unwrap_or(written));
            is_cut = pick.is_none() && shapes.is_empty();
            break;
        };
        let has_query = planning.is_some() || shape == Shape::Summary || !asked.turns.is_empty();
        let starts_parts = lookups.is_empty() && asked.turns.is_empty() && shape != Shape::Each;
        let least = match shape {
            Shape::Summary => EVEN,
            _ if starts_parts && !asks_twice(asked.question) => run.thresholds().split,
            _ => UNLIKELY,
        };
        let (query, goes_on) =
            if has_query { write_query(run, sequence, least).await? } else { Default::default() };
        if matches!(shape, Shape::Summary | Shape::Each)
            && chosen.probability < run.thresholds().shape
            && named != Some(shape)
        {
            doubtful.push(lookups.len());
        }
        lookups.push(Lookup { shape, query });
        if !goes_on || planning.is_none() {
            break;
        }
    }
    // A pick needs several values, and the question may well say that it wants them.
    let wants_several = pick.is_some() || each::asks_for_several(asked.question);
    for at in doubtful {
        if lookups[at].shape != Shape::Each || !wants_several {
            lookups[at] = Lookup { shape: Shape::Find, query: String::new() };
        }
    }
    if let ([Lookup { shape: Shape::Each, query }], Some(_)) = (&mut lookups[..], pick) {
        pick::name_measure(query, asked.question);
    }
    let plan = Plan { lookups: completed(lookups, asked, most > 1), pick, is_cut };
    run.record(Step::Plan { lookups: plan.lookups.clone(), pick, probability });
    if is_cut {
        run.record(Step::Budget { limit: Budget::Parts });
    }
    Ok(plan)
}

/// The query after a shape, if the model is at `least` so likely to start one, and whether the plan
/// goes on.
async fn write_query(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    sequence: &mut impl Sequence,
    least: f32,
) -> Result<(String, bool)> {
    let before = sequence.text().len();
    let mut written = String::new();
    for at in 0..QUERY_TOKENS {
        run.stats.generated_tokens += 1;
        let word = sequence.write_word(at > 0).await?;
        if word.is_end || (at == 0 && word.log_probability.exp() < least) {
            break;
        }
        written = sequence.text().get(before..).unwrap_or_default().to_owned();
        if written.ends_with(';') {
            break;
        }
    }
    Ok((written.trim_matches([':', ';', ' ']).to_owned(), written.ends_with(';')))
}

/// The query for what the answer `so_far` leaves open. It is empty if the model has none.
pub(crate) async fn next_query(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
    so_far: &str,
) -> Result<String> {
    let mut sequence = run.read(Prompt::Decide(asked.context(so_far))).await?;
    sequence.push(Token::Retrieval);
    run.choose(&mut sequence, &[Phrase::plain(SHAPES[0].0)]).await?;
    Ok(write_query(run, &mut sequence, EVEN).await?.0)
}

/// The model's query for a part that follows up the part before it, if that stands alone.
pub(crate) async fn standing_alone(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    asked: Asked<'_>,
) -> Result<Option<String>> {
    let query = next_query(run, asked, "").await?;
    let is_rewritten = !leans_on_earlier(&query)
        && is_part_of(&query, asked)
        && asked.turns.iter().all(|it| !asks_again(&query, asked.question, it.question));
    Ok(is_rewritten.then_some(query))
}

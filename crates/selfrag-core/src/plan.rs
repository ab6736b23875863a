//! What the model writes after `[Retrieval]`. It chooses among the words that the grammar allows,
//! and is free only within a query.
//!
//! ```text
//! plan   = lookup { ";" lookup } [ ";" pick ]
//! lookup = shape [ ":" query ]
//! ```

use serde::Serialize;

use crate::{
    Budget, Generator, Phrase, Prompt, Result, Retriever, Sequence, Step, Token, pick, rules,
    run::{Asked, Run},
    text, words,
};

/// Stands in a query for the answer to the lookup before.
pub(crate) const EARLIER_ANSWER: &str = "#";
const QUERY_TOKENS: usize = 64;
const EVEN: f32 = 0.5;
/// A follow-up, a question of two, a further part and `Each` are owed a query, unless the model has none in mind.
const UNLIKELY: f32 = 0.02;
const PRONOUNS: [&str; 5] = ["it", "its", "they", "them", "their"];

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
        let allowed = shapes.iter().map(|it| it.0).chain(picks.iter().map(|it| it.0));
        let chosen = run.choose(sequence, &Vec::from_iter(allowed.map(Phrase::plain))).await?;
        probability *= chosen.probability;
        let Some(&(_, shape)) = shapes.get(chosen.index) else {
            // With no room for a further lookup, a pick that the model does not want is forced on it.
            pick = Some(picks[chosen.index - shapes.len()].1).filter(|_| chosen.probability > EVEN);
            is_cut = pick.is_none();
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
        {
            doubtful.push(lookups.len());
        }
        lookups.push(Lookup { shape, query });
        if !goes_on || planning.is_none() {
            break;
        }
    }
    // A pick needs several values, and the question may well say that it wants them.
    let wants_several = pick.is_some() || text::words(asked.question).any(|it| it == "each");
    for at in doubtful {
        if lookups[at].shape != Shape::Each || !wants_several {
            lookups[at] = Lookup { shape: Shape::Find, query: String::new() };
        }
    }
    if let ([Lookup { shape: Shape::Each, query }], Some(_)) = (&mut lookups[..], pick) {
        pick::name_measure(query, asked.question);
    }
    let plan = Plan { lookups: completed(lookups, asked), pick, is_cut };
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

/// "How long are its reports kept?" would find anything's reports.
pub(crate) fn leans_on_earlier(query: &str) -> bool {
    // "IT" is a name, and the "it" of "it takes" stands for nothing.
    let query = query.replace("it take", "");
    query.split(|c: char| !c.is_alphanumeric()).any(|word| PRONOUNS.contains(&word))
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

/// "Who signs, and by when?", or "Who signs? And by when?"
fn asks_twice(question: &str) -> bool {
    let mut later = question.split(", and ").skip(1);
    question.matches('?').count() > 1 || later.any(rules::is_open)
}

/// Gives each lookup the query that it is searched with.
fn completed(mut lookups: Vec<Lookup>, asked: Asked<'_>) -> Vec<Lookup> {
    lookups.dedup_by(|a, b| text::words(&a.query).eq(text::words(&b.query)));
    if lookups.len() > 1 && !lookups.iter().all(|it| is_part_of(&it.query, asked)) {
        lookups = vec![Lookup { shape: Shape::Find, query: String::new() }];
    }
    let is_alone = lookups.len() == 1;
    for Lookup { shape, query } in &mut lookups {
        let is_whole_question = is_alone && *shape != Shape::Each;
        match asked.turns.last() {
            _ if *shape == Shape::Summary => {}
            // A question that leans on no earlier turn is its own best query.
            None if is_whole_question || query.is_empty() => asked.question.clone_into(query),
            // The rewriting has lost the new subject, which needs no other.
            Some(earlier)
                if is_whole_question && loses_subject(query, asked.question, earlier.question) =>
            {
                asked.question.clone_into(query);
            }
            Some(earlier)
                if is_whole_question && asks_again(query, asked.question, earlier.question) =>
            {
                *query = asked.after_earlier();
            }
            _ if query.is_empty() => asked.question.clone_into(query),
            _ => {}
        }
    }
    lookups
}

/// A part that is a mere word, or has a number from nowhere, shows that the split went wrong.
fn is_part_of(query: &str, asked: Asked<'_>) -> bool {
    query.contains(' ') && !rules::invents_number(query, &[&asked.after_earlier()])
}

fn loses_subject(rewritten: &str, message: &str, earlier: &str) -> bool {
    let [rewritten, mut new, earlier] = [rewritten, message, earlier].map(words::telling);
    new.retain(|word| !earlier.contains(word));
    new.len() > 1 && new.iter().all(|word| !words::has_like(&rewritten, word))
}

/// Whether a rewritten follow-up has kept nothing that `message` adds to the `earlier` question.
fn asks_again(rewritten: &str, message: &str, earlier: &str) -> bool {
    let [rewritten, message, earlier] =
        [rewritten, message, earlier].map(|it| Vec::from_iter(text::words(it)));
    message != earlier && rewritten.iter().all(|word| earlier.contains(word))
}

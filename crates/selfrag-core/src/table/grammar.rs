//! The model writes a query by choosing among the phrases that are legal for the table.
//!
//! ```text
//! query   = "none;" | [ rank ";" ] measure ";" [ "by" column ";" ] { "where" condition ";" }
//! rank    = ( "largest" | "smallest" ) [ number ]
//! measure = "count" | ( "value" | "sum" | "average" | "distinct" ) "of" column
//!         | "difference of" column [ "; minus" column ]
//! ```

use super::{
    conditions::{Condition, Relation},
    meant::Meant,
    odds::{PLAIN, Unexplained},
    query::{Measure, Query},
};
use crate::{
    Generator, Order, Phrase, Pick, Prompt, Result, Retriever, Table, Values, run::Run, text, words,
};

/// A wider table shows the columns that are most like the question.
const MOST_COLUMNS: usize = 32;
const COLUMN_CHARS: usize = 36;
const VALUE_CHARS: usize = 60;
const MOST_CONDITIONS: usize = 4;
const LONGEST_RANK: usize = 50;
const LONGEST_QUERY_TOKENS: usize = 160;
const GIVEN: f32 = 0.1;
/// What is left of a query's probability if the model wanted a condition that the table lacks.
const UNMET: f32 = 0.5;
/// What the question plainly asks for is this likely at least, though the model would word it otherwise.
const PLAINLY_ASKED: f32 = 0.2;

pub(super) struct WrittenQuery {
    /// Nothing, if the model finds that the table cannot answer.
    pub query: Option<Query>,
    pub text: String,
    pub probability: f32,
    /// A column that the model found about as likely as the one that it measures.
    pub rival: Option<usize>,
}

#[derive(Clone, Copy)]
enum Start {
    Nothing,
    Rank(Pick, usize),
    Count,
    /// With the types that its column may have.
    Of(fn(usize) -> Measure, &'static [Values]),
}

#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Minus,
    By,
    Where,
    End,
}

struct Writer<'r, 'a, G: Generator, R> {
    run: &'r mut Run<'a, G, R>,
    sequence: G::Sequence<'a>,
    table: &'r Table,
    columns: Vec<usize>,
    unexplained: Unexplained<'r>,
    /// It gives up on a query that is less likely than this.
    least: f32,
    text: Vec<String>,
    tokens: usize,
    probability: f32,
}

pub(super) async fn write(
    run: &mut Run<'_, impl Generator, impl Retriever>,
    Meant { table, conditions, row, question, .. }: &Meant,
    least: f32,
) -> Result<WrittenQuery> {
    let columns = shown_columns(table, conditions, question);
    let names = Vec::from_iter(columns.iter().map(|&at| name(table, at))).join("; ");
    let mentioned = conditions.iter().filter(|it| it.is_mentioned);
    let cells = Vec::from_iter(mentioned.map(|it| format!("{} {}", subject(table, it), value(it))))
        .join("; ");
    let bare = without_file(question, &row.place.source);
    let sequence =
        run.read(Prompt::Table { columns: &names, cells: &cells, question: &bare }).await?;
    let mut writer = Writer {
        run,
        sequence,
        table,
        columns,
        unexplained: Unexplained::new(question, &row.place.source, conditions),
        least,
        text: Vec::new(),
        tokens: 0,
        probability: 1.0,
    };
    let (query, rival) = writer.query(conditions, question, &names).await?.unzip();
    let text = writer.text.join(" ").trim_end_matches([' ', ';']).to_owned();
    Ok(WrittenQuery { query, text, probability: writer.probability, rival: rival.flatten() })
}

/// The model would take "in sales.csv" for a condition.
fn without_file(question: &str, source: &str) -> String {
    let file = source.rsplit('/').next().unwrap_or_default();
    let Some((before, after)) = question.split_once(file).filter(|_| file.contains('.')) else {
        return question.into();
    };
    let before = ["in ", "In ", "from ", "From "]
        .iter()
        .find_map(|it| before.strip_suffix(it))
        .unwrap_or(before);
    format!("{}{after}", before.trim_end()).trim_start_matches([',', ' ']).into()
}

impl<G: Generator, R: Retriever> Writer<'_, '_, G, R> {
    async fn query(
        &mut self,
        conditions: &[Condition],
        question: &str,
        names: &str,
    ) -> Result<Option<(Query, Option<usize>)>> {
        let (mut rank, mut rival) = (None, None);
        let named =
            self.columns.iter().filter(|&&at| self.table.columns[at].values == Values::Number);
        let names_figure =
            named.into_iter().any(|&at| self.unexplained.names(&name(self.table, at)))
                && !conditions.iter().any(|it| it.is_cued);
        let measure = loop {
            let (phrases, starts): (Vec<_>, Vec<_>) = starts(question, rank.is_some())
                .into_iter()
                .map(|(text, start)| {
                    let odds = self.unexplained.start(&text, names, names_figure, rank.is_some());
                    (Phrase { text, odds }, start)
                })
                .unzip();
            match self.choose(&phrases).await?.map(|(at, _)| starts[at]) {
                None | Some(Start::Nothing) => return Ok(None),
                Some(Start::Rank(pick, count)) => rank = Some((pick, count)),
                Some(Start::Count) => break Measure::Count,
                Some(Start::Of(measure, types)) => {
                    let Some((column, other)) = self.column(types, conditions).await? else {
                        return Ok(None);
                    };
                    rival = other;
                    break measure(column);
                }
            }
        };
        let mut query = Query { rank, measure, by: None, conditions: Vec::new() };
        while query.conditions.len() < MOST_CONDITIONS {
            let mut unused = conditions.to_vec();
            unused.retain(|it| {
                self.columns.contains(&it.column)
                    && self.unexplained.allows(it)
                    && !query.conditions.iter().any(|used| {
                        used.written == it.written
                            && (used.column == it.column || it.is_mentioned || it.is_cued)
                    })
            });
            let further = self.unexplained.further(&unused);
            let is_first = query.by.is_none() && query.conditions.is_empty();
            let may_subtract = is_first && matches!(query.measure, Measure::Difference(_, None));
            let legal = [
                ("minus", Clause::Minus, may_subtract),
                ("by", Clause::By, is_first),
                ("where", Clause::Where, true),
                ("", Clause::End, true),
            ];
            let odds = |clause| match clause {
                Clause::Where => further,
                Clause::End => 1.0,
                Clause::Minus | Clause::By => further.max(1.0),
            };
            let legal = legal.into_iter().filter(|it| it.2);
            let legal = legal.map(|(text, clause, _)| {
                (Phrase { text: text.into(), odds: odds(clause) }, clause)
            });
            let before =
                (self.text.len(), self.probability, self.unexplained.is_unplaced(names, &unused));
            let (phrases, clauses): (Vec<_>, Vec<_>) = legal.unzip();
            let is_written = match self.choose(&phrases).await?.map(|(at, _)| clauses[at]) {
                None => None,
                Some(Clause::End) => break,
                Some(Clause::Minus) => {
                    self.column(NUMBERS, conditions).await?.zip(measure.column()).map(
                        |((other, _), own)| {
                            query.measure = Measure::Difference(own, Some(other));
                        },
                    )
                }
                Some(Clause::By) => {
                    self.column(ANY, conditions).await?.map(|(by, _)| query.by = Some(by))
                }
                Some(Clause::Where) => match (self.condition(unused).await?, before) {
                    // It often wants one for words that only say which table is meant.
                    (None, (written, probability, true)) => {
                        self.text.truncate(written);
                        self.probability = UNMET * probability;
                        break;
                    }
                    (condition, _) => condition.map(|it| query.conditions.push(it)),
                },
            };
            if is_written.is_none() {
                return Ok(None);
            }
        }
        let is_full = query.conditions.len() == MOST_CONDITIONS;
        let drops_one = is_full && conditions.iter().any(|it| self.unexplained.owes(it));
        Ok((!drops_one).then_some((query, rival)))
    }

    /// A column of one of `types`, and its rival.
    async fn column(
        &mut self,
        types: &[Values],
        conditions: &[Condition],
    ) -> Result<Option<(usize, Option<usize>)>> {
        let mut legal = self.columns.clone();
        legal.retain(|&at| types.contains(&self.table.columns[at].values));
        let owed = Vec::from_iter(
            conditions.iter().filter(|it| it.is_whole_mention() && self.unexplained.owes(it)),
        );
        // A number, such as a year, may be in a column's name too.
        let cells = Vec::from_iter(
            owed.iter().copied().filter(|it| self.table.columns[it.column].values == Values::Text),
        );
        let phrase = |&at: &usize| {
            let name = name(self.table, at);
            // What the question gives is not what it asks for.
            let is_given = cells.iter().filter(|it| it.column == at).count() == 1;
            let odds = if is_given { GIVEN } else { self.unexplained.column(&name, &cells) };
            Phrase { text: name + ";", odds }
        };
        let phrases = Vec::from_iter(legal.iter().map(phrase));
        Ok(self.choose(&phrases).await?.map(|(at, rival)| (legal[at], rival.map(|it| legal[it]))))
    }

    async fn condition(&mut self, mut legal: Vec<Condition>) -> Result<Option<Condition>> {
        let mut subjects = Vec::from_iter(legal.iter().map(|it| subject(self.table, it)));
        subjects.order_by(Ord::cmp);
        subjects.dedup();
        let phrase = |text: &String| {
            let own = legal.iter().filter(|it| subject(self.table, it) == *text);
            let odds = own.map(|it| {
                self.unexplained.condition(it)
                    * if it.is_cued {
                        self.unexplained.column(&name(self.table, it.column), &[])
                    } else {
                        1.0
                    }
            });
            Phrase { text: text.clone(), odds: odds.fold(0.0, f32::max) }
        };
        let phrases = Vec::from_iter(subjects.iter().map(phrase));
        let Some((at, _)) = self.choose(&phrases).await? else { return Ok(None) };
        legal.retain(|it| subject(self.table, it) == subjects[at]);
        // The model writes a value as the question has it, or else as the cell does.
        let phrases = legal.iter().flat_map(|it| {
            [value(it), value(it).to_lowercase()]
                .map(|text| Phrase { text: text + ";", odds: self.unexplained.condition(it) })
        });
        let phrases = Vec::from_iter(phrases);
        Ok(self.choose(&phrases).await?.map(|(at, _)| legal.swap_remove(at / 2)))
    }

    /// Nothing, if there is no phrase or the model wants none of them.
    async fn choose(&mut self, phrases: &[Phrase]) -> Result<Option<(usize, Option<usize>)>> {
        if phrases.is_empty() || self.tokens > LONGEST_QUERY_TOKENS {
            return Ok(None);
        }
        let chosen = self.run.choose(&mut self.sequence, phrases).await?;
        let text = phrases[chosen.index].text.clone();
        self.unexplained.explain(&text);
        self.text.push(text);
        self.tokens += chosen.tokens;
        let is_plain = phrases[chosen.index].odds >= PLAIN;
        self.probability *= chosen.probability.max(if is_plain { PLAINLY_ASKED } else { 0.0 });
        let is_wanted = self.probability >= self.least;
        Ok(is_wanted.then_some((chosen.index, chosen.rival)))
    }
}

const NUMBERS: &[Values] = &[Values::Number];
const SORTED: &[Values] = &[Values::Number, Values::Date];
const ANY: &[Values] = &[Values::Number, Values::Date, Values::Text];

fn starts(question: &str, is_ranked: bool) -> Vec<(String, Start)> {
    let measures = [
        ("count;", Start::Count),
        ("value of", Start::Of(Measure::Value, if is_ranked { SORTED } else { ANY })),
        ("sum of", Start::Of(Measure::Sum, NUMBERS)),
        ("average of", Start::Of(Measure::Average, NUMBERS)),
        ("distinct of", Start::Of(Measure::Distinct, ANY)),
        ("difference of", Start::Of(|at| Measure::Difference(at, None), NUMBERS)),
    ];
    let mut starts = Vec::from(measures.map(|(phrase, start)| (phrase.to_owned(), start)));
    if !is_ranked {
        starts.push(("none;".into(), Start::Nothing));
        let numbers = text::numbers(question).chain(text::spelled_numbers(question));
        let counts = Vec::from_iter(
            numbers.filter_map(|it| it.parse().ok()).filter(|it| (2..=LONGEST_RANK).contains(it)),
        );
        for (word, pick) in [("largest", Pick::Most), ("smallest", Pick::Least)] {
            starts.push((format!("{word};"), Start::Rank(pick, 1)));
            starts.extend(
                counts.iter().map(|&count| (format!("{word} {count};"), Start::Rank(pick, count))),
            );
        }
    }
    starts
}

fn shown_columns(table: &Table, conditions: &[Condition], question: &str) -> Vec<usize> {
    let asked = words::telling(question);
    let likeness = |&at: &usize| {
        let shared =
            words::telling(&table.columns[at].name).into_iter().filter(|it| asked.contains(it));
        shared.count()
            + 2 * usize::from(conditions.iter().any(|it| it.is_mentioned && it.column == at))
    };
    let mut columns =
        Vec::from_iter((0..table.columns.len()).filter(|&at| !name(table, at).is_empty()));
    columns.order_by_key(|at| std::cmp::Reverse(likeness(at)));
    columns.truncate(MOST_COLUMNS);
    columns.order_by(Ord::cmp);
    columns
}

fn spaced(text: &str, most: usize) -> String {
    text::first_chars(text, most).replace(['_', ';'], " ").trim().to_owned()
}

fn name(table: &Table, column: usize) -> String {
    spaced(&table.columns[column].name, COLUMN_CHARS)
}

/// "is not" is chosen after "is", with the value.
fn subject(table: &Table, condition: &Condition) -> String {
    let relation =
        if condition.relation == Relation::IsNot { Relation::Is } else { condition.relation };
    format!("{} {}", name(table, condition.column), relation.word())
}

fn value(condition: &Condition) -> String {
    let not = if condition.relation == Relation::IsNot { "not " } else { "" };
    format!("{not}{}", spaced(&condition.written, VALUE_CHARS))
}

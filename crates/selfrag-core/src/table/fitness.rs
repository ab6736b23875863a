//! How well a query fits its question. Any legal query runs, so this is what tells a wrong one.

use super::{
    conditions::Relation,
    grammar::WrittenQuery,
    meant::Meant,
    odds::PLACING,
    query::{Measure, Outcome, Query},
    wording::MOST_ITEMS,
};
use crate::{
    Signals,
    confidence::log_odds,
    text,
    words::{self, has_like},
};

/// With more words unexplained, a question is about the prose around a small table.
const MOST_UNEXPLAINED: usize = 4;
const LONGEST_INITIALS: usize = 3;
const WHOLE: [&str; 4] = ["whole", "entire", "full", "same"];

pub(super) struct Fitness<'a> {
    query: &'a Query,
    meant: &'a Meant,
    probability: f32,
    /// The stems that the query and the table's name account for.
    explained: Vec<String>,
    /// The question's other stems.
    unexplained: Vec<String>,
}

impl<'a> Fitness<'a> {
    pub fn of(query: &'a Query, meant: &'a Meant, written: &WrittenQuery) -> Self {
        let Meant { row, question, .. } = meant;
        let explained =
            words::telling(&format!("{} {} {}", written.text, row.place.source, row.caption()));
        let mut unexplained = words::telling(question);
        unexplained.retain(|it| !has_like(&explained, it));
        Self { query, meant, probability: written.probability, explained, unexplained }
    }

    /// Unless a query `is_expected`, a reader gets what is not plainly one.
    pub fn is_answer(&self, is_expected: bool) -> bool {
        let Query { measure, conditions, .. } = self.query;
        let is_vague = self.is_lookup()
            || (matches!(measure, Measure::Count | Measure::Sum(_)) && conditions.is_empty());
        let is_beside_the_point = match self.unexplained.len() {
            0 => false,
            1..=MOST_UNEXPLAINED => !is_expected && is_vague,
            _ => !self.meant.is_unreadable(),
        };
        let is_whole_column = conditions.is_empty() && self.meant.table.rows.len() > MOST_ITEMS;
        let is_given = conditions
            .iter()
            .any(|it| it.relation == Relation::Is && measure.column() == Some(it.column));
        !(is_beside_the_point
            || (self.is_lookup() && (is_whole_column || is_given))
            || self.drops_a_condition())
    }

    /// A rank that every row shares picks nothing, and an unasked count of one row or none is a slip.
    pub fn is_telling(&self, outcome: &Outcome, is_expected: bool) -> bool {
        let ties =
            self.query.rank.is_some_and(|(_, count)| outcome.items.len() > count + MOST_ITEMS);
        let counts = matches!(self.query.measure, Measure::Count | Measure::Distinct(_));
        !ties && (is_expected || !counts || outcome.selected > 1)
    }

    /// A number always matters, and so do the names in "for Kenya" and "for the legal department".
    fn drops_a_condition(&self) -> bool {
        let columns =
            Vec::from_iter(self.meant.table.columns.iter().flat_map(|it| words::telling(&it.name)));
        let is_column = |word| words::telling(word).iter().any(|it| columns.contains(it));
        let said = Vec::from_iter(self.meant.question.split_whitespace());
        let placed = (0..said.len()).filter(|&at| PLACING.contains(&said[at]));
        let names = placed.filter_map(|at| match said[at + 1..] {
            [name, ..] if name.starts_with(char::is_uppercase) => Some(name),
            ["the", name, kind, ..] if is_column(kind) && !WHOLE.contains(&name) => Some(name),
            _ => None,
        });
        let names = Vec::from_iter(names.flat_map(words::telling));
        let may_be_initials =
            self.query.conditions.iter().any(|it| it.is_mentioned && it.written.contains(' '));
        self.unexplained.iter().any(|word| {
            if word.contains(|c: char| c.is_ascii_digit()) {
                return !self.explained.iter().any(|it| text::numbers(it).any(|own| own == *word));
            }
            names.contains(word)
                && !has_like(&columns, word)
                && !(may_be_initials && word.len() <= LONGEST_INITIALS)
        })
    }

    fn is_lookup(&self) -> bool {
        self.query.measure.is_by_row() && self.query.rank.is_none()
    }

    /// A total is as sure as its query: how likely that was, and how much it explains.
    pub fn signals(&self, outcome: &Outcome) -> Signals {
        let (Meant { table, conditions, .. }, measure) = (self.meant, self.query.measure);
        let is_used =
            |text: &str| words::telling(text).iter().all(|it| has_like(&self.explained, it));
        let asked = words::telling(&self.meant.question);
        let is_named = |at: usize| {
            words::telling(&table.columns[at].name).iter().all(|it| has_like(&asked, it))
        };
        Signals::from([
            ("query", log_odds(self.probability)),
            ("unexplained", self.unexplained.len() as f32),
            (
                "ignoredCell",
                f32::from(conditions.iter().any(|it| it.is_mentioned && !is_used(&it.written))),
            ),
            ("columnNamed", f32::from(measure.column().is_none_or(is_named))),
            ("oneCell", f32::from(self.is_lookup() && outcome.selected == 1)),
            ("count", f32::from(measure == Measure::Count)),
        ])
    }
}

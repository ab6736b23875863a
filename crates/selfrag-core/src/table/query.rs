//! A query, and what running it gives.

use std::collections::BTreeMap;

use super::conditions::{Condition, Relation, as_printed, date_in, number_in};
use crate::{Order, Pick, Table, Values, words};

/// Each holds the index of its column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Measure {
    Count,
    Value(usize),
    Sum(usize),
    Average(usize),
    Distinct(usize),
    /// Less another column of the row, or else between the two values of a condition.
    Difference(usize, Option<usize>),
}

#[derive(Debug, Clone)]
pub(super) struct Query {
    /// With how many are kept.
    pub rank: Option<(Pick, usize)>,
    pub measure: Measure,
    /// The column that names the rows or groups them.
    pub by: Option<usize>,
    pub conditions: Vec<Condition>,
}

/// One figure of a result.
#[derive(Debug, Clone)]
pub(super) struct Item {
    /// Its row's or group's name.
    pub label: String,
    /// A cell of text has none.
    pub number: Option<f64>,
    pub rows: Vec<usize>,
}

pub(super) struct Outcome {
    pub items: Vec<Item>,
    /// How many rows met the conditions.
    pub selected: usize,
    /// How many of those have nothing to measure, and are left out.
    pub skipped: usize,
}

impl Outcome {
    pub fn is_same(&self, other: &Self) -> bool {
        let found = |it: &'_ Item| (it.label.clone(), it.number);
        self.items.iter().map(found).eq(other.items.iter().map(found))
    }
}

impl Measure {
    pub fn column(self) -> Option<usize> {
        match self {
            Self::Count => None,
            Self::Value(at)
            | Self::Sum(at)
            | Self::Average(at)
            | Self::Distinct(at)
            | Self::Difference(at, _) => Some(at),
        }
    }

    pub fn is_by_row(self) -> bool {
        matches!(self, Self::Value(_) | Self::Difference(_, Some(_)))
    }
}

impl Query {
    /// Nothing, if no row has anything to measure.
    pub fn run(&self, table: &Table) -> Option<Outcome> {
        let mut rows: Vec<usize> =
            (0..table.rows.len()).filter(|&row| self.admits(table, row)).collect();
        let selected = rows.len();
        rows.retain(|&row| self.has_value(table, row));
        let skipped = selected - rows.len();
        let mut items: Vec<Item> = self
            .groups(table, rows)?
            .into_iter()
            .map(|(label, rows)| Item {
                label,
                number: self.measured(table, &rows).map(as_printed),
                rows,
            })
            .collect();
        if let Some((pick, count)) = self.rank {
            let sign = if pick == Pick::Most { -1.0 } else { 1.0 };
            let key = |item: &Item| sign * item.number.unwrap_or(0.0);
            items.order_by(|a, b| key(a).total_cmp(&key(b)));
            // A tie for the last place keeps all that share it.
            let last = items.get(count - 1).or(items.last()).map(key)?;
            items.retain(|item| key(item) <= last);
        }
        if let (Measure::Value(column), None, [first, ..]) = (self.measure, self.rank, &items[..]) {
            let cell = |item: &Item| table.rows[item.rows[0]].cell(column);
            if items.iter().all(|it| cell(it) == cell(first)) {
                let rows = items.iter().map(|it| it.rows[0]).collect();
                items = vec![Item { label: String::new(), number: first.number, rows }];
            }
        }
        let is_empty = selected == skipped && self.measure != Measure::Count;
        (!is_empty && !items.is_empty()).then_some(Outcome { items, selected, skipped })
    }

    /// Two values for one column mean either of them.
    fn admits(&self, table: &Table, row: usize) -> bool {
        let holds = |it: &Condition| it.holds(table.rows[row].cell(it.column));
        self.conditions.iter().all(|it| holds(it) || self.alternatives(it).any(holds))
    }

    pub fn alternatives(&self, of: &Condition) -> impl Iterator<Item = &Condition> {
        let is_equality = |it: &Condition| matches!(it.relation, Relation::Is | Relation::Has);
        let (column, has_any) = (of.column, is_equality(of));
        self.conditions.iter().filter(move |it| has_any && it.column == column && is_equality(it))
    }

    fn has_value(&self, table: &Table, row: usize) -> bool {
        let has_number = |column| number_at(table, row, column).is_some();
        match self.measure {
            Measure::Count => true,
            Measure::Value(column) if self.rank.is_some() => has_number(column),
            Measure::Value(column) | Measure::Distinct(column) => {
                !table.rows[row].cell(column).is_empty()
            }
            Measure::Sum(column) | Measure::Average(column) => has_number(column),
            Measure::Difference(column, other) => {
                has_number(column) && other.is_none_or(has_number)
            }
        }
    }

    fn groups(&self, table: &Table, rows: Vec<usize>) -> Option<Vec<(String, Vec<usize>)>> {
        let label =
            |row: usize, by: Option<usize>| by.map_or("", |by| table.rows[row].cell(by)).to_owned();
        if self.measure.is_by_row() {
            // A column that is the same in all of them names none of them.
            let by = self.by.filter(|&by| {
                rows.iter().any(|&row| label(row, Some(by)) != label(rows[0], Some(by)))
            });
            let name = self
                .naming_column(table, &rows)
                .filter(|&it| Some(it) != by && (by.is_none() || self.rank.is_some()));
            let names = |row| {
                Vec::from_iter(
                    [by, name].map(|at| label(row, at)).into_iter().filter(|it| !it.is_empty()),
                )
                .join(", ")
            };
            return Some(rows.iter().map(|&row| (names(row), vec![row])).collect());
        }
        if let Measure::Difference(..) = self.measure {
            if self.rank.is_some() || self.by.is_some() {
                return None;
            }
            let mut pairs = self.conditions.iter().map(|it| Vec::from_iter(self.alternatives(it)));
            let side = |it: &Condition| {
                let own =
                    rows.iter().copied().filter(|&row| it.holds(table.rows[row].cell(it.column)));
                Some((it.written.clone(), Vec::from_iter(own))).filter(|it| !it.1.is_empty())
            };
            return pairs.find(|it| it.len() == 2)?.into_iter().map(side).collect();
        }
        if self.by.is_none() {
            // One figure cannot be ranked.
            return self.rank.is_none().then(|| vec![(String::new(), rows)]);
        }
        let mut groups = BTreeMap::<String, (String, Vec<usize>)>::new();
        for row in rows {
            let label = label(row, self.by);
            groups.entry(words::fold(&label)).or_insert((label, Vec::new())).1.push(row);
        }
        // The rows that name no group are no group to be ranked.
        groups.retain(|label, _| !label.is_empty() || self.rank.is_none());
        Some(groups.into_values().collect())
    }

    /// The first column of words or dates that best tells `rows` apart.
    fn naming_column(&self, table: &Table, rows: &[usize]) -> Option<usize> {
        const SAMPLED: usize = 200;
        const LONGEST_NAME: usize = 80;
        let names = |&column: &usize| {
            let cells = rows.iter().take(SAMPLED).map(|&row| table.rows[row].cell(column));
            let mut cells =
                Vec::from_iter(cells.filter(|it| (1..=LONGEST_NAME).contains(&it.len())));
            cells.order_by(Ord::cmp);
            cells.dedup();
            // A name tells a person more than a code does.
            let words =
                cells.iter().filter(|it| it.len() > 3 && it.contains(char::is_alphabetic)).count();
            let is_called_name = table.columns[column].name.to_lowercase().contains("name");
            (cells.len() + words) * (1 + usize::from(is_called_name))
        };
        let columns =
            (0..table.columns.len()).rev().filter(|&at| table.columns[at].values != Values::Number);
        let best = columns.filter(|_| rows.len() > 1).max_by_key(names);
        best.filter(|&at| Some(at) != self.measure.column())
    }

    fn measured(&self, table: &Table, rows: &[usize]) -> Option<f64> {
        let sum =
            |column| rows.iter().map(|&row| number_at(table, row, column)).sum::<Option<f64>>();
        match self.measure {
            Measure::Count => Some(rows.len() as f64),
            Measure::Value(column) | Measure::Sum(column) | Measure::Difference(column, None) => {
                sum(column)
            }
            Measure::Average(column) => Some(sum(column)? / rows.len() as f64),
            Measure::Difference(column, Some(other)) => Some(sum(column)? - sum(other)?),
            Measure::Distinct(column) => {
                let mut cells = Vec::from_iter(
                    rows.iter().map(|&row| words::fold(table.rows[row].cell(column))),
                );
                cells.order_by(Ord::cmp);
                cells.dedup();
                Some(cells.len() as f64)
            }
        }
    }

    /// The same query on a table that has all of its columns too, by name.
    pub fn on(&self, from: &Table, to: &Table) -> Option<Self> {
        let moved = |at: usize| {
            let own = &from.columns[at];
            to.columns
                .iter()
                .position(|it| it.name.eq_ignore_ascii_case(&own.name) && it.values == own.values)
        };
        let optional = |at: Option<usize>| at.map_or(Some(None), |at| moved(at).map(Some));
        let measure = match self.measure {
            Measure::Count => Measure::Count,
            Measure::Value(at) => Measure::Value(moved(at)?),
            Measure::Sum(at) => Measure::Sum(moved(at)?),
            Measure::Average(at) => Measure::Average(moved(at)?),
            Measure::Distinct(at) => Measure::Distinct(moved(at)?),
            Measure::Difference(at, other) => Measure::Difference(moved(at)?, optional(other)?),
        };
        let mut conditions = self.conditions.clone();
        for condition in &mut conditions {
            condition.column = moved(condition.column)?;
        }
        Some(Self { rank: self.rank, measure, by: optional(self.by)?, conditions })
    }
}

/// A date counts as a number that sorts as it does.
fn number_at(table: &Table, row: usize, column: usize) -> Option<f64> {
    let cell = table.rows[row].cell(column);
    match table.columns[column].values {
        Values::Number => number_in(cell),
        Values::Date => {
            let [year, month, day] = date_in(cell)?;
            let time = cell.get(11..).unwrap_or_default().split(':').take(3).zip([1e2, 1e4, 1e6]);
            let time: f64 =
                time.filter_map(|(part, scale)| Some(number_in(part.get(..2)?)? / scale)).sum();
            Some(f64::from(year * 10_000 + month * 100 + day) + time)
        }
        Values::Text => None,
    }
}

//! Says what was computed, and over which rows.

use super::{
    conditions::Relation,
    query::{Item, Measure, Outcome, Query},
};
use crate::{Pick, Table, Values};

pub(super) const MOST_ITEMS: usize = 20;

/// The result as a sentence, or as a line for each item under one.
pub(super) fn worded(table: &Table, query: &Query, outcome: &Outcome) -> String {
    let Outcome { items, selected, skipped } = outcome;
    let name = |at: usize| &table.columns[at].name;
    let measured = match query.measure {
        Measure::Count => "number of rows".into(),
        Measure::Value(at) => name(at).clone(),
        Measure::Sum(at) | Measure::Average(at) if *selected == 1 => name(at).clone(),
        Measure::Sum(at) => format!("sum of {}", name(at)),
        Measure::Average(at) => format!("average of {}", name(at)),
        Measure::Distinct(at) => format!("number of different values of {}", name(at)),
        Measure::Difference(at, None) => format!("difference in {}", name(at)),
        Measure::Difference(at, Some(other)) => format!("{} minus {}", name(at), name(other)),
    };
    let rank = match query.rank {
        Some((Pick::Most, _)) => "largest ",
        Some((Pick::Least, _)) => "smallest ",
        None => "",
    };
    let by = query.by.filter(|_| !query.measure.is_by_row()).map(|at| format!(" by {}", name(at)));
    let subject =
        format!("The {rank}{measured}{}{}", by.unwrap_or_default(), conditions(table, query));
    let left_out =
        if *skipped > 0 { format!(", leaving out {skipped} with no value") } else { String::new() };
    let over = match (*selected, table.rows.len()) {
        (1, _) => String::new(),
        (selected, all) if selected == all => format!(" (all {all} rows{left_out})"),
        (selected, all) => format!(" ({selected} of {all} rows{left_out})"),
    };
    let shown = |item: &Item| figure(table, query, item);
    match &items[..] {
        [a, b] if matches!(query.measure, Measure::Difference(_, None)) => {
            let summed = if *selected > 2 { ", each summed" } else { "" };
            let gap = headline(table, query, outcome);
            format!(
                "{subject} is {gap}: {} for {} and {} for {}{summed}{over}.",
                shown(a),
                a.label,
                shown(b),
                b.label
            )
        }
        [only] if only.label.is_empty() => format!("{subject} is {}{over}.", shown(only)),
        [only] => format!("{subject} is {}, for {}{over}.", shown(only), only.label),
        _ => {
            let line = |item: &Item| match item.label.as_str() {
                "" => format!("\n- {}", shown(item)),
                label => format!("\n- {label}: {}", shown(item)),
            };
            let more = items
                .len()
                .checked_sub(MOST_ITEMS + 1)
                .map(|it| format!("\n- and {} more", it + 1));
            format!(
                "{subject}{over}:{}",
                String::from_iter(items.iter().take(MOST_ITEMS).map(line).chain(more))
            )
        }
    }
}

fn conditions(table: &Table, query: &Query) -> String {
    let mut said = String::new();
    for (at, it) in query.conditions.iter().enumerate() {
        let is_alternative =
            at > 0 && query.alternatives(it).any(|other| *other == query.conditions[at - 1]);
        let verb = if matches!(it.relation, Relation::Is | Relation::IsNot | Relation::Has) {
            ""
        } else {
            "is "
        };
        said += &match (at, is_alternative) {
            (_, true) => format!(" or {}", it.written),
            _ => {
                let link = if at == 0 { "where" } else { "and" };
                format!(
                    " {link} {} {verb}{} {}",
                    table.columns[it.column].name,
                    it.relation.word(),
                    it.written
                )
            }
        };
    }
    said
}

/// The one figure that a result comes to, or else its first.
pub(super) fn headline(table: &Table, query: &Query, Outcome { items, .. }: &Outcome) -> String {
    match (&items[..], query.measure) {
        ([a, b], Measure::Difference(_, None)) => {
            let number = a.number.zip(b.number).map(|(a, b)| (a - b).abs());
            figure(table, query, &Item { number, ..a.clone() })
        }
        _ => figure(table, query, &items[0]),
    }
}

/// A cell is given with all of its digits, and what was computed is rounded.
fn figure(table: &Table, query: &Query, item: &Item) -> String {
    let column = query.measure.column().map(|at| (at, &table.columns[at]));
    let digits = match (query.measure, item.number) {
        (Measure::Value(at), number) => {
            let row = &table.rows[item.rows[0]];
            if number.is_none() || table.columns[at].values != Values::Number {
                return row.cell(at).into();
            }
            let grouped = grouped(row.cell(at));
            if row.passage.text.contains(&grouped) { grouped } else { row.cell(at).into() }
        }
        (Measure::Count | Measure::Distinct(_), number) => {
            return grouped(&number.unwrap_or(0.0).to_string());
        }
        (_, number) => grouped(&rounded(number.unwrap_or(0.0))),
    };
    match column.and_then(|(_, it)| it.unit.as_deref().filter(|&unit| unit != it.name)) {
        None => digits,
        Some("%") => digits + "%",
        Some(sign) if sign.ends_with(['$', '€', '£', '¥', '₹']) => {
            match digits.strip_prefix('-') {
                Some(digits) => format!("-{sign}{digits}"),
                None => format!("{sign}{digits}"),
            }
        }
        Some(unit) => format!("{digits} {unit}"),
    }
}

/// To two places, or to four figures if that is more.
fn rounded(number: f64) -> String {
    let places = if number.abs() >= 1.0 || number == 0.0 {
        2
    } else {
        (3.0 - number.abs().log10().floor()).min(12.0) as usize
    };
    let digits = format!("{number:.places$}");
    let short = digits.trim_end_matches('0').trim_end_matches('.');
    if places == 2 && short.contains('.') { digits } else { short.into() }
}

fn grouped(digits: &str) -> String {
    let start = usize::from(digits.starts_with('-'));
    let (mut grouped, end) = (digits.to_owned(), digits.find('.').unwrap_or(digits.len()));
    if digits[start..end].bytes().all(|it| it.is_ascii_digit()) {
        (start + 1..end).rev().skip(2).step_by(3).for_each(|at| grouped.insert(at, ','));
    }
    grouped
}

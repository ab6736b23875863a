//! The conditions that a question may put on a table's rows. Code finds them, and the model chooses.

use std::{cmp::Ordering, collections::HashSet};

use crate::{
    Order, Table, Values,
    dates::{self, Date},
    text, words,
};

/// A column with no more values than this offers them all, named or not ("paid is Yes").
const FEW_VALUES: usize = 12;
/// The most words of a question that are looked for within a cell.
const LONGEST_RUN: usize = 4;
/// A longer cell is prose, and holds some word of most questions.
const NAME_WORDS: usize = 10;
const MOST_MENTIONS: usize = 8;
const SCALES: [(&str, f64); 6] =
    [("k", 1e3), ("thousand", 1e3), ("m", 1e6), ("million", 1e6), ("bn", 1e9), ("billion", 1e9)];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Is,
    IsNot,
    Has,
    Over,
    Under,
    AtLeast,
    AtMost,
    After,
    Before,
}

const ORDERED: [Relation; 8] = {
    use Relation::*;
    [Is, IsNot, Over, Under, AtLeast, AtMost, After, Before]
};

impl Relation {
    pub fn word(self) -> &'static str {
        ["is", "is not", "has", "over", "under", "at least", "at most", "after", "before"]
            [self as usize]
    }

    fn admits(self, order: Ordering) -> bool {
        match self {
            Self::Is | Self::Has => order.is_eq(),
            Self::IsNot => order.is_ne(),
            Self::Over | Self::After => order.is_gt(),
            Self::Under | Self::Before => order.is_lt(),
            Self::AtLeast => order.is_ge(),
            Self::AtMost => order.is_le(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Value {
    /// A cell's stems.
    Words(Vec<String>),
    Number(f64),
    Date(Date),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Condition {
    pub column: usize,
    pub relation: Relation,
    /// As the cell or the question has it.
    pub written: String,
    value: Value,
    /// The question plainly names it, so the model is shown it.
    pub is_mentioned: bool,
    /// The words around its value say this relation.
    pub is_cued: bool,
}

impl Condition {
    pub fn is_whole_mention(&self) -> bool {
        self.is_mentioned && self.relation == Relation::Is
    }

    pub fn holds(&self, cell: &str) -> bool {
        let order = match &self.value {
            Value::Words(stems) if self.relation == Relation::Has => {
                return may_hold(cell, stems) && holds_all(&words::telling(cell), stems);
            }
            Value::Words(_) => Some(words::fold(cell).cmp(&words::fold(&self.written))),
            Value::Number(number) => number_in(cell).and_then(|own| own.partial_cmp(number)),
            // Only as far as the question goes: every day of March "is" March.
            Value::Date(date) => date_in(cell).map(|own| {
                let asked = [date.year, date.month, date.day];
                let own = [0, 1, 2].map(|at| if asked[at] == 0 { 0 } else { own[at] });
                own.cmp(&asked)
            }),
        };
        order.map_or(self.relation == Relation::IsNot, |order| self.relation.admits(order))
    }
}

pub(super) fn number_in(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|it: &f64| it.is_finite())
}

/// Without the error of binary fractions, by which 0.1 + 0.2 is not 0.3.
pub(super) fn as_printed(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

pub(super) fn date_in(cell: &str) -> Option<[u32; 3]> {
    let mut parts = cell.split(['-', 'T', ' ']).map(|part| part.parse().ok());
    let year = parts.next()?.filter(|it| (1000..=9999).contains(it))?;
    let mut next = || parts.next().flatten().filter(|&it| it <= 31).unwrap_or(0);
    Some([year, next(), next()])
}

/// Every condition that `question` could mean.
pub(super) fn candidates(table: &Table, file: &str, question: &str) -> Vec<Condition> {
    // The file's own name is no condition on its rows.
    let question = &question.replacen(file, "", 1);
    let names = table.columns.iter().map(|it| it.name.as_str()).chain([file]);
    let names = Vec::from_iter(names.flat_map(words::telling));
    let mut all = Vec::new();
    for (column, of) in table.columns.iter().enumerate() {
        let mut seen = HashSet::new();
        let cells = table.rows.iter().map(|row| row.cell(column));
        let cells: Vec<&str> =
            cells.filter(|cell| !cell.is_empty() && seen.insert(*cell)).collect();
        let values = match of.values {
            Values::Text => {
                all.extend(on_text(column, &cells, question, &names));
                continue;
            }
            Values::Date => dates_in(question),
            Values::Number => {
                let is_share = |cell: &&str| number_in(cell).is_none_or(|it| it.abs() <= 1.0);
                let are_shares = of.unit.is_none() && cells.iter().all(is_share);
                let may_be_percent = are_shares
                    || of.unit.as_deref() == Some("%")
                    || cells.iter().all(|it| number_in(it).is_none_or(|it| it.abs() <= 100.0));
                let mut numbers = numbers_in(question, are_shares);
                numbers.retain(|(it, _)| {
                    may_be_percent || !question.contains(&format!("{}%", it.trim_end_matches('%')))
                });
                numbers
            }
        };
        for (written, value) in values {
            let is = Condition {
                column,
                relation: Relation::Is,
                written,
                value,
                is_mentioned: false,
                is_cued: false,
            };
            // "One" is seldom a cell.
            let is_spelled =
                of.values == Values::Number && !is.written.contains(|c: char| c.is_ascii_digit());
            let is_held = !is_spelled && cells.iter().any(|cell| is.holds(cell));
            let cued = relation_to(&is.written, question);
            let relations = cued.map_or(ORDERED.to_vec(), Vec::from);
            all.extend(relations.into_iter().map(|relation| Condition {
                relation,
                is_mentioned: is_held && relation == Relation::Is,
                is_cued: cued.is_some(),
                ..is.clone()
            }));
        }
    }
    keep_plainest_mentions(&mut all);
    all
}

/// The relations that the words around `value` leave open, if they say.
fn relation_to(value: &str, question: &str) -> Option<[Relation; 2]> {
    use Relation::*;
    const CUES: [(&str, [Relation; 2]); 4] = [
        (
            "on or after _|not less than _|not under _|not below _|not before _|\
             at least _|since _|between _|no less than _|_ or more|_ or later|_ or above",
            [AtLeast; 2],
        ),
        (
            "on or before _|not more than _|not over _|not above _|not exceeding _|not after _|\
             at most _|up to _|no more than _|_ or less|_ or fewer|_ or earlier",
            [AtMost; 2],
        ),
        (
            "over _|above _|more than _|greater than _|higher than _|exceeding _|after _",
            [Over, After],
        ),
        ("under _|below _|less than _|fewer than _|lower than _|before _", [Under, Before]),
    ];
    let question = text::spaced(question);
    let is_said = |cue: &str| question.contains(&text::spaced(&cue.replace('_', value)));
    // "Over 2023" is also a span of time.
    let is_span = is_said("over _") && !dates::find(value).is_empty();
    CUES.iter().find(|(cues, _)| !is_span && cues.split('|').any(is_said)).map(|it| it.1)
}

fn on_text(column: usize, cells: &[&str], question: &str, names: &[String]) -> Vec<Condition> {
    let asked = words::telling(question);
    let said: Vec<&str> = question
        .split_whitespace()
        .map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()))
        .collect();
    let condition = |relation, written: &str, stems: &[String], is_mentioned| Condition {
        column,
        relation,
        written: written.into(),
        value: Value::Words(stems.to_vec()),
        is_mentioned,
        is_cued: false,
    };
    let is_few = cells.len() <= FEW_VALUES;
    let is_abbreviated = |cell: &str| {
        let initials: String = cell
            .split(' ')
            .filter_map(|it| it.chars().next().filter(char::is_ascii_uppercase))
            .collect();
        initials.len() > 1 && said.contains(&initials.as_str())
    };
    let near = cells.iter().filter(|cell| {
        is_few || asked.chunks(1).any(|stem| may_hold(cell, stem)) || is_abbreviated(cell)
    });
    let near: Vec<(&str, Vec<String>)> = near.map(|&cell| (cell, words::telling(cell))).collect();

    let mut found = Vec::new();
    for (cell, stems) in &near {
        let is_named = (!stems.is_empty() && holds_all(&asked, stems)) || is_abbreviated(cell);
        if is_named || (is_few && stems.len() <= NAME_WORDS) {
            found.push(condition(Relation::Is, cell, stems, is_named));
            found.push(condition(Relation::IsNot, cell, stems, false));
        }
    }
    for run in (1..=LONGEST_RUN).rev().flat_map(|len| said.windows(len)) {
        let (written, is_telling) = (run.join(" "), |word| !words::telling(word).is_empty());
        let stems = words::telling(&written);
        let holders = near.iter().filter(|(_, own)| holds_all(own, &stems));
        if let Some(shortest) = holders.map(|(_, own)| own.len()).min()
            && is_telling(run[0])
            && is_telling(run[run.len() - 1])
        {
            let is_name = shortest <= NAME_WORDS && !holds_all(names, &stems);
            found.push(condition(Relation::Has, &written, &stems, is_name));
        }
    }
    found
}

/// "Engineering" is no mention beside "Civil Engineering", nor a cell's part beside a whole cell.
fn keep_plainest_mentions(all: &mut [Condition]) {
    let rank = |it: &Condition| match &it.value {
        Value::Words(stems) => (stems.len(), it.relation == Relation::Is),
        Value::Date(_) => (words::telling(&it.written).len(), true),
        Value::Number(_) => (1, true),
    };
    let mut order: Vec<usize> = (0..all.len()).filter(|&at| all[at].is_mentioned).collect();
    order.order_by_key(|&at| std::cmp::Reverse(rank(&all[at])));
    let wholes =
        all.iter().filter(|it| it.is_whole_mention()).map(|it| words::telling(&it.written));
    let wholes = Vec::from_iter(wholes);
    let mut kept: Vec<(Vec<String>, (usize, bool))> = Vec::new();
    for at in order {
        let own = (words::telling(&all[at].written), rank(&all[at]));
        let straddles = |whole: &Vec<String>| {
            own.0.iter().any(|it| whole.contains(it)) && !holds_all(&own.0, whole)
        };
        let is_outdone = (!own.1.1 && wholes.iter().any(straddles))
            || kept.iter().any(|(stems, rank)| *rank > own.1 && holds_all(stems, &own.0));
        all[at].is_mentioned = !is_outdone && kept.len() < MOST_MENTIONS;
        kept.extend(all[at].is_mentioned.then_some(own));
    }
}

pub(super) fn holds_all(held: &[String], wanted: &[String]) -> bool {
    wanted.iter().all(|stem| held.contains(stem))
}

/// A quick test, since a table may have a million cells and stemming is slow.
fn may_hold(cell: &str, stems: &[String]) -> bool {
    let folded = words::fold(cell);
    stems.iter().all(|stem| folded.contains(text::first_chars(stem, stem.len().clamp(3, 5) - 1)))
}

/// "04/03/2025" could be either of two days, and so is neither.
fn dates_in(question: &str) -> Vec<(String, Value)> {
    let certain = dates::find(question).into_iter().filter(|it| it.readings.len() == 1);
    let mut found = Vec::from_iter(
        certain.map(|it| (question[it.range].to_owned(), Value::Date(it.readings[0]))),
    );
    // Alone it may be a verb, but there is a column of dates.
    if text::words(question)
        .zip(text::words(question).skip(1))
        .any(|(a, b)| a == "in" && b == "may")
        && found.is_empty()
    {
        found.push(("May".into(), Value::Date(Date { year: 0, month: 5, day: 0 })));
    }
    found
}

/// Each number, with and without what stands around it. In a column of `shares`, 5% is 0.05.
fn numbers_in(question: &str, are_shares: bool) -> Vec<(String, Value)> {
    let said: Vec<&str> = question
        .split_whitespace()
        .map(|it| it.trim_end_matches(['?', ',', '.', '!', ')']))
        .collect();
    let mut found = Vec::new();
    for (at, &word) in said.iter().enumerate() {
        let spelled = text::spelled_numbers(word).pop();
        let bare = word.trim_start_matches(|c: char| !c.is_ascii_digit() && !"-−.".contains(c));
        let bare = bare.trim_end_matches(|c: char| !c.is_ascii_digit());
        let Some(number) =
            number_in(&spelled.unwrap_or_else(|| bare.replace(',', "").replace('−', "-")))
        else {
            continue;
        };
        let suffix = word.rsplit(|c: char| c.is_ascii_digit()).next().filter(|_| !bare.is_empty());
        let suffix = suffix.filter(|it| !it.is_empty());
        let after = suffix.or(said.get(at + 1).copied()).unwrap_or_default().to_lowercase();
        let scale = match SCALES.iter().find(|(name, _)| *name == after) {
            None if are_shares && ["%", "percent"].contains(&after.as_str()) => Some(0.01),
            // "1500m" may be metres.
            Some(("m", _)) if word.starts_with(|c: char| c.is_ascii_digit()) && number >= 100.0 => {
                None
            }
            scale => scale.map(|it| it.1),
        };
        let value = Value::Number(as_printed(number * scale.unwrap_or(1.0)));
        let whole = if scale.is_some() && suffix.is_none() {
            format!("{word} {after}")
        } else {
            word.into()
        };
        let short = (scale.is_none() && bare != word && !bare.is_empty()).then(|| bare.to_owned());
        found.extend([whole].into_iter().chain(short).map(|written| (written, value.clone())));
    }
    found
}

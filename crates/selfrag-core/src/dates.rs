//! Finds dates in text, however they are spelled.

use std::ops::{Range, RangeInclusive};

/// In order.
pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const YEARS: RangeInclusive<u32> = 1000..=2199;
/// Alone, an earlier number is more often an amount.
const LONE_YEARS: RangeInclusive<u32> = 1900..=2099;

/// A year, a month or a day. What the text does not say is zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Date {
    pub year: u32,
    pub month: u32,
    pub day: u32,
}

/// The smallest unit that a date says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Precision {
    Year,
    Month,
    Day,
}

impl Date {
    /// How much it says.
    pub fn precision(self) -> Precision {
        match self {
            Self { day: 1.., .. } => Precision::Day,
            Self { month: 1.., .. } => Precision::Month,
            _ => Precision::Year,
        }
    }

    /// They differ in nothing that both say.
    pub fn agrees_with(self, other: Self) -> bool {
        let pairs = [(self.year, other.year), (self.month, other.month), (self.day, other.day)];
        pairs.iter().all(|&(a, b)| a == b || a == 0 || b == 0)
    }
}

/// A date in a text.
pub struct Written {
    /// Its bytes.
    pub range: Range<usize>,
    /// "04/03/2025" has two.
    pub readings: Vec<Date>,
}

/// A run of ASCII digits or of ASCII letters.
struct Token<'a> {
    text: &'a str,
    start: usize,
    /// What stands between it and the one before.
    gap: &'a str,
}

/// How many tokens a date takes, and its readings as year, month and day.
type Parsed = (usize, Vec<[u32; 3]>);

/// Every date in `text`, in order.
pub fn find(text: &str) -> Vec<Written> {
    let (tokens, mut found, mut at) = (tokens(text), Vec::new(), 0);
    while at < tokens.len() {
        let (before, rest) = (tokens[..at].last(), &tokens[at..]);
        // It would be the end of a longer number, as in 1.2025.
        let is_within = matches!(rest[0].gap, "." | ",")
            && before.is_some_and(Token::is_number)
            && rest[0].is_number();
        let is_after_on = before.is_some_and(|it| it.text.eq_ignore_ascii_case("on"));
        let parsed = || {
            in_digits(rest, is_after_on)
                .or_else(|| in_words(rest, is_after_on))
                .or_else(|| years(rest))
        };
        let Some((len, readings)) = (!is_within).then(parsed).flatten() else {
            at += 1;
            continue;
        };
        let last = &rest[len - 1];
        let mut readings: Vec<_> =
            readings.into_iter().map(|[year, month, day]| Date { year, month, day }).collect();
        readings.dedup();
        found.push(Written { range: rest[0].start..last.start + last.text.len(), readings });
        at += len;
    }
    found
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let (mut tokens, mut start, mut last_end) = (Vec::new(), 0, 0);
    for run in text.as_bytes().chunk_by(|a, b| class(a) == class(b)) {
        let end = start + run.len();
        if run[0].is_ascii_alphanumeric() {
            tokens.push(Token { text: &text[start..end], start, gap: &text[last_end..start] });
            last_end = end;
        }
        start = end;
    }
    tokens
}

/// 2025-03-05, 2025年3月5日, 20250305, 5.3.2025, 3/5/25, "on 3/5", 3月5日 and 2025-03.
fn in_digits(tokens: &[Token], is_after_on: bool) -> Option<Parsed> {
    let first = tokens[0].number()?;
    let next = |index: usize| tokens.get(index).filter(|it| it.follows_mark() && it.is_number());
    let valid = |len, mut readings: Vec<[u32; 3]>| {
        readings.retain(|[_, month, day]| (1..=12).contains(month) && (1..=31).contains(day));
        (!readings.is_empty()).then_some((len, readings))
    };
    if tokens[0].text.len() == 8 && LONE_YEARS.contains(&(first / 10_000)) {
        return valid(1, vec![[first / 10_000, first / 100 % 100, first % 100]]);
    }
    let (token, second) = next(1).and_then(|it| Some((it, it.day()?)))?;
    if let Some(year) = tokens[0].year() {
        // 2011-12 is two years.
        let is_month = second <= 12
            && second != (year + 1) % 100
            && LONE_YEARS.contains(&year)
            && !matches!(token.gap, "." | " ");
        return match next(2).and_then(Token::day) {
            Some(day) => valid(3, vec![[year, second, day]]),
            None => is_month.then(|| (2, vec![[year, second, 0]])),
        };
    }
    let either_way = |len, year| valid(len, vec![[year, second, first], [year, first, second]]);
    match (token.gap.trim(), next(2).filter(|it| it.gap == token.gap)) {
        ("月" | "월", _) => valid(2, vec![[0, first, second]]),
        ("/", Some(year)) if year.text.len() == 2 => either_way(3, 2000 + year.number()?),
        ("/", None) if is_after_on => either_way(2, 0),
        (_, year) => either_way(3, year?.year()?),
    }
}

/// "5 March 2025", "the 5th of March", "Mar. 5, 2025", "2025-Mar-05", "March 2025" and "March".
fn in_words(tokens: &[Token], is_after_on: bool) -> Option<Parsed> {
    let mut words = Words { tokens, taken: 0 };
    let mut year = words.take(Token::year);
    let (mut day, mut is_ordinal) = if year.is_none() { words.day().unzip() } else { (None, None) };
    if day.is_some() {
        words.skip(&["of"]);
    }
    let (name, month) = words.take(|it| Some((it.text, it.month()?)))?;
    if day.is_none() {
        (day, is_ordinal) = words
            .attempt(|words| {
                words.skip(&["the"]);
                words.day()
            })
            .unzip();
    }
    year = year.or_else(|| {
        words.attempt(|words| {
            words.skip(&["of"]);
            words.take(Token::year)
        })
    });
    // "May" and "march" are verbs too, and "Jan" and "Dec" are more than months.
    let is_sure = match (day, year) {
        (_, Some(_)) => true,
        (Some(_), None) => name != "may" || is_after_on || is_ordinal == Some(true),
        (None, None) => name != "may" && name.eq_ignore_ascii_case(MONTHS[month as usize - 1]),
    };
    is_sure.then(|| (words.taken, vec![[year.unwrap_or(0), month, day.unwrap_or(0)]]))
}

/// 2025, and 2024-25.
fn years(tokens: &[Token]) -> Option<Parsed> {
    let year = tokens[0].year().filter(|year| LONE_YEARS.contains(year))?;
    match tokens.get(1).filter(|next| next.is_number()) {
        Some(next) if matches!(next.gap, "." | ",") => None,
        Some(next) if next.follows_mark() && next.number() == Some((year + 1) % 100) => {
            Some((2, vec![[year, 0, 0], [year + 1, 0, 0]]))
        }
        _ => Some((1, vec![[year, 0, 0]])),
    }
}

/// Reads tokens that stand close together.
struct Words<'a> {
    tokens: &'a [Token<'a>],
    taken: usize,
}

impl<'a> Words<'a> {
    fn take<T>(&mut self, read: impl Fn(&Token<'a>) -> Option<T>) -> Option<T> {
        let is_close = |it: &&Token| {
            matches!(it.gap.trim_matches([' ', '\u{a0}']), "" | "," | "." | "-" | "_" | "/")
        };
        let value =
            read(self.tokens.get(self.taken).filter(|it| self.taken == 0 || is_close(it))?)?;
        self.taken += 1;
        Some(value)
    }

    fn skip(&mut self, words: &[&str]) -> bool {
        self.take(|it| words.iter().find(|word| word.eq_ignore_ascii_case(it.text))).is_some()
    }

    /// With whether it is written as an ordinal.
    fn day(&mut self) -> Option<(u32, bool)> {
        Some((self.take(Token::day)?, self.skip(&["st", "nd", "rd", "th"])))
    }

    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let taken = self.taken;
        read(self).or_else(|| {
            self.taken = taken;
            None
        })
    }
}

impl Token<'_> {
    fn is_number(&self) -> bool {
        self.text.as_bytes()[0].is_ascii_digit()
    }

    fn number(&self) -> Option<u32> {
        self.text.parse().ok()
    }

    fn year(&self) -> Option<u32> {
        self.number().filter(|year| self.text.len() == 4 && YEARS.contains(year))
    }

    fn day(&self) -> Option<u32> {
        self.number().filter(|day| self.text.len() <= 2 && (1..=31).contains(day))
    }

    fn month(&self) -> Option<u32> {
        let is_named = |month: &&str| {
            let is_short = self.text.len() == 3 || self.text.eq_ignore_ascii_case("sept");
            let name = if is_short { month.get(..self.text.len()).unwrap_or(month) } else { month };
            name.eq_ignore_ascii_case(self.text)
        };
        MONTHS.iter().position(is_named).map(|index| index as u32 + 1)
    }

    fn follows_mark(&self) -> bool {
        matches!(self.gap, "-" | "/" | "." | "_" | "–" | "年" | "月" | "년 " | "월 ")
    }
}

#[cfg(test)]
mod tests {
    fn read(text: &str) -> String {
        let readings = super::find(text).into_iter().flat_map(|written| written.readings);
        readings
            .map(|it| format!("{}-{}-{}", it.year, it.month, it.day))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn a_day_is_read_however_it_is_spelled() {
        let spellings = "2025-03-15|2025/3/15.md|notes_20250315|15.03.2025|3/15/2025|15/3/25|15 March 2025|\
            the 15th of march, 2025|Mar. 15, 2025|March the 15th 2025|2025-Mar-15|15Mar2025|2025年3月15日|\
            2025년 3월 15일|2025-03-15T10:30";
        for text in spellings.split('|') {
            assert_eq!(read(text), "2025-3-15", "{text}");
        }
    }

    #[test]
    fn only_what_is_written_is_read() {
        let cases = [
            ("on April 3rd?", "0-4-3"),
            ("on 3/15", "0-3-15"),
            ("04/03/2025", "2025-3-4 2025-4-3"),
            ("March 2025, 2025-04", "2025-3-0 2025-4-0"),
            ("FY2011-12", "2011-0-0 2012-0-0"),
            ("Rule 5 may apply to 3/4 of v1.2.3, or 2020.50, says Jan.", ""),
        ];
        for (text, dates) in cases {
            assert_eq!(read(text), dates, "{text}");
        }
    }
}

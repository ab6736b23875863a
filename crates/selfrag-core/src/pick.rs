//! Which of several values is the highest or the lowest. Code compares them, never the model.

use crate::{
    Pick, Sentence,
    dates::{self, Precision},
    findings::Findings,
    text, words,
};

/// In days.
const SPANS: [(&str, f64); 7] = [
    ("second", 1.0 / 86_400.0),
    ("minut", 1.0 / 1440.0),
    ("hour", 1.0 / 24.0),
    ("day", 1.0),
    ("week", 7.0),
    ("month", 365.25 / 12.0),
    ("year", 365.25),
];
const DATE: &str = "date";
/// None of these currencies has thousandths.
const SYMBOLS: &str = "$€£¥₹";
const CURRENCIES: &str = "USD EUR GBP JPY CNY INR CAD AUD NZD CHF SEK NOK DKK PLN CZK BRL MXN ZAR";

/// Superlatives that say their measure, with the question for it.
const MEASURES: [(&str, &str); 3] = [
    ("cheapest cheaper dearest dearer expensive costliest priciest", "What is the price?"),
    ("oldest newest earliest latest recent", "What is the date?"),
    ("fastest quickest slowest", "How long does it take?"),
];

/// "Older" and "faster" may be either, by what is measured.
const COMPARING: [(&str, Pick); 2] = [
    (
        "bigger biggest dearer dearest heavier heaviest higher highest larger largest later latest longer longest",
        Pick::Most,
    ),
    (
        "cheaper cheapest earlier earliest fewer fewest lighter lightest lower lowest shorter shortest smaller smallest",
        Pick::Least,
    ),
];

/// The pick that `question` names in so many words. The model at times takes the opposite.
pub(crate) fn named_in(question: &str) -> Option<Pick> {
    let mut named = COMPARING.iter().filter(|(cues, _)| text::has_any(question, cues));
    // In "the least costly of the latest quotes", that word is not what is compared.
    let is_only = !text::has_any(question, "best better least less more most worse worst");
    named.next().filter(|_| is_only && named.next().is_none()).map(|it| it.1)
}

/// A query that only repeats words of its `question` asks for nothing that could be compared.
pub(crate) fn name_measure(query: &mut String, question: &str) {
    let asked = words::telling(question);
    if let Some((_, measure)) = MEASURES.iter().find(|(cues, _)| text::has_any(question, cues))
        && words::telling(query).iter().all(|it| asked.contains(it))
    {
        *query = (*measure).into();
    }
}

/// Puts the conclusion first. Where the values cannot be compared, that part is unanswered.
pub(crate) fn concluded(mut findings: Findings, pick: Pick) -> Findings {
    // One passage has made the pick itself.
    if findings.sentences.iter().all(|it| it.part.is_none()) {
        return findings;
    }
    match conclusion(&findings.sentences, pick) {
        Some(conclusion) => findings.sentences.insert(0, conclusion),
        None => findings.unanswered.push("a comparison of these".into()),
    }
    findings
}

fn conclusion(sentences: &[Sentence], pick: Pick) -> Option<Sentence> {
    let values = Vec::from_iter(sentences.iter().map(|it| it.value.as_deref().unwrap_or_default()));
    let amounts: Option<Vec<_>> = values.iter().map(|it| amount(it)).collect();
    let amounts = amounts.filter(|it| it.len() > 1)?;
    let unit = &amounts[0].1;
    if amounts.iter().any(|(_, other)| other != unit) {
        return None;
    }
    let sign = if pick == Pick::Most { 1.0 } else { -1.0 };
    let extreme = amounts.iter().map(|it| sign * it.0).fold(f64::MIN, f64::max);
    let winners = || (0..amounts.len()).filter(|&at| sign * amounts[at].0 == extreme);
    let parts: Vec<&str> = winners().filter_map(|at| sentences[at].part.as_deref()).collect();
    let first = winners().next()?;
    let weakest = sentences.iter().min_by(|a, b| a.confidence.total_cmp(&b.confidence))?;
    let word = match (pick, unit == DATE) {
        (Pick::Most, true) => "latest",
        (Pick::Least, true) => "earliest",
        (Pick::Most, false) => "highest",
        (Pick::Least, false) => "lowest",
    };
    Some(Sentence {
        text: format!(
            "The {word} is {} ({}).",
            values[first].trim_end_matches('.'),
            parts.join("; ")
        ),
        value: Some(values[first].into()),
        part: None,
        computed: None,
        citations: winners().flat_map(|at| sentences[at].citations.clone()).collect(),
        ..weakest.clone()
    })
}

/// The one number that `value` gives, and the signs and the word that say what it counts.
fn amount(value: &str) -> Option<(f64, String)> {
    if let [written] = &dates::find(value)[..]
        && let [date] = written.readings[..]
        && date.precision() > Precision::Year
        && date.year > 0
    {
        return Some((f64::from(date.year * 10_000 + date.month * 100 + date.day), DATE.into()));
    }
    let is_code = |word: &&str| word.len() == 3 && word.chars().all(|c| c.is_ascii_uppercase());
    let mut signs =
        String::from_iter(value.chars().filter(|it| *it == '%' || SYMBOLS.contains(*it)));
    signs.extend(value.split(|c: char| !c.is_alphabetic()).filter(is_code));
    let is_money =
        signs.contains(|it| SYMBOLS.contains(it)) || CURRENCIES.split(' ').any(|it| it == signs);
    let plain = with_decimal_point(value, is_money)?;
    let mut numbers: Vec<_> = text::numbers(&plain).chain(text::spelled_numbers(value)).collect();
    numbers.dedup();
    let [number] = &numbers[..] else { return None };
    let is_negative = value.trim_start().starts_with(['-', '−']);
    let number = number.parse::<f64>().ok()? * if is_negative { -1.0 } else { 1.0 };
    let stems = words::telling(value);
    let after = value.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    let mut counted = words::telling(after).into_iter();
    let word = counted.find(|it| !signs.to_lowercase().contains(it)).unwrap_or_default();
    let is_rate =
        !signs.is_empty() || text::words(after).any(|it| ["per", "a", "an"].contains(&&*it));
    match SPANS.iter().find(|(span, _)| stems.iter().any(|it| it == span)) {
        _ if stems.iter().any(|it| it == "hundr") => None,
        Some((span, _)) if is_rate => Some((number, format!("{signs}{word}/{span}"))),
        Some((_, days)) => Some((number * days, "days".into())),
        None => Some((number, signs + &word)),
    }
}

/// "1.200,50" as "1200.50". Nothing for "1.200", which may be either, unless it `is_money`.
fn with_decimal_point(value: &str, is_money: bool) -> Option<String> {
    let figure = value.trim_matches(|c: char| !c.is_ascii_digit());
    let Some(at) = figure.rfind([',', '.']) else { return Some(value.into()) };
    let is_thousands = figure.len() - at == 4 && !figure.starts_with('0');
    match (figure[at..].starts_with(','), is_thousands) {
        (false, true) if !is_money => None,
        (true, false) | (false, true) => Some(value.replace('.', "").replace(',', ".")),
        _ => Some(value.into()),
    }
}

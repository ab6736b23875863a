//! Keeps a search to what its query names.
//!
//! A reference names some passages, which go first, and rules out their like: other files, other
//! days' notes, other clauses. A passage that mentions it is never ruled out.

use std::mem::discriminant;

use fnv::{FnvHashMap, FnvHashSet};
use selfrag_core::{Passage, text};

use selfrag_core::dates::{Date, Precision};

use crate::{
    Query,
    labels::{self, Series},
    names::{self, Name},
    parts::Parts,
    rank::Hit,
    references::{self, Reference, Target},
    terms::{self, Term},
    view::View,
};

/// So much of the end of a path is shown to the model.
const SHOWN_FOLDERS: usize = 2;
const SHOWN_CHARS: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    RuledOut,
    Neutral,
    Named,
}

/// For each view, for each passage.
type Standings = Vec<Vec<Standing>>;

type Ruling<'a> = (Reference<'a>, Standings);

pub(crate) struct Scope<'a> {
    /// The references that name or rule out anything.
    rulings: Vec<Ruling<'a>>,
    /// Those that the message makes for its other parts, which rule nothing out.
    preferred: Vec<Ruling<'a>>,
}

impl<'a> Scope<'a> {
    pub fn of(message: &'a str, views: &[View]) -> Self {
        Self { rulings: rulings(message, views).0, preferred: Vec::new() }
    }

    /// What the query names, and what its message names for it.
    pub fn of_query(query: &Query<'a>, views: &[View]) -> Self {
        let mut scope = Self::of(query.text, views);
        if query.message == query.text {
            return scope;
        }
        let kind = |(reference, _): &Ruling| discriminant(&reference.target);
        let own: Vec<_> = scope.rulings.iter().map(kind).collect();
        let (all, parts) = rulings(query.message, views);
        for ruling in all.into_iter().filter(|it| !own.contains(&kind(it))) {
            let at = ruling.0.start_in(query.message);
            let may_have_dropped_it = own.is_empty() && !query.is_hop;
            let holds = (may_have_dropped_it || parts.is_set_apart(at))
                && parts.is_meant_for(&ruling.0, query.text);
            if holds { &mut scope.rulings } else { &mut scope.preferred }.push(ruling);
        }
        scope
    }

    /// Takes what is ruled out from `views`, and gives views of what is named most, if anything is.
    pub fn narrow<'v>(&self, views: &mut [View<'v>]) -> Option<Vec<View<'v>>> {
        if self.rulings.is_empty() {
            return None;
        }
        // Two days ask for either day, and a day and a file for both at once.
        let mut kinds = FnvHashMap::<_, Vec<&Standings>>::default();
        for (reference, standings) in &self.rulings {
            kinds.entry(discriminant(&reference.target)).or_default().push(standings);
        }
        let count = |index: usize, passage: usize, wanted: Standing| {
            let best = kinds.values().map(|all| all.iter().map(|it| it[index][passage]).max());
            best.filter(|&standing| standing == Some(wanted)).count()
        };
        let mut most = 0;
        for (index, view) in views.iter_mut().enumerate() {
            view.retain(|passage| count(index, passage, Standing::RuledOut) == 0);
            most =
                view.permitted().map(|at| count(index, at, Standing::Named)).fold(most, usize::max);
        }
        let mut named = (most > 0).then(|| views.to_vec())?;
        for (index, view) in named.iter_mut().enumerate() {
            view.retain(|passage| count(index, passage, Standing::Named) == most);
        }
        Some(named)
    }

    /// Whether it names whole documents, and those or else all, each as its view and record. It
    /// names none that is there if it rules out everything.
    pub fn documents(&self, views: &[View]) -> (bool, Vec<(usize, usize)>) {
        let whole = |views: &[View]| {
            let mut found = Vec::new();
            for (index, view) in views.iter().enumerate() {
                let is_whole = |&record: &usize| {
                    let mut passages = view.segment.passages_of(record);
                    !passages.is_empty() && passages.all(|at| view.permits(at))
                };
                let records = (0..view.segment.records.len()).filter(is_whole);
                found.extend(records.map(|record| (index, record)));
            }
            found
        };
        let (all, mut left) = (whole(views), views.to_vec());
        let named = whole(&self.narrow(&mut left).unwrap_or_default());
        let is_absent = !all.is_empty() && left.iter().all(|view| view.passages == 0);
        if is_absent || !named.is_empty() { (true, named) } else { (false, all) }
    }

    /// Lets the model see that `passage` is what the query speaks of, where its caption does not.
    pub fn introduce(&self, passage: Passage, views: &[View], hit: Hit, query: &str) -> Passage {
        let segment = views[hit.part].segment;
        let name = &segment.names().each[segment.record_of(hit.passage)];
        let mut shown = names::terms_of(&passage.caption());
        let mut parts = Vec::new();
        let asked = names::terms_of(query);
        if name.terms.iter().any(|term| asked.contains(term) && !shown.contains(term)) {
            let path = names::without_extension(&name.path);
            let start = path.rmatch_indices('/').nth(SHOWN_FOLDERS).map_or(0, |(at, _)| at + 1);
            parts.push(text::first_chars(&path[start..], SHOWN_CHARS));
            shown.extend(&name.terms);
        }
        for (Reference { written, target }, standings) in &self.rulings {
            let is_news = names::terms_of(written).iter().any(|term| !shown.contains(term));
            let is_in_path = matches!(target, Target::File { .. } | Target::Folder(_));
            if standings[hit.part][hit.passage] == Standing::Named && is_news && !is_in_path {
                parts.push(written);
            }
        }
        let is_preferred =
            self.preferred.iter().any(|(_, it)| it[hit.part][hit.passage] == Standing::Named);
        Passage { known_as: parts.join(", "), is_preferred, ..passage }
    }
}

fn rulings<'a>(message: &'a str, views: &[View]) -> (Vec<Ruling<'a>>, Parts<'a>) {
    let references = references::find(message);
    let parts = Parts::of(message, &references);
    let rule = |reference: Reference<'a>| {
        let standings = match &reference.target {
            Target::File { ending, is_document, is_placed } => {
                file(views, reference.written, ending, *is_document, *is_placed)?
            }
            Target::Folder(folder) => by_name(views, |name| in_folder(name, folder)),
            Target::Date(readings) => {
                let at = reference.start_in(message);
                let is_occasion = readings[0].precision() > Precision::Year
                    && references::tells_when(&message[..at])
                    && parts.asks_leave(at);
                (!is_occasion).then(|| date(views, readings, parts.looks_back(at)))?
            }
            Target::Number(series, label) => number(views, *series, label),
        };
        let is_telling = standings.iter().flatten().any(|&it| it != Standing::Neutral);
        is_telling.then_some((reference, standings))
    };
    (references.into_iter().filter_map(rule).collect(), parts)
}

fn by_name(views: &[View], standing: impl Fn(&Name) -> Standing) -> Standings {
    let of_view = |view: &View| {
        let mut standings = vec![Standing::Neutral; view.segment.len()];
        for (record, name) in view.names() {
            standings[view.segment.passages_of(record)].fill(standing(name));
        }
        standings
    };
    views.iter().map(of_view).collect()
}

/// Changes the standing of each passage that holds one of `terms`.
fn by_terms(
    standings: &mut Standings,
    views: &[View],
    terms: &[Term],
    change: impl Fn(Standing) -> Standing,
) {
    for (view, standings) in views.iter().zip(standings) {
        for posting in terms.iter().flat_map(|&term| view.postings(term)) {
            standings[posting.passage as usize] = change(standings[posting.passage as usize]);
        }
    }
}

fn spare(standing: Standing) -> Standing {
    standing.max(Standing::Neutral)
}

fn rule_out(standing: Standing) -> Standing {
    if standing == Standing::Named { standing } else { Standing::RuledOut }
}

fn all_names<'a>(views: &[View<'a>]) -> impl Iterator<Item = &'a Name> {
    views.iter().flat_map(|view| view.names().map(|(_, name)| name))
}

fn file(
    views: &[View],
    written: &str,
    ending: &str,
    is_document: bool,
    is_placed: bool,
) -> Option<Standings> {
    let words = terms::words(written);
    let words: Vec<_> =
        words.iter().filter(|it| !it.is_stop()).map(|it| terms::stem(&it.folded)).collect();
    let mentions: Vec<_> = views.iter().map(|view| holders_of_all(view, &words)).collect();
    // If not, it may be one of the things that the documents speak of.
    let is_one_of_them = is_document && mentions.iter().all(FnvHashSet::is_empty);
    // People misremember whether it was a PDF or a Word file.
    let fit = |name: &Name| {
        let stems = [ending, &name.comparable].map(names::without_extension);
        (
            said_of_path(ending, &name.comparable),
            said_of_path(stems[0], stems[1]).filter(|_| is_one_of_them),
        )
    };
    let best = all_names(views).map(fit).max().filter(|&best| best != (None, None));
    if best.is_none() && !(is_one_of_them && is_placed) {
        return None;
    }
    let mut standings =
        by_name(
            views,
            |name| if Some(fit(name)) == best { Standing::Named } else { Standing::RuledOut },
        );
    for (standings, mentions) in standings.iter_mut().zip(mentions) {
        mentions.into_iter().for_each(|passage| standings[passage] = spare(standings[passage]));
    }
    Some(standings)
}

/// How much of the end of `path` a message ends in, counting whole names only.
fn said_of_path(message: &str, path: &str) -> Option<usize> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    let is_said = |&start: &usize| {
        let is_open = |c: char| c.is_alphanumeric() || c == '.' || (c == '/' && start > 0);
        start < path.len()
            && message.strip_suffix(&path[start..]).is_some_and(|rest| !rest.ends_with(is_open))
    };
    starts.into_iter().find(is_said).map(|start| path.len() - start)
}

fn holders_of_all(view: &View, terms: &[Term]) -> FnvHashSet<usize> {
    let holders =
        terms.iter().map(|&term| view.postings(term).map(|it| it.passage as usize).collect());
    holders.reduce(|all: FnvHashSet<usize>, next| &all & &next).unwrap_or_default()
}

fn in_folder(name: &Name, folder: &str) -> Standing {
    let is_within =
        format!("/{}", name.comparable).contains(&format!("/{}/", folder.trim_matches('/')));
    if is_within { Standing::Named } else { Standing::Neutral }
}

/// How many documents are in each series that `series_of` puts any in.
fn series_sizes(
    views: &[View],
    series_of: &dyn Fn(&Name) -> Option<Term>,
) -> impl Fn(Term) -> usize + use<> {
    let mut sizes = FnvHashMap::<Term, usize>::default();
    all_names(views).filter_map(series_of).for_each(|it| *sizes.entry(it).or_default() += 1);
    move |series| sizes.get(&series).copied().unwrap_or(0)
}

/// A document's dates, and the series in which they tell it from others.
fn dating(name: &Name, by_front_matter: bool) -> (&[Date], Term) {
    if by_front_matter { (&name.stated, name.diary) } else { (&name.dates, name.series) }
}

fn date(views: &[View], readings: &[Date], looks_back: bool) -> Standings {
    let asked = readings[0].precision();
    // The day on which a page was published says nothing of the days that it holds for.
    let namesakes = series_sizes(views, &|name| name.page);
    let is_note = |name: &Name| {
        asked == Precision::Day
            && !name.stated.is_empty()
            && (looks_back || name.page.is_none_or(|page| namesakes(page) > 1))
    };
    let agree =
        |dates: &[Date]| dates.iter().any(|own| readings.iter().any(|it| it.agrees_with(*own)));
    let sizes_where = |is_member: &dyn Fn(&[Date]) -> bool| {
        series_sizes(views, &|name| {
            let (dates, series) = dating(name, is_note(name));
            is_member(dates).then_some(series)
        })
    };
    let (dated, agreeing) = (sizes_where(&|dates| !dates.is_empty()), sizes_where(&agree));
    let mut standings = by_name(views, |name| {
        let (dates, series) = dating(name, is_note(name));
        let Some(own) = dates.first().map(|date| date.precision()) else {
            return Standing::Neutral;
        };
        // The handbooks of 2023 and 2024 may still speak for a day in 2025.
        let is_rival =
            (dated(series) > 1 || name.is_only_dated) && (own >= asked || agreeing(series) > 0);
        match agree(dates) {
            true if own >= asked && asked > Precision::Year => Standing::Named,
            false if is_rival => Standing::RuledOut,
            _ => Standing::Neutral,
        }
    });
    if asked == Precision::Day {
        let sought = readings.iter().flat_map(|&date| labels::sought_labels(date));
        let sections: Vec<_> = sought.map(|label| Series::Day.exactly(&label)).collect();
        by_terms(&mut standings, views, &[Series::Day.member()], rule_out);
        by_terms(&mut standings, views, &sections, |_| Standing::Named);
    }
    let mentions: Vec<_> = readings.iter().flat_map(|&date| labels::mentions(date)).collect();
    by_terms(&mut standings, views, &mentions, spare);
    standings
}

fn number(views: &[View], series: Series, label: &str) -> Standings {
    let is_within =
        |inner: &str, outer: &str| inner == outer || labels::above(inner).any(|it| it == outer);
    let versioned = series_sizes(views, &|name| (!name.versions.is_empty()).then_some(name.series));
    let mut standings = by_name(views, |name| match &name.versions[..] {
        own if own.is_empty() || series != Series::Version => Standing::Neutral,
        own if own.iter().any(|own| is_within(own, label)) => Standing::Named,
        own if own.iter().any(|own| is_within(label, own)) || versioned(name.series) < 2 => {
            Standing::Neutral
        }
        _ => Standing::RuledOut,
    });
    // A bare number may count a list's items as well as the clauses.
    if label.contains('.') {
        let above = labels::above(label).map(|outer| series.exactly(outer));
        let spared: Vec<_> = above.chain([terms::stem(label)]).collect();
        by_terms(&mut standings, views, &[series.member()], rule_out);
        by_terms(&mut standings, views, &spared, spare);
    }
    by_terms(&mut standings, views, &[series.within(label)], |_| Standing::Named);
    standings
}

//! What a question's own words say of its query. They weigh the model's choices, and overrule none:
//! a small model is good at synonyms, and careless between look-alike columns.

use super::conditions::{Condition, Relation};
use crate::{text, words};

/// For a phrase that the question plainly asks for.
pub(super) const PLAIN: f32 = 20.0;
/// For one without which the query would be refused.
const CERTAIN: f32 = 400.0;
/// For each word of a column's name that the question has, and again for having them all.
const A_WORD: f32 = 3.0;
/// By the phrase's start: the words that ask for it.
const CUES: [(&str, &str); 7] = [
    ("largest", "highest|largest|biggest|most|top|maximum|max|best|longest|latest|greatest"),
    ("smallest", "lowest|smallest|fewest|the least|cheapest|bottom|minimum|min|shortest|earliest"),
    ("average", "average|avg|mean"),
    ("distinct", "distinct|different|unique"),
    ("sum", "sum|total|combined|altogether|all together|add up"),
    ("difference", "difference|gap|how much more|how many more|how much higher|how much less"),
    ("count", "how many|number of|count"),
];
/// Rows are ranked by their number for "most orders", and never for "largest order".
const COUNTING: &str =
    "most fewest least common commonest frequent often number many count popular";
/// "Total" and "combined" may well describe a cell.
const ADDING: [&str; 2] = ["sum", "add up"];
/// These say what to compute at least as often as they name a column.
const VAGUE: &str = "total number count value amount name";
/// What follows one of these narrows a question.
pub(super) const PLACING: [&str; 6] = ["in", "for", "from", "at", "on", "with"];
/// These can be no condition.
const IDLE: &str =
    "many much all total rows entries records lines file table sheet data csv listed";

/// The part of a question that the query so far does not account for.
pub(super) struct Unexplained<'a> {
    question: &'a str,
    stems: Vec<String>,
}

impl<'a> Unexplained<'a> {
    /// `name` is that of the table's file.
    pub fn new(question: &'a str, name: &str, conditions: &[Condition]) -> Self {
        let (name, mut stems) = (words::telling(name), words::telling(question));
        // A file may be named for one of its cells.
        let cells = conditions.iter().filter(|it| it.is_whole_mention());
        let cells = Vec::from_iter(cells.flat_map(|it| words::telling(&it.written)));
        stems.retain(|it| !words::has_like(&name, it) || cells.contains(it));
        Self { question, stems }
    }

    pub fn explain(&mut self, phrase: &str) {
        for stem in words::telling(phrase) {
            self.stems.retain(|it| *it != stem);
        }
    }

    /// `columns` are the table's names: "median" asks for nothing where it is one of them.
    pub fn start(&self, phrase: &str, columns: &str, names_figure: bool, is_ranked: bool) -> f32 {
        let [question, columns] = [self.question, columns].map(text::spaced);
        let is_said = |cue: &str| {
            let cue = text::spaced(cue);
            question.contains(&cue) && !columns.contains(&cue)
        };
        let cued = CUES
            .iter()
            .find(|(start, cues)| phrase.starts_with(start) && cues.split('|').any(is_said));
        let is_top_few = text::numbers(phrase).any(|count| {
            let said = Vec::from_iter(text::words(self.question));
            let is_count =
                |word: &str| word == count || text::spelled_numbers(word) == [count.clone()];
            let is_cue =
                |word: &str| cued.is_some_and(|(_, cues)| cues.split('|').any(|it| it == word));
            said.windows(2).any(|it| {
                (is_count(&it[0]) && is_cue(&it[1])) || (it[0] == "top" && is_count(&it[1]))
            })
        });
        match cued {
            _ if is_ranked && phrase == "count;" && !COUNTING.split(' ').any(is_said) => {
                1.0 / PLAIN
            }
            None => 1.0,
            Some(("sum", _)) if ADDING.into_iter().any(is_said) => PLAIN,
            // A number of people may well be a cell.
            Some(("count", _)) if names_figure => 1.0 / A_WORD,
            Some(("count" | "sum", _)) => A_WORD,
            Some(_) if is_top_few => PLAIN * CERTAIN,
            Some(_) => PLAIN,
        }
    }

    /// A word of a cell that is `owed` a condition names no column.
    pub fn column(&self, name: &str, owed: &[&Condition]) -> f32 {
        let mut free = self.stems.clone();
        for stem in owed.iter().flat_map(|it| words::telling(&it.written)) {
            free.iter().position(|it| *it == stem).map(|at| free.remove(at));
        }
        let (own, vague) = (words::telling(&words::uncamelled(name)), words::telling(VAGUE));
        let said =
            own.iter().filter(|it| words::has_like(&free, it) && !vague.contains(it)).count();
        let is_short_for =
            |stem: &String| stem.len() > 1 && free.iter().any(|it| it.starts_with(stem));
        let is_whole =
            said > 0 && own.iter().all(|it| words::has_like(&free, it) || is_short_for(it));
        A_WORD.powi(said as i32) * if is_whole { A_WORD * A_WORD } else { 1.0 }
    }

    /// Whether the question has the whole of a column's name.
    pub fn names(&self, column: &str) -> bool {
        self.column(column, &[]) >= A_WORD.powi(3)
    }

    /// Whether nothing that is left looks like a condition: a cell, or the word in "for kenya".
    pub fn is_unplaced(&self, columns: &str, unused: &[Condition]) -> bool {
        let (said, known) = (
            Vec::from_iter(text::words(self.question)),
            words::telling(&format!("{columns} {IDLE}")),
        );
        let mut placed = said
            .windows(2)
            .filter(|it| PLACING.contains(&&*it[0]))
            .flat_map(|it| words::telling(&it[1]));
        !unused.iter().any(|it| self.owes(it))
            && !placed.any(|it| self.stems.contains(&it) && !words::has_like(&known, &it))
    }

    /// Whether `condition` would use a word that is still unexplained.
    pub fn has_words_of(&self, condition: &Condition) -> bool {
        words::telling(&condition.written).iter().any(|it| self.stems.contains(it))
    }

    /// Words that are part of a cell mean nothing once any of them is accounted for.
    pub fn allows(&self, condition: &Condition) -> bool {
        let stems = words::telling(&condition.written);
        condition.relation != Relation::Has || stems.iter().all(|it| self.stems.contains(it))
    }

    /// The question names this cell or draws this limit, and the query has not used it yet.
    pub fn owes(&self, condition: &Condition) -> bool {
        (condition.is_whole_mention() || condition.is_cued) && self.has_words_of(condition)
    }

    pub fn condition(&self, condition: &Condition) -> f32 {
        match self.owes(condition) {
            true => PLAIN,
            false if condition.relation == Relation::Is || self.has_words_of(condition) => 1.0,
            false => 1.0 / PLAIN,
        }
    }

    /// For a further condition, against the query's end.
    pub fn further(&self, unused: &[Condition]) -> f32 {
        let owed = || unused.iter().filter(|it| self.owes(it));
        let idle = words::telling(IDLE);
        if owed().any(|it| it.written.contains(|c: char| c.is_ascii_digit())) {
            CERTAIN
        } else if owed().next().is_some() {
            PLAIN
        } else if self.stems.iter().all(|it| idle.contains(it)) {
            1.0 / CERTAIN
        } else if unused.iter().any(|it| self.has_words_of(it)) {
            1.0
        } else {
            1.0 / A_WORD
        }
    }
}

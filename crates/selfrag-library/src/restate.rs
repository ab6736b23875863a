//! People type abbreviations that their documents spell out, and neither model knows many.

use selfrag_core::Result;
use unicode_segmentation::UnicodeSegmentation;

use crate::{Filter, Library, Store, terms};

/// Common ones, each before its meaning. None is also an everyday word.
const ABBREVIATIONS: &str = include_str!("abbreviations.txt");

impl<S: Store> Library<S> {
    /// `question`, with each common abbreviation spelled out unless the documents use it too, and
    /// so may mean something else by it. `elsewhere` is text that other sources hold.
    pub async fn restate(
        &self,
        question: &str,
        filter: &Filter,
        elsewhere: &str,
    ) -> Result<String> {
        let meaning = |word: &str| {
            let mut entries = ABBREVIATIONS.lines().filter_map(|line| line.split_once(' '));
            entries.find(|(short, _)| short.eq_ignore_ascii_case(word))
        };
        if question.unicode_words().all(|word| meaning(word).is_none()) {
            return Ok(question.to_owned());
        }
        let (snapshot, _) = self.with_staged(&*self.refresh().await?);
        let (views, elsewhere) =
            (snapshot.views(filter), terms::of_passage(&terms::words(elsewhere)));
        let is_used = |short| {
            let term = terms::stem(short);
            elsewhere.contains(&term) || views.iter().any(|view| view.holds(term))
        };
        let restated = question.split_word_bounds().map(|word| match meaning(word) {
            // "Max" is a name.
            Some((short, long)) if !is_used(short) && !is_capitalised(word) => long,
            _ => word,
        });
        Ok(restated.collect())
    }
}

fn is_capitalised(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase)
}

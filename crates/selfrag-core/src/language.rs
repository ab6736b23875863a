//! Tells a question that is not in English, which the models would only guess at.
//!
//! A question is too short for counts of letter trigrams, which take terse English for Dutch or
//! Latin. Function words are sure signs, and an English question must never be turned away.

use crate::text;

const ENGLISH: &str = "the of and to is are does did can what how when where who why which my for \
    with about that this it you be have has from much many should at on";
/// Of German, Dutch, French, Spanish, Portuguese, Italian, the Nordic languages, Polish, Czech,
/// Turkish, Indonesian and Vietnamese. None is an everyday English word.
const FOREIGN: &str = "der das den dem ein eine einen ist sind wie wer wo wann warum welche welcher \
    ich wir und nicht für viel viele kann muss darf gibt habe mein meine zu von wird hoch lange \
    het een wat hoe hoeveel wanneer waar wie zijn ik mijn niet voor moet mag heb \
    le la les un une des du de est sont quel quelle quels quelles quand combien où pourquoi qui que \
    quoi je nous dans pour avec mon dois puis faut il ce au aux et \
    el los las una es qué cuál cuáles cuándo cuánto cuánta cuántos cuántas cómo dónde quién cual \
    cuando cuanto cuantos como donde por para del en se tengo puedo debo \
    qual quais quando quanto quantos onde quem é são não uma um posso devo meu minha da dos \
    che cosa quale quali quanti quanta chi perché è sono di della gli lo \
    vad hur när är jag och inte mycket hvad hva hvor hvordan hvornår når er jeg og ikke \
    jak jaki jaka ile kiedy gdzie czy jest się nie kolik kdy kde jaký \
    ne nedir nasıl kaç kadar zaman nerede bir için mı \
    apa berapa kapan bagaimana siapa yang adalah saya là của bao nhiêu không tôi gì";
const LEAST_FOREIGN_WORDS: usize = 2;
const LAST_LATIN_LETTER: char = '\u{24f}';
const VIETNAMESE_LETTERS: std::ops::RangeInclusive<char> = '\u{1e00}'..='\u{1eff}';

pub(crate) fn is_foreign(question: &str) -> bool {
    let count = |text: &str, list: &str| {
        text::words(text).filter(|word| list.split(' ').any(|it| it == word)).count()
    };
    // Past the first word, a capital marks a name, as in "Los Angeles".
    let is_name =
        |word: &&str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let mut said = question.split_whitespace();
    let unnamed = Vec::from_iter(said.next().into_iter().chain(said.filter(|it| !is_name(it))));
    let (english, foreign) = (count(question, ENGLISH), count(&unnamed.join(" "), FOREIGN));
    let is_latin = |c: &char| *c <= LAST_LATIN_LETTER || VIETNAMESE_LETTERS.contains(c);
    let (latin, other): (Vec<char>, Vec<char>) =
        question.chars().filter(|c| c.is_alphabetic()).partition(is_latin);
    let is_other_script = english == 0 && 2 * other.len() > latin.len();
    is_other_script || (foreign >= LEAST_FOREIGN_WORDS && foreign > 3 * english)
}

#[cfg(test)]
mod tests {
    use super::is_foreign;

    #[test]
    fn other_languages_are_told_from_english_that_is_terse_or_quotes_them() {
        for question in [
            "Wie hoch ist die Miete?",
            "Quel est le montant du loyer ?",
            "¿Cuánto cuesta el alquiler?",
            "Quanto custa um bilhete?",
            "Сколько стоит аренда?",
            "家賃はいくらですか",
        ] {
            assert!(is_foreign(question), "{question}");
        }
        for question in [
            "uptime sla",
            "la office address",
            "Las Vegas vs Los Angeles sales",
            "Who wrote Le Tour de la France?",
            "What does 借阅期限 mean?",
            "µF value C3",
        ] {
            assert!(!is_foreign(question), "{question}");
        }
    }
}

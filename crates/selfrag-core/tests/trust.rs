//! Confidence, the second reader and `verify`, under a scripted model.

#[allow(dead_code)]
mod support;

use pollster::block_on;
use selfrag_core::*;
use support::*;

#[test]
fn only_a_sure_answer_is_fully_supported_and_its_scores_stay_raw() {
    let ask = |support| run(&request(), &["At noon."], |_, _| says("noon", 1.0, support)).0;
    let (sure, unsure) = (ask(0.9), ask(0.7));
    assert_eq!((sure.sure, sure.sentences[0].support), (true, Support::Full));
    assert_eq!((unsure.sure, unsure.sentences[0].support), (false, Support::Partial));
    assert!((unsure.confidence - 0.7).abs() < 1e-4);
    assert_eq!(unsure.sentences[0].scores.unwrap().support, 0.7);
}

#[test]
fn a_guess_that_is_too_unlikely_is_withheld() {
    let (answer, _) = run(&request(), &["At noon."], |_, _| says("noon", 1.0, 0.52));
    assert_eq!((answer.outcome, answer.passages.len()), (Outcome::NotFound, 1));
    assert!(matches!(answer.trace.last(), Some(Step::Withhold { text, .. }) if text == "noon"));
}

#[test]
fn a_model_with_no_calibration_is_never_sure() {
    let tuning = &Tuning::default();
    let model = Scripted { tuning, ..scripted(&|_, _| says("noon", 1.0, 1.0)) };
    let (answer, _) = run_with(&request(), &["At noon."], &model);
    assert_eq!((answer.sure, answer.sentences[0].support), (false, Support::Partial));
    let claim = &block_on(verify(&model, &Shelf(&["At noon."]), "At noon.")).unwrap().sentences[0];
    assert_eq!((claim.sure, claim.support), (false, Support::Partial));
}

#[test]
fn an_answer_is_as_sure_as_its_weakest_sentence() {
    let model = |_: &str, so_far: &str| match so_far {
        "" => Script { next: CONTINUE, ..says("at noon", 1.0, 0.99) },
        _ => says("by ferry", 1.0, 0.6),
    };
    let (answer, _) = run(&request(), &["Midday boat."], model);
    assert!(!answer.sure && (answer.confidence - 0.6).abs() < 1e-4);
    assert_eq!(
        answer.sentences.iter().map(|it| it.support).collect::<Vec<_>>(),
        [Support::Partial; 2]
    );
}

fn read_twice(first: Script, second: Script) -> (Answer, Vec<Event>) {
    let (first, second) = (|_: &str, _: &str| first.clone(), |_: &str, _: &str| second.clone());
    let model = Scripted { second: Some(&second), ..scripted(&first) };
    run_with(&request(), &["Around midday."], &model)
}

#[test]
fn two_readers_that_agree_are_surer_than_two_that_differ() {
    let after = |first| read_twice(says(first, 1.0, 0.7), says("noon", 1.0, 0.7));
    let ((agreed, _), (differed, events)) = (after("noon"), after("dusk"));
    assert_eq!((agreed.sure, differed.sure, differed.text.as_str()), (true, false, "noon"));
    assert!(events.iter().any(|it| matches!(it, Event::Retract { text } if text == "dusk")));
}

#[test]
fn the_second_reader_answers_where_the_first_declines_and_rests_where_it_has_no_doubt() {
    assert_eq!(read_twice(says("dusk", 0.0, 1.0), says("noon", 1.0, 1.0)).0.text, "noon");
    assert_eq!(read_twice(says("dusk", 1.0, 0.99), says("noon", 1.0, 1.0)).0.text, "dusk");
    let (refused, _) = read_twice(says("dusk", 1.0, 0.7), says("noon", 0.0, 1.0));
    assert_eq!(refused.outcome, Outcome::NotFound);
}

#[test]
fn a_question_in_another_language_is_told_so_with_the_nearest_passages() {
    let request = Request { question: "Wann ist die Abfahrt?".into(), ..request() };
    let (answer, _) = run(&request, &["At noon."], |_, _| says("noon", 1.0, 1.0));
    assert_eq!((answer.reason, answer.passages.len()), (Some(Reason::NotEnglish), 1));
}

#[test]
fn an_echo_is_dropped_and_an_introduction_gives_way_to_its_list() {
    let ask = |draft: &str| {
        let request = Request { question: "What must I bring?".into(), ..request() };
        run(&request, &["Pack the following:\n- passport\n- map"], |_, _| says(draft, 1.0, 1.0)).0
    };
    assert_eq!(ask("I must bring").outcome, Outcome::NotFound);
    assert_eq!(ask("Pack the following").text, "Pack the following:\n- passport\n- map");
}

fn check(text: &str, passages: &[&str], model: Model) -> Vec<Sentence> {
    block_on(verify(&scripted(model), &Shelf(passages), text)).unwrap().sentences
}

#[test]
fn verify_tells_what_is_said_from_what_is_denied_and_from_what_is_not_said() {
    let model = |passage: &str, claim: &str| {
        says("", f32::from(passage[..4] == claim[..4]), f32::from(passage == claim))
    };
    let checked = check("Dogs\nbark. Dogs sing. Fish sing.", &["Cats purr.", "Dogs bark."], &model);
    let findings: Vec<_> = checked.iter().map(|it| (it.finding.unwrap(), it.support)).collect();
    use {Finding::*, Support::*};
    assert_eq!(findings, [(Supported, Full), (Contradicted, None), (Unstated, None)]);
    assert_eq!(checked[1].citations[0].quote, "Dogs bark.");
}

#[test]
fn a_contradiction_in_the_relevant_passage_wins_over_a_weak_verdict_from_another() {
    let model = |passage: &str, _: &str| match passage {
        "Cats may stay." => Script { support: [0.3, 0.6, 0.1], ..says("", 0.3, 0.0) },
        _ => says("", 0.95, 0.05),
    };
    let checked = &check("Dogs may stay.", &["Cats may stay.", "Dogs may not stay."], &model)[0];
    assert_eq!(checked.finding, Some(Finding::Contradicted));
    assert_eq!(checked.citations[0].quote, "Dogs may not stay.");
}

#[test]
fn a_claim_is_not_passed_with_a_number_that_its_passage_lacks() {
    let passage = ["It costs $25.00 and takes twenty-one days."];
    let checked =
        check("It costs $25 for 21 days. It takes 12 days.", &passage, &|_, _| says("", 1.0, 1.0));
    assert_eq!([checked[0].sure, checked[1].sure], [true, false]);
}

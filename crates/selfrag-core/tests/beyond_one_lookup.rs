//! Hops, corrections, lists, summaries and conflicts, under a scripted model.

#[allow(dead_code)]
mod support;

use selfrag_core::*;
use support::*;

const OF_LITTLE_USE: [f32; 5] = [0.0, 1.0, 0.0, 0.0, 0.0];

fn queries(answer: &Answer) -> Vec<&str> {
    let searches = answer.trace.iter().filter_map(|step| match step {
        Step::Retrieve { query, .. } => Some(query.as_str()),
        _ => None,
    });
    searches.collect()
}

fn hopping(passage: &str, so_far: &str) -> Script {
    match (passage, so_far) {
        ("", _) => says("Find: clause 9", 1.0, 1.0),
        ("See clause 9.", "") => {
            Script { utility: OF_LITTLE_USE, next: RETRIEVE, ..says("See clause 9", 1.0, 1.0) }
        }
        ("9. At noon.", "See clause 9") => says("At noon", 1.0, 1.0),
        _ => says("", 0.0, 0.0),
    }
}

#[test]
fn a_second_hop_searches_for_what_the_first_found_and_cites_its_own_passage() {
    let (answer, _) = run(&request(), &["See clause 9.", "clause 9 => 9. At noon."], hopping);
    assert_eq!(queries(&answer), ["When?", "clause 9"]);
    let quotes: Vec<_> = answer.sentences.iter().map(|it| &it.citations[0].quote).collect();
    assert_eq!(quotes, ["See clause 9.", "9. At noon."]);
}

#[test]
fn a_first_hop_that_leads_nowhere_is_retracted() {
    let (answer, events) = run(&request(), &["See clause 9."], hopping);
    assert_eq!(answer.outcome, Outcome::NotFound);
    assert!(matches!(events.last(), Some(Event::Retract { text }) if text == "See clause 9"));
}

#[test]
fn a_follow_up_is_searched_as_the_model_rewrites_it() {
    let history = vec![Message { role: Role::User, content: "Where is lunch?".into() }];
    let model = |_: &str, _: &str| says("Find: When is lunch?", 0.0, 0.0);
    let (answer, _) = run(&Request { history, ..request() }, &["A."], model);
    assert_eq!(queries(&answer), ["When is lunch?"]);
}

#[test]
fn an_unsupported_draft_from_a_relevant_passage_is_tried_again() {
    let ask = |support| {
        let script = Script { second_try: ("noon".into(), support), ..says("dusk", 0.95, 0.1) };
        run(&request(), &["At noon."], |_, _| script.clone())
    };
    assert_eq!(ask(0.7).0.outcome, Outcome::NotFound);
    let (answer, events) = ask(0.99);
    assert!(events.iter().any(|event| matches!(event, Event::Retract { text } if text == "dusk")));
    assert_eq!((answer.text.as_str(), answer.passages.len()), ("noon", 1));
}

#[test]
fn when_nothing_is_relevant_the_query_is_reworded_and_then_widened() {
    let model = |passage: &str, _: &str| match passage {
        "" => says("Find: time of day", 1.0, 1.0),
        _ => says("noon", f32::from(passage == "At noon."), 1.0),
    };
    let request = Request { limits: Limits { passages: 2, ..Limits::default() }, ..request() };
    let (reworded, _) = run(&request, &["time of day => At noon.", "A.", "B."], model);
    assert_eq!(queries(&reworded), ["When?", "time of day"]);
    let (widened, _) = run(&request, &["A.", "B.", "At noon."], model);
    assert_eq!(queries(&widened), ["When?", "time of day", "When?"]);
    assert_eq!([reworded.text, widened.text], ["noon", "noon"]);
}

#[test]
fn a_rewording_that_changes_no_word_is_not_searched_for() {
    let request = Request { limits: Limits { passages: 1, ..Limits::default() }, ..request() };
    let (answer, _) = run(&request, &["A."], |_, _| says("Find: when", 0.0, 0.0));
    assert_eq!(queries(&answer), ["When?", "When?"]);
}

#[test]
fn a_query_is_never_shown_as_a_reply() {
    let model = |_: &str, _: &str| Script { retrieve: 0.0, ..says("Find: when", 1.0, 1.0) };
    assert!(run(&request(), &["A."], model).0.text.starts_with("I am best at"));
}

#[test]
fn part_of_a_list_is_completed_if_the_model_supports_the_whole() {
    let text = |draft: &str, replaced| {
        let model = |_: &str, _: &str| Script { replaced, ..says(draft, 1.0, 1.0) };
        run(&request(), &["Bring:\n- passport\n- tickets\n- charger"], model).0.text
    };
    assert_eq!(text("passport, tickets", 1.0), "- passport\n- tickets\n- charger");
    assert_eq!(text("passport, tickets", 0.0), "passport, tickets");
    assert_eq!(text("tickets", 1.0), "tickets");
}

#[test]
fn a_summary_has_a_cited_point_for_each_passage() {
    let model = |passage: &str, _: &str| match passage {
        "" => says("Summary :", 1.0, 1.0),
        point => says(point, 1.0, 1.0),
    };
    let (answer, _) = run(&request(), &["Rent is due.", "Pets may stay."], model);
    assert_eq!((answer.text.as_str(), answer.stop), ("Rent is due. Pets may stay.", Stop::Done));
    assert_eq!(answer.sentences[1].citations[0].quote, "Pets may stay.");
}

#[test]
fn counting_is_declined_over_a_table_but_not_over_prose() {
    let model =
        |passage: &str, _: &str| says(if passage.is_empty() { "Total" } else { "ten" }, 1.0, 1.0);
    let (table, _) = run(&request(), &["Name: Ada; Age: ten"], model);
    assert_eq!((table.outcome, table.reason), (Outcome::NotFound, Some(Reason::NeedsArithmetic)));
    assert_eq!(run(&request(), &["We are ten."], model).0.text, "ten");
}

#[test]
fn a_reply_from_the_messages_own_text_is_checked_against_it() {
    let ask = |support| {
        let model = |passage: &str, _: &str| match passage {
            "" => Script { retrieve: 0.0, next: CONTINUE, ..says("Friday", 1.0, 1.0) },
            _ => says("", 1.0, support),
        };
        run(
            &Request { question: "We leave on Friday. When?".into(), ..request() },
            &["At noon."],
            model,
        )
        .0
    };
    let (supported, invented) = (ask(1.0), ask(0.0));
    assert_eq!(
        (supported.outcome, supported.sentences[0].support),
        (Outcome::Direct, Support::Full)
    );
    assert_eq!(supported.sentences[0].citations[0].quote, "We leave on Friday.");
    assert_eq!(invented.outcome, Outcome::Direct);
    assert!(invented.text.starts_with("I am best at"));
}

#[test]
fn documents_that_disagree_are_both_shown_and_those_that_agree_are_not() {
    let ask = |replaced| {
        let model = |passage: &str, _: &str| Script { replaced, ..says(passage, 1.0, 1.0) };
        run(&request(), &["lease| 30 days", "amendment| 60 days"], model).0
    };
    let (disagreeing, agreeing) = (ask(0.0), ask(1.0));
    assert_eq!(disagreeing.text, "30 days (lease), but 60 days (amendment).");
    assert_eq!((disagreeing.conflict, disagreeing.sentences.len()), (true, 2));
    assert_eq!((agreeing.conflict, agreeing.text.as_str()), (false, "30 days"));
    let model = |passage: &str, _: &str| Script { replaced: 0.0, ..says(passage, 1.0, 1.0) };
    assert!(
        !run(&request(), &["rules| Yes, on a lead", "signs| Yes, in summer"], model).0.conflict
    );
}

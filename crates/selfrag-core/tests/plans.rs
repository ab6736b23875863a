//! Plans, hops, parts and conflicts, under a scripted model.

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
fn a_sentence_in_doubt_is_offered_unsure_and_leads_to_no_hop() {
    let thresholds = Thresholds { support: 0.3, ..TUNING.thresholds };
    let tuning = &Tuning { thresholds, ..Tuning::default() };
    let model = |_: &str, _: &str| Script {
        utility: OF_LITTLE_USE,
        next: RETRIEVE,
        ..says("noon", 1.0, 0.4)
    };
    let (answer, _) = run_with(&request(), &["At noon."], &Scripted { tuning, ..scripted(&model) });
    assert_eq!((answer.text.as_str(), answer.sure, queries(&answer).len()), ("At noon.", false, 1));
    assert_eq!(answer.sentences[0].support, Support::Partial);
}

#[test]
fn a_query_is_never_shown_as_a_reply() {
    let model = |_: &str, _: &str| Script { retrieve: 0.0, ..says("Find: when", 1.0, 1.0) };
    assert!(run(&request(), &["A."], model).0.text.starts_with("I am best at"));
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

/// Writes `plan`, and answers with all of any passage.
fn planned(plan: &str, request: &Request, passages: &[&str]) -> Answer {
    run(request, passages, |passage, _| {
        says(if passage.is_empty() { plan } else { passage }, 1.0, 1.0)
    })
    .0
}

#[test]
fn a_follow_up_is_searched_as_rewritten_unless_that_is_the_question_before() {
    let history = vec![Message { role: Role::User, content: "Where is lunch?".into() }];
    let request = Request { history, ..asking("and the price?") };
    let searched = |plan| queries(&planned(plan, &request, &["A."])).concat();
    assert_eq!(searched("Find: the price of lunch"), "the price of lunch");
    assert_eq!(searched("Find: where is lunch"), "Where is lunch? and the price?");
    let changed = Request { question: "When is rent due?".into(), ..request.clone() };
    assert_eq!(
        queries(&planned("Find: where is our lunch", &changed, &["A."])),
        ["When is rent due?"]
    );
}

#[test]
fn each_part_has_its_own_answer_and_citation_and_one_with_none_is_named() {
    let shelf = ["When then? => a| At noon.", "Where to? => b| In Oslo."];
    let both = planned("Find: When then?; Find: Where to?", &asking("When and where?"), &shelf);
    assert_eq!((both.text.as_str(), both.sure), ("When then? At noon.\nWhere to? In Oslo.", true));
    assert_eq!(both.sentences[1].citations[0].place.source, "b");
    let half = planned("Find: When then?; Find: Why so?", &asking("When and why?"), &shelf);
    assert_eq!((half.unanswered, half.sure), (vec!["Why so?".to_owned()], false));
    assert_eq!(half.text, "When then? At noon.\nNot found: Why so?");
}

#[test]
fn a_part_that_leans_on_the_one_before_is_never_searched_without_its_subject() {
    let plan = "Find: Who makes the scanner?; Find: When is it run?";
    let answer = planned(plan, &asking("Who makes the scanner, and when is it run?"), &["A."]);
    assert_eq!(queries(&answer)[1], "Who makes the scanner? When is it run?");
    assert_eq!(answer.sentences[1].part.as_deref(), Some("When is it run?"));
    let unrelated = planned("Find: Who signs?; Find: Who runs IT?", &request(), &["A."]);
    assert_eq!(queries(&unrelated)[1], "Who runs IT?");
}

#[test]
fn a_half_that_the_plan_garbles_or_leaves_out_is_asked_as_it_was_typed() {
    let message = asking("Which flag stops the pump, and which dial sets the heat?");
    let searched = |plan| queries(&planned(plan, &message, &["A."])).join("|");
    let typed = "Which flag stops the pump|which dial sets the heat?";
    assert_eq!(searched("Find: Which flag stops the pump; Find: Which flag sets the heat?"), typed);
    assert_eq!(searched("Find"), typed);
    let unsplit = format!("Find: {}; Find: which dial sets the heat?", message.question);
    assert_eq!(searched(&unsplit), typed);
    let completed = "Find: Which flag stops the pump; Find: Which dial sets the pump's heat?";
    assert!(searched(completed).ends_with("the pump's heat?"));
    let short = asking("Who signs the form, and by when?");
    assert_eq!(queries(&planned("Find", &short, &["A."])), [&short.question]);
}

#[test]
fn the_second_thing_of_a_comparison_is_called_as_it_was_typed() {
    let message = asking("Price of the oak table versus the pine shelf?");
    let second = |query| {
        let plan = format!("Find: Price of the oak table; Find: {query}");
        queries(&planned(&plan, &message, &["A."]))[1].to_owned()
    };
    assert_eq!(second("Price of the pine table"), "Price of the pine shelf?");
    assert_eq!(second("The pine shelf's price"), "The pine shelf's price");
}

#[test]
fn one_question_is_not_asked_twice_in_other_words() {
    let lookups = |message, plan| queries(&planned(plan, &asking(message), &["A."])).len();
    let reworded = "Find: Which day is rent due?; Find: On which day is rent due?";
    assert_eq!(lookups("On which day is rent due?", reworded), 1);
    assert_eq!(lookups("May I park, and where?", "Find: May I park?; Find: Where may I park?"), 2);
    assert_eq!(lookups("Rent in May against June", "Find: Rent in May; Find: Rent in June"), 2);
}

#[test]
fn what_a_message_only_states_is_no_part_of_its_question() {
    let message = asking("We are moving out. What does cleaning cost?");
    let answer = planned("Find: We are moving out; Find: What does it cost?", &message, &["A."]);
    assert_eq!(queries(&answer), [&message.question]);
    let both = asking("Name the fees. Who pays?");
    assert_eq!(queries(&planned("Find: Name the fees; Find: Who pays?", &both, &["A."])).len(), 2);
}

#[test]
fn a_sentence_that_goes_in_circles_is_dropped_unless_the_passage_does_so() {
    let stuck = "the desk, the desk, the desk, the desk, the desk";
    let outcome = |passage| run(&request(), &[passage], |_, _| says(stuck, 1.0, 1.0)).0.outcome;
    assert_eq!([outcome("At the desk."), outcome(stuck)], [Outcome::NotFound, Outcome::Answered]);
}

#[test]
fn a_planned_hop_takes_the_first_answer_unless_one_passage_answers_the_whole_question() {
    let (plan, shelf) =
        ("Find: Who signs?; Find: Phone of #?", ["Who signs? => Ada", "Phone of Ada? => 4417"]);
    assert_eq!(planned(plan, &request(), &shelf).text, "Who signs? Ada\nPhone of Ada? 4417");
    assert_eq!(planned(plan, &request(), &shelf[..1]).outcome, Outcome::NotFound);
    assert_eq!(planned(plan, &request(), &[shelf[0], "When? => At noon."]).text, "At noon.");
}

#[test]
fn a_question_is_split_from_the_tiers_threshold_unless_it_plainly_asks_twice() {
    let split_from = |split, question| {
        let tuning =
            &Tuning { thresholds: Thresholds { split, ..TUNING.thresholds }, ..TUNING.clone() };
        let model = Scripted { tuning, ..scripted(&|_, _| says("Find: a b; Find: c d", 0.0, 0.0)) };
        queries(&run_with(&asking(question), &["A."], &model).0).len()
    };
    assert_eq!([split_from(0.8, "When?"), split_from(0.95, "When?")], [2, 1]);
    assert_eq!(split_from(0.95, "When, and where?"), 2);
}

#[test]
fn a_model_that_names_no_plan_gets_one_lookup() {
    let tuning = &Tuning { plan: None, ..TUNING.clone() };
    let model = Scripted { tuning, ..scripted(&|_, _| says("Find: a; Find: b", 0.0, 0.0)) };
    assert_eq!(queries(&run_with(&request(), &["A."], &model).0), ["When?"]);
}

#[test]
fn each_goes_through_every_document_up_to_a_limit_that_it_reports() {
    let shelf = ["a| 900 pounds", "b| 1,200 pounds", "c| 80 pounds"];
    let all = planned("Each: Price?", &request(), &shelf);
    assert_eq!(
        (all.text.as_str(), all.conflict),
        ("a: 900 pounds\nb: 1,200 pounds\nc: 80 pounds", false)
    );
    let limits = Limits { parts: 2, ..Limits::default() };
    let some = planned("Each: Price?", &Request { limits, ..request() }, &shelf);
    assert_eq!((some.sentences.len(), some.stop), (2, Stop::Budget));
}

#[test]
fn a_doubtful_each_is_one_lookup_unless_the_question_or_a_pick_bears_it_out() {
    let thresholds = Thresholds { shape: 1.0, ..TUNING.thresholds };
    let tuning = &Tuning { thresholds, ..TUNING.clone() };
    let sentences = |plan, question| {
        let model = |passage: &str, _: &str| {
            says(if passage.is_empty() { plan } else { passage }, 1.0, 1.0)
        };
        let model = Scripted { tuning, ..scripted(&model) };
        run_with(&asking(question), &["a| £900", "b| £80"], &model).0.sentences.len()
    };
    assert_eq!(sentences("Each: Price?", "What does it cost?"), 1);
    assert_eq!(sentences("Each: Price?", "What does each cost?"), 2);
    assert_eq!(sentences("Each: Price?", "Which bids came?"), 2);
    assert_eq!(sentences("Each: Price?", "Which bid came?"), 1);
    assert_eq!(sentences("Each: Price?; Least", "What is cheapest?"), 3);
}

#[test]
fn each_keeps_to_the_kind_of_document_that_is_asked_about() {
    let shelf = ["quote-a| 900", "menu| 12", "quote-b| 80"];
    let text = |question| planned("Each: Price?", &asking(question), &shelf).text;
    assert_eq!(text("The price in each of the quotes?"), "quote-a: 900\nquote-b: 80");
    assert!(text("The price in each file?").contains("menu"));
}

#[test]
fn documents_that_are_called_so_are_gone_through_though_they_hold_tables() {
    let shelf = ["quote-a| Item: all; Cost: 900", "quote-b| Item: all; Cost: 80"];
    let answer = planned("Each: Price?", &asking("The price in each quote?"), &shelf);
    assert_eq!(answer.sentences.iter().filter(|it| it.computed.is_none()).count(), 2);
}

#[test]
fn a_pick_compares_amounts_and_spans_of_time_but_never_two_currencies() {
    let first =
        |plan, shelf: &[&str]| planned(plan, &request(), shelf).sentences.swap_remove(0).text;
    assert_eq!(
        first("Each: Price?; Most", &["a| £900", "b| £1,200"]),
        "The highest is £1,200 (b)."
    );
    assert_eq!(
        first("Each: Notice?; Least", &["a| one month", "b| 2 weeks"]),
        "The lowest is 2 weeks (b)."
    );
    assert_eq!(first("Each: Price?; Most", &["a| £900", "b| $1,200"]), "£900");
    assert_eq!(first("Each: Pressure?; Most", &["a| 1.200 PSI", "b| 9 PSI"]), "1.200 PSI");
    assert_eq!(first("Each: Price?; Most", &["a| SGD 100", "b| KRW 50,000"]), "SGD 100");
    assert_eq!(first("Each: Price?; Most", &["a| EUR 900", "b| USD 1000"]), "EUR 900");
    assert_eq!(
        first("Each: Price?; Least", &["a| €1.200", "b| 950,50 €"]),
        "The lowest is 950,50 € (b)."
    );
}

#[test]
fn rates_over_different_spans_are_not_compared_and_a_cut_plan_is_not_sure() {
    let rents = planned("Each: Rent?; Least", &request(), &["a| £400 a week", "b| £1,500 a month"]);
    assert_eq!((rents.sentences.len(), rents.sure), (2, false));
    let limits = Limits { parts: 1, ..Limits::default() };
    let cut = planned("Find: a b; Find: c d", &Request { limits, ..request() }, &["Noon."]);
    assert_eq!((cut.stop, cut.sure), (Stop::Budget, false));
}

#[test]
fn a_pick_asks_for_its_measure_and_is_unanswered_where_nothing_compares() {
    let answer =
        planned("Each: What is the bid?; Least", &asking("Cheapest bid?"), &["a| Ash", "b| Elm"]);
    assert_eq!(queries(&answer).last(), Some(&"What is the price?"));
    assert_eq!((answer.unanswered.len(), answer.sure), (1, false));
}

#[test]
fn only_passages_on_one_thing_conflict_and_only_if_one_denies_the_other() {
    let ask = |shelf: [&str; 2], replaced| {
        let model = |passage: &str, _: &str| Script { replaced, ..says(passage, 1.0, 1.0) };
        run(&request(), &shelf, model).0
    };
    let amended = ["lease| 30 days", "amendment| 60 days"];
    assert_eq!(ask(amended, 0.0).text, "30 days (lease), but 60 days (amendment).");
    assert!(!ask(amended, 1.0).conflict);
    assert!(ask(["lease > Notice| 30 days", "lease > Amendment| 60 days"], 0.0).conflict);
    assert!(ask(["lease| 30 days", "lease| Change to your lease\n60 days"], 0.0).conflict);
    assert!(!ask(["lease| 30 days", "lease| Rent changes after 60 days"], 0.0).conflict);
    assert!(
        !ask(["terms > Notice| 30 days", "terms > Changes to these terms| 60 days"], 0.0).conflict
    );
    assert!(ask(["terms-2023| 30 days", "terms-2024| 60 days"], 0.0).conflict);
    assert!(!ask(["lease > Rent| 30 days", "lease > Notice| 60 days"], 0.0).conflict);
    assert!(!ask(["quote-ash| Work takes 30 days", "quote-elm| Work takes 60 days"], 0.0).conflict);
    assert!(!ask(["rules| Yes, on a lead", "signs| Yes, in summer"], 0.0).conflict);
}

#[test]
fn the_questions_own_comparative_sets_the_pick() {
    let picked = |question| {
        let answer =
            planned("Each: Time?; Least", &asking(question), &["a| 40 days", "b| 70 days"]);
        answer.sentences[0].value.clone().unwrap()
    };
    assert_eq!(["Which takes longer?", "Which is faster?"].map(picked), ["70 days", "40 days"]);
}

#[test]
fn the_one_document_that_answers_for_each_is_given_though_the_whole_question_finds_none() {
    let shelf = ["Garlic? recipes => a| Dal.", "Garlic? recipes => b| unanswerable"];
    let answer = planned("Each: Garlic?", &asking("Which recipes have it?"), &shelf);
    assert_eq!(answer.text, "a: Dal.\nNot found: b");
}

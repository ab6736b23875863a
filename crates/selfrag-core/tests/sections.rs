//! Whole sentences, lists, sections and summaries, under a scripted model.

#[allow(dead_code)]
mod support;

use selfrag_core::*;
use support::*;

/// Writes `plan`, and `draft` from the passage that holds it.
fn ask(plan: &str, draft: &str, shelf: &[&str]) -> Answer {
    let model = |passage: &str, _: &str| match passage {
        "" => says(plan, 1.0, 1.0),
        _ => says(draft, f32::from(passage.contains(draft)), 1.0),
    };
    run(&request(), shelf, model).0
}

#[test]
fn a_value_comes_in_its_sentence_with_the_one_that_it_leans_on() {
    let text = |draft| {
        ask(
            "Find",
            draft,
            &["Permits last a year. A replacement is £25. This rises to £40 in May."],
        )
        .text
    };
    assert_eq!(text("£25"), "A replacement is £25.");
    assert_eq!(text("£40"), "A replacement is £25. This rises to £40 in May.");
}

#[test]
fn a_list_is_whole_across_passages_and_stops_at_its_sections_end() {
    let shelf = [
        "a > Kit| It is cold. Bring:\n- passport\n- tickets",
        "a > Kit| - charger",
        "a > Food| - bread",
    ];
    let answer = ask("List", "tickets", &shelf);
    assert_eq!(answer.text, "Bring:\n- passport\n- tickets\n- charger");
    assert_eq!(answer.sentences[0].citations.len(), 2);
    assert_eq!(ask("Find", "tickets", &shelf).text, "tickets");
}

#[test]
fn an_explanation_is_its_section_or_in_a_long_one_its_paragraph() {
    let steps = "a > Reset| Unplug it.\nHold the button. Wait for green.";
    assert_eq!(
        ask("Explain", "Hold the button", &[steps]).text,
        "Unplug it.\nHold the button. Wait for green."
    );
    let long = format!("a > Reset| {}", "More. ".repeat(150));
    assert_eq!(
        ask("Explain", "Hold the button", &[steps, &long]).text,
        "Hold the button. Wait for green."
    );
}

#[test]
fn a_list_within_one_sentence_is_that_sentence() {
    let letter = ["Dear all,\nBring a coat, a hat and lunch.\nWe leave at nine."];
    assert_eq!(
        ask("List", "a coat, a hat and lunch", &letter).text,
        "Bring a coat, a hat and lunch."
    );
}

#[test]
fn a_yes_or_no_is_followed_by_the_documents_own_reason() {
    let model = |_: &str, _: &str| says("No, the tenant pays for water", 1.0, 1.0);
    let text = |question| {
        run(&asking(question), &["Rent is due. The landlord pays for water."], model).0.text
    };
    assert_eq!(text("Do I pay?"), "No. The landlord pays for water.");
    let model = |_: &str, _: &str| says("No, the landlord pays", 1.0, 1.0);
    let (open, _) = run(&asking("Who pays?"), &["The landlord pays for water."], model);
    assert_eq!(open.text, "The landlord pays for water.");
    assert_eq!(open.sentences[0].value.as_deref(), Some("the landlord pays"));
    assert_eq!(text("What's paid by whom?"), "the tenant pays for water");
}

#[test]
fn of_a_long_list_only_the_item_is_given_unless_all_are_asked_for() {
    let list: String = (0..60).map(|at| format!("- rule number {at}\n")).collect();
    let model = |passage: &str, _: &str| {
        says(if passage.is_empty() { "Explain" } else { "number 47" }, 1.0, 1.0)
    };
    let lines = |question| run(&asking(question), &[&list], model).0.text.lines().count();
    assert_eq!([lines("Why?"), lines("What are the steps?")], [1, 60]);
}

#[test]
fn steps_go_on_past_a_note_between_them() {
    let long = format!("a > Reset| {}", "More. ".repeat(150));
    let steps = "1. Unplug it.\n2. Hold the button.\nIt may be hot.\n3. Wait.";
    assert_eq!(ask("Explain", "Hold the", &[&format!("a > Reset| {steps}"), &long]).text, steps);
}

fn summary(plan: &str, shelf: &[&str]) -> Answer {
    let model = |passage: &str, _: &str| match passage {
        "" => says(plan, 1.0, 1.0),
        "Blank." => says("unanswerable", 1.0, 1.0),
        point => says(point, 1.0, 1.0),
    };
    run(&request(), shelf, model).0
}

const TWO_DOCUMENTS: [&str; 4] = [
    "lease.md > Rent| Rent is due.",
    "lease.md > Pets| Pets may stay.",
    "lease.md > Annex| Blank.",
    "ferry.md| It sails at noon.",
];

#[test]
fn a_summary_names_its_document_and_has_a_point_for_each_section_or_names_it() {
    let answer = summary("Summary: the lease", &TWO_DOCUMENTS);
    assert_eq!(
        answer.text,
        "The main points of lease.md.\nRent: Rent is due.\nPets: Pets may stay.\nNot found: Annex"
    );
    assert_eq!(answer.sentences[2].citations[0].quote, "Pets may stay.");
    assert!(summary("Summary", &TWO_DOCUMENTS[..2]).sure);
}

#[test]
fn a_summary_of_no_document_in_particular_asks_which_and_one_of_all_covers_all() {
    let unclear = summary("Summary", &TWO_DOCUMENTS);
    assert_eq!(unclear.reason, Some(Reason::Ambiguous));
    assert!(unclear.text.contains("lease.md, ferry.md"));
    assert_eq!(
        summary("Summary: all", &TWO_DOCUMENTS).text,
        "lease.md: Rent is due.\nferry.md: It sails at noon."
    );
}

#[test]
fn a_summary_leaves_out_front_matter_and_keeps_to_a_section_that_is_named() {
    let shelf = ["lease.md| author: Kim", TWO_DOCUMENTS[0], TWO_DOCUMENTS[1]];
    assert!(!summary("Summary", &shelf).text.contains("Kim"));
    let searched = |plan| {
        let is_topic =
            |it: &Step| matches!(it, Step::Retrieve { query, .. } if query.contains("lease"));
        summary(plan, &shelf).trace.iter().any(is_topic)
    };
    assert_eq!(
        [searched("Summary: pets in the lease"), searched("Summary: the lease")],
        [true, false]
    );
}

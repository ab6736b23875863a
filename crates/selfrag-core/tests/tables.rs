//! Queries over tables, under a scripted model.

#[allow(dead_code)]
mod support;

use selfrag_core::*;
use support::*;

const SALES: [&str; 5] = [
    "sales.csv| Shop: Ash Lane; Area: North; Day: 2024-03-01; Takings: 1200.5; Costs: 200",
    "sales.csv| Shop: Elm Park; Area: North East; Day: 2024-03-20; Takings: 800; Costs: 900",
    "sales.csv| Shop: Oak Park; Area: North; Day: 2024-04-02; Takings: 300; Costs: 100",
    "sales.csv| Shop: Yew Hill; Area: South; Day: 2025-03-05; Takings: 800; Costs: 50",
    "sales.csv| Shop: Fir Road; Area: South; Day: 2025-06-05; Takings: ; Costs: 75",
];

fn ask(question: &str, query: &str, shelf: &[&str]) -> Answer {
    let model = |passage: &str, _: &str| match passage {
        "" => says("Total", 1.0, 1.0),
        TABLE => says(query, 1.0, 1.0),
        _ => says("ten", 1.0, 1.0),
    };
    run(&asking(question), shelf, model).0
}

#[test]
fn each_kind_of_query_says_what_it_computed_over_which_rows() {
    for (question, query, text) in [
        (
            "shops in the north",
            "count; where Area is North;",
            "The number of rows where Area is North is 2 (2 of 5 rows).",
        ),
        (
            "takings",
            "sum of Takings;",
            "The sum of Takings is 3,100.50 (all 5 rows, leaving out 1 with no value).",
        ),
        (
            "in March 2024",
            "average of Costs; where Day is March 2024;",
            "The average of Costs where Day is March 2024 is 550 (2 of 5 rows).",
        ),
        (
            "over 1k",
            "count; where Takings over 1k;",
            "The number of rows where Takings is over 1k is 1.",
        ),
        (
            "parks",
            "sum of Costs; where Shop has parks;",
            "The sum of Costs where Shop has parks is 1,000 (2 of 5 rows).",
        ),
        ("areas", "distinct of Area;", "The number of different values of Area is 3 (all 5 rows)."),
        (
            "at Oak Park",
            "value of Costs; where Shop is Oak Park;",
            "The Costs where Shop is Oak Park is 100.",
        ),
        (
            "cheapest",
            "smallest; value of Costs; by Shop;",
            "The smallest Costs is 50, for Yew Hill (all 5 rows).",
        ),
        (
            "latest",
            "largest; value of Day; by Shop;",
            "The largest Day is 2025-06-05, for Fir Road (all 5 rows).",
        ),
        (
            "dearest area",
            "largest; sum of Costs; by Area;",
            "The largest sum of Costs by Area is 900, for North East (all 5 rows).",
        ),
        (
            "top two before 2025-06-01",
            "largest 2; value of Takings; where Day before 2025-06-01;",
            "The largest Takings where Day is before 2025-06-01 (4 of 5 rows):\n- Ash Lane: 1200.5\n- Elm Park: 800\n- Yew Hill: 800",
        ),
        (
            "Oak Park against Yew Hill",
            "difference of Costs; where Shop is Oak Park; where Shop is Yew Hill;",
            "The difference in Costs where Shop is Oak Park or Yew Hill is 50: 100 for Oak Park and 50 for Yew Hill (2 of 5 rows).",
        ),
        (
            "Elm Park",
            "difference of Takings; minus Costs; where Shop is Elm Park;",
            "The Takings minus Costs where Shop is Elm Park is -100.",
        ),
    ] {
        assert_eq!(ask(question, query, &SALES).text, text);
    }
}

#[test]
fn limits_groups_and_times_are_taken_as_a_person_means_them() {
    let log = [
        "t| Site: north; At: 2025-01-02T09:00; Share: 0.35",
        "t| Site: North; At: 2025-01-02T17:00; Share: -5",
        "t| Site: South; At: 2025-01-01T23:00; Share: 0.6",
    ];
    let value =
        |question, query| ask(question, query, &log).sentences.pop().and_then(|it| it.value);
    for (question, query, expected) in [
        ("not more than 0.35", "count; where Share at most 0.35;", Some("2")),
        ("under .5", "count; where Share under .5;", Some("2")),
        ("sites", "distinct of Site;", Some("2")),
        ("latest", "largest; value of At;", Some("2025-01-02T17:00")),
        ("over 20 in 2025", "count; where At is 2025;", None),
    ] {
        assert_eq!(value(question, query).as_deref(), expected, "{question}");
    }
}

#[test]
fn a_limit_that_the_question_draws_holds_though_the_model_words_it_otherwise() {
    let answer = ask("shops with takings over 1,000", "count; where Takings over", &SALES);
    assert_eq!(answer.text, "The number of rows where Takings is over 1,000 is 1.");
    assert!(!answer.sure);
}

#[test]
fn a_total_cites_its_rows_and_is_as_sure_as_its_query() {
    let answer = ask("south", "sum of Costs; where Area is South;", &SALES);
    let Sentence { citations, computed, .. } = &answer.sentences[0];
    assert!(citations.len() == 2 && citations.iter().all(|it| it.quote.contains("South")));
    assert_eq!(computed.as_ref().map(|it| (it.rows, it.of)), Some((2, 5)));
    assert!(answer.sure && (answer.confidence - 0.99f32.powi(6)).abs() < 1e-3);
}

#[test]
fn the_model_is_shown_the_longest_cell_that_the_question_names() {
    let model = |passage: &str, cells: &str| {
        assert!(passage != TABLE || cells == "Area is North East", "{cells}");
        says(if passage == TABLE { "count;" } else { "Total" }, 1.0, 1.0)
    };
    assert_eq!(
        run(&asking("shops in the north east?"), &SALES, model).0.outcome,
        Outcome::Answered
    );
}

#[test]
fn a_total_that_cannot_be_computed_is_never_one_rows_value() {
    for query in [
        "none;",
        "sum of Shop;",
        "sum of Costs; where Area is Atlantis;",
        "largest; count;",
        "sum of Costs;",
    ] {
        let answer = ask("costs in Atlantis", query, &SALES);
        assert_eq!(answer.reason, Some(Reason::NeedsArithmetic), "{query}");
    }
    assert_eq!(ask("How many are we?", "count;", &["We are ten."]).text, "We are ten.");
}

#[test]
fn a_condition_that_no_cell_meets_is_let_go_only_if_the_question_has_none() {
    let value = |question| {
        ask(question, "sum of Costs; where Shop is ours;", &SALES)
            .sentences
            .pop()
            .and_then(|it| it.value)
    };
    assert_eq!(value("add up our costs").as_deref(), Some("1,325"));
    assert_eq!(value("add up the costs for narnia"), None);
}

#[test]
fn two_files_that_fit_are_both_named_and_unsure_unless_the_question_tells_them_apart() {
    let shelf = [
        "york.csv| Item: tea; Cost: 3",
        "york.csv| Item: jam; Cost: 4",
        "bath.csv| Item: tea; Cost: 5",
    ];
    let either = ask("total cost", "sum of Cost;", &shelf);
    let parts: Vec<_> = either.sentences.iter().map(|it| it.part.as_deref().unwrap()).collect();
    assert_eq!((parts, either.sure), (vec!["york.csv", "bath.csv"], false));
    assert_eq!(ask("total cost in Bath", "sum of Cost;", &shelf).text, "The Cost is 5.");
}

#[test]
fn a_filtered_sum_and_count_equal_those_taken_row_by_row() {
    for seed in 0..50 {
        let mut random = fastrand::Rng::with_seed(seed);
        let rows: Vec<_> =
            (0..20).map(|_| (["red", "blue"][random.usize(..2)], random.i32(-99..99))).collect();
        let written: Vec<_> =
            rows.iter().map(|(hue, n)| format!("t| Hue: {hue}; N: {n}")).collect();
        let shelf: Vec<_> = written.iter().map(String::as_str).collect();
        let kept = rows.iter().filter(|&&(hue, n)| hue != "red" && n <= 40);
        let answer =
            ask("not red, to 40", "sum of N; where Hue is not red; where N at most 40;", &shelf);
        let expected = format!(
            "is {} ({} of 20 rows).",
            kept.clone().map(|it| it.1).sum::<i32>(),
            kept.count()
        );
        assert!(answer.text.ends_with(&expected), "seed {seed}: {}", answer.text);
    }
}

#[test]
fn an_unsure_query_that_nobody_asked_for_gives_way_to_a_likelier_reading() {
    let shelf = ["t| Item: tea; Cost: 3", "t| Item: jam; Cost: 4", "notes| Tea is free today."];
    let answer_with = |support| {
        let mut tuning = TUNING.clone();
        tuning.calibration.table =
            Some(Fit { bias: 1.0, weights: [].into(), sure: 0.8, least: 0.0 });
        let model = |passage: &str, _: &str| match passage {
            "" => says("Find", 1.0, 1.0),
            TABLE => says("value of Cost; where Item is tea;", 1.0, 1.0),
            _ => says("free", f32::from(passage.contains("free")), support),
        };
        run_with(&asking("cost of tea"), &shelf, &Scripted { tuning: &tuning, ..scripted(&model) })
            .0
    };
    assert_eq!(answer_with(0.9).text, "Tea is free today.");
    assert_eq!(answer_with(0.6).text, "The Cost where Item is tea is 3.");
}

#[test]
fn a_slip_of_the_finger_finds_its_cell_and_another_word_does_not() {
    let shelf =
        ["t| Team: Accounting; Cost: 3", "t| Team: Ireland; Cost: 4", "t| Team: Contract; Cost: 5"];
    let shown = |typed: &str| {
        let cells = std::cell::RefCell::new(String::new());
        let model = |passage: &str, shown: &str| {
            if passage == TABLE {
                cells.replace(shown.into());
            }
            says("Total", 1.0, 1.0)
        };
        run(&asking(&format!("cost of {typed}")), &shelf, model);
        cells.take()
    };
    for slip in ["acounting", "Accuonting", "accountting"] {
        assert_eq!(shown(slip), "Team is Accounting", "{slip}");
    }
    assert_eq!(["Iceland", "contact"].map(shown), ["", ""]);
}

#[test]
fn a_total_for_a_kind_that_no_cell_has_is_not_the_total_of_all() {
    let outcome = |question| ask(question, "sum of Costs;", &SALES).outcome;
    assert_eq!(outcome("costs for the western area"), Outcome::NotFound);
    assert_eq!(outcome("costs for the whole area"), Outcome::Answered);
}

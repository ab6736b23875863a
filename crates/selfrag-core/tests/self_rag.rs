//! The loop's choices, under a scripted model.

#[allow(dead_code)]
mod support;

use std::cell::RefCell;

use pollster::block_on;
use selfrag_core::*;
use support::*;

#[test]
fn a_higher_threshold_never_retrieves_more_and_somewhere_retrieves_less() {
    let retrievals = [0.0, 0.2, 0.59, 0.61, 1.0].map(|threshold| {
        let request = Request { threshold: Some(threshold), ..request() };
        let model = |_: &str, _: &str| Script { retrieve: 0.6, ..says("noon", 1.0, 1.0) };
        run(&request, &["At noon."], model).0.stats.retrievals
    });
    assert_eq!(retrievals, [1, 1, 1, 0, 0]);
}

#[test]
fn a_direct_reply_is_unchecked_and_cites_nothing() {
    let model = |_: &str, _: &str| Script { retrieve: 0.01, ..says("Hello", 1.0, 1.0) };
    let (answer, _) = run(&request(), &["At noon."], model);
    assert_eq!((answer.outcome, answer.text.as_str()), (Outcome::Direct, "Hello"));
    assert_eq!(answer.sentences[0].support, Support::Unchecked);
    assert!(answer.sentences[0].citations.is_empty() && answer.passages.is_empty());
}

#[test]
fn nothing_is_written_from_irrelevant_passages() {
    let (answer, events) = run(&request(), &["One.", "Two."], |_, _| says("noon", 0.1, 1.0));
    assert_eq!((answer.outcome, answer.passages.len()), (Outcome::NotFound, 2));
    assert!(!events.iter().any(|event| matches!(event, Event::Draft { .. })));
}

#[test]
fn an_unsupported_draft_is_retracted_and_the_next_passage_answers() {
    let model = |passage: &str, _: &str| match passage {
        "At dawn." => says("dusk", 0.9, 0.1),
        _ => says("noon", 0.9, 0.9),
    };
    let (answer, events) = run(&request(), &["At dawn.", "We eat. We leave at noon."], model);
    assert!(events.iter().any(|event| matches!(event, Event::Retract { text } if text == "dusk")));
    assert_eq!(answer.text, "We leave at noon.");
    assert_eq!(answer.sentences[0].citations[0].quote, "We leave at noon.");
}

#[test]
fn a_number_that_the_passage_lacks_is_dropped_by_a_named_rule() {
    let (answer, _) = run(&request(), &["In 30 days."], |_, _| says("31 days", 1.0, 1.0));
    let dropped = Some(Dropped::NumberNotInSource);
    assert_eq!(answer.outcome, Outcome::NotFound);
    assert!(
        answer
            .trace
            .iter()
            .any(|it| matches!(it, Step::Generate { dropped: d, .. } if *d == dropped))
    );
}

#[test]
fn the_base_models_word_for_declining_is_never_an_answer() {
    let (answer, _) = run(&request(), &["At noon."], |_, _| says("unanswerable", 1.0, 1.0));
    assert_eq!(answer.outcome, Outcome::NotFound);
}

#[test]
fn reading_stops_once_a_candidate_is_good_enough() {
    let read =
        |support| run(&request(), &["A.", "B."], |_, _| says("noon", 1.0, support)).0.passages;
    assert_eq!((read(0.99).len(), read(0.7).len()), (1, 2));
}

#[test]
fn a_later_passage_needs_more_relevance_than_the_first() {
    let outcome = |passages, relevance| {
        let model = |passage: &str, _: &str| {
            says("noon", if passage == "B." { relevance } else { 0.0 }, 1.0)
        };
        run(&request(), passages, model).0.outcome
    };
    assert_eq!(outcome(&["B.", "A."], 0.6), Outcome::Answered);
    assert_eq!(outcome(&["A.", "B."], 0.6), Outcome::NotFound);
    assert_eq!(outcome(&["A.", "B."], 0.99), Outcome::Answered);
}

#[test]
fn the_weights_choose_between_relevance_and_support() {
    let winner = |weights| {
        let model = |passage: &str, _: &str| match passage {
            "A." => says("relevant", 0.95, 0.6),
            _ => says("supported", 0.9, 0.95),
        };
        run(&Request { weights, ..request() }, &["A.", "B."], model).0.text
    };
    assert_eq!(winner(Weights { relevance: 2.0, ..Weights::default() }), "relevant");
    assert_eq!(winner(Weights { support: 2.0, ..Weights::default() }), "supported");
}

#[test]
fn without_the_hard_constraint_an_unsupported_sentence_is_kept_with_its_verdict() {
    let verdicts = [false, true].map(|keep_unsupported| {
        let request = Request { keep_unsupported, ..request() };
        let (answer, _) = run(&request, &["At dawn."], |_, _| says("dusk", 0.9, 0.1));
        answer.sentences.first().map(|sentence| sentence.support)
    });
    assert_eq!(verdicts, [None, Some(Support::None)]);
}

#[test]
fn a_wider_beam_finds_the_answer_whose_first_sentence_was_second_best() {
    let text = |beam| {
        let model = |passage: &str, so_far: &str| match (passage, so_far) {
            ("A.", "") => Script { next: CONTINUE, ..says("good start", 0.9, 0.9) },
            ("A.", _) => says("poor end", 0.55, 0.55),
            (_, "") => Script { next: CONTINUE, ..says("fair start", 0.85, 0.85) },
            _ => says("great end", 1.0, 1.0),
        };
        let limits = Limits { beam, ..Limits::default() };
        run(&Request { limits, ..request() }, &["A.", "B."], model).0.text
    };
    assert_eq!([text(1), text(2)], ["good start. poor end", "fair start. great end"]);
}

#[test]
fn a_model_that_always_wants_more_ends_at_a_budget_and_says_so() {
    for (next, limit) in [(CONTINUE, Budget::Sentences), (RETRIEVE, Budget::Retrievals)] {
        let model = |_: &str, so_far: &str| Script {
            next,
            ..says(&"x".repeat(so_far.len() + 1), 1.0, 1.0)
        };
        let limits = Limits { retrievals: 3, ..Limits::default() };
        let (answer, _) = run(&Request { limits, ..request() }, &["A."], model);
        assert_eq!(answer.stop, Stop::Budget);
        assert!(
            answer.trace.iter().any(|it| matches!(it, Step::Budget { limit: l } if *l == limit))
        );
    }
}

#[test]
fn the_loop_keeps_its_limits_for_any_model() {
    for seed in 0..300 {
        let random = RefCell::new(fastrand::Rng::with_seed(seed));
        let model = |passage: &str, _: &str| {
            let mut random = random.borrow_mut();
            let text: String =
                (0..random.usize(0..20)).flat_map(|_| [random.lowercase(), ' ']).collect();
            let shapes =
                ["Find", "Find: a; List: # b", "Each: c; Most", "Total", "Summary", "Explain"];
            let text = if passage.is_empty() && random.bool() {
                shapes[random.usize(..6)].into()
            } else {
                text
            };
            let next = [STOP, CONTINUE, RETRIEVE, RETRIEVE][random.usize(0..4)];
            Script {
                retrieve: random.f32(),
                next,
                ..says(&text, random.f32(), random.f32().sqrt())
            }
        };
        let limits =
            Limits { passages: 3, beam: 3, sentences: 3, parts: 3, retrievals: 2, tokens: 8 };
        let (answer, _) = run(&Request { limits, ..request() }, &["A.", "B.", "C.", "D."], model);
        assert!(answer.stats.retrievals <= 2 && answer.sentences.len() <= 6, "seed {seed}");
        assert!(answer.passages.len() <= 4 && !answer.text.is_empty(), "seed {seed}");
        let written = answer.sentences.iter().filter(|it| it.scores.is_some());
        let lengths = written.map(|it| it.text.split_whitespace().count());
        assert!(lengths.into_iter().all(|words| (1..=8).contains(&words)), "seed {seed}");
    }
}

#[test]
fn plain_mode_answers_from_the_top_passage_whatever_the_model_thinks_of_it() {
    let request = Request { mode: Mode::Plain, ..request() };
    let (answer, _) = run(&request, &["A.", "B."], |_, _| says("noon", 0.0, 0.0));
    assert_eq!((answer.outcome, answer.passages.len()), (Outcome::Answered, 1));
    assert_eq!(answer.sentences[0].support, Support::Unchecked);
}

#[test]
fn a_bad_request_is_refused_by_name() {
    let refusal = |request: Request| {
        let model = scripted(&|_, _| says("noon", 1.0, 1.0));
        block_on(ask(&model, &Shelf(&[]), &request, &drop)).unwrap_err().to_string()
    };
    assert!(refusal(Request { question: " ".into(), ..request() }).contains("empty"));
    assert!(refusal(Request { question: "é".repeat(1001), ..request() }).contains("1000"));
    let limits = Limits { beam: 0, ..Limits::default() };
    assert!(refusal(Request { limits, ..request() }).contains("limits.beam"));
}

#[test]
fn every_quote_is_its_passages_text_at_its_offsets() {
    const PIECES: [&str; 10] =
        ["Rent ", "café", "😀", "30", " days", ". ", "\n- ", "; ", " ", "字。"];
    let mut quotes = 0;
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = |most| -> String {
            (0..random.usize(1..most)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
        };
        let (passage, said) = (format!("A {}", text(40)), text(8));
        let (answer, _) = run(&request(), &[&passage], |_, _| says(&said, 1.0, 1.0));
        let units: Vec<u16> = passage.encode_utf16().collect();
        for Citation { place, quote } in answer.sentences.iter().flat_map(|it| &it.citations) {
            let found = String::from_utf16(&units[place.start..place.end]).unwrap();
            assert_eq!(&found, quote, "seed {seed}");
            quotes += 1;
        }
    }
    assert!(quotes > 200);
}

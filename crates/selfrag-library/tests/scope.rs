//! A query that names a file, a day, a clause or a version finds nothing from another.

mod support;

use pollster::block_on;
use selfrag_core::Passage;
use selfrag_library::*;
use support::*;

/// Each file's text is its passage, and by meaning every passage is as near as any other.
fn files(files: &[(&str, &str)]) -> Library<Memory> {
    let library = open(&Memory::default());
    files.iter().for_each(|(name, text)| add(&library, document(name), &rows(&[text])).unwrap());
    library
}

fn sections(sections: &[(&str, Option<&str>)]) -> Library<Memory> {
    let library = open(&Memory::default());
    let section = |&(heading, clause): &(&str, Option<&str>)| {
        let title = Block { clause: clause.map(Into::into), ..block(Kind::Heading, heading) };
        [title, block(Kind::Paragraph, "Something happened.")]
    };
    add(&library, document("log"), &sections.iter().flat_map(section).collect::<Vec<_>>()).unwrap();
    library
}

fn find(library: &Library<Memory>, query: Query) -> Vec<Passage> {
    block_on(library.search(&Query { vector: Some(&random_vector(0)), ..query })).unwrap()
}

fn assert_finds(library: &Library<Memory>, cases: &[(&str, &[&str])]) {
    for &(text, wanted) in cases {
        let places = find(library, query(text, &Filter::default())).into_iter().map(|it| it.place);
        let names = places.map(|it| if it.heading.is_empty() { it.source } else { it.heading });
        assert_eq!(names.collect::<Vec<_>>(), wanted, "{text}");
    }
}

#[test]
fn a_named_file_is_the_only_one_that_answers() {
    let [flat, shop, old] = ["flat/lease.pdf", "shop/lease.pdf", "Old Lease.pdf"];
    let library = files(&[(flat, "Dogs need consent."), (shop, "No cats."), (old, "Pets, pets.")]);
    assert_finds(
        &library,
        &[
            ("pets in flat/Lease.PDF?", &[flat]),
            ("dogs in lease.pdf", &[flat, shop]),
            ("what does old-lease.pdf say?", &[old]),
            ("pets in \"old lease.docx\"", &[old]),
            ("compare cats in shop/lease.pdf and old lease.pdf", &[shop, old]),
            ("pets in farm/lease.pdf", &[]),
            ("pets in the deed.pdf", &[]),
        ],
    );
}

#[test]
fn a_file_that_is_only_spoken_of_rules_nothing_out() {
    let library = files(&[("a.md", "List them in robots.txt."), ("b.md", "Uploads are fine.")]);
    assert_finds(
        &library,
        &[
            ("What goes in robots.txt?", &["a.md", "b.md"]),
            ("Can I upload resume.pdf?", &["b.md", "a.md"]),
            ("Are uploads fine in node.js?", &["b.md", "a.md"]),
        ],
    );
}

#[test]
fn a_hidden_file_is_as_one_that_is_not_there() {
    let library =
        files(&[("pay.csv", "Pay."), ("2025-03-04 a.md", "Pay."), ("2025-03-05 b.md", "Pay.")]);
    let filter = Filter { documents: Some(vec!["2025-03-04 a.md".into()]), ..Filter::default() };
    let alone = files(&[("2025-03-04 a.md", "Pay.")]);
    for text in ["pay in pay.csv", "pay on 5 March", "pay b"] {
        assert_eq!(
            find(&library, query(text, &filter)),
            find(&alone, query(text, &filter)),
            "{text}"
        );
    }
}

#[test]
fn a_day_finds_its_own_note_and_those_that_mention_it() {
    let [fourth, fifth, april] = ["2025-03-04.md", "2025/March/5.md", "20250403.md"];
    let library =
        files(&[(fourth, "Lunch."), (fifth, "Lunch. Dentist on 9 May."), (april, "Soup.")]);
    assert_finds(
        &library,
        &[
            ("lunch on 5 March 2025", &[fifth]),
            ("lunch on April 3rd?", &[april]),
            ("lunch on 2025-03-04", &[fourth]),
            ("soup on 4/3/2025", &[april, fourth]),
            ("lunch in April", &[april]),
            ("lunch on 9 March 2025", &[]),
            ("lunch on 5 March 2024", &[]),
            ("who came to the March 9 lunch?", &[]),
            ("dentist or lunch up to 9 March", &[fifth, fourth, april]),
            ("what is on May 9?", &[fifth]),
            ("dentist or lunch since 4 March", &[fifth, fourth, april]),
            ("dentist or lunch with April", &[fifth, fourth, april]),
        ],
    );
    let found = find(&library, query("lunch on the 3rd of April", &Filter::default()));
    assert_eq!(found[0].caption(), "3rd of April");
}

#[test]
fn a_year_tells_apart_only_the_files_of_a_series() {
    let [old, new, act] = ["invoice-2023.pdf", "invoice-2024.pdf", "Equality Act 2010.pdf"];
    let library = files(&[(old, "Total 5."), (new, "Total 6."), (act, "Be fair.")]);
    assert_finds(
        &library,
        &[
            ("total of the 2024 invoice", &[new, act]),
            ("total of the 2022 invoice", &[act]),
            ("is the total due on 5 March 2025?", &[old, new, act]),
        ],
    );
}

#[test]
fn headings_are_told_apart_by_day_version_and_clause() {
    let [first, second] = ["v2.23.0 (March 15, 2024)", "v2.3.1 (2024-04-02)"];
    assert_finds(
        &sections(&[(first, None), (second, None)]),
        &[
            ("what happened on 2 April?", &[second]),
            ("what happened on 3 April?", &[]),
            ("what changed in v2.23?", &[first]),
            ("what changed in version 2.3", &[second]),
            ("what changed in v2.24", &[]),
            ("what changed since v2.3", &[second, first]),
        ],
    );
    let clauses = [("Fees", Some("18.1")), ("Late fees", Some("18.10")), ("Term", Some("2"))];
    assert_finds(
        &sections(&clauses),
        &[
            ("late fees in clause 18.1", &["Fees"]),
            ("§ 18.10", &["Late fees"]),
            ("the term in section 18", &["Fees", "Late fees", "Term"]),
            ("clause 18.2", &[]),
        ],
    );
}

#[test]
fn a_folder_or_a_name_is_searched_and_shown_to_the_model() {
    let library =
        files(&[("US/contract.md", "Notice is short."), ("UK/contract.md", "Notice is long.")]);
    for (text, caption) in [
        ("notice in my UK contract", "UK/contract"),
        ("US notice", "US/contract"),
        ("uk", "UK/contract"),
    ] {
        assert_eq!(search(&library, text)[0].caption(), caption);
    }
}

#[test]
fn a_query_that_was_reworded_keeps_to_what_its_message_names() {
    let library = files(&[("a.txt", "The deposit is 900."), ("b.txt", "Rent.")]);
    let filter = Filter::default();
    let found =
        find(&library, Query { message: "the deposit in b.txt", ..query("deposit", &filter) });
    assert_eq!(found.iter().map(|it| &it.place.source).collect::<Vec<_>>(), ["b.txt"]);
}

/// Each is a path, the date in its front matter, and the title there if there is one.
fn dated(files: &[(&str, &str, &str)]) -> Library<Memory> {
    let library = open(&Memory::default());
    for &(name, day, title) in files {
        let (day, may_be_page) = (day.into(), !title.is_empty());
        let document = Document { day, may_be_page, title: title.into(), ..document(name) };
        add(&library, document, &rows(&["Lunch."])).unwrap();
    }
    library
}

#[test]
fn a_notes_day_may_be_in_its_front_matter() {
    let [a, b, c, named, lone] = ["a.md", "b.md", "c.md", "2025-03-07.md", "law/deed.md"];
    let library = dated(&[
        (a, "2025-03-05T23:30:00-08:00", ""),
        (b, "Thu, 6 Mar 2025", ""),
        (c, "13.04.2025", ""),
        (named, "2025-03-05", ""),
        (lone, "1 May 2020", ""),
    ]);
    assert_finds(
        &library,
        &[
            ("lunch on 5 March", &[a, lone]),
            ("lunch on 2025-03-06", &[b, lone]),
            ("lunch on April 13th", &[c, lone]),
            ("lunch on 7 March", &[named, lone]),
            ("lunch on 9 March", &[lone]),
            ("lunch in 2024", &[a, b, c, lone]),
        ],
    );
    let all = everything(&library).unwrap();
    let kept_elsewhere = loose::rank(&query("lunch on 6 March", &Filter::default()), &all, &[]);
    assert_eq!(
        Vec::from_iter(kept_elsewhere.unwrap().into_iter().map(|it| it.place.source)),
        [b, lone]
    );
}

#[test]
fn a_pages_date_counts_only_in_a_question_about_that_past_day() {
    let pages = dated(&[("a.md", "2023-12-25", "Hours"), ("b.md", "2024-03-05", "Menus")]);
    let both = &["a.md", "b.md"][..];
    assert_finds(
        &pages,
        &[
            ("Is lunch served on 5 March?", both),
            ("lunch 9 March 2025", both),
            ("I was charged on 5 March, how do I get a refund?", both),
            ("What did lunch cost in 2024?", both),
            ("What did lunch cost in March 2024?", both),
            ("What did we eat on 5 March?", &["b.md"]),
            ("On 5 March, who attended?", &["b.md"]),
            ("What happened on 9 March?", &[]),
        ],
    );
    let notes = dated(&[("a.md", "2025-03-04", "Standup 1"), ("b.md", "2025-03-05", "Standup 2")]);
    assert_finds(&notes, &[("lunch on 5 March", &["b.md"]), ("lunch on 9 March", &[])]);
}

/// Whether the query of one part finds nothing outside `a.txt`.
fn keeps_to_a(message: &str, text: &str, is_hop: bool) -> bool {
    let library = files(&[("a.txt", "One."), ("c.txt", "Other.")]);
    let found = find(&library, Query { message, is_hop, ..query(text, &Filter::default()) });
    found.iter().all(|it| it.place.source == "a.txt")
}

#[test]
fn a_name_holds_for_its_own_part_of_a_message() {
    for message in [
        "What is the rent in a.txt, and what does the garage cost?",
        "what does the garage cost and what's the rent in a.txt",
        "What does the garage cost? In a.txt, what is the rent?",
        "What does the garage cost, and in a.txt, what is the rent?",
        "What does the garage cost, and the rent in a.txt?",
        "What is the rent, in a.txt, and what does the garage cost?",
        "Tell me the rent in a.txt. How much does the garage cost?",
        "Rent in a.txt? Garage cost?",
        "rent in a.txt and garage cost",
    ] {
        assert!(keeps_to_a(message, "What is the rent?", false), "{message}");
        assert!(!keeps_to_a(message, "What does the garage cost?", false), "{message}");
    }
}

#[test]
fn a_name_outside_any_one_part_holds_for_all() {
    for message in [
        "In a.txt, what is the rent and who pays for water?",
        "in a.txt what is the rent, and who pays for water",
        "I am reading a.txt. What is the rent? Who pays for water?",
        "What is the rent and who pays for water, according to a.txt?",
        "What is the rent? Who pays for water? Use a.txt.",
        "What does a.txt say about rent and water?",
        "What are the rent, the deposit, and the water rate in a.txt?",
        "a.txt: rent and water",
    ] {
        for text in ["What is the rent?", "Who pays for water?"] {
            assert!(keeps_to_a(message, text, false), "{message} {text}");
        }
    }
}

#[test]
fn a_name_that_was_copied_into_another_parts_query_can_be_taken_out() {
    let both = "What is the rent in a.txt, and what does the garage cost?";
    let cases = [
        (both, "What is the garage cost in a.txt", Some("what does the garage cost")),
        (both, "What is the rent in a.txt", None),
        (both, "What is the garage cost", None),
        (
            "When is notice due, and what is in clause 3.1?",
            "notice in clause 3.1",
            Some("When is notice due"),
        ),
        ("Who came on 5 March and what is my code?", "my code on 5 March", Some("what is my code")),
        ("What did I eat on 5 March, and who paid?", "Who paid on 5 March", None),
        ("What is the rent in a.txt and when is it due?", "When is it due in a.txt", None),
        ("In a.txt, what is the rent and who pays?", "Who pays in a.txt", None),
        ("What is the rent in a.txt, and how about b.txt?", "What is the rent in b.txt", None),
    ];
    for (message, query, typed) in cases {
        assert_eq!(without_borrowed_names(query, message), typed, "{message} {query}");
    }
}

#[test]
fn a_hop_may_leave_the_file_that_it_starts_from() {
    let hop = "What is the phone number of Ann Lee?";
    assert!(!keeps_to_a("What is the phone number of the landlord in a.txt?", hop, true));
    assert!(keeps_to_a("In a.txt, what is the phone number of the landlord?", hop, true));
}

#[test]
fn a_part_that_names_a_day_still_keeps_to_the_file_named_for_all() {
    let library = dated(&[("a.md", "2025-03-05", ""), ("b.md", "2025-03-05", "")]);
    let message = "In b.md, what was lunch on 5 March and who paid?";
    let found = find(&library, Query { message, ..query("lunch on 5 March", &Filter::default()) });
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it.place.source)), ["b.md"]);
}

#[test]
fn any_characters_may_stand_in_a_name_or_a_query() {
    const PIECES: [&str; 16] = [
        "2025", "-", "03", ".", "/", " ", "May", "é😀", "v", "§", "clause ", "İ", "월 ", ".md",
        "://", " folder",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut text =
        || -> String { (0..random.usize(1..9)).map(|_| PIECES[random.usize(0..16)]).collect() };
    let names: Vec<_> = (0..100).map(|_| text()).collect();
    let library = files(&names.iter().map(|name| (name.as_str(), "Lunch.")).collect::<Vec<_>>());
    let filter = Filter::default();
    let search = |_| {
        let (own, message) = (text(), format!("{}, and what{}", text(), text()));
        assert!(without_borrowed_names(&own, &message).is_none_or(|it| !it.is_empty()));
        find(&library, Query { message: &message, ..query(&own, &filter) })
    };
    for passage in (0..1000).flat_map(search) {
        assert!(passage.score.is_finite());
    }
}

#[test]
fn a_rule_of_any_month_may_say_what_is_allowed_in_another() {
    let library =
        files(&[("notes/2026-05-12.md", "Rents rise."), ("notes/2026-06-09.md", "No fire.")]);
    let first =
        |text| find(&library, query(text, &Filter::default())).first().map(|it| it.text.clone());
    for text in ["Can I light a fire in August?", "Is a fire allowed on 12 May?"] {
        assert_eq!(first(text).as_deref(), Some("No fire."), "{text}");
    }
    for text in ["Was there a fire in August?", "Can you find the fire in August?"] {
        assert_eq!(first(text), None, "{text}");
    }
}

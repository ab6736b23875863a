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
    for passage in (0..1000).flat_map(|_| search(&library, &text())) {
        assert!(passage.score.is_finite());
    }
}

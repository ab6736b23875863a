//! What is found, and what must not be.

mod support;

use pollster::block_on;
use selfrag_library::*;
use support::*;

fn library_of(texts: &[&str]) -> Library<Memory> {
    let library = open(&Memory::default());
    add(&library, document("notes"), &rows(texts)).unwrap();
    library
}

#[test]
fn keywords_find_stems_identifiers_abbreviations_typos_and_unspaced_scripts() {
    let cases = [
        ("renewing", "The lease renews yearly."),
        ("V6.2.1", "V6.2.1 Passwords are long."),
        ("6.2.10", "V6.2.10 Passwords are kept."),
        ("max_retry_count", "Set max_retry_count to three."),
        ("buffer size", "Raise readBufferSize first."),
        ("RTB", "Ask the Regional Transport Board."),
        ("rtb", "Ask the Regional Transport Board."),
        ("home energy scheme", "The HES pays half."),
        ("warrenty", "The warranty lasts."),
        ("cote", "Offices in Côte d'Ivoire."),
        ("退款", "我们在七天内退款给客户"),
        ("東京", "本社は東京にあります"),
        ("サーバ", "サーバーを再起動します"),
        ("요금", "주차 요금은 이천 원입니다"),
        ("회의실을", "회의실은 이층에 있습니다"),
        ("책", "책은 열 권까지 빌립니다"),
        ("SDK", "SDK를 설치하세요"),
        ("XR200", "Fit the XR-200 pump."),
        ("ZK-41", "Order a ZK41 seal."),
        ("zk 41", "Order a ZK41 seal."),
        ("mt7b", "The MT 7B valve is old."),
        ("reimb", "Ask for reimbursement."),
        ("reimbursem", "Ask for reimbursement."),
        ("fit xr2", "Fit the XR-200 pump."),
        ("the 5th of March 2031", "Due 2031-03-05."),
    ];
    let mut texts: Vec<&str> = cases.iter().map(|&(_, text)| text).collect();
    texts.extend(["The max is a count of one retry.", "京都の東にあります", "退出付款页面"]);
    texts.extend(["The XR-100 costs 200.", "Due 2031-05-03, or in March."]);
    let library = library_of(&texts);
    for (query, text) in cases {
        assert_eq!(
            search(&library, query).first().map(|it| it.text.as_str()),
            Some(text),
            "{query}"
        );
    }
}

#[test]
fn an_abbreviation_is_spelled_out_unless_the_documents_use_it() {
    let restate =
        |text, question| block_on(library_of(&[text]).restate(question, &Filter::default(), ""));
    assert_eq!(restate("Desks.", "Can Max WFH?").unwrap(), "Can Max work from home?");
    assert_eq!(restate("The VM is a voltmeter.", "Where is the vm?").unwrap(), "Where is the vm?");
}

#[test]
fn only_a_last_word_is_completed_and_only_from_what_the_caller_may_read() {
    let library = library_of(&["Take the salary."]);
    add(&library, document("open"), &rows(&["Salmon for lunch."])).unwrap();
    assert_eq!(search(&library, "sal").len(), 2);
    assert!(search(&library, "sal ").is_empty());
    let filter = Filter { documents: Some(vec!["open".into()]), ..Filter::default() };
    assert!(block_on(library.search(&query("salar", &filter))).unwrap().is_empty());
}

#[test]
fn copies_do_not_fill_the_top_but_an_amended_one_is_no_copy() {
    let clause =
        "The tenant shall give notice of 30 days in writing to the landlord at the office.";
    let (amended, negated) = (clause.replace("30", "60"), clause.replace("shall", "shall not"));
    let mut texts = vec![clause; 8];
    texts.extend([&amended, &negated, "A notice board hangs in the hall."]);
    let found = search(&library_of(&texts), "tenant notice landlord");
    let top: Vec<&str> = found.iter().map(|passage| passage.text.as_str()).collect();
    assert_eq!(top, [clause, &amended, &negated, texts[10], clause]);
}

#[test]
fn a_filter_applies_before_ranking_and_hides_the_statistics_of_the_rest() {
    let library = open(&Memory::default());
    let own = Document { domain: "sales".into(), labels: vec!["red".into()], ..document("own") };
    add(&library, own, &rows(&["A merger and a bonus.", "A bonus."])).unwrap();
    let filters = [
        Filter { domains: Some(vec!["sales".into()]), ..Filter::default() },
        Filter { documents: Some(vec!["own".into()]), ..Filter::default() },
        Filter { labels: vec![vec!["blue".into(), "red".into()]], ..Filter::default() },
        Filter { barred: vec!["black".into()], ..Filter::default() },
    ];
    let find = |filter| block_on(library.search(&query("merger bonus", filter))).unwrap();
    let alone = find(&filters[0]);
    let secret = Document { labels: vec!["black".into()], ..document("secret") };
    add(&library, secret, &rows(&["merger bonus merger"; 200])).unwrap();
    assert_eq!(alone.len(), 2);
    assert!(filters.iter().all(|filter| find(filter) == alone));
    let nothing = Filter { domains: Some(Vec::new()), ..Filter::default() };
    assert!(find(&nothing).is_empty());
}

#[test]
fn a_staged_document_is_found_by_keyword_until_it_is_dropped() {
    let library = library_of(&["Old news."]);
    let staged = library.stage(document("new"), &rows(&["The gate code is 4417."])).unwrap();
    assert_eq!(search(&library, "gate")[0].place.document, "new");
    drop(staged);
    assert!(search(&library, "gate").is_empty());
}

#[test]
fn a_stored_graph_finds_what_a_scan_finds() {
    let store = Memory::default();
    let library = open(&store);
    let texts: Vec<String> = (0..2048).map(|number| number.to_string()).collect();
    let blocks: Vec<Block> = texts.iter().map(|text| block(Kind::Row, text)).collect();
    let staged = library.stage(document("many"), &blocks).unwrap();
    block_on(library.commit(&staged, &(0..2048).flat_map(random_vector).collect::<Vec<_>>()))
        .unwrap();
    let (segment, job) = block_on(library.graph_job()).unwrap().unwrap();
    block_on(library.attach_graph(segment, &build_graph(&job).unwrap())).unwrap();

    let (library, filter) = (open(&store), Filter::default());
    assert!(block_on(library.graph_job()).unwrap().is_none());
    for seed in 5000..5020 {
        let vector = random_vector(seed);
        let nearest = |is_exact| Query { vector: Some(&vector), is_exact, ..query("", &filter) };
        let [found, truth] =
            [false, true].map(|it| block_on(library.search(&nearest(it))).unwrap());
        assert_eq!(found, truth, "seed {seed}");
    }
}

#[test]
fn a_score_is_its_cosine_and_its_share_of_keywords() {
    let (vector, filter) = (random_vector(0), Filter::default());
    let both = Query { vector: Some(&vector), ..query("beans", &filter) };
    let found = block_on(library_of(&["Apples.", "Beans."]).search(&both)).unwrap();
    assert!((found[0].ranking.keywords - both.keyword_weight).abs() < 1e-6);
    assert_eq!(found[1].ranking.keywords, 0.0);
    assert!(found.iter().all(|it| it.score == it.ranking.cosine.unwrap() + it.ranking.keywords));
}

#[test]
fn rows_without_the_keywords_leave_room_for_other_passages() {
    let (library, filter, near) = (open(&Memory::default()), Filter::default(), random_vector(0));
    let (table, items) = price_list("prices", 30);
    add(&library, table, &items).unwrap();
    let note = library.stage(document("note"), &[block(Kind::Paragraph, "Pay by May.")]).unwrap();
    block_on(library.commit(&note, &random_vector(1))).unwrap();
    let place_of_note = |text| {
        let query = Query { vector: Some(&near), count: 10, ..query(text, &filter) };
        block_on(library.search(&query)).unwrap().iter().position(|it| it.table.is_none())
    };
    assert_eq!(["when is it due", "price"].map(place_of_note), [Some(5), None]);
}

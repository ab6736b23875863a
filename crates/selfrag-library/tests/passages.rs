//! How documents are cut.

mod support;

use selfrag_core::Passage;
use selfrag_library::*;
use support::*;

fn cut(blocks: &[Block]) -> Vec<Passage> {
    let library = open(&Memory::default());
    add(&library, Document { title: "Lease".into(), ..document("lease") }, blocks).unwrap();
    everything(&library).unwrap()
}

fn heading(level: u32, text: &str) -> Block {
    Block { level: Some(level), ..block(Kind::Heading, text) }
}

#[test]
fn a_passage_keeps_its_headings_clause_and_page() {
    let clause =
        Block { clause: Some("4.2".into()), page: Some(3), ..block(Kind::Paragraph, "Pay.") };
    let blocks = [heading(1, "Lease"), heading(2, "Money"), heading(3, "Rent"), clause];
    let place = cut(&blocks).remove(0).place;
    assert_eq!((place.title.as_str(), place.heading.as_str()), ("Lease", "Money > Rent"));
    assert_eq!((place.clause.as_deref(), place.page), (Some("4.2"), Some(3)));
}

#[test]
fn a_list_stays_whole_with_the_line_that_introduces_it() {
    let filler = block(Kind::Paragraph, &"The flat is let as it is seen. ".repeat(20));
    let items = "A coat for the cold\n".repeat(60);
    let passages = cut(&[filler, block(Kind::Paragraph, "Bring:"), block(Kind::List, &items)]);
    assert_eq!(passages.last().unwrap().text, format!("Bring:\n{}", items.trim()));
}

#[test]
fn a_heading_with_nothing_under_it_is_not_lost() {
    let passages =
        cut(&[heading(2, "No pets"), heading(2, "Rent"), block(Kind::Paragraph, "Pay.")]);
    assert_eq!([&passages[0].text, &passages[1].text], ["No pets", "Pay."]);
}

#[test]
fn passages_are_short_lose_nothing_and_lie_at_their_offsets() {
    const PIECES: [&str; 10] =
        ["rent ", "é😀", ". The ", "\n", "; ", "  ", "漢字。", "x", "4.2 ", "\u{a0}"];
    const KINDS: [Kind; 4] = [Kind::Paragraph, Kind::List, Kind::Code, Kind::Row];
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut blocks = vec![block(Kind::Paragraph, "Start.")];
        for _ in 0..8 {
            let (len, variety) = (1 << random.usize(0..11), random.usize(1..=PIECES.len()));
            let text: String = (0..len).map(|_| PIECES[9 - random.usize(0..variety)]).collect();
            blocks.push(block(KINDS[random.usize(0..4)], &text));
        }
        let extracted = blocks.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n");
        let units: Vec<u16> = extracted.encode_utf16().collect();
        let passages = cut(&blocks);
        for Passage { place, text, .. } in &passages {
            assert_eq!(
                &String::from_utf16_lossy(&units[place.start..place.end]),
                text,
                "seed {seed}"
            );
            assert!(text.len() <= 3000, "seed {seed}");
        }
        let ink = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(passages.iter().map(|it| ink(&it.text)).collect::<String>(), ink(&extracted));
    }
}

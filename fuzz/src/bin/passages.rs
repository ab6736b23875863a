//! Any blocks are cut into passages that lie at their offsets in the document's text.

#![no_main]

use selfrag_library::{Block, Document, Kind, loose};

const KINDS: [Kind; 5] = [Kind::Paragraph, Kind::Heading, Kind::List, Kind::Code, Kind::Row];

libfuzzer_sys::fuzz_target!(|given: Vec<(u8, String, u8, Option<u32>, bool)>| {
    let to_block = |(kind, text, times, level, is_clause): (u8, String, u8, _, bool)| Block {
        kind: KINDS[usize::from(kind) % KINDS.len()],
        text: text.repeat(usize::from(times % 32)),
        level,
        clause: is_clause.then(|| "1".into()),
        ..Block::default()
    };
    let blocks: Vec<Block> = given.into_iter().map(to_block).collect();
    let texts: Vec<&str> = blocks.iter().map(|block| block.text.as_str()).collect();
    let whole: Vec<u16> = texts.join("\n").encode_utf16().collect();
    for passage in loose::cut(&Document::default(), &blocks) {
        let found = String::from_utf16(&whole[passage.place.start..passage.place.end]);
        assert_eq!(found.unwrap(), passage.text);
        assert!(passage.breaks.iter().all(|&end| passage.text.is_char_boundary(end)));
    }
});

//! What is kept through changes, crashes and damage.

mod support;

use std::collections::BTreeMap;

use pollster::block_on;
use selfrag_core::{Column, Values};
use selfrag_library::*;
use support::*;

type Contents = BTreeMap<String, Vec<String>>;

fn contents(library: &Library<Memory>) -> Contents {
    let mut contents = Contents::new();
    for passage in everything(library).unwrap() {
        contents.entry(passage.place.document).or_default().push(passage.text);
    }
    contents
}

/// Random adds, replacements, removals and purges, with the merges that they cause.
#[test]
fn a_crash_at_any_write_keeps_every_finished_change_and_no_half_of_one() {
    let mut crashes = 0;
    for seed in 0..20 {
        let (mut random, store) = (fastrand::Rng::with_seed(seed), Memory::default());
        let (mut library, mut expected) = (open(&store), Contents::new());
        for step in 0..90 {
            let (id, mut changed) = (format!("d{}", random.u32(0..24)), expected.clone());
            store.lifetime.set(random.bool().then(|| random.usize(0..4)));
            let result = match random.u32(0..10) {
                0 => block_on(library.purge()),
                1 | 2 => {
                    let was_there = changed.remove(&id).is_some();
                    block_on(library.remove(&id)).map(|found| assert_eq!(found, was_there))
                }
                _ => {
                    let texts: Vec<_> =
                        (0..random.u32(1..3)).map(|n| format!("w{step} {n}")).collect();
                    let blocks: Vec<_> = texts.iter().map(|text| block(Kind::Row, text)).collect();
                    changed.insert(id.clone(), texts);
                    add(&library, document(&id), &blocks)
                }
            };
            if result.is_ok() {
                expected = changed;
            }
            if store.lifetime.take() == Some(0) {
                (library, crashes) = (open(&store), crashes + 1);
            }
            assert_eq!(contents(&library), expected, "seed {seed}, step {step}");
        }
        for (id, texts) in &expected {
            let word = texts[0].split(' ').next().unwrap();
            assert_eq!(&search(&library, word)[0].place.document, id, "seed {seed}");
        }
    }
    assert!(crashes >= 500, "only {crashes} crashes");
}

#[test]
fn a_removed_document_leaves_no_trace_after_a_purge() {
    let store = Memory::default();
    let library = open(&store);
    add(&library, document("diagnosis"), &rows(&["It is gout."])).unwrap();
    (0..9).for_each(|n| add(&library, document(&n.to_string()), &rows(&["Other."])).unwrap());
    store.files.borrow_mut().insert("notes.text".into(), b"not ours".into());
    assert!(store.holds("gout") && block_on(library.remove("diagnosis")).unwrap());
    assert!(!store.holds("It is gout") && search(&library, "gout").is_empty());
    block_on(library.purge()).unwrap();
    assert!(!store.holds("diagnosis") && !store.holds("gout") && store.holds("not ours"));
    assert_eq!(contents(&open(&store)).len(), 9);
}

#[test]
fn two_libraries_on_one_store_see_each_others_changes() {
    let store = Memory::default();
    let (first, second) = (open(&store), open(&store));
    add(&first, document("a"), &rows(&["Apples."])).unwrap();
    add(&second, document("b"), &rows(&["Beans."])).unwrap();
    block_on(second.remove("a")).unwrap();
    assert_eq!(contents(&first).into_keys().collect::<Vec<_>>(), ["b"]);
}

#[test]
fn any_flipped_bit_cut_or_lost_file_is_reported_by_name() {
    let store = Memory::default();
    add(&open(&store), document("a"), &rows(&["Apples.", "Beans."])).unwrap();
    let whole = store.files.borrow().clone();
    for (name, file) in &whole {
        let flipped = |at: usize| [&file[..at], &[file[at] ^ 4], &file[at + 1..]].concat();
        let damaged = (0..file.len()).flat_map(|at| [Some(flipped(at)), Some(file[..at].to_vec())]);
        for damaged in damaged.chain([None]) {
            let mut files = whole.clone();
            files.remove(name);
            files.extend(damaged.map(|bytes| (name.clone(), bytes)));
            store.files.replace(files);
            let read =
                block_on(Library::open(store.clone(), "test")).and_then(|it| everything(&it));
            let error = read.unwrap_err();
            assert!(
                error.code() == "library_corrupt" && error.to_string().contains(name),
                "{error}"
            );
        }
    }
}

#[test]
fn a_clock_that_would_number_a_file_twice_is_refused() {
    for clock in [&[0][..], &[0xff, 0xff, 0xff, 0xff, 0x0f]] {
        let store = Memory::default();
        add(&open(&store), document("a"), &rows(&["Apples."])).unwrap();
        let sound = store.files.borrow()["manifest"].clone();
        let mut forged = [&sound[..6], clock, &sound[7..sound.len() - 4]].concat();
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        store.files.borrow_mut().insert("manifest".into(), forged);
        assert_eq!(block_on(Library::open(store, "test")).err().unwrap().code(), "library_corrupt");
    }
}

#[test]
fn a_newer_format_is_told_from_damage() {
    let store = Memory::default();
    let mut manifest = b"SRAG\x03\x00anything".to_vec();
    manifest.extend(crc32fast::hash(&manifest).to_le_bytes());
    store.files.borrow_mut().insert("manifest".into(), manifest);
    assert_eq!(block_on(Library::open(store, "test")).err().unwrap().code(), "library_newer");
}

#[test]
fn a_library_that_is_begun_anew_or_put_back_under_an_open_one_is_taken_up_whole() {
    let store = Memory::default();
    let stale = open(&store);
    for count in [5, 1, 1, 9] {
        add(&stale, document("old"), &rows(&["Old."])).unwrap();
        store.files.take();
        let other = open(&store);
        (0..count).for_each(|n| add(&other, document(&n.to_string()), &rows(&["New."])).unwrap());
        let copy = store.files.borrow().clone();
        add(&stale, document("late"), &rows(&["Late."])).unwrap();
        block_on(stale.purge()).unwrap();
        assert_eq!(contents(&open(&store)).len(), count + 1);
        store.files.replace(copy);
        assert_eq!(contents(&stale), contents(&open(&store)));
        store.files.take();
    }
}

#[test]
fn an_import_adds_everything_or_if_a_passage_is_damaged_nothing() {
    let (from, into) = (Memory::default(), Memory::default());
    let (theirs, ours) = (open(&from), open(&into));
    (0..9).for_each(|n| add(&theirs, document(&n.to_string()), &rows(&["Theirs."])).unwrap());
    block_on(theirs.remove("1")).unwrap();
    for id in ["0", "own"] {
        add(&ours, document(id), &rows(&["Ours."])).unwrap();
    }
    let (before, whole) = (contents(&ours), from.files.borrow().clone());
    let last = block_on(theirs.files()).unwrap().pop().unwrap();
    from.files.borrow_mut().get_mut(&last).unwrap()[9] ^= 1;
    assert_eq!(block_on(ours.import(&theirs)).unwrap_err().code(), "library_corrupt");
    assert_eq!(contents(&open(&into)), before);

    from.files.replace(whole);
    block_on(ours.import(&theirs)).unwrap();
    let mut expected = contents(&theirs);
    expected.insert("own".into(), vec!["Ours.".into()]);
    assert_eq!(contents(&open(&into)), expected);
}

#[test]
fn tables_and_the_mark_of_ocr_are_kept() {
    let store = Memory::default();
    let column = Column { name: "Fare".into(), values: Values::Number, unit: Some("€".into()) };
    let tables = vec![Table { name: "Fares".into(), columns: vec![column] }];
    let (fares, row) =
        (Document { tables, ..document("a") }, Row { table: 0, cells: vec!["1200.5".into()] });
    let scanned = Block { ocr: Some(true), ..block(Kind::Paragraph, "Fares rose.") };
    add(
        &open(&store),
        fares.clone(),
        &[scanned, Block { row: Some(row.clone()), ..block(Kind::Row, "Fare: 1.200,50 €") }],
    )
    .unwrap();

    let library = open(&store);
    let passages = everything(&library).unwrap();
    assert_eq!(block_on(library.document("a")).unwrap(), Some((fares, 2)));
    assert_eq!(passages.iter().map(|it| it.place.ocr).collect::<Vec<_>>(), [true, false]);
    let table = block_on(library.table("a", 0, &Filter::default())).unwrap().unwrap();
    let [kept] = &table.rows[..] else { panic!("not one row") };
    assert_eq!((&kept.cells, &kept.passage.place), (&row.cells, &passages[1].place));
}

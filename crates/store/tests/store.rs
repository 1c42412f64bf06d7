//! Files come back as they were saved, or are refused with the cause.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use concepta_core::{Context, Lattice, MinSupport, Miner, Origin};
use concepta_store::{Draft, Error, Saved, open, read, save, write};
use rusqlite::Connection;
use tempfile::TempDir;

/// [`sample`] with [`SCALES`], as format version 1 wrote it. It must never be written again.
const VERSION_1: &[u8] = include_bytes!("version-1.concepta");
const SCALES: &str = "temp = \"bins:32,50\"\n";

/// An expanded iceberg of named, unnamed and like-named objects from two sources.
fn sample() -> Lattice {
    let mut context = Context::new();
    let [swims, flies, dives, _] =
        ["swims", "flies", "dives", "grüßt"].map(|name| context.add_attribute(name));
    for (source, position, name, row) in [
        (7, 0, "duck", &[swims, flies][..]),
        (7, 1, "duck", &[swims, flies, dives]),
        (7, 5, "carp", &[swims]),
        (u64::MAX, 6, "", &[swims, flies]),
        (u64::MAX, 7, "", &[]),
    ] {
        context.restore_object(Origin { source, position }, name, row);
    }
    let miner = Miner::new().min_support(MinSupport::Percent(62.5)).top(9);
    let mut lattice = miner.lattice(context).unwrap();
    let swimmers = lattice.find(&[swims]).unwrap().id();
    miner.expand(&mut lattice, swimmers).unwrap();
    assert!(lattice.is_shaped());
    lattice
}

/// All that saving keeps.
fn contents(lattice: &Lattice, scales: &str) -> String {
    let context = lattice.context();
    let attributes: Vec<_> = context.attributes().map(|id| context.attribute_name(id)).collect();
    let object = |id| (context.origin(id), context.given_name(id), context.object_intent(id));
    let objects: Vec<_> = context.objects().map(object).collect();
    let (size, concepts) =
        ((lattice.size(), lattice.min_support()), Vec::from_iter(lattice.held()));
    format!("{attributes:?} {objects:?} {size:?} {concepts:?} {scales:?}")
}

fn restored(saved: Saved) -> String {
    let scales = saved.scales().to_owned();
    contents(&saved.into_lattice(&Miner::new()).unwrap(), &scales)
}

fn bytes(lattice: &Lattice) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes, lattice, SCALES).unwrap();
    bytes
}

fn on_disk(bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.concepta");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn altered(bytes: &[u8], sql: &str) -> (TempDir, PathBuf) {
    let (folder, path) = on_disk(bytes);
    Connection::open(&path).unwrap().execute_batch(sql).unwrap();
    (folder, path)
}

/// A lattice whose names fill several chunks, one of them by itself.
fn large() -> Lattice {
    let names = (0..200_000).map(|number| format!("object {number}")).chain(["x".repeat(3 << 20)]);
    Lattice::build(Context::from_rows(names.map(|name| (name, ["a"])))).unwrap()
}

#[test]
fn a_version_1_file_opens_whole() {
    let expected = contents(&sample(), SCALES);
    assert_eq!(restored(read(VERSION_1).unwrap()), expected);
    let (_folder, path) = on_disk(VERSION_1);
    assert_eq!(restored(open(path).unwrap()), expected);
}

#[test]
fn every_sort_of_lattice_comes_back() {
    let context = sample().context().clone();
    let whole = Lattice::build(context.clone()).unwrap();
    let (mut edited, mut retained, mut emptied) = (whole.clone(), whole.clone(), whole.clone());
    edited.remove(context.objects().nth(1).unwrap());
    edited.remove(context.objects().nth(3).unwrap());
    edited.insert("owl", ["flies", "hoots"]);
    retained.retain(|concept| concept.intent().len() < 2);
    emptied.retain(|_| false);
    let iceberg = |miner: Miner| miner.lattice(context.clone()).unwrap();
    let icebergs = [Miner::new().top(2), Miner::new().top(0), Miner::new().min_support(99)];
    let nothing = Lattice::build(Context::new()).unwrap();

    let others = [whole, edited, retained, emptied, nothing, sample(), large()];
    for lattice in others.into_iter().chain(icebergs.map(iceberg)) {
        let saved = read(&bytes(&lattice)[..]).unwrap();
        assert_eq!(saved.shaped().is_some(), lattice.is_shaped());
        assert!(restored(saved) == contents(&lattice, SCALES), "{lattice:?}");
    }
}

#[test]
fn a_changed_byte_is_noticed_unless_it_does_not_matter() {
    let (expected, whole) = (contents(&sample(), SCALES), bytes(&sample()));
    let (_folder, path) = on_disk(&whole);
    // Most of so small a file is the unused middle of its pages.
    let is_used = |place: usize| whole[place.saturating_sub(4)..=place].iter().any(|&b| b != 0);
    let mut noticed = 0;
    for place in (0..whole.len()).filter(|&place| place < 100 || place % 97 == 0 || is_used(place))
    {
        for flip in [0x01, 0x80, 0xff] {
            let mut damaged = whole.clone();
            damaged[place] ^= flip;
            fs::File::options().write(true).open(&path).unwrap().write_all(&damaged).unwrap();
            match open(&path) {
                Ok(saved) => assert_eq!(restored(saved), expected, "byte {place} ^ {flip}"),
                Err(Error::Damaged(_)) => noticed += 1,
                Err(Error::Foreign(_) | Error::Newer(_) | Error::Truncated { .. }) => {
                    assert!(place < 100)
                }
                Err(error) => panic!("byte {place} ^ {flip}: {error}"),
            }
        }
    }
    assert!(noticed > 1000);
}

#[test]
fn a_file_that_is_cut_anywhere_is_truncated() {
    let whole = bytes(&sample());
    for length in (1..200).chain((256..whole.len()).step_by(128)).chain([whole.len() - 1]) {
        let error = read(&whole[..length]).unwrap_err();
        assert!(matches!(error, Error::Truncated { found, .. } if found == length as u64));
    }
}

#[test]
fn chunks_that_are_lost_or_out_of_place_are_noticed() {
    let whole = bytes(&large());
    for sql in [
        "DELETE FROM chunks WHERE section = 'names' AND number = 1",
        "DELETE FROM sections WHERE name = 'concepts'",
        "UPDATE sections SET chunks = 0 WHERE name = 'origins'",
        "UPDATE sections SET chunks = chunks - 1 WHERE name = 'names'",
        "UPDATE chunks SET number = number + 10 WHERE section = 'names' AND number < 2;
         UPDATE chunks SET number = 11 - number WHERE number >= 10",
        "UPDATE chunks SET data = zeroblob(3000000) WHERE section = 'rows'",
        "DROP TABLE file",
    ] {
        let (_folder, path) = altered(&whole, sql);
        assert!(matches!(open(path), Err(Error::Damaged(_))), "{sql}");
    }
}

#[test]
fn other_files_are_refused_for_what_they_are() {
    for (bytes, sql, cause) in [
        (VERSION_1, "PRAGMA user_version = 2", "format version 2"),
        (VERSION_1, "UPDATE file SET kind = 'stream'", "a stream's events"),
        (&[], "CREATE TABLE t (x)", "another program's"),
        (&[], "", "it is empty"),
        (b"1 2 3\n", "", "not a .concepta file"),
    ] {
        let (_folder, path) = altered(bytes, sql);
        let message = open(path).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_streams_store_is_never_replaced() {
    for sql in [
        "UPDATE file SET kind = 'stream'",
        "UPDATE file SET kind = 'stream'; PRAGMA user_version = 2",
        "DROP TABLE file; PRAGMA journal_mode = WAL",
    ] {
        let (folder, path) = altered(VERSION_1, sql);
        assert!(matches!(save(&path, &sample()), Err(Error::Stream)), "{sql}");

        let later = folder.path().join("later.concepta");
        let draft = Draft::begin(&later).unwrap();
        fs::rename(path, later).unwrap();
        assert!(matches!(draft.commit(), Err(Error::Stream)), "{sql}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_damaged_table_can_be_replaced() {
    let (_folder, path) = on_disk(&VERSION_1[..5000]);
    save(&path, &sample()).unwrap();
    assert_eq!(restored(open(path).unwrap()), contents(&sample(), ""));
}

#[test]
fn a_file_has_one_draft_at_a_time_and_can_be_read_meanwhile() {
    let (_folder, path) = on_disk(VERSION_1);
    let draft = Draft::begin(&path).unwrap();
    assert!(matches!(Draft::try_begin(&path), Err(Error::Busy)));
    open(&path).unwrap();
    drop(draft);
    Draft::try_begin(&path).unwrap();
    assert_eq!(fs::read(path).unwrap(), VERSION_1);
}

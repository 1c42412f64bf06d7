//! Stores that are shared, refused, damaged or old.

use std::fs;
use std::path::{Path, PathBuf};

use concepta_core::{Context, Lattice, Size};
use concepta_store::Error;
use concepta_stream::{
    BadEvent, History, HistoryError, Length, Model, Ranges, Recorder, Settings, Time, prune,
};
use tempfile::TempDir;

use crate::oracle::{self, Plain};

/// What [`fill`] made when the format was new.
const VERSION_1: &[u8] = include_bytes!("version-1.concepta");

fn settings() -> Settings {
    let model = Model::Temporal { bucket: 3_600_000_000 };
    Settings { model, has_times: true, scales: "bins".into(), columns: "--time t".into() }
}

fn events() -> Vec<Plain> {
    let event = |position: u64| {
        // The first half is like a table, and the second like baskets.
        let numbers = if position < 100 { [position % 3, 3 + position % 4] } else { [position; 2] };
        let time = if position == 150 { Time::MAX } else { (position ^ 1) as Time * 600_000_000 };
        let attributes = numbers.map(|number| format!("a{number}")).into();
        Plain { position, time, key: format!("sensor {}", position % 5), attributes }
    };
    (0..200).map(event).collect()
}

/// A store with something on every shelf that its model has.
fn fill(path: &Path) {
    let recorder = Recorder::open(path, &settings()).unwrap();
    let mut recorder = recorder.snapshot_every(Length::Events(64)).unwrap();
    for event in events() {
        let row = oracle::row(&mut recorder, &event.attributes);
        match event.position {
            149 | 150 => recorder.push_held_back(Some(event.time), &event.key, &row),
            _ => recorder.push(Some(event.time), &event.key, &row),
        }
        .unwrap();
        match event.position {
            7 => recorder.reject("line 9", "no time", b"\xff,,").unwrap(),
            160 => recorder.release(149).unwrap(),
            position if position % 20 == 19 && position < 180 => recorder.seal_block().unwrap(),
            190 => recorder.commit(&[]).unwrap(),
            _ => {}
        }
    }
    recorder.commit(b"offset").unwrap();
    drop(recorder);
    prune(path, &Ranges::all().events(3..5)).unwrap();
}

/// Reads all that [`fill`] wrote. It is right, or an error.
fn read_whole(path: &Path) -> Result<(), HistoryError> {
    let history = History::open(path)?;
    assert_eq!((history.settings(), history.source_state()), (&settings(), &b"offset"[..]));
    let mut expected = events();
    expected.drain(3..5);
    assert_eq!(oracle::read(&history, &Ranges::all())?, expected);
    assert_eq!(history.held_back()?, [150]);
    assert_eq!(history.now()?, Some(199 * 600_000_000));
    let (place, cause, text) = ("line 9".into(), "no time".into(), b"\xff,,".into());
    let bad: Vec<_> = history.bad_events().collect::<Result<_, _>>()?;
    assert_eq!(bad, [BadEvent { before: 8, place, cause, text }]);
    let mut starts = Vec::new();
    history.snapshots(&Ranges::all(), |span| {
        starts.push(span.start);
        Ok::<_, HistoryError>(())
    })?;
    assert_eq!(starts, [0, 64, 128, 192]);
    assert_eq!(history.pruned(&Ranges::all().events(..4)).len(), 1);
    assert_eq!(history.pruned(&Ranges::all().events(5..)).len(), 0);
    let objects = oracle::objects(settings().model, &expected).len();
    assert_eq!(history.context(&Ranges::all())?.object_count(), objects);
    Ok(())
}

fn place() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("store.concepta");
    (folder, path)
}

fn refusal(path: &Path, settings: &Settings) -> String {
    Recorder::open(path, settings).err().expect("it is refused").to_string()
}

#[test]
fn a_store_is_one_file_that_gives_back_all_it_was_given() {
    let (folder, path) = place();
    fill(&path);
    read_whole(&path).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_store_of_version_1_opens_whole() {
    let (_folder, path) = place();
    fs::write(&path, VERSION_1).unwrap();
    read_whole(&path).unwrap();
    assert_eq!(Recorder::open(&path, &settings()).unwrap().next_position(), 200);
}

#[test]
fn a_damaged_store_is_right_or_refused() {
    let (_folder, path) = place();
    let mut refused = 0;
    for at in (0..VERSION_1.len()).filter(|&at| VERSION_1[at] != 0 || at < 100).step_by(3) {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= 1 << (at % 8);
        fs::write(&path, bytes).unwrap();
        refused += usize::from(read_whole(&path).is_err());
    }
    assert!(refused > 500, "{refused}");
    for length in (0..VERSION_1.len()).step_by(1021) {
        fs::write(&path, &VERSION_1[..length]).unwrap();
        assert!(read_whole(&path).is_err(), "{length}");
    }
}

#[test]
fn a_lost_or_misplaced_record_is_noticed() {
    let shelves = ["head", "attributes", "blocks", "tail", "labels", "bad", "held"];
    let losses = shelves.map(|shelf| format!("DELETE FROM {shelf} WHERE number IN (0, 150)"));
    let swap = "REPLACE INTO blocks SELECT 1, checksum, data FROM blocks WHERE number = 2".into();
    for sql in losses.iter().chain([&swap]) {
        let (_folder, path) = place();
        fs::write(&path, VERSION_1).unwrap();
        rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        assert!(matches!(read_whole(&path), Err(HistoryError::Store(Error::Damaged(_)))), "{sql}");
    }
}

#[test]
fn a_store_has_one_writer_and_readers_see_one_commit() {
    let (_folder, path) = place();
    let (mut recorder, events) = (Recorder::open(&path, &settings()).unwrap(), events());
    assert_eq!(refusal(&path, &settings()), "another process is changing it");
    assert!(matches!(prune(&path, &Ranges::all()), Err(HistoryError::Store(Error::Busy))));

    let mut readers = Vec::new();
    for (count, event) in events.iter().enumerate() {
        oracle::push(&mut recorder, event);
        if count % 90 == 89 {
            recorder.seal_block().unwrap();
        }
        readers.extend((count % 10 == 9).then(|| (count, History::open(&path).unwrap())));
        recorder.commit(&[]).unwrap();
    }
    for (count, reader) in readers {
        assert_eq!(oracle::read(&reader, &Ranges::all()).unwrap(), events[..count]);
    }
}

#[test]
fn other_settings_and_other_files_are_refused_and_left_alone() {
    let (_folder, path) = place();
    fill(&path);
    let days = Model::Temporal { bucket: 86_400_000_000 };
    for (other, cause) in [
        (Settings { model: Model::Pairs, ..settings() }, "buckets of 1h, not the pairs model"),
        (Settings { model: days, ..settings() }, "not the temporal model with buckets of 1d"),
        (Settings { scales: String::new(), ..settings() }, "the scales `bins`, not no scales"),
        (Settings { columns: "--time u".into(), ..settings() }, "`--time t`, not the columns"),
    ] {
        assert!(refusal(&path, &other).contains(cause), "{cause}");
    }
    read_whole(&path).unwrap();

    let (mut snapshot, mut table) = (Vec::new(), Vec::new());
    History::open(&path).unwrap().save(&Ranges::all(), Size::default(), &mut snapshot).unwrap();
    concepta_store::write(&mut table, &Lattice::build(Context::new()).unwrap(), "").unwrap();
    for (bytes, cause) in [
        (&snapshot[..], "a saved snapshot"),
        (&table, "a saved table"),
        (b"a,b\n", "not a .concepta"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert!(refusal(&path, &settings()).contains(cause), "{cause}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn a_merge_needs_one_model_and_a_time_range_needs_times() {
    let blank = |model| Recorder::temporary(&Settings::new(model, false), 1).unwrap();
    let [rows, pairs] = [Model::Rows, Model::Pairs].map(|it| blank(it).into_history().unwrap());
    let all = Ranges::all();
    let error = History::merge(&[(&rows, &all), (&pairs, &all)], "").err().unwrap();
    assert_eq!(error.to_string(), "one has the rows model, and another the pairs model");
    assert!(matches!(rows.context(&all.during(0..)), Err(HistoryError::NoTimes)));
}

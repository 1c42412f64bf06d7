//! Streams long enough to fill blocks and earn roll-ups.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use concepta_core::AttributeId;
use concepta_stream::period::of_length;
use concepta_stream::{History, HistoryError, Model, Ranges, Recorder, Settings, Time, prune};
use tempfile::TempDir;

fn noise(position: u64) -> u64 {
    let mixed = position.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 20
}

/// So many columns of four values each.
fn row(position: u64, columns: usize) -> Vec<AttributeId> {
    let value = |column| noise(position) as usize >> (2 * column) & 3;
    (0..columns).map(|column| AttributeId::new(4 * column + value(column))).collect()
}

fn time(position: u64) -> Time {
    position as Time * 1_000_000
}

fn record(folder: &TempDir, events: u64, columns: usize, commit_every: u64) -> std::path::PathBuf {
    let path = folder.path().join(format!("{commit_every}.concepta"));
    let mut recorder = Recorder::open(&path, &Settings::new(Model::Rows, true)).unwrap();
    (0..4 * columns).for_each(|id| _ = recorder.vocabulary_mut().add_attribute(&id.to_string()));
    for position in 0..events {
        recorder.push(Some(time(position)), "", &row(position, columns)).unwrap();
        if position % commit_every == 0 {
            recorder.commit(&[]).unwrap();
        }
    }
    recorder.close(&[]).unwrap();
    path
}

#[test]
fn roll_ups_answer_as_the_events_do_and_pruning_frees_space() {
    let (folder, events) = (TempDir::new().unwrap(), 1_200_000);
    let path = record(&folder, events, 4, 100_000);
    let asked = [AttributeId::new(1), AttributeId::new(6)];
    let check = |from: u64, to: u64, left: u64| {
        let finding =
            History::open(&path).unwrap().ask(&Ranges::all().during(time(from)..time(to)), &asked);
        let matches: Vec<_> = (from.max(left)..to).filter(|&at| row(at, 2) == asked).collect();
        let finding = finding.unwrap();
        assert_eq!((finding.objects, finding.support), (to - from.max(left), matches.len() as u64));
        assert_eq!(finding.seen, Some(time(matches[0])..=time(matches[matches.len() - 1])));
    };
    check(0, events, 0);
    check(70_000, 1_190_000, 0);

    let before = fs::metadata(&path).unwrap().len();
    prune(&path, &Ranges::all().events(..700_000)).unwrap();
    check(0, events, 700_000);
    assert!(fs::metadata(&path).unwrap().len() < before / 2);
}

#[test]
fn rows_that_never_repeat_take_little_more_than_their_bits_however_they_are_committed() {
    let (folder, events, columns) = (TempDir::new().unwrap(), 150_000, 20);
    for commit_every in [500, events] {
        let bytes = fs::metadata(record(&folder, events, columns, commit_every)).unwrap().len();
        assert!(bytes < events * 5 * 9 / 8, "{bytes} bytes with commits of {commit_every}");
    }
}

#[test]
fn keys_beyond_the_budget_are_taken_in_parts() {
    let (folder, keys) = (TempDir::new().unwrap(), 20_000);
    let path = folder.path().join("store.concepta");
    let mut recorder = Recorder::open(&path, &Settings::new(Model::Pairs, true)).unwrap();
    let both = ["a", "b"].map(|name| recorder.vocabulary_mut().add_attribute(name));
    // Each key comes twice, far apart, and gets one attribute each time.
    for position in 0..2 * keys {
        let (key, half) = ((position % keys).to_string(), (position / keys) as usize);
        recorder.push(Some(time(position)), &key, &both[half..=half]).unwrap();
        if position % 500 == 499 {
            recorder.seal_block().unwrap();
        }
    }
    let (mut history, all) = (recorder.into_history().unwrap(), Ranges::all());
    history.set_key_budget(200_000);
    let finding = history.ask(&all, &both).unwrap();
    assert_eq!((finding.objects, finding.support), (keys, keys));
    for (length, expected) in
        [(1000, vec![(1000, 0); 40]), (25_000, vec![(keys, 5000), (15_000, 0)])]
    {
        let counts = history.per_period(&all, &both, of_length(time(length))).unwrap();
        assert_eq!(Vec::from_iter(counts.iter().map(|it| (it.objects, it.support))), expected);
    }

    // Objects come at the end of a pass, so stopping at the first shows how many one holds.
    let (stop, mut held) = (Arc::new(AtomicBool::new(false)), 0);
    history.stop_on(stop.clone());
    let outcome = history.objects(&all, |_| {
        stop.store(true, Ordering::Relaxed);
        held += 1;
    });
    assert!(matches!(outcome, Err(HistoryError::Cancelled)) && (1..3000).contains(&held), "{held}");

    // With memory lent, one pass holds them all.
    stop.store(false, Ordering::Relaxed);
    history.lend_keys(|| 100_000_000);
    history.objects(&all, |_| stop.store(true, Ordering::Relaxed)).unwrap();
}

#[test]
fn a_context_beyond_the_memory_available_is_refused() {
    let folder = TempDir::new().unwrap();
    let settings = Settings::new(Model::Pairs, false);
    let mut recorder = Recorder::open(folder.path().join("store.concepta"), &settings).unwrap();
    (0..150_000).for_each(|key| _ = recorder.push(None, &key.to_string(), &[]).unwrap());
    let history = recorder.into_history().unwrap();
    let objects = |end, bytes| {
        let context = history.context_within(&Ranges::all().events(..end), || bytes);
        context.map(|context| context.object_count())
    };
    assert!(matches!(objects(150_000, 10_000_000), Err(HistoryError::OutOfMemory(10_000_000))));
    assert_eq!(objects(150_000, 50_000_000).unwrap(), 150_000);
    assert_eq!(objects(50_000, 10_000_000).unwrap(), 50_000);
}

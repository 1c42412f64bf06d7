//! Copies of a store that is being written.

use std::fs;

use concepta::store::has_writer;
use concepta::stream::History;
use rustix::process::Signal;

use super::{STORE, assert_says, eventually};
use crate::harness::Folder;

#[test]
fn a_plain_copy_of_an_idle_store_is_whole_once_its_readers_are_gone() {
    let folder = Folder::with("a.dat", "1 2\n");
    let _stream = folder.start("a.dat --follow");
    folder.await_events(1);
    let reader = History::open(folder.path(STORE)).unwrap();
    folder.append("a.dat", "3\n");
    folder.await_events(2);
    drop(reader);
    eventually(|| {
        fs::copy(folder.path(STORE), folder.path("cp.concepta")).unwrap();
        History::open(folder.path("cp.concepta")).is_ok_and(|copy| copy.next_position() == 2)
    });
}

#[test]
fn a_stream_goes_on_with_the_copy_of_a_running_store() {
    let folder = Folder::with("a.dat", "1 2\n2 3\n");
    let stream = folder.start("a.dat --follow");
    folder.await_events(2);
    let copy = format!("snapshots {STORE} --copy b.concepta --json");
    assert_eq!(folder.run(&copy).json()["events"], 2);
    assert_says(&folder.run(&copy).failure(1), &["b.concepta exists"]);
    assert!(has_writer(&folder.path(STORE)) && !has_writer(&folder.path("b.concepta")));
    folder.append("a.dat", "4\n");
    folder.await_events(3);
    stream.signal(Signal::TERM).text();
    assert_eq!(folder.names(), ["a.dat", "b.concepta", STORE]);

    fs::rename(folder.path("b.concepta"), folder.path(STORE)).unwrap();
    assert_eq!(folder.stream("a.dat --json").json()["new"], 1);
    assert_eq!(folder.events(), ["1 2", "2 3", "4"]);
    let _reader = History::open(folder.path(STORE)).unwrap();
    assert!(!has_writer(&folder.path(STORE)));
}

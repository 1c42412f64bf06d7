//! Standard input, signals, and other processes.

use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;

use super::{STORE, assert_says, eventually};
use crate::harness::Folder;

fn empty() -> Folder {
    Folder::with("empty", "")
}

#[test]
fn what_was_read_a_second_before_a_kill_is_stored() {
    let folder = empty();
    let mut stream = folder.start("-");
    eventually(|| folder.path(STORE).exists());
    stream.send("sky,wind\nfog,calm\n");
    folder.await_events(1);
    // A stray quote must not keep the rows after it waiting.
    stream.send("sun,\"calm\nsun,gale\n");
    sleep(Duration::from_secs(1));
    stream.signal(Signal::KILL);
    assert_eq!(folder.events(), ["sky=fog wind=calm", "sky=sun wind=gale"]);
    assert_eq!(folder.bad_events(), ["<stdin>:3 sun,\"calm"]);
}

#[test]
fn a_signal_commits_and_reports() {
    for signal in [Signal::INT, Signal::TERM] {
        let folder = empty();
        let mut stream = folder.start("- --json");
        stream.send("1 2\n");
        folder.await_events(1);
        stream.send("2 3\n4 5");
        sleep(Duration::from_millis(200));
        assert_eq!(stream.signal(signal).json()["events"], 2);
        assert_eq!(folder.bad_events(), ["<stdin>:3 4 5"]);
        assert_eq!(folder.names(), ["empty", STORE]);
    }
}

#[test]
fn others_can_read_but_not_write_and_reports_come_by_the_clock() {
    let folder = Folder::with("a.dat", "7\n");
    let mut stream = folder.start("- --report-every 50ms");
    stream.send("1 2\n2 3\n");
    folder.await_events(2);
    assert_eq!(folder.run(&format!("query {STORE} --has 2 --json")).json()["support"], 2);
    assert_says(&folder.stream("a.dat").failure(1), &[STORE, "another process"]);
    assert_says(
        &folder.run(&format!("prune {STORE} --events ..1")).failure(1),
        &["stop the stream"],
    );
    sleep(Duration::from_millis(200));
    assert!(stream.signal(Signal::TERM).text().matches("2 events (2 new)").count() > 1);
}

#[test]
fn each_run_appends_with_or_without_the_header() {
    let folder = empty();
    for text in ["", "sky,wind\n", "sky,wind\nfog,calm\n", "sky,wind\nsun,calm", "rain,gale\n"] {
        folder.pipe(text, "").text();
    }
    assert_says(&folder.pipe("{\"sky\": \"hail\"}\n", "").stderr, &["the store's 3 events"]);
    let events = ["sky=fog wind=calm", "sky=sun wind=calm", "sky=rain wind=gale", "sky=hail"];
    assert_eq!(folder.events(), events);

    let folder = empty();
    folder.pipe("fog,calm\n", "--fields sky,wind").text();
    assert_eq!(folder.events(), events[..1]);
}

#[test]
fn a_pipe_in_between_leaves_a_file_its_place() {
    let folder = Folder::with("a.dat", "1\n");
    folder.stream("a.dat").text();
    folder.pipe("2\n", "").text();
    folder.append("a.dat", "3\n");
    folder.stream("a.dat").text();
    assert_eq!(folder.events(), ["1", "2", "3"]);
}

#[test]
fn measurements_need_their_scales() {
    let many: String = (0..100).map(|number| format!("fog,{number}\n")).collect();
    for (rows, advice) in [("fog,1.5\n", "temp=bins:LIMIT"), (&many, "temp=bins:2")] {
        let (folder, text) = (empty(), format!("sky,temp\n{rows}"));
        assert_says(&folder.pipe(&text, "").failure(1), &["--scale", advice]);
        assert!(!folder.path(STORE).exists());
        folder.pipe(&text, "--scale temp=bins:50").text();
        assert_eq!(folder.events()[0], "sky=fog temp<50");
    }
}

#[test]
fn degrees_are_kept_and_their_confidence_is_fixed() {
    let (folder, text) = (empty(), "wet,warm\n0.75,0.25\n");
    folder.pipe(text, "--confidence 0.6").text();
    assert_eq!(folder.events(), ["wet"]);
    assert_says(&folder.run(&format!("concepts {STORE} --json --extents")).text(), &["0.75"]);
    assert_says(&folder.pipe(text, "--confidence 0.2").failure(1), &["confidence 0.6"]);
}

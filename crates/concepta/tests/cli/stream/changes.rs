//! `--changes`, and its readers.

use std::io::{BufRead, BufReader};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;

use super::assert_says;
use crate::harness::{Folder, parse, scattered};

#[test]
fn concepts_are_born_and_gone_and_events_are_novel() {
    let folder = Folder::with("a.dat", "1 2\n2 3\n2 3\n");
    let outcome = folder.stream("a.dat --window 2 --changes");
    assert_says(&outcome.stderr, &["Threshold: none", "1 concept"]);
    let line = |line| {
        let line = parse(line);
        format!("{} {} {} {}", line["position"], line["change"], line["intent"], line["support"])
            .replace('"', "")
    };
    let text = outcome.text();
    let mut lines: Vec<_> = text.lines().map(line).collect();
    lines.sort();
    let expected = [
        "0 born [1,2] 1",
        "0 novel [1,2] null",
        "1 born [2,3] 1",
        "1 born [2] 2",
        "1 born null 0",
        "1 novel [2,3] null",
        "2 gone [1,2] 0",
        "2 gone [2] 0",
        "2 gone null 0",
    ];
    assert_eq!(lines, expected);

    // What has left the window is still not novel.
    folder.append("a.dat", "1 2\n");
    let text = folder.stream("a.dat --window 2 --changes --json").text();
    assert_eq!((text.matches("born").count(), text.matches("novel").count()), (3, 0));
    assert_eq!(parse(text.lines().last().unwrap())["concepts"], 4);
}

#[test]
fn lines_come_while_the_source_is_quiet() {
    let folder = Folder::with("empty", "");
    let mut stream = folder.start("- --changes --object who --time at");
    stream.send("{\"who\": \"ann\", \"at\": \"2024-01-01\", \"says\": \"\\\"é\\u001b\"}\n");
    let line = BufReader::new(stream.child().stdout.take().unwrap()).lines().next().unwrap();
    let expected = json!({
        "change": "novel", "position": 0, "time": "2024-01-01T00:00:00Z",
        "intent": ["says=\"é\u{1b}"], "object": "ann",
    });
    assert_eq!(parse(&line.unwrap()), expected);
}

#[test]
fn a_reader_that_is_stuck_holds_the_stream_up_but_not_a_signal() {
    let folder = Folder::with("a.dat", &scattered().repeat(100));
    let mut stream = folder.start("a.dat --window 100 --changes --quiet");
    let mut unread = BufReader::new(stream.child().stdout.take().unwrap());
    unread.fill_buf().unwrap();
    sleep(Duration::from_millis(500));
    assert_eq!(stream.signal(Signal::TERM).code, Some(0));
    assert!((1..300).contains(&folder.events().len()));
    assert_eq!(folder.stream("a.dat --window 1 --json").json()["events"], 30_000);
}

#[test]
fn a_reader_that_is_stuck_keeps_nothing_of_a_pipe_off_the_disk() {
    let folder = Folder::with("empty", "");
    let mut stream = folder.start("- --changes");
    stream.send(&scattered());
    folder.await_events(300);
}

#[test]
fn a_closed_pipe_commits_and_ends_quietly() {
    let folder = Folder::with("a.dat", &scattered().repeat(100));
    let mut stream = folder.start("a.dat --window 100 --changes");
    BufReader::new(stream.child().stdout.take().unwrap()).lines().next();
    let outcome = stream.wait();
    assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""));
    assert!((1..30_000).contains(&folder.events().len()));
}

//! `kill -9` at any moment, and a full disk.

use std::thread::{scope, sleep};
use std::time::Duration;

use rustix::process::Signal;

use super::{STORE, assert_says, random};
use crate::harness::Folder;
use crate::process::run_after;

const HEADER: &str = "at,unit,temp,state\n";
const SCALES: &str = "--time at --scale temp=bins:10,20,30 --scale state=nominal --json";

/// Rows of which a few are bad, late, absurdly early, or on two lines.
fn rows(first: u64, count: u64, next: &mut impl FnMut(u64) -> u64) -> String {
    let row = |number: u64| {
        let (time, unit, temp) = (1_700_000_000 + number * 60, next(40), next(400) as f64 / 10.0);
        match next(3000) {
            0 => format!("{time},u{unit},hot,s0\n"),
            1 => format!("4000000000,u{unit},{temp},s0\n"),
            2 => format!("{time},u{unit},{temp},\"two\nlines\"\n"),
            3..100 => format!("{},u{unit},{temp},s{}\n", time - 9000, next(5)),
            _ => format!("{time},u{unit},{temp},s{}\n", next(5) + number / 20_000),
        }
    };
    (first..first + count).map(row).collect()
}

fn assert_as_in_one_run(folder: &Folder, options: &str) {
    let whole = Folder::with("a.csv", &folder.read("a.csv"));
    let [mut resumed, mut expected] = [folder, &whole].map(|it| it.stream(options).json());
    (resumed["new"], expected["new"]) = (0.into(), 0.into());
    assert_eq!(resumed, expected);
    assert!(folder.events() == whole.events());
    assert_eq!(folder.bad_events(), whole.bad_events());
    assert_eq!(
        folder.run(&format!("snapshots {STORE}")).text(),
        whole.run(&format!("snapshots {STORE}")).text()
    );
}

fn kill_25_times(seed: u64, options: &str) {
    let (options, mut next) = (format!("a.csv {SCALES} {options}"), random(seed));
    let folder = Folder::with("a.csv", HEADER);
    for round in 0..25 {
        let text = rows(round * 4000, 4000, &mut next);
        // A run that follows is killed among its commits, in a half-written line. One that does not
        // is killed as it opens, records or closes the store.
        let follows = round % 2 == 1;
        let cut = if follows { next(text.len() as u64) as usize } else { text.len() };
        folder.append("a.csv", &text[..cut]);
        let mut stream = folder.stream_command(&options);
        stream.args(follows.then_some("--follow")).stdout(std::process::Stdio::null());
        let stream = super::Running(Some(stream.spawn().unwrap()));
        // However slow the machine, some runs get as far as a commit.
        if round % 6 == 5 {
            folder.await_events(round * 3900);
        }
        sleep(Duration::from_micros(next(if follows { 400_000 } else { 80_000 })));
        let outcome = stream.signal(Signal::KILL);
        assert!(matches!(outcome.code, None | Some(0)), "{}", outcome.stderr);
        folder.append("a.csv", &text[cut..]);
    }
    assert_as_in_one_run(&folder, &options.replace("--changes", ""));
}

#[test]
fn a_hundred_kills_lose_and_double_nothing() {
    let lanes = [
        "--window 300 --snapshot-every 7000",
        "--object unit --window 2h --half-life 30m --top 40 --snapshot-every 1d",
        "--entity unit --bucket 1h --window 500 --min-support 3",
        "--window 20 --changes",
    ];
    scope(|threads| {
        for (seed, options) in (1..).zip(lanes) {
            threads.spawn(move || kill_25_times(seed, options));
        }
    });
}

#[test]
fn a_full_disk_is_refused_and_the_store_goes_on_later() {
    let (mut next, options) = (random(5), format!("a.csv {SCALES}"));
    let folder = Folder::with("a.csv", &(HEADER.to_owned() + &rows(0, 1000, &mut next)));
    let stored = folder.stream(&options).json()["events"].as_u64().unwrap();
    folder.append("a.csv", rows(1000, 150_000, &mut next));
    // In blocks of 512 bytes: room for the store as it is, but not for the new events.
    let limit = format!("ulimit -f {}", folder.bytes(STORE).len() / 512 + 100);
    let message =
        run_after(&folder, &limit, &format!("stream --store {STORE} {options}")).failure(1);
    assert_says(&message, &["cannot write s.concepta", "last commit"]);
    assert!(folder.events().len() as u64 >= stored);
    assert_as_in_one_run(&folder, &options);
}

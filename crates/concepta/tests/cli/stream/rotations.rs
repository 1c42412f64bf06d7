//! However a log is rotated, the store has each of its lines once, in order.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, SystemTime};

use flate2::write::GzEncoder;
use rustix::process::{Pid, Signal, kill_process};

use super::{Running, STORE, assert_says, eventually, random};
use crate::harness::Folder;

pub const ONCE: &str = "a.csv --scale n=nominal --json";
pub const FOLLOW: &str = "a.csv --scale n=nominal --json --follow";

/// A log of numbered lines, whose times of modification rise by whole seconds.
pub struct Log {
    pub folder: Folder,
    pub lines: u64,
    parts: u64,
    clock: u64,
}

impl Log {
    pub fn new(lines: u64) -> Self {
        let mut log = Self { folder: Folder::with("unused", ""), lines: 0, parts: 0, clock: 0 };
        log.write(lines);
        log
    }

    pub fn touch(&mut self, name: &str) {
        self.clock += 1;
        self.date(name, SystemTime::UNIX_EPOCH + Duration::from_secs(self.clock));
    }

    pub fn date(&self, name: &str, time: SystemTime) {
        let file = File::options().append(true).open(self.folder.path(name)).unwrap();
        file.set_modified(time).unwrap();
    }

    pub fn write(&mut self, count: u64) {
        let is_empty = fs::metadata(self.folder.path("a.csv")).map_or(true, |it| it.len() == 0);
        let lines = (self.lines..self.lines + count).map(|number| format!("fog,v{number}\n"));
        let header = if is_empty { "sky,n\n" } else { "" };
        self.folder.append("a.csv", header.to_owned() + &lines.collect::<String>());
        self.lines += count;
        self.touch("a.csv");
    }

    pub fn rotate(&mut self, copies: bool) -> String {
        for number in (1..=self.parts).rev() {
            let end =
                if self.folder.path(&format!("a.csv.{number}")).exists() { "" } else { ".gz" };
            let [from, to] = [number, number + 1].map(|number| format!("a.csv.{number}{end}"));
            if self.folder.path(&from).exists() {
                self.rename(&from, &to);
            }
        }
        self.parts += 1;
        self.rotate_to("a.csv.1", copies)
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.folder.path(from), self.folder.path(to)).unwrap();
    }

    pub fn rotate_to(&mut self, part: &str, copies: bool) -> String {
        let part = part.to_owned();
        let [from, to] = ["a.csv", &part].map(|name| self.folder.path(name));
        if copies {
            fs::copy(from, to).unwrap();
            self.touch(&part);
        } else {
            fs::rename(from, to).unwrap();
        }
        self.folder.write("a.csv", "");
        self.touch("a.csv");
        part
    }

    pub fn compress(&mut self, part: &str) -> String {
        let (path, name) = (self.folder.path(part), format!("{part}.gz"));
        let file = File::create(self.folder.path(&name)).unwrap();
        let mut packed = GzEncoder::new(file, flate2::Compression::fast());
        packed.write_all(&self.folder.bytes(part)).and_then(|()| packed.finish()).unwrap();
        self.date(&name, fs::metadata(&path).unwrap().modified().unwrap());
        fs::remove_file(path).unwrap();
        name
    }

    /// Does something that a running stream does not see until it is over.
    pub(super) fn unseen(&mut self, stream: &mut Running, act: impl FnOnce(&mut Self)) {
        let process = Pid::from_child(stream.child());
        kill_process(process, Signal::STOP).unwrap();
        act(self);
        kill_process(process, Signal::CONT).unwrap();
        self.folder.await_events(self.lines);
    }

    #[track_caller]
    pub fn assert_stored(&self) {
        let expected = (0..self.lines).map(|number| format!("n=v{number} sky=fog"));
        assert_eq!(self.folder.events(), expected.collect::<Vec<_>>());
    }

    fn churn(&mut self, random: &mut impl FnMut(u64) -> u64) {
        for _ in 0..random(4) {
            self.write(random(3));
            self.rotate(random(2) == 0);
            if random(3) == 0 {
                for part in (1..=self.parts).map(|number| format!("a.csv.{number}")) {
                    if self.folder.path(&part).exists() {
                        self.compress(&part);
                    }
                }
            }
        }
    }
}

#[test]
fn runs_without_follow_catch_up_with_any_rotations() {
    for seed in 0..4 {
        let (mut log, mut random) = (Log::new(2), random(seed));
        log.folder.stream(ONCE).text();
        for _ in 0..8 {
            log.churn(&mut random);
            // The new file is left empty, or with its header alone, or with lines.
            random(4).checked_sub(1).into_iter().for_each(|count| log.write(count));
            log.folder.stream(ONCE).text();
            log.assert_stored();
        }
    }
}

#[test]
fn a_stream_that_lags_catches_up_with_any_rotations() {
    let (mut log, mut random) = (Log::new(2), random(7));
    let mut stream = log.folder.start(FOLLOW);
    log.folder.await_events(2);
    for _ in 0..10 {
        log.unseen(&mut stream, |log| {
            log.churn(&mut random);
            log.write(2);
        });
        log.assert_stored();
    }
    assert!(!stream.signal(Signal::TERM).stderr.contains("lost"));
}

#[test]
fn a_part_that_only_looks_new_is_not_read_again() {
    let mut log = Log::new(2);
    log.folder.stream(ONCE).text();
    log.rotate(false);
    log.write(2);
    log.folder.stream(ONCE).text();
    log.write(1);
    log.rotate(false);
    let first = log.compress("a.csv.2");
    log.touch(&first);
    log.write(2);
    log.folder.stream(ONCE).text();
    log.assert_stored();
}

#[test]
fn a_new_source_doubles_nothing() {
    let mut log = Log::new(2);
    let anew = |log: &Log, name: &str| {
        log.folder.stream(&format!("{name} --scale n=nominal --new-source")).text();
        log.assert_stored();
    };
    anew(&log, "a.csv");
    anew(&log, "a.csv");
    log.write(1);
    let first = log.rotate(false);
    log.write(2);
    anew(&log, "a.csv");
    let first = log.compress(&first);
    anew(&log, &first);
    log.write(1);
    log.folder.stream(ONCE).text();

    // After another file, with its columns in another order, it goes on where it had been.
    log.folder.write("b.csv", &format!("n,sky\nv{},fog\nv{},fog\n", log.lines, log.lines + 1));
    log.lines += 2;
    anew(&log, "b.csv");
    log.write(1);
    anew(&log, "a.csv");
}

#[test]
fn a_part_that_is_gone_is_refused_and_those_after_it_are_named() {
    let mut log = Log::new(2);
    log.folder.stream(ONCE).text();
    let first = log.rotate(false);
    fs::remove_file(log.folder.path(&first)).unwrap();
    log.write(2);
    let second = log.rotate(false);
    log.write(2);
    assert_says(&log.folder.stream(ONCE).failure(1), &["different file", &second]);
}

#[test]
fn a_followed_file_is_waited_for_and_can_be_replaced_by_a_longer_copy() {
    let mut log = Log { folder: Folder::with("unused", ""), lines: 0, parts: 0, clock: 0 };
    let mut stream = log.folder.start(FOLLOW);
    eventually(|| log.folder.path(STORE).exists());
    log.unseen(&mut stream, |log| log.write(2));
    log.unseen(&mut stream, |log| {
        let text = log.folder.read("a.csv");
        fs::remove_file(log.folder.path("a.csv")).unwrap();
        log.folder.write("a.csv", &text);
        log.write(1);
    });
    assert_says(&stream.signal(Signal::TERM).stderr, &["waited for"]);

    // Between a rotation and the new file.
    log.write(1);
    log.rotate(false);
    fs::remove_file(log.folder.path("a.csv")).unwrap();
    let mut stream = log.folder.start(FOLLOW);
    log.folder.await_events(4);
    log.unseen(&mut stream, |log| log.write(2));
    log.assert_stored();
}

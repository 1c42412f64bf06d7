//! Which files beside a log are read, which are not, and when a stream refuses to guess.

use std::fs;
use std::time::SystemTime;

use rustix::process::Signal;

use super::assert_says;
use super::rotations::{FOLLOW, Log, ONCE};
use crate::harness::Folder;

impl Log {
    /// One that a store has read.
    fn stored() -> Self {
        let log = Self::new(2);
        log.catch_up();
        log
    }

    #[track_caller]
    fn catch_up(&self) {
        self.folder.stream(ONCE).text();
        self.assert_stored();
    }

    fn back_up(&mut self, name: &str) {
        self.folder.write(name, &self.folder.read("a.csv"));
        self.touch(name);
    }

    /// Writes a line to each of these parts, and to the log after them.
    fn fill(&mut self, parts: &[&str]) {
        for part in parts {
            self.write(1);
            self.rotate_to(part, false);
        }
        self.write(1);
    }
}

#[test]
fn parts_are_read_by_their_names_however_many_and_whatever_their_times() {
    let numbers: Vec<_> = (1..=70).rev().map(|number| format!("a.csv.{number}")).collect();
    let dates = ["a-2023-12-31.csv", "a-2024-01-01.csv", "a-2024-01-02.csv"];
    for names in [numbers.iter().map(String::as_str).collect(), dates.to_vec()] {
        let mut log = Log::stored();
        log.fill(&names);
        names.iter().for_each(|name| log.date(name, SystemTime::UNIX_EPOCH));
        log.catch_up();
        log.catch_up();
    }
}

#[test]
fn a_late_line_in_a_part_that_was_left_doubles_nothing() {
    let mut log = Log::stored();
    log.rotate(false);
    log.write(0);
    log.catch_up();
    log.folder.append("a.csv.1", "fog,late\n");
    log.touch("a.csv.1");
    log.catch_up();
    log.write(1);
    log.rotate(true);
    log.write(1);
    log.catch_up();
}

#[test]
fn a_truncation_that_a_new_header_hides_is_seen() {
    let mut log = Log::new(2);
    let mut stream = log.folder.start(FOLLOW);
    log.folder.await_events(2);
    log.unseen(&mut stream, |log| {
        log.write(1);
        log.rotate(false);
        log.write(0);
    });
    log.unseen(&mut stream, |log| {
        log.write(2);
        log.rotate(true);
        log.write(2);
    });
    log.assert_stored();
}

#[test]
fn a_backup_is_neither_the_part_nor_a_later_one() {
    for name in ["a.csv.old", "a.csv.20270102"] {
        let mut log = Log::stored();
        log.write(1);
        log.back_up(name);
        log.fill(&["a.csv.2", "a.csv.1"]);
        log.catch_up();
    }
    let mut log = Log::stored();
    log.fill(&["a.csv.20270101"]);
    log.back_up("a.csv.20270102");
    assert_says(&log.folder.stream(ONCE).failure(1), &["a.csv.20270102 may be a mere copy"]);
    assert_eq!(log.folder.events().len(), 3);
}

#[test]
fn a_followed_log_with_a_stray_byte_is_known_again() {
    for is_packed in [false, true] {
        let mut log = Log::new(1);
        let stream = log.folder.start(FOLLOW);
        log.folder.await_events(1);
        log.folder.append("a.csv", b"caf\xe9,v\n");
        log.write(1);
        log.folder.await_events(2);
        stream.signal(Signal::TERM);
        log.fill(&["a.csv.1"]);
        is_packed.then(|| log.compress("a.csv.1"));
        log.catch_up();
    }
}

#[test]
fn the_log_of_another_program_is_named_but_not_read() {
    let mut log = Log::new(2);
    let mut stream = log.folder.start(FOLLOW);
    log.folder.await_events(2);
    log.unseen(&mut stream, |log| {
        log.fill(&["a.csv.1"]);
        log.folder.write("a-2.csv", "sky,n\nsun,other\n");
    });
    assert_says(&stream.signal(Signal::TERM).stderr, &["not read: a-2.csv"]);
    log.assert_stored();
}

#[test]
fn a_part_from_before_the_store_is_not_read_though_it_looks_new() {
    for (old, part) in [("a.csv.2", "a.csv.1"), ("a.csv-20240101", "a.csv-20240102")] {
        let mut log = Log::stored();
        log.fill(&[part]);
        log.folder.write(old, "sky,n\nsun,old\n");
        let old = log.compress(old);
        log.touch(&old);
        log.catch_up();
    }
}

#[test]
fn a_new_file_that_starts_as_the_old_one_did_is_read_whole() {
    let folder = Folder::with("a.csv", "ev\nstart\n");
    let stream = folder.start("a.csv --follow --header");
    folder.await_events(1);
    fs::rename(folder.path("a.csv"), folder.path("a.csv.1")).unwrap();
    folder.write("a.csv", "ev\nstart\nstop\n");
    folder.await_events(3);
    stream.signal(Signal::TERM);
    assert_eq!(folder.events(), ["ev=start", "ev=start", "ev=stop"]);
}

#[test]
fn a_gap_or_rising_numbers_are_refused_with_commands_that_work() {
    for (parts, why) in [
        (["a.csv.3", "a.csv.1"], "number 2 is missing"),
        (["a.csv.1", "a.csv.2"], "order"),
        (["a-1.csv", "a-2.csv"], "order"),
    ] {
        let mut log = Log::stored();
        log.fill(&parts);
        let first = format!("/{}  (", parts[0]);
        assert_says(&log.folder.stream(ONCE).failure(1), &[why, &first, parts[1], "--new-source"]);
        log.folder.stream(parts[0]).text();
        log.folder.stream(&format!("{} --new-source", parts[1])).text();
        log.folder.stream("a.csv --new-source").text();
        log.catch_up();
    }
}

#[test]
fn a_followed_log_can_count_upwards() {
    let mut log = Log::new(2);
    let mut stream = log.folder.start(FOLLOW);
    log.folder.await_events(2);
    for part in ["a.csv.1", "a.csv.2", "a.csv.3"] {
        log.unseen(&mut stream, |log| log.fill(&[part]));
    }
    log.assert_stored();
}

#[test]
fn a_new_source_has_its_own_layout_once_the_old_part_is_read() {
    let mut log = Log::stored();
    log.write(1);
    log.rotate(false);
    log.folder.write("a.csv", "wind;sea\ncalm;flat\ngale;rough\n");
    assert_says(&log.folder.stream("a.csv --new-source").failure(1), &["unread", "a.csv.1"]);
    fs::rename(log.folder.path("a.csv"), log.folder.path("new")).unwrap();
    log.folder.write("a.csv", "");
    log.catch_up();
    log.rename("new", "a.csv");
    log.folder.stream("a.csv --new-source").text();
    assert_eq!(log.folder.events()[3..], ["sea=flat wind=calm", "sea=rough wind=gale"]);
}

#[test]
fn until_end_on_a_file_is_only_noted() {
    let log = Log::new(2);
    assert_says(&log.folder.stream(&format!("{ONCE} --until-end")).stderr, &["is for Kafka"]);
    log.assert_stored();
}

#[test]
fn a_store_at_a_bare_header_does_not_guess_once_its_last_part_is_gone() {
    for has_backup in [true, false] {
        let mut log = Log::stored();
        if has_backup {
            log.back_up("a.csv.old");
            log.write(1);
        }
        log.rotate_to("a.csv.1", false);
        log.write(0);
        log.catch_up();
        let stored = log.folder.events().len();
        fs::remove_file(log.folder.path("a.csv.1")).unwrap();
        log.fill(if has_backup { &[] } else { &["a.csv.2", "a.csv.1"] });
        assert_says(&log.folder.stream(ONCE).failure(1), &["the last part that was read is gone"]);
        assert_eq!(log.folder.events().len(), stored);
    }
}

#[test]
fn a_second_part_of_one_day_is_not_passed_over() {
    let mut log = Log::stored();
    log.fill(&["a.csv.2024-01-31", "a.csv.2024-01-31.1"]);
    assert_says(&log.folder.stream(ONCE).failure(1), &["a.csv.2024-01-31.1", "--new-source"]);
}

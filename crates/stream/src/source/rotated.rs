//! The earlier parts of a log that is rotated, and which of them a store has read.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use concepta_io::printable_path;
use serde::{Deserialize, Serialize};

use super::open::{Mark, Open};

/// How many of the files that were left are remembered. Every commit writes them.
const REMEMBERED: usize = 64;

/// What a store has read before its present file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Past {
    /// What was read of each file that it has left, oldest first.
    pub left: Vec<Mark>,
    /// When the log had last been written, as it was last read under its own name. A part that
    /// was written no later is from before the store's place.
    pub written: Option<SystemTime>,
}

impl Past {
    pub fn add(&mut self, read: Mark) {
        if read.0 > 0 && !self.left.contains(&read) {
            self.left.push(read);
            self.left.drain(..self.left.len().saturating_sub(REMEMBERED));
        }
    }

    /// How much of the start of a file has been read, and whether more follows.
    pub fn known(&self, file: &Path, is_utf8: bool) -> io::Result<(u64, bool)> {
        if self.left.is_empty() {
            return Ok((0, true));
        }
        Open::new(file, is_utf8)?.known(&self.left)
    }

    /// The parts that have unread text, oldest first, each with the length of what has been read.
    /// Their text decides, since compressing or copying a part can make it look new.
    pub fn unread(
        &self,
        log: &Path,
    ) -> io::Result<impl Iterator<Item = io::Result<(PathBuf, u64)>>> {
        let is_later = |time| self.written.is_some_and(|written| time > written);
        let later = parts(log)?.into_iter().filter(move |(time, _)| is_later(*time));
        Ok(later.filter_map(|(_, part)| {
            let named = |error: io::Error| {
                io::Error::new(error.kind(), format!("{}: {error}", printable_path(&part)))
            };
            let found = self.known(&part, false).map_err(named);
            found.map(|(known, has_more)| has_more.then_some((part, known))).transpose()
        }))
    }

    /// The newest part that a mark is in, open at that mark.
    pub fn find(
        &self,
        log: &Path,
        is_utf8: bool,
        mark: Mark,
    ) -> io::Result<Option<(PathBuf, Open)>> {
        Ok(parts(log)?.into_iter().rev().find_map(|(time, part)| {
            let open = Open::at(&part, is_utf8, mark).ok()??;
            (!open.is_bare() || Some(time) >= self.written).then_some((part, open))
        }))
    }
}

/// The files beside a log that are named as its earlier parts and are not empty, oldest first.
fn parts(log: &Path) -> io::Result<Vec<(SystemTime, PathBuf)>> {
    let (Some(folder), Some(name)) = (log.parent(), log.file_name()) else { return Ok(Vec::new()) };
    let mut parts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if is_part(&entry.file_name().to_string_lossy(), &name.to_string_lossy())
            && let Ok(file) = entry.metadata()
            && file.is_file()
            && file.len() > 0
        {
            parts.push((file.modified()?, entry.path()));
        }
    }
    // The compressed form of a part may be half written for as long as the plain one is there.
    let all = parts.clone();
    parts.retain(|(_, part)| {
        !part.extension().is_some_and(|end| end == "gz" || end == "zst")
            || all.iter().all(|(_, plain)| *plain != part.with_extension(""))
    });
    parts.sort_unstable_by_key(|(time, part)| (*time, Reverse(part.clone())));
    Ok(parts)
}

/// Whether the name is the log's with a number, a date or `old`, before or after the extension.
fn is_part(name: &str, log: &str) -> bool {
    let name = [".gz", ".zst"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    let (stem, extension) = log.split_at(log.rfind('.').unwrap_or(log.len()));
    let inside = || name.strip_prefix(stem)?.strip_suffix(extension);
    let mark = name.strip_prefix(log).or_else(inside);
    mark.and_then(|mark| mark.strip_prefix(['.', '-', '_'])).is_some_and(|mark| {
        mark == "old" || mark.bytes().all(|byte| byte.is_ascii_digit() || b".-_:T".contains(&byte))
    })
}

#[test]
fn names_of_parts() {
    for name in ["a.csv.1", "a.csv.2.gz", "a.csv-20240131", "a-2024-01-31.csv", "a.csv.old"] {
        assert!(is_part(name, "a.csv"), "{name}");
    }
    for name in ["a.csv", "a2.csv", "a.concepta", "a.csv.concepta", "a-copy.csv", "b.csv.1"] {
        assert!(!is_part(name, "a.csv"), "{name}");
    }
}

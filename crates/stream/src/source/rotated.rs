//! The names that a log is given when it is rotated.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// The files beside a log that are named as its earlier parts and are not empty, newest first.
pub(super) fn earlier_parts(log: &Path) -> io::Result<Vec<PathBuf>> {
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
    parts.sort_unstable_by(|a, b| b.cmp(a));
    Ok(parts.into_iter().map(|(_, path)| path).collect())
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

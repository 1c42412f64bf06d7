//! The files beside a log that are named as its parts, and the order that their names give.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What the names of one pattern tell of their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    /// `a.csv.2` comes before `a.csv.1`.
    Numbers,
    /// They start with the year, or count seconds.
    Dates,
    /// Nothing. `worker-2.log` can as well be another program's log.
    Unknown,
}

pub(super) struct Part {
    pub path: PathBuf,
    /// Parts of one scheme differ in nothing but their numbers and their compression.
    pub scheme: (Order, String),
    pub numbers: Vec<u64>,
    pub is_packed: bool,
    pub identity: Option<(u64, u64)>,
    /// It can cast doubt on the order of names, but is never a reason to read a file.
    pub written: SystemTime,
}

/// The parts of a log by scheme, and in each the latest first.
pub(super) fn parts(log: &Path) -> io::Result<Vec<Part>> {
    let (Some(folder), Some(name)) = (log.parent(), log.file_name()) else { return Ok(Vec::new()) };
    // The log can be a link to its latest part.
    let own = fs::metadata(log).ok().and_then(|file| identity(&file));
    let mut parts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let whole = entry.file_name().to_string_lossy().into_owned();
        let plain = [".gz", ".zst"].iter().find_map(|end| whole.strip_suffix(end));
        if let Some((scheme, numbers)) = parse(plain.unwrap_or(&whole), &name.to_string_lossy())
            // The compressed form may be half written for as long as the plain one is there.
            && !plain.is_some_and(|plain| folder.join(plain).exists())
            && let Ok(file) = entry.metadata()
            && file.is_file()
            && (own.is_none() || own != identity(&file))
        {
            let (path, is_packed, written) = (entry.path(), plain.is_some(), file.modified()?);
            let identity = identity(&file);
            parts.push(Part { path, scheme, numbers, is_packed, identity, written });
        }
    }
    parts.sort_unstable_by(|a, b| {
        let rising = (&a.numbers, &a.path).cmp(&(&b.numbers, &b.path));
        a.scheme.cmp(&b.scheme).then(match a.scheme.0 {
            Order::Dates => rising.reverse(),
            _ => rising,
        })
    });
    Ok(parts)
}

/// What stays with a file when it is renamed.
#[cfg(unix)]
pub(super) fn identity(file: &Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((file.dev(), file.ino()))
}

#[cfg(not(unix))]
pub(super) fn identity(_: &Metadata) -> Option<(u64, u64)> {
    None
}

/// The scheme and the numbers of a name that is the log's with a number, a date or `old`, before or
/// after the extension.
fn parse(name: &str, log: &str) -> Option<((Order, String), Vec<u64>)> {
    let (stem, extension) = log.split_at(log.rfind('.').unwrap_or(log.len()));
    let after = name.strip_prefix(log);
    let added = after.or_else(|| name.strip_prefix(stem)?.strip_suffix(extension))?;
    let tag = added.strip_prefix(['.', '-', '_'])?;
    if tag != "old" && !tag.bytes().all(|byte| byte.is_ascii_digit() || b".-_:T".contains(&byte)) {
        return None;
    }
    let runs: Vec<_> =
        tag.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    let (digits, width) = (runs.concat(), runs.first().map_or(0, |run| run.len()));
    let has_year_first = width >= 4
        && digits.starts_with("20")
        && digits.get(4..6).map_or(digits.len() == 4, |month| ("01"..="12").contains(&month));
    let (order, width) = if has_year_first || matches!(width, 10 | 13) && digits.starts_with('1') {
        (Order::Dates, width)
    } else if runs == [tag] && width < 6 && (after.is_some() || added.starts_with('.')) {
        (Order::Numbers, 0)
    } else {
        (Order::Unknown, 0)
    };
    let pattern = added.replace(|c: char| c.is_ascii_digit(), "");
    let numbers = runs.iter().map(|run| run.parse().ok()).collect::<Option<_>>()?;
    Some(((order, format!("{} {width} {pattern}", after.is_some())), numbers))
}

#[test]
fn names_of_parts() {
    let order = |name| parse(name, "a.csv").map(|(scheme, _)| scheme.0);
    for (names, expected) in [
        ("a.csv.1 a.csv.10 a.2.csv", Some(Order::Numbers)),
        ("a.csv-20240131 a-2024-01-31.csv a.csv.2024 a.csv.1700000000", Some(Order::Dates)),
        ("a.csv.old a-2.csv a_2.csv a-31-01-2024.csv", Some(Order::Unknown)),
        ("a.csv a2.csv a.concepta a.csv.concepta a-copy.csv b.csv.1", None),
    ] {
        names.split(' ').for_each(|name| assert_eq!(order(name), expected, "{name}"));
    }
}

//! Finding a store's place among the parts of a rotated log, and the part that comes next.
//!
//! Only two kinds of part are ever read: the one that holds the place, and those that its own name
//! orders after it. Whatever leaves either in doubt is an error.

use std::io::ErrorKind;
use std::path::Path;
use std::thread;
use std::time::Duration;

use concepta_io::printable_path;
use serde::{Deserialize, Serialize};

use super::SourceError;
use super::open::{Mark, Open, TELLING_BYTES};
use super::parts::{Order, Part, identity, parts};

type Result<T> = std::result::Result<T, SourceError>;

/// How many of the files that were left are remembered. Every commit writes them.
const REMEMBERED: usize = 64;
/// How often, and after what pause, a doubt is looked at again: a rotation may be under way.
const TRIES: usize = 10;
const PAUSE: Duration = Duration::from_millis(40);

/// What a store has read before its present file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Past {
    /// What was read of each file that it has left, oldest first.
    pub left: Vec<Mark>,
    /// The last part that had more than a header, and how many parts before the present file it
    /// comes. It tells which file is meant where several start alike.
    pub anchor: Option<(Mark, usize)>,
}

impl Past {
    /// Leaves a file for one that is not known to follow it.
    pub fn leave(&mut self, read: Mark) {
        self.anchor = None;
        if read.0 > 0 && !self.left.contains(&read) {
            self.left.push(read);
            self.left.drain(..self.left.len().saturating_sub(REMEMBERED));
        }
    }

    /// Leaves a part for the next.
    pub fn step(&mut self, part: &Open) {
        let (read, further) = (part.passed.mark(), self.anchor.map(|(at, steps)| (at, steps + 1)));
        self.leave(read);
        self.anchor = if part.is_bare() { further } else { Some((read, 1)) };
    }
}

/// A log and its parts at one moment.
pub(super) struct Family<'a> {
    log: &'a Path,
    past: &'a Past,
    is_utf8: bool,
    parts: Vec<Part>,
}

impl<'a> Family<'a> {
    /// Asks until no part was renamed meanwhile, and any doubt has lasted.
    pub fn ask<T>(
        log: &'a Path,
        past: &'a Past,
        is_utf8: bool,
        question: impl Fn(&Self) -> Result<T>,
    ) -> Result<T> {
        let mut tries = 0;
        loop {
            let family = Self { log, past, is_utf8, parts: parts(log)? };
            let answer = question(&family);
            let key = |part: &Part| (part.path.clone(), part.identity);
            if family.parts.iter().map(key).eq(parts(log)?.iter().map(key)) {
                tries += 1;
                let may_pass = match &answer {
                    Err(SourceError::Io(error)) => error.kind() == ErrorKind::NotFound,
                    answer => matches!(answer, Err(SourceError::Failed(_))),
                };
                if !may_pass || tries == TRIES {
                    return answer;
                }
                thread::sleep(PAUSE);
            }
        }
    }

    /// The part that an open file has become by being renamed.
    pub fn renamed(&self, open: &Open) -> Result<Option<&Part>> {
        let own = identity(&open.handle.as_file().metadata()?);
        Ok(self.parts.iter().find(|part| own.is_some() && part.identity == own))
    }

    /// The file that the anchor leads to, if that is there: a part, or else the log.
    pub fn anchored(&self) -> Result<Option<Option<&Part>>> {
        let Some((mark, steps)) = self.past.anchor else { return Ok(None) };
        let Some((anchor, _)) = self.only(self.matches(mark), mark)? else { return Ok(None) };
        let step = |at: Option<_>, _| at.map_or(Ok(None), |at| self.after(at, false));
        (0..steps).try_fold(Some(anchor), step).map(Some)
    }

    /// The part that holds a mark, open at that mark.
    pub fn holder(&self, mark: Mark) -> Result<Option<(&Part, Open)>> {
        let mut found = self.matches(mark);
        if found.len() > 1 || found.iter().any(|(_, open)| open.is_bare()) {
            match self.anchored()? {
                Some(meant) => found.retain(|it| meant.is_some_and(|part| part.path == it.0.path)),
                // Where the anchor has gone, only a number tells a later part from a backup.
                None => found.retain(|(part, open)| {
                    let may_follow = self.past.anchor.is_none() || part.scheme.0 == Order::Numbers;
                    !open.is_bare() || may_follow && !self.has_read(part)
                }),
            }
        }
        self.only(found, mark)
    }

    /// The parts that start with a mark. A long one is sought no further than needed in a scheme.
    pub fn matches(&self, mark: Mark) -> Vec<(&Part, Open)> {
        let mut found: Vec<(&Part, Open)> = Vec::new();
        for part in &self.parts {
            if mark.0 <= TELLING_BYTES || found.iter().all(|it| it.0.scheme != part.scheme) {
                let open = Open::at(&part.path, self.is_utf8, mark).ok().flatten();
                found.extend(open.map(|open| (part, open)));
            }
        }
        found
    }

    /// Of files in different schemes, the one that the others are copies or beginnings of.
    fn only<'p>(
        &self,
        mut found: Vec<(&'p Part, Open)>,
        mark: Mark,
    ) -> Result<Option<(&'p Part, Open)>> {
        if found.len() < 2 {
            return Ok(found.pop());
        }
        let names = names(found.iter().map(|it| it.0));
        if !found[0].1.is_bare() && found.windows(2).all(|it| it[0].0.scheme != it[1].0.scheme) {
            let whole = |part: &Part| Open::new(&part.path, true)?.skip(u64::MAX);
            let ends = found.iter().map(|it| whole(it.0)).collect::<std::io::Result<Vec<_>>>()?;
            let has = |part: &Part, end| matches!(Open::at(&part.path, true, end), Ok(Some(_)));
            if let Some(at) = found.iter().position(|it| ends.iter().all(|&end| has(it.0, end))) {
                return Ok(Some(found.swap_remove(at)));
            }
        }
        let why = format!("each of {names} starts with the {} bytes that were read", mark.0);
        Err(self.doubt(None, &why))
    }

    /// The part after this one, or none if the log is next. A file `is_watched` if it has been
    /// open since it was the log.
    pub fn after(&self, at: &Part, is_watched: bool) -> Result<Option<&Part>> {
        let kin: Vec<_> = self.parts.iter().filter(|part| part.scheme == at.scheme).collect();
        let place = kin.iter().take_while(|part| part.path != at.path).count();
        let (later, earlier) = (kin[..place].last().copied(), kin.get(place + 1).copied());
        let unordered = || self.doubt(Some(at), "the order of its parts is not clear");
        match at.scheme.0 {
            Order::Dates => {
                // Some programs add a number to the date for a second part of one day.
                let is_extra = |part: &Part| {
                    part.numbers.len() > at.numbers.len() && part.numbers.starts_with(&at.numbers)
                };
                if self.parts.iter().any(|part| is_extra(part) && !self.has_read(part)) {
                    return Err(unordered());
                }
            }
            Order::Unknown => {
                let is_unread = |part: &&Part| part.written > at.written && !self.has_read(part);
                let is_clear = is_watched || !kin.iter().any(is_unread);
                return if is_clear { Ok(None) } else { Err(unordered()) };
            }
            Order::Numbers => {
                // Some programs count upwards. Older parts are the first to be compressed.
                let may_precede = |a: &Part, b: &Part| match a.is_packed == b.is_packed {
                    true => a.written <= b.written,
                    false => a.is_packed,
                };
                let is_proved = || earlier.is_some_and(|part| self.has_read(part));
                if let (None, Some(lower)) = (earlier, later)
                    && may_precede(lower, at)
                    && (is_watched && !may_precede(at, lower) || self.has_read(lower))
                {
                    return Ok(None);
                }
                let is_likely = earlier.is_none_or(|part| may_precede(part, at))
                    && later.is_none_or(|part| may_precede(at, part) && !self.has_read(part));
                if !is_likely && !is_proved() {
                    return Err(unordered());
                }
                let number = at.numbers[0];
                if later.map_or(number > 1, |part| part.numbers[0] + 1 != number) {
                    let why = format!("its part number {} is missing", number.saturating_sub(1));
                    return Err(self.doubt(Some(at), &why));
                }
            }
        }
        if let Some(next) = later {
            let mut start = Open::new(&next.path, true)?;
            let mark = start.skip(TELLING_BYTES)?;
            let beyond = place.checked_sub(2).map(|place| &*kin[place].path);
            for other in [&*at.path, self.log].into_iter().chain(beyond) {
                if !start.is_bare() && matches!(Open::at(other, true, mark), Ok(Some(_))) {
                    return Err(self.copy(at, &next.path, other));
                }
            }
        }
        Ok(later)
    }

    /// The names of the files that are newer than a part, and that its name does not lead to.
    pub fn strangers(&self, at: &Part) -> String {
        let is_strange = |part: &Part| part.scheme != at.scheme || at.scheme.0 == Order::Unknown;
        names(self.parts.iter().filter(|part| is_strange(part) && part.written > at.written))
    }

    pub fn names(&self) -> String {
        names(&self.parts)
    }

    /// Whether the store has left just this text, and it is more than a header.
    pub fn has_read(&self, part: &Part) -> bool {
        let Some(longest) = self.past.left.iter().max() else { return false };
        [true, false].into_iter().any(|is_utf8| {
            Open::new(&part.path, is_utf8).is_ok_and(|mut open| {
                open.skip(longest.0 + 1).is_ok_and(|all| self.past.left.contains(&all))
                    && !open.is_bare()
            })
        })
    }

    pub fn copy(&self, at: &Part, copy: &Path, of: &Path) -> SourceError {
        self.doubt(Some(at), &format!("{} may be a mere copy of {}", name(copy), name(of)))
    }

    /// A refusal to guess, with the way to go on by hand.
    pub fn doubt(&self, at: Option<&Part>, why: &str) -> SourceError {
        let at = at.map_or("PART".into(), |part| printable_path(&part.path));
        SourceError::Failed(format!(
            "it was rotated, but {why}. Beside it: {}. Go on by hand, with the same store and \
             options:\n  \
             concepta stream {at}  (the part that the store stopped in)\n  \
             concepta stream PART --new-source  (each later part, oldest first)\n  \
             concepta stream {} --new-source",
            self.names(),
            printable_path(self.log)
        ))
    }
}

fn name(path: &Path) -> String {
    printable_path(path.file_name().map_or(path, Path::new))
}

pub(super) fn names<'p>(parts: impl IntoIterator<Item = &'p Part>) -> String {
    const SHOWN: usize = 20;
    let mut names: Vec<_> = parts.into_iter().map(|part| name(&part.path)).collect();
    if names.len() > SHOWN {
        let more = format!("and {} more", names.drain(SHOWN..).count());
        names.push(more);
    }
    names.join(", ")
}

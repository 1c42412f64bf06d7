//! A file, read to its end or followed as it grows, and through its rotations.
//!
//! A file is known by a hash of all the text that was taken from it, not by its name, so it can be
//! moved or compressed between runs, and no change to that text goes unnoticed.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::Duration;

use concepta_io::{printable, printable_path};
use same_file::Handle;
use serde::{Deserialize, Serialize};

use super::open::{CHUNK_BYTES, Mark, Open, Prefix};
use super::parts::parts;
use super::rotated::{Past, names};
use super::route::{Route, Stop};
use super::{Poll, Sample, Source, SourceError, parse_bookmark};

/// A file of events. It can be compressed, or in another encoding than UTF-8, unless it is followed.
pub struct FileSource {
    path: PathBuf,
    name: String,
    follows: bool,
    /// Absent while a followed file is waited for.
    open: Option<Open>,
    /// Whether that is an earlier part of the log, and whether its successor is yet to be sought.
    is_part: bool,
    is_behind: bool,
    past: Past,
    /// What has been acknowledged, and how much of that text the store had before.
    taken: Prefix,
    known: u64,
    /// Until all of the file before this one has been acknowledged: its length, and the next `past`.
    turn: Option<(u64, Past)>,
    /// Where to go on once the file is there.
    awaited: Option<Bookmark>,
    notice: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Bookmark {
    file: String,
    length: u64,
    hash: u64,
    is_plain: bool,
    #[serde(default)]
    past: Past,
}

impl Bookmark {
    fn mark(&self) -> Mark {
        Mark(self.length, self.hash)
    }
}

impl FileSource {
    /// A source that ends where the file does. It catches up with rotations since its bookmark.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, SourceError> {
        let mut source = Self::new(path.as_ref(), false)?;
        source.open_first().map(|()| source)
    }

    /// A source that waits for the file and for more lines, and goes on with the new file after a
    /// rotation or a truncation.
    pub fn follow(path: impl AsRef<Path>) -> Result<Self, SourceError> {
        let mut source = Self::new(path.as_ref(), true)?;
        if !source.path.try_exists()? && source.path.parent().is_some_and(Path::is_dir) {
            source.notice = Some("it is not there, and is waited for".into());
            return Ok(source);
        }
        source.open_first().map(|()| source)
    }

    fn new(path: &Path, follows: bool) -> io::Result<Self> {
        Ok(Self {
            path: path::absolute(path)?,
            name: printable_path(path),
            follows,
            open: None,
            is_part: false,
            is_behind: false,
            past: Past::default(),
            taken: Prefix::default(),
            known: 0,
            turn: None,
            awaited: None,
            notice: None,
        })
    }

    fn open_first(&mut self) -> Result<(), SourceError> {
        let open = Open::new(&self.path, self.follows)?;
        if self.follows && !open.is_plain {
            return Err(SourceError::Failed("only plain UTF-8 text can be followed".into()));
        }
        self.enter(Stop::within(open, false, None));
        match self.awaited.take() {
            Some(bookmark) => self.go_to(bookmark),
            None if self.past.left.is_empty() => Ok(()),
            None => Ok(self.recognize()?),
        }
    }

    fn route(&self, is_utf8: bool) -> Route<'_> {
        Route { log: &self.path, past: &self.past, is_utf8: is_utf8 || self.follows }
    }

    fn enter(&mut self, Stop { open, is_part, words, past }: Stop) -> Poll {
        let before = self.open.replace(open).map_or(0, |open| open.passed.length);
        (self.is_part, self.is_behind) = (is_part, is_part);
        let Some(past) = past else { return words.map_or(Poll::Quiet, Poll::Notice) };
        self.turn = Some((before, past));
        Poll::Restart(words.unwrap_or_default())
    }

    /// Whether the path leads to another file than the open one. A writer goes on with the old one
    /// for a while, so an empty successor does not count.
    fn has_successor(&self) -> bool {
        let handle = self.open.as_ref().map(|open| &open.handle);
        fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() > 0)
            && Handle::from_path(&self.path).is_ok_and(|other| Some(&other) != handle)
    }

    /// Turns from a file that was read to its end, or was truncated, to the next if there is one.
    fn go_on(&mut self, was_cut: bool, has_successor: bool) -> Result<Option<Poll>, SourceError> {
        let Some(open) = &self.open else { return Ok(None) };
        let mut stop = match was_cut {
            true => self.route(true).copy_of(open)?,
            false => self.route(false).next(open, self.is_part, has_successor)?,
        };
        if was_cut && stop.is_none() {
            if !self.follows {
                return Err(SourceError::Failed("it was truncated while it was read".into()));
            }
            let mut past = self.past.clone();
            past.leave(open.passed.mark());
            let words = "it was truncated, and is read from its new start; no copy beside it has \
                         more of the old text, so any lines that were not read yet are lost";
            let start = Stop::within(Open::new(&self.path, true)?, false, Some(words.into()));
            stop = Some(Stop { past: Some(past), ..start });
        }
        self.is_behind = false;
        Ok(stop.map(|stop| self.enter(stop)))
    }

    /// The file that a bookmark is in. Only the log that it was made in is sought among its parts.
    fn find(&mut self, bookmark: &Bookmark) -> Result<Option<Stop>, SourceError> {
        self.past = bookmark.past.clone();
        let (route, mark) = (self.route(bookmark.is_plain), bookmark.mark());
        if self.path == Path::new(&bookmark.file) {
            return route.resume(mark);
        }
        let open = route.log_at(mark)?.filter(|_| mark.0 > 0);
        Ok(open.map(|open| Stop::within(open, false, None)))
    }

    fn resume_at(&mut self, mut stop: Stop) {
        (self.taken, self.notice) = (stop.open.passed.clone(), stop.words.take());
        self.enter(stop);
    }

    fn go_to(&mut self, bookmark: Bookmark) -> Result<(), SourceError> {
        match self.find(&bookmark)? {
            Some(stop) => self.resume_at(stop),
            None if self.open.is_none() => self.awaited = Some(bookmark),
            None => return Err(self.difference(&bookmark)?),
        }
        Ok(())
    }

    fn difference(&self, bookmark: &Bookmark) -> io::Result<SourceError> {
        let mut reason = format!(
            "it is a different file: it does not start with the {} bytes that the store has read \
             from {}",
            bookmark.length,
            printable(&bookmark.file)
        );
        if self.path == Path::new(&bookmark.file) {
            let beside = names(&parts(&self.path)?);
            if !beside.is_empty() {
                reason += &format!(
                    ", and nor does a part beside it ({beside}); give --new-source first to each \
                     of those that is unread, oldest first"
                );
            }
        }
        Ok(SourceError::Different(reason))
    }

    /// Notes how much of a file that is read from its start the store has.
    fn recognize(&mut self) -> io::Result<()> {
        for is_utf8 in [self.follows, !self.follows] {
            let known = Open::new(&self.path, is_utf8)?.known(&self.past.left)?;
            if let Some(mark) = known.filter(|mark| mark.0 > self.known) {
                (self.open, self.known) = (Some(Open::new(&self.path, is_utf8)?), mark.0);
            }
        }
        Ok(())
    }
}

impl Source for FileSource {
    fn name(&self) -> &str {
        &self.name
    }

    fn poll(&mut self, wait: Duration) -> Result<Poll, SourceError> {
        if let Some(notice) = self.notice.take() {
            return Ok(Poll::Notice(notice));
        }
        // Asked before reading, so that the old file's last lines are not missed.
        let has_successor = (self.follows || self.is_behind) && self.has_successor();
        if let Some(open) = &mut self.open {
            let chunk = open.read(CHUNK_BYTES)?;
            let was_cut = !self.is_part && open.is_plain && open.was_truncated()?;
            // A header that is written again hides a truncation, but the copy tells of it.
            if !was_cut && !self.is_part && open.is_bare() && (has_successor || !chunk.is_empty()) {
                let route = Route { log: &self.path, past: &self.past, is_utf8: true };
                if let Ok(Some(copy)) = route.copy_of(open) {
                    return Ok(self.enter(copy));
                }
            }
            if !was_cut && !chunk.is_empty() {
                open.pass(&chunk);
                return Ok(Poll::Text(chunk));
            }
            if was_cut || has_successor || self.is_behind {
                match self.go_on(was_cut, has_successor) {
                    Ok(Some(poll)) => return Ok(poll),
                    Ok(None) => {}
                    // A rotation is under way.
                    Err(SourceError::Io(error))
                        if error.kind() == ErrorKind::NotFound && self.follows && !was_cut => {}
                    Err(error) => return Err(error),
                }
            }
        } else if has_successor {
            return self.open_first().map(|()| Poll::Quiet);
        }
        if !self.follows {
            return Ok(Poll::End);
        }
        thread::sleep(wait);
        Ok(Poll::Quiet)
    }

    fn acknowledge(&mut self, bytes: &[u8]) {
        self.taken.extend(bytes);
        if let Some((_, past)) = self.turn.take_if(|(length, _)| *length == self.taken.length) {
            (self.taken, self.known, self.past) = (Prefix::default(), 0, past);
        }
    }

    fn bookmark(&self) -> Option<String> {
        let (file, past) = (self.path.to_string_lossy().into(), self.past.clone());
        let is_plain = self.open.as_ref().is_none_or(|open| open.is_plain);
        let Mark(length, hash) = self.taken.mark();
        serde_json::to_string(&Bookmark { file, length, hash, is_plain, past }).ok()
    }

    fn resume(&mut self, bookmark: &str) -> Result<(), SourceError> {
        self.go_to(parse_bookmark(bookmark)?)
    }

    fn succeed(&mut self, bookmark: &str) -> Result<bool, SourceError> {
        let Ok(bookmark) = parse_bookmark::<Bookmark>(bookmark) else { return Ok(false) };
        let mark = bookmark.mark();
        if let Some(stop) = self.find(&bookmark)? {
            let goes_on = match stop.is_part {
                true => self.open.is_none() || self.route(bookmark.is_plain).leads_on(mark)?,
                false => mark.0 > 0,
            };
            if goes_on {
                self.resume_at(stop);
                return Ok(true);
            }
        }
        self.past.leave(mark);
        if self.open.is_some() {
            self.open_first()?;
        }
        Ok(false)
    }

    fn known(&self) -> u64 {
        self.known
    }

    fn sample(&self) -> Result<Option<Sample>, SourceError> {
        Ok(Some(Open::new(&self.path, self.follows)?.sample(self.follows)?))
    }
}

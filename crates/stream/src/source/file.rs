//! A file, read to its end or followed as it grows, and through its rotations.
//!
//! A file is known by a hash of all the text that was taken from it, not by its name, so it can be
//! moved or compressed between runs, and no change to that text goes unnoticed.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use concepta_io::{printable, printable_path};
use same_file::Handle;
use serde::{Deserialize, Serialize};

use super::open::{CHUNK_BYTES, Mark, Open, Prefix, TAIL_BYTES};
use super::rotated::Past;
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
    /// Until all of the file before this one has been acknowledged: its length, and the next `known`.
    turn: Option<(u64, u64)>,
    /// Where to go on once the file is there.
    awaited: Option<Bookmark>,
    notice: Option<&'static str>,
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
            source.notice = Some("it is not there, and is waited for");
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
        self.enter(open, false)?;
        self.known = self.past.known(&self.path, self.follows)?.0;
        self.awaited.take().map_or(Ok(()), |bookmark| self.go_to(bookmark))
    }

    fn enter(&mut self, open: Open, is_part: bool) -> io::Result<()> {
        let written = open.handle.as_file().metadata()?.modified()?;
        if !is_part || self.past.written.is_none() {
            self.past.written = Some(written);
        }
        (self.open, self.is_part, self.is_behind) = (Some(open), is_part, is_part);
        Ok(())
    }

    /// Whether the path leads to another file than the open one. A writer goes on with the old one
    /// for a while, so an empty successor does not count.
    fn has_successor(&self) -> bool {
        let handle = self.open.as_ref().map(|open| &open.handle);
        fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() > 0)
            && Handle::from_path(&self.path).is_ok_and(|other| Some(&other) != handle)
    }

    fn restart(&mut self, open: Open, part: Option<u64>, words: String) -> io::Result<Poll> {
        let length = self.open.as_ref().map_or(0, |open| open.passed.length);
        self.turn = Some((length, part.unwrap_or(0)));
        self.enter(open, part.is_some()).map(|()| Poll::Restart(words))
    }

    /// Turns from a file that was read to its end to the next, if there is one.
    fn go_on(&mut self, read: Mark, has_successor: bool) -> io::Result<Option<Poll>> {
        if has_successor
            && let Some(open) = Open::at(&self.path, self.follows, read)?.filter(|it| !it.is_bare())
        {
            // It was replaced by a copy of itself, as `rsync` does.
            return self.enter(open, false).map(|()| Some(Poll::Quiet));
        }
        // Opened first, so that a rotation meanwhile cannot hide a part.
        let present = has_successor.then(|| Open::new(&self.path, self.follows)).transpose()?;
        self.past.add(read);
        self.is_behind = false;
        let next = self.past.unread(&self.path)?.next().transpose()?;
        if let Some((part, known)) = next {
            let words = format!(
                "it was rotated more than once, and {} is read next",
                printable_path(&part)
            );
            return self.restart(Open::new(&part, false)?, Some(known), words).map(Some);
        }
        let words = "it was rotated, and is read from its new start";
        present.map(|open| self.restart(open, None, words.into())).transpose()
    }

    /// The rest of the text is in the copy, if one was made first.
    fn after_truncation(&mut self, read: Mark) -> Result<Poll, SourceError> {
        if let Some((part, open)) = self.past.find(&self.path, true, read)? {
            self.enter(open, true)?;
            let words = format!(
                "it was truncated, and is finished from its copy {}",
                printable_path(&part)
            );
            return Ok(Poll::Notice(words));
        }
        if !self.follows {
            return Err(SourceError::Failed("it was truncated while it was read".into()));
        }
        self.past.add(read);
        let words = "it was truncated, and is read from its new start; no copy beside it has more \
                     of the old text, so any lines that were not read yet are lost";
        Ok(self.restart(Open::new(&self.path, true)?, None, words.into())?)
    }

    fn go_to(&mut self, bookmark: Bookmark) -> Result<(), SourceError> {
        let (mark, is_plain) = (Mark(bookmark.length, bookmark.hash), bookmark.is_plain);
        let is_same_log = self.path == Path::new(&bookmark.file);
        self.past = bookmark.past.clone();
        let mut found = None;
        if is_same_log
            && mark.0 <= TAIL_BYTES as u64
            && let Some((part, _)) = self.past.unread(&self.path)?.next().transpose()?
        {
            found = Open::at(&part, is_plain, mark)?.filter(Open::is_bare).map(|it| (it, true));
        }
        if found.is_none() && self.open.is_some() && (is_same_log || mark.0 > 0) {
            found = Open::at(&self.path, is_plain, mark)?.map(|open| (open, false));
        }
        if found.is_none() && is_same_log {
            found = self.past.find(&self.path, is_plain, mark)?.map(|(_, open)| (open, true));
        }
        match found {
            Some((open, is_part)) => {
                (self.taken, self.known) = (open.passed.clone(), 0);
                self.enter(open, is_part)?;
            }
            None if self.open.is_none() => self.awaited = Some(bookmark),
            None => return Err(self.difference(&bookmark, is_same_log)?),
        }
        Ok(())
    }

    fn difference(&self, bookmark: &Bookmark, is_same_log: bool) -> io::Result<SourceError> {
        let mut reason = format!(
            "it is a different file: it does not start with the {} bytes that the store has read \
             from {}",
            bookmark.length,
            printable(&bookmark.file)
        );
        if is_same_log {
            let unread = self.past.unread(&self.path)?.map(|part| Ok(printable_path(&part?.0)));
            let unread = unread.collect::<io::Result<Vec<_>>>()?.join(", ");
            if !unread.is_empty() {
                reason += &format!("; before it come {unread}, which the store has not read");
            }
        }
        Ok(SourceError::Different(reason))
    }
}

impl Source for FileSource {
    fn name(&self) -> &str {
        &self.name
    }

    fn poll(&mut self, wait: Duration) -> Result<Poll, SourceError> {
        if let Some(notice) = self.notice.take() {
            return Ok(Poll::Notice(notice.into()));
        }
        // Asked before reading, so that the old file's last lines are not missed.
        let has_successor = (self.follows || self.is_behind) && self.has_successor();
        if let Some(open) = &mut self.open {
            let chunk = open.read(CHUNK_BYTES)?;
            if !self.is_part {
                let written = open.handle.as_file().metadata()?.modified()?;
                if open.is_plain && open.was_truncated()? {
                    let read = open.passed.mark();
                    return self.after_truncation(read);
                }
                self.past.written = Some(written);
            }
            if !chunk.is_empty() {
                open.pass(&chunk);
                return Ok(Poll::Text(chunk));
            }
            let read = open.passed.mark();
            if has_successor || self.is_behind {
                match self.go_on(read, has_successor) {
                    Ok(Some(restart)) => return Ok(restart),
                    Ok(None) => {}
                    // A rotation is under way.
                    Err(error) if error.kind() == ErrorKind::NotFound && self.follows => {}
                    Err(error) => return Err(error.into()),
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
        if let Some((_, known)) = self.turn.take_if(|(length, _)| *length == self.taken.length) {
            (self.taken, self.known) = (Prefix::default(), known);
        }
    }

    fn bookmark(&self) -> Option<String> {
        let (file, past) = (self.path.to_string_lossy().into(), self.past.clone());
        let is_plain = self.open.as_ref().is_none_or(|open| open.is_plain);
        let Mark(length, hash) = self.taken.mark();
        // Only a time before 1970 cannot be written.
        let past = Past { written: past.written.max(Some(UNIX_EPOCH)), ..past };
        serde_json::to_string(&Bookmark { file, length, hash, is_plain, past }).ok()
    }

    fn resume(&mut self, bookmark: &str) -> Result<(), SourceError> {
        self.go_to(parse_bookmark(bookmark)?)
    }

    fn succeed(&mut self, bookmark: &str) -> Result<bool, SourceError> {
        let Ok(bookmark) = parse_bookmark::<Bookmark>(bookmark) else { return Ok(false) };
        let read = Mark(bookmark.length, bookmark.hash);
        match self.go_to(bookmark) {
            Ok(()) if self.awaited.take().is_none() => return Ok(true),
            Ok(()) | Err(SourceError::Different(_)) => self.past.add(read),
            Err(error) => return Err(error),
        }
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

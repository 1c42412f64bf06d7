//! A file, read to its end or followed as it grows.
//!
//! A file is known by a hash of all the text that was taken from it, not by its name, so it can be
//! moved or compressed between runs, and no change to that text goes unnoticed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::Duration;

use concepta_io::printable;
use same_file::Handle;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::text::{decoded, is_mostly_utf8, is_packed, read_up_to};
use super::{Poll, Sample, Source, SourceError, parse_bookmark, rotated};

const CHUNK_BYTES: u64 = 256 << 10;
/// How much of the start decides the encoding.
const START_BYTES: u64 = 1 << 20;
/// How much of the end of what was read must still be there, for a file not to count as truncated.
const TAIL_BYTES: usize = 4096;
/// Scales are learned from all of a file up to this size, and else from slices spread over it.
const WHOLE_BYTES: u64 = 16 << 20;
const HEAD_BYTES: u64 = 256 << 10;
const SLICES: u64 = 128;
const SLICE_BYTES: u64 = 8 << 10;

/// A file of events. It can be compressed, or in another encoding than UTF-8, unless it is followed.
pub struct FileSource {
    path: PathBuf,
    name: String,
    follows: bool,
    open: Open,
    /// What has been acknowledged.
    taken: Prefix,
    /// The length of the file before this one, until all of it has been acknowledged.
    earlier_length: Option<u64>,
}

#[derive(Serialize, Deserialize)]
struct Bookmark {
    file: String,
    length: u64,
    hash: u64,
    is_plain: bool,
}

#[derive(Default)]
struct Prefix {
    length: u64,
    hasher: Xxh3Default,
}

impl Prefix {
    fn extend(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.hasher.update(bytes);
    }
}

struct Open {
    handle: Handle,
    text: Box<dyn Read>,
    /// Whether the text is the file's own bytes.
    is_plain: bool,
    /// How much text has been read, and its end.
    length: u64,
    tail: Vec<u8>,
}

impl Open {
    fn new(path: &Path, is_utf8: bool) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let start = read_up_to(&file, START_BYTES)?;
        file.rewind()?;
        let is_plain = !is_packed(&start) && (is_utf8 || is_mostly_utf8(&start));
        let handle = Handle::from_file(file.try_clone()?)?;
        let text = if is_plain { Box::new(file) } else { decoded(file)? };
        Ok(Self { handle, text, is_plain, length: 0, tail: Vec::new() })
    }

    /// Opens a file and reads up to a bookmark, if that is in it.
    fn at(path: &Path, bookmark: &Bookmark) -> io::Result<Option<(Self, Prefix)>> {
        let (mut open, mut prefix) = (Self::new(path, bookmark.is_plain)?, Prefix::default());
        while prefix.length < bookmark.length {
            let chunk = read_up_to(&mut open.text, CHUNK_BYTES.min(bookmark.length - open.length))?;
            if chunk.is_empty() {
                return Ok(None);
            }
            open.pass(&chunk);
            prefix.extend(&chunk);
        }
        Ok((prefix.hasher.digest() == bookmark.hash).then_some((open, prefix)))
    }

    fn pass(&mut self, chunk: &[u8]) {
        self.length += chunk.len() as u64;
        self.tail.extend(&chunk[chunk.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    /// Its size would not tell, since it can have grown again.
    fn was_truncated(&self) -> io::Result<bool> {
        let (mut file, length) = (self.handle.as_file(), self.tail.len() as u64);
        let place = file.stream_position()?;
        file.seek(SeekFrom::Start(self.length - length))?;
        let tail = read_up_to(file, length)?;
        file.seek(SeekFrom::Start(place)).map(|_| tail != self.tail)
    }
}

impl FileSource {
    /// A source that ends where the file does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, SourceError> {
        Self::new(path.as_ref(), false)
    }

    /// A source that waits for more lines, and goes on with the new file after a rotation or a
    /// truncation.
    pub fn follow(path: impl AsRef<Path>) -> Result<Self, SourceError> {
        let source = Self::new(path.as_ref(), true)?;
        match source.open.is_plain {
            true => Ok(source),
            false => Err(SourceError::Failed("only plain UTF-8 text can be followed".into())),
        }
    }

    fn new(path: &Path, follows: bool) -> Result<Self, SourceError> {
        Ok(Self {
            name: printable(&path.to_string_lossy()).into(),
            follows,
            open: Open::new(path, follows)?,
            path: path::absolute(path)?,
            taken: Prefix::default(),
            earlier_length: None,
        })
    }

    /// Whether the path now leads to another file. A writer goes on with the old one for a while,
    /// so an empty successor does not count.
    fn was_rotated(&self) -> bool {
        Handle::from_path(&self.path).is_ok_and(|handle| {
            handle != self.open.handle && handle.as_file().metadata().is_ok_and(|it| it.len() > 0)
        })
    }

    fn restart(&mut self, reason: &str) -> Result<Poll, SourceError> {
        let earlier = std::mem::replace(&mut self.open, Open::new(&self.path, true)?);
        self.earlier_length = Some(earlier.length);
        Ok(Poll::Restart(format!("it was {reason}, and is read from its new start")))
    }

    /// The part that a bookmark is in, if the log was rotated while nothing read it.
    fn find_rotated(&self, bookmark: &Bookmark) -> Result<Option<(Open, Prefix)>, SourceError> {
        let parts = rotated::earlier_parts(&self.path)?;
        for (newer, part) in parts.iter().enumerate() {
            match Open::at(part, bookmark) {
                Ok(Some(found)) if newer == 0 => return Ok(Some(found)),
                Ok(Some(_)) => {
                    let reason = format!(
                        "it was rotated more than once: the store stopped in {}, and has not read {}",
                        part.display(),
                        parts[newer - 1].display()
                    );
                    return Err(SourceError::Different(printable(&reason).into()));
                }
                Ok(None) | Err(_) => {}
            }
        }
        Ok(None)
    }
}

impl Source for FileSource {
    fn name(&self) -> &str {
        &self.name
    }

    fn poll(&mut self, wait: Duration) -> Result<Poll, SourceError> {
        // Asked before reading, so that the old file's last lines are not missed.
        let was_rotated = self.follows && self.was_rotated();
        let chunk = read_up_to(&mut self.open.text, CHUNK_BYTES)?;
        if self.follows && self.open.is_plain && self.open.was_truncated()? {
            return self.restart("truncated");
        }
        self.open.pass(&chunk);
        match chunk.is_empty() {
            false => Ok(Poll::Text(chunk)),
            true if was_rotated => self.restart("rotated"),
            true if self.follows => {
                thread::sleep(wait);
                Ok(Poll::Quiet)
            }
            true => Ok(Poll::End),
        }
    }

    fn acknowledge(&mut self, bytes: &[u8]) {
        self.taken.extend(bytes);
        if self.earlier_length.take_if(|length| *length == self.taken.length).is_some() {
            self.taken = Prefix::default();
        }
    }

    fn bookmark(&self) -> Option<String> {
        let (file, is_plain) = (self.path.to_string_lossy().into(), self.open.is_plain);
        let (length, hash) = (self.taken.length, self.taken.hasher.digest());
        serde_json::to_string(&Bookmark { file, length, hash, is_plain }).ok()
    }

    fn resume(&mut self, bookmark: &str) -> Result<(), SourceError> {
        let bookmark: Bookmark = parse_bookmark(bookmark)?;
        let mut found = Open::at(&self.path, &bookmark)?;
        if found.is_none() && self.follows && self.path == Path::new(&bookmark.file) {
            found = self.find_rotated(&bookmark)?;
        }
        (self.open, self.taken) = found.ok_or_else(|| {
            SourceError::Different(format!(
                "it is a different file: it does not start with the {} bytes that the store has \
                 read from {}",
                bookmark.length,
                printable(&bookmark.file)
            ))
        })?;
        Ok(())
    }

    fn sample(&self) -> Result<Option<Sample>, SourceError> {
        let mut open = Open::new(&self.path, self.follows)?;
        let mut file = open.handle.as_file();
        let size = file.metadata()?.len();
        if size <= WHOLE_BYTES || !open.is_plain {
            let mut text = read_up_to(&mut open.text, WHOLE_BYTES + 1)?;
            let is_all = text.len() as u64 <= WHOLE_BYTES && !self.follows;
            text.truncate(if is_all { text.len() } else { whole_lines(&text) });
            return Ok(Some(Sample { text, is_all }));
        }
        let mut text = read_up_to(file, HEAD_BYTES)?;
        text.truncate(whole_lines(&text));
        for slice in 1..SLICES {
            file.seek(SeekFrom::Start(HEAD_BYTES + (size - HEAD_BYTES) / SLICES * slice))?;
            let bytes = read_up_to(file, SLICE_BYTES)?;
            if let Some(first) = memchr::memchr2(b'\n', b'\r', &bytes) {
                text.extend(&bytes[first + 1..whole_lines(&bytes)]);
            }
        }
        Ok(Some(Sample { text, is_all: false }))
    }
}

/// The length of a text without its unfinished line.
pub(crate) fn whole_lines(text: &[u8]) -> usize {
    memchr::memrchr2(b'\n', b'\r', text).map_or(0, |last| last + 1)
}

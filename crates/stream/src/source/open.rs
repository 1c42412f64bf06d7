//! One open file of text, and the marks by which its start is recognised.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use same_file::Handle;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::Sample;
use super::text::{is_mostly_utf8, is_packed, read_up_to, unpacked, whole_lines};

pub(super) const CHUNK_BYTES: u64 = 256 << 10;
/// How much of the start decides the encoding.
const START_BYTES: u64 = 1 << 20;
/// How much of the end of what was read must still be there, for a file not to count as truncated.
const TAIL_BYTES: usize = 4096;
/// Two files that agree in so much of their start are taken for copies.
pub(super) const TELLING_BYTES: u64 = 64 << 10;
/// Scales are learned from all of a file up to this size, and else from slices spread over it.
const WHOLE_BYTES: u64 = 16 << 20;
const HEAD_BYTES: u64 = 256 << 10;
const SLICES: u64 = 128;
const SLICE_BYTES: u64 = 8 << 10;

/// The length and the hash of the start of a text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Mark(pub u64, pub u64);

#[derive(Clone, Default)]
pub(super) struct Prefix {
    pub length: u64,
    hasher: Xxh3Default,
}

impl Prefix {
    pub fn extend(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.hasher.update(bytes);
    }

    pub fn mark(&self) -> Mark {
        Mark(self.length, self.hasher.digest())
    }
}

pub(super) struct Open {
    pub handle: Handle,
    text: Box<dyn Read>,
    /// Whether the text is the file's own bytes.
    pub is_plain: bool,
    /// Whether it looks like another encoding than UTF-8.
    is_foreign: bool,
    /// The text that has been passed, and its end.
    pub passed: Prefix,
    tail: Vec<u8>,
}

impl Open {
    pub fn new(path: &Path, is_utf8: bool) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let start = read_up_to(&file, START_BYTES)?;
        file.rewind()?;
        let is_foreign = !is_mostly_utf8(&start);
        let is_plain = !is_packed(&start) && (is_utf8 || !is_foreign);
        let handle = Handle::from_file(file.try_clone()?)?;
        let (text, is_foreign): (Box<dyn Read>, _) =
            if is_plain { (Box::new(file), is_foreign) } else { unpacked(file, is_utf8)? };
        Ok(Self { handle, text, is_plain, is_foreign, passed: Prefix::default(), tail: Vec::new() })
    }

    /// Opens a file and reads up to a mark, if that is in it. The mark can be of its bytes, as when
    /// it was followed, or of their decoding.
    pub fn at(path: &Path, is_utf8: bool, mark: Mark) -> io::Result<Option<Self>> {
        for is_utf8 in [is_utf8, !is_utf8] {
            let mut open = Self::new(path, is_utf8)?;
            if open.skip(mark.0)? == mark {
                return Ok(Some(open));
            } else if !open.is_foreign {
                break;
            }
        }
        Ok(None)
    }

    /// Passes the text up to a length, or to its end.
    pub fn skip(&mut self, length: u64) -> io::Result<Mark> {
        while self.passed.length < length {
            let chunk = self.read(CHUNK_BYTES.min(length - self.passed.length))?;
            if chunk.is_empty() {
                break;
            }
            self.pass(&chunk);
        }
        Ok(self.passed.mark())
    }

    /// The longest of these marks that it starts with.
    pub fn known(mut self, marks: &[Mark]) -> io::Result<Option<Mark>> {
        let (mut marks, mut known) = (marks.to_vec(), None);
        marks.sort_unstable();
        for mark in marks {
            if self.skip(mark.0)? == mark {
                known = Some(mark);
            }
        }
        Ok(known)
    }

    pub fn read(&mut self, length: u64) -> io::Result<Vec<u8>> {
        read_up_to(&mut self.text, length)
    }

    pub fn pass(&mut self, chunk: &[u8]) {
        self.passed.extend(chunk);
        self.tail.extend(&chunk[chunk.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    /// Whether all that was passed could be a header, which tells no part of a log from another.
    pub fn is_bare(&self) -> bool {
        self.passed.length <= TELLING_BYTES && whole_lines(self.tail.trim_ascii()) == 0
    }

    /// Its size would not tell, since it can have grown again.
    pub fn was_truncated(&self) -> io::Result<bool> {
        let (mut file, length) = (self.handle.as_file(), self.tail.len() as u64);
        let place = file.stream_position()?;
        file.seek(SeekFrom::Start(self.passed.length - length))?;
        let tail = read_up_to(file, length)?;
        file.seek(SeekFrom::Start(place)).map(|_| tail != self.tail)
    }

    pub fn sample(mut self, may_grow: bool) -> io::Result<Sample> {
        let size = self.handle.as_file().metadata()?.len();
        if size <= WHOLE_BYTES || !self.is_plain {
            let mut text = self.read(WHOLE_BYTES + 1)?;
            let is_all = text.len() as u64 <= WHOLE_BYTES && !may_grow;
            text.truncate(if is_all { text.len() } else { whole_lines(&text) });
            return Ok(Sample { text, is_all });
        }
        let mut file = self.handle.as_file();
        let mut text = read_up_to(file, HEAD_BYTES)?;
        text.truncate(whole_lines(&text));
        for slice in 1..SLICES {
            file.seek(SeekFrom::Start(HEAD_BYTES + (size - HEAD_BYTES) / SLICES * slice))?;
            let bytes = read_up_to(file, SLICE_BYTES)?;
            if let Some(first) = memchr::memchr2(b'\n', b'\r', &bytes) {
                text.extend(&bytes[first + 1..whole_lines(&bytes)]);
            }
        }
        Ok(Sample { text, is_all: false })
    }
}

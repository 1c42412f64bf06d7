//! Sections: named runs of values, of any length, kept in compressed chunks of bounded size.
//!
//! Each chunk's checksum is seeded with the one before, and the first with the section's name. The
//! seal repeats the last. So a chunk that is changed, lost or out of place is noticed before it is
//! decompressed, and a section can grow without its old chunks being touched.

use std::fmt::Display;

use concepta_core::AttributeId;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::database::{Database, Seal};
use crate::{Error, Result};

/// The most that a chunk holds, decompressed.
pub(crate) const CHUNK_BYTES: usize = 1 << 20;

impl Seal {
    fn start(name: &str) -> Self {
        Self { chunks: 0, checksum: xxh3_64(name.as_bytes()) }
    }

    fn after(self, data: &[u8]) -> Self {
        Self { chunks: self.chunks + 1, checksum: xxh3_64_with_seed(data, self.checksum) }
    }
}

pub(crate) struct SectionWriter<'a> {
    database: &'a Database,
    name: &'a str,
    written: Seal,
    bytes: Vec<u8>,
}

impl<'a> SectionWriter<'a> {
    pub fn new(database: &'a Database, name: &'a str) -> Self {
        Self { database, name, written: Seal::start(name), bytes: Vec::new() }
    }

    /// Seven bits a byte, the lowest first.
    pub fn number(&mut self, mut number: u64) -> Result<()> {
        while number >= 0x80 {
            self.byte(number as u8 | 0x80)?;
            number >>= 7;
        }
        self.byte(number as u8)
    }

    pub fn text(&mut self, text: &str) -> Result<()> {
        self.number(text.len() as u64)?;
        text.bytes().try_for_each(|byte| self.byte(byte))
    }

    /// Rising numbers, as their count and the gaps between them.
    pub fn set(&mut self, members: impl ExactSizeIterator<Item = usize>) -> Result<()> {
        self.number(members.len() as u64)?;
        let mut least = 0;
        for member in members {
            self.number((member - least) as u64)?;
            least = member + 1;
        }
        Ok(())
    }

    pub fn attributes(&mut self, attributes: &[AttributeId]) -> Result<()> {
        self.set(attributes.iter().map(|attribute| attribute.index()))
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.bytes.is_empty() {
            self.write_chunk()?;
        }
        self.database.put_seal(self.name, self.written)
    }

    #[inline]
    fn byte(&mut self, byte: u8) -> Result<()> {
        self.bytes.push(byte);
        if self.bytes.len() == CHUNK_BYTES { self.write_chunk() } else { Ok(()) }
    }

    fn write_chunk(&mut self) -> Result<()> {
        let data = zstd::bulk::compress(&self.bytes, zstd::DEFAULT_COMPRESSION_LEVEL)?;
        let number = self.written.chunks;
        self.written = self.written.after(&data);
        self.bytes.clear();
        self.database.put_chunk(self.name, number, self.written.checksum, &data)
    }
}

/// Memory follows the bytes that are read, never a count that the file claims.
pub(crate) struct SectionReader<'a> {
    database: &'a Database,
    name: &'a str,
    seal: Seal,
    read: Seal,
    bytes: std::vec::IntoIter<u8>,
}

impl<'a> SectionReader<'a> {
    pub fn open(database: &'a Database, name: &'a str) -> Result<Self> {
        let missing = || Error::Damaged(format!("section `{name}` is missing"));
        Self::optional(database, name)?.ok_or_else(missing)
    }

    /// A section that may be absent.
    pub fn optional(database: &'a Database, name: &'a str) -> Result<Option<Self>> {
        let (read, bytes) = (Seal::start(name), Default::default());
        Ok(database.seal(name)?.map(|seal| Self { database, name, seal, read, bytes }))
    }

    pub fn fault(&self, fault: impl Display) -> Error {
        Error::Damaged(format!("section `{}` {fault}", self.name))
    }

    /// Whether a byte is left. The answer is no only if the whole section was sound.
    #[inline]
    pub fn has_more(&mut self) -> Result<bool> {
        while self.bytes.as_slice().is_empty() {
            if self.read == self.seal {
                return Ok(false);
            }
            self.read_chunk()?;
        }
        Ok(true)
    }

    pub fn finish(mut self) -> Result<()> {
        if self.has_more()? { Err(self.fault("is too long")) } else { Ok(()) }
    }

    pub fn number(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(self.fault("has a number of over 64 bits"))
    }

    pub fn number_below(&mut self, end: usize) -> Result<usize> {
        let number = usize::try_from(self.number()?).ok().filter(|&number| number < end);
        number.ok_or_else(|| self.fault("has a number out of range"))
    }

    pub fn text(&mut self) -> Result<String> {
        let bytes = (0..self.number()?).map(|_| self.byte()).collect::<Result<_>>()?;
        String::from_utf8(bytes).map_err(|_| self.fault("has text that is not UTF-8"))
    }

    /// Rising numbers below `end`, each passed through `member`.
    pub fn set<T>(&mut self, end: usize, member: impl Fn(usize) -> T) -> Result<Vec<T>> {
        let (count, mut least) = (self.number()?, 0);
        let next = |_| {
            least += self.number_below(end - least)? + 1;
            Ok(member(least - 1))
        };
        (0..count).map(next).collect()
    }

    #[inline]
    fn byte(&mut self) -> Result<u8> {
        self.has_more()?;
        self.bytes.next().ok_or_else(|| self.fault("ends early"))
    }

    fn read_chunk(&mut self) -> Result<()> {
        let number = self.read.chunks;
        if number == self.seal.chunks {
            return Err(self.fault("fails its checksum"));
        }
        let chunk = self.database.chunk(self.name, number)?;
        let (checksum, data) = chunk.ok_or_else(|| self.fault(format!("lacks chunk {number}")))?;
        self.read = self.read.after(&data);
        if self.read.checksum != checksum {
            return Err(self.fault(format!("fails its checksum in chunk {number}")));
        }
        let bytes = zstd::bulk::decompress(&data, CHUNK_BYTES);
        self.bytes = bytes.map_err(|_| self.fault("cannot be decompressed"))?.into_iter();
        Ok(())
    }
}

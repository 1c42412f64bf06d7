//! The first 100 bytes of a file. They tell a foreign, newer or truncated file from a damaged one,
//! where SQLite would give one error for most of these.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};

use crate::{Error, Result};

/// The bytes that a `.concepta` file starts with, as any SQLite database does.
pub const MAGIC: &[u8] = b"SQLite format 3\0";

/// The format version that is written, and the latest that can be read.
pub const VERSION: u32 = 1;

pub(crate) const APPLICATION_ID: u32 = u32::from_be_bytes(*b"cncp");

const LENGTH: usize = 100;

pub(crate) struct Header([u8; LENGTH]);

impl Header {
    /// The header of a `.concepta` file of any version.
    pub fn of(mut file: &File) -> Result<Self> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(LENGTH as u64).read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            return Err(Error::Foreign("it is empty"));
        }
        if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(&bytes) {
            return Err(Error::Foreign("it does not start as one"));
        }
        let cut = Error::Truncated { expected: LENGTH as u64, found: bytes.len() as u64 };
        let header = Self(bytes.try_into().map_err(|_| cut)?);
        match header.word(68) {
            APPLICATION_ID => Ok(header),
            _ => Err(Error::Foreign("it is another program's SQLite database")),
        }
    }

    fn word(&self, offset: usize) -> u32 {
        u32::from_be_bytes(std::array::from_fn(|byte| self.0[offset + byte]))
    }

    /// Whether it has a write-ahead log, as only a stream's store does.
    pub fn is_logged(&self) -> bool {
        self.0[18] == 2
    }

    fn file_length(&self) -> u64 {
        let page = match self.word(16) >> 16 {
            1 => 1 << 16,
            bytes => bytes,
        };
        u64::from(page) * u64::from(self.word(28))
    }
}

/// Marks a copy of a store as having no write-ahead log, which SQLite would make beside it.
pub(crate) fn unlog(mut copy: &File) -> Result<()> {
    if Header::of(copy)?.is_logged() {
        copy.seek(SeekFrom::Start(18))?;
        copy.write_all(&[1, 1])?;
    }
    Ok(())
}

/// Checks that a file is ours, of a known version, and all there.
pub(crate) fn check(file: &File) -> Result<()> {
    let header = Header::of(file)?;
    let (expected, found) = (header.file_length(), file.metadata()?.len());
    match header.word(60) {
        0 => Err(Error::Damaged("it has no format version".into())),
        version if version > VERSION => Err(Error::Newer(version)),
        // Pages that a file lacks can be in its log.
        _ if found < expected && !header.is_logged() => Err(Error::Truncated { expected, found }),
        _ => Ok(()),
    }
}

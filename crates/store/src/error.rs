//! Why a file could not be read or written.

use std::{env, io};

use rusqlite::ErrorCode;

use crate::VERSION;

/// Why a file could not be read or written. The messages follow the file's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The working copy could not be made.
    #[error("cannot make a working copy in {}: {}", env::temp_dir().display(), .0)]
    Scratch(io::Error),
    /// It is some other kind of file.
    #[error("it is not a .concepta file: {0}")]
    Foreign(&'static str),
    /// Its format is later than [`VERSION`].
    #[error("it has format version {0}, and this concepta reads up to {VERSION}; upgrade concepta")]
    Newer(u32),
    /// Its end is missing.
    #[error("it is truncated: expected at least {expected} bytes, found {found}")]
    Truncated {
        /// The length that its start calls for.
        expected: u64,
        /// Its length.
        found: u64,
    },
    /// What it holds is not what was written.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It is a stream's store, which only its stream may change.
    #[error("it holds a stream's history, which is never edited or replaced")]
    Stream,
    /// It holds events, and a table was asked for.
    #[error("it holds a stream's events, not a table")]
    NotATable,
    /// It holds a table, and events were asked for.
    #[error("it holds a saved table, not a stream's events")]
    NotEvents,
    /// It is a saved snapshot, and was opened to be changed.
    #[error("it is a saved snapshot, which is never changed, not a stream's store")]
    Snapshot,
    /// It cannot be replaced, for this reason.
    #[error("it is {0}")]
    Unwritable(&'static str),
    /// Another [`Draft`](crate::Draft) of it is under way, or it has a writer.
    #[error("another process is changing it")]
    Busy,
}

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// SQLite's errors stay out of the public API, so this is not a `From`.
    pub(crate) fn reading(error: rusqlite::Error) -> Self {
        use ErrorCode::*;
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked) => Self::Busy,
            Some(DiskFull) => {
                Self::Io(io::Error::new(io::ErrorKind::StorageFull, "the disk is full"))
            }
            Some(CannotOpen | PermissionDenied | SystemIoFailure | OutOfMemory | ReadOnly) => {
                Self::Io(io::Error::other(error))
            }
            // The message can quote the file's own bytes.
            _ => Self::Damaged(error.to_string().escape_debug().collect()),
        }
    }

    pub(crate) fn writing(error: rusqlite::Error) -> Self {
        Self::Scratch(io::Error::other(error.to_string()))
    }
}

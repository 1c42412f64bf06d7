//! Replacing a file whole, one writer at a time.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::database::{Database, Kind};
use crate::header::Header;
use crate::{Error, Result};

/// The next contents of a file of any format. The old file stays whole until [`Draft::commit`], and
/// a draft that is dropped leaves nothing behind.
///
/// A file has one draft at a time, across processes, so what is read after a draft has begun is
/// still current when it is committed. Readers never wait. Permissions are kept, and a symbolic
/// link is written through. A read-only file and a stream's store are refused.
#[derive(Debug)]
pub struct Draft {
    path: PathBuf,
    new: AtomicWriteFile,
    /// The old file, locked, if there is one.
    old: Option<Handle>,
}

#[derive(Clone, Copy)]
enum IfBusy {
    Wait,
    Fail,
}

impl Draft {
    /// Begins a draft, once any other of the same file has ended.
    pub fn begin(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(path.as_ref(), IfBusy::Wait)
    }

    /// Begins a draft, or fails with [`Error::Busy`] if the file has one.
    pub fn try_begin(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(path.as_ref(), IfBusy::Fail)
    }

    fn new(path: &Path, if_busy: IfBusy) -> Result<Self> {
        let path = behind_links(path);
        let old = lock(&path, if_busy)?;
        Ok(Self { new: AtomicWriteFile::open(&path)?, path, old })
    }

    /// Where the contents go.
    pub fn file(&self) -> &File {
        self.new.as_file()
    }

    /// Puts the contents on the disk, and in the old file's place.
    pub fn commit(self) -> Result<()> {
        // A file that has appeared since has the same protection.
        let _old = if self.old.is_some() { self.old } else { lock(&self.path, IfBusy::Fail)? };
        Ok(self.new.commit()?)
    }
}

/// Unlike `canonicalize`, this also follows a link to a file that is yet to be made.
fn behind_links(path: &Path) -> PathBuf {
    // The system reports a loop when the path is used.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

/// Locks the file at a path, if there is one and it may be replaced.
fn lock(path: &Path, if_busy: IfBusy) -> Result<Option<Handle>> {
    loop {
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error.into()),
            Ok(old) if !old.is_file() => return Err(Error::Unwritable("not a regular file")),
            Ok(old) if old.permissions().readonly() => return Err(Error::Unwritable("read-only")),
            Ok(_) if crate::is_in_use(path) => return Err(Error::Stream),
            Ok(_) => {}
        }
        let old = Handle::from_path(path)?;
        if is_stream(path, old.as_file()) {
            return Err(Error::Stream);
        }
        match (old.as_file().try_lock(), if_busy) {
            (Ok(()), _) => {}
            (Err(TryLockError::WouldBlock), IfBusy::Wait) => old.as_file().lock()?,
            (Err(TryLockError::WouldBlock), IfBusy::Fail) => return Err(Error::Busy),
            (Err(TryLockError::Error(error)), _) => return Err(error.into()),
        }
        // Whoever held the lock may have put another file in this one's place.
        if Handle::from_path(path).is_ok_and(|current| current == old) {
            return Ok(Some(old));
        }
    }
}

/// The header speaks for a store of a later version, and for one too damaged to give its kind.
fn is_stream(path: &Path, file: &File) -> bool {
    let kind = || Database::open(path)?.kind();
    Header::of(file).is_ok_and(|header| header.is_logged() || kind().ok() == Some(Kind::Stream))
}

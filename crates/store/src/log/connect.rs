//! Opening a file that a stream may be writing.
//!
//! Closing any descriptor of a file drops all of a process's POSIX locks on it, SQLite's among
//! them. So only SQLite opens a store, until it has failed and the cause is looked for.

use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::Duration;

use rusqlite::OpenFlags;

use crate::database::{Database, Kind};
use crate::header::{self, APPLICATION_ID, VERSION};
use crate::{Error, Result};

/// A database of any kind, with a transaction begun.
pub(crate) fn reader(path: &Path) -> Result<Database> {
    // SQLite gives a meaning to relative names such as `file:x` and `:memory:`.
    let path = fs::canonicalize(path)?;
    let open = |path: &Path, flags| {
        let database = Database::connect(path, flags)?.reading()?;
        identify(&database).map(|()| database)
    };
    // Only a connection that may write removes the write-ahead log when it is the last to close.
    // SQLite falls back to reading where the file is protected.
    let database = match open(&path, OpenFlags::SQLITE_OPEN_READ_WRITE) {
        // The log's index cannot be made in this folder. With no log, there is no writer to mind.
        Err(Error::Io(_)) if !beside(&path, "-wal").exists() => {
            open(&immutable(&path), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
        }
        outcome => outcome,
    };
    let database = database.map_err(|error| explained(&path, error))?;
    // SQLite reads a last page that was cut short as if it ended in zeros.
    if database.kind().ok() != Some(Kind::Stream) {
        header::check(&File::open(&path)?)?;
    }
    Ok(database)
}

/// A store, or a blank database if one may be made, and the lock that keeps other writers out.
pub(super) fn writer(path: &Path, may_create: bool) -> Result<(Database, File)> {
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
    let path = path::absolute(path)?;
    let database = Database::connect(&path, flags).map_err(|error| explained(&path, error))?;
    let run = |sql| database.connection.execute_batch(sql).map_err(Error::reading);
    let kind = || match may_create && is_blank(&database)? {
        // This can be chosen only while there are no tables.
        true => run("PRAGMA auto_vacuum = INCREMENTAL").map(|()| Kind::Stream),
        false => identify(&database).and_then(|()| database.kind()),
    };
    match kind().map_err(|error| explained(&path, error))? {
        Kind::Table => return Err(Error::NotEvents),
        Kind::Snapshot => return Err(Error::Snapshot),
        Kind::Stream if database.connection.is_readonly("main").map_err(Error::reading)? => {
            return Err(Error::Unwritable("read-only"));
        }
        Kind::Stream => {}
    }
    // The last statement reads, which makes the write-ahead log and keeps it until the end.
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
         PRAGMA journal_size_limit = 16777216; PRAGMA user_version")?;

    let lock = File::options().append(true).create(true).open(lock_path(&path)?)?;
    // Someone who only asks whether there is a writer has the lock for a moment.
    for _ in 0..5 {
        match lock.try_lock() {
            Ok(()) => return Ok((database, lock)),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    Err(Error::Busy)
}

/// SQLite locks the database and the log's index, but never the log. On Windows, a lock on the log
/// would keep SQLite itself out.
fn lock_path(store: &Path) -> std::io::Result<PathBuf> {
    Ok(beside(&fs::canonicalize(store)?, if cfg!(windows) { "-lock" } else { "-wal" }))
}

/// Whether a file is a store that is open to be written, in this process or another.
pub fn has_writer(path: &Path) -> bool {
    let lock = lock_path(path).and_then(File::open);
    lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Whether a file is a store that some process has open, or that a killed one had. This process
/// may be one of them, so such a file must be opened only through this crate, or its locks are lost.
pub fn is_in_use(path: &Path) -> bool {
    fs::canonicalize(path)
        .is_ok_and(|path| beside(&path, "-wal").exists() && beside(&path, "-shm").exists())
}

/// Whether nothing was ever committed to it.
pub(super) fn is_blank(database: &Database) -> Result<bool> {
    Ok(pragma(database, "schema_version")? == 0 && pragma(database, "application_id")? == 0)
}

fn identify(database: &Database) -> Result<()> {
    if is_blank(database)? {
        return Err(Error::Foreign("it is empty"));
    }
    let (id, version) = (pragma(database, "application_id")?, pragma(database, "user_version")?);
    if id == APPLICATION_ID && (1..=VERSION).contains(&version) {
        return Ok(());
    }
    Err(Error::Damaged("its header is not that of a .concepta file".into()))
}

fn pragma(database: &Database, name: &str) -> Result<u32> {
    let value = database.find(&format!("PRAGMA {name}"), (), |row| row.get::<_, i32>(0))?;
    Ok(value.unwrap_or_default().cast_unsigned())
}

/// What the system or the header says is wrong, which is more precise than what SQLite says.
fn explained(path: &Path, error: Error) -> Error {
    match error {
        Error::Busy | Error::Foreign(_) => error,
        Error::Io(_) => File::open(path).err().map_or(error, Error::Io),
        _ => File::open(path).map_or(Ok(()), |file| header::check(&file)).err().unwrap_or(error),
    }
}

pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The URI by which SQLite reads a file without locks or a log.
fn immutable(path: &Path) -> PathBuf {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
    format!("file:{escaped}?immutable=1").into()
}

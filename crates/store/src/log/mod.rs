//! The records of a stream: numbered, checksummed, and changed in transactions.

mod connect;
mod copy;

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use rusqlite::Params;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::database::{Database, Kind};
use crate::{Error, Result};
pub(crate) use connect::reader as connect_reader;
pub use connect::{has_writer, is_in_use};
pub use copy::copy;

/// A table of records, each under a number below 2^63.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    /// The settings, and how many records the other shelves have.
    Head,
    /// The attributes' names.
    Attributes,
    /// Full blocks of events.
    Blocks,
    /// The pieces of the block that is not yet full.
    Tail,
    /// What blocks, and runs of blocks, cover.
    Labels,
    /// The distinct rows of blocks, and of runs of blocks.
    Summaries,
    /// Events that could not be read.
    Bad,
    /// Marks on the positions that are held back from the live lattice.
    Held,
}

impl Shelf {
    const NAMES: [&str; 8] =
        ["head", "attributes", "blocks", "tail", "labels", "summaries", "bad", "held"];

    fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    fn schema() -> String {
        let columns = "number INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL";
        Self::NAMES.map(|name| format!("CREATE TABLE {name} ({columns});")).concat()
    }

    /// It covers the place too, so that a record cannot pass for another.
    fn checksum(self, number: u64, data: &[u8]) -> i64 {
        xxh3_64_with_seed(data, xxh3_64(self.name().as_bytes()) ^ number).cast_signed()
    }
}

/// The records of a stream's store or of a saved snapshot. `concepta-stream` gives them meaning.
///
/// A reader sees the commit that was the latest when it was opened. A writer's changes take effect
/// together, at [`Log::commit`]. After a failure it must be dropped.
pub struct Log {
    database: Database,
    kind: Kind,
    /// The file of a snapshot that is being made.
    scratch: Option<File>,
    /// Held until the database has closed.
    _writer_lock: Option<File>,
}

impl Log {
    /// Opens a file to read. Neither it nor its folder has to be writable.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let database = connect::reader(path.as_ref())?;
        match database.kind()? {
            Kind::Table => Err(Error::NotEvents),
            kind => Ok(Self::reader(database, kind)),
        }
    }

    pub(crate) fn reader(database: Database, kind: Kind) -> Self {
        Self { database, kind, scratch: None, _writer_lock: None }
    }

    /// Opens a store to write, or fails with [`Error::Busy`] if it has a writer. With a
    /// `first_head`, a file that is absent or empty becomes a store with that one record.
    pub fn write(path: impl AsRef<Path>, first_head: Option<&[u8]>) -> Result<Self> {
        let (database, lock) = connect::writer(path.as_ref(), first_head.is_some())?;
        let log = Self { database, kind: Kind::Stream, scratch: None, _writer_lock: Some(lock) };
        log.run("BEGIN")?;
        if let Some(head) = first_head
            && connect::is_blank(&log.database)?
        {
            log.run(&(Kind::Stream.stamp() + &Shelf::schema()))?;
            log.put(Shelf::Head, 0, head)?;
        }
        // The file's own header must say what it is, not only the write-ahead log.
        log.run("COMMIT")?;
        log.checkpoint().map(|_| log)
    }

    /// An empty snapshot in the temporary folder, which is gone when it is dropped.
    pub fn scratch() -> Result<Self> {
        let (database, file) = Database::blank(Kind::Snapshot, &Shelf::schema())?;
        Ok(Self { database, kind: Kind::Snapshot, scratch: Some(file), _writer_lock: None })
    }

    /// Whether it is a stream's own store, not a snapshot of one.
    pub fn is_store(&self) -> bool {
        self.kind == Kind::Stream
    }

    /// Whether [`Log::scratch`] made it.
    pub fn is_scratch(&self) -> bool {
        self.scratch.is_some()
    }

    /// Writes the bytes of a snapshot's file.
    ///
    /// # Panics
    /// Unless [`Log::scratch`] made it.
    pub fn export(&self, out: impl Write) -> Result<()> {
        self.database.export(self.scratch.as_ref().expect("only scratch logs are exported"), out)
    }

    /// A record that must be there, and sound.
    pub fn get(&self, shelf: Shelf, number: u64) -> Result<Vec<u8>> {
        let sql = format!("SELECT checksum, data FROM {} WHERE number = ?", shelf.name());
        let read = |row: &rusqlite::Row| Ok((row.get::<_, i64>(0)?, row.get::<_, Vec<u8>>(1)?));
        let fault = match self.database.find(&sql, [number.cast_signed()], read)? {
            Some((checksum, data)) if checksum == shelf.checksum(number, &data) => return Ok(data),
            Some(_) => "fails its checksum",
            None => "is missing",
        };
        Err(Error::Damaged(format!("record {number} of `{}` {fault}", shelf.name())))
    }

    /// The least number of a record, from this one on.
    pub fn next(&self, shelf: Shelf, from: u64) -> Result<Option<u64>> {
        let Ok(from) = i64::try_from(from) else { return Ok(None) };
        let sql = format!("SELECT number FROM {} WHERE number >= ? ORDER BY 1", shelf.name());
        let found = self.database.find(&sql, [from], |row| row.get::<_, i64>(0))?;
        if found.is_some_and(|number| number < from) {
            return Err(Error::Damaged(format!("`{}` is out of order", shelf.name())));
        }
        Ok(found.map(i64::cast_unsigned))
    }

    /// Adds or replaces a record.
    pub fn put(&self, shelf: Shelf, number: u64, data: &[u8]) -> Result<()> {
        let sql = format!("INSERT OR REPLACE INTO {} VALUES (?, ?, ?)", shelf.name());
        self.change(&sql, (number.cast_signed(), shelf.checksum(number, data), data)).map(drop)
    }

    /// Removes records, and returns how many there were.
    pub fn remove(&self, shelf: Shelf, numbers: Range<u64>) -> Result<u64> {
        let sql = format!("DELETE FROM {} WHERE number >= ? AND number < ?", shelf.name());
        self.change(&sql, (numbers.start.cast_signed(), numbers.end.cast_signed()))
    }

    /// Puts all changes on the disk, and shows them to later readers.
    pub fn commit(&self) -> Result<()> {
        if self.is_scratch() || self.database.connection.is_autocommit() {
            return Ok(());
        }
        self.run("COMMIT")
    }

    /// Moves commits from the write-ahead log into the file itself, and returns whether it has all.
    /// It waits for nobody, so a reader of an earlier commit, or an uncommitted change, prevents that.
    pub fn checkpoint(&self) -> Result<bool> {
        if !self.database.connection.is_autocommit() {
            return Ok(false);
        }
        let is_whole = |row: &rusqlite::Row| {
            let (is_busy, logged, moved): (bool, i64, i64) = row.try_into()?;
            Ok(!is_busy && logged == moved)
        };
        Ok(self.database.find("PRAGMA wal_checkpoint(PASSIVE)", (), is_whole)? == Some(true))
    }

    /// Gives the space of removed records back to the file system, with the next commit.
    pub fn shrink(&self) -> Result<()> {
        self.begin()?;
        // It frees one page for each row that is fetched.
        let fetched = self.database.connection.pragma_query(None, "incremental_vacuum", |_| Ok(()));
        fetched.map_err(|error| self.failure(error))
    }

    fn begin(&self) -> Result<()> {
        if self.database.connection.is_autocommit() { self.run("BEGIN IMMEDIATE") } else { Ok(()) }
    }

    fn change(&self, sql: &str, values: impl Params) -> Result<u64> {
        self.begin()?;
        let statement = self.database.connection.prepare_cached(sql);
        let changed = statement.and_then(|mut statement| statement.execute(values));
        changed.map(|count| count as u64).map_err(|error| self.failure(error))
    }

    fn run(&self, sql: &str) -> Result<()> {
        self.database.connection.execute_batch(sql).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: rusqlite::Error) -> Error {
        if self.is_scratch() { Error::writing(error) } else { Error::reading(error) }
    }
}

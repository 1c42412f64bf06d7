//! The SQLite database that a file is, and the SQL of a table's file.
//!
//! SQLite works on paths, and in memory only up to 2 GiB. So a database that comes from a reader
//! or goes to a writer passes through a scratch file.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row};
use tempfile::{NamedTempFile, TempPath};

use crate::header::{self, APPLICATION_ID, VERSION};
use crate::section::CHUNK_BYTES;
use crate::{Error, Result};

const SCHEMA: &str = "
CREATE TABLE sections (name TEXT PRIMARY KEY, chunks INTEGER NOT NULL, checksum INTEGER NOT NULL)
    WITHOUT ROWID;
CREATE TABLE chunks (section TEXT NOT NULL, number INTEGER NOT NULL, checksum INTEGER NOT NULL,
    data BLOB NOT NULL, PRIMARY KEY (section, number));";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Table,
    Stream,
    Snapshot,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Stream => "stream",
            Self::Snapshot => "snapshot",
        }
    }

    /// The SQL that makes an empty database one of this kind.
    pub fn stamp(self) -> String {
        format!(
            "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};
             CREATE TABLE file (kind TEXT NOT NULL); INSERT INTO file VALUES ('{}');",
            self.name()
        )
    }
}

/// The end of a section, or of its chunks so far.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Seal {
    pub chunks: u32,
    pub checksum: u64,
}

pub(crate) struct Database {
    pub connection: Connection,
    /// The name of a scratch file, where it cannot be removed while the file is open.
    _name: Option<TempPath>,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        // SQLite gives a meaning to relative names such as `file:x` and `:memory:`.
        Self::connect(&fs::canonicalize(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)?.reading()
    }

    pub fn connect(path: &Path, flags: OpenFlags) -> Result<Self> {
        let connection = Connection::open_with_flags(path, flags).map_err(Error::reading)?;
        Self { connection, _name: None }.guarded()
    }

    pub fn copy_from(mut input: impl Read) -> Result<Self> {
        let (database, mut file) = Self::scratch()?;
        io::copy(&mut input, &mut file)?;
        header::unlog(&file)?;
        header::check(&file)?;
        database.guarded()?.reading()
    }

    /// Makes a table's database, has it filled, and writes it out.
    pub fn make(out: impl Write, fill: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let (database, file) = Self::blank(Kind::Table, SCHEMA)?;
        fill(&database)?;
        database.export(&file, out)
    }

    /// A database in a scratch file, with a transaction begun.
    pub fn blank(kind: Kind, schema: &str) -> Result<(Self, File)> {
        let (database, file) = Self::scratch()?;
        // A scratch file is thrown away after a failure, so it needs no journal.
        let start = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;";
        let sql = format!("{start} {} {schema}", kind.stamp());
        database.connection.execute_batch(&sql).map_err(Error::writing)?;
        Ok((database, file))
    }

    /// Writes out what [`Database::blank`] began.
    pub fn export(&self, mut file: &File, mut out: impl Write) -> Result<()> {
        self.connection.execute_batch("COMMIT; BEGIN").map_err(Error::writing)?;
        file.rewind().map_err(Error::Scratch)?;
        io::copy(&mut file, &mut out)?;
        Ok(out.flush()?)
    }

    fn scratch() -> Result<(Self, File)> {
        let (file, name) = NamedTempFile::new().map_err(Error::Scratch)?.into_parts();
        let connection = Connection::open(&name).map_err(Error::writing)?;
        // Once it has no name, not even a kill can leave it behind.
        Ok((Self { connection, _name: cfg!(not(unix)).then_some(name) }, file))
    }

    /// Keeps a file from running queries of its own.
    fn guarded(self) -> Result<Self> {
        use DbConfig::*;
        for power in [
            SQLITE_DBCONFIG_ENABLE_VIEW,
            SQLITE_DBCONFIG_ENABLE_TRIGGER,
            SQLITE_DBCONFIG_TRUSTED_SCHEMA,
        ] {
            self.connection.set_db_config(power, false).map_err(Error::reading)?;
        }
        self.connection.execute_batch("PRAGMA cell_size_check = ON").map_err(Error::reading)?;
        Ok(self)
    }

    /// Begins the one transaction in which all is read, so that all is of one moment.
    pub fn reading(self) -> Result<Self> {
        self.connection.execute_batch("PRAGMA query_only = ON; BEGIN").map_err(Error::reading)?;
        Ok(self)
    }

    /// Keeps a value from claiming more memory than a chunk takes.
    pub fn limit_to_chunks(&self) -> Result<()> {
        let limit = self.connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, 2 * CHUNK_BYTES as i32);
        limit.map(drop).map_err(Error::reading)
    }

    pub fn kind(&self) -> Result<Kind> {
        let name = self.find("SELECT kind FROM file", (), |row| row.get::<_, String>(0))?;
        let mut kinds = [Kind::Table, Kind::Stream, Kind::Snapshot].into_iter();
        let kind = kinds.find(|kind| name.as_deref() == Some(kind.name()));
        kind.ok_or_else(|| Error::Damaged("its kind is not table, stream or snapshot".into()))
    }

    pub fn seal(&self, section: &str) -> Result<Option<Seal>> {
        self.find("SELECT chunks, checksum FROM sections WHERE name = ?", [section], |row| {
            Ok(Seal { chunks: row.get(0)?, checksum: row.get::<_, i64>(1)?.cast_unsigned() })
        })
    }

    /// A chunk's checksum and data.
    pub fn chunk(&self, section: &str, number: u32) -> Result<Option<(u64, Vec<u8>)>> {
        let sql = "SELECT checksum, data FROM chunks WHERE section = ? AND number = ?";
        self.find(sql, (section, number), |row| {
            Ok((row.get::<_, i64>(0)?.cast_unsigned(), row.get(1)?))
        })
    }

    pub fn put_seal(&self, section: &str, seal: Seal) -> Result<()> {
        let values = (section, seal.chunks, seal.checksum.cast_signed());
        self.insert("INSERT INTO sections VALUES (?, ?, ?)", values)
    }

    pub fn put_chunk(&self, section: &str, number: u32, checksum: u64, data: &[u8]) -> Result<()> {
        let values = (section, number, checksum.cast_signed(), data);
        self.insert("INSERT INTO chunks VALUES (?, ?, ?, ?)", values)
    }

    pub fn find<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let statement = self.connection.prepare_cached(sql);
        let found = statement.and_then(|mut statement| statement.query_row(values, read));
        found.optional().map_err(Error::reading)
    }

    fn insert(&self, sql: &str, values: impl Params) -> Result<()> {
        self.connection.execute(sql, values).map(drop).map_err(Error::writing)
    }
}

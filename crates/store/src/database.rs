//! The SQLite database that a file is. All SQL is here.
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
CREATE TABLE file (kind TEXT NOT NULL);
CREATE TABLE sections (name TEXT PRIMARY KEY, chunks INTEGER NOT NULL, checksum INTEGER NOT NULL)
    WITHOUT ROWID;
CREATE TABLE chunks (section TEXT NOT NULL, number INTEGER NOT NULL, checksum INTEGER NOT NULL,
    data BLOB NOT NULL, PRIMARY KEY (section, number));
INSERT INTO file VALUES ('table');";

#[derive(PartialEq)]
pub(crate) enum Kind {
    Table,
    Stream,
}

/// The end of a section, or of its chunks so far.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Seal {
    pub chunks: u32,
    pub checksum: u64,
}

pub(crate) struct Database {
    connection: Connection,
    /// The name of a scratch file, where it cannot be removed while the file is open.
    _name: Option<TempPath>,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        // SQLite gives a meaning to relative names such as `file:x` and `:memory:`.
        let path = fs::canonicalize(path)?;
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
        Self { connection: connection.map_err(Error::reading)?, _name: None }.guarded()
    }

    pub fn copy_from(mut input: impl Read) -> Result<Self> {
        let (database, mut file) = Self::scratch()?;
        io::copy(&mut input, &mut file)?;
        header::check(&file)?;
        database.guarded()
    }

    /// Makes a table's database, has it filled, and writes it out.
    pub fn make(mut out: impl Write, fill: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let (database, mut file) = Self::scratch()?;
        let run = |sql: &str| database.connection.execute_batch(sql).map_err(Error::writing);
        // A scratch file is thrown away after a failure, so it needs no journal.
        run(&format!(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;
             PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; {SCHEMA}"
        ))?;
        fill(&database)?;
        run("COMMIT")?;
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

    /// Keeps a file from running queries of its own, or claiming more memory than a chunk takes.
    fn guarded(self) -> Result<Self> {
        let guard = |connection: &Connection| {
            connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, 2 * CHUNK_BYTES as i32)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
            // One transaction, so that all sections are of one moment.
            connection.execute_batch("PRAGMA cell_size_check = ON; BEGIN")
        };
        guard(&self.connection).map_err(Error::reading)?;
        Ok(self)
    }

    pub fn kind(&self) -> Result<Kind> {
        match self.find("SELECT kind FROM file", (), |row| row.get::<_, String>(0))?.as_deref() {
            Some("table") => Ok(Kind::Table),
            Some("stream") => Ok(Kind::Stream),
            _ => Err(Error::Damaged("its kind is neither table nor stream".into())),
        }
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

    fn find<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        self.connection.query_row(sql, values, read).optional().map_err(Error::reading)
    }

    fn insert(&self, sql: &str, values: impl Params) -> Result<()> {
        self.connection.execute(sql, values).map(drop).map_err(Error::writing)
    }
}

//! An ordered map on disk, for what outgrows a budget of memory.

use rusqlite::{Connection, OptionalExtension};

use crate::{Error, Result};

/// An ordered map of bytes in the temporary folder, which is gone when it is dropped. It takes a
/// few megabytes of memory, whatever it holds.
pub struct Spill(Connection);

impl Spill {
    /// An empty map.
    pub fn new() -> Result<Self> {
        // SQLite takes the empty name for a private file, which it unlinks at once.
        let connection = Connection::open("").map_err(Error::writing)?;
        let sql = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -8192; BEGIN;
                   CREATE TABLE map (key BLOB PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID";
        connection.execute_batch(sql).map_err(Error::writing)?;
        Ok(Self(connection))
    }

    /// Adds or replaces a value. It is quickest with rising keys.
    pub fn put(&self, key: &[u8], value: &[u8]) -> Result<()> {
        let put = || self.0.prepare_cached("REPLACE INTO map VALUES (?, ?)")?.execute([key, value]);
        put().map(drop).map_err(Error::writing)
    }

    /// The value under a key.
    pub fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT value FROM map WHERE key = ?";
        let get = || self.0.prepare_cached(sql)?.query_row([key], |row| row.get(0));
        get().optional().map_err(Error::writing)
    }

    /// Whether the test passes for the value of any key from `first` to `last`.
    pub fn any(
        &self,
        [first, last]: [&[u8]; 2],
        mut test: impl FnMut(&[u8]) -> Result<bool>,
    ) -> Result<bool> {
        let sql = "SELECT value FROM map WHERE key BETWEEN ? AND ?";
        let mut statement = self.0.prepare_cached(sql).map_err(Error::writing)?;
        let mut rows = statement.query([first, last]).map_err(Error::writing)?;
        while let Some(row) = rows.next().map_err(Error::writing)? {
            if test(row.get_ref_unwrap(0).as_blob().expect("only bytes are put"))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

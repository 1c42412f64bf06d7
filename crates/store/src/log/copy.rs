//! Copying a store that a stream may be writing.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{self, Path};

use tempfile::NamedTempFile;

use super::connect::{self, beside};
use crate::database::Kind;
use crate::{Error, Result};

/// Copies a store or a snapshot, as of its latest commit, to a new file. A stream can go on with the
/// copy of a store. The writer is not held up, and the copy appears whole or not at all.
///
/// # Errors
/// If there is a file at `to`: it could be a history too.
pub fn copy(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<()> {
    let (database, to) = (connect::reader(from.as_ref())?, path::absolute(to)?);
    if database.kind()? == Kind::Table {
        return Err(Error::NotEvents);
    }
    // SQLite would apply a log that another store has left there.
    if let Some(taken) = [to.clone(), beside(&to, "-wal")].iter().find(|path| path.exists()) {
        let words = format!("{} exists, and a copy replaces nothing", taken.display());
        return Err(io::Error::new(ErrorKind::AlreadyExists, words).into());
    }
    let draft = NamedTempFile::new_in(to.parent().unwrap_or(&to))?;
    let (connection, name) = (&database.connection, draft.path().as_os_str().as_encoded_bytes());
    connection.execute_batch("COMMIT; PRAGMA query_only = OFF").map_err(Error::reading)?;
    connection.execute("VACUUM INTO CAST(? AS TEXT)", [name]).map_err(Error::reading)?;
    draft.as_file().set_permissions(fs::metadata(from)?.permissions())?;
    draft.persist_noclobber(to).map_err(io::Error::from)?;
    Ok(())
}

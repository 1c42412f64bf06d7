//! The `.concepta` file: a lattice saved so that it can be edited, merged and asked about later.
//!
//! ```
//! use concepta_core::{Context, Lattice, Miner};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("birds.concepta");
//! concepta_store::save(&path, &Lattice::build(Context::from_rows([("duck", ["swims"])]))?)?;
//! assert_eq!(concepta_store::open(&path)?.into_lattice(&Miner::new())?.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Building a lattice is quicker than reading one, so a file holds the context and the criterion of
//! size, and the concepts only if those two would not give them back. The layout is described in
//! `docs/file-format.md`.

mod database;
mod draft;
mod error;
mod header;
mod saved;
mod section;
mod table;

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use concepta_core::Lattice;

use database::Database;
pub use draft::Draft;
pub use error::{Error, Result};
pub use header::{MAGIC, VERSION};
pub use saved::Saved;

/// The file name extension, without its dot.
pub const EXTENSION: &str = "concepta";

/// Reads a file, and checks all that it holds. Neither it nor its folder has to be writable.
pub fn open(path: impl AsRef<Path>) -> Result<Saved> {
    let path = path.as_ref();
    header::check(&File::open(path)?)?;
    table::read(&Database::open(path)?)
}

/// Reads the bytes of a file, by way of a copy in the temporary folder.
pub fn read(input: impl Read) -> Result<Saved> {
    table::read(&Database::copy_from(input)?)
}

/// Saves a lattice that has no scales. An older file is replaced whole or not at all.
///
/// To change a file that others may change too, begin a [`Draft`] before opening it.
pub fn save(path: impl AsRef<Path>, lattice: &Lattice) -> Result<()> {
    let draft = Draft::begin(path)?;
    write(draft.file(), lattice, "")?;
    draft.commit()
}

/// Writes the bytes of a file, by way of a copy in the temporary folder. The `scales` come back
/// as [`Saved::scales`].
pub fn write(out: impl Write, lattice: &Lattice, scales: &str) -> Result<()> {
    Database::make(out, |database| table::write(database, lattice, scales))
}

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
//!
//! A stream's events are kept in the same container, as a [`Log`].

mod database;
mod draft;
mod error;
mod header;
mod log;
mod saved;
mod section;
mod spill;
mod table;

use std::io::{Read, Write};
use std::path::Path;

use concepta_core::{Context, Lattice, Size};

use database::{Database, Kind};
pub use draft::Draft;
pub use error::{Error, Result};
pub use header::{MAGIC, VERSION};
pub use log::{Log, Shelf, copy, has_writer, is_in_use};
pub use saved::Saved;
pub use spill::Spill;

/// The file name extension, without its dot.
pub const EXTENSION: &str = "concepta";

/// What a file of any kind holds.
pub enum Contents {
    /// A saved lattice.
    Table(Box<Saved>),
    /// A stream's store, or a saved snapshot.
    Events(Log),
}

impl Contents {
    /// Opens a file. Neither it nor its folder has to be writable.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(log::connect_reader(path.as_ref())?)
    }

    /// Reads the bytes of a file, by way of a copy in the temporary folder.
    pub fn read(input: impl Read) -> Result<Self> {
        Self::of(Database::copy_from(input)?)
    }

    fn of(database: Database) -> Result<Self> {
        Ok(match database.kind()? {
            Kind::Table => Self::Table(table::read(&database)?.into()),
            kind => Self::Events(Log::reader(database, kind)),
        })
    }
}

/// Reads a table's file, and checks all that it holds. Neither it nor its folder has to be writable.
pub fn open(path: impl AsRef<Path>) -> Result<Saved> {
    table::read(&log::connect_reader(path.as_ref())?)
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
    let (context, shaped) = (lattice.context(), lattice.is_shaped().then_some(lattice));
    Database::make(out, |database| table::write(database, context, lattice.size(), shaped, scales))
}

/// [Writes](write()) the file of the lattice that has this context and size, without building it.
pub fn write_unbuilt(out: impl Write, context: &Context, size: Size, scales: &str) -> Result<()> {
    Database::make(out, |database| table::write(database, context, size, None, scales))
}

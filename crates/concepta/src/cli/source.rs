//! Where an input comes from.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, stdin};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::io::scale::Scales;
use crate::io::table::Options;
use crate::io::{Input, Loaded, printable};
use crate::store::{self, Contents};
use crate::stream::History;
use anyhow::{Context as _, Result, anyhow};

use crate::cli::selection::Content;

pub(super) type Load = Box<dyn FnOnce(Loading) -> Result<Loaded> + Send>;

/// What an input in memory is read with.
pub struct Loading<'a> {
    pub options: &'a Options,
    /// Is set when the reading is to stop.
    pub stop: Option<Arc<AtomicBool>>,
    /// The scales so far. A context that is made from degrees adds its own.
    pub scales: &'a mut Scales,
}

/// An input that a program has in memory.
pub(super) enum Made {
    Raw(Load),
    Saved(Box<dyn FnOnce() -> Result<Content> + Send>),
}

/// A file that fails once a flag is set.
struct Stoppable(File, Option<Arc<AtomicBool>>);

impl Read for Stoppable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_stopped = self.1.as_ref().is_some_and(|flag| flag.load(Relaxed));
        if is_stopped { Err(io::Error::other("cancelled")) } else { self.0.read(buffer) }
    }
}

/// A file, standard input, or something in memory. It prints as its name.
#[derive(Clone)]
pub struct Source {
    name: PathBuf,
    made: Option<Arc<Mutex<Option<Made>>>>,
}

impl From<OsString> for Source {
    fn from(path: OsString) -> Self {
        Self { name: path.into(), made: None }
    }
}

impl Source {
    /// Stands for a table or a context in a file: `load` gives what a reader with those options
    /// would. It can be read once.
    pub fn raw(name: &str, load: impl FnOnce(Loading) -> Result<Loaded> + Send + 'static) -> Self {
        Self::in_memory(name, Made::Raw(Box::new(load)))
    }

    /// Stands for a `.concepta` file, whose scales and criterion count. It can be read once.
    pub fn saved(name: &str, open: impl FnOnce() -> Result<Content> + Send + 'static) -> Self {
        Self::in_memory(name, Made::Saved(Box::new(open)))
    }

    fn in_memory(name: &str, made: Made) -> Self {
        Self { name: name.into(), made: Some(Arc::new(Mutex::new(Some(made)))) }
    }

    pub(super) fn take_made(&self) -> Option<Result<Made>> {
        let made = self.made.as_ref()?.lock().ok().and_then(|mut made| made.take());
        Some(made.ok_or_else(|| anyhow!("{self} has been read already")))
    }

    pub(super) fn is_stdin(&self) -> bool {
        self.made.is_none() && self.name == Path::new("-")
    }

    /// `None` for anything but a file.
    pub fn path(&self) -> Option<&Path> {
        (self.made.is_none() && !self.is_stdin()).then_some(&self.name)
    }

    pub(super) fn has_store_extension(&self) -> bool {
        self.name.extension().is_some_and(|given| given.eq_ignore_ascii_case(store::EXTENSION))
    }

    pub(super) fn open(&self, stop: Option<Arc<AtomicBool>>) -> Result<Input<'static>> {
        let name = self.to_string();
        Ok(match self.path() {
            Some(path) => {
                Input::new(&name, Stoppable(File::open(path).context(name.clone())?, stop))?
            }
            None => Input::new(&name, stdin().lock())?,
        })
    }

    /// What a `.concepta` file holds, if this is one that can be opened where it lies.
    pub(super) fn in_place(&self) -> Option<Result<Content>> {
        let (path, mut start) =
            (self.path().filter(|path| path.is_file())?, [0; store::MAGIC.len()]);
        if store::is_in_use(path) {
            return Some(self.content(Contents::open(path)));
        }
        // Closing the file any later would drop the locks that SQLite takes on it.
        File::open(path).ok()?.read_exact(&mut start).ok()?;
        (start == *store::MAGIC).then(|| self.content(Contents::open(path)))
    }

    pub(super) fn content(&self, contents: store::Result<Contents>) -> Result<Content> {
        Ok(match contents.with_context(|| self.to_string())? {
            Contents::Table(saved) => Content::Table(*saved),
            Contents::Events(log) => {
                let mut history = History::new(log).with_context(|| self.to_string())?;
                // A table of keys can double as it grows.
                history.lend_keys(|| crate::cli::memory::budget() / 2);
                Content::Events(history)
            }
        })
    }

    /// The events of a stream's store, or of a saved snapshot.
    pub fn history(&self) -> Result<History> {
        let read = || self.content(Contents::read(self.open(None)?));
        let content = match self.take_made().transpose()? {
            Some(Made::Saved(open)) => open()?,
            Some(Made::Raw(_)) => return Err(store::Error::NotEvents).context(self.to_string()),
            None => self.in_place().unwrap_or_else(read)?,
        };
        match content {
            Content::Events(history) => Ok(history),
            Content::Table(_) => Err(store::Error::NotEvents).context(self.to_string()),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.is_stdin() { "<stdin>".into() } else { self.name.to_string_lossy() };
        f.write_str(&printable(&name))
    }
}

//! The file that `-o` names. It is replaced whole or not at all.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use clap::builder::{PathBufValueParser, TypedValueParser};
use concepta::io::{WriteError, printable};
use same_file::Handle;

use crate::progress;

/// The unfinished file, kept where Ctrl-C can reach it. Dropping it removes it.
static DRAFT: Mutex<Option<AtomicWriteFile>> = Mutex::new(None);

fn draft() -> MutexGuard<'static, Option<AtomicWriteFile>> {
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the unfinished file, if there is one.
pub fn discard() {
    draft().take();
}

/// Removes the unfinished file, and keeps other threads from starting or finishing one.
pub fn abandon() {
    let mut draft = draft();
    draft.take();
    std::mem::forget(draft);
}

/// A path, with the format that its extension stands for.
#[derive(Clone)]
pub struct Target<F> {
    path: PathBuf,
    format: F,
}

pub fn parser<F: Copy + Send + Sync>(
    extensions: &'static [(&str, F)],
) -> impl TypedValueParser<Value = Target<F>> {
    PathBufValueParser::new().try_map(move |path| {
        let given = path.extension().unwrap_or_default();
        match extensions.iter().find(|(extension, _)| given.eq_ignore_ascii_case(extension)) {
            Some(&(_, format)) => Ok(Target { path, format }),
            None => {
                let known: Vec<_> = extensions.iter().map(|(name, _)| format!(".{name}")).collect();
                Err(format!("the extension picks the format; use {}", known.join(" or ")))
            }
        }
    })
}

impl<F> Target<F> {
    /// Starts the file, so that a bad path is reported before the work rather than after it.
    /// An `input` of `None` is standard input.
    pub fn create(self, input: Option<&Path>) -> Result<Output<F>> {
        let name = printable(&self.path.to_string_lossy()).into_owned();
        let file = start(&self.path, input).with_context(|| format!("cannot write {name}"))?;
        Ok(Output { name, format: self.format, file })
    }
}

fn start(path: &Path, input: Option<&Path>) -> Result<File> {
    // A symbolic link is written through, not replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if let Ok(metadata) = fs::metadata(&path) {
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(!metadata.permissions().readonly(), "it is read-only");
        ensure!(!is_input(&path, input), "it is the input");
    }
    let mut draft = draft();
    Ok(draft.insert(AtomicWriteFile::open(path)?).as_file().try_clone()?)
}

fn is_input(path: &Path, input: Option<&Path>) -> bool {
    let input = match input {
        // Opening a named pipe to look at it would cut off its writer.
        Some(input) if !input.is_file() => return false,
        Some(input) => Handle::from_path(input),
        None => Handle::stdin(),
    };
    matches!((input, Handle::from_path(path)), (Ok(input), Ok(output)) if input == output)
}

/// A file that has been started. It prints as its name.
pub struct Output<F> {
    name: String,
    format: F,
    file: File,
}

impl<F: Copy> Output<F> {
    /// Fills the file and puts it in place.
    pub fn write<T>(&self, fill: impl FnOnce(F, Counted) -> Result<T, WriteError>) -> Result<T> {
        let written = fill(self.format, Counted(&self.file)).and_then(|result| {
            // The slow part of the commit, done before taking the lock that Ctrl-C needs.
            self.file.sync_all()?;
            draft().take().map_or(Ok(()), AtomicWriteFile::commit)?;
            Ok(result)
        });
        written.with_context(|| format!("cannot write {self}"))
    }
}

impl<F> fmt::Display for Output<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A file whose growth shows as progress.
pub struct Counted<'a>(&'a File);

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&length| progress::wrote(length))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

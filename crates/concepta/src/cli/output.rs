//! The file that `-o` names, or that an edit changes. It is replaced whole or not at all.

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::io::{RuleFormat, Writer, printable_path};
use crate::store::{self, Draft};
use anyhow::{Context, Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use same_file::Handle;

use crate::cli::failure::Usage;
use crate::cli::input::Source;
use crate::cli::options::Running;
use crate::cli::progress;

/// The unfinished file, kept where Ctrl-C can reach it. Dropping it removes it.
static DRAFT: Mutex<Option<Draft>> = Mutex::new(None);

fn draft() -> MutexGuard<'static, Option<Draft>> {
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

pub fn parser<F: Copy + Send + Sync + 'static>(
    extensions: Vec<(&'static str, F)>,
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

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Force {
    /// Let -o replace a file that is also an input
    #[arg(long, requires = "output")]
    force: bool,
}

#[derive(clap::Args)]
pub struct Extents {
    /// Write each concept's objects too [default: only in FILE.json]
    #[arg(long, overrides_with = "no_extents")]
    extents: bool,

    /// Leave the objects out of FILE.json
    #[arg(long)]
    no_extents: bool,
}

impl Extents {
    pub fn is_given(&self) -> bool {
        self.extents || self.no_extents
    }

    /// Checks them for a result that they cannot change, since it `has` the objects or has not.
    pub fn check_fixed(&self, what: &str, has: bool, running: &Running) -> Result<()> {
        let option = if self.extents { "--extents" } else { "--no-extents" };
        if self.is_given() {
            let fixed =
                format!("{what} {} the objects", if has { "always has" } else { "never has" });
            ensure!(self.extents == has, Usage(format!("{option} does not apply, since {fixed}")));
            running.note(format_args!("note: {option} changes nothing here, since {fixed}"));
        }
        Ok(())
    }

    pub fn writer(&self, running: &Running) -> Writer {
        running.writer().extents(self.is_given().then_some(self.extents))
    }
}

impl<F> Target<F> {
    /// Starts the file, so that a bad path is reported before the work rather than after it.
    pub fn create(self, inputs: &[Source], force: Force, running: &Running) -> Result<(Output, F)> {
        let output = Output::start(&self.path, running)?;
        ensure!(
            force.force || !inputs.iter().any(|input| is_input(&self.path, input)),
            "cannot write {output}: it is the input\n  --force  replaces it all the same"
        );
        Ok((output, self.format))
    }
}

fn is_input(path: &Path, input: &Source) -> bool {
    let input = match input.path() {
        // Opening a named pipe to look at it would cut off its writer.
        Some(input) if !input.is_file() => return false,
        Some(input) => Handle::from_path(input),
        None => Handle::stdin(),
    };
    matches!((input, Handle::from_path(path)), (Ok(input), Ok(output)) if input == output)
}

/// A file that has been started. It prints as its name.
pub struct Output {
    name: String,
    file: File,
    hosted: Option<Hosted>,
}

/// A host can write several files at once, and has its own way to stop.
struct Hosted {
    draft: Mutex<Option<Draft>>,
    stop: Arc<AtomicBool>,
}

impl Output {
    /// Starts the file, once no other process is changing it.
    pub fn start(path: &Path, running: &Running) -> Result<Self> {
        let name = printable_path(path);
        if let Some(stop) = running.stop_flag() {
            let draft = Draft::try_begin(path).with_context(|| format!("cannot write {name}"))?;
            let file = draft.file().try_clone()?;
            return Ok(Self {
                name,
                file,
                hosted: Some(Hosted { draft: Some(draft).into(), stop }),
            });
        }
        let start = || -> store::Result<File> {
            let mut slot = draft();
            let begun = match Draft::try_begin(path) {
                Err(store::Error::Busy) => {
                    // Ctrl-C needs the slot, and has to work during the wait.
                    drop(slot);
                    running.note(format_args!("Waiting for another process to finish with {name}"));
                    let begun = Draft::begin(path)?;
                    slot = draft();
                    begun
                }
                begun => begun?,
            };
            Ok(slot.insert(begun).file().try_clone()?)
        };
        Ok(Self {
            file: start().with_context(|| format!("cannot write {name}"))?,
            name,
            hosted: None,
        })
    }

    /// Fills the file and puts it in place.
    pub fn write<T>(&self, fill: impl FnOnce(Counted) -> Result<T>) -> Result<T> {
        let written = fill(Counted(self)).and_then(|result| {
            // The slow part of the commit, done before taking the lock that Ctrl-C needs.
            self.file.sync_all()?;
            let slot = self.hosted.as_ref().map_or(&DRAFT, |hosted| &hosted.draft);
            let mut draft = slot.lock().unwrap_or_else(PoisonError::into_inner);
            draft.take().map_or(Ok(()), Draft::commit)?;
            Ok(result)
        });
        written.with_context(|| format!("cannot write {self}"))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// Has rules or implications written to their file, or else to standard output.
pub fn deliver_rules(
    file: &Option<(Output, RuleFormat)>,
    running: &Running,
    write: impl FnOnce(RuleFormat, &mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    if let Some((file, format)) = file {
        file.write(|mut out| write(*format, &mut out))?;
    } else {
        if stdout().is_terminal() {
            progress::hide();
        }
        write(if running.json { RuleFormat::Json } else { RuleFormat::Text }, &mut stdout())?;
    }
    progress::hide();
    Ok(())
}

/// A file whose growth shows as progress.
pub struct Counted<'a>(&'a Output);

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.hosted.as_ref().is_some_and(|hosted| hosted.stop.load(Relaxed)) {
            return Err(io::Error::other("cancelled"));
        }
        (&self.0.file).write(bytes).inspect(|&length| progress::wrote(length))
    }

    fn flush(&mut self) -> io::Result<()> {
        (&self.0.file).flush()
    }
}

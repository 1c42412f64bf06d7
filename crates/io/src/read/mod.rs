//! From bytes to a context: hash, decode, split into lines, recognise the format, parse.

mod cxt;
mod error;
mod fimi;
mod format;
pub mod limits;
mod lines;
mod source;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use concepta_core::Context;

use error::Fault;
pub use error::{Cause, ReadError};
pub use format::Format;
use lines::Lines;
use source::{Hashed, decoded};

/// Reads the context in a file, recognising its format and encoding.
pub fn read(path: impl AsRef<Path>) -> Result<Context, ReadError> {
    Reader::new().open(path)
}

/// Reads contexts in one pass, holding one line of the input at a time.
///
/// Input that is malformed, or past one of the [`limits`], is an error: no line is skipped.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    format: Option<Format>,
}

impl Reader {
    /// A reader that recognises the format by the first line and the extension.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this format, whatever the input looks like. `None` recognises it.
    #[must_use]
    pub fn format(mut self, format: impl Into<Option<Format>>) -> Self {
        self.format = format.into();
        self
    }

    /// Reads a file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Context, ReadError> {
        let name = path.as_ref().to_string_lossy();
        let file = File::open(&path).map_err(|error| Fault::from(error).named(&name))?;
        self.read(&name, file)
    }

    /// Reads any bytes. The name is for messages, and its extension hints at the format.
    pub fn read(&self, name: &str, input: impl Read) -> Result<Context, ReadError> {
        self.parse(Path::new(name), input).map_err(|fault| fault.named(name))
    }

    fn parse(&self, name: &Path, input: impl Read) -> Result<Context, Fault> {
        let mut input = Hashed::new(input);
        let mut lines = Lines::new(decoded(&mut input)?);
        let format = match self.format {
            Some(format) => format,
            None => Format::recognise(name, lines.peek()?.unwrap_or_default())?,
        };
        let mut context = match format {
            Format::Cxt => cxt::parse(lines)?,
            Format::Fimi => fimi::parse(lines)?,
        };
        context.set_source(input.hash());
        Ok(match format {
            Format::Cxt => context,
            Format::Fimi => fimi::in_numeric_order(context),
        })
    }
}

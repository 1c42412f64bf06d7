//! From bytes to a context: decompress, recognise the format, decode, parse.

mod ahead;
mod cex;
mod compression;
mod counted;
mod cxt;
mod detect;
mod error;
mod fimi;
mod format;
mod header;
mod input;
mod json;
pub mod limits;
mod lines;
mod oal;
mod pipes;
mod slf;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use concepta_core::Context;

pub(crate) use error::Fault;
pub use error::{Cause, ReadError};
pub use format::Format;
pub use input::Input;
pub(crate) use lines::Lines;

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
        self.read_input(Input::new(name, input)?)
    }

    /// Reads an input whose start the caller has looked at.
    pub fn read_input(&self, mut input: Input) -> Result<Context, ReadError> {
        self.parse(&mut input).map_err(|fault| fault.named(input.name()))
    }

    fn parse(&self, input: &mut Input) -> Result<Context, Fault> {
        let format = self.format.map_or_else(|| detect::format(input), Ok)?;
        let mut context = match format {
            Format::Cxt => cxt::parse(Lines::new(input.text()))?,
            Format::Cex => cex::parse(input.text())?,
            Format::Slf => slf::parse(Lines::new(input.text()))?,
            Format::Oal => oal::parse(Lines::new(input.text()))?,
            Format::Pipes => pipes::parse(Lines::new(input.text()))?,
            Format::Json => json::parse(input.text())?,
            Format::Fimi => fimi::parse(Lines::new(input.text()))?,
            Format::Csv
            | Format::Tsv
            | Format::Pairs
            | Format::Baskets
            | Format::Xlsx
            | Format::Parquet
            | Format::JsonLines => table(format, input)?,
        };
        context.set_source(input.hash());
        Ok(match format {
            Format::Fimi => fimi::in_numeric_order(context),
            _ => context,
        })
    }
}

/// Where the reader of tables plugs in. It takes `input.text()`, or `input.whole()` for a binary
/// format, and the caller then sets the context's source from the hash of what it read.
fn table(format: Format, input: &mut Input) -> Result<Context, Fault> {
    input.whole()?;
    Err(Cause::Malformed { expected: "a context".into(), found: format.name().into() }.into())
}

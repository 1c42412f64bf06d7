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

use crate::scale::learn;
use crate::table::{self, Note, Table};
pub use compression::is_compressed;
pub(crate) use error::Fault;
pub use error::{Cause, ReadError};
pub use fimi::FimiParser;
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
    tables: table::Options,
}

/// What an input holds.
pub enum Loaded {
    /// A context, with what was passed over or is doubtful in it.
    Context(Box<Context>, Vec<Note>),
    /// A table, which is yet to be scaled.
    Table(Box<Table>),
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

    /// Reads and scales tables in this way.
    #[must_use]
    pub fn tables(mut self, options: table::Options) -> Self {
        self.tables = options;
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
    pub fn read_input(&self, input: Input) -> Result<Context, ReadError> {
        match self.load(input)? {
            Loaded::Context(context, _) => Ok(*context),
            Loaded::Table(table) => {
                let named = |error| Fault::from(Cause::Scale(Box::new(error))).named(table.name());
                let learned = learn([&*table], &self.tables).map_err(named)?;
                table.into_context(&learned.scales)
            }
        }
    }

    /// Reads an input, but leaves a table unscaled, so that its scales can be
    /// [learned](crate::scale::learn) with those of others, and kept.
    pub fn load(&self, mut input: Input) -> Result<Loaded, ReadError> {
        self.parse(&mut input).map_err(|fault| fault.named(input.name()))
    }

    fn parse(&self, input: &mut Input) -> Result<Loaded, Fault> {
        let format = self.format.map_or_else(|| detect::format(input), Ok)?;
        let mut notes = Vec::new();
        let mut context = match format {
            Format::Cxt => cxt::parse(Lines::new(input.text()))?,
            Format::Cex => cex::parse(input.text())?,
            Format::Slf => slf::parse(Lines::new(input.text()))?,
            Format::Oal => oal::parse(Lines::new(input.text()))?,
            Format::Pipes => pipes::parse(Lines::new(input.text()))?,
            Format::Json => json::parse(input.text())?,
            Format::Fimi => fimi::parse(Lines::new(input.text()))?,
            Format::Pairs => table::pairs(input, &self.tables, &mut notes)?,
            Format::Baskets => table::baskets(input, &self.tables, &mut notes)?,
            Format::Csv | Format::Tsv | Format::Xlsx | Format::Parquet | Format::JsonLines => {
                return Ok(Loaded::Table(Table::read(format, input, &self.tables)?.into()));
            }
        };
        context.set_source(input.hash());
        if format == Format::Fimi {
            context = fimi::in_numeric_order(context);
        }
        Ok(Loaded::Context(context.into(), notes))
    }
}

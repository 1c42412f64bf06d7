//! INPUT: a context in any format, or a `.concepta` file.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use concepta::Context;
use concepta::io::{Format, Input, Reader, printable};
use concepta::store::{self, Saved};

use crate::options::Running;
use crate::progress;

pub const HELP: &str =
    "A Burmeister (.cxt), FIMI (.dat) or .concepta file, or - for standard input";

/// A file or standard input. It prints as its name.
#[derive(Clone)]
pub struct Source(PathBuf);

impl From<OsString> for Source {
    fn from(path: OsString) -> Self {
        Self(path.into())
    }
}

impl Source {
    /// `None` for standard input.
    pub fn path(&self) -> Option<&Path> {
        (self.0 != Path::new("-")).then_some(&self.0)
    }

    fn has_store_extension(&self) -> bool {
        self.0.extension().is_some_and(|given| given.eq_ignore_ascii_case(store::EXTENSION))
    }

    fn open(&self) -> Result<Input<'static>> {
        let name = self.to_string();
        Ok(match self.path() {
            Some(path) => Input::new(&name, File::open(path).context(name.clone())?)?,
            None => Input::new(&name, stdin().lock())?,
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.path().map_or("<stdin>".into(), Path::to_string_lossy)))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The input's format [default: by its first line and extension]
    #[arg(long, value_name = "NAME", value_parser = format_parser())]
    format: Option<Format>,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = Format::ALL.iter().map(|format| format.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

impl Reading {
    pub fn read(&self, source: &Source, running: &Running) -> Result<Saved> {
        // Someone who is typing the input would have it written over.
        if source.path().is_some() || !stdin().is_terminal() {
            progress::reading();
        }
        let name = source.to_string();
        let input = source.open()?;
        let has_magic = input.start().starts_with(store::MAGIC);
        // A `.concepta` file that has lost all its bytes must not pass for an empty table.
        if has_magic || self.format.is_none() && source.has_store_extension() {
            let file = source.path().filter(|path| path.is_file() && !input.was_compressed());
            return file.map_or_else(|| store::read(input), store::open).context(name);
        }
        let context = Reader::new().format(self.format).read_input(input)?;
        if let Some(doubt) = doubt(&context) {
            running.note(format_args!("note: {name} {doubt}"));
        }
        Ok(context.into())
    }
}

/// What is valid, but more often left by an editor or a failed export than meant.
fn doubt(context: &Context) -> Option<&'static str> {
    let Some(last) = context.objects().last() else { return Some("has no objects") };
    let is_blank = context.given_name(last).is_none() && context.object_intent(last).is_empty();
    is_blank.then_some("ends in a blank line; each one counts as an object with no attributes")
}

/// Takes on the scales of an input that joins others. One name must not stand for two attributes.
pub fn unite_scales(scales: &mut String, input: &Saved, source: &Source) -> Result<()> {
    if scales.is_empty() {
        input.scales().clone_into(scales);
    }
    let agree = input.scales().is_empty() || input.scales() == scales;
    ensure!(agree, "{source} was saved with other scales than the file that it would join");
    Ok(())
}

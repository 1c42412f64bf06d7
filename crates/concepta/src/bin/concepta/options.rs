//! The groups of options that commands share.

use std::fmt::Display;
use std::io::{IsTerminal, stderr, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use concepta::io::{Format, Reader, Writer, printable};
use concepta::{Context, DEFAULT_LIMIT, MinSupport, Miner};

use crate::progress::{self, tell};
use crate::timings::Timings;

#[derive(clap::Args)]
pub struct Input {
    /// A Burmeister (.cxt) or FIMI (.dat) file, or - for standard input
    #[arg(value_name = "INPUT")]
    path: PathBuf,

    /// The input's format [default: by its first line and extension]
    #[arg(long, value_name = "NAME", value_parser = format_parser(), help_heading = "Reading")]
    format: Option<Format>,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = Format::ALL.iter().map(|format| format.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

impl Input {
    /// `None` for standard input.
    pub fn path(&self) -> Option<&Path> {
        (self.path != Path::new("-")).then_some(&self.path)
    }

    pub fn name(&self) -> String {
        self.path().map_or_else(|| "<stdin>".into(), |path| path.display().to_string())
    }

    pub fn read(&self, running: &Running) -> Result<Context> {
        // Someone who is typing the input would have it written over.
        if self.path().is_some() || !stdin().is_terminal() {
            progress::reading();
        }
        let reader = Reader::new().format(self.format);
        let context = match self.path() {
            Some(path) => reader.open(path)?,
            None => reader.read(&self.name(), stdin().lock())?,
        };
        if let Some(doubt) = doubt(&context) {
            running.note(format_args!("note: {} {doubt}", printable(&self.name())));
        }
        Ok(context)
    }
}

/// What is valid, but more often left by an editor or a failed export than meant.
fn doubt(context: &Context) -> Option<&'static str> {
    let Some(last) = context.objects().last() else { return Some("has no objects") };
    let is_blank = context.given_name(last).is_none() && context.object_intent(last).is_empty();
    is_blank.then_some("ends in a blank line; each one counts as an object with no attributes")
}

#[derive(clap::Args)]
#[command(next_help_heading = "Size")]
pub struct Size {
    /// Keep the concepts that have at least N objects, or P% of them
    #[arg(long, value_name = "N|P%", allow_hyphen_values = true)]
    min_support: Option<MinSupport>,

    /// Keep at most the K best-supported concepts; those of equal support stay or go together
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    top: Option<u64>,

    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), help = limit_help())]
    limit: Option<u64>,
}

fn limit_help() -> String {
    format!("Fail past N concepts [default: {DEFAULT_LIMIT} for a lattice, else no limit]")
}

impl Size {
    pub fn is_whole(&self) -> bool {
        concepta::Size { min_support: self.min_support.unwrap_or_default(), top: self.top }
            .is_whole()
    }

    pub fn miner(&self, running: &Running) -> Miner<'static> {
        let mut miner = Miner::new();
        if let Some(min_support) = self.min_support {
            miner = miner.min_support(min_support);
        }
        if let Some(top) = self.top {
            miner = miner.top(top);
        }
        if let Some(limit) = self.limit {
            miner = miner.limit(limit);
        }
        if let Some(threads) = running.threads {
            miner = miner.threads(threads.into());
        }
        if running.has_progress() {
            miner = miner.on_progress(&progress::found);
        }
        miner
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Work on N threads; the output is the same [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,

    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,

    /// End standard error with the seconds spent reading, computing and writing, as JSON
    #[arg(long)]
    timings: bool,
}

impl Running {
    fn has_progress(&self) -> bool {
        !self.quiet && stderr().is_terminal() && !console::is_dumb()
    }

    pub fn show_progress(&self) {
        if self.has_progress() {
            progress::show();
        }
    }

    pub fn writer(&self) -> Writer {
        self.threads.map_or_else(Writer::new, |threads| Writer::new().threads(threads.into()))
    }

    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        let builder = rayon::ThreadPoolBuilder::new();
        let pool = builder.num_threads(self.threads.map_or(0, usize::from)).build();
        pool.context("cannot start the worker threads")
    }

    pub fn note(&self, note: impl Display) {
        if !self.quiet {
            tell(note);
        }
    }

    pub fn report(&self, timings: &Timings) {
        if self.timings {
            tell(timings);
        }
    }
}

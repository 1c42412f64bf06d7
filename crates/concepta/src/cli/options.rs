//! The groups of options that commands share.

use std::fmt::Display;
use std::io::{IsTerminal, stderr};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::io::Writer;
use crate::store::Saved;
use crate::{DEFAULT_LIMIT, Error, Lattice, MinSupport, Miner};
use anyhow::{Context as _, Result};
use clap::value_parser;

use crate::cli::memory;
use crate::cli::progress::{self, tell};
use crate::cli::selection::Content;
use crate::cli::timings::Timings;

#[derive(Clone, Default, clap::Args)]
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
    /// The criterion, if one is given.
    pub fn criterion(&self) -> Option<crate::Size> {
        let size = crate::Size { min_support: self.min_support.unwrap_or_default(), top: self.top };
        (self.min_support.is_some() || self.top.is_some()).then_some(size)
    }

    /// The options that would give this criterion.
    pub fn of(crate::Size { min_support, top }: crate::Size) -> Self {
        Self { min_support: Some(min_support), top, limit: None }
    }

    /// The same, with this limit unless it has one.
    pub fn or_limit(self, limit: u64) -> Self {
        Self { limit: self.limit.or(Some(limit)), ..self }
    }

    /// The most concepts that a lattice may have.
    pub fn limit(&self) -> u64 {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }

    pub fn has_limit(&self) -> bool {
        self.limit.is_some()
    }

    /// The input under the criterion given, or else under its own.
    pub fn applied_to(&self, input: Saved) -> Saved {
        match self.criterion() {
            Some(size) => input.resized(size),
            None => input,
        }
    }

    /// Holds a lattice that no miner made, or that was edited since, to the limit.
    pub fn check(&self, lattice: &Lattice) -> crate::Result<()> {
        let limit = self.limit();
        if lattice.len() as u64 > limit { Err(Error::TooManyConcepts { limit }) } else { Ok(()) }
    }

    pub fn lattice(&self, input: Saved, miner: &Miner) -> crate::Result<Lattice> {
        progress::searching(input.context());
        let lattice = memory::frugally(miner, |miner| self.applied_to(input).into_lattice(miner))?;
        self.check(&lattice).map(|()| lattice)
    }

    /// A miner for concepts that are held in memory.
    pub fn builder(&self, running: &Running) -> Miner<'static> {
        self.miner(running).memory(memory::budget())
    }

    /// A miner with the limit, but not the criterion, which can come from the input.
    pub fn miner(&self, running: &Running) -> Miner<'static> {
        let mut miner = Miner::new();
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
    pub threads: Option<u16>,

    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,

    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,

    /// End standard error with the seconds spent reading, computing and writing, as JSON
    #[arg(long)]
    timings: bool,

    #[arg(skip)]
    host: Option<Host>,
}

/// A program that runs the command's code in its own process, and so keeps standard error to itself.
struct Host {
    stop: Arc<AtomicBool>,
    notes: Mutex<Notes>,
}

/// What the command would have said on standard error.
#[derive(Clone, Default)]
pub struct Notes {
    /// What became of the tables' columns.
    pub scaling: Option<String>,
    pub doubts: Vec<String>,
}

impl Running {
    /// Prints nothing, but keeps the [notes](Self::notes). Reading fails once `stop` is set.
    pub fn hosted(threads: Option<u16>, stop: Arc<AtomicBool>) -> Self {
        let host = Some(Host { stop, notes: Mutex::default() });
        Self { threads, json: false, quiet: true, timings: false, host }
    }

    fn kept(&self) -> Option<MutexGuard<'_, Notes>> {
        self.host.as_ref()?.notes.lock().ok()
    }

    pub fn notes(&self) -> Notes {
        self.kept().map(|notes| notes.clone()).unwrap_or_default()
    }

    pub fn stop_flag(&self) -> Option<Arc<AtomicBool>> {
        self.host.as_ref().map(|host| host.stop.clone())
    }

    /// Lets the host stop the questions to a history.
    pub fn watch(&self, content: &mut Content) {
        if let (Content::Events(history), Some(flag)) = (content, self.stop_flag()) {
            history.stop_on(flag);
        }
    }

    /// Says what the result itself shows to a host, such as that a file is written.
    pub fn confirm(&self, done: impl Display) {
        if self.host.is_none() {
            self.note(done);
        }
    }

    /// Says how tables were scaled.
    pub fn explain(&self, scaling: String) {
        match self.kept() {
            Some(mut notes) => notes.scaling = Some(scaling),
            None => self.note(scaling),
        }
    }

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
        if let Some(mut notes) = self.kept() {
            notes.doubts.push(note.to_string());
        } else if !self.quiet {
            tell(note);
        }
    }

    /// Gives a host the points of an explanation that a user should not miss. The command prints
    /// all of the explanation.
    pub fn add_doubts(&self, doubts: Vec<String>) {
        if let Some(mut notes) = self.kept() {
            notes.doubts.extend(doubts);
        }
    }

    pub fn report(&self, timings: &Timings) {
        if self.timings {
            tell(timings);
        }
    }
}

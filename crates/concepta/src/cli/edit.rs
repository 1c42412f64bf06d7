//! What all edits of a `.concepta` file do: lock it, read it, change it, replace it, and report.

use std::io::{Write, stdout};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::slice;

use crate::store::{self, Saved};
use crate::{Changes, Context, Lattice, Miner};
use anyhow::{Context as _, Result, bail};

use crate::cli::input::{Reading, Source};
use crate::cli::options::{Running, Size};
use crate::cli::output::Output;
use crate::cli::progress;
use crate::cli::summary::View;
use crate::cli::tally::Tally;
use crate::cli::timings::Timings;

#[derive(clap::Args)]
pub struct Edit {
    /// The .concepta file to change
    #[arg(index = 1)]
    file: PathBuf,

    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

impl Edit {
    pub fn open(&self) -> Result<Opened<'_>> {
        let mut timings = Timings::default();
        // The lock comes first, so that no other edit gets between the reading and the writing.
        let file = Output::start(&self.file, &self.running)?;
        self.running.show_progress();
        progress::reading();
        let saved = match timings.read.add(|| store::open(&self.file)) {
            Err(error @ store::Error::Foreign(_)) => {
                bail!("{file}: {error}\n  concepta build INPUT -o FILE.concepta  makes one")
            }
            Err(store::Error::NotATable) => bail!(
                "{file} is a snapshot of a stream's events, which is never edited\n  \
                 concepta merge {file} INPUT -o FILE.concepta  joins it with more"
            ),
            saved => saved.with_context(|| file.to_string())?,
        };
        Ok(Opened { edit: self, file, scales: saved.scales().into(), saved, timings })
    }
}

/// A file that is read and locked. Names can be checked against it before any lattice is built.
pub struct Opened<'a> {
    edit: &'a Edit,
    file: Output,
    saved: Saved,
    scales: String,
    timings: Timings,
}

impl Opened<'_> {
    pub fn context(&self) -> &Context {
        self.saved.context()
    }

    pub fn name(&self) -> String {
        self.file.to_string()
    }

    pub fn running(&self) -> &Running {
        &self.edit.running
    }

    /// Reads an input whose rows are to join the file's.
    pub fn read(&mut self, source: &Source, reading: &Reading) -> Result<Context> {
        let (name, sources) = (self.name(), slice::from_ref(source));
        let read = || reading.select_all(sources, Some((&name, &self.scales)), &self.edit.running);
        let mut inputs;
        (inputs, self.scales) = self.timings.read.add(read)?;
        let input = inputs.remove(0);
        input.check(&input.ranges, &self.edit.running)?;
        Ok(input.into_saved()?.into_context())
    }

    /// Builds the lattice, has it changed, and saves it unless that fails.
    pub fn change(self, change: impl FnOnce(Lattice, &mut Steps) -> Result<Lattice>) -> Result<()> {
        let Self { edit: Edit { size, running, .. }, file, saved, scales, mut timings } = self;
        let (lattice, report) = timings.compute.add(|| -> Result<_> {
            let miner = size.builder(running);
            let lattice = size.lattice(saved, &miner)?;
            let mut steps = Steps { miner, size, tally: Tally::new(&lattice) };
            // The system takes the memory back faster than freeing it would.
            let lattice = ManuallyDrop::new(change(lattice, &mut steps)?);
            let report = steps.tally.report(&lattice);
            Ok((lattice, report))
        })?;
        timings.write.add(|| file.write(|out| Ok(store::write(out, &lattice, &scales)?)))?;

        progress::hide();
        let view = View::of(&lattice);
        let text = match running.json {
            true => format!("{}\n", report.extend(view.sizes().json())),
            false => format!("{}{report}", view.headline(&file.to_string())),
        };
        stdout().write_all(text.as_bytes())?;
        running.report(&timings);
        Ok(())
    }
}

/// The edits that make up one change.
pub struct Steps<'a> {
    pub miner: Miner<'static>,
    size: &'a Size,
    tally: Tally,
}

impl Steps<'_> {
    /// Counts an edit that has just been made, and fails if it took the lattice past the limit.
    pub fn record(&mut self, changes: Changes, lattice: &Lattice) -> Result<()> {
        self.tally.add(lattice, &changes);
        Ok(self.size.check(lattice)?)
    }
}

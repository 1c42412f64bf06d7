use std::io::{Write, stdout};
use std::mem::ManuallyDrop;

use anyhow::Result;
use concepta::io::LatticeFormat;

use crate::options::{Input, Running, Size};
use crate::output::{self, Target};
use crate::summary::{Sizes, summary};
use crate::timings::Timings;
use crate::{memory, progress};

/// Build the concept lattice, with its edges, and summarise or save it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Build {
    /// Write the lattice to FILE.json in place of the summary
    #[arg(short, long, value_name = "FILE", value_parser = output::parser(LatticeFormat::EXTENSIONS))]
    output: Option<Target<LatticeFormat>>,

    /// How to build it; the lattice is the same
    #[arg(long, value_name = "NAME", value_enum, default_value_t = Algorithm::Auto)]
    algorithm: Algorithm,

    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta build instruments.cxt
  concepta build instruments.cxt -o lattice.json
  concepta build baskets.dat --min-support 2% --json
  zcat games.dat.gz | concepta build - --top 10000";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Algorithm {
    /// Choose by the data
    Auto,
    /// Search the whole context at once, on all threads
    Batch,
    /// Insert one object at a time, on one thread (whole lattices only)
    Addatom,
}

impl From<Algorithm> for concepta::Algorithm {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Auto => Self::Auto,
            Algorithm::Batch => Self::Batch,
            Algorithm::Addatom => Self::AddAtom,
        }
    }
}

impl Build {
    pub fn run(self) -> Result<()> {
        let Self { output, algorithm, input, size, running } = self;
        let mut timings = Timings::default();
        let file = output.map(|target| target.create(input.path())).transpose()?;
        if algorithm == Algorithm::Addatom && !size.is_whole() {
            running.note("note: AddAtom builds whole lattices; an iceberg takes the batch search");
        }
        running.show_progress();

        let context = timings.read.add(|| input.read(&running))?;
        let miner = size.miner(&running).algorithm(algorithm.into()).memory(memory::budget());
        progress::searching(&context);
        // The system takes the memory back faster than freeing it would.
        let lattice = ManuallyDrop::new(timings.compute.add(|| miner.lattice(context))?);

        timings.write.add(|| -> Result<()> {
            let sizes = Sizes::of(&lattice);
            if let Some(file) = &file {
                let (pool, writer) = (running.pool()?, running.writer());
                file.write(|format, out| {
                    Ok(pool.install(|| writer.lattice(&lattice, format, out))?)
                })?;
                running.note(format_args!("Wrote {sizes} to {file}"));
            }
            progress::hide();
            if running.json {
                writeln!(stdout(), "{}", sizes.json())?;
            } else if file.is_none() {
                stdout().write_all(summary(&input.name(), &lattice).as_bytes())?;
            }
            Ok(())
        })?;
        running.report(&timings);
        Ok(())
    }
}

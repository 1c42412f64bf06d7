use std::io::{IsTerminal, Write, stdout};
use std::mem::ManuallyDrop;
use std::slice;

use anyhow::Result;
use concepta::io::ConceptFormat;

use crate::input::{self, Reading, Source};
use crate::options::{Running, Size};
use crate::output::{self, Extents, Force, Target};
use crate::progress;
use crate::summary::Sizes;
use crate::timings::Timings;

/// List or count the concepts, without edges, in memory independent of their number
///
/// Each line is a concept's support, a tab, and its attributes; with --json, it is
/// {"intent": [name], "support": n}. The order is the same on every run.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Concepts {
    #[arg(help = input::HELP)]
    input: Source,

    /// Print only the number of concepts
    #[arg(long, conflicts_with_all = ["output", "extents"])]
    count: bool,

    /// Write the concepts to FILE.csv, .jsonl, .parquet, .txt or .json
    #[arg(short, long, value_name = "FILE", value_parser = output::parser(ConceptFormat::EXTENSIONS.into()))]
    output: Option<Target<ConceptFormat>>,

    #[command(flatten)]
    extents: Extents,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta concepts instruments.cxt | sort -rn | head
  concepta concepts baskets.dat --min-support 10 --count
  concepta concepts baskets.dat --top 100000 --extents -o concepts.parquet";

impl Concepts {
    pub fn run(self) -> Result<()> {
        let Self { input, count, output, extents, force, reading, size, running } = self;
        let mut timings = Timings::default();
        let inputs = slice::from_ref(&input);
        let file = output.map(|target| target.create(inputs, force, &running)).transpose()?;
        running.show_progress();

        let saved = size.applied_to(timings.read.add(|| reading.read(&input, &running))?);
        // The system takes the memory back faster than freeing it would.
        let saved = ManuallyDrop::new(saved);
        let (context, shaped) = (saved.context(), saved.shaped());
        shaped.map(|lattice| size.check(lattice)).transpose()?;
        let (miner, writer) = (size.miner(&running).size(saved.size()), extents.writer(&running));
        let write = |format, out: &mut (dyn Write + Send)| match shaped {
            Some(lattice) => writer.held_concepts(lattice, format, out),
            None => writer.concepts(&miner, context, format, out),
        };
        progress::searching(context);

        if count {
            let concepts = match shaped {
                Some(lattice) => lattice.len() as u64,
                None => timings.compute.add(|| miner.count(context))?,
            };
            progress::hide();
            writeln!(stdout(), "{concepts}")?;
        } else if let Some((file, format)) = file {
            let concepts =
                timings.compute.add(|| file.write(|mut out| Ok(write(format, &mut out)?)))?;
            progress::hide();
            let sizes = Sizes::without_edges(context, concepts);
            running.note(format_args!("Wrote {sizes} to {file}"));
            if running.json {
                writeln!(stdout(), "{}", sizes.json())?;
            }
        } else {
            if stdout().is_terminal() {
                progress::hide();
            }
            let format = if running.json { ConceptFormat::JsonLines } else { ConceptFormat::Text };
            timings.compute.add(|| write(format, &mut stdout()))?;
        }
        running.report(&timings);
        Ok(())
    }
}

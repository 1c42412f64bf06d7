use std::io::{IsTerminal, Write, stdout};
use std::mem::ManuallyDrop;
use std::slice;

use crate::io::{ConceptFormat, LatticeFormat};
use anyhow::Result;

use crate::cli::input::{self, Reading, Source};
use crate::cli::measuring::Measuring;
use crate::cli::options::{Running, Size};
use crate::cli::output::{self, Extents, Force, Target};
use crate::cli::progress;
use crate::cli::summary::Sizes;
use crate::cli::timings::Timings;

/// List or count the concepts, without edges, in memory independent of their number
///
/// Each line is a concept's support, a tab, and its attributes; with --json, it is
/// {"intent": [name], "support": n}. The order is the same on every run. The options under
/// Measures need the lattice, so with them it is built.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Concepts {
    #[arg(help = input::HELP)]
    input: Source,

    /// Print only the number of concepts
    #[arg(long, conflicts_with_all = ["output", "force", "extents", "measure", "sort"])]
    count: bool,

    /// Write the concepts to FILE.csv, .jsonl, .parquet, .txt, .tex or .json
    #[arg(short, long, value_name = "FILE", value_parser = output::parser(ConceptFormat::EXTENSIONS.into()))]
    output: Option<Target<ConceptFormat>>,

    #[command(flatten)]
    extents: Extents,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    measuring: Measuring,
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
  concepta concepts instruments.cxt --min-delta 2 --sort lift -o best.tex
  concepta concepts baskets.dat --top 100000 --extents -o concepts.parquet";

impl Concepts {
    pub fn run(self) -> Result<()> {
        let Self { input, count, output, extents, force, measuring, reading, size, running } = self;
        let mut timings = Timings::default();
        let inputs = slice::from_ref(&input);
        let file = output.map(|target| target.create(inputs, force, &running)).transpose()?;
        running.show_progress();

        let saved = size.applied_to(timings.read.add(|| reading.read(&input, &running))?);
        let miner = size.miner(&running).size(saved.size());
        // The system takes the memory back faster than freeing it would.
        let (lattice, rows);
        let (context, listing) = if measuring.is_given() || saved.shaped().is_some() {
            let built = timings.compute.add(|| size.lattice(saved, &size.builder(&running)))?;
            lattice = ManuallyDrop::new(built);
            let listing = timings.compute.add(|| measuring.select(&lattice, None, &running))?;
            (lattice.context(), Some(listing))
        } else {
            rows = ManuallyDrop::new(saved);
            (rows.context(), None)
        };
        let writer = extents.writer(&running);
        let write = |format, out: &mut (dyn Write + Send)| match &listing {
            Some(listing) => writer
                .diagram(listing, LatticeFormat::Concepts(format), out)
                .map(|()| listing.concepts().len() as u64),
            None => writer.concepts(&miner, context, format, out),
        };
        progress::searching(context);

        if count {
            extents.check_fixed("a count", false, &running)?;
            let concepts = match &listing {
                Some(listing) => listing.concepts().len() as u64,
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

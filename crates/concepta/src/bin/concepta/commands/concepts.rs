use std::io::{IsTerminal, Write, stdout};
use std::mem::ManuallyDrop;

use anyhow::Result;
use concepta::io::ConceptFormat;

use crate::options::{Input, Running, Size};
use crate::output::{self, Target};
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
    /// Print only the number of concepts
    #[arg(long, conflicts_with = "output")]
    count: bool,

    /// Write the concepts to FILE.txt, FILE.jsonl or, with their extents, FILE.json
    #[arg(short, long, value_name = "FILE", value_parser = output::parser(ConceptFormat::EXTENSIONS))]
    output: Option<Target<ConceptFormat>>,

    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta concepts instruments.cxt | sort -rn | head
  concepta concepts baskets.dat --min-support 10 --count
  concepta concepts baskets.dat --top 100000 -o concepts.jsonl";

impl Concepts {
    pub fn run(self) -> Result<()> {
        let Self { count, output, input, size, running } = self;
        let mut timings = Timings::default();
        let file = output.map(|target| target.create(input.path())).transpose()?;
        running.show_progress();

        // The system takes the memory back faster than freeing it would.
        let context = ManuallyDrop::new(timings.read.add(|| input.read(&running))?);
        let (miner, writer) = (size.miner(&running), running.writer());
        progress::searching(&context);

        if count {
            let concepts = timings.compute.add(|| miner.count(&context))?;
            progress::hide();
            writeln!(stdout(), "{concepts}")?;
        } else if let Some(file) = file {
            let concepts = timings
                .compute
                .add(|| file.write(|format, out| writer.concepts(&miner, &context, format, out)))?;
            progress::hide();
            let sizes = Sizes::without_edges(&context, concepts);
            running.note(format_args!("Wrote {sizes} to {file}"));
            if running.json {
                writeln!(stdout(), "{}", sizes.json())?;
            }
        } else {
            if stdout().is_terminal() {
                progress::hide();
            }
            let format = if running.json { ConceptFormat::JsonLines } else { ConceptFormat::Text };
            timings.compute.add(|| writer.concepts(&miner, &context, format, stdout()))?;
        }
        running.report(&timings);
        Ok(())
    }
}

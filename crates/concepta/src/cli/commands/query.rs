use std::io::{Write, stdout};

use anyhow::Result;

use crate::cli::asking::Asking;
use crate::cli::input::{self, Reading, Source};
use crate::cli::options::Running;
use crate::cli::progress;
use crate::cli::timings::Timings;

/// Ask who has some attributes, what comes with them, and when, without building a lattice
///
/// Of a table it gives the support, the attributes that follow, some objects, and the broader and
/// narrower concepts or, if no object has all the attributes, the nearest matches. Of events it
/// gives the support, what follows, the first and last time, the other attributes that occur, and
/// the latest matches.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Query {
    #[arg(help = input::HELP)]
    input: Source,

    #[command(flatten)]
    question: Asking,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta query instruments.cxt --has keyboard --has strings
  concepta query instruments.cxt --like harp --like piano
  concepta query baskets.concepta --has 1 --has 5 --json
  concepta query log.concepta --has status=503 --during 30d.. --show all
  concepta query river.concepta --has level=high --during 2020.. --per month";

impl Query {
    pub fn run(self) -> Result<()> {
        let mut timings = Timings::default();
        self.running.show_progress();
        let Self { input, question, reading, running } = &self;
        let input = timings.read.add(|| question.read(input, reading, running))?;
        let clock = reading.clock()?;
        let text = timings.compute.add(|| {
            question.answer(input, &clock, running, |reply| match running.json {
                true => format!("{}\n", reply.json()),
                false => reply.to_string(),
            })
        })?;
        progress::hide();
        stdout().write_all(text.as_bytes())?;
        self.running.report(&timings);
        Ok(())
    }
}

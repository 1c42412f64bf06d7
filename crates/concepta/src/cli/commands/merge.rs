use anyhow::Result;

use super::build::Building;
use crate::cli::input::{self, Source};
use crate::cli::timings::Timings;
use crate::cli::union::{United, unite};

/// Build the lattice of the union of several inputs
///
/// Attributes and objects of one name are the same, and so are the same rows of one file. All
/// rows count, even those of a saved iceberg, and only this command's size options apply. Stores
/// and snapshots unite their events, those that they share counted once.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Merge {
    #[arg(value_name = "INPUT", num_args = 2.., required = true, help = input::HELP)]
    inputs: Vec<Source>,

    #[command(flatten)]
    building: Building,
}

const EXAMPLES: &str = "\
Examples:
  concepta merge strings.cxt winds.cxt
  concepta merge may.concepta june.concepta july.dat --top 10000 -o summer.concepta";

impl Merge {
    pub fn run(self) -> Result<()> {
        let Self { inputs, building: Building { destination, reading, size, running } } = self;
        let mut timings = Timings::default();
        let publisher = destination.open(&inputs, &size, &running)?;
        running.show_progress();

        let United { name, saved, events } = unite(&inputs, &reading, &running, &mut timings)?;
        publisher.events(events).publish(&name, saved, &size.builder(&running), timings)
    }
}

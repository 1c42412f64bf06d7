use std::slice;

use anyhow::Result;

use crate::cli::input::{self, Reading, Source};
use crate::cli::options::{Running, Size};
use crate::cli::publish::Destination;
use crate::cli::summary::View;
use crate::cli::timings::Timings;
use crate::cli::{failure, progress};

/// Build the concept lattice, with its edges, and summarise, save or draw it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Build {
    #[arg(help = input::HELP)]
    input: Source,

    /// How to build it; the lattice is the same
    #[arg(long, value_name = "NAME", value_enum, default_value_t = Algorithm::Auto)]
    algorithm: Algorithm,

    /// Show the EA-lattice, in which each object has its own atom and each attribute its own coatom
    #[arg(long)]
    ea: bool,

    /// Show only the concepts that introduce an object or an attribute (the AOC-poset), without
    /// building the lattice
    #[arg(long, conflicts_with_all = ["ea", "algorithm"])]
    aoc: bool,

    #[command(flatten)]
    building: Building,
}

// The options that `build` and `merge` share. The parser would show a doc comment as help.
#[derive(clap::Args)]
pub(super) struct Building {
    #[command(flatten)]
    pub destination: Destination,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub size: Size,
    #[command(flatten)]
    pub running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta build instruments.cxt
  concepta build instruments.cxt -o instruments.concepta
  concepta build instruments.cxt -o instruments.svg
  concepta build instruments.concepta -o lattice.json
  concepta build instruments.cxt --sort stability --measure lift
  concepta build games.dat --aoc -o poset.graphml
  concepta build baskets.dat --min-support 2% --json
  concepta build river.concepta --during 2023-03..2023-06 --during 2024-03..2024-06
  zcat games.dat.gz | concepta build - --top 10000";

pub const WAYS_TO_SHRINK_POSET: &str = "
  --min-support N|P%  keeps the nodes with at least that many objects
  --top K             keeps the K best-supported nodes
  --limit N           sets how many nodes are allowed";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Algorithm {
    /// Choose by the data
    Auto,
    /// Search the whole context at once, on all threads
    Batch,
    /// Insert one object at a time, on one thread
    Addatom,
}

impl From<Algorithm> for crate::Algorithm {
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
        let Self { input, algorithm, ea, aoc, building } = self;
        let Building { destination, reading, size, running } = building;
        if ea || aoc {
            destination.refuse_measures(if ea { "--ea" } else { "--aoc" })?;
        }
        let mut timings = Timings::default();
        let publisher = destination.open(slice::from_ref(&input), &size, &running)?;
        running.show_progress();

        let (saved, events) =
            timings.read.add(|| reading.select(&input, &running)?.into_parts())?;
        let (name, scales) = (input.to_string(), saved.scales().to_owned());
        let (publisher, miner) = (publisher.events(events), size.builder(&running));
        if aoc {
            let saved = size.applied_to(saved);
            progress::searching(saved.context());
            let poset = timings.compute.add(|| miner.size(saved.size()).aoc_poset(saved.context()));
            let explained =
                |error| failure::too_large(error, "the AOC-poset", WAYS_TO_SHRINK_POSET);
            let view = View::Aoc(poset.map_err(explained)?, saved.size());
            return publisher.show(&name, &view, &scales, timings);
        }
        publisher.ea(ea).publish(&name, saved, &miner.algorithm(algorithm.into()), timings)
    }
}

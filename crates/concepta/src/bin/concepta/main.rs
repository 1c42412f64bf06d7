//! The `concepta` command.

mod answer;
mod commands;
mod drawing;
mod edit;
mod failure;
mod finding;
mod input;
mod interrupt;
mod json;
mod measuring;
mod memory;
mod model;
mod names;
mod options;
mod output;
mod overview;
mod progress;
mod publish;
mod ranges;
mod reading;
mod scaling;
mod selection;
mod serve;
mod streaming;
mod summary;
mod table;
mod tally;
mod temporal;
mod timings;
mod verdict;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Finds the natural groups in a table and orders them as an exact concept lattice.
#[derive(Parser)]
#[command(name = "concepta", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const EXAMPLES: &str = "\
Examples:
  concepta build instruments.cxt                    Summarise the lattice
  concepta query instruments.cxt --has reed         See what goes with an attribute
  concepta rules hikes.csv                          See what mostly goes with what
  concepta build may.dat --top 500 -o all.concepta  Save the best-supported concepts
  concepta add all.concepta june.dat                Add objects, and see what changed
  concepta concepts may.dat --count                 Count the concepts
  concepta stream log.csv --store log.concepta      Record a stream, and see its latest concepts

`concepta help COMMAND` describes a command's options.";

fn main() -> ExitCode {
    let cli = Cli::parse();
    interrupt::handle();
    let result = cli.command.run();
    progress::hide();
    output::discard();
    result.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}

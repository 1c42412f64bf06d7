//! The `concepta` command. The Python package runs it too, and shares its options and its reading.

mod answer;
pub mod asking;
pub mod commands;
pub mod drawing;
mod edit;
pub mod failure;
mod finding;
pub mod fitness;
mod hints;
pub mod input;
mod interrupt;
pub mod json;
pub mod measuring;
pub mod memory;
pub mod model;
pub mod names;
pub mod options;
pub mod output;
mod overview;
mod progress;
pub mod publish;
pub mod ranges;
pub mod reading;
pub mod rule_filters;
pub mod scaling;
pub mod selection;
pub mod serve;
pub mod source;
pub mod streaming;
pub mod summary;
mod table;
mod tally;
pub mod temporal;
pub mod timings;
pub mod union;
pub mod verdict;

use std::ffi::OsString;

use clap::Parser;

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

/// Runs the command with these arguments, of which the first is its name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(arguments);
    interrupt::handle();
    let kernel = crate::kernel_name().map_err(|error| failure::Usage(error.to_string()).into());
    let result = kernel.and_then(|_| cli.command.run());
    progress::hide();
    output::discard();
    result.map_or_else(|error| failure::report(&error), |()| 0)
}

//! The `concepta` command.

mod commands;
mod failure;
mod interrupt;
mod memory;
mod options;
mod output;
mod progress;
mod summary;
mod timings;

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
  concepta build baskets.dat --top 500 -o top.json  Save its best-supported part
  concepta concepts baskets.dat --count             Count the concepts

`concepta help COMMAND` describes a command's options.";

fn main() -> ExitCode {
    let cli = Cli::parse();
    interrupt::handle();
    let result = cli.command.run();
    progress::hide();
    output::discard();
    result.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}

use std::io::{Write, stdout};

use crate::io::json_string;
use anyhow::{Context as _, Result};

use crate::cli::input::{self, Reading, Source};
use crate::cli::options::{Running, Size};
use crate::cli::serve::{self, Address, Explorer};
use crate::cli::timings::Timings;
use crate::cli::{interrupt, json, progress};

/// Explore a lattice of any size in the browser, and a store while a stream writes to it
///
/// It prints the address to open, and runs until Ctrl-C. No lattice is built, and INPUT is only read.
/// --min-support and --top choose the first view, from which every other concept can be reached.
/// For events, --events and --during choose the first ranges.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    #[arg(value_name = "INPUT", help = input::HELP)]
    input: Source,

    #[command(flatten)]
    address: Address,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta serve instruments.cxt
  concepta serve baskets.dat --top 100 --port 9000
  concepta serve weather.csv --entity airport --time hour --bucket 1h
  concepta serve log.concepta --during 2024..";

impl Serve {
    pub fn run(self) -> Result<()> {
        let Self { input, address, reading, size, running } = &self;
        Explorer::check(size)?;
        let (listener, mut timings) = (address.listen()?, Timings::default());
        running.show_progress();
        let explorer = timings.read.add(|| Explorer::new(input, reading, size, running))?;
        progress::hide();
        let is_interrupted = interrupt::defer().context("cannot handle signals")?;

        let address = listener.local_addr()?;
        if let Some(risk) = serve::risk(address) {
            progress::tell(format_args!("warning: {risk}"));
        }
        let url = serve::url(address);
        match running.json {
            true => {
                writeln!(stdout(), "{}", json::Object::default().with("url", json_string(&url)))
            }
            false => writeln!(stdout(), "{url}"),
        }?;
        running.note("Open that address in a browser. Ctrl-C stops the server.");
        running.report(&timings);
        serve::run(listener, explorer, is_interrupted).context("the server failed")
    }
}

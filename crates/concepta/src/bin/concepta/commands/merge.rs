use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use concepta::{Context, Error};

use crate::input::{self, Reading, Source};
use crate::names;
use crate::options::{Running, Size};
use crate::publish::Destination;
use crate::timings::Timings;

/// Build the lattice of the union of several inputs
///
/// Attributes and objects of one name are the same, and so are the same rows of one file. All
/// rows count, even those of a saved iceberg, and only this command's size options apply.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Merge {
    #[arg(value_name = "INPUT", num_args = 2.., required = true, help = input::HELP)]
    inputs: Vec<Source>,

    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta merge strings.cxt winds.cxt
  concepta merge may.concepta june.concepta july.dat --top 10000 -o summer.concepta";

impl Merge {
    pub fn run(self) -> Result<()> {
        let Self { inputs, destination, reading, size, running } = self;
        let from_stdin = inputs.iter().filter(|input| input.path().is_none()).count();
        ensure!(from_stdin <= 1, "standard input can be only one of the inputs");
        let mut timings = Timings::default();
        let publisher = destination.open(&inputs, &running)?;
        running.show_progress();

        let (read, scales) = timings.read.add(|| reading.read_all(&inputs, None, &running))?;
        let mut union = Union::default();
        for (source, input) in inputs.iter().zip(read) {
            timings.compute.add(|| union.add(source, input.context()))?;
        }
        let miner = size.builder(&running);
        let lattice = timings.compute.add(|| size.lattice(union.context.into(), &miner))?;
        let name = match &inputs[..] {
            [first, second] => format!("{first} and {second}"),
            _ => format!("{} inputs", inputs.len()),
        };
        publisher.publish(&name, lattice, &scales, timings)
    }
}

#[derive(Default)]
struct Union<'a> {
    context: Context,
    /// Each input so far, with the ids of the objects that it was the first to bring.
    parts: Vec<(&'a Source, Range<usize>)>,
}

impl<'a> Union<'a> {
    fn add(&mut self, source: &'a Source, context: &Context) -> Result<()> {
        let start = self.context.object_count();
        self.context.merge(context).map_err(|error| match error {
            Error::AmbiguousName { name } => {
                let earlier = self.parts.iter().map(|(source, ids)| {
                    let bearers = names::bearers(&self.context, &name);
                    (source.to_string(), bearers.filter(|id| ids.contains(&id.index())).count())
                });
                let this = (source.to_string(), names::bearers(context, &name).count());
                names::unmatched(&name, earlier.chain([this]))
            }
            error => anyhow!(error),
        })?;
        self.parts.push((source, start..self.context.object_count()));
        Ok(())
    }
}

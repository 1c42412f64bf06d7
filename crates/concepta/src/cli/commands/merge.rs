use std::ops::Range;

use crate::store::Saved;
use crate::{Context, Error};
use anyhow::{Result, anyhow};

use crate::cli::input::{self, Reading, Source};
use crate::cli::names;
use crate::cli::options::{Running, Size};
use crate::cli::publish::Destination;
use crate::cli::selection::with_events_united;
use crate::cli::timings::Timings;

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
        let mut timings = Timings::default();
        let publisher = destination.open(&inputs, &size, &running)?;
        running.show_progress();

        let (read, scales) = timings.read.add(|| reading.select_all(&inputs, None, &running))?;
        read.iter().try_for_each(|input| input.check(&input.ranges, &running))?;
        let parts = timings.read.add(|| with_events_united(read, &scales))?;
        let (mut union, mut events, is_one) = (Union::default(), None, parts.len() == 1);
        for part in parts {
            let (name, (saved, history)) =
                (part.name.clone(), timings.read.add(|| part.into_parts())?);
            timings.compute.add(|| union.add(name, saved.context()))?;
            events = history.filter(|_| is_one);
        }
        let united = Saved::from(union.context).with_scales(scales);
        let name = match &inputs[..] {
            [first, second] => format!("{first} and {second}"),
            _ => format!("{} inputs", inputs.len()),
        };
        publisher.events(events).publish(&name, united, &size.builder(&running), timings)
    }
}

#[derive(Default)]
struct Union {
    context: Context,
    /// Each input so far, with the ids of the objects that it was the first to bring.
    parts: Vec<(String, Range<usize>)>,
}

impl Union {
    fn add(&mut self, source: String, context: &Context) -> Result<()> {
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

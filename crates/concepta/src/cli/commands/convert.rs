use std::io::{Write, stdout};
use std::slice;

use crate::io::ContextFormat;
use anyhow::Result;
use indicatif::HumanCount;

use crate::cli::input::{self, Reading, Source};
use crate::cli::options::Running;
use crate::cli::output::{self, Force, Target};
use crate::cli::table::counted;
use crate::cli::timings::Timings;
use crate::cli::{json, progress};

/// Write a context in another format, or a table as the context that it is scaled to
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("force", |force| force.help("Let OUTPUT replace the input")))]
pub struct Convert {
    #[arg(help = input::HELP)]
    input: Source,

    /// FILE.cxt, FILE.csv, FILE.json, or FILE.dat for FIMI
    #[arg(value_parser = output::parser(ContextFormat::EXTENSIONS.into()))]
    output: Target<ContextFormat>,

    /// Keep only the first of equal rows, and of equal columns
    #[arg(long)]
    clarify: bool,

    /// Clarify, and drop the rows and columns that are intersections of others
    #[arg(long)]
    reduce: bool,

    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta convert instruments.cxt instruments.csv
  concepta convert survey.xlsx survey.cxt
  concepta convert band.concepta core.cxt --reduce";

impl Convert {
    pub fn run(self) -> Result<()> {
        let Self { input, output, clarify, reduce, force, reading, running } = self;
        let mut timings = Timings::default();
        let (file, format) = output.create(slice::from_ref(&input), force, &running)?;
        running.show_progress();

        let saved = timings.read.add(|| reading.read(&input, &running))?;
        let whole = saved.context();
        let part = timings.compute.add(|| match reduce {
            true => Some(whole.reduced()),
            false => clarify.then(|| whole.clarified()),
        });
        let context = part.as_ref().unwrap_or(whole);
        timings
            .write
            .add(|| file.write(|out| Ok(running.writer().context(context, format, out)?)))?;
        progress::hide();

        let (objects, attributes) = (context.object_count(), context.attribute_count());
        let of = |kept, all, noun| match part {
            Some(_) => format!("{} of {}", HumanCount(kept as u64), counted(all as u64, noun)),
            None => counted(all as u64, noun),
        };
        running.note(format_args!(
            "Wrote {} and {} to {file}",
            of(objects, whole.object_count(), "object"),
            of(attributes, whole.attribute_count(), "attribute")
        ));
        format.losses(context).iter().for_each(|loss| running.note(format_args!("note: {loss}")));
        if running.json {
            let sizes =
                json::Object::default().with("objects", objects).with("attributes", attributes);
            writeln!(stdout(), "{}", sizes.with("incidences", context.incidence_count()))?;
        }
        running.report(&timings);
        Ok(())
    }
}

use std::io::{Write, stdout};
use std::slice;

use crate::Context;
use crate::io::{ContextFormat, printable};
use anyhow::{Result, anyhow};
use indicatif::HumanCount;

use crate::cli::input::{self, Reading, Source};
use crate::cli::options::Running;
use crate::cli::output::{self, Force, Target};
use crate::cli::table::{counted, list};
use crate::cli::timings::Timings;
use crate::cli::{json, progress};

/// Write a context in another format, or a table as the context that it is scaled to
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("force", |force| force.help("Let OUTPUT replace the input")))]
pub struct Convert {
    #[arg(help = input::HELP)]
    input: Source,

    /// FILE.cxt, FILE.csv, FILE.json, FILE.dat for FIMI, or FILE.tex for LaTeX
    #[arg(value_parser = output::parser(ContextFormat::EXTENSIONS.into()))]
    output: Target<ContextFormat>,

    /// Exchange the objects and the attributes
    #[arg(long)]
    transpose: bool,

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
        let Self { input, output, transpose, clarify, reduce, force, reading, running } = self;
        let mut timings = Timings::default();
        let (file, format) = output.create(slice::from_ref(&input), force, &running)?;
        running.show_progress();

        let saved = timings.read.add(|| reading.read(&input, &running))?;
        let transposed = timings.compute.add(|| transpose.then(|| transposed(saved.context())));
        let transposed = transposed.transpose()?;
        let whole = transposed.as_ref().unwrap_or(saved.context());
        let clarified = timings.compute.add(|| (clarify || reduce).then(|| whole.clarified()));
        let reduced =
            timings.compute.add(|| clarified.as_ref().filter(|_| reduce).map(Context::reduced));
        let part = reduced.as_ref().or(clarified.as_ref());
        let context = part.unwrap_or(whole);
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
        if let Some(clarified) = &clarified {
            tell_dropped(whole, clarified, "equal to earlier ones", &running);
            reduced
                .iter()
                .for_each(|it| tell_dropped(clarified, it, "that are intersections", &running));
        }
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

fn transposed(context: &Context) -> Result<Context> {
    context.transposed().map_err(|object| {
        anyhow!(
            "cannot transpose: several objects are named `{}`, and attributes cannot share a name",
            printable(&context.object_name(object))
        )
    })
}

/// Names the first few objects and attributes that a part of a context, in the same order, lacks.
fn tell_dropped(whole: &Context, part: &Context, reason: &str, running: &Running) {
    const WIDTH: usize = 60;
    let mut kept = part.objects().map(|id| (part.origin(id), part.given_name(id))).peekable();
    let is_dropped = |&id: &_| kept.next_if_eq(&(whole.origin(id), whole.given_name(id))).is_none();
    let objects: Vec<_> = whole.objects().filter(is_dropped).collect();
    if !objects.is_empty() {
        let names = list(objects.iter().map(|&id| whole.object_name(id)), WIDTH);
        running.note(format_args!("  without the objects {reason}: {names}"));
    }
    let attributes = whole.attributes().map(|id| whole.attribute_name(id));
    let attributes: Vec<_> = attributes.filter(|name| part.attribute(name).is_none()).collect();
    if !attributes.is_empty() {
        let names = list(attributes.iter(), WIDTH);
        running.note(format_args!("  without the attributes {reason}: {names}"));
    }
}

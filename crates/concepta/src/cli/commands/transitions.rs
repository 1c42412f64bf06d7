use std::io::{BufWriter, Write, stdout};

use crate::Lattice;
use crate::draw::{Figure, Format, Style};
use crate::stream::{Reach, Timeline};
use anyhow::Result;
use clap::{ArgGroup, value_parser};

use crate::cli::drawing::{self, Drawing};
use crate::cli::input::{self, Reading, Source};
use crate::cli::measuring::share;
use crate::cli::options::{Running, Size};
use crate::cli::output::{self, Force, Target};
use crate::cli::temporal::{self, Edges, Heading, Paths, Question, Report, Track};
use crate::cli::timings::Timings;
use crate::cli::{names, progress};

/// Show how entities move from concept to concept, and what follows what
///
/// A step joins an entity's two consecutive objects, and an edge counts the steps between two
/// concepts. INPUT is a table with --entity, --time and --bucket, or a store or snapshot made with
/// them. Several inputs unite their events. Under --min-support or --top, an object whose own
/// concept is dropped counts in the least supported of the kept concepts that have it.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(ArgGroup::new("question").multiple(true).args(["from", "to"])
    .conflicts_with_all(["chain", "fold", "min_tes", "min_support", "top", "limit"])))]
#[command(group(ArgGroup::new("chain").args(["paths", "track"])
    .conflicts_with_all(["within", "min_tes"])))]
#[command(mut_arg("force", |force| force.conflicts_with_all(["question", "chain"])))]
pub struct Transitions {
    #[arg(value_name = "INPUT", required = true, help = input::HELP)]
    inputs: Vec<Source>,

    /// Keep the edges that have at least this share of all steps: 0.01 or 1%
    #[arg(long, value_name = "X|P%", allow_hyphen_values = true, value_parser = share)]
    min_tes: Option<f64>,

    /// Ask what follows the objects that have this attribute; repeatable
    #[arg(long, value_name = "ATTRIBUTE")]
    from: Vec<String>,

    /// Ask what precedes those that have this one or, with --from, how the two are linked;
    /// repeatable
    #[arg(long, value_name = "ATTRIBUTE")]
    to: Vec<String>,

    /// In place of steps, count all pairs of one entity's objects up to N buckets apart
    #[arg(long, value_name = "N|all")]
    within: Option<Reach>,

    /// List the most frequent paths of N steps
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=temporal::MOST_STEPS))]
    paths: Option<u16>,

    /// List one entity's concepts in order of time
    #[arg(long, value_name = "ENTITY")]
    track: Option<String>,

    /// In --paths and --track, take a stay in one concept as one stop
    #[arg(long, requires = "chain", conflicts_with_all = ["within", "min_tes", "output"])]
    fold: bool,

    /// List N rows, or draw N changes [default: 10; all of a track, and all with --json; 12 drawn]
    #[arg(long, value_name = "N")]
    show: Option<usize>,

    /// In place of the tables, draw the strongest edges as arrows over the lattice: .svg, .pdf,
    /// .png, .html, .tex, .tikz or .dot
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["question", "chain"])]
    #[arg(value_parser = output::parser(Format::EXTENSIONS.to_vec()))]
    output: Option<Target<Format>>,

    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta transitions weather.csv --entity airport --time hour --bucket 1h
  concepta transitions weather.concepta --during 2013-06..2013-09 --min-tes 1% --json
  concepta transitions weather.concepta --from 'visib<1' --within 6
  concepta transitions weather.concepta --from 'humid>=90' --to 'visib<1' --within 3
  concepta transitions weather.concepta -o weather.svg
  concepta transitions weather.concepta --paths 2 --fold
  concepta transitions may.concepta june.concepta --track JFK --fold";

impl Transitions {
    pub fn run(self) -> Result<()> {
        let (mut timings, running) = (Timings::default(), &self.running);
        let style = self.style()?;
        let create = |target: Target<_>| target.create(&self.inputs, self.force, running);
        let picture = self.output.clone().map(create).transpose()?;
        running.show_progress();
        let (timeline, saved_size) = timings.read.add(|| self.read())?;
        let (timeline, heading, held) = timings.compute.add(|| self.held(timeline, saved_size))?;
        if let Some((file, format)) = &picture {
            let figure = timings.compute.add(|| self.figure(&timeline, held.as_ref(), &style))?;
            let advice = "--show N and --draw N  set the most changes and concepts";
            timings.write.add(|| drawing::write(&figure, (file, *format), advice, running))?;
        }
        if picture.is_none() || running.json {
            let report = timings.compute.add(|| self.report(&timeline))?;
            progress::hide();
            timings.write.add(|| {
                let mut out = BufWriter::with_capacity(1 << 16, stdout().lock());
                match running.json {
                    true => report.json(heading.json(), self.show, &mut out)?,
                    false => write!(out, "{heading}{}", report.text(self.show))?,
                }
                out.flush()
            })?;
        }
        running.report(&timings);
        Ok(())
    }

    fn style(&self) -> Result<Style> {
        self.drawing.check(self.output.is_some())?;
        let style = self.drawing.style(self.size.criterion().and_then(|size| size.top));
        temporal::style(style, self.show.filter(|_| self.output.is_some()))
    }

    fn figure(&self, timeline: &Timeline, held: Option<&Lattice>, style: &Style) -> Result<Figure> {
        let edges = timeline.transitions(self.within.unwrap_or_default());
        Ok(Figure::transitions(
            timeline,
            &edges.at_least(self.min_tes.unwrap_or(0.0)),
            held,
            style,
        )?)
    }

    /// The timeline of the inputs, and the criterion of one that was saved with any.
    fn read(&self) -> Result<(Timeline, crate::Size)> {
        let (inputs, scales) = self.reading.select_all(&self.inputs, None, &self.running)?;
        temporal::timeline(inputs, &scales, &self.running)
    }

    fn is_question(&self) -> bool {
        !(self.from.is_empty() && self.to.is_empty())
    }

    /// The timeline among the concepts that the size options keep. Without any, no lattice is built.
    fn held(
        &self,
        timeline: Timeline,
        saved: crate::Size,
    ) -> Result<(Timeline, Heading, Option<Lattice>)> {
        let names: Vec<_> = self.inputs.iter().map(Source::to_string).collect();
        let mut heading = Heading::new(names.join(" and "), &timeline);
        let size = self.size.criterion().unwrap_or(saved);
        if size.is_whole() && !self.size.has_limit() || self.is_question() {
            return Ok((timeline, heading, None));
        }
        let context = timeline.context();
        progress::searching(&context);
        let lattice = self.size.builder(&self.running).size(size).lattice(context)?;
        let (timeline, moved) = temporal::held_in(timeline, &lattice)?;
        heading.iceberg = (!size.is_whole()).then(|| (lattice.len() as u64, moved));
        Ok((timeline, heading, Some(lattice)))
    }

    fn report<'a>(&'a self, timeline: &'a Timeline) -> Result<Box<dyn Report + 'a>> {
        let reach = self.within.unwrap_or_default();
        Ok(if let Some(entity) = &self.track {
            let unknown = || names::unknown_entity(entity, timeline.entities());
            Box::new(Track::new(timeline, entity, self.fold).ok_or_else(unknown)?)
        } else if let Some(steps) = self.paths {
            Box::new(Paths::new(timeline, steps.into(), self.fold))
        } else if self.is_question() {
            let [from, to] =
                [&self.from, &self.to].map(|names| names::attributes(timeline.vocabulary(), names));
            Box::new(Question::new(timeline, from?, to?, reach))
        } else {
            Box::new(Edges::new(timeline, reach, self.min_tes))
        })
    }
}

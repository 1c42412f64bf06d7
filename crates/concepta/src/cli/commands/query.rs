use std::io::{Write, stdout};

use crate::stream::HistoryError;
use crate::{AttributeId, Context};
use anyhow::{Context as _, Result};

use crate::cli::answer::Answer;
use crate::cli::finding::{Per, Report};
use crate::cli::input::{self, Reading, Source};
use crate::cli::names::{self, object_help};
use crate::cli::options::Running;
use crate::cli::progress;
use crate::cli::selection::Selection;
use crate::cli::timings::Timings;

/// Ask who has some attributes, what comes with them, and when, without building a lattice
///
/// Of a table it gives the support, the attributes that follow, some objects, and the broader and
/// narrower concepts or, if no object has all the attributes, the nearest matches. Of events it
/// gives the support, what follows, the first and last time, and the other attributes that occur.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Query {
    #[arg(help = input::HELP)]
    input: Source,

    /// An attribute that the objects have; repeatable
    #[arg(long, value_name = "ATTRIBUTE")]
    has: Vec<String>,

    #[arg(long, value_name = "NAME", help = object_help("Ask for what these objects share"))]
    like: Vec<String>,

    /// Count in each day, week, month or year, or in periods of a length such as 6h
    #[arg(long, value_name = "PERIOD")]
    per: Option<Per>,

    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta query instruments.cxt --has keyboard --has strings
  concepta query instruments.cxt --like harp --like piano
  concepta query baskets.concepta --has 1 --has 5 --json
  concepta query river.concepta --has level=high --during 2020.. --per month";

impl Query {
    pub fn run(self) -> Result<()> {
        let mut timings = Timings::default();
        self.running.show_progress();
        let input = timings.read.add(|| self.reading.select(&self.input, &self.running))?;
        let text = timings.compute.add(|| self.answer(input))?;
        progress::hide();
        stdout().write_all(text.as_bytes())?;
        self.running.report(&timings);
        Ok(())
    }

    fn answer(&self, input: Selection) -> Result<String> {
        let mut asked = names::attributes(input.content.vocabulary(), &self.has)?;
        let Some(history) = input.content.history() else { return self.answer_of_table(input) };
        if !self.like.is_empty() {
            let context = input.context_of(&input.ranges)?;
            let shared = self.shared(&context)?.into_iter().map(|id| context.attribute_name(id));
            asked.extend(shared.filter_map(|name| history.vocabulary().attribute(name)));
        }
        let clock = self.reading.clock()?;
        let report = Report::new(history, &input.ranges, asked, self.per.zip(Some(clock.zone())));
        let report = report.with_context(|| input.name.clone())?;
        Ok(if self.running.json { format!("{}\n", report.json()) } else { report.to_string() })
    }

    fn answer_of_table(&self, input: Selection) -> Result<String> {
        if self.per.is_some() {
            return Err(HistoryError::NoTimes).context(input.name);
        }
        let mut context = input.into_saved()?.into_context();
        // An attribute of the table may be absent from the ranges.
        let mut asked: Vec<_> = self.has.iter().map(|name| context.add_attribute(name)).collect();
        if !self.like.is_empty() {
            asked.extend(self.shared(&context)?);
        }
        let answer = Answer::new(&context, asked);
        Ok(if self.running.json { format!("{}\n", answer.json()) } else { answer.to_string() })
    }

    fn shared(&self, context: &Context) -> Result<Vec<AttributeId>> {
        Ok(context.common_attributes(names::objects(context, &self.like)?))
    }
}

use std::io::{Write, stdout};

use anyhow::Result;

use crate::answer::Answer;
use crate::input::{self, Reading, Source};
use crate::names::{self, object_help};
use crate::options::Running;
use crate::timings::Timings;
use crate::{progress, reading};

/// Show the concept of some attributes or objects, and its neighbours, without building a lattice
///
/// It gives the support, the attributes that follow, some objects, and the broader and narrower
/// concepts. If no object has all the attributes, it gives the nearest matches.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg(reading::KEY, |key| key.long("object-column")))]
pub struct Query {
    #[arg(help = input::HELP)]
    input: Source,

    /// An attribute that the objects have; repeatable
    #[arg(long, value_name = "ATTRIBUTE")]
    has: Vec<String>,

    #[arg(long, value_name = "NAME", help = object_help("Ask for what these objects share"))]
    object: Vec<String>,

    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta query instruments.cxt --has keyboard --has strings
  concepta query instruments.cxt --object harp --object piano
  concepta query baskets.concepta --has 1 --has 5 --json";

impl Query {
    pub fn run(self) -> Result<()> {
        let Self { input, has, object, reading, running } = self;
        let mut timings = Timings::default();
        running.show_progress();
        let saved = timings.read.add(|| reading.read(&input, &running))?;
        let context = saved.context();

        let mut asked = names::attributes(context, &has)?;
        if !object.is_empty() {
            asked.extend(context.common_attributes(names::objects(context, &object)?));
        }
        let answer = timings.compute.add(|| Answer::new(context, asked));
        let text = timings.write.add(|| match running.json {
            true => format!("{}\n", answer.json()),
            false => answer.to_string(),
        });
        progress::hide();
        stdout().write_all(text.as_bytes())?;
        running.report(&timings);
        Ok(())
    }
}

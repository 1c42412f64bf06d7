use std::io::{Write, stdout};
use std::mem::ManuallyDrop;
use std::slice;

use crate::io::RuleFormat;
use crate::{Basis, Error};
use anyhow::Result;
use indicatif::HumanCount;

use crate::cli::input::{self, Reading, Source};
use crate::cli::options::{Running, Size};
use crate::cli::output::{self, Force, Target};
use crate::cli::table::counted;
use crate::cli::timings::Timings;
use crate::cli::verdict::{Closure, Verdict};
use crate::cli::{failure, json, names, progress};

/// List the rules without exceptions (the canonical basis), or test one
///
/// The canonical basis is the fewest implications from which all that hold follow. It includes
/// those whose premise no object has; --min-support 1 leaves them out.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Implications {
    #[arg(help = input::HELP)]
    input: Source,

    /// Keep the implications with at most N attributes in the premise; no others are searched
    #[arg(long, value_name = "N")]
    max_premise: Option<usize>,

    /// Print all that follows from these attributes under the basis; repeatable
    #[arg(long, value_name = "ATTRIBUTE", conflicts_with_all = ["output", "force"])]
    closure: Vec<String>,

    /// An attribute in the premise of the implication that --then tests; repeatable
    #[arg(long = "if", value_name = "ATTRIBUTE", requires = "then")]
    #[arg(conflicts_with_all = NOT_IN_A_TEST)]
    premise: Vec<String>,

    /// Test whether this attribute follows, and give the counterexamples; repeatable
    #[arg(long, value_name = "ATTRIBUTE")]
    #[arg(conflicts_with_all = NOT_IN_A_TEST)]
    then: Vec<String>,

    /// Write the implications to FILE.csv, .json, .jsonl, .parquet, .tex or .txt
    #[arg(short, long, value_name = "FILE", value_parser = output::parser(RuleFormat::EXTENSIONS.into()))]
    output: Option<Target<RuleFormat>>,

    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

/// The parser waives a requirement that is in conflict, so `--if` must refuse all that `--then` does.
const NOT_IN_A_TEST: [&str; 7] =
    ["output", "force", "closure", "max_premise", "min_support", "top", "limit"];

const EXAMPLES: &str = "\
Examples:
  concepta implications instruments.cxt
  concepta implications baskets.dat --min-support 2 --max-premise 3 -o basis.csv
  concepta implications instruments.cxt --closure bowed
  concepta implications instruments.cxt --if strings --then plucked";

const WAYS_TO_SHRINK: &str = "
  --min-support N|P%  keeps the implications that at least that many objects support
  --max-premise N     keeps those with at most N attributes in the premise
  --top K             keeps those among the K best-supported concepts
  --limit N           sets how many concepts the search may pass
  --if A --then B     tests one implication, on an input of any size";

pub fn explained(error: Error) -> anyhow::Error {
    failure::too_large(error, "the search for the basis", WAYS_TO_SHRINK)
}

impl Implications {
    pub fn run(self) -> Result<()> {
        let Self { ref input, ref closure, ref premise, ref then, output, force, .. } = self;
        let (reading, size, running) = (&self.reading, &self.size, &self.running);
        let mut timings = Timings::default();
        let inputs = slice::from_ref(input);
        let file = output.map(|it| it.create(inputs, force, running)).transpose()?;
        running.show_progress();

        let saved = size.applied_to(timings.read.add(|| reading.read(input, running))?);
        // The system takes the memory back faster than freeing it would.
        let saved = ManuallyDrop::new(saved);
        let (context, miner) = (saved.context(), size.builder(running).size(saved.size()));
        let longest = self.max_premise.unwrap_or(usize::MAX);
        progress::searching(context);

        let text = if !then.is_empty() {
            let [premise, then] = [premise, then].map(|names| names::attributes(context, names));
            let (premise, then) = (premise?, then?);
            let verdict = timings.compute.add(|| Verdict::new(context, premise, then));
            if running.json { format!("{}\n", verdict.json()) } else { verdict.to_string() }
        } else if !closure.is_empty() {
            let asked = names::attributes(context, closure)?;
            let closed = timings.compute.add(|| miner.close_up_to(context, longest, &asked));
            let closure = Closure::new(context, asked, closed.map_err(explained)?);
            if running.json { format!("{}\n", closure.json()) } else { closure.to_string() }
        } else {
            let basis = timings.compute.add(|| miner.basis_up_to(context, longest));
            let (basis, writer) = (basis.map_err(explained)?, running.writer());
            let write = |format, out: &mut (dyn Write + Send)| {
                Ok(writer.implications(context, &basis, format, out)?)
            };
            timings.write.add(|| output::deliver_rules(&file, running, write))?;
            let described = described(&basis, self.max_premise);
            match &file {
                Some((file, _)) => running.note(format_args!("Wrote to {file}: {described}")),
                None if running.json => {}
                None => running.note(described),
            }
            let counts = json::Object::default().with("written", basis.len());
            let counts = counts.with("supported", basis.supported());
            if file.is_some() && running.json { format!("{counts}\n") } else { String::new() }
        };
        progress::hide();
        stdout().write_all(text.as_bytes())?;
        running.report(&timings);
        Ok(())
    }
}

fn described(basis: &Basis, max_premise: Option<usize>) -> String {
    let mut text = counted(basis.len() as u64, "implication");
    if basis.min_support() > 0 {
        text += &format!(" of support at least {}", HumanCount(basis.min_support().into()));
    }
    if let Some(most) = max_premise {
        text += &format!(" with at most {} in the premise", counted(most as u64, "attribute"));
    }
    match HumanCount((basis.len() - basis.supported()) as u64) {
        HumanCount(0) => text,
        rest => format!("{text}; --min-support 1 leaves out the {rest} that no object supports"),
    }
}

use std::io::{Write, stdout};
use std::mem::ManuallyDrop;
use std::slice;

use crate::io::{RuleFormat, Writer};
use crate::{Error, Glimpse, Lattice, RankedRules, RuleOrder};
use anyhow::Result;
use indicatif::HumanCount;

use crate::cli::input::{self, Reading, Source};
use crate::cli::measuring::Count;
use crate::cli::options::{Running, Size};
use crate::cli::output::{self, Force, Target};
use crate::cli::overview::{self, Overview};
use crate::cli::rule_filters::{RuleFilters, doubt_top};
use crate::cli::table::counted;
use crate::cli::timings::Timings;
use crate::cli::{failure, json, progress};

/// Show what mostly goes with what: association rules, with support, confidence and lift
///
/// There is one rule for each edge of the lattice (the Luxenburger basis). Each has exceptions;
/// --exact adds the rules that have none. Without --exact, --sort, --show, --json or -o, it shows a
/// few highlights of both kinds.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Rules {
    #[arg(help = input::HELP)]
    input: Source,

    #[command(flatten)]
    filters: RuleFilters,

    /// Shorten each premise to a minimal generator: fewer attributes that the same objects have
    #[arg(long)]
    generators: bool,

    /// List the rules with the highest values first [default: leverage]
    #[arg(long, value_name = "FIGURE", value_enum)]
    sort: Option<Figure>,

    /// List only the first N rules [default: 20 on the screen, all with --json or -o]
    #[arg(long, value_name = "N|all")]
    show: Option<Count>,

    /// Write the rules to FILE.csv, .json, .jsonl, .parquet, .tex or .txt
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

const EXAMPLES: &str = "\
Examples:
  concepta rules titanic.csv
  concepta rules titanic.csv --conclusion survived=yes
  concepta rules titanic.csv --conclusion survived --exact --sort confidence
  concepta rules baskets.dat --min-support 1% --min-confidence 80% --sort lift
  concepta rules titanic.csv --generators -o rules.csv";

pub const HIGHLIGHTS: usize = overview::RULES;
/// The exact rules that are shown beside a list without them.
pub const GLIMPSED: usize = 3;
const LISTED: usize = 20;

const WAYS_TO_SHRINK: &str = "
  --min-support N|P%  keeps the rules that at least that many objects support
  --top K             keeps the rules among the K best-supported concepts
  --limit N           sets how many concepts are allowed";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Figure {
    /// How many more objects have both sides than chance would give
    Leverage,
    /// The share of the objects with the premise that have the conclusion
    Confidence,
    /// How many times as frequent the premise makes the conclusion
    Lift,
    /// The number of objects that have both sides
    Support,
}

impl From<Figure> for RuleOrder {
    fn from(figure: Figure) -> Self {
        match figure {
            Figure::Leverage => Self::Leverage,
            Figure::Confidence => Self::Confidence,
            Figure::Lift => Self::Lift,
            Figure::Support => Self::Support,
        }
    }
}

pub fn explained(error: Error) -> anyhow::Error {
    failure::too_large(error, "the search for rules", WAYS_TO_SHRINK)
}

/// Counts the exact rules that a list leaves out, if any, with the way to get them.
pub fn exact_advice(&Glimpse { found, is_all, .. }: &Glimpse) -> Option<String> {
    let count = match (found, is_all) {
        (0, true) => return None,
        (0, false) => "Other rules may always hold".into(),
        (1, true) => "1 more rule always holds".into(),
        (_, true) => format!("{} more rules always hold", HumanCount(found as u64)),
        (_, false) => format!("More rules always hold, at least {}", HumanCount(found as u64)),
    };
    Some(format!("{count}. --exact adds those, and --min-confidence 1 gives only those."))
}

/// That advice and the rules, to go under a table whose titles serve for them too.
fn always(lattice: &Lattice, glimpse: &Glimpse, writer: &Writer) -> Result<Option<String>> {
    let mut table = Vec::new();
    writer.rules(lattice, &glimpse.rules, RuleFormat::Text, &mut table)?;
    let table = String::from_utf8(table)?;
    let with_rules = |advice| table.lines().skip(1).fold(advice, |text, line| text + "\n" + line);
    Ok(exact_advice(glimpse).map(with_rules))
}

impl Rules {
    pub fn run(self) -> Result<()> {
        let Self { ref input, sort, show, output, force, .. } = self;
        let (reading, size, running) = (&self.reading, &self.size, &self.running);
        let mut timings = Timings::default();
        let inputs = slice::from_ref(input);
        let file = output.map(|it| it.create(inputs, force, running)).transpose()?;
        running.show_progress();

        let saved = timings.read.add(|| reading.read(input, running));
        let saved = self.filters.checked(reading, saved, running)?;
        let wanted = self.filters.wanted(&saved, running)?;
        let miner = size.builder(running);
        let lattice = timings.compute.add(|| size.lattice(saved, &miner)).map_err(explained)?;
        // The system takes the memory back faster than freeing it would.
        let lattice = &*ManuallyDrop::new(lattice);
        if show.is_none() && size.criterion().is_some() {
            doubt_top(lattice, running);
        }

        let is_screen = file.is_none() && !running.json;
        let is_overview = is_screen && sort.is_none() && show.is_none() && !wanted.has_exact();
        let count = show.map_or(if is_screen { LISTED } else { usize::MAX }, |Count(count)| count);
        let order = sort.map(RuleOrder::from).unwrap_or_default();
        let pool = running.pool()?;
        let writer = running.writer().generators(self.generators || is_overview);
        let glimpse = || pool.install(|| lattice.glimpse_exact(&wanted, GLIMPSED));
        let exact = match is_screen && !wanted.has_exact() {
            true => always(lattice, &timings.compute.add(glimpse), &writer)?,
            false => None,
        };
        // The exact rules take their lines from the highlights, so that all fits on a screen.
        let room = HIGHLIGHTS - exact.as_ref().map_or(0, |text| text.lines().count());
        let rank = || match is_overview {
            true => miner.highlights(lattice, &wanted, room),
            false => miner.ranked_rules(lattice, &wanted, order, count),
        };
        let ranked = timings.compute.add(|| pool.install(rank)).map_err(explained)?;

        if is_overview {
            let is_filtered = wanted != crate::Rules::default();
            let overview = Overview { lattice, ranked, is_filtered };
            let text = timings.write.add(|| overview.text(&input.to_string(), &writer))?;
            progress::hide();
            stdout().write_all(&text)?;
            if let Some(exact) = exact {
                writeln!(stdout(), "{exact}")?;
            }
        } else {
            let RankedRules { rules, passed } = &ranked;
            let write = |format, out: &mut (dyn Write + Send)| {
                Ok(writer.rules(lattice, rules, format, out)?)
            };
            timings.write.add(|| output::deliver_rules(&file, running, write))?;
            let rest = HumanCount((passed - rules.len()) as u64);
            if let Some((file, _)) = &file {
                running
                    .note(format_args!("Wrote {} to {file}", counted(rules.len() as u64, "rule")));
                if running.json {
                    let counts = json::Object::default().with("written", rules.len());
                    writeln!(stdout(), "{}", counts.with("passed", passed))?;
                }
            } else if is_screen && rest.0 > 0 {
                writeln!(
                    stdout(),
                    "\n{rest} more: --show all lists them; -o FILE.csv saves them."
                )?;
            }
            if let Some(exact) = exact {
                running.note(exact);
            }
        }
        running.report(&timings);
        Ok(())
    }
}

use std::io::{Write, stdout};

use crate::Context;
use crate::stream::{Comparison, Shift, Trend};
use anyhow::Result;
use console::measure_text_width;
use indicatif::HumanCount;

use crate::cli::failure::Usage;
use crate::cli::input::{self, Purpose, Reading, Source};
use crate::cli::options::{Running, Size};
use crate::cli::ranges::RangeOptions;
use crate::cli::table::{self, counted};
use crate::cli::timings::Timings;
use crate::cli::{json, progress};

const SHOWN: usize = 6;
pub const TRENDS: [(Trend, &str); 4] = [
    (Trend::Appeared, "Appeared"),
    (Trend::Vanished, "Vanished"),
    (Trend::Grew, "Grew"),
    (Trend::Shrank, "Shrank"),
];

/// Show the concepts that appeared, vanished, grew and shrank between two ranges, or two inputs
///
/// Give --during or --events twice: before, then after. A range that is given once holds for both.
/// Growth is in the share of the objects. Changes that are large and rest on many objects come
/// first. The size options apply to the objects of both sides together.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    #[arg(value_name = "INPUT", num_args = 1..=2, required = true, help = input::HELP)]
    inputs: Vec<Source>,

    /// List N concepts of each sort [default: 6, or all with --json]
    #[arg(long, value_name = "N")]
    show: Option<usize>,

    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta compare river.concepta --during 2023..2024 --during 2024..2025
  concepta compare baskets.dat --events ..5000 --events 5000.. --min-support 20
  concepta compare may.csv june.csv --json";

impl Compare {
    pub fn run(self) -> Result<()> {
        let Self { inputs, reading, size, running, .. } = &self;
        let mut timings = Timings::default();
        running.show_progress();
        let ([before, after], names) = timings.read.add(|| read_sides(inputs, reading, running))?;
        progress::searching(&after);
        let miner = size.builder(running).size(size.criterion().unwrap_or_default());
        let comparison = timings.compute.add(|| Comparison::new(&before, &after, &miner))?;
        let text = timings.write.add(|| match running.json {
            true => format!("{}\n", self.json(&comparison)),
            false => self.text(&comparison, &names),
        });
        progress::hide();
        stdout().write_all(text.as_bytes())?;
        running.report(&timings);
        Ok(())
    }

    fn json(&self, comparison: &Comparison) -> json::Object {
        let shift = |Shift { intent, supports: [before, after], score, .. }: &Shift| {
            let names = json::attributes(&comparison.attributes, intent);
            let shift = json::Object::default().with("intent", names).with("before", before);
            shift.with("after", after).with("score", format_args!("{score:.3}"))
        };
        let start = json::Object::default().with("objects", json::array(comparison.objects));
        TRENDS.into_iter().fold(start.with("steady", comparison.steady), |all, (trend, title)| {
            let shown = comparison.with(trend).take(self.show.unwrap_or(usize::MAX));
            all.with(&title.to_lowercase(), json::array(shown.map(shift)))
        })
    }

    fn text(&self, comparison: &Comparison, names: &[String; 2]) -> String {
        let mut text = String::new();
        for ((title, name), objects) in
            ["Before:", "After:"].iter().zip(names).zip(comparison.objects)
        {
            text +=
                &format!("{title:8}{} in {}\n", counted(objects.into(), "object"), name.trim_end());
        }
        let mut rows = Vec::new();
        for (trend, title) in TRENDS {
            let title =
                format!("{title}: {}", counted(comparison.with(trend).count() as u64, "concept"));
            let shown = comparison.leading(trend).take(self.show.unwrap_or(SHOWN));
            let shown: Vec<_> = shown.map(|shift| cells(comparison, shift)).collect();
            let heads = if shown.is_empty() { [""; 4] } else { ["Before", "", "After", ""] };
            let [before, _, after, _] = heads.map(String::from);
            rows.push(Default::default());
            rows.push([before, String::new(), after, String::new(), title]);
            rows.extend(shown);
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|column| {
            rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or_default()
        });
        for [before, was, after, is, intent] in rows {
            text += format!("{before:>a$} {was:>b$}  {after:>c$} {is:>d$}  {intent}").trim_end();
            text.push('\n');
        }
        text
    }
}

/// The contexts before and after, and what each is of.
pub fn read_sides(
    inputs: &[Source],
    reading: &Reading,
    running: &Running,
) -> Result<([Context; 2], [String; 2])> {
    let (clock, sides) = (reading.clock()?, sides(&reading.ranges, inputs.len())?);
    let ranges = [sides[0].resolve(&clock)?, sides[1].resolve(&clock)?];
    let (read, _) = reading.select_for(Purpose::Sides, inputs, None, running)?;
    let input = |side: usize| &read[side.min(read.len() - 1)];
    let [before, after] = [0, 1].map(|side| {
        input(side).check(&ranges[side], running)?;
        input(side).context_of(&ranges[side])
    });
    Ok(([before?, after?], [0, 1].map(|side| format!("{} {}", input(side).name, sides[side]))))
}

fn sides(ranges: &RangeOptions, inputs: usize) -> Result<[RangeOptions; 2], Usage> {
    fn of_side<T: Clone>(ranges: &[T], side: usize) -> Vec<T> {
        ranges.get(side).or(ranges.first()).cloned().into_iter().collect()
    }
    let RangeOptions { events, during } = ranges;
    if events.len().max(during.len()).max(inputs) != 2 {
        let expected = "two things to compare: --during twice, --events twice, or two inputs";
        return Err(Usage(format!("expected {expected}")));
    }
    Ok([0, 1]
        .map(|side| RangeOptions { events: of_side(events, side), during: of_side(during, side) }))
}

fn cells(comparison: &Comparison, shift: &Shift) -> [String; 5] {
    let [before, after] = shift.supports.map(|support| HumanCount(support.into()).to_string());
    let [was, is] = [0, 1].map(|side| match shift.supports[side] {
        0 => String::new(),
        support => {
            format!("{:.1}%", 100.0 * f64::from(support) / f64::from(comparison.objects[side]))
        }
    });
    // By name, so that the attributes of one column stand in one place on every line.
    let mut intent = shift.intent.clone();
    intent.sort_by_key(|&attribute| comparison.attributes.attribute_name(attribute));
    [before, was, after, is, table::in_full(&comparison.attributes, &intent, "(anything)")]
}

use std::io::{BufWriter, Write, stdout};
use std::path::{Path, PathBuf};

use crate::io::{json_string, printable, printable_path};
use crate::stream::{History, HistoryError, Ranges, Span, rfc_3339};
use anyhow::{Context as _, Result};
use indicatif::HumanCount;

use crate::cli::failure::Usage;
use crate::cli::input::Source;
use crate::cli::json;
use crate::cli::model::Zone;
use crate::cli::options::Running;
use crate::cli::ranges::{RangeOptions, described};
use crate::cli::table::counted;
use crate::cli::timings::Timings;

/// List the snapshots of a stream's store or the events that it could not read, or back it up
///
/// With a range, it lists the snapshots that reach into it.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Snapshots {
    /// A stream's store, or a saved snapshot
    #[arg(value_name = "FILE.concepta")]
    input: Source,

    /// List the bad events: where each was, why it is bad, and its text
    #[arg(long, conflicts_with_all = ["events", "during", "timezone"])]
    bad: bool,

    /// Back the store up to a new file, even while it is written, and list that. A stream can go
    /// on with the copy
    #[arg(long, value_name = "NEW.concepta")]
    #[arg(conflicts_with_all = ["bad", "events", "during", "timezone"])]
    copy: Option<PathBuf>,

    #[command(flatten)]
    ranges: RangeOptions,
    #[command(flatten)]
    zone: Zone,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta snapshots river.concepta
  concepta snapshots river.concepta --during 2024-03..2024-04 --json
  concepta snapshots river.concepta --bad
  concepta snapshots river.concepta --copy backup.concepta";

impl Snapshots {
    pub fn run(mut self) -> Result<()> {
        let (mut timings, ranges) =
            (Timings::default(), self.ranges.in_zone(&self.zone, &self.running)?);
        if let Some(copy) = self.copy.take() {
            timings.write.add(|| self.copy_to(&copy))?;
            self.input = copy.into_os_string().into();
        }
        let history = timings.read.add(|| self.input.history())?;
        let out = &mut BufWriter::new(stdout().lock());
        let listed = timings.write.add(|| match (self.bad, self.running.json) {
            (true, _) => self.list_bad(&history, out),
            (false, true) => list_as_json(&history, &ranges, out),
            (false, false) => self.list(&history, &ranges, out),
        });
        listed.map_err(|error| match error.is::<HistoryError>() {
            true => error.context(self.input.to_string()),
            false => error,
        })?;
        out.flush()?;
        self.running.report(&timings);
        Ok(())
    }

    fn copy_to(&self, copy: &Path) -> Result<()> {
        let files = self.input.path().filter(|_| copy != Path::new("-"));
        let store = files.ok_or_else(|| Usage("--copy is from a file to a file".into()))?;
        let words = || format!("cannot copy {} to {}", self.input, printable_path(copy));
        crate::store::copy(store, copy).with_context(words)
    }

    fn list(&self, history: &History, ranges: &Ranges, out: &mut impl Write) -> Result<()> {
        let (settings, whole) = (history.settings(), history.span());
        history.may_have(ranges)?;
        writeln!(out, "{}: {}", self.input, described(whole, settings.has_times))?;
        let columns = Some(&settings.columns).filter(|columns| !columns.is_empty());
        let columns = columns.map(|it| format!(" ({})", printable(it))).unwrap_or_default();
        let attributes = counted(history.vocabulary().attribute_count() as u64, "attribute");
        writeln!(out, "{attributes}, in {}{columns}", settings.model)?;

        let count_width = HumanCount(whole.events).to_string().len().max("Events".len());
        let range_width = (2 * whole.end.to_string().len() + 2).max("Positions".len());
        let mut line = |[count, range, earliest, newest]: [&str; 4]| {
            let times =
                if settings.has_times { format!("{earliest:20}  {newest}") } else { String::new() };
            writeln!(
                out,
                "{}",
                format!("{count:>count_width$}  {range:range_width$}  {times}").trim_end()
            )
        };
        let mut snapshots = 0;
        history.snapshots(ranges, |Span { events, start, end, earliest, newest }| {
            if snapshots == 0 {
                line([""; 4])?;
                line(["Events", "Positions", "Earliest", "Newest"])?;
            }
            snapshots += 1;
            let (count, range) = (HumanCount(events).to_string(), format!("{start}..{end}"));
            anyhow::Ok(line([&count, &range, &rfc_3339(earliest), &rfc_3339(newest)])?)
        })?;

        let hint = if history.bad_count() > 0 { ", which --bad lists" } else { "" };
        let (snapshots, bad) =
            (counted(snapshots, "snapshot"), counted(history.bad_count(), "bad event"));
        writeln!(out, "\n{snapshots}; {bad}{hint}")?;
        for span in history.pruned(ranges) {
            writeln!(out, "Pruned: {}", described(span, settings.has_times))?;
        }
        Ok(())
    }

    fn list_bad(&self, history: &History, out: &mut impl Write) -> Result<()> {
        for event in history.bad_events() {
            let event = event.with_context(|| self.input.to_string())?;
            let text = String::from_utf8_lossy(&event.text);
            if self.running.json {
                let line = json::Object::default()
                    .with("place", json_string(&event.place))
                    .with("cause", json_string(&event.cause))
                    .with("text", json_string(&text));
                writeln!(out, "{}", line.with("before", event.before))?;
            } else {
                let [place, cause, text] =
                    [&event.place, &event.cause, text.trim_end()].map(printable);
                writeln!(out, "{place}: {cause}\n  {text}")?;
            }
        }
        if history.bad_count() == 0 {
            self.running.note(format_args!("{} has no bad events", self.input));
        }
        Ok(())
    }
}

/// There can be a snapshot for every event, so they are written as they are found.
fn list_as_json(history: &History, ranges: &Ranges, out: &mut impl Write) -> Result<()> {
    history.may_have(ranges)?;
    let span = |span| json::span(span, history.settings().has_times);
    let start = span(history.span())
        .with("bad", history.bad_count())
        .with("pruned", json::array(history.pruned(ranges).into_iter().map(span)))
        .with("snapshots", "[");
    write!(out, "{}", start.to_string().trim_end_matches('}'))?;
    let mut separator = "";
    history.snapshots(ranges, |snapshot| {
        write!(out, "{separator}{}", span(snapshot))?;
        separator = ", ";
        anyhow::Ok(())
    })?;
    Ok(writeln!(out, "]}}")?)
}

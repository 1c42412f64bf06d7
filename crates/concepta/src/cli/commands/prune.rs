use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use crate::io::printable_path;
use crate::stream::{History, HistoryError, Ranges, Span, prune};
use anyhow::{Context as _, Result, anyhow};
use clap::ArgGroup;

use crate::cli::json;
use crate::cli::model::Zone;
use crate::cli::options::Running;
use crate::cli::ranges::{RangeOptions, described};
use crate::cli::table::counted;
use crate::cli::timings::Timings;

/// Delete the events in some ranges from a stream's store, for good
///
/// Nothing else deletes history. The other events keep their positions, and a later question about
/// these ranges says what it lacks. The stream must be stopped meanwhile.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(ArgGroup::new("range").args(["events", "during"]).required(true).multiple(true)))]
pub struct Prune {
    /// A stream's store
    #[arg(value_name = "FILE.concepta")]
    file: PathBuf,

    /// Say what would be deleted, and delete nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    ranges: RangeOptions,
    #[command(flatten)]
    zone: Zone,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta build river.concepta --during ..2020 --top 1 -o archive.concepta
  concepta prune river.concepta --during ..2020
  concepta prune river.concepta --events ..1000000 --dry-run";

impl Prune {
    pub fn run(self) -> Result<()> {
        let (mut timings, ranges) =
            (Timings::default(), self.ranges.in_zone(&self.zone, &self.running)?);
        let name = printable_path(&self.file);
        let (gone, left, has_times) = timings
            .compute
            .add(|| pruned(&self.file, &ranges, self.dry_run))
            .map_err(|error| match error {
                HistoryError::Store(crate::store::Error::Busy) => anyhow!(
                    "{error}\n  stop the stream, prune, and start it again; it goes on where it \
                     stopped in a file or a topic"
                ),
                error => error.into(),
            })
            .context(name.clone())?;
        if self.running.json {
            writeln!(stdout(), "{}", json::span(gone, has_times).with("left", left))?;
        } else {
            let verb = if self.dry_run { "would delete" } else { "deleted" };
            let (gone, left) = (described(gone, has_times), counted(left, "event"));
            writeln!(stdout(), "{name}: {verb} {gone}, leaving {left}")?;
        }
        self.running.report(&timings);
        Ok(())
    }
}

/// What goes, how many events stay, and whether they have times.
pub fn pruned(
    file: &Path,
    ranges: &Ranges,
    is_dry: bool,
) -> Result<(Span, u64, bool), HistoryError> {
    let history = History::open(file)?;
    let (all, has_times) = (history.span().events, history.settings().has_times);
    let gone = if is_dry {
        history.span_of(ranges)?
    } else {
        // An open reader would keep the file from shrinking.
        drop(history);
        prune(file, ranges)?
    };
    Ok((gone, all.saturating_sub(gone.events), has_times))
}

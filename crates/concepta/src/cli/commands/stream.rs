use std::fs;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::io::printable;
use crate::stream::ingest::{Ingest, IngestError, Observer, Plan, Survey};
use crate::stream::source::SourceError;
use crate::stream::{
    Bounds, DEFAULT_SNAPSHOT, HistoryError, Length, LengthError, Time, parse_duration,
};
use anyhow::{Result, anyhow, bail};

use crate::cli::failure::Usage;
use crate::cli::options::{Running, Size};
use crate::cli::reading::TableOptions;
use crate::cli::streaming::changes::Changes;
use crate::cli::streaming::monitor::Monitor;
use crate::cli::streaming::origin::Origin;
use crate::cli::streaming::report::Reporter;
use crate::cli::timings::Timings;
use crate::cli::{interrupt, names, scaling};

/// Record a stream of events in a store, and keep the lattice of the latest
///
/// Run again, it goes on where it stopped. Ctrl-C or SIGTERM commits, reports and ends it. The
/// live lattice is bounded by --window and by --top, which is 100000 unless given. The store
/// keeps every event, for `query`, `build` and `compare`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Stream {
    /// The store, which is made if it is absent
    #[arg(long, value_name = "FILE.concepta")]
    store: PathBuf,

    /// Begin a snapshot after N events, or in each period such as 1h
    #[arg(long, value_name = "N|D", default_value_t = DEFAULT_SNAPSHOT)]
    snapshot_every: Length,

    #[command(flatten)]
    origin: Origin,
    #[command(flatten)]
    live: LiveOptions,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    tables: TableOptions,
    #[command(flatten)]
    running: Running,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Live lattice")]
struct LiveOptions {
    /// Hold the last N events, those of the last 1h or 7d, or `all` [default: 10000]
    #[arg(long, value_name = "N|D|all", value_parser = window)]
    window: Option<Window>,

    /// Halve a concept's score in so many events, or so long, after its newest event
    #[arg(long, value_name = "N|D")]
    half_life: Option<Length>,

    /// Hold back an event that is further ahead than this, until five in a row are [default: 10
    /// times a window or half-life in time, and at least 180d; else 3650d]
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    max_jump: Option<Time>,

    /// Print the concepts that are born and gone, and the novel events, as JSON Lines
    #[arg(long)]
    changes: bool,

    /// Report this often by the clock, and not only at the end
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    report_every: Option<Time>,
}

#[derive(Clone, Copy)]
struct Window(Option<Length>);

fn window(text: &str) -> Result<Window, LengthError> {
    (text != "all").then(|| text.parse()).transpose().map(Window)
}

const EXAMPLES: &str = "\
Examples:
  concepta stream river.csv --store river.concepta --time at --window 30d
  concepta stream app.jsonl --follow --store app.concepta --object user --changes
  sensors | concepta stream - --store plant.concepta --scale temp=bins:0,30
  concepta stream kafka://localhost:9092/orders --store orders.concepta --report-every 1m";

impl Stream {
    pub fn run(self) -> Result<()> {
        let (plan, is_new) = (self.plan()?, !self.store.exists());
        let source = self.origin.open(&self.store)?;
        let name = source.name().to_owned();
        let is_signalled = interrupt::defer()?;
        let changes = self.live.changes.then(|| Changes::new(is_signalled)).transpose()?;
        let bounds = plan.bounds;
        let explain = |error| self.explain(error, &name);

        let mut ingest =
            Ingest::open(source, &self.store, plan).map_err(|it| explain(it.into()))?;
        let model = ingest.recorder().settings().model;
        let mut monitor = Monitor::new(&name, model, &self.running, is_signalled, changes);
        if let Err(error) = ingest.prepare(&mut monitor, |survey| self.review(survey)) {
            // A mistake in the options leaves no empty store behind.
            if is_new && ingest.close().is_ok() {
                let _ = fs::remove_file(&self.store);
            }
            return Err(explain(error));
        }
        self.take_in(ingest, &mut monitor, bounds).map_err(explain)
    }

    fn plan(&self) -> Result<Plan> {
        let LiveOptions { window, half_life, max_jump, changes, .. } = self.live;
        let (default, size) = (Bounds::default(), self.size.criterion().unwrap_or_default());
        let bounds = Bounds {
            window: window.map_or(default.window, |window| window.0),
            size: crate::Size { top: size.top.or(default.size.top), ..size },
            half_life,
        };
        let plan = Plan {
            format: self.tables.format,
            tables: self.tables.options()?,
            fields: self.origin.fields.clone(),
            bucket: self.tables.model.bucket,
            snapshot_every: self.snapshot_every,
            bounds,
            miner: self.size.builder(&self.running),
            max_jump,
            changes,
            is_new_source: self.origin.new_source,
        };
        let timed = [
            ("--window", bounds.window),
            ("--half-life", half_life),
            ("--snapshot-every", Some(self.snapshot_every)),
            ("--max-jump", max_jump.map(Length::Time)),
        ];
        match timed.into_iter().find(|(_, length)| matches!(length, Some(Length::Time(_)))) {
            Some((option, Some(length))) if !plan.has_times() => {
                bail!(Usage(format!("{option} {length} is a time, so it needs --time COL")))
            }
            _ => Ok(plan),
        }
    }

    /// Checks the options against a new store's columns, and says what becomes of each.
    fn review(&self, Survey { table, learned, is_all, has_header }: &Survey) -> Result<()> {
        if *has_header {
            self.tables.check_columns(&[table])?;
        }
        scaling::tell_notes(table.name(), table.notes(), &self.running);
        let summary = scaling::summary(&[table], learned);
        let sample = if *is_all { "" } else { ", in the sample that fixes the store's scales" };
        let (headline, columns) = summary.split_at(summary.find('\n').unwrap_or(summary.len()));
        self.running.note(format_args!("{headline}{sample}{columns}"));
        self.tables.save(&learned.scales)
    }

    fn take_in(&self, mut ingest: Ingest, monitor: &mut Monitor, bounds: Bounds) -> Result<()> {
        if bounds.window.is_none() {
            self.running.note("note: with --window all, memory may grow with the stream");
        }
        // The status line would be mixed into the changes.
        if !self.live.changes {
            self.running.show_progress();
        }
        let reporter = Reporter {
            store: self.store_name(),
            scales: ingest.recorder().settings().scales.clone(),
            bounds,
            is_default_top: self.size.criterion().is_none_or(|size| size.top.is_none()),
            start: ingest.recorder().next_position(),
        };
        let mut timings = Timings::default();
        loop {
            let pause = self.live.report_every.map(|time| Duration::from_micros(time as u64));
            let until = pause.and_then(|pause| Instant::now().checked_add(pause));
            let has_ended = timings.read.add(|| ingest.run(monitor, until))?;
            monitor.flush();
            if let Some(changes) = monitor.changes.as_mut().filter(|it| it.is_closed()) {
                return Ok(changes.fault()?);
            }
            let (is_last, position) =
                (has_ended || monitor.is_done(), ingest.recorder().next_position());
            let report = timings.compute.add(|| ingest.report())?;
            match (self.running.json, self.live.changes) {
                (true, _) => print(&reporter.json(&report, position))?,
                (false, true) => self.running.note(reporter.text(&report, position).trim_end()),
                (false, false) => {
                    print(&(reporter.text(&report, position) + if is_last { "" } else { "\n" }))?
                }
            }
            if is_last {
                timings.write.add(|| ingest.close())?;
                self.running.report(&timings);
                return Ok(());
            }
        }
    }

    fn store_name(&self) -> String {
        printable(&self.store.to_string_lossy()).into()
    }

    /// Puts the name of what failed before the cause, and a way out after it.
    fn explain(&self, error: anyhow::Error, source: &str) -> anyhow::Error {
        let store = self.store_name();
        match error.downcast::<IngestError>() {
            Err(other) => other,
            Ok(IngestError::Source(SourceError::Different(reason))) => anyhow!(
                "{source} does not continue {store}: {reason}\n  \
                 --new-source  reads it from its start, as further events"
            ),
            Ok(IngestError::Source(error)) => anyhow!("{source}: {error}"),
            Ok(IngestError::Store(error @ HistoryError::Mismatch { .. })) => anyhow!(
                "{store}: {error}\n  a store keeps its model and scales; give the same options, or \
                 another --store"
            ),
            Ok(IngestError::Store(HistoryError::Store(crate::store::Error::Io(error)))) => {
                anyhow!(
                    "cannot write {store}: {error}\n  the store is as it was at its last commit, and the \
                 same command goes on from there"
                )
            }
            Ok(IngestError::Store(error)) => anyhow!(error).context(store),
            Ok(IngestError::NoColumn { name, columns }) if !columns.is_empty() => {
                names::unknown_column(&name, columns.iter().map(String::as_str).collect())
            }
            Ok(ref error @ IngestError::Unscaled(ref columns)) => {
                let advice = columns.iter().map(|(column, bins)| {
                    let bins = bins.as_ref().map_or("bins:LIMIT,LIMIT".into(), ToString::to_string);
                    format!("\n  --scale '{}={bins}'", printable(column))
                });
                let advice: String = advice.collect();
                anyhow!("{source}: {error}; give them, or `nominal` or `skip`:{advice}")
            }
            Ok(IngestError::Read(error)) => error.into(),
            Ok(IngestError::Lattice(error)) => anyhow!(error)
                .context(format!("the events are in {store}, but their live lattice is refused")),
            Ok(error) => anyhow!(error).context(source.to_owned()),
        }
    }
}

fn print(text: &str) -> std::io::Result<()> {
    crate::cli::progress::above(|| stdout().write_all(text.as_bytes()))
}

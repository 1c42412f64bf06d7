//! The options of a stream other than its source's, and what follows from them.

use std::fs;
use std::path::PathBuf;

use crate::io::scale::{Remark, Scale, Scales};
use crate::io::table::Note;
use crate::io::{printable, printable_path};
use crate::stream::ingest::{Ingest, IngestError, Observer, Plan, Survey};
use crate::stream::source::SourceError;
use crate::stream::{
    Bounds, DEFAULT_SNAPSHOT, HistoryError, Length, LengthError, Time, parse_duration,
};
use anyhow::{Result, anyhow, bail};

use super::report::Reporter;
use crate::cli::failure::Usage;
use crate::cli::fitness::{Inputs, Kind};
use crate::cli::options::{Running, Size};
use crate::cli::reading::TableOptions;
use crate::cli::{names, scaling};

#[derive(clap::Args)]
pub struct Setup {
    /// The store, which is made if it is absent
    #[arg(long, value_name = "FILE.concepta")]
    pub store: PathBuf,

    /// Begin a snapshot after N events, or in each period such as 1h
    #[arg(long, value_name = "N|D", default_value_t = DEFAULT_SNAPSHOT)]
    snapshot_every: Length,

    #[command(flatten)]
    pub live: LiveOptions,
    #[command(flatten)]
    size: Size,
    #[command(flatten)]
    tables: TableOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Live lattice")]
pub struct LiveOptions {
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
    pub changes: bool,

    /// Report this often by the clock, and not only at the end
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    pub report_every: Option<Time>,
}

#[derive(Clone, Copy)]
struct Window(Option<Length>);

fn window(text: &str) -> Result<Window, LengthError> {
    (text != "all").then(|| text.parse()).transpose().map(Window)
}

impl Setup {
    fn bounds(&self) -> Bounds {
        let (default, size) = (Bounds::default(), self.size.criterion().unwrap_or_default());
        Bounds {
            window: self.live.window.map_or(default.window, |window| window.0),
            size: crate::Size { top: size.top.or(default.size.top), ..size },
            half_life: self.live.half_life,
        }
    }

    pub fn plan(&self, running: &Running) -> Result<Plan> {
        let LiveOptions { half_life, max_jump, changes, .. } = self.live;
        let bounds = self.bounds();
        let plan = Plan {
            format: self.tables.format,
            tables: self.tables.options()?,
            bucket: self.tables.model.bucket,
            snapshot_every: self.snapshot_every,
            bounds,
            miner: self.size.builder(running),
            max_jump,
            changes,
            ..Plan::default()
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

    /// Waits until the source shows how to read it, and checks the options against it.
    pub fn prepare(
        &self,
        ingest: &mut Ingest,
        observer: &mut impl Observer,
        running: &Running,
    ) -> Result<()> {
        let mut is_checked = ingest.is_prepared();
        ingest.prepare(observer, |survey| {
            is_checked = true;
            self.review(survey, running)
        })?;
        let Some(format) = ingest.format() else { return Ok(()) };
        let inputs = Inputs { kinds: vec![("the source".into(), Kind::File(format))], running };
        self.tables.check_use(&inputs, &Scales::new(), false)?;
        if !is_checked {
            self.tables.save(&ingest.recorder().settings().scales.parse()?)?;
        }
        Ok(())
    }

    /// Checks the options against a new store's columns, and says what becomes of each.
    fn review(&self, survey: &Survey, running: &Running) -> Result<()> {
        let Survey { table, learned, is_all, has_header } = survey;
        if let Err(unknown) = self.tables.check_columns(&[table]) {
            let gives = |scale: &Scale| *scale != Scale::Skip && !scale.is_role();
            let has_data = table.columns().filter_map(|it| learned.scales.get(it)).any(gives);
            // In JSON a key can come later.
            if *has_header || !has_data && (*is_all || survey.is_telling()) {
                return Err(unknown);
            }
            if *is_all || survey.is_telling() {
                running.note(format_args!("note: {}: so far, {unknown}", table.name()));
            }
        }
        // The sample has empty lines in place of bad events.
        let mut notes = table.notes().to_vec();
        notes.retain(|note| !matches!(note, Note::EmptyRows { .. }));
        scaling::tell_notes(table.name(), &notes, running);
        let summary = scaling::summary(&[table], learned);
        let sample = if *is_all { "" } else { ", in the sample that fixes the store's scales" };
        let (headline, columns) = summary.split_at(summary.find('\n').unwrap_or(summary.len()));
        running.explain(format!("{headline}{sample}{columns}"));
        last_chances(survey).for_each(|words| running.confirm(words));
        self.tables.save(&learned.scales)
    }

    /// Ends a run that could not begin. A mistake in the options leaves no empty store behind.
    pub fn give_up(&self, ingest: Ingest, is_new: bool) {
        if is_new && ingest.close().is_ok() {
            let _ = fs::remove_file(&self.store);
        }
    }

    /// For a run that is prepared, and has taken nothing in yet.
    pub fn reporter(&self, ingest: &Ingest) -> Reporter {
        Reporter {
            store: self.store_name(),
            scales: ingest.recorder().settings().scales.clone(),
            bounds: self.bounds(),
            is_default_top: self.size.criterion().is_none_or(|size| size.top.is_none()),
            start: ingest.recorder().next_position(),
        }
    }

    fn store_name(&self) -> String {
        printable_path(&self.store)
    }

    /// Puts the name of what failed before the cause, and a way out after it.
    pub fn explain(&self, error: anyhow::Error, source: &str) -> anyhow::Error {
        let store = self.store_name();
        match error.downcast::<IngestError>() {
            Err(other) => other,
            Ok(IngestError::Source(SourceError::Different(reason))) => anyhow!(
                "{source} does not continue {store}: {reason}\n  \
                 --new-source  takes it as further events, but for any that the store has"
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

/// What a new store cannot be given later, while starting again is cheap.
fn last_chances(survey: &Survey) -> impl Iterator<Item = String> {
    let (table, scales) = (&survey.table, &survey.learned.scales);
    let has_times = scales.iter().any(|(_, scale)| *scale == Scale::Clock);
    let holds_times = |column: &&str| match scales.get(column) {
        Some(Scale::Time(_)) => true,
        Some(Scale::Names) => {
            !table.has_quantities(column) && table.time_fault(column, scales).is_none()
        }
        _ => survey.learned.remarks.contains(&(column.to_string(), Remark::Times)),
    };
    let time = table.columns().find(holds_times).filter(|_| !has_times);
    let time = time.map(printable).map(|column| {
        format!(
            "note: `{column}` holds times, but this store will have none; to ask it by time, start \
             a new one with --time '{column}'"
        )
    });
    let is_by_value = |column: &&str| {
        !survey.is_telling() && survey.is_all && scales.get(column) == Some(&Scale::Numbers)
    };
    let numbers = table.columns().filter(is_by_value).map(printable).collect::<Vec<_>>();
    let numbers = (!numbers.is_empty()).then(|| {
        format!(
            "note: these few rows fix `{}` as scaled by value; if more measurements will come, \
             start a new store with --scale COL=bins:…",
            numbers.join("`, `")
        )
    });
    time.into_iter().chain(numbers)
}

use std::io::{Write, stdout};
use std::time::{Duration, Instant};

use crate::stream::ingest::{Ingest, Observer};
use anyhow::Result;

use crate::cli::input::Source;
use crate::cli::interrupt;
use crate::cli::options::Running;
use crate::cli::streaming::changes::Changes;
use crate::cli::streaming::monitor::Monitor;
use crate::cli::streaming::origin::Origin;
use crate::cli::streaming::report::Reporter;
use crate::cli::streaming::setup::Setup;
use crate::cli::table::counted;
use crate::cli::timings::Timings;

/// Record a stream of events in a store, and keep the lattice of the latest
///
/// Run again, it goes on where it stopped in a file, even a rotated one, or in a topic; all that a
/// pipe sends is added. Ctrl-C or SIGTERM commits, reports and ends it. The live lattice is bounded
/// by --window and by --top, which is 100000 unless given. The store keeps every event, for
/// `query`, `build` and `compare`. `concepta snapshots STORE --copy FILE` backs it up while it runs.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Stream {
    /// A CSV, JSON Lines or FIMI file, - for standard input, or kafka://HOST:PORT[,…]/TOPIC
    #[arg(value_name = "SOURCE")]
    source: Source,

    #[command(flatten)]
    origin: Origin,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    running: Running,
}

const EXAMPLES: &str = "\
Examples:
  concepta stream river.csv --store river.concepta --time at --window 30d
  concepta stream app.jsonl --follow --store app.concepta --object user --changes
  sensors | concepta stream - --store plant.concepta --scale temp=bins:0,30
  concepta stream kafka://localhost:9092/orders --store orders.concepta --report-every 1m";

impl Stream {
    pub fn run(self) -> Result<()> {
        let Self { source, origin, setup, running } = &self;
        let (plan, is_new) = (origin.apply(setup.plan(running)?), !setup.store.exists());
        origin.needless(source).into_iter().for_each(|note| running.note(note));
        let source = origin.open(source, &setup.store)?;
        let (name, is_pipe) = (source.name().to_owned(), source.bookmark().is_none());
        let is_signalled = interrupt::defer()?;
        let changes = setup.live.changes.then(|| Changes::new(is_signalled)).transpose()?;
        let explain = |error| setup.explain(error, &name);

        let mut ingest =
            Ingest::open(source, &setup.store, plan).map_err(|it| explain(it.into()))?;
        let stored = ingest.recorder().next_position();
        if is_pipe && stored > 0 {
            running.note(format_args!(
                "note: {name}: a pipe cannot be resumed, so all that it sends is added to the \
                 store's {}",
                counted(stored, "event")
            ));
        }
        let model = ingest.recorder().settings().model;
        let mut monitor = Monitor::new(&name, model, running, is_signalled, changes);
        if let Err(error) = setup.prepare(&mut ingest, &mut monitor, running) {
            setup.give_up(ingest, is_new);
            return Err(explain(error));
        }
        let reporter = setup.reporter(&ingest);
        self.take_in(ingest, &mut monitor, &reporter).map_err(explain)
    }

    fn take_in(
        &self,
        mut ingest: Ingest,
        monitor: &mut Monitor,
        reporter: &Reporter,
    ) -> Result<()> {
        let (live, running) = (&self.setup.live, &self.running);
        if reporter.bounds.window.is_none() {
            running.note("note: with --window all, memory may grow with the stream");
        }
        // The status line would be mixed into the changes.
        if !live.changes {
            running.show_progress();
        }
        let mut timings = Timings::default();
        loop {
            let pause = live.report_every.map(|time| Duration::from_micros(time as u64));
            let until = pause.and_then(|pause| Instant::now().checked_add(pause));
            let has_ended = timings.read.add(|| ingest.run(monitor, until))?;
            monitor.flush();
            if let Some(changes) = monitor.changes.as_mut().filter(|it| it.is_closed()) {
                return Ok(changes.fault()?);
            }
            let (is_last, position) =
                (has_ended || monitor.is_done(), ingest.recorder().next_position());
            let report = timings.compute.add(|| ingest.report())?;
            match (running.json, live.changes) {
                (true, _) => print(&reporter.json(&report, position))?,
                (false, true) => running.note(reporter.text(&report, position).trim_end()),
                (false, false) => {
                    print(&(reporter.text(&report, position) + if is_last { "" } else { "\n" }))?
                }
            }
            if is_last {
                timings.write.add(|| ingest.close())?;
                running.report(&timings);
                return Ok(());
            }
        }
    }
}

fn print(text: &str) -> std::io::Result<()> {
    crate::cli::progress::above(|| stdout().write_all(text.as_bytes()))
}

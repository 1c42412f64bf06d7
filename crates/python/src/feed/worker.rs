//! The thread that owns a stream's source and its store.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use concepta::cli::failure::Usage;
use concepta::cli::input;
use concepta::cli::options::Running;
use concepta::cli::streaming::origin::Origin;
use concepta::cli::streaming::report::Reporter;
use concepta::cli::streaming::setup::Setup;
use concepta::io::json_string;
use concepta::stream::HistoryError;
use concepta::stream::ingest::{Ingest, IngestError, Observer};
use concepta::stream::source::{Source, SourceError};
use concepta::{DEFAULT_LIMIT, store};

use super::listener::Listener;
use super::{Outcome, Reply, Request};
use crate::held::{About, Held};

/// Pushed events are committed once the oldest has waited so long, or there is so much text.
const COMMIT: Duration = Duration::from_millis(400);
const COMMIT_BYTES: usize = 4 << 20;
/// After so long without a request, the store's own file is brought up to date.
const IDLE: Duration = Duration::from_millis(500);

pub struct Worker {
    /// `None` for events that are pushed.
    pub origin: Option<(input::Source, Origin)>,
    pub setup: Setup,
    pub running: Running,
    pub listener: Listener,
}

impl Worker {
    /// Serves until there can be no more requests, or the stream fails.
    pub fn serve(mut self, requests: &Receiver<Request>) -> Result<()> {
        self.open_and_serve(requests).map_err(|error| self.explained(error))
    }

    fn open_and_serve(&mut self, requests: &Receiver<Request>) -> Result<()> {
        let (plan, path) = (self.setup.plan(&self.running)?, &self.setup.store);
        let (source, plan): (Box<dyn Source>, _) = match &self.origin {
            Some((source, origin)) => (origin.open(source, path)?, origin.apply(plan)),
            None => (Box::new(self.listener.pushed.clone()), plan),
        };
        let is_new = !path.exists();
        self.listener.source = source.name().into();
        let mut ingest = Ingest::open(source, path, plan)?;
        self.listener.model = ingest.recorder().settings().model;
        self.listener.committed.store(ingest.recorder().next_position(), Relaxed);
        self.listener.send(Reply::Done(Outcome::Taken(false)));

        match self.answer(&mut ingest, requests) {
            Ok(()) => Ok(ingest.close()?),
            Err(error) => {
                let is_unused = is_new && ingest.recorder().is_blank();
                self.setup.give_up(ingest, is_unused);
                Err(error)
            }
        }
    }

    fn answer(&mut self, ingest: &mut Ingest, requests: &Receiver<Request>) -> Result<()> {
        let (start, mut due) = (ingest.recorder().next_position(), None::<Instant>);
        loop {
            let wait = due.map_or(IDLE, |due| due.saturating_duration_since(Instant::now()));
            match requests.recv_timeout(wait) {
                Ok(Request::Push(lines)) => {
                    self.listener.pushed.add(&lines);
                    let due = *due.get_or_insert_with(|| Instant::now() + COMMIT);
                    if self.listener.pushed.len() < COMMIT_BYTES && Instant::now() < due {
                        continue;
                    }
                    self.take_pushed(ingest)?;
                }
                Ok(Request::Take(pause)) => {
                    let has_ended = match self.origin {
                        Some(_) => self.take(ingest, pause)?,
                        None => self.take_pushed(ingest).map(|()| true)?,
                    };
                    self.listener.send(Reply::Done(Outcome::Taken(has_ended)));
                }
                Ok(Request::Report) => {
                    self.take_pushed(ingest)?;
                    self.listener.send(Reply::Done(self.report(ingest, start)));
                }
                Err(RecvTimeoutError::Timeout) if due.is_none() => ingest.checkpoint()?,
                Err(RecvTimeoutError::Timeout) => self.take_pushed(ingest)?,
                Err(RecvTimeoutError::Disconnected) => return self.take_pushed(ingest),
            }
            due = None;
        }
    }

    fn take_pushed(&mut self, ingest: &mut Ingest) -> Result<()> {
        if self.listener.pushed.len() > 0 { self.take(ingest, None).map(drop) } else { Ok(()) }
    }

    /// Takes events in and commits them, and tells whether that was the end.
    fn take(&mut self, ingest: &mut Ingest, pause: Option<Duration>) -> Result<bool> {
        let Self { setup, running, listener, .. } = self;
        if !ingest.is_prepared() {
            setup.prepare(ingest, listener, running)?;
            running.notes().doubts.into_iter().for_each(|doubt| listener.send(Reply::Note(doubt)));
        }
        let until = pause.and_then(|pause| Instant::now().checked_add(pause));
        Ok(ingest.run(listener, until)? || listener.is_done())
    }

    /// A lattice that is refused does the stream no harm.
    fn report(&self, ingest: &Ingest, start: u64) -> Outcome {
        let reporter = Reporter { start, ..self.setup.reporter(ingest) };
        Outcome::Report(Box::new(match ingest.report() {
            Ok(report) => {
                let figures = reporter.json(&report, ingest.recorder().next_position());
                let Reporter { store: name, scales, .. } = reporter;
                let scaling = self.running.notes().scaling;
                let about = About { name, scales, scaling, events: None };
                Ok((figures, Held::new(report.live.lattice, about, DEFAULT_LIMIT)))
            }
            Err(error) => Err(self.explained(error.into())),
        }))
    }

    /// The command's words, in an error that keeps its class.
    fn explained(&self, error: anyhow::Error) -> anyhow::Error {
        let words = |error| self.setup.explain(error, &self.listener.source);
        match error.downcast_ref() {
            Some(IngestError::Unscaled(columns)) => {
                let scales = columns.iter().map(|(column, bins)| {
                    let bins = bins.as_ref().map_or("bins:LIMIT,LIMIT".into(), ToString::to_string);
                    format!("{}: \"{bins}\"", json_string(column))
                });
                let (source, scales) = (&self.listener.source, Vec::from_iter(scales).join(", "));
                let advice = format!("give them, or `nominal` or `skip`:\n  scale={{{scales}}}");
                Usage(format!("{source}: {error}; {advice}")).into()
            }
            Some(IngestError::Store(HistoryError::Mismatch { .. })) => {
                Usage(words(error).to_string()).into()
            }
            Some(
                IngestError::Source(SourceError::Io(cause))
                | IngestError::Store(HistoryError::Store(store::Error::Io(cause))),
            ) => io::Error::new(cause.kind(), words(error).to_string()).into(),
            _ => words(error),
        }
    }
}

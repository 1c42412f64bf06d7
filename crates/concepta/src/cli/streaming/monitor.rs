//! What the operator hears while a stream runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::io::printable;
use crate::stream::ingest::{JUMP_RUN, Notice, Observer};
use crate::stream::{Change, Event, Model, rfc_3339};
use crate::{AttributeId, Context};
use indicatif::HumanCount;

use super::changes::Changes;
use crate::cli::options::Running;
use crate::cli::progress;

/// Of a flood of warnings so many are shown, and then one in each pause.
const SHOWN: u64 = 10;
const PAUSE: Duration = Duration::from_secs(10);

pub struct Monitor<'a> {
    source: &'a str,
    model: Model,
    running: &'a Running,
    is_signalled: &'static AtomicBool,
    pub changes: Option<Changes>,
    bad: Flood,
    held: Flood,
}

#[derive(Default)]
struct Flood {
    count: u64,
    last_shown: Option<Instant>,
}

impl Flood {
    /// Counts a warning and, if it is to be shown, gives the words to end it with.
    fn admit(&mut self) -> Option<String> {
        self.count += 1;
        if self.count > SHOWN && self.last_shown.is_some_and(|shown| shown.elapsed() < PAUSE) {
            return None;
        }
        self.last_shown = Some(Instant::now());
        let more = || format!(" ({} so far; not all are shown)", HumanCount(self.count));
        Some((self.count >= SHOWN).then(more).unwrap_or_default())
    }
}

impl<'a> Monitor<'a> {
    pub fn new(
        source: &'a str,
        model: Model,
        running: &'a Running,
        is_signalled: &'static AtomicBool,
        changes: Option<Changes>,
    ) -> Self {
        let (bad, held) = Default::default();
        Self { source, model, running, is_signalled, changes, bad, held }
    }
}

impl Observer for Monitor<'_> {
    fn notice(&mut self, notice: Notice) {
        let note = match notice {
            Notice::Committed(events) => return progress::streaming(events, self.bad.count),
            Notice::Source(words) => Some(format!("note: {}: {words}", self.source)),
            Notice::Bad(bad) => self
                .bad
                .admit()
                .map(|more| format!("bad event: {}: {}{more}", bad.place, bad.cause)),
            Notice::HeldBack { position, time, now } => self.held.admit().map(|more| {
                let [time, now] = [time, now].map(rfc_3339);
                format!(
                    "warning: event {position} is at {time}, more than --max-jump ahead of {now}; \
                     it is stored, but held back from the live lattice{more}"
                )
            }),
            Notice::Jumped { from, to } => self.held.admit().map(|more| {
                let [from, to] = [from, to].map(rfc_3339);
                format!(
                    "note: {JUMP_RUN} events in a row confirm the jump from {from} to {to}{more}"
                )
            }),
            Notice::Attributes { count, newest } => Some(format!(
                "warning: the store has {} attributes, such as `{}`, and memory follows them; a \
                 column of ids or measurements needs --scale, in a new store",
                HumanCount(count as u64),
                printable(newest)
            )),
            _ => None,
        };
        note.inspect(|note| self.running.note(note));
    }

    fn change(&mut self, event: &Event, change: Change) {
        if let Some(changes) = &mut self.changes {
            changes.change(event, change);
        }
    }

    fn novel(&mut self, event: &Event, intent: &[AttributeId], vocabulary: &Context) {
        if let Some(changes) = &mut self.changes {
            changes.novel(event, self.model, intent, vocabulary);
        }
    }

    fn flush(&mut self) {
        self.changes.iter_mut().for_each(Changes::flush);
    }

    fn is_done(&self) -> bool {
        self.is_signalled.load(Relaxed) || self.changes.as_ref().is_some_and(Changes::is_closed)
    }
}

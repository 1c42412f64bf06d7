//! What the operator hears while a stream runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::stream::ingest::{Notice, Observer};
use crate::stream::{Change, Event, Model};
use crate::{AttributeId, Context};

use super::changes::Changes;
use super::warnings::Warnings;
use crate::cli::options::Running;
use crate::cli::progress;

pub struct Monitor<'a> {
    source: &'a str,
    model: Model,
    running: &'a Running,
    is_signalled: &'static AtomicBool,
    pub changes: Option<Changes>,
    warnings: Warnings,
}

impl<'a> Monitor<'a> {
    pub fn new(
        source: &'a str,
        model: Model,
        running: &'a Running,
        is_signalled: &'static AtomicBool,
        changes: Option<Changes>,
    ) -> Self {
        Self { source, model, running, is_signalled, changes, warnings: Warnings::default() }
    }
}

impl Observer for Monitor<'_> {
    fn notice(&mut self, notice: Notice) {
        if let Notice::Committed(events) = notice {
            progress::streaming(events, self.warnings.bad_count());
        }
        self.warnings.words(self.source, notice).inspect(|note| self.running.note(note));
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

//! What a stream tells as it is taken in, on its way to Python.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender};
use std::time::Instant;

use concepta::cli::streaming::warnings::Warnings;
use concepta::stream::ingest::{Notice, Observer};
use concepta::stream::{Change, Event, Model, Time};
use concepta::{AttributeId, Context};

use super::Reply;
use super::pushed::Pushed;

/// Its kind, position, time, intent as places among the names told so far, support and object.
pub type Told = (&'static str, u64, Option<Time>, Option<Vec<usize>>, Option<u32>, Option<String>);

pub struct Listener {
    pub source: String,
    pub model: Model,
    replies: Sender<Reply>,
    /// If present, the stream waits after each event's changes until Python asks for more.
    permits: Option<Receiver<()>>,
    stop: Arc<AtomicBool>,
    pub deadline: Option<Instant>,
    pub pushed: Pushed,
    /// The events in the store at its last commit.
    pub committed: Arc<AtomicU64>,
    warnings: Warnings,
    changes: Vec<Told>,
    /// The names that Python has not been told, and the number of all.
    fresh: Vec<String>,
    named: usize,
}

impl Listener {
    pub fn new(
        replies: Sender<Reply>,
        permits: Option<Receiver<()>>,
        stop: Arc<AtomicBool>,
    ) -> Self {
        let (source, deadline, pushed, warnings, changes, fresh, named) = Default::default();
        let model = Model::Rows;
        Self {
            source,
            model,
            replies,
            permits,
            stop,
            deadline,
            pushed,
            committed: Arc::default(),
            warnings,
            changes,
            fresh,
            named,
        }
    }

    /// Nobody may be listening any more, and the stream is still to be committed.
    pub fn send(&self, reply: Reply) {
        let _ = self.replies.send(reply);
    }

    fn places(&mut self, intent: &[AttributeId], vocabulary: &Context) -> Vec<usize> {
        let new = (self.named..vocabulary.attribute_count()).map(AttributeId::new);
        self.fresh.extend(new.map(|id| vocabulary.attribute_name(id).to_owned()));
        self.named = self.named.max(vocabulary.attribute_count());
        intent.iter().map(|id| id.index()).collect()
    }
}

impl Observer for Listener {
    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Committed(events) => self.committed.store(events, Relaxed),
            // Notes become warnings, and a new key is no cause for one until it has many values.
            Notice::NewColumn(_) => return,
            _ => {}
        }
        if let Some(words) = self.warnings.words(&self.source, notice) {
            self.send(Reply::Note(words));
        }
    }

    fn change(&mut self, event: &Event, change: Change) {
        let intent = change.intent.map(|intent| self.places(intent, change.context));
        let kind = if change.is_born { "born" } else { "gone" };
        self.changes.push((kind, event.position, event.time, intent, Some(change.support), None));
    }

    fn novel(&mut self, event: &Event, intent: &[AttributeId], vocabulary: &Context) {
        let (intent, model) = (Some(self.places(intent, vocabulary)), self.model);
        let name = || model.object_name(event.key, model.bucket_of(event.time.unwrap_or(0)));
        let object = (model != Model::Rows).then(name);
        self.changes.push(("novel", event.position, event.time, intent, None, object));
    }

    fn told(&mut self) {
        if !self.changes.is_empty() {
            let (names, changes) = (self.fresh.split_off(0), self.changes.split_off(0));
            self.send(Reply::Changes(names, changes));
            // Closing ends the wait, once it has set the flag.
            self.permits.iter().for_each(|permits| _ = permits.recv());
        }
    }

    fn is_done(&self) -> bool {
        let is_over = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        // What was pushed is nowhere else, so it is taken even now.
        (self.stop.load(Relaxed) || is_over) && self.pushed.len() == 0
    }
}

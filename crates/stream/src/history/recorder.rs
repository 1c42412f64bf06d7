//! Recording a stream in its store.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use concepta_core::{AttributeId, Context, Graded};
use concepta_store::{Log, Shelf};

use super::error::{HistoryError, Result};
use super::head::{Head, Settings};
use super::writer::Writer;
use super::{BadEvent, History};
use crate::{Event, Length, Model, Time};

/// The length of a snapshot unless [`Recorder::snapshot_every`] says otherwise.
pub const DEFAULT_SNAPSHOT: Length = Length::Events(100_000);

/// The one writer of a stream's store.
///
/// All that it is given takes effect at [`Recorder::commit`], together or not at all, so a crash
/// or a drop leaves the store as the last commit did. After a failure, such as a full disk, every
/// call fails: open the store again to go on from there. Memory follows the attributes alone.
///
/// ```
/// use concepta_stream::{History, Model, Recorder, Settings};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("river.concepta");
/// let mut recorder = Recorder::open(&path, &Settings::new(Model::Rows, false))?;
/// let flood = recorder.vocabulary_mut().add_attribute("flood");
/// recorder.push(None, "", &[flood])?;
/// recorder.commit(b"line 1")?;
/// assert_eq!(History::open(&path)?.source_state(), b"line 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder {
    writer: Writer,
    every: Length,
    /// The position, or the time, from which an event begins a snapshot.
    next_cut: i64,
    has_failed: bool,
    /// The partial attributes of the next event.
    partial: Vec<Graded>,
}

impl Recorder {
    /// Opens a store, or makes it if the file is absent or empty.
    ///
    /// # Errors
    /// If it has another writer, was made with other settings, or is not a store.
    pub fn open(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let recorder = Self::open_unchecked(path.as_ref(), settings)?;
        recorder.settings().check(settings).map(|()| recorder)
    }

    /// The same, but a store keeps its own settings, unless it is blank.
    pub(crate) fn adopt(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let mut recorder = Self::open_unchecked(path.as_ref(), settings)?;
        recorder.settle(settings).map(|()| recorder)
    }

    fn open_unchecked(path: &Path, settings: &Settings) -> Result<Self> {
        let head = first_head(settings, RandomState::new().hash_one(()))?;
        Self::new(History::new(Log::write(path, Some(&head.encode()))?)?)
    }

    /// Whether it has never been given an event, good or bad, or a source's state.
    pub fn is_blank(&self) -> bool {
        self.next_position() == 0 && self.bad_count() == 0 && self.source_state().is_empty()
    }

    /// Gives a blank store other settings, and commits them. Any other store is left as it is.
    pub(crate) fn settle(&mut self, settings: &Settings) -> Result<()> {
        if !self.is_blank() || self.settings() == settings {
            return Ok(());
        }
        self.write(|writer| {
            writer.history.head.settings = settings.clone();
            writer.replace_open(writer.blank())?;
            writer.commit()
        })
    }

    /// Commits scales that have all the store's own, and those of further columns.
    pub(crate) fn add_scales(&mut self, scales: String) -> Result<()> {
        self.writer.history.head.settings.scales = scales;
        self.write(Writer::commit)
    }

    /// What it has recorded, while nothing is uncommitted.
    pub(crate) fn history(&self) -> &History {
        &self.writer.history
    }

    /// See [`Log::checkpoint`].
    pub(crate) fn checkpoint(&mut self) -> Result<bool> {
        self.write(|writer| Ok(writer.history.log.checkpoint()?))
    }

    /// Records in the temporary folder, for [`Recorder::into_history`]. Events at one position of
    /// one `stream` are the same in a merge, so a hash of their file suits.
    pub fn temporary(settings: &Settings, stream: u64) -> Result<Self> {
        Self::new(History::blank(first_head(settings, stream)?)?)
    }

    fn new(history: History) -> Result<Self> {
        let writer = Writer::new(history)?;
        Self {
            writer,
            every: DEFAULT_SNAPSHOT,
            next_cut: 0,
            has_failed: false,
            partial: Vec::new(),
        }
        .snapshot_every(DEFAULT_SNAPSHOT)
    }

    /// Begins a snapshot after so many events, or whenever the newest time enters another period
    /// of this length, counted from the Unix epoch. It may differ from run to run. It changes no
    /// answer, nor when events are durable, and hardly the store's size.
    pub fn snapshot_every(mut self, every: Length) -> Result<Self> {
        if matches!(every, Length::Time(_)) && !self.settings().has_times {
            return Err(HistoryError::NoTimes);
        }
        self.every = every;
        self.plan_cut();
        Ok(self)
    }

    fn plan_cut(&mut self) {
        let (head, length) = (&self.writer.history.head, self.every.amount().max(1));
        self.next_cut = match self.every {
            Length::Events(_) => (head.cut as i64).saturating_add(length),
            Length::Time(_) if head.clock == Time::MIN => Time::MIN,
            Length::Time(_) => head.clock.saturating_add(length - head.clock.rem_euclid(length)),
        };
    }

    /// What was fixed when the store was made.
    pub fn settings(&self) -> &Settings {
        self.writer.history.settings()
    }

    /// The position of the next event, which is the number of events so far, pruned or not.
    pub fn next_position(&self) -> u64 {
        self.writer.history.next_position()
    }

    /// The number of bad events so far.
    pub fn bad_count(&self) -> u64 {
        self.writer.history.bad_count()
    }

    /// What the last commit was given, or nothing.
    pub fn source_state(&self) -> &[u8] {
        self.writer.history.source_state()
    }

    /// Every attribute so far, as a context without objects.
    pub fn vocabulary(&self) -> &Context {
        &self.writer.history.vocabulary
    }

    /// Where to add attributes, at any time. Nothing else about it may be changed.
    pub fn vocabulary_mut(&mut self) -> &mut Context {
        &mut self.writer.history.vocabulary
    }

    /// Gives the next event these degrees, for those of its attributes that are under 1.
    ///
    /// # Panics
    /// When that event is recorded, unless they rise and are among its attributes.
    #[inline]
    pub fn graded(&mut self, partial: &[Graded]) -> &mut Self {
        partial.clone_into(&mut self.partial);
        self
    }

    /// Records an event, and returns its position. The key is not used in the rows model.
    ///
    /// # Panics
    /// Unless the attributes rise and are in the vocabulary, and there is a time just if the
    /// settings say so.
    #[inline]
    pub fn push(
        &mut self,
        time: Option<Time>,
        key: &str,
        attributes: &[AttributeId],
    ) -> Result<u64> {
        let head = &mut self.writer.history.head;
        head.clock = head.clock.max(time.unwrap_or(Time::MIN));
        self.record(time, key, attributes)
    }

    /// Records an event, and marks it as held back from the live lattice. It is history like any
    /// other, but its time begins no snapshot.
    pub fn push_held_back(
        &mut self,
        time: Option<Time>,
        key: &str,
        attributes: &[AttributeId],
    ) -> Result<u64> {
        let position = self.record(time, key, attributes)?;
        self.mark(position).map(|()| position)
    }

    /// Holds back an event after all, and sets the clock of snapshots back to the newest other time.
    pub(crate) fn hold_back(&mut self, position: u64, now: Time) -> Result<()> {
        self.writer.history.head.clock = now;
        self.plan_cut();
        self.mark(position)
    }

    fn mark(&mut self, position: u64) -> Result<()> {
        self.write(|Writer { history, .. }| {
            history.head.held += 1;
            Ok(history.log.put(Shelf::Held, position, &[])?)
        })
    }

    /// Takes the mark off an event that was held back, if it has one.
    pub fn release(&mut self, position: u64) -> Result<()> {
        self.write(|writer| writer.history.unmark(position..position + 1))
    }

    #[inline]
    fn record(&mut self, time: Option<Time>, key: &str, attributes: &[AttributeId]) -> Result<u64> {
        let History { head, vocabulary, .. } = &mut self.writer.history;
        assert_eq!(time.is_some(), head.settings.has_times, "all events have a time, or none has");
        assert!(
            attributes.is_sorted_by(|a, b| a < b)
                && attributes.last().is_none_or(|last| last.index() < vocabulary.attribute_count()),
            "the attributes rise, and are in the vocabulary"
        );
        assert!(
            self.partial.is_sorted_by(|a, b| a.0 < b.0)
                && self.partial.iter().all(|(attribute, _)| attributes.contains(attribute)),
            "the partial attributes rise, and are among the event's"
        );
        let position = head.next_position;
        head.next_position += 1;
        let stamp = if let Length::Time(_) = self.every { head.clock } else { position as i64 };
        if stamp >= self.next_cut {
            head.cut = position;
            self.writer.open.block.outline.cuts.push(position as i64);
            self.plan_cut();
        }
        let mut partial = std::mem::take(&mut self.partial);
        self.write(|writer| {
            writer.push(Event { position, time, key, attributes, partial: &partial })
        })?;
        partial.clear();
        self.partial = partial;
        Ok(position)
    }

    /// Keeps an event that could not be read: where it was, such as `line 7`, why, and its bytes.
    /// It takes no position.
    pub fn reject(&mut self, place: &str, cause: &str, text: &[u8]) -> Result<()> {
        self.write(|Writer { history: History { log, head, .. }, .. }| {
            let (place, cause, text) = (place.into(), cause.into(), text.into());
            let event = BadEvent { before: head.next_position, place, cause, text };
            log.put(Shelf::Bad, head.bad, &event.encode())?;
            head.bad += 1;
            Ok(())
        })
    }

    /// Puts all that was given on the disk in one transaction, with the state from which the
    /// source would go on. It costs about one `fsync`, and small commits waste no space.
    pub fn commit(&mut self, source_state: &[u8]) -> Result<()> {
        source_state.clone_into(&mut self.writer.history.head.source_state);
        self.write(Writer::commit)
    }

    /// Commits, and leaves the file as small as it can be.
    pub fn close(mut self, source_state: &[u8]) -> Result<()> {
        self.commit(source_state)?;
        self.writer.tidy()?;
        self.writer.commit()
    }

    /// Commits, and reads what was recorded. A store admits no other writer until it is dropped.
    pub fn into_history(mut self) -> Result<History> {
        self.write(Writer::commit)?;
        Ok(self.writer.history)
    }

    /// SQLite may undo a whole transaction when one write fails, so nothing may follow that.
    #[inline]
    fn write<T>(&mut self, change: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        if self.has_failed {
            return Err(HistoryError::Stopped);
        }
        change(&mut self.writer).inspect_err(|_| self.has_failed = true)
    }

    /// Ends the open block early, so that a test gets a deep tree from few events.
    #[doc(hidden)]
    pub fn seal_block(&mut self) -> Result<()> {
        self.write(Writer::seal)
    }
}

fn first_head(settings: &Settings, stream: u64) -> Result<Head> {
    if let Model::Temporal { bucket } = settings.model {
        assert!(bucket > 0, "a bucket has a length");
        if !settings.has_times {
            return Err(HistoryError::NoTimes);
        }
    }
    Ok(Head::new(settings.clone(), stream))
}

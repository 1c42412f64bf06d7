//! A stream's history: every event, kept so that any ranges can be asked about exactly.
//!
//! Events lie in blocks, under a tree of labels and roll-ups. The layout is described in
//! `docs/file-format.md`.

mod bad;
mod blend;
mod block;
mod codec;
mod context;
mod degrees;
pub(crate) mod dictionary;
mod error;
mod fold;
mod head;
mod histogram;
mod latest;
mod merge;
mod novelty;
mod objects;
pub(crate) mod parcel;
pub mod period;
mod prune;
mod question;
mod ranges;
mod recorder;
pub(crate) mod rows;
mod share;
mod snapshots;
mod summary;
mod supersets;
mod tree;
mod writer;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use concepta_core::{Context, Size};
use concepta_store::{Log, Shelf};

use crate::{Event, Time};
pub use bad::BadEvent;
use codec::Decoder;
pub use error::HistoryError;
use error::{Result, ensure};
use head::Head;
pub use head::Settings;
pub use latest::Match;
pub use novelty::Novelty;
use objects::KEY_BYTES;
pub(crate) use objects::Keys;
pub use objects::Object;
pub use prune::prune;
pub use question::{Finding, PeriodCount};
use ranges::Overlap;
pub use ranges::Ranges;
pub use recorder::{DEFAULT_SNAPSHOT, Recorder};
pub use tree::Span;

/// What a context can hold.
const MOST_OBJECTS: u64 = u32::MAX as u64 - 2;

/// The events of a stream's store or of a saved snapshot, as they were when it was opened.
///
/// A [`Recorder`] can write meanwhile, in this process or another. Its write-ahead log grows for
/// as long as a reader is open, so drop a history when its questions are answered. Each record is
/// checked when it is read.
pub struct History {
    log: Log,
    head: Head,
    vocabulary: Context,
    stop: Option<Arc<AtomicBool>>,
    key_budget: usize,
    key_room: fn() -> u64,
}

impl History {
    /// Opens a file. Neither it nor its folder has to be writable.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Log::open(path)?)
    }

    /// Reads a log that is open already.
    pub fn new(log: Log) -> Result<Self> {
        let (head, mut vocabulary) = (Head::decode(&log.get(Shelf::Head, 0)?)?, Context::new());
        for number in 0..head.attribute_lists {
            let record = log.get(Shelf::Attributes, number)?;
            let input = &mut Decoder(&record);
            let names = input.count(usize::MAX).and_then(|length| input.compressed(length))?;
            let mut names = Decoder(&names);
            while !names.0.is_empty() {
                let count = vocabulary.attribute_count();
                ensure(vocabulary.add_attribute(names.text()?).index() == count)?;
            }
        }
        Ok(Self { log, head, vocabulary, stop: None, key_budget: KEY_BYTES, key_room: || 0 })
    }

    /// No events, in the temporary folder.
    fn blank(head: Head) -> Result<Self> {
        Ok(Self {
            log: Log::scratch()?,
            head,
            vocabulary: Context::new(),
            stop: None,
            key_budget: KEY_BYTES,
            key_room: || 0,
        })
    }

    /// Once this flag is set, a question fails with [`HistoryError::Cancelled`] at its next record.
    pub fn stop_on(&mut self, flag: Arc<AtomicBool>) {
        self.stop = Some(flag);
    }

    fn go_on(&self) -> Result<()> {
        let is_stopped = self.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_stopped { Err(HistoryError::Cancelled) } else { Ok(()) }
    }

    /// What was fixed when the store was made.
    pub fn settings(&self) -> &Settings {
        &self.head.settings
    }

    /// Whether it is a stream's own store, not a snapshot of one.
    pub fn is_store(&self) -> bool {
        self.log.is_store()
    }

    /// Whether any event has had an attribute to a degree under 1.
    pub fn has_degrees(&self) -> bool {
        self.head.has_degrees
    }

    /// The criterion that a snapshot was saved with. A store has none.
    pub fn size(&self) -> Size {
        self.head.size
    }

    /// Every attribute, as a context without objects. Events have their ids from it.
    pub fn vocabulary(&self) -> &Context {
        &self.vocabulary
    }

    /// The number, positions and times of all the events that it holds.
    pub fn span(&self) -> Span {
        self.head.whole
    }

    /// The same for the events in some ranges.
    pub fn span_of(&self, ranges: &Ranges) -> Result<Span> {
        let mut span = Span::default();
        for part in self.parts(ranges, |_| true)? {
            if part.overlap == Overlap::All {
                span = span.join(part.label.span);
                continue;
            }
            let outline = self.outline(part.node.index)?;
            let picked = ranges.pick(&outline, part.overlap).into_iter().map(|at| at as usize);
            span = picked.map(|at| outline.span(at..at + 1)).fold(span, Span::join);
        }
        Ok(span)
    }

    /// Whether the ranges reach into its [span](Self::span) at all. It reads nothing.
    ///
    /// # Errors
    /// If they need times, and the events have none. Every question checks that too.
    pub fn may_have(&self, ranges: &Ranges) -> Result<bool> {
        if ranges.needs_times() && !self.settings().has_times {
            return Err(HistoryError::NoTimes);
        }
        Ok(ranges.overlap(&self.span()) != Overlap::None)
    }

    /// The position of a store's next event, which is the number of events so far, pruned or not.
    pub fn next_position(&self) -> u64 {
        self.head.next_position
    }

    /// What the last [commit](Recorder::commit) was given, or nothing.
    pub fn source_state(&self) -> &[u8] {
        &self.head.source_state
    }

    /// Visits the events in the ranges, by rising position, until the visitor fails. A snapshot
    /// of several streams has them one stream after another.
    ///
    /// The last `n` are `Ranges::all().events(history.next_position().saturating_sub(n)..)`.
    pub fn events<E: From<HistoryError>>(
        &self,
        ranges: &Ranges,
        mut visit: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<(), E> {
        for part in self.blocks(ranges)? {
            let block = self.block(part.node.index)?;
            for index in ranges.pick(&block.outline, part.overlap) {
                visit(block.event(index as usize))?;
            }
        }
        Ok(())
    }

    /// The positions that are [held back](Recorder::push_held_back), rising.
    pub fn held_back(&self) -> Result<Vec<u64>> {
        let (mut positions, mut from) = (Vec::new(), 0);
        while let Some(position) = self.log.next(Shelf::Held, from)? {
            self.log.get(Shelf::Held, position)?;
            positions.push(position);
            from = position + 1;
        }
        ensure(positions.len() as u64 == self.head.held).map(|()| positions)
    }

    fn unmark(&mut self, positions: Range<u64>) -> Result<()> {
        self.head.held = self.head.held.saturating_sub(self.log.remove(Shelf::Held, positions)?);
        Ok(())
    }

    /// The newest time of an event that is not held back: the live lattice's `now`.
    pub fn now(&self) -> Result<Option<Time>> {
        if !self.settings().has_times {
            return Ok(None);
        }
        let held = self.held_back()?;
        let is_clear = |span: &Span| {
            held.get(held.partition_point(|&at| at < span.start)).is_none_or(|&at| at >= span.end)
        };
        let mut now = None;
        for part in self.parts(&Ranges::all(), |label| is_clear(&label.span))? {
            if is_clear(&part.label.span) {
                now = now.max(Some(part.label.span.newest));
                continue;
            }
            let outline = self.outline(part.node.index)?;
            let is_live = |&index: &usize| held.binary_search(&outline.position(index)).is_err();
            now = now.max((0..outline.len).filter(is_live).map(|index| outline.time(index)).max());
        }
        Ok(now)
    }

    /// The number of events that could not be read.
    pub fn bad_count(&self) -> u64 {
        self.head.bad
    }

    /// The events that could not be read, in order.
    pub fn bad_events(&self) -> impl Iterator<Item = Result<BadEvent>> {
        (0..self.head.bad).map(|number| BadEvent::decode(&self.log.get(Shelf::Bad, number)?))
    }

    /// What each pruning removed, of those that may have taken events from these ranges.
    pub fn pruned(&self, ranges: &Ranges) -> Vec<Span> {
        let all = self.head.pruned.iter().copied();
        all.filter(|span| ranges.overlap(span) != Overlap::None).collect()
    }
}

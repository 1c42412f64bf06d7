//! What a stream tells as it is taken in.

use concepta_core::{AttributeId, Context};

use crate::{BadEvent, Change, Event, Time};

/// Hears of a stream as it is taken in. The stream waits for each call. `()` ignores all.
pub trait Observer {
    /// Something that an operator should hear of.
    fn notice(&mut self, _notice: Notice) {}

    /// A concept that this event brought or took, if [`Plan::changes`](super::Plan) is set.
    fn change(&mut self, _event: &Event, _change: Change) {}

    /// An event that gave its object attributes that no object has ever had together, on the same
    /// condition.
    fn novel(&mut self, _event: &Event, _intent: &[AttributeId], _vocabulary: &Context) {}

    /// All the changes that one event makes have been told.
    fn told(&mut self) {}

    /// Pass on all that is buffered. It comes with each commit, and so when the source goes quiet.
    fn flush(&mut self) {}

    /// Whether to commit and stop. It is asked several times a second.
    fn is_done(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Something that an operator should hear of.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// Something about the source, in words that follow its name.
    Source(&'a str),
    /// An event could not be read, and is kept in the store.
    Bad(&'a BadEvent),
    /// An event is stored, but is held back from the live lattice.
    HeldBack {
        /// Its position.
        position: u64,
        /// Its time.
        time: Time,
        /// The time that it is too far ahead of.
        now: Time,
    },
    /// A run of events that were held back has confirmed their jump in time.
    Jumped {
        /// The time before.
        from: Time,
        /// The time now.
        to: Time,
    },
    /// A column that the store has no scale for gave its first attribute, and is scaled by value.
    NewColumn(&'a str),
    /// A column that nobody asked to have scaled by value has this many values. It is told at each
    /// power of ten, from 100.
    Values {
        /// Its name.
        column: &'a str,
        /// How many.
        count: usize,
        /// Whether the store has a scale for it. If not, a later run can give one.
        is_fixed: bool,
    },
    /// The store has this many attributes, which memory follows. It is told at each power of ten,
    /// from 100,000.
    Attributes {
        /// How many.
        count: usize,
        /// The name of the last.
        newest: &'a str,
    },
    /// The store has this many events on the disk.
    Committed(u64),
}

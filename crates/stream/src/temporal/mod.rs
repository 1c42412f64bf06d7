//! The temporal lattice: how entities move from concept to concept.
//!
//! Everything is answered from a [`Timeline`], which is made from the objects of some events. So
//! the temporal lattice of a merge is that of the united events: it equals one uninterrupted run,
//! and where events are missing, a step bridges the gap.

mod build;
mod edges;
mod iceberg;
mod outcomes;
mod pairs;
mod paths;

use std::ops::Range;

use concepta_core::{AttributeId, Context};

use crate::Time;
use crate::history::dictionary::Sequences;
use crate::history::rows::{includes, rising};
pub use edges::{Edge, Tally, Transitions};
pub use outcomes::{Direction, Outcome};
pub use pairs::Reach;
pub use paths::{Path, Stay};

/// A concept that objects of a [`Timeline`] are in. States are ordered by their attributes' names,
/// so no result depends on the order of the events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(u32);

impl State {
    /// Its place among the [states](Timeline::states).
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Each entity's objects in order of time, each in its object concept. It takes 12 bytes an object.
///
/// ```
/// use concepta_core::Context;
/// use concepta_stream::{Reach, Timeline};
///
/// let mut vocabulary = Context::new();
/// let [fog, sun] = ["fog", "sun"].map(|name| [vocabulary.add_attribute(name)]);
/// let hours = [("JFK", 6, &fog[..]), ("JFK", 7, &fog), ("JFK", 9, &sun)];
/// let timeline = Timeline::new(&vocabulary, 3_600_000_000, hours);
/// let clearing = timeline.transitions(Reach::Step).edges[1];
/// assert_eq!((timeline.intent(clearing.to), clearing.weight), (&sun[..], 0.5));
/// ```
#[derive(Clone, Debug)]
pub struct Timeline {
    vocabulary: Context,
    bucket: Time,
    intents: Sequences<AttributeId>,
    entities: Sequences<u8>,
    /// Where each entity's objects start, and where the last one's end.
    bounds: Vec<usize>,
    /// For each object, its bucket and its state. An entity's buckets rise.
    buckets: Vec<i64>,
    states: Vec<State>,
}

/// One entity's objects.
#[derive(Clone, Copy)]
struct Track<'a> {
    buckets: &'a [i64],
    states: &'a [State],
}

impl Timeline {
    /// The attributes, as a context without objects.
    pub fn vocabulary(&self) -> &Context {
        &self.vocabulary
    }

    /// The length of a bucket.
    pub fn bucket(&self) -> Time {
        self.bucket
    }

    /// The number of objects.
    pub fn object_count(&self) -> u64 {
        self.states.len() as u64
    }

    /// The number of steps: each object but an entity's last has one.
    pub fn step_count(&self) -> u64 {
        (self.states.len() - self.entities.len()) as u64
    }

    /// The entities' names, in no fixed order.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entities.iter().map(|name| str::from_utf8(name).expect("a name is kept whole"))
    }

    /// The concepts that have objects of their own.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + use<> {
        (0..self.intents.len() as u32).map(State)
    }

    /// A state's attributes, rising.
    pub fn intent(&self, state: State) -> &[AttributeId] {
        self.intents.get(state.0)
    }

    /// For each state, whether it has all of these attributes.
    fn having(&self, attributes: &[AttributeId]) -> Vec<bool> {
        let attributes = rising(attributes);
        self.intents.iter().map(|intent| includes(intent, &attributes)).collect()
    }

    fn track_at(&self, objects: Range<usize>) -> Track<'_> {
        Track { buckets: &self.buckets[objects.clone()], states: &self.states[objects] }
    }

    fn tracks(&self) -> impl Iterator<Item = Track<'_>> {
        self.bounds.windows(2).map(|ends| self.track_at(ends[0]..ends[1]))
    }
}

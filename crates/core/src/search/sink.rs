//! What the search does with the concepts that it finds.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A concept, as the search reports it.
pub(crate) struct Found<'a> {
    /// The tags of its intent, in no order.
    pub intent: &'a [u64],
    /// How many of them belong to its parent in the search. This and the depth are meaningful if the
    /// sink asks for [`Sink::EDGES`].
    pub inherited: usize,
    /// One more than its parent's. The concept that a task resumes from has depth 0.
    pub depth: usize,
    /// Meaningful if the sink asks for [`Sink::CONCEPTS`].
    pub support: u32,
    /// Meaningful if the sink asks for [`Sink::EDGES`].
    pub key: u64,
}

impl<'a> Found<'a> {
    /// A concept without its place in the search, which only a sink that asks for edges needs.
    #[inline(always)]
    pub(super) fn alone(intent: &'a [u64], support: u32) -> Self {
        Self { intent, inherited: 0, depth: 1, support, key: 0 }
    }
}

/// Each task of a search has a sink of its own.
pub(crate) trait Sink {
    const EDGES: bool = false;
    /// Without this, concepts are only counted, and need not be reported.
    const CONCEPTS: bool = true;

    /// The least support wanted from now on. It may rise, but never falls.
    fn min_support(&self) -> u32;

    fn concept(&mut self, found: Found);

    /// Where the keys of a concept's lower covers go, before the concept itself is reported.
    fn lower_covers(&mut self) -> &mut Vec<u64> {
        unreachable!("only a sink that asks for edges is given any")
    }

    /// Tells a task's sink the intent below which it works.
    fn resume(&mut self, _intent: &[u64]) {}

    /// Called between slices of work. Returns the memory that the concepts since the last call
    /// will come to need, or breaks to end the search.
    fn pause(&mut self) -> ControlFlow<(), u64> {
        ControlFlow::Continue(0)
    }
}

/// Keeps nothing: the search itself counts the concepts.
pub(crate) struct Count {
    pub min_support: u32,
}

impl Sink for Count {
    const CONCEPTS: bool = false;

    #[inline(always)]
    fn min_support(&self) -> u32 {
        self.min_support
    }

    #[inline(always)]
    fn concept(&mut self, _: Found) {}
}

/// Finds the least support at which at most `most` concepts remain, raising its threshold as soon
/// as more than that have been seen.
pub(crate) struct Supports<'a> {
    most: u64,
    threshold: u32,
    /// The highest threshold that any task has reached.
    shared: &'a AtomicU32,
    /// How many concepts have each support. It holds none below `threshold`.
    counts: hashbrown::HashMap<u32, u64, foldhash::fast::FixedState>,
    held: u64,
}

impl<'a> Supports<'a> {
    pub fn new(most: u64, shared: &'a AtomicU32) -> Self {
        Self { most, threshold: shared.load(Relaxed), shared, counts: Default::default(), held: 0 }
    }

    /// The threshold that the concepts seen by all these sinks together call for.
    pub fn threshold(most: u64, shared: &'a AtomicU32, sinks: Vec<Self>) -> u32 {
        let mut all = Self::new(most, shared);
        sinks.into_iter().flat_map(|sink| sink.counts).for_each(|(support, n)| all.add(support, n));
        all.threshold
    }

    #[inline]
    fn add(&mut self, support: u32, count: u64) {
        if support >= self.threshold {
            *self.counts.entry(support).or_default() += count;
            self.held += count;
            while self.held > self.most {
                self.raise();
            }
        }
    }

    fn raise(&mut self) {
        // Stepping through empty supports pays only while they are fewer than the entries.
        let mut near = (self.threshold..).take(self.counts.len());
        let least = near.find(|support| self.counts.contains_key(support));
        let least = least.or_else(|| self.counts.keys().min().copied()).expect("some are held");
        self.held -= self.counts.remove(&least).expect("the key was just seen");
        self.threshold = least + 1;
    }
}

impl Sink for Supports<'_> {
    #[inline(always)]
    fn min_support(&self) -> u32 {
        self.threshold
    }

    #[inline(always)]
    fn concept(&mut self, found: Found) {
        self.add(found.support, 1);
    }

    fn pause(&mut self) -> ControlFlow<(), u64> {
        let reached = self.shared.fetch_max(self.threshold, Relaxed);
        if reached > self.threshold {
            self.threshold = reached;
            self.counts.retain(|&support, _| support >= reached);
            self.held = self.counts.values().sum();
        }
        ControlFlow::Continue(0)
    }
}

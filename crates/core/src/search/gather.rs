//! Sinks that hold what one slice of a walk finds, and know what handing it on will cost.

use super::{Count, Found, Sink};

pub(crate) trait Gather: Sink {
    fn clear(&mut self) {}

    /// The rough nanoseconds that it takes to hand on what is held.
    fn cost(&self) -> usize {
        0
    }
}

impl Gather for Count {}

/// Concepts, by the tags of their intents.
#[derive(Default)]
pub(crate) struct Intents {
    min_support: u32,
    tags: Vec<u64>,
    /// Each concept's length and support.
    concepts: Vec<(u32, u32)>,
}

impl Intents {
    pub fn new(min_support: u32) -> Self {
        Self { min_support, ..Self::default() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u64], u32)> {
        let mut rest = &self.tags[..];
        self.concepts.iter().map(move |&(len, support)| {
            (rest.split_off(..len as usize).expect("each intent was appended"), support)
        })
    }
}

impl Sink for Intents {
    #[inline(always)]
    fn min_support(&self) -> u32 {
        self.min_support
    }

    fn concept(&mut self, found: Found) {
        self.tags.extend(found.intent);
        self.concepts.push((found.intent.len() as u32, found.support));
    }
}

impl Gather for Intents {
    fn clear(&mut self) {
        self.tags.clear();
        self.concepts.clear();
    }

    fn cost(&self) -> usize {
        40 * self.concepts.len() + 15 * self.tags.len()
    }
}

/// Edges, by the keys of their ends.
#[derive(Default)]
pub(crate) struct Links {
    min_support: u32,
    lower: Vec<u64>,
    upper: Vec<u64>,
}

impl Links {
    pub fn new(min_support: u32) -> Self {
        Self { min_support, ..Self::default() }
    }

    /// Lower and upper.
    pub fn iter(&self) -> impl Iterator<Item = (u64, u64)> {
        self.lower.iter().copied().zip(self.upper.iter().copied())
    }
}

impl Sink for Links {
    const EDGES: bool = true;
    const CONCEPTS: bool = false;

    #[inline(always)]
    fn min_support(&self) -> u32 {
        self.min_support
    }

    #[inline(always)]
    fn concept(&mut self, found: Found) {
        self.upper.resize(self.lower.len(), found.key);
    }

    #[inline(always)]
    fn lower_covers(&mut self) -> &mut Vec<u64> {
        &mut self.lower
    }
}

impl Gather for Links {
    fn clear(&mut self) {
        self.lower.clear();
        self.upper.clear();
    }

    fn cost(&self) -> usize {
        20 * self.lower.len()
    }
}

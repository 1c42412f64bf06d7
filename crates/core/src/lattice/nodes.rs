//! The concepts of a lattice, without their edges.

use std::cmp::Reverse;

use super::intents::Intents;
use crate::ConceptId;

/// The support of a slot that holds no concept.
const VACANT: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    pub supports: Vec<u32>,
    pub intents: Intents,
    vacant: Vec<ConceptId>,
    retired: usize,
}

impl Nodes {
    pub fn new(supports: Vec<u32>, intents: Intents) -> Self {
        Self { supports, intents, vacant: Vec::new(), retired: 0 }
    }

    pub fn len(&self) -> usize {
        self.supports.len() - self.vacant.len() - self.retired
    }

    pub fn holds(&self, concept: ConceptId) -> bool {
        self.supports.get(concept.index()).is_some_and(|&support| support != VACANT)
    }

    pub fn ids(&self) -> impl Iterator<Item = ConceptId> + Clone {
        let slots = (0..).zip(&self.supports);
        slots.filter(|&(_, &support)| support != VACANT).map(|(slot, _)| ConceptId(slot))
    }

    #[inline]
    pub fn support(&self, concept: ConceptId) -> u32 {
        self.supports[concept.index()]
    }

    /// The support of the concept that has `better` before it, by falling support.
    pub fn support_after(&self, better: usize) -> Option<u32> {
        (better < self.len()).then(|| {
            let mut supports: Vec<_> = self.ids().map(|id| Reverse(self.support(id))).collect();
            supports.select_nth_unstable(better).1.0
        })
    }

    /// Takes a slot for a concept. The caller sets its intent.
    #[inline]
    pub fn add(&mut self, support: u32) -> ConceptId {
        let concept = self.vacant.pop().unwrap_or_else(|| {
            self.supports.push(VACANT);
            ConceptId::new(self.supports.len() - 1)
        });
        self.supports[concept.index()] = support;
        concept
    }

    /// Removes a concept, but keeps its intent readable and its slot unused until [`Self::release`].
    #[inline]
    pub fn retire(&mut self, concept: ConceptId) {
        self.supports[concept.index()] = VACANT;
        self.retired += 1;
    }

    #[inline]
    pub fn release(&mut self, concept: ConceptId) {
        self.retired -= 1;
        if let Intents::Lists { lists, .. } = &mut self.intents {
            lists.clear(concept.index());
        }
        self.vacant.push(concept);
    }
}

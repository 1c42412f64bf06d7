//! The inverse of AddAtom and AddCoatom: takes out the concepts that one object or attribute made.
//!
//! The concepts that have it are *marked*. A marked concept dies if some unmarked one, its
//! generator, differs from it by nothing else. Every marked concept behind a dying one dies too, so
//! the dying are found by going ahead from the first, and each generator from the one before.

use super::Changes;
use super::floor::Floor;
use super::marks::Marks;
use crate::ConceptId;
use crate::lattice::covers::{Edges, Way};
use crate::lattice::nodes::Nodes;

/// A marked concept's note is itself until its fate is known, and then its generator or this.
const SURVIVES: ConceptId = ConceptId(u32::MAX);

pub(super) struct Dissolve<'a> {
    pub way: Way,
    pub nodes: &'a mut Nodes,
    pub edges: Edges<'a>,
    pub marks: &'a mut Marks,
    /// The bottom and the index of its covers, where it can be a generator.
    pub floor: Option<(ConceptId, &'a mut Floor)>,
}

impl Dissolve<'_> {
    /// Whether `target` is `concept` or lies ahead of it.
    #[inline]
    fn leads_to(&self, concept: ConceptId, target: ConceptId) -> bool {
        match self.way {
            Way::Up => self.nodes.intents.is_subset(target, concept),
            Way::Down => self.nodes.intents.is_subset(concept, target),
        }
    }

    /// Whether a concept behind `marked` differs from it by one object or attribute.
    #[inline]
    pub fn generates(&self, concept: ConceptId, marked: ConceptId) -> bool {
        let size = |concept| match self.way {
            Way::Up => self.nodes.support(concept) as usize,
            Way::Down => self.nodes.intents.get(concept).len(),
        };
        size(concept) + 1 == size(marked)
    }

    /// An unmarked cover of `concept` on the way to `target`.
    #[inline]
    fn step(&self, concept: ConceptId, target: ConceptId) -> Option<ConceptId> {
        match &self.floor {
            Some((bottom, floor)) if *bottom == concept => {
                floor.containing(self.nodes, self.nodes.intents.get(target))
            }
            _ => {
                let on_the_way = |&cover: &ConceptId| {
                    self.leads_to(cover, target) && self.marks.get(cover).is_none()
                };
                self.edges.ahead(concept).iter().copied().find(on_the_way)
            }
        }
    }

    /// The generator of a marked concept, if it has one, given any unmarked concept behind it.
    #[inline]
    pub fn generator(&self, marked: ConceptId, mut behind: ConceptId) -> Option<ConceptId> {
        while !self.generates(behind, marked) {
            behind = self.step(behind, marked)?;
        }
        Some(behind)
    }

    /// Takes out these concepts, each given with its generator, and all that die with them. Returns
    /// what takes the place of the last concept ahead, if that died.
    pub fn run(
        mut self,
        mut dying: Vec<(ConceptId, ConceptId)>,
        changes: &mut Changes,
    ) -> Option<ConceptId> {
        dying.iter().for_each(|&(concept, generator)| self.marks.set(concept, generator));
        let mut end = None;
        while let Some((concept, generator)) = dying.pop() {
            match &mut self.floor {
                Some((bottom, floor)) if *bottom == generator => {
                    floor.unlink(self.nodes, &mut self.edges, generator, concept)
                }
                _ => self.edges.unlink(generator, concept),
            }
            let covers = self.edges.ahead(concept).len();
            for place in 0..covers {
                let cover = self.edges.ahead(concept)[place];
                match (self.step(generator, cover), &mut self.floor) {
                    (None, Some((bottom, floor))) if *bottom == generator => {
                        floor.link(self.nodes, &mut self.edges, generator, cover)
                    }
                    (None, _) => self.edges.link(generator, cover),
                    (Some(between), _) if self.marks.get(cover) == Some(cover) => {
                        let fate = self.generator(cover, between);
                        self.marks.set(cover, fate.unwrap_or(SURVIVES));
                        dying.extend(fate.map(|generator| (cover, generator)));
                    }
                    (Some(_), _) => {}
                }
            }
            if covers == 0 {
                end = Some(generator);
            }
            self.edges.unlink_all(concept);
            self.nodes.retire(concept);
            changes.gone.push(concept);
        }
        changes.changed.retain(|&concept| self.nodes.holds(concept));
        end
    }
}

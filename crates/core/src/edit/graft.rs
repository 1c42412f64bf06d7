//! Taking over the result of a batch search, while the concepts already held keep their ids.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::Changes;
use crate::lattice::covers::{Covers, Way};
use crate::lattice::nodes::Nodes;
use crate::lists::Lists;
use crate::{AttributeId, Concept, ConceptId, Lattice};

/// What makes a concept after an edit the same as one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Identity {
    Intent,
    /// Its extent, where the edit added this attribute.
    Added(AttributeId),
    /// Its extent, where the edit removed this attribute.
    Removed(AttributeId),
}

/// Some held concepts, to be found by what identifies them.
pub(super) struct Known {
    identity: Identity,
    state: RandomState,
    table: HashTable<(u64, ConceptId)>,
}

impl Known {
    pub fn new(
        lattice: &Lattice,
        held: impl Iterator<Item = ConceptId>,
        identity: Identity,
    ) -> Self {
        let mut known = Self { identity, state: RandomState::default(), table: HashTable::new() };
        known.extend(lattice, held);
        known
    }

    pub fn extend(&mut self, lattice: &Lattice, held: impl Iterator<Item = ConceptId>) {
        let mut key = Vec::new();
        for concept in held.map(|id| lattice.concept(id)) {
            let hash = self.key(concept.support(), concept.attributes(), &mut key);
            self.table.insert_unique(hash, (hash, concept.id()), |&(hash, _)| hash);
        }
    }

    /// Sets `key` to what identifies a concept, and returns its hash.
    fn key(
        &self,
        support: u32,
        intent: impl Iterator<Item = AttributeId>,
        key: &mut Vec<u32>,
    ) -> u64 {
        // Two intents that differ by at most one attribute have one extent if they have one support.
        let ignored = match self.identity {
            Identity::Intent => None,
            Identity::Added(attribute) | Identity::Removed(attribute) => Some(attribute),
        };
        key.clear();
        key.extend(ignored.map(|_| support));
        intent.filter(|&id| Some(id) != ignored).for_each(|id| key.push(id.0));
        self.state.hash_one(key)
    }

    /// The known concept that is the same as one with this support and rising intent.
    pub fn find(
        &self,
        lattice: &Lattice,
        (support, intent): (u32, impl Iterator<Item = AttributeId>),
        [own, wanted]: &mut [Vec<u32>; 2],
    ) -> Option<ConceptId> {
        let hash = self.key(support, intent, wanted);
        let is_same = |&(held, id): &(u64, ConceptId)| {
            let concept = lattice.concept(id);
            held == hash
                && self.key(concept.support(), concept.attributes(), own) == hash
                && own == wanted
        };
        self.table.find(hash, is_same).map(|&(_, id)| id)
    }

    /// The same for each concept of a freshly searched lattice, whose attributes have these rising
    /// ids in `lattice`.
    fn counterparts(
        &self,
        lattice: &Lattice,
        fresh: &Lattice,
        attributes: &[AttributeId],
    ) -> Vec<Option<ConceptId>> {
        let mut keys = Default::default();
        let counterpart = |concept: Concept| {
            let intent = concept.attributes().map(|id| attributes[id.index()]);
            self.find(lattice, (concept.support(), intent), &mut keys)
        };
        fresh.concepts().map(counterpart).collect()
    }
}

impl Lattice {
    /// Gives an id to each concept of `fresh` that has none, and notes it as born.
    fn admit(
        &mut self,
        ids: &[Option<ConceptId>],
        fresh: &Self,
        attributes: &[AttributeId],
        changes: &mut Changes,
    ) -> Vec<ConceptId> {
        let admitted = fresh.concepts().zip(ids).map(|(concept, id)| {
            id.unwrap_or_else(|| {
                let id = self.nodes.add(concept.support());
                self.nodes
                    .intents
                    .set(id, concept.attributes().map(|attribute| attributes[attribute.index()]));
                changes.born.push(id);
                id
            })
        });
        admitted.collect()
    }

    /// Adds the concepts of `part` that are not held. It is an upward-closed part of the whole
    /// lattice, in which these attributes are numbered from 0.
    pub(super) fn graft(&mut self, part: &Self, attributes: &[AttributeId]) -> Changes {
        let intents = &self.nodes.intents;
        let known = intents.encoded(attributes, |within| {
            let held = self.nodes.ids().filter(|&id| intents.get(id).is_subset(within));
            Known::new(self, held, Identity::Intent)
        });
        self.graft_beside(&known, part, attributes)
    }

    /// The same, given at least the held concepts that lie in `part`.
    pub(super) fn graft_beside(
        &mut self,
        known: &Known,
        part: &Self,
        attributes: &[AttributeId],
    ) -> Changes {
        let known = known.counterparts(self, part, attributes);
        let mut changes = Changes::default();
        let ids = self.admit(&known, part, attributes, &mut changes);
        if changes.born.is_empty() {
            return changes;
        }
        // Nothing held lies below a concept that was not, so only the new ones' upper edges are new.
        let mut edges = self.covers.edit(Way::Up);
        changes.born.iter().for_each(|&id| edges.admit(id));
        for upper in part.concepts() {
            for lower in upper.lower_covers().iter().filter(|lower| known[lower.index()].is_none())
            {
                edges.link(ids[lower.index()], ids[upper.id().index()]);
            }
        }
        self.top = part.top.map(|top| ids[top.index()]);
        let reaches_bottom = attributes.len() == self.context.attribute_count();
        self.bottom = part.bottom.filter(|_| reaches_bottom).map(|bottom| ids[bottom.index()]);
        self.editor.floor.take();
        changes
    }

    /// Becomes `fresh`, the lattice of this one's context after an edit.
    pub(crate) fn adopt(&mut self, fresh: Self, identity: Identity) -> Changes {
        let mut changes = Changes::default();
        let attributes: Vec<_> = fresh.context.attributes().collect();
        let before = |&id: &AttributeId| match identity {
            Identity::Removed(removed) if id >= removed => AttributeId(id.0 + 1),
            _ => id,
        };
        let old_attributes: Vec<_> = attributes.iter().map(before).collect();
        let known = Known::new(self, self.nodes.ids(), identity).counterparts(
            self,
            &fresh,
            &old_attributes,
        );
        let marks = self.editor.marks.reset(self.nodes.supports.len());
        for (concept, id) in
            fresh.concepts().zip(&known).filter_map(|(concept, &id)| Some((concept, id?)))
        {
            marks.set(id, id);
            let size = |nodes: &Nodes, id| (nodes.support(id), nodes.intents.get(id).len());
            if size(&self.nodes, id) != size(&fresh.nodes, concept.id()) {
                changes.changed.push(id);
            }
            self.nodes.supports[id.index()] = concept.support();
            if identity != Identity::Intent {
                self.nodes.intents.set(id, concept.attributes());
            }
        }
        changes.gone.extend(self.nodes.ids().filter(|&id| marks.get(id).is_none()));
        changes.gone.iter().for_each(|&id| self.nodes.retire(id));
        let ids = self.admit(&known, &fresh, &attributes, &mut changes);

        let mut lower = Lists::default();
        lower.grow(self.slots());
        for (concept, id) in fresh.concepts().zip(&ids) {
            lower.set(id.index(), concept.lower_covers().iter().map(|cover| ids[cover.index()]));
        }
        self.covers = Covers::new(Way::Down, lower, fresh.edge_count());
        [self.top, self.bottom] =
            [fresh.top, fresh.bottom].map(|end| end.map(|end| ids[end.index()]));
        (self.context, self.compression) = (fresh.context, fresh.compression);
        self.editor.floor.take();
        changes
    }
}

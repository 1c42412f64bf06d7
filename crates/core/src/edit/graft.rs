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

impl Lattice {
    /// For each concept of a freshly searched lattice, whose attributes have these rising ids here,
    /// the same one among `held`.
    fn counterparts(
        &self,
        held: impl Iterator<Item = ConceptId>,
        fresh: &Self,
        attributes: &[AttributeId],
        identity: Identity,
    ) -> Vec<Option<ConceptId>> {
        // Two intents that differ by at most one attribute have one extent if they have one support.
        let ignored = match identity {
            Identity::Intent => None,
            Identity::Added(attribute) | Identity::Removed(attribute) => Some(attribute),
        };
        let state = RandomState::default();
        let key = |concept: Concept, attributes: Option<&[AttributeId]>, key: &mut Vec<u32>| {
            key.clear();
            key.extend(ignored.map(|_| concept.support()));
            let intent = concept
                .attributes()
                .map(|id| attributes.map_or(id, |attributes| attributes[id.index()]));
            intent.filter(|&id| Some(id) != ignored).for_each(|id| key.push(id.0));
            state.hash_one(key)
        };
        let (mut table, mut own, mut wanted) = (HashTable::new(), Vec::new(), Vec::new());
        for id in held {
            let hash = key(self.concept(id), None, &mut own);
            table.insert_unique(hash, (hash, id), |&(hash, _)| hash);
        }
        let counterpart = |concept| {
            let hash = key(concept, Some(attributes), &mut wanted);
            let is_same = |&(held, id): &(u64, ConceptId)| {
                held == hash && key(self.concept(id), None, &mut own) == hash && own == wanted
            };
            table.find(hash, is_same).map(|&(_, id)| id)
        };
        fresh.concepts().map(counterpart).collect()
    }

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
            self.counterparts(held, part, attributes, Identity::Intent)
        });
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
        let known = self.counterparts(self.nodes.ids(), &fresh, &old_attributes, identity);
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

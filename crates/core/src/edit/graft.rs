//! Taking over the result of a batch search, while the concepts already held keep their ids.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::Changes;
use crate::lattice::covers::{Covers, Way};
use crate::lists::Lists;
use crate::{AttributeId, ConceptId, Lattice};

impl Lattice {
    /// For each concept of a freshly searched lattice, whose attributes have these rising ids here,
    /// the one among `held` with the same intent.
    fn counterparts(
        &self,
        held: impl Iterator<Item = ConceptId>,
        fresh: &Self,
        attributes: &[AttributeId],
    ) -> Vec<Option<ConceptId>> {
        fn hash(state: &RandomState, intent: impl Iterator<Item = AttributeId>) -> u64 {
            let mut hasher = state.build_hasher();
            intent.for_each(|attribute| hasher.write_u32(attribute.0));
            hasher.finish()
        }
        let state = RandomState::default();
        let own = |id: ConceptId| self.nodes.intents.get(id).iter();
        let mut table = HashTable::new();
        for id in held {
            let hashed = hash(&state, own(id));
            table.insert_unique(hashed, (hashed, id), |&(hashed, _)| hashed);
        }
        let counterpart = |concept: crate::Concept| {
            let intent = concept.attributes().map(|attribute| attributes[attribute.index()]);
            let found =
                table.find(hash(&state, intent.clone()), |&(_, id)| own(id).eq(intent.clone()));
            found.map(|&(_, id)| id)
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
            self.counterparts(held, part, attributes)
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

    /// Becomes `fresh`, the lattice of this one's context after objects or crosses were added.
    pub(crate) fn adopt(&mut self, fresh: Self) -> Changes {
        let mut changes = Changes::default();
        let attributes: Vec<_> = fresh.context.attributes().collect();
        let known = self.counterparts(self.nodes.ids(), &fresh, &attributes);
        let marks = self.editor.marks.reset(self.nodes.supports.len());
        for (concept, id) in
            fresh.concepts().zip(&known).filter_map(|(concept, &id)| Some((concept, id?)))
        {
            marks.set(id, id);
            if std::mem::replace(&mut self.nodes.supports[id.index()], concept.support())
                != concept.support()
            {
                changes.changed.push(id);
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

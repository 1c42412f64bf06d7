//! An index of the concepts from which an edit sets out: the atoms or, in a compressed lattice, the
//! lowest concepts held.
//!
//! There can be as many as there are objects, so scanning them all would make each edit cost in
//! proportion to the context.

use super::add_atom::Maximal;
use super::lenses::RowLens;
use crate::lattice::covers::Edges;
use crate::lattice::intents::Intent;
use crate::lattice::nodes::Nodes;
use crate::{AttributeId, ConceptId};

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct Floor {
    /// If there is a bottom, in the order of its upper covers.
    members: Vec<ConceptId>,
    /// Each concept's place in `members`, or `ABSENT`.
    places: Vec<u32>,
    /// For each attribute, the members that have it, and former members not yet swept out.
    holders: Vec<Vec<ConceptId>>,
    entries: usize,
    stale_entries: usize,
}

impl Floor {
    pub fn new(nodes: &Nodes, members: impl IntoIterator<Item = ConceptId>) -> Self {
        let mut floor = Self::default();
        members.into_iter().for_each(|member| floor.add(nodes, member));
        floor
    }

    #[inline]
    pub fn holds(&self, concept: ConceptId) -> bool {
        self.places.get(concept.index()).is_some_and(|&place| place != ABSENT)
    }

    fn add(&mut self, nodes: &Nodes, concept: ConceptId) {
        if self.places.len() <= concept.index() {
            self.places.resize(concept.index() + 1, ABSENT);
        }
        self.places[concept.index()] = self.members.len() as u32;
        self.members.push(concept);
        self.index(nodes, concept);
    }

    fn index(&mut self, nodes: &Nodes, concept: ConceptId) {
        nodes.intents.get(concept).iter().for_each(|attribute| {
            if self.holders.len() <= attribute.index() {
                self.holders.resize_with(attribute.index() + 1, Vec::new);
            }
            self.holders[attribute.index()].push(concept);
            self.entries += 1;
        });
    }

    /// Makes a concept an atom.
    pub fn link(&mut self, nodes: &Nodes, edges: &mut Edges, bottom: ConceptId, atom: ConceptId) {
        edges.link(bottom, atom);
        self.add(nodes, atom);
    }

    /// Makes an atom no longer one.
    pub fn unlink(&mut self, nodes: &Nodes, edges: &mut Edges, bottom: ConceptId, atom: ConceptId) {
        let place = self.places[atom.index()];
        edges.unlink_at(bottom, place as usize);
        self.members.swap_remove(place as usize);
        if let Some(moved) = self.members.get(place as usize) {
            self.places[moved.index()] = place;
        }
        self.places[atom.index()] = ABSENT;
        self.stale_entries += nodes.intents.get(atom).len();
        if self.stale_entries > self.entries / 2 + self.holders.len() {
            self.holders.iter_mut().for_each(Vec::clear);
            (self.entries, self.stale_entries) = (0, 0);
            (0..self.members.len()).for_each(|place| self.index(nodes, self.members[place]));
        }
    }

    fn holders(&self, attribute: AttributeId) -> &[ConceptId] {
        self.holders.get(attribute.index()).map_or(&[], Vec::as_slice)
    }

    /// A member that has all of these attributes.
    pub fn containing(&self, nodes: &Nodes, intent: Intent) -> Option<ConceptId> {
        let rarest = intent
            .iter()
            .map(|attribute| self.holders(attribute))
            .min_by_key(|holders| holders.len());
        let has_them = nodes.intents.having(intent);
        rarest
            .unwrap_or(&self.members)
            .iter()
            .copied()
            .find(|&member| has_them(member) && self.holds(member))
    }

    /// The members whose cuts by a row are maximal.
    pub(super) fn nearest<L: RowLens>(
        &self,
        nodes: &Nodes,
        lens: &L,
        row: &[AttributeId],
    ) -> Maximal<L> {
        let mut nearest = Maximal::<L>(Vec::new());
        self.members.first().inspect(|&&any| nearest.offer(any, lens.cut(nodes, any)));
        let mut attributes = row.to_vec();
        attributes.sort_unstable_by_key(|&attribute| self.holders(attribute).len());
        // Rare attributes first. A member not yet seen has only the remaining ones, so the search
        // can end as soon as some member has them all, which spares the long lists.
        for (done, &attribute) in attributes.iter().enumerate() {
            let remaining = lens.cut_of(attributes[done..].iter().copied());
            if nearest.includes(&remaining) {
                break;
            }
            let holders = self.holders(attribute).chunks(64);
            for &member in holders.inspect(|chunk| nodes.intents.prefetch(chunk)).flatten() {
                if self.stale_entries > 0 && !self.holds(member) {
                    continue;
                }
                let cut = lens.cut(nodes, member);
                let is_last = L::includes(&cut, &remaining);
                nearest.offer(member, cut);
                if is_last {
                    return nearest;
                }
            }
        }
        nearest
    }
}

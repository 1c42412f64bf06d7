//! An index of the concepts from which an edit sets out: the atoms or, in a compressed lattice, the
//! lowest concepts held.
//!
//! There can be as many as there are objects, so scanning them all would make each edit cost in
//! proportion to the context. Each member takes the next *slot* when it joins, and each attribute
//! knows the slots of the members that have it.

mod nearest;

use crate::kernel::{Block, LANES};
use crate::lattice::covers::Edges;
use crate::lattice::intents::Intent;
use crate::lattice::nodes::Nodes;
use crate::threshold::Threshold;
use crate::{AttributeId, ConceptId, bits};

/// An attribute is *common* if more than one in this many members has it.
const COMMON: Threshold<usize> = Threshold { shipped: 64, small: 4 };

/// The slots in one block of bits.
const STRETCH: usize = 64 * LANES;

#[derive(Clone, Debug, Default)]
pub(crate) struct Floor {
    /// If there is a bottom, in the order of its upper covers.
    members: Vec<ConceptId>,
    /// For each concept that is a member, its place in `members` and its slot.
    places: Vec<(u32, u32)>,
    /// The concept that took each slot.
    slots: Vec<ConceptId>,
    /// The slots whose concepts are still members. The others are swept out now and then.
    in_use: Vec<Block>,
    holders: Vec<Holders>,
    entries: usize,
    stale_entries: usize,
}

/// The slots whose concepts have one attribute.
#[derive(Clone, Debug, Default)]
struct Holders {
    list: Vec<u32>,
    /// The same as bits, up to the last of them. It is empty unless the attribute is common.
    bits: Vec<Block>,
}

static NO_HOLDERS: Holders = Holders { list: Vec::new(), bits: Vec::new() };

impl Holders {
    /// Adds the newest slot.
    fn push(&mut self, slot: u32) {
        self.list.push(slot);
        let share = self.list.len() * COMMON.get();
        // An attribute stays common for a while, so that its bits are not made over and over.
        if 2 * share < slot as usize {
            self.bits = Vec::new();
        } else if !self.bits.is_empty() {
            insert(&mut self.bits, slot);
        } else if share > slot as usize {
            self.list.iter().for_each(|&slot| insert(&mut self.bits, slot));
        }
    }
}

fn insert(blocks: &mut Vec<Block>, slot: u32) {
    blocks.resize(blocks.len().max(slot as usize / STRETCH + 1), [0; LANES]);
    bits::insert(blocks.as_flattened_mut(), slot as usize);
}

impl Floor {
    pub fn new(nodes: &Nodes, members: impl IntoIterator<Item = ConceptId>) -> Self {
        let mut floor = Self::default();
        members.into_iter().for_each(|member| floor.add(nodes, member));
        floor
    }

    fn add(&mut self, nodes: &Nodes, concept: ConceptId) {
        if self.places.len() <= concept.index() {
            self.places.resize(concept.index() + 1, (0, 0));
        }
        let slot = self.slots.len() as u32;
        self.places[concept.index()] = (self.members.len() as u32, slot);
        self.members.push(concept);
        self.slots.push(concept);
        insert(&mut self.in_use, slot);
        self.entries += 1;
        nodes.intents.get(concept).iter().for_each(|attribute| {
            if self.holders.len() <= attribute.index() {
                self.holders.resize_with(attribute.index() + 1, Holders::default);
            }
            self.holders[attribute.index()].push(slot);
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
        let (place, slot) = self.places[atom.index()];
        edges.unlink_at(bottom, place as usize);
        self.members.swap_remove(place as usize);
        if let Some(moved) = self.members.get(place as usize) {
            self.places[moved.index()].0 = place;
        }
        self.in_use.as_flattened_mut()[slot as usize / 64] &= !(1 << (slot % 64));
        self.stale_entries += 1 + nodes.intents.get(atom).len();
        if self.stale_entries > self.entries / 2 + self.holders.len() {
            self.sweep(nodes);
        }
    }

    fn sweep(&mut self, nodes: &Nodes) {
        for holders in &mut self.holders {
            holders.list.clear();
            holders.bits.clear();
        }
        self.slots.clear();
        self.in_use.clear();
        (self.entries, self.stale_entries) = (0, 0);
        std::mem::take(&mut self.members).into_iter().for_each(|member| self.add(nodes, member));
    }

    fn holders(&self, attribute: AttributeId) -> &Holders {
        self.holders.get(attribute.index()).unwrap_or(&NO_HOLDERS)
    }

    #[inline]
    fn is_in_use(&self, slot: u32) -> bool {
        bits::contains(self.in_use.as_flattened(), slot as usize)
    }

    /// A member that has all of these attributes.
    pub fn containing(&self, nodes: &Nodes, intent: Intent) -> Option<ConceptId> {
        let lists = intent.iter().map(|attribute| &self.holders(attribute).list);
        let Some(rarest) = lists.min_by_key(|list| list.len()) else {
            return self.members.first().copied();
        };
        let has_them = nodes.intents.having(intent);
        let in_use = rarest.iter().filter(|&&slot| self.is_in_use(slot));
        in_use.map(|&slot| self.slots[slot as usize]).find(|&member| has_them(member))
    }
}

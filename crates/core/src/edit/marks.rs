//! Notes on concepts that last for one edit, and cost nothing to clear.

use crate::ConceptId;
use crate::lattice::covers::Edges;

#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    /// A note counts if it carries the current round.
    notes: Vec<(u32, ConceptId)>,
    round: u32,
}

impl Marks {
    /// Forgets all notes, and makes room for these many slots.
    pub fn reset(&mut self, slots: usize) -> &mut Self {
        if self.round == u32::MAX {
            *self = Self::default();
        }
        self.round += 1;
        if self.notes.len() < slots {
            self.notes = bytemuck::zeroed_vec(slots + slots / 2);
        }
        self
    }

    #[inline]
    pub fn get(&self, concept: ConceptId) -> Option<ConceptId> {
        let (round, note) = self.notes[concept.index()];
        (round == self.round).then_some(note)
    }

    #[inline]
    pub fn set(&mut self, concept: ConceptId, note: ConceptId) {
        self.notes[concept.index()] = (self.round, note);
    }

    /// Extends a list of distinct concepts by all unmarked ones ahead, and marks each with itself.
    pub fn spread(&mut self, edges: &Edges, reached: &mut Vec<ConceptId>) {
        reached.iter().for_each(|&concept| self.set(concept, concept));
        let (mut next, mut len) = (0, reached.len());
        while next < len {
            let covers = edges.ahead(reached[next]);
            if reached.len() < len + covers.len() {
                reached.resize(2 * len + covers.len() + 64, ConceptId::default());
            }
            // Whether a cover is new cannot be predicted, so it is not branched on.
            for &cover in covers {
                let note = std::mem::replace(&mut self.notes[cover.index()], (self.round, cover));
                reached[len] = cover;
                len += usize::from(note.0 != self.round);
            }
            next += 1;
        }
        reached.truncate(len);
    }
}

//! What an edit did to a lattice.

use crate::lattice::nodes::Nodes;
use crate::{AttributeId, ConceptId};

/// What an edit did to a lattice. Each list is in no order, and no concept is in two of the first
/// three.
///
/// Through an edit of objects or cells, a concept stays the same one if its intent does. Through an
/// edit of attributes, it stays the same one if its extent does.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// The concepts that are new: for an insertion, AddAtom's *N*.
    pub born: Vec<ConceptId>,
    /// The surviving concepts whose extent or intent changed: for an insertion, *M*.
    pub changed: Vec<ConceptId>,
    /// The concepts that are no longer held. A later edit may reuse their ids.
    pub gone: Vec<ConceptId>,
    /// The concepts from which AddAtom or AddCoatom split the new ones: for an insertion, *G*.
    pub generators: Vec<ConceptId>,
    gone_attributes: Vec<AttributeId>,
    gone_ends: Vec<usize>,
    /// Whether the lists come from several steps, and may overlap.
    compound: bool,
}

impl Changes {
    /// The intent of each concept in [`gone`](Self::gone), in the attribute ids before the edit.
    pub fn gone_intents(&self) -> impl Iterator<Item = &[AttributeId]> {
        let starts = [0].into_iter().chain(self.gone_ends.iter().copied());
        starts.zip(&self.gone_ends).map(|(start, &end)| &self.gone_attributes[start..end])
    }

    pub(crate) fn clear(&mut self) {
        self.born.clear();
        self.changed.clear();
        self.generators.clear();
    }

    /// Adds a later step of the same edit.
    pub(crate) fn absorb(&mut self, later: Self) {
        if self.born.is_empty() && self.changed.is_empty() && self.gone.is_empty() {
            *self = later;
            return;
        }
        self.compound = true;
        self.born.extend(later.born);
        self.gone.extend(later.gone);
        self.generators.extend(later.generators);
        // The same concepts change again and again, so growing is put off while it can be.
        if self.changed.len() + later.changed.len() > self.changed.capacity().max(1 << 20) {
            into_set(&mut self.changed);
            self.changed.reserve(self.changed.len());
        }
        self.changed.extend(later.changed);
    }

    /// Ends the edit: nets out its steps, and only now frees the slots of the concepts that went.
    pub(crate) fn finish(self, nodes: &mut Nodes) -> Self {
        self.finish_widening(nodes, usize::MAX)
    }

    /// The same, for an edit that may have added attributes to the `known` ones.
    pub(crate) fn finish_widening(mut self, nodes: &mut Nodes, known: usize) -> Self {
        let retired = self.compound.then(|| self.gone.clone());
        if self.compound {
            into_set(&mut self.born);
            let is_old = |concept: &ConceptId| self.born.binary_search(concept).is_err();
            self.gone.retain(is_old);
            for survivors in [&mut self.changed, &mut self.generators] {
                into_set(survivors);
                survivors.retain(|concept| is_old(concept) && nodes.holds(*concept));
            }
            self.born.retain(|&concept| nodes.holds(concept));
        }
        self.gone_ends.reserve(self.gone.len());
        self.gone_attributes.reserve(8 * self.gone.len());
        for &concept in &self.gone {
            let intent = nodes.intents.get(concept).iter().filter(|id| id.index() < known);
            intent.for_each(|attribute| self.gone_attributes.push(attribute));
            self.gone_ends.push(self.gone_attributes.len());
        }
        retired.as_ref().unwrap_or(&self.gone).iter().for_each(|&concept| nodes.release(concept));
        self
    }
}

fn into_set(concepts: &mut Vec<ConceptId>) {
    concepts.sort_unstable();
    concepts.dedup();
}

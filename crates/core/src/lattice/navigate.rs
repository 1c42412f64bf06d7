//! Finding concepts, and moving among them. In a compressed lattice, `None` means that the concept
//! is not held.

use foldhash::HashSet;

use super::covers::Way;
use super::intents::Intent;
use crate::{AttributeId, Concept, ConceptId, Lattice, ObjectId};

impl Lattice {
    /// The highest concept that has all of these attributes, if it is held.
    ///
    /// The first look-up takes time linear in the lattice, to index it.
    pub fn find(&self, attributes: &[AttributeId]) -> Option<Concept<'_>> {
        self.nodes.intents.encoded(&self.context.normalised(attributes), |intent| {
            let below = self.floor().containing(&self.nodes, intent);
            below.map(|below| self.climb(below, intent)).or(self.bottom).map(|id| self.concept(id))
        })
    }

    /// The highest concept that has these attributes, from any concept that has them.
    pub(crate) fn climb(&self, mut concept: ConceptId, intent: Intent) -> ConceptId {
        let has_them = self.nodes.intents.having(intent);
        while let Some(&cover) =
            self.covers.of(concept, Way::Up).iter().find(|&&cover| has_them(cover))
        {
            concept = cover;
        }
        concept
    }

    /// The lowest concept that has this object, if it is held.
    pub fn object_concept(&self, object: ObjectId) -> Option<Concept<'_>> {
        self.find(self.context.object_intent(object))
    }

    /// The highest concept that has this attribute, if it is held.
    pub fn attribute_concept(&self, attribute: AttributeId) -> Option<Concept<'_>> {
        self.find(&[attribute])
    }

    /// The highest concept below or equal to both, if it is held.
    pub fn meet(&self, a: ConceptId, b: ConceptId) -> Option<Concept<'_>> {
        self.find(&[self.concept(a).intent(), self.concept(b).intent()].concat())
    }

    /// The lowest concept above or equal to both.
    pub fn join(&self, a: ConceptId, b: ConceptId) -> Concept<'_> {
        let (mut common, other) =
            (self.concept(b).intent(), self.nodes.intents.get(self.concept(a).id));
        common.retain(|&attribute| other.contains(attribute));
        let find = |intent: Intent| {
            self.climb(self.floor().containing(&self.nodes, intent).unwrap_or(a), intent)
        };
        self.concept(self.nodes.intents.encoded(&common, find))
    }

    /// Whether `lower` is below or equal to `upper`.
    pub fn is_below(&self, lower: ConceptId, upper: ConceptId) -> bool {
        let intent = |id| self.nodes.intents.get(self.concept(id).id);
        intent(upper).is_subset(intent(lower))
    }

    /// A concept and all above it, in the order of the [listing](Self::listing).
    pub fn filter(&self, concept: ConceptId) -> Vec<ConceptId> {
        self.reach(concept, Way::Up)
    }

    /// A concept and all held below it, in the order of the [listing](Self::listing).
    pub fn ideal(&self, concept: ConceptId) -> Vec<ConceptId> {
        self.reach(concept, Way::Down)
    }

    fn reach(&self, start: ConceptId, way: Way) -> Vec<ConceptId> {
        let mut pending = vec![self.concept(start).id];
        let mut seen: HashSet<_> = pending.iter().copied().collect();
        while let Some(concept) = pending.pop() {
            pending
                .extend(self.covers.of(concept, way).iter().filter(|&&cover| seen.insert(cover)));
        }
        self.in_listing_order(seen.into_iter())
    }
}

//! What the writers of lattices need of one, be it a concept lattice or an EA-lattice.

use concepta_core::{AttributeId, Concept, ConceptId, Context, EaLattice, Lattice, ObjectId};

/// Nodes in the order in which they are written, known by their places in it. The top is first.
pub(super) trait Diagram: Sync {
    fn context(&self) -> &Context;
    fn len(&self) -> usize;
    fn support(&self, place: usize) -> u32;
    /// Replaces the contents of `intent`.
    fn intent(&self, place: usize, intent: &mut Vec<AttributeId>);
    fn extent(&self, place: usize) -> Vec<ObjectId>;
    /// In no order.
    fn upper_covers(&self, place: usize) -> impl Iterator<Item = u32>;
}

pub(super) struct Listed<'a> {
    lattice: &'a Lattice,
    listing: Vec<ConceptId>,
    places: Vec<u32>,
}

impl<'a> Listed<'a> {
    pub fn new(lattice: &'a Lattice) -> Self {
        let (listing, mut places) = (lattice.listing(), vec![0; lattice.slots()]);
        (0..).zip(&listing).for_each(|(place, id)| places[id.index()] = place);
        Self { lattice, listing, places }
    }

    fn concept(&self, place: usize) -> Concept<'a> {
        self.lattice.concept(self.listing[place])
    }
}

impl Diagram for Listed<'_> {
    fn context(&self) -> &Context {
        self.lattice.context()
    }

    fn len(&self) -> usize {
        self.listing.len()
    }

    fn support(&self, place: usize) -> u32 {
        self.concept(place).support()
    }

    fn intent(&self, place: usize, intent: &mut Vec<AttributeId>) {
        intent.clear();
        self.concept(place).attributes().for_each(|attribute| intent.push(attribute));
    }

    fn extent(&self, place: usize) -> Vec<ObjectId> {
        self.concept(place).extent()
    }

    fn upper_covers(&self, place: usize) -> impl Iterator<Item = u32> {
        self.concept(place).upper_covers().iter().map(|id| self.places[id.index()])
    }
}

impl Diagram for EaLattice<'_> {
    fn context(&self) -> &Context {
        self.lattice().context()
    }

    fn len(&self) -> usize {
        self.nodes().len()
    }

    fn support(&self, place: usize) -> u32 {
        EaLattice::support(self, self.nodes()[place])
    }

    fn intent(&self, place: usize, intent: &mut Vec<AttributeId>) {
        *intent = EaLattice::intent(self, self.nodes()[place]);
    }

    fn extent(&self, place: usize) -> Vec<ObjectId> {
        EaLattice::extent(self, self.nodes()[place])
    }

    fn upper_covers(&self, place: usize) -> impl Iterator<Item = u32> {
        EaLattice::upper_covers(self, place).iter().copied()
    }
}

//! One concept of a lattice.

use std::fmt;

use super::covers::Way;
use crate::{AttributeId, ConceptId, Lattice, ObjectId};

/// A concept of a [`Lattice`]: some objects, and all the attributes that they share.
#[derive(Clone, Copy)]
pub struct Concept<'a> {
    pub(crate) lattice: &'a Lattice,
    pub(super) id: ConceptId,
}

impl<'a> Concept<'a> {
    /// The concept's id in its lattice.
    pub fn id(self) -> ConceptId {
        self.id
    }

    /// The number of objects in the extent.
    pub fn support(self) -> u32 {
        self.lattice.nodes.support(self.id)
    }

    /// The attributes, rising.
    pub fn attributes(self) -> impl Iterator<Item = AttributeId> + Clone + use<'a> {
        self.lattice.nodes.intents.get(self.id).iter()
    }

    /// The attributes, rising.
    pub fn intent(self) -> Vec<AttributeId> {
        let mut intent = Vec::with_capacity(self.lattice.nodes.intents.get(self.id).len());
        self.attributes().for_each(|attribute| intent.push(attribute));
        intent
    }

    /// The names of the attributes, in the context's order.
    pub fn attribute_names(self) -> impl Iterator<Item = &'a str> + Clone {
        self.attributes().map(move |attribute| self.lattice.context.attribute_name(attribute))
    }

    /// The objects, rising. They are not stored, but derived by [`Context::extent`].
    ///
    /// [`Context::extent`]: crate::Context::extent
    pub fn extent(self) -> Vec<ObjectId> {
        if self.support() == 0 { Vec::new() } else { self.lattice.context.extent(&self.intent()) }
    }

    /// The next more general concepts, in no order. The first call on a lattice can take time
    /// linear in its edges.
    pub fn upper_covers(self) -> &'a [ConceptId] {
        self.lattice.covers.of(self.id, Way::Up)
    }

    /// The next more special concepts that the lattice holds, in no order. The first call on a
    /// lattice can take time linear in its edges.
    pub fn lower_covers(self) -> &'a [ConceptId] {
        self.lattice.covers.of(self.id, Way::Down)
    }
}

impl PartialEq for Concept<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.lattice, other.lattice) && self.id == other.id
    }
}

impl Eq for Concept<'_> {}

impl fmt::Debug for Concept<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let intent: Vec<_> = self.attribute_names().collect();
        let mut fields = out.debug_struct("Concept");
        fields
            .field("id", &self.id)
            .field("support", &self.support())
            .field("intent", &intent)
            .finish()
    }
}

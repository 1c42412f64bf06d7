//! What an edit did to a lattice.

use crate::ConceptId;

/// What an edit did to a lattice.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// The concepts that are new.
    pub born: Vec<ConceptId>,
    /// The concepts that were there before, and now have another extent or intent.
    pub changed: Vec<ConceptId>,
    /// The concepts from which the new ones were split.
    pub generators: Vec<ConceptId>,
}

impl Changes {
    pub(super) fn clear(&mut self) {
        self.born.clear();
        self.changed.clear();
        self.generators.clear();
    }
}

//! What writers need of an ordered set of concepts, whichever kind it is.

use crate::{AttributeId, Bounds, Context, Measure, ObjectId};

/// Nodes in the order in which they are shown, known by their places in it: a
/// [`Listing`](crate::Listing), an [`EaLattice`](crate::EaLattice) or an
/// [`AocPoset`](crate::AocPoset).
pub trait Diagram: Sync {
    /// The context that the nodes are of.
    fn context(&self) -> &Context;

    /// The number of nodes.
    fn node_count(&self) -> usize;

    /// The number of cover pairs among them.
    fn edge_count(&self) -> usize;

    /// A node's number of objects.
    fn support_at(&self, place: usize) -> u32;

    /// Replaces the contents of `intent` by a node's attributes, rising.
    fn intent_at(&self, place: usize, intent: &mut Vec<AttributeId>);

    /// A node's objects, rising.
    fn extent_at(&self, place: usize) -> Vec<ObjectId>;

    /// Replaces the contents of `covers` by the places of a node's upper covers, in no order.
    fn upper_covers_at(&self, place: usize, covers: &mut Vec<u32>);

    /// The measures that are shown with each node.
    fn measures(&self) -> &[Measure] {
        &[]
    }

    /// A node's value for each of the [measures](Self::measures).
    fn values_at(&self, _place: usize) -> Vec<Bounds> {
        Vec::new()
    }
}

//! The concept lattice, whichever algorithm made it.

mod assemble;
mod collect;
mod concept;
pub(crate) mod covers;
mod diagram;
mod ea;
mod excerpt;
pub(crate) mod intents;
mod key_table;
mod listing;
mod navigate;
pub(crate) mod nodes;
mod restore;

use std::fmt;
use std::sync::Arc;

use crate::edit::{Compression, Editor};
use crate::{ConceptId, Context, Miner, Result};
pub use concept::Concept;
use covers::Covers;
pub use diagram::Diagram;
pub use ea::{EaLattice, EaNode};
pub use excerpt::{Excerpt, Surroundings};
use nodes::Nodes;
pub use restore::HeldConcept;

/// The concepts of a context with their supports and edges, or the upper part of them.
///
/// A concept takes about 20 bytes and its intent, and an edge four; edits add as much again.
/// Extents are not stored, but derived from the context, which the lattice keeps.
///
/// ```
/// use concepta_core::{Context, Lattice};
///
/// let mut lattice = Lattice::build(Context::from_rows([("carp", ["swims"]), ("owl", ["flies"])]))?;
/// lattice.insert("duck", ["swims", "flies"]);
/// assert_eq!((lattice.len(), lattice.bottom().unwrap().support()), (4, 1));
/// # Ok::<(), concepta_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Lattice {
    pub(crate) context: Arc<Context>,
    pub(crate) nodes: Nodes,
    pub(crate) covers: Covers,
    pub(crate) top: Option<ConceptId>,
    /// Present if and only if the lattice is whole.
    pub(crate) bottom: Option<ConceptId>,
    pub(crate) compression: Compression,
    pub(crate) editor: Editor,
}

impl Lattice {
    /// A lattice of these concepts and edges, with no criterion.
    pub(crate) fn from_parts(context: Arc<Context>, nodes: Nodes, covers: Covers) -> Self {
        let (compression, editor) = Default::default();
        Self { context, nodes, covers, top: None, bottom: None, compression, editor }
    }

    /// Finds the top and the bottom among all concepts.
    pub(crate) fn find_ends(&mut self) {
        let len = |&id: &ConceptId| self.nodes.intents.get(id).len();
        self.top = self.nodes.ids().min_by_key(len);
        self.bottom = self.nodes.ids().find(|id| len(id) == self.context.attribute_count());
    }

    /// The whole lattice of a context. [`Miner`] has the options.
    pub fn build(context: impl Into<Arc<Context>>) -> Result<Self> {
        Miner::new().lattice(context)
    }

    /// The context whose lattice this is.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The context as it is now, without a copy. An edit of the lattice then makes one.
    pub fn shared_context(&self) -> Arc<Context> {
        Arc::clone(&self.context)
    }

    /// The number of concepts held.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether no concept is held, as in an iceberg whose threshold even the top misses.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of cover pairs among the concepts held.
    pub fn edge_count(&self) -> usize {
        self.covers.edges
    }

    /// The support threshold in force, or 0 if there is none.
    pub fn min_support(&self) -> u32 {
        self.compression.threshold
    }

    /// One more than the greatest concept id in use: the length of an array indexed by them.
    pub fn slots(&self) -> usize {
        self.nodes.supports.len()
    }

    /// The concept with this id, if it is held.
    pub fn get(&self, id: ConceptId) -> Option<Concept<'_>> {
        self.nodes.holds(id).then_some(Concept { lattice: self, id })
    }

    /// The concept with this id.
    ///
    /// # Panics
    /// If it is not held.
    pub fn concept(&self, id: ConceptId) -> Concept<'_> {
        self.get(id).unwrap_or_else(|| panic!("{id:?} is not in the lattice"))
    }

    /// The concepts, by id.
    pub fn concepts(&self) -> impl Iterator<Item = Concept<'_>> + Clone {
        self.nodes.ids().map(|id| Concept { lattice: self, id })
    }

    /// The concept of all objects, unless the lattice is empty.
    pub fn top(&self) -> Option<Concept<'_>> {
        self.top.map(|id| self.concept(id))
    }

    /// The concept of all attributes, if it is held.
    pub fn bottom(&self) -> Option<Concept<'_>> {
        self.bottom.map(|id| self.concept(id))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.slots() * 16 + self.nodes.intents.bytes() + self.covers.bytes()
    }
}

impl fmt::Debug for Lattice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Lattice")
            .field("objects", &self.context.object_count())
            .field("attributes", &self.context.attribute_count())
            .field("concepts", &self.len())
            .field("edges", &self.edge_count())
            .finish()
    }
}

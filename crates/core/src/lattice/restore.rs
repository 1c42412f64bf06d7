//! Saving and restoring the concepts of a lattice that a search alone would not give back.

use std::sync::Arc;

use super::covers::{Covers, Way};
use super::intents::Intents;
use super::nodes::Nodes;
use crate::edit::Compression;
use crate::lists::Lists;
use crate::{AttributeId, ConceptId, Context, Error, Lattice, Result, Size};

/// A concept as it is saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldConcept {
    /// The attributes, rising.
    pub intent: Vec<AttributeId>,
    /// The number of objects.
    pub support: u32,
    /// The places of its upper covers among the concepts saved before it.
    pub upper_covers: Vec<u32>,
}

impl Lattice {
    /// The concepts held, in the order of the [listing](Self::listing). Unless the lattice
    /// [is shaped](Self::is_shaped), its context and [size](Self::size) are all that need saving.
    pub fn held(&self) -> impl Iterator<Item = HeldConcept> {
        let mut places = vec![0; self.slots()];
        (0..).zip(self.listing()).map(move |(place, id)| {
            places[id.index()] = place;
            let concept = self.concept(id);
            let mut upper_covers: Vec<_> =
                concept.upper_covers().iter().map(|cover| places[cover.index()]).collect();
            upper_covers.sort_unstable();
            HeldConcept { intent: concept.intent(), support: concept.support(), upper_covers }
        })
    }

    /// The lattice that had this context, [size](Self::size), [threshold](Self::min_support) and
    /// [concepts](Self::held).
    ///
    /// # Errors
    /// If the concepts are not ordered as a lattice's are. They are not derived again from the rows.
    pub fn restore(
        context: impl Into<Arc<Context>>,
        size: Size,
        min_support: u32,
        concepts: impl IntoIterator<Item = HeldConcept>,
    ) -> Result<Self> {
        let context = context.into();
        let mut nodes = Nodes::new(Vec::new(), Intents::suiting(&context));
        let (mut upper, mut edges) = (Lists::default(), 0);
        let require = |holds: bool, fault| holds.then_some(()).ok_or(Error::Inconsistent(fault));
        for HeldConcept { intent, support, upper_covers } in concepts {
            let known = intent.last().is_none_or(|last| last.index() < context.attribute_count());
            require(
                known && intent.is_sorted_by(|a, b| a < b),
                "an intent is not a set of the attributes",
            )?;
            require(support as usize <= context.object_count(), "a support exceeds the objects")?;
            let id = nodes.add(support);
            nodes.intents.set(id, intent.into_iter());
            require(upper_covers.is_empty() == (id.0 == 0), "the top is not first and alone")?;
            let is_above = |&cover: &u32| {
                cover < id.0
                    && nodes.support(ConceptId(cover)) > support
                    && nodes.intents.get(ConceptId(cover)).is_subset(nodes.intents.get(id))
            };
            let distinct = upper_covers.is_sorted_by(|a, b| a < b);
            require(distinct && upper_covers.iter().all(is_above), "an edge does not lead up")?;
            edges += upper_covers.len();
            upper.set(id.index(), upper_covers.into_iter().map(ConceptId));
        }
        let mut lattice = Self::from_parts(context, nodes, Covers::new(Way::Up, upper, edges));
        lattice.compression = Compression::by_size(size, min_support);
        lattice.find_ends();
        Ok(lattice)
    }
}

//! Compressed pseudo-lattices: holding only an upward-closed set of concepts.
//!
//! An edit keeps the held concepts exact and upward-closed. Under a criterion of size, the lattice
//! then *settles*: it searches the context for the concepts that have come to qualify, and drops
//! those that no longer do, expansions among them.

use std::cell::LazyCell;
use std::sync::Arc;

use super::Changes;
use super::graft::{Identity, Known};
use crate::job::Resources;
use crate::lattice::covers::Way;
use crate::{AttributeId, ClosedSet, Concept, ConceptId, Lattice, Miner, Result, Size};

/// Why a lattice holds the concepts that it does.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Compression {
    pub size: Size,
    /// Every concept with this support is held, if `size` is a criterion. Any others are expansions.
    pub threshold: u32,
}

impl Compression {
    pub fn by_size(size: Size, threshold: u32) -> Self {
        Self { size, threshold }
    }
}

pub(super) const UNFAILING: &str = "a search without limits or threads cannot fail";

/// Where an edit may have lifted concepts that are not held to the threshold.
pub(super) enum Gain<'a> {
    Nothing,
    Above(&'a [AttributeId]),
    Anywhere,
}

impl Lattice {
    /// The criterion that is applied again after each edit.
    pub fn size(&self) -> Size {
        self.compression.size
    }

    /// Whether every concept of the context is held.
    pub fn is_whole(&self) -> bool {
        self.bottom.is_some()
    }

    /// Whether the concepts held differ from those that [`Lattice::size`] gives, through
    /// [`Lattice::retain`] or [`Miner::expand`].
    pub fn is_shaped(&self) -> bool {
        match self.size().is_whole() {
            true => !self.is_whole(),
            false => {
                self.nodes.supports.iter().any(|&support| support < self.compression.threshold)
            }
        }
    }

    /// Compresses by a function of the caller's, applied this once: removes lowest concepts until
    /// all of them pass. A concept that fails stays if one below it passes.
    pub fn retain(&mut self, mut passes: impl FnMut(Concept) -> bool) -> Changes {
        let mut kept: Vec<_> =
            self.concepts().filter(|&concept| passes(concept)).map(Concept::id).collect();
        let marks = self.editor.marks.reset(self.nodes.supports.len());
        marks.spread(&self.covers.edit(Way::Up), &mut kept);
        let dropped = self.nodes.ids().filter(|&concept| marks.get(concept).is_none()).collect();
        self.compression = Compression::default();
        self.discard(dropped).finish(&mut self.nodes)
    }

    /// Drops the concepts with less than this support.
    pub(super) fn trim(&mut self, min_support: u32) -> Changes {
        let low = (0..).zip(&self.nodes.supports).filter(|&(_, &support)| support < min_support);
        self.discard(low.map(|(slot, _)| ConceptId(slot)).collect())
    }

    /// Drops a downward-closed set of concepts.
    pub(super) fn discard(&mut self, concepts: Vec<ConceptId>) -> Changes {
        if !concepts.is_empty() {
            concepts.iter().for_each(|&concept| self.nodes.retire(concept));
            self.covers.detach(&concepts, |concept| !self.nodes.holds(concept));
            self.top = self.top.filter(|&top| self.nodes.holds(top));
            self.bottom = None;
            self.editor.floor.take();
        }
        let mut changes = Changes::default();
        changes.gone = concepts;
        changes
    }

    /// Applies the criterion again, after an edit that may have made concepts fewer or smaller.
    pub(super) fn settle(&mut self, gain: Gain, has_lost: bool, changes: &mut Changes) {
        let Compression { size, threshold: old } = self.compression;
        if size.is_whole() {
            return;
        }
        let miner = Miner::unfailing(size);
        let resources = miner.lattice_resources();
        let least = size.min_support.of(self.context.object_count());
        let lowest = match size.top {
            _ if self.is_whole() => least,
            Some(_) if has_lost => miner.threshold(&self.context).expect(UNFAILING),
            Some(_) => old.max(least),
            None => least,
        };
        let found = match gain {
            _ if self.is_whole() => None,
            _ if lowest < old => Some(self.graft_iceberg(lowest, resources)),
            Gain::Anywhere => Some(self.graft_iceberg(lowest, resources)),
            Gain::Above(row) if lowest == old => Some(self.graft_above(row, lowest, resources)),
            Gain::Above(_) | Gain::Nothing => None,
        };
        found.into_iter().for_each(|found| changes.absorb(found.expect(UNFAILING)));

        let first_out = size.top.and_then(|top| self.nodes.support_after(top.try_into().ok()?));
        self.compression.threshold = lowest.max(first_out.map_or(0, |support| support + 1));
        changes.absorb(self.trim(self.compression.threshold));
    }

    fn graft_iceberg(&mut self, min_support: u32, resources: Resources) -> Result<Changes> {
        let iceberg = Self::by_search(Arc::clone(&self.context), min_support, resources)?;
        Ok(self.graft(&iceberg, &self.context.attributes().collect::<Vec<_>>()))
    }

    /// Restores the concepts above one that have this support.
    fn graft_above(
        &mut self,
        intent: &[AttributeId],
        min_support: u32,
        resources: Resources,
    ) -> Result<Changes> {
        let rows = self.context.projected_rows(intent);
        Ok(self.graft(&Self::by_search(rows.into(), min_support, resources)?, intent))
    }
}

impl Miner<'_> {
    /// For a search within an edit. The lattice bounds it, since an edit at most doubles the concepts.
    pub(super) fn unfailing(size: Size) -> Self {
        Self::new().size(size).threads(1).limit(u64::MAX)
    }

    /// Compresses a lattice by this miner's support or count, which is then applied again after
    /// each edit. Concepts that qualify and are not held are restored, so a miner with neither
    /// gives back the whole lattice. On an error the lattice is unchanged.
    pub fn compress(&self, lattice: &mut Lattice) -> Result<Changes> {
        let threshold = self.threshold(&lattice.context)?;
        let all_held =
            lattice.is_whole() || !lattice.size().is_whole() && lattice.min_support() <= threshold;
        let mut changes = match all_held {
            true => Changes::default(),
            false => lattice.graft_iceberg(threshold, self.lattice_resources())?,
        };
        changes.absorb(lattice.trim(threshold));
        lattice.compression = Compression::by_size(self.size, threshold);
        Ok(changes.finish(&mut lattice.nodes))
    }

    /// Restores the concepts that have this miner's least support and lie at or above the closure of
    /// these attributes. Under a criterion of support or count, they stay until the next edit.
    pub fn reveal(&self, lattice: &mut Lattice, attributes: &[AttributeId]) -> Result<Changes> {
        let (context, resources) = (&lattice.context, self.lattice_resources());
        let (intent, least) =
            (context.closure(attributes).intent, self.size.min_support.of(context.object_count()));
        Ok(lattice.graft_above(&intent, least, resources)?.finish(&mut lattice.nodes))
    }

    /// Restores a concept's lower covers and all concepts above them, within this miner's limit.
    /// Under a criterion of support or count, they stay until the next edit. On an error the
    /// lattice holds the concepts that it did.
    ///
    /// # Panics
    /// If the concept is not held.
    pub fn expand(&self, lattice: &mut Lattice, concept: ConceptId) -> Result<Changes> {
        let resources = self.lattice_resources();
        let mut changes = Changes::default();
        let (context, intent) = (Arc::clone(&lattice.context), lattice.concept(concept).intent());
        let projected = LazyCell::new(|| context.projector(&intent));
        let mut known = Known::new(lattice, lattice.nodes.ids(), Identity::Intent);
        let mut keys = Default::default();
        for ClosedSet { intent, support } in context.narrower(&intent) {
            if known.find(lattice, (support, intent.iter().copied()), &mut keys).is_some() {
                continue;
            }
            let outcome =
                Lattice::by_search(projected(&intent).into(), 0, resources).and_then(|part| {
                    let step = lattice.graft_beside(&known, &part, &intent);
                    known.extend(lattice, step.born.iter().copied());
                    changes.absorb(step);
                    self.check(lattice)
                });
            if let Err(error) = outcome {
                lattice.discard(changes.born).finish(&mut lattice.nodes);
                return Err(error);
            }
        }
        Ok(changes.finish(&mut lattice.nodes))
    }
}

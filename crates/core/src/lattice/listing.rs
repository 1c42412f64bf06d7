//! The order in which concepts are shown.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::{ConceptId, Lattice};

/// Below this many concepts, sorting is over before other threads could start.
const PARALLEL_SORT: usize = 20_000;

/// A concept with enough of its intent to decide most comparisons without a look-up.
struct Rank {
    start: u64,
    support: u32,
    id: ConceptId,
}

impl Lattice {
    /// All concepts by falling support, then intent: an order that does not depend on how the
    /// lattice was made. Each concept comes after its upper covers.
    pub fn listing(&self) -> Vec<ConceptId> {
        self.in_listing_order(self.nodes.ids())
    }

    /// Some of the concepts, in the order of the [listing](Self::listing).
    pub fn in_listing_order(&self, ids: impl Iterator<Item = ConceptId>) -> Vec<ConceptId> {
        let mut ranks: Vec<_> = ids.map(|id| self.rank(id)).collect();
        if ranks.len() < PARALLEL_SORT {
            ranks.sort_unstable_by(|a, b| self.rank_order(a, b));
        } else {
            ranks.par_sort_unstable_by(|a, b| self.rank_order(a, b));
        }
        ranks.into_iter().map(|rank| rank.id).collect()
    }

    /// The first `count` concepts of the [listing](Self::listing), without sorting the rest.
    pub fn best(&self, count: usize) -> Vec<ConceptId> {
        let least = self.nodes.support_after(count).unwrap_or(0);
        let mut best =
            self.in_listing_order(self.nodes.ids().filter(|&id| self.nodes.support(id) >= least));
        best.truncate(count);
        best
    }

    fn rank(&self, id: ConceptId) -> Rank {
        let start = self.nodes.intents.get(id).order_prefix();
        Rank { support: self.nodes.support(id), start, id }
    }

    #[inline]
    fn rank_order(&self, a: &Rank, b: &Rank) -> Ordering {
        let intents = &self.nodes.intents;
        let known = (b.support, a.start).cmp(&(a.support, b.start));
        known.then_with(|| intents.get(a.id).order(intents.get(b.id)))
    }
}

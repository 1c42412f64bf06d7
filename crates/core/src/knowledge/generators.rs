//! A short form of an intent.

use std::cmp::Reverse;

use crate::threshold::Threshold;
use crate::{AttributeId, ClosedSet, Concept, Context};

/// From a longer intent, many attributes are left out at once.
const SHORT: Threshold<usize> = Threshold { shipped: 32, small: 2 };

impl Concept<'_> {
    /// A set of the concept's attributes that the same objects have, and from which none can be
    /// left out. The commonest attributes are left out first, which tends to leave the fewest.
    pub fn minimal_generator(self) -> Vec<AttributeId> {
        let intents = &self.lattice.nodes.intents;
        // A set generates this concept unless an upper cover has all of it.
        thinned(&self.lattice.context, self.intent(), |rest| {
            let has_rest = |&cover: &_| rest.iter().all(|&id| intents.get(cover).contains(id));
            !self.upper_covers().iter().any(has_rest)
        })
    }
}

impl Context {
    /// What [`Concept::minimal_generator`] gives, with no lattice built.
    pub fn minimal_generator(&self, concept: &ClosedSet) -> Vec<AttributeId> {
        thinned(self, concept.intent.clone(), |rest| self.support(rest) == concept.support)
    }
}

/// What remains, rising, when each attribute, commonest first, is left out if the rest suffices.
fn thinned(
    context: &Context,
    mut kept: Vec<AttributeId>,
    suffices: impl Fn(&[AttributeId]) -> bool,
) -> Vec<AttributeId> {
    let supports = context.attribute_supports();
    kept.sort_by_key(|id| Reverse(supports[id.index()]));
    if kept.len() > SHORT.get() {
        // Where the rarest few suffice, all before them would be left out one by one.
        let mut starts = (0..kept.len().ilog2() + 1).map(|power| kept.len() - (1 << power));
        let start = starts.find(|&start| suffices(&kept[start..]));
        kept.drain(..start.unwrap_or(0));
    }
    let mut place = 0;
    while place < kept.len() {
        let attribute = kept.remove(place);
        if !suffices(&kept) {
            kept.insert(place, attribute);
            place += 1;
        }
    }
    kept.sort_unstable();
    kept
}

//! Steps through the lattice from the index of extents, for those who take many of them.

use std::cmp::Reverse;

use crate::sorted::{contains, includes, intersect};
use crate::threshold::Threshold;
use crate::{AttributeId, ClosedSet, Context, ObjectId, bits};

/// The rows of so many objects are read one by one, rather than looked up in the columns.
const FEW: Threshold<u32> = Threshold { shipped: 16, small: 2 };

/// So many sets are tried in looking for a further upper cover, before all are derived.
const TRIES: Threshold<u32> = Threshold { shipped: 300, small: 3 };

impl Context {
    /// What [`Context::closure`] gives, from the index of extents. That takes longer to make than
    /// one closure, and each is then far quicker.
    pub fn concept(&self, attributes: &[AttributeId]) -> ClosedSet {
        let attributes = self.normalised(attributes);
        if attributes.is_empty() {
            let (supports, support) = (self.attribute_supports(), self.object_count() as u32);
            let intent = self.attributes().filter(|id| supports[id.index()] == support).collect();
            return ClosedSet { intent, support };
        }
        self.concept_of(&attributes, &self.columns().rows_with(&attributes))
    }

    /// The concept of some rising attributes, given the objects that have them.
    fn concept_of(&self, attributes: &[AttributeId], extent: &[u64]) -> ClosedSet {
        let (columns, support) = (self.columns(), bits::count(extent) as u32);
        let mut rows = bits::ones(extent).map(|object| self.object_intent(ObjectId::new(object)));
        let Some(mut intent) = rows.next().map(<[_]>::to_vec) else {
            return ClosedSet { intent: self.attributes().collect(), support };
        };
        rows.take(FEW.get() as usize).for_each(|row| intersect(&mut intent, row));
        if support > FEW.get() {
            intent.retain(|&id| {
                contains(attributes, id) || columns.count_among(id, extent) == support
            });
        }
        ClosedSet { intent, support }
    }

    /// For each attribute, how many of a concept's objects have it.
    pub fn supports_within(&self, concept: &ClosedSet) -> Vec<u32> {
        let columns = self.columns();
        if concept.support as usize == self.object_count() {
            return self.attribute_supports().to_vec();
        }
        if columns.are_quicker_than(concept.support) {
            let extent = columns.rows_with(&concept.intent);
            return self.attributes().map(|id| columns.count_among(id, &extent)).collect();
        }
        let mut supports = vec![0; self.attribute_count()];
        for object in self.extent(&concept.intent) {
            self.object_intent(object).iter().for_each(|id| supports[id.index()] += 1);
        }
        supports
    }

    /// What [`Context::narrower`] gives, one cover at a time. The first few of thousands take little
    /// more than a pass over the index of extents.
    pub fn lower_covers<'a>(&'a self, of: &'a ClosedSet) -> impl Iterator<Item = ClosedSet> + 'a {
        self.covers_from(of, 0)
    }

    /// Those of them with at least this support.
    pub(crate) fn covers_from<'a>(
        &'a self,
        of: &'a ClosedSet,
        least: u32,
    ) -> impl Iterator<Item = ClosedSet> + 'a {
        let (supports, wanted) = (self.supports_within(of), least.max(1)..of.support);
        let mut further: Vec<_> =
            self.attributes().filter(|id| wanted.contains(&supports[id.index()])).collect();
        further.sort_unstable_by_key(|&id| (Reverse(supports[id.index()]), id));
        let is_last = least == 0 && further.is_empty() && of.intent.len() < self.attribute_count();
        let bottom = is_last.then(|| ClosedSet { intent: self.attributes().collect(), support: 0 });
        // Covers are the maximal columns, so one that is in no earlier cover's starts another.
        let mut is_first = vec![false; self.attribute_count()];
        let cover = move |attribute: AttributeId| {
            let attributes = [&of.intent[..], &[attribute]].concat();
            let (columns, support) = (self.columns(), supports[attribute.index()]);
            let extent = columns.rows_with(&attributes);
            let mut rows = bits::ones(&extent).map(|id| self.object_intent(ObjectId::new(id)));
            let (row, more) = (rows.next()?, rows.take(FEW.get() as usize));
            let contains_it = |&other: &AttributeId| {
                is_first[other.index()]
                    && more.clone().all(|row| contains(row, other))
                    && columns.count_among(other, &extent) == support
            };
            if row.iter().any(contains_it) {
                return None;
            }
            is_first[attribute.index()] = true;
            Some(self.concept_of(&self.normalised(&attributes), &extent))
        };
        further.into_iter().filter_map(cover).chain(bottom)
    }

    fn support_with(&self, attributes: &[AttributeId], further: AttributeId) -> u32 {
        self.support(&[attributes, &[further]].concat())
    }

    /// The attributes that a concept's objects may have beyond its intent, maybe more than once.
    fn further<'a>(&'a self, of: &'a ClosedSet) -> Box<dyn Iterator<Item = AttributeId> + 'a> {
        let is_further = |&id: &AttributeId| !contains(&of.intent, id);
        if self.columns().are_quicker_than(of.support) {
            return Box::new(self.attributes().filter(is_further));
        }
        let rows = self.extent(&of.intent).into_iter().flat_map(|id| self.object_intent(id));
        Box::new(rows.copied().filter(is_further))
    }

    /// Whether nothing lies between a concept and one above it.
    pub(crate) fn is_cover(&self, lower: &ClosedSet, upper: &ClosedSet) -> bool {
        let leads_to_it = |id| self.support_with(&upper.intent, id) == lower.support;
        match lower.support {
            0 => self.further(upper).all(leads_to_it),
            _ => lower.intent.iter().all(|&id| contains(&upper.intent, id) || leads_to_it(id)),
        }
    }

    /// Whether a concept has a lower cover besides these.
    pub(crate) fn has_more_below(&self, concept: &ClosedSet, covers: &[&ClosedSet]) -> bool {
        if covers.is_empty() {
            return concept.intent.len() < self.attribute_count();
        }
        let mut is_seen = vec![false; self.attribute_count()];
        covers.iter().flat_map(|cover| &cover.intent).for_each(|id| is_seen[id.index()] = true);
        let mut further =
            self.further(concept).filter(|id| !std::mem::replace(&mut is_seen[id.index()], true));
        further.any(|id| {
            let support = self.support_with(&concept.intent, id);
            let leads_below = |cover: &&ClosedSet| {
                cover.support >= support && self.support_with(&cover.intent, id) == support
            };
            !covers.iter().any(leads_below)
        })
    }

    /// Whether a concept has an upper cover besides these.
    pub(crate) fn has_more_above(&self, concept: &ClosedSet, covers: &[&ClosedSet]) -> bool {
        let found = self.escapes(concept, covers, &mut Vec::new(), &mut { TRIES.get() });
        found.unwrap_or_else(|| self.broader(&concept.intent).len() > covers.len())
    }

    /// Whether `chosen` grows into a part of the intent that more objects have, and that none of
    /// the covers includes. `None` if the tries run out.
    fn escapes(
        &self,
        concept: &ClosedSet,
        covers: &[&ClosedSet],
        chosen: &mut Vec<AttributeId>,
        tries: &mut u32,
    ) -> Option<bool> {
        *tries = tries.checked_sub(1)?;
        if self.support(chosen) == concept.support {
            return Some(false);
        }
        let Some(cover) = covers.iter().find(|cover| includes(&cover.intent, chosen)) else {
            return Some(true);
        };
        for &id in concept.intent.iter().filter(|&&id| !contains(&cover.intent, id)) {
            chosen.push(id);
            if self.escapes(concept, covers, chosen, tries)? {
                return Some(true);
            }
            chosen.pop();
        }
        Some(false)
    }
}

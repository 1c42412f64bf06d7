//! Single concepts and their neighbours, derived from the rows with no lattice built.
//!
//! Each answer takes a few passes over the distinct rows.

use std::cmp::{Ordering, Reverse};

use foldhash::HashMap;

use crate::lists::Lists;
use crate::sorted::{contains, includes, intersect, signature};
use crate::threshold::Threshold;
use crate::{AttributeId, Context};

/// A concept apart from any lattice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClosedSet {
    /// The attributes, rising.
    pub intent: Vec<AttributeId>,
    /// The number of objects that have them.
    pub support: u32,
}

impl ClosedSet {
    pub(crate) fn listing_order(&self, other: &Self) -> Ordering {
        (other.support, &self.intent).cmp(&(self.support, &other.intent))
    }
}

pub(crate) fn in_listing_order(mut concepts: Vec<ClosedSet>) -> Vec<ClosedSet> {
    concepts.sort_unstable_by(ClosedSet::listing_order);
    concepts
}

/// The rows of a concept with at most this support fit in a word.
const FEW: Threshold<u32> = Threshold { shipped: u128::BITS, small: 3 };

/// The rows that have one cut: their attributes in common, and their number of objects.
type Group = (Vec<AttributeId>, ClosedSet);

impl Context {
    /// The concept of the objects that have all of these attributes. If none has, it is the bottom.
    pub fn closure(&self, attributes: &[AttributeId]) -> ClosedSet {
        let attributes = self.normalised(attributes);
        let mut rows = self.distinct_rows().filter(|(row, _)| includes(row, &attributes));
        let Some((first, weight)) = rows.next() else {
            return ClosedSet { intent: self.attributes().collect(), support: 0 };
        };
        let mut concept = ClosedSet { intent: first.to_vec(), support: weight };
        for (row, weight) in rows {
            if concept.intent.len() > attributes.len() {
                intersect(&mut concept.intent, row);
            }
            concept.support += weight;
        }
        concept
    }

    /// Whether these rising attributes are an intent. It reads only as many rows as it takes.
    pub(crate) fn is_closed(&self, attributes: &[AttributeId]) -> bool {
        let mut rows =
            self.distinct_rows().map(|(row, _)| row).filter(|row| includes(row, attributes));
        let Some(first) = rows.next() else { return attributes.len() == self.attribute_count() };
        let mut further = first.to_vec();
        further.retain(|attribute| !attributes.contains(attribute));
        further.is_empty()
            || rows.any(|row| {
                intersect(&mut further, row);
                further.is_empty()
            })
    }

    /// The attributes that all of these objects have, rising.
    pub fn common_attributes(
        &self,
        objects: impl IntoIterator<Item = crate::ObjectId>,
    ) -> Vec<AttributeId> {
        let mut common = self.attributes().collect();
        objects.into_iter().for_each(|object| intersect(&mut common, self.object_intent(object)));
        common
    }

    /// The upper covers of the closure of these attributes, best-supported first.
    pub fn broader(&self, attributes: &[AttributeId]) -> Vec<ClosedSet> {
        let ClosedSet { intent, support } = self.closure(attributes);
        let groups = self.maximal_cuts(&intent, |cut| cut.len() < intent.len());
        let cover = |(cut, rows): Group| ClosedSet { intent: cut, support: support + rows.support };
        in_listing_order(groups.into_iter().map(cover).collect())
    }

    /// The concepts of the objects that have the most of these attributes, in that no object has
    /// those and more. Where no object has them all, these are the approximate intent
    /// representatives (AIR). Those with the most of the attributes come first, then by support.
    pub fn nearest(&self, attributes: &[AttributeId]) -> Vec<ClosedSet> {
        let mut groups = self.maximal_cuts(&self.normalised(attributes), |_| true);
        groups.sort_by_cached_key(|(cut, rows)| {
            (Reverse((cut.len(), rows.support)), rows.intent.clone())
        });
        groups.into_iter().map(|(_, rows)| rows).collect()
    }

    /// Groups the rows by their cut to `within`, and keeps the maximal cuts among those wanted.
    fn maximal_cuts(
        &self,
        within: &[AttributeId],
        wanted: impl Fn(&[AttributeId]) -> bool,
    ) -> Vec<Group> {
        let mut groups = HashMap::<Vec<AttributeId>, ClosedSet>::default();
        let mut cut = Vec::new();
        for (row, weight) in self.distinct_rows() {
            row.clone_into(&mut cut);
            intersect(&mut cut, within);
            if let Some(rows) = groups.get_mut(&cut) {
                intersect(&mut rows.intent, row);
                rows.support += weight;
            } else if wanted(&cut) {
                groups.insert(cut.clone(), ClosedSet { intent: row.to_vec(), support: weight });
            }
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_unstable_by_key(|(cut, _)| Reverse(cut.len()));
        // A larger cut must hold this one's rarest attribute, so only those are tried, and first by
        // their signatures. Cuts of one length cannot hold each other, so they are listed together.
        let mut maximal = Vec::<Group>::new();
        let mut holders = vec![(Vec::<u64>::new(), Vec::<usize>::new()); self.attribute_count()];
        let signed = |cut: &[AttributeId]| signature(cut.iter().copied());
        let mut listed = 0;
        for (cut, rows) in groups {
            while let Some((longer, _)) =
                maximal.get(listed).filter(|held| held.0.len() > cut.len())
            {
                let bits = signed(longer);
                for attribute in longer {
                    holders[attribute.index()].0.push(bits);
                    holders[attribute.index()].1.push(listed);
                }
                listed += 1;
            }
            let wanted = signed(&cut);
            let rarest = cut.iter().map(|id| &holders[id.index()]).min_by_key(|list| list.1.len());
            let is_inside = |(signatures, places): &(Vec<u64>, Vec<usize>)| {
                let mut held = signatures.iter().zip(places);
                held.any(|(bits, &place)| wanted & !bits == 0 && includes(&maximal[place].0, &cut))
            };
            if !rarest.map_or(!maximal.is_empty(), is_inside) {
                maximal.push((cut, rows));
            }
        }
        maximal
    }

    /// The lower covers of the closure of these attributes, best-supported first.
    pub fn narrower(&self, attributes: &[AttributeId]) -> Vec<ClosedSet> {
        let intent = self.closure(attributes).intent;
        let rows = self.distinct_rows().filter(|(row, _)| includes(row, &intent));
        let cover = |more: ClosedSet| ClosedSet {
            intent: self.normalised(&[&intent[..], &more.intent].concat()).into_owned(),
            ..more
        };
        in_listing_order(self.additions(&intent, rows, 0).into_iter().map(cover).collect())
    }

    /// The number of a concept's lower covers.
    pub fn lower_cover_count(&self, ClosedSet { intent, support }: &ClosedSet) -> usize {
        if *support > FEW.get() || intent.len() == self.attribute_count() {
            return self.narrower(intent).len();
        }
        let rows = self.extent(intent).into_iter().map(|object| self.object_intent(object));
        losses_among_few(rows, *support).len()
    }

    /// How many of a concept's objects its lower covers lack: for the nearest cover, all that lack
    /// fewer than `near`, and maybe others. Quick when asked often, as it uses the columns.
    pub(crate) fn cover_losses(&self, intent: &[AttributeId], support: u32, near: u32) -> Vec<u32> {
        // With no attributes, the columns would count the slots of removed objects too.
        if !intent.is_empty() && self.columns().are_quicker_than(support) {
            return self.columns().near_losses(intent, near);
        }
        let rows = self.extent(intent).into_iter().map(|object| (self.object_intent(object), 1));
        if support <= FEW.get() && intent.len() < self.attribute_count() {
            return losses_among_few(rows.map(|(row, _)| row), support);
        }
        let covers = self.additions(intent, rows, support.saturating_sub(near));
        covers.iter().map(|cover| support - cover.support).collect()
    }

    /// What each lower cover adds to an intent, and its support, given the rows that have the intent.
    /// Covers with less than the `least` support are left out, but for the best-supported.
    fn additions<'a>(
        &self,
        intent: &[AttributeId],
        rows: impl Iterator<Item = (&'a [AttributeId], u32)>,
        least: u32,
    ) -> Vec<ClosedSet> {
        let (rows, mut supports) = (Vec::from_iter(rows), vec![0; self.attribute_count()]);
        for (row, weight) in &rows {
            row.iter().for_each(|id| supports[id.index()] += weight);
        }
        intent.iter().for_each(|id| supports[id.index()] = 0);
        let least = least.min(supports.iter().copied().max().unwrap_or(0)).max(1);
        let crosses = (0u32..).zip(&rows).flat_map(|(place, (row, _))| {
            row.iter().filter(|id| supports[id.index()] >= least).map(move |id| (id.index(), place))
        });
        let columns = Lists::grouped(supports.len(), crosses);
        let mut further: Vec<_> =
            self.attributes().filter(|id| supports[id.index()] >= least).collect();
        further.sort_by_key(|id| Reverse(supports[id.index()]));

        // Covers are the maximal columns, so one that is in no earlier cover's starts another.
        let mut covers = Vec::<ClosedSet>::new();
        // For the first attribute of each cover: its rows, folded into a word, and the cover.
        let mut firsts = vec![(0u64, 0); supports.len()];
        for attribute in further {
            let (column, support) = (columns.get(attribute.index()), supports[attribute.index()]);
            let folded = column.iter().fold(0, |word, place| word | 1 << (place % 64));
            let has = |other| column.iter().all(|&place| contains(rows[place as usize].0, other));
            let contains_it =
                |other: &&AttributeId| folded & !firsts[other.index()].0 == 0 && has(**other);
            match rows[column[0] as usize].0.iter().find(contains_it) {
                Some(other) if supports[other.index()] > support => {}
                Some(other) => covers[firsts[other.index()].1].intent.push(attribute),
                None => {
                    firsts[attribute.index()] = (folded, covers.len());
                    covers.push(ClosedSet { intent: vec![attribute], support });
                }
            }
        }
        if covers.is_empty() && intent.len() < self.attribute_count() {
            covers.push(ClosedSet { intent: self.attributes().collect(), support: 0 });
        }
        covers
    }
}

/// How many rows each lower cover lacks, where the rows of a concept above the bottom fit in a word.
fn losses_among_few<'a>(rows: impl Iterator<Item = &'a [AttributeId]>, support: u32) -> Vec<u32> {
    let mut columns = HashMap::<AttributeId, u128>::default();
    columns.reserve(8 * support as usize);
    for (place, row) in rows.enumerate() {
        row.iter().for_each(|&attribute| *columns.entry(attribute).or_default() |= 1 << place);
    }
    // The empty column stands for the attributes that none of the rows has.
    let columns = columns.into_values().chain([0]).map(|rows| (support - rows.count_ones(), rows));
    let mut columns: Vec<_> = columns.filter(|&(loss, _)| loss > 0).collect();
    columns.sort_unstable_by_key(|&(loss, _)| loss);
    let mut covers = Vec::<(u32, u128)>::new();
    for (loss, rows) in columns {
        if covers.iter().all(|(_, larger)| rows & !larger != 0) {
            covers.push((loss, rows));
        }
    }
    covers.into_iter().map(|(loss, _)| loss).collect()
}

//! Single concepts and their neighbours, derived from the rows with no lattice built.
//!
//! Each answer takes a few passes over the distinct rows.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::sorted::{includes, intersect};
use crate::{AttributeId, Context};

/// A concept apart from any lattice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClosedSet {
    /// The attributes, rising.
    pub intent: Vec<AttributeId>,
    /// The number of objects that have them.
    pub support: u32,
}

fn in_listing_order(mut concepts: Vec<ClosedSet>) -> Vec<ClosedSet> {
    concepts.sort_unstable_by(|a, b| (b.support, &a.intent).cmp(&(a.support, &b.intent)));
    concepts
}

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
        // A larger cut must hold this one's rarest attribute, so only those are tried.
        let mut maximal = Vec::<Group>::new();
        let mut holders = vec![Vec::<usize>::new(); self.attribute_count()];
        for (cut, rows) in groups {
            let rarest = cut
                .iter()
                .map(|attribute| &holders[attribute.index()])
                .min_by_key(|list| list.len());
            let is_inside =
                |list: &Vec<usize>| list.iter().any(|&held| includes(&maximal[held].0, &cut));
            if !rarest.map_or(!maximal.is_empty(), is_inside) {
                cut.iter().for_each(|attribute| holders[attribute.index()].push(maximal.len()));
                maximal.push((cut, rows));
            }
        }
        maximal
    }

    /// The lower covers of the closure of these attributes, best-supported first.
    pub fn narrower(&self, attributes: &[AttributeId]) -> Vec<ClosedSet> {
        let intent = self.closure(attributes).intent;
        // For each further attribute: its support in the extent, and what else comes with it.
        let mut further =
            vec![ClosedSet { intent: Vec::new(), support: 0 }; self.attribute_count()];
        let mut rest = Vec::new();
        for (row, weight) in self.distinct_rows().filter(|(row, _)| includes(row, &intent)) {
            row.clone_into(&mut rest);
            rest.retain(|attribute| intent.binary_search(attribute).is_err());
            for attribute in &rest {
                let with = &mut further[attribute.index()];
                match with.intent.len() {
                    0 => with.intent.clone_from(&rest),
                    1 => {}
                    _ => intersect(&mut with.intent, &rest),
                }
                with.support += weight;
            }
        }
        // A cover adds attributes that all bring one another. The first speaks for them.
        let is_cover = |&(attribute, with): &(AttributeId, &ClosedSet)| {
            with.intent.first() == Some(&attribute)
                && with.intent.iter().all(|other| further[other.index()].support == with.support)
        };
        let cover = |(_, with): (_, &ClosedSet)| {
            let intent = self.normalised(&[&intent[..], &with.intent].concat()).into_owned();
            ClosedSet { intent, support: with.support }
        };
        let mut covers: Vec<_> =
            self.attributes().zip(&further).filter(is_cover).map(cover).collect();
        if covers.is_empty() && intent.len() < self.attribute_count() {
            covers.push(ClosedSet { intent: self.attributes().collect(), support: 0 });
        }
        in_listing_order(covers)
    }
}

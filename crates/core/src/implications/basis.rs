//! A set of implications, in two flat arrays.

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::{AttributeId, sorted};

/// Every object that has the premise has the conclusion.
#[derive(Clone, Copy, Debug)]
pub struct Implication<'a> {
    /// Its attributes, rising.
    pub premise: &'a [AttributeId],
    /// The number of objects that have the premise.
    pub support: u32,
    stored: &'a [AttributeId],
    attributes: usize,
}

impl<'a> Implication<'a> {
    /// All further attributes that follow, rising. If no object has the premise, all others do.
    pub fn conclusion(&self) -> Cow<'a, [AttributeId]> {
        if self.support > 0 {
            return self.stored.into();
        }
        let all = (0..self.attributes).map(AttributeId::new);
        all.filter(|&id| !sorted::contains(self.premise, id)).collect()
    }
}

/// Implications by falling support, then shortest premise, then premise.
///
/// One takes 32 bytes, and four for each attribute. Most of a complete basis tends to have no
/// support, and those conclusions are not stored.
#[derive(Clone, Debug)]
pub struct Basis {
    attributes: usize,
    min_support: u32,
    entries: Vec<Entry>,
    ids: Vec<AttributeId>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The first attributes of the premise, which settle most comparisons.
    prefix: u64,
    start: usize,
    premise: u32,
    conclusion: u32,
    support: u32,
}

impl Basis {
    pub(super) fn new(attributes: usize, min_support: u32) -> Self {
        Self { attributes, min_support, entries: Vec::new(), ids: Vec::new() }
    }

    /// The attributes come in any order.
    pub(super) fn push(
        &mut self,
        premise: impl Iterator<Item = AttributeId>,
        conclusion: impl Iterator<Item = AttributeId>,
        support: u32,
    ) {
        let start = self.ids.len();
        premise.for_each(|id| self.ids.push(id));
        let middle = self.ids.len();
        if support > 0 {
            conclusion.for_each(|id| self.ids.push(id));
        }
        let (premise, conclusion) = self.ids[start..].split_at_mut(middle - start);
        premise.sort_unstable();
        conclusion.sort_unstable();
        let width = self.attributes.max(1).ilog2() + 1;
        let first = premise.iter().take((u64::BITS / width) as usize);
        let prefix = first.fold(0, |prefix, id| prefix << width | u64::from(id.0));
        let (premise, conclusion) = (premise.len() as u32, conclusion.len() as u32);
        self.entries.push(Entry { prefix, start, premise, conclusion, support });
    }

    pub(super) fn append(&mut self, other: Self) {
        let moved = |entry: &Entry| Entry { start: entry.start + self.ids.len(), ..*entry };
        self.entries.extend(other.entries.iter().map(moved));
        self.ids.extend(other.ids);
    }

    pub(super) fn sort(&mut self) {
        let key = |entry: &Entry| (Reverse(entry.support), entry.premise, entry.prefix);
        let premise = |entry: &Entry| &self.ids[entry.start..][..entry.premise as usize];
        self.entries
            .sort_unstable_by(|a, b| key(a).cmp(&key(b)).then_with(|| premise(a).cmp(premise(b))));
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.ids[..])
    }

    /// The number of implications.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The number of implications whose premise some object has. They come first.
    pub fn supported(&self) -> usize {
        self.entries.partition_point(|entry| entry.support > 0)
    }

    /// The support threshold that the search had, or 0.
    pub fn min_support(&self) -> u32 {
        self.min_support
    }

    /// The implication at this place.
    ///
    /// # Panics
    /// If there are not so many.
    pub fn implication(&self, place: usize) -> Implication<'_> {
        let Entry { start, premise, conclusion, support, .. } = self.entries[place];
        let (premise, rest) = self.ids[start..].split_at(premise as usize);
        let stored = &rest[..conclusion as usize];
        Implication { premise, support, stored, attributes: self.attributes }
    }

    /// The implications, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Implication<'_>> + Clone {
        (0..self.len()).map(|place| self.implication(place))
    }

    /// Keeps only the implications that pass.
    pub fn retain(&mut self, mut passes: impl FnMut(Implication) -> bool) {
        let kept = self.iter().zip(&self.entries).filter(|&(implication, _)| passes(implication));
        self.entries = kept.map(|(_, &entry)| entry).collect();
    }

    /// These attributes and all that follow from them by the implications, rising. It takes time
    /// linear in the size of the basis.
    pub fn close(&self, attributes: &[AttributeId]) -> Vec<AttributeId> {
        let mut closed = vec![false; self.attributes];
        attributes.iter().for_each(|id| closed[id.index()] = true);
        // Each implication waits for one attribute of its premise at a time.
        let mut waiting = vec![Vec::new(); self.attributes];
        let mut ready: Vec<_> = (0..self.len()).map(|place| (place, 0)).collect();
        while let Some((place, met)) = ready.pop() {
            let Implication { premise, support, stored, .. } = self.implication(place);
            match (met..).zip(&premise[met..]).find(|(_, id)| !closed[id.index()]) {
                Some((met, missing)) => waiting[missing.index()].push((place, met)),
                None if support == 0 => {
                    closed.fill(true);
                    break;
                }
                None => stored.iter().for_each(|id| {
                    closed[id.index()] = true;
                    ready.append(&mut waiting[id.index()]);
                }),
            }
        }
        (0..self.attributes).filter(|&index| closed[index]).map(AttributeId::new).collect()
    }
}

//! The objects of a context: their rows, names and identities.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

use foldhash::HashMap;

use crate::ObjectId;
use crate::lists::Lists;

/// Where an object came from. It identifies an object that has no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// A hash of the object's file, or a random number if it was made in memory.
    pub source: u64,
    /// Its place in that source, from 0.
    pub position: u64,
}

impl Origin {
    pub(super) fn advanced(self, steps: u32) -> Self {
        Self { position: self.position + u64::from(steps), ..self }
    }
}

/// The origin of the next object made in memory. A copy draws its own source, since objects added
/// to two copies of a context are different objects.
#[derive(Debug)]
struct Next(Origin);

impl Next {
    fn at(position: u64) -> Self {
        Self(Origin { source: RandomState::new().hash_one(()), position })
    }
}

impl Default for Next {
    fn default() -> Self {
        Self::at(0)
    }
}

impl Clone for Next {
    fn clone(&self) -> Self {
        Self::at(self.0.position)
    }
}

const VACANT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Objects {
    /// Each object's distinct row, or `VACANT`.
    rows: Vec<u32>,
    /// Stands in for `rows` until the first change: runs of objects with one row, each as the end
    /// of the run and the row. One of the two is empty.
    counted: Vec<(u32, u32)>,
    vacant: Vec<ObjectId>,
    /// Reaches only as far as the last object that has a name.
    names: Lists<u8>,
    /// The first object of each run of consecutive origins.
    origins: BTreeMap<u32, Origin>,
    next: Next,
    /// Made by the first look-up by name.
    by_name: OnceLock<HashMap<Box<str>, Vec<ObjectId>>>,
}

impl Objects {
    /// So many nameless objects for each row, in memory that follows the rows.
    pub fn counted(rows: impl Iterator<Item = (u32, u32)>) -> Self {
        let ends = rows.scan(0, |end, (row, count)| {
            *end += count;
            Some((*end, row))
        });
        let mut objects = Self { counted: ends.collect(), ..Self::default() };
        if objects.counted_len() > 0 {
            objects.origins.insert(0, objects.next.0);
            objects.next.0.position = objects.counted_len().into();
        }
        objects
    }

    #[inline]
    fn counted_len(&self) -> u32 {
        self.counted.last().map_or(0, |&(end, _)| end)
    }

    #[cold]
    fn counted_row(&self, object: ObjectId) -> u32 {
        self.counted[self.counted.partition_point(|&(end, _)| end <= object.0)].1
    }

    /// Gives each object a slot of its own, as a change needs.
    #[inline]
    fn list(&mut self) {
        if !self.counted.is_empty() {
            for (end, row) in std::mem::take(&mut self.counted) {
                self.rows.resize(end as usize, row);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.slots() - self.vacant.len()
    }

    pub fn slots(&self) -> usize {
        self.rows.len() + self.counted_len() as usize
    }

    pub fn iter(&self) -> impl Iterator<Item = ObjectId> + Clone {
        let is_held = |&slot: &u32| self.rows.get(slot as usize) != Some(&VACANT);
        (0..self.slots() as u32).filter(is_held).map(ObjectId)
    }

    #[inline]
    pub fn row(&self, object: ObjectId) -> u32 {
        let Some(&row) = self.rows.get(object.index()) else { return self.counted_row(object) };
        assert!(row != VACANT, "{object:?} was removed");
        row
    }

    pub fn name(&self, object: ObjectId) -> Option<&str> {
        let named = object.index() < self.names.len();
        named.then(|| super::text(self.names.get(object.index()))).filter(|name| !name.is_empty())
    }

    pub fn holds(&self, object: ObjectId) -> bool {
        object.index() < self.slots() && self.rows.get(object.index()) != Some(&VACANT)
    }

    pub fn named(&self, name: &str) -> &[ObjectId] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<Box<str>, Vec<_>>::default();
            for object in self.iter() {
                self.name(object)
                    .inspect(|&name| by_name.entry(name.into()).or_default().push(object));
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The runs of consecutive origins: the first origin, the first object, and the length.
    pub fn runs(&self) -> impl Iterator<Item = (Origin, ObjectId, u32)> {
        let ends = self.origins.keys().skip(1).copied().chain([self.slots() as u32]);
        self.origins
            .iter()
            .zip(ends)
            .map(|((&first, &origin), end)| (origin, ObjectId(first), end - first))
    }

    /// Gives an object another row, and returns the one that it had.
    pub fn set_row(&mut self, object: ObjectId, row: u32) -> u32 {
        self.list();
        let old = self.row(object);
        self.rows[object.index()] = row;
        old
    }

    /// Removes an object, and returns its row.
    pub fn remove(&mut self, object: ObjectId) -> u32 {
        let row = self.set_row(object, VACANT);
        self.vacant.push(object);
        if object.index() < self.names.len() {
            let name = super::text(self.names.get(object.index()));
            if let Some(by_name) = self.by_name.get_mut()
                && let Some(namesakes) = by_name.get_mut(name)
            {
                namesakes.retain(|&namesake| namesake != object);
                if namesakes.is_empty() {
                    by_name.remove(name);
                }
            }
            self.names.clear(object.index());
        }
        row
    }

    pub fn origin(&self, object: ObjectId) -> Origin {
        let run = self.origins.range(..=object.0).next_back();
        let (first, origin) = run.expect("every object is in a run");
        origin.advanced(object.0 - first)
    }

    pub fn reserve(&mut self, count: usize, name_bytes: usize) {
        self.rows.reserve(count);
        if name_bytes > 0 {
            self.names.reserve(count, name_bytes);
        }
    }

    pub fn add(&mut self, name: &str, row: u32) -> ObjectId {
        let origin = self.next.0;
        self.add_from(origin, name, row)
    }

    pub fn add_from(&mut self, origin: Origin, name: &str, row: u32) -> ObjectId {
        self.list();
        let object = self.vacant.pop().unwrap_or_else(|| {
            assert!(self.rows.len() < VACANT as usize - 1, "a context holds under 2^32 objects");
            self.rows.push(VACANT);
            ObjectId::new(self.rows.len() - 1)
        });
        self.rows[object.index()] = row;
        if !name.is_empty() {
            self.names.set(object.index(), name.bytes());
            if let Some(by_name) = self.by_name.get_mut() {
                by_name.entry(name.into()).or_default().push(object);
            }
        }
        self.set_origin(object, origin);
        self.next.0.position = self.next.0.position.max(origin.position.saturating_add(1));
        object
    }

    fn set_origin(&mut self, object: ObjectId, origin: Origin) {
        let follower = ObjectId(object.0 + 1);
        if follower.index() < self.rows.len() {
            self.origins.insert(follower.0, self.origin(follower));
        } else if let Some((first, run)) = self.origins.last_key_value()
            && run.advanced(object.0 - first) == origin
        {
            return;
        }
        self.origins.insert(object.0, origin);
    }

    pub fn set_source(&mut self, source: u64) {
        let provisional = self.next.0.source;
        let runs = self.origins.values_mut().filter(|run| run.source == provisional);
        runs.for_each(|run| run.source = source);
        self.next = self.next.clone();
    }

    /// A copy in which row `r` has become `new_rows[r]`.
    pub fn with_rows(&self, new_rows: &[u32]) -> Self {
        let mut copy = self.clone();
        let held = copy.rows.iter_mut().filter(|row| **row != VACANT);
        let counted = copy.counted.iter_mut().map(|(_, row)| row);
        held.chain(counted).for_each(|row| *row = new_rows[*row as usize]);
        copy
    }
}

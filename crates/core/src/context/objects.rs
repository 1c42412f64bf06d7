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
    pub fn len(&self) -> usize {
        self.rows.len() - self.vacant.len()
    }

    pub fn slots(&self) -> usize {
        self.rows.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = ObjectId> + Clone {
        let slots = (0..).zip(&self.rows);
        slots.filter(|&(_, &row)| row != VACANT).map(|(slot, _)| ObjectId(slot))
    }

    #[inline]
    pub fn row(&self, object: ObjectId) -> u32 {
        let row = self.rows[object.index()];
        assert!(row != VACANT, "{object:?} was removed");
        row
    }

    pub fn name(&self, object: ObjectId) -> Option<&str> {
        let named = object.index() < self.names.len();
        named.then(|| super::text(self.names.get(object.index()))).filter(|name| !name.is_empty())
    }

    pub fn holds(&self, object: ObjectId) -> bool {
        self.rows.get(object.index()).is_some_and(|&row| row != VACANT)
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
        let ends = self.origins.keys().skip(1).copied().chain([self.rows.len() as u32]);
        self.origins
            .iter()
            .zip(ends)
            .map(|((&first, &origin), end)| (origin, ObjectId(first), end - first))
    }

    /// Gives an object another row, and returns the one that it had.
    pub fn set_row(&mut self, object: ObjectId, row: u32) -> u32 {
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
        held.for_each(|row| *row = new_rows[*row as usize]);
        copy
    }
}

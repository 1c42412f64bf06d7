//! Distinct sequences, each stored once with a count of its uses.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::id::Id;
use crate::lists::Lists;

#[derive(Clone, Debug, Default)]
pub(super) struct Pool<T> {
    values: Lists<T>,
    /// Zero marks a vacant slot.
    uses: Vec<u32>,
    vacant: Vec<u32>,
    /// Part of each hash is kept beside the id, so that growing never reads the values.
    index: HashTable<(u32, u32)>,
    hasher: RandomState,
}

/// The table takes its bucket from the low bits of a hash and its tag from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<T: Copy + Default + Eq + Hash> Pool<T> {
    fn hash(&self, value: &[T]) -> u32 {
        self.hasher.hash_one(value) as u32
    }

    #[inline]
    fn find_hashed(&self, hash: u32, value: &[T]) -> Option<u32> {
        let same = |&(id, held): &(u32, u32)| held == hash && self.get(id) == value;
        self.index.find(spread(hash), same).map(|&(id, _)| id)
    }

    #[inline]
    pub fn find(&self, value: &[T]) -> Option<u32> {
        self.find_hashed(self.hash(value), value)
    }

    #[inline]
    pub fn add(&mut self, value: &[T]) -> u32 {
        self.add_many(value, 1)
    }

    pub fn add_many(&mut self, value: &[T], uses: u32) -> u32 {
        self.add_hashed(self.hash(value), value, uses)
    }

    #[inline]
    fn add_hashed(&mut self, hash: u32, value: &[T], uses: u32) -> u32 {
        let id = self.find_hashed(hash, value).unwrap_or_else(|| {
            let id = self.vacant.pop().unwrap_or_else(|| {
                self.uses.push(0);
                u32::at(self.uses.len() - 1)
            });
            self.values.set(id as usize, value.iter().copied());
            self.index.insert_unique(spread(hash), (id, hash), |&(_, hash)| spread(hash));
            id
        });
        self.uses[id as usize] += uses;
        id
    }

    /// Adds each value in turn, and gives their ids.
    ///
    /// Each step is taken for all before the next, so that their waits for memory overlap.
    pub fn add_each(&mut self, values: &[&[T]]) -> Vec<u32> {
        let hashes: Vec<_> = values.iter().map(|value| self.hash(value)).collect();
        let likely = |&hash: &u32| self.index.find(spread(hash), |&(_, held)| held == hash);
        let likely: Vec<_> = hashes.iter().map(|hash| likely(hash).map(|&(id, _)| id)).collect();
        let held: Vec<_> = likely.iter().map(|id| id.map(|id| (id, self.get(id)))).collect();
        // Comparing without an early exit leaves no branch that hangs on the memory being waited for.
        let differs = |a: &[T], b: &[T]| {
            a.iter().zip(b).fold(a.len() != b.len(), |any, (a, b)| any | (a != b))
        };
        let known = held
            .iter()
            .zip(values)
            .map(|(held, value)| held.filter(|held| !differs(held.1, value)));
        let known: Vec<_> = known.map(|held| held.map(|(id, _)| id)).collect();
        let add = |((id, value), hash): ((Option<u32>, &&[T]), u32)| match id {
            Some(id) => {
                self.uses[id as usize] += 1;
                id
            }
            None => self.add_hashed(hash, value, 1),
        };
        known.into_iter().zip(values).zip(hashes).map(add).collect()
    }

    /// Ends one use of a value, and frees its slot if that was the last.
    pub fn release(&mut self, id: u32) {
        self.uses[id as usize] -= 1;
        if self.uses[id as usize] == 0 {
            let entry =
                self.index.find_entry(spread(self.hash(self.get(id))), |&(held, _)| held == id);
            entry.expect("a value in use is indexed").remove();
            self.values.clear(id as usize);
            self.vacant.push(id);
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[T] {
        self.values.get(id as usize)
    }

    /// One more than the greatest id given out.
    pub fn slots(&self) -> usize {
        self.uses.len()
    }

    /// Each value with its id and its uses.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &[T], u32)> + Clone {
        let slots = (0..).zip(self.values.iter()).zip(&self.uses);
        slots.filter(|&(_, &uses)| uses > 0).map(|((id, value), &uses)| (id, value, uses))
    }
}

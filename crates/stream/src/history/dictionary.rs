//! Numbered sequences in one allocation.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Sequences, numbered from 0.
#[derive(Clone, Debug)]
pub(crate) struct Sequences<T> {
    items: Vec<T>,
    /// Where each starts, and where the last ends.
    bounds: Vec<usize>,
}

impl<T> Default for Sequences<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T: Copy> Sequences<T> {
    /// Items cut into sequences of these lengths, which add up to their number.
    pub fn from_lengths(items: Vec<T>, lengths: &[u32]) -> Self {
        let mut end = 0;
        let ends = lengths.iter().map(|&length| {
            end += length as usize;
            end
        });
        Self { items, bounds: std::iter::once(0).chain(ends).collect() }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[T] {
        &self.items[self.bounds[number as usize]..self.bounds[number as usize + 1]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.bounds.windows(2).map(|pair| &self.items[pair[0]..pair[1]])
    }

    #[inline]
    pub fn push(&mut self, sequence: &[T]) {
        self.items.extend_from_slice(sequence);
        self.bounds.push(self.items.len());
    }
}

/// Finds a sequence's number among [`Sequences`] that were all added through it.
#[derive(Default)]
pub(crate) struct Index {
    /// Part of each hash is kept beside the number, so that growing never reads the sequences.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

/// Equality. Empty slices may point nowhere, and `memcmp` is a hundred times slower on those.
#[inline]
pub(super) fn same<T: Eq>(a: &[T], b: &[T]) -> bool {
    a.is_empty() && b.is_empty() || a == b
}

/// The table takes its bucket from the low bits of a hash and its tag from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Index {
    #[inline]
    fn look_up<T: Copy + Eq + Hash>(&self, all: &Sequences<T>, sequence: &[T]) -> Result<u32, u32> {
        let hash = self.hasher.hash_one(sequence) as u32;
        let is_it = |&(number, held): &(u32, u32)| held == hash && same(all.get(number), sequence);
        self.table.find(spread(hash), is_it).map(|&(number, _)| number).ok_or(hash)
    }

    #[inline]
    pub fn has<T: Copy + Eq + Hash>(&self, all: &Sequences<T>, sequence: &[T]) -> bool {
        self.look_up(all, sequence).is_ok()
    }

    /// The sequence's number, which is the next if it is new.
    #[inline]
    pub fn add<T: Copy + Eq + Hash>(&mut self, all: &mut Sequences<T>, sequence: &[T]) -> u32 {
        self.look_up(all, sequence).unwrap_or_else(|hash| {
            let number = u32::try_from(all.len()).expect("there are under 2^32 sequences");
            all.push(sequence);
            self.table.insert_unique(spread(hash), (number, hash), |&(_, hash)| spread(hash));
            number
        })
    }
}

/// Distinct sequences, numbered in the order in which they first came.
pub(crate) struct Dictionary<T> {
    pub sequences: Sequences<T>,
    index: Index,
}

impl<T> Default for Dictionary<T> {
    fn default() -> Self {
        Self { sequences: Sequences::default(), index: Index::default() }
    }
}

impl<T: Copy + Eq + Hash> Dictionary<T> {
    #[inline]
    pub fn add(&mut self, sequence: &[T]) -> u32 {
        self.index.add(&mut self.sequences, sequence)
    }

    /// The numbers of many sequences, as [`Self::add`] gives them.
    ///
    /// A look-up in a large dictionary is a chain of cache misses. Taking each link for a batch of
    /// sequences in one short loop lets the processor wait for them all at once.
    pub fn add_all(&mut self, sequences: &Sequences<T>) -> Vec<u32> {
        const BATCH: usize = 256;
        let (mut numbers, mut hashes) = (Vec::with_capacity(sequences.len()), Vec::new());
        for first in (0..sequences.len()).step_by(BATCH) {
            let batch =
                (first..sequences.len().min(first + BATCH)).map(|at| sequences.get(at as u32));
            let Self { sequences: held, index: Index { table, hasher } } = &*self;
            hashes.clear();
            hashes.extend(batch.clone().map(|sequence| hasher.hash_one(sequence) as u32));
            numbers.extend(hashes.iter().map(|&hash| {
                table.find(spread(hash), |&(_, held)| held == hash).map_or(0, |&(number, _)| number)
            }));
            for &guess in &numbers[first..] {
                black_box(held.items.get(held.bounds[guess as usize]).copied());
            }
            for (guess, sequence) in numbers[first..].iter_mut().zip(batch) {
                if self.sequences.len() == 0 || !same(self.sequences.get(*guess), sequence) {
                    *guess = self.add(sequence);
                }
            }
        }
        numbers
    }

    #[inline]
    pub fn has(&self, sequence: &[T]) -> bool {
        self.index.has(&self.sequences, sequence)
    }
}

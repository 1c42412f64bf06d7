//! Finds concepts by their keys, exactly, without storing a whole key.
//!
//! A slot holds an id and 32 bits made from its key. A key takes the first free slot from the start
//! of its bucket on, and a look-up takes the first slot from there whose bits match. So it is right
//! unless it meets another key with the same bits first, which [`KeyTable::finds_all`] notices. Only
//! keys that were inserted are ever looked up.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::ConceptId;
use crate::kernel::{AnyKernel, LANES, prefetch, with_kernel};

/// How many keys ahead a bucket is fetched, to hide the wait for memory.
const AHEAD: usize = 32;

const BITS: u64 = u64::MAX << 32;

/// One cache line, which a look-up compares at once.
#[derive(Zeroable)]
#[zeroable(bound = "T: Zeroable")]
#[repr(C, align(64))]
struct Bucket<T>([T; LANES]);

/// Its slots are atomic while keys are inserted, and plain once it is frozen.
pub(super) struct KeyTable<T> {
    buckets: Vec<Bucket<T>>,
    /// How many keys have come to each bucket, while keys are inserted.
    arrivals: Vec<AtomicU32>,
}

impl<T> KeyTable<T> {
    /// A key's bucket, and its bits as they lie in a slot, which are never zero.
    #[inline(always)]
    fn locate(&self, key: u64) -> (usize, u64) {
        let bucket = (u128::from(key) * self.buckets.len() as u128) >> 64;
        (bucket as usize, (key.wrapping_add(key >> 32) << 32).max(1 << 32))
    }

    #[inline(always)]
    fn prefetch(&self, key: u64) {
        self.buckets.get(self.locate(key).0).inspect(|bucket| prefetch(*bucket));
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        if bucket + 1 == self.buckets.len() { 0 } else { bucket + 1 }
    }
}

impl KeyTable<AtomicU64> {
    pub fn new(concepts: usize) -> Self {
        let buckets = 2 * concepts / LANES + 1;
        Self { buckets: bytemuck::zeroed_vec(buckets), arrivals: bytemuck::zeroed_vec(buckets) }
    }

    /// Gives the keys the ids from `first` on. A thread that is `alone` is quicker without the
    /// atomic addition.
    pub fn insert_all(&self, keys: &[u64], first: usize, alone: bool) {
        for (place, &key) in keys.iter().enumerate() {
            if let Some(&later) = keys.get(place + AHEAD) {
                self.prefetch(later);
                prefetch(&self.arrivals[self.locate(later).0]);
            }
            let (mut bucket, bits) = self.locate(key);
            loop {
                let arrivals = &self.arrivals[bucket];
                let before =
                    if alone { arrivals.load(Relaxed) } else { arrivals.fetch_add(1, Relaxed) };
                if let Some(slot) = self.buckets[bucket].0.get(before as usize) {
                    if alone {
                        arrivals.store(before + 1, Relaxed);
                    }
                    break slot.store(bits | (first + place) as u64, Relaxed);
                }
                bucket = self.after(bucket);
            }
        }
    }

    pub fn frozen(self) -> KeyTable<u64> {
        let plain = |bucket: Bucket<AtomicU64>| Bucket(bucket.0.map(AtomicU64::into_inner));
        KeyTable { buckets: self.buckets.into_iter().map(plain).collect(), arrivals: Vec::new() }
    }
}

impl KeyTable<u64> {
    /// Whether these keys lead to the ids from `first` on, and so can be told from all others.
    pub fn finds_all(&self, kernel: AnyKernel, keys: &[u64], first: usize) -> bool {
        let mut ids = vec![ConceptId::default(); keys.len()];
        self.find_all(kernel, keys, &mut ids);
        ids.iter().zip(first..).fold(true, |all, (id, own)| all & (id.index() == own))
    }

    pub fn find_all(&self, kernel: AnyKernel, keys: &[u64], ids: &mut [ConceptId]) {
        keys.iter().take(AHEAD).for_each(|&key| self.prefetch(key));
        with_kernel!(kernel, |k| {
            for (place, (&key, id)) in keys.iter().zip(ids).enumerate() {
                if let Some(&later) = keys.get(place + AHEAD) {
                    self.prefetch(later);
                }
                let (mut bucket, bits) = self.locate(key);
                *id = loop {
                    let slots = &self.buckets[bucket].0;
                    let matches =
                        k.bits(k.equal(k.and(k.load(slots), k.splat(BITS)), k.splat(bits)));
                    if let Some(&held) = slots.get(matches.trailing_zeros() as usize) {
                        break ConceptId(held as u32);
                    }
                    assert!(slots[LANES - 1] != 0, "an edge leads to a concept that was found");
                    bucket = self.after(bucket);
                };
            }
        });
    }
}

//! Finds concepts by their keys, exactly, without storing a whole key.
//!
//! A slot holds an id and 32 bits made from its key, and collisions move on to the next slot. A
//! look-up passes just the slots that the insertion of the same key passed, and takes the first
//! whose bits match. So it is right unless that insertion passed a slot with the same bits, which
//! the insertion notices. Only keys that were inserted are ever looked up.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::ConceptId;
use crate::kernel::prefetch;

/// How many keys ahead a slot is fetched, to hide the wait for memory.
const AHEAD: usize = 32;

pub(super) struct KeyTable {
    slots: Vec<AtomicU64>,
    /// Whether several threads insert. One alone is quicker without the atomic exchange.
    shared: bool,
}

impl KeyTable {
    pub fn new(concepts: usize, shared: bool) -> Self {
        Self { slots: bytemuck::zeroed_vec(concepts * 5 / 2 + 2), shared }
    }

    /// A key's first slot, and its bits as they lie in a slot, which are never zero.
    #[inline(always)]
    fn locate(&self, key: u64) -> (usize, u64) {
        let slot = (u128::from(key) * (self.slots.len() - 1) as u128) >> 64;
        (slot as usize, (key.wrapping_add(key >> 32) << 32).max(1 << 32))
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// Fills a slot if it is empty, and otherwise returns what it holds.
    #[inline(always)]
    fn claim(&self, slot: usize, entry: u64) -> Result<(), u64> {
        let slot = &self.slots[slot];
        match slot.load(Relaxed) {
            0 if self.shared => slot.compare_exchange(0, entry, Relaxed, Relaxed).map(drop),
            0 => {
                slot.store(entry, Relaxed);
                Ok(())
            }
            held => Err(held),
        }
    }

    /// Gives the keys the ids from `first` on, and tells whether all can be told apart.
    pub fn insert_all(&self, keys: impl Iterator<Item = u64> + Clone, first: usize) -> bool {
        keys.clone().for_each(|key| prefetch(&self.slots[self.locate(key).0]));
        (first as u64..).zip(keys).all(|(id, key)| {
            let (mut slot, bits) = self.locate(key);
            loop {
                match self.claim(slot, bits | id) {
                    Ok(()) => return true,
                    Err(held) if (held ^ bits) >> 32 == 0 => return false,
                    Err(_) => slot = self.after(slot),
                }
            }
        })
    }

    pub fn find_all(&self, keys: &[u64], ids: &mut [ConceptId]) {
        for (place, (&key, id)) in keys.iter().zip(ids).enumerate() {
            if let Some(&later) = keys.get(place + AHEAD) {
                prefetch(&self.slots[self.locate(later).0]);
            }
            let (mut slot, bits) = self.locate(key);
            let matches = |held: u64| (held ^ bits) >> 32 == 0;
            // Nearly every key is in one of two slots, but which cannot be predicted.
            let [first, second] = [slot, slot + 1].map(|slot| self.slots[slot].load(Relaxed));
            let mut held = select_unpredictable(matches(first), first, second);
            while !matches(held) {
                assert!(held != 0, "an edge leads to a concept that was found");
                slot = self.after(slot);
                held = self.slots[slot].load(Relaxed);
            }
            *id = ConceptId(held as u32);
        }
    }
}

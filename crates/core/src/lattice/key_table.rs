//! Finds concepts by their keys, exactly, without storing a whole key.
//!
//! A slot holds an id and 32 bits of its key's hash, and collisions move on to the next slot. A
//! look-up passes just the slots that the insertion of the same key passed, and takes the first
//! whose bits match. So it is right unless that insertion passed a slot with the same bits, which
//! the insertion notices. Only keys that were inserted are ever looked up.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::ConceptId;
use crate::kernel::prefetch;
use crate::search::Tags;

/// How many keys ahead a slot is fetched, to hide the wait for memory.
const AHEAD: usize = 16;

pub(super) struct KeyTable {
    slots: Vec<AtomicU64>,
}

impl KeyTable {
    pub fn new(concepts: usize) -> Self {
        Self { slots: bytemuck::zeroed_vec(concepts * 3 + 1) }
    }

    /// A key's first slot, and its bits as they lie in a slot, which are never zero.
    #[inline(always)]
    fn locate(&self, key: u64) -> (usize, u64) {
        let hash = Tags::hash(key);
        (((u128::from(hash) * self.slots.len() as u128) >> 64) as usize, (hash | 1) << 32)
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// Gives the keys the ids from `first` on, and tells whether all can be told apart.
    pub fn insert_all(&self, keys: impl Iterator<Item = u64> + Clone, first: usize) -> bool {
        keys.clone().for_each(|key| prefetch(&self.slots[self.locate(key).0]));
        (first as u64..).zip(keys).all(|(id, key)| {
            let (mut slot, bits) = self.locate(key);
            loop {
                match self.slots[slot].compare_exchange(0, bits | id, Relaxed, Relaxed) {
                    Ok(_) => return true,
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
            *id = loop {
                let held = self.slots[slot].load(Relaxed);
                if (held ^ bits) >> 32 == 0 {
                    break ConceptId(held as u32);
                }
                assert!(held != 0, "an edge leads to a concept that was found");
                slot = self.after(slot);
            };
        }
    }
}

//! The part of the objects that one pass makes, where their keys are too many to hold at once.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::quality::FixedState;

use super::dictionary::{Dictionary, Sequences};
use crate::Time;

/// In place of the number of a key that is another pass's.
pub(super) const ELSEWHERE: u32 = u32::MAX;

#[derive(Clone)]
pub(super) struct Share {
    hashes: Range<u64>,
    /// The objects whose periods end before this time have been made already.
    pub since: Time,
}

impl Share {
    pub const ALL: Self = Self { hashes: 0..1 << 32, since: Time::MIN };

    pub fn width(&self) -> u64 {
        self.hashes.end - self.hashes.start
    }

    /// Keeps this much of itself, and gives the rest, if there is any.
    pub fn narrow(&mut self, width: u64) -> Option<Self> {
        let hashes = self.hashes.start + width..self.hashes.end;
        self.hashes.end = self.hashes.end.min(hashes.start);
        (!hashes.is_empty()).then_some(Self { hashes, since: self.since })
    }

    /// Gives up half of itself, of which all objects that end before the horizon have been made.
    pub fn halve(&mut self, horizon: Time) -> Option<Self> {
        let rest = self.narrow(self.width().div_ceil(2))?;
        Some(Self { since: horizon.max(rest.since), ..rest })
    }

    #[inline]
    pub fn has(&self, key: &[u8]) -> bool {
        let hash = FixedState::default().hash_one(key) >> 32;
        hash.wrapping_sub(self.hashes.start) < self.width()
    }

    /// Adds those of some keys that it has to a dictionary, and gives a number for each.
    pub fn numbers(&self, keys: &Sequences<u8>, held: &mut Dictionary<u8>) -> Vec<u32> {
        if self.hashes == Self::ALL.hashes {
            return held.add_all(keys);
        }
        let (mut own, mut places) = (Sequences::default(), Vec::new());
        for (place, key) in keys.iter().enumerate().filter(|(_, key)| self.has(key)) {
            own.push(key);
            places.push(place);
        }
        let mut numbers = vec![ELSEWHERE; keys.len()];
        for (place, number) in places.into_iter().zip(held.add_all(&own)) {
            numbers[place] = number;
        }
        numbers
    }
}

//! Names for concepts that any process arrives at by itself.

use std::fmt;

use xxhash_rust::xxh3::xxh3_128;

/// A concept's id, made from the names of its intent's attributes and from nothing else.
///
/// Each name has a 128-bit XXH3 hash, and an id is the sum of these, in two halves that wrap. Among
/// a billion concepts, two share an id with a chance of about 1 in 10²¹. It is no defence against
/// names that were made to collide.
///
/// ```
/// use concepta_core::ContentId;
///
/// assert_eq!(ContentId::of(["swims", "flies"]), ContentId::of(["flies", "swims"]));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContentId(pub(super) [u64; 2]);

impl ContentId {
    /// The id of the intent with these distinct names, in any order.
    pub fn of(names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::sum(names.into_iter().map(|name| {
            let hash = xxh3_128(name.as_ref().as_bytes());
            Self([(hash >> 64) as u64, hash as u64])
        }))
    }

    /// The id of the union of intents that have no attribute in common.
    #[inline]
    pub(super) fn sum(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), Self::plus)
    }

    #[inline]
    pub(super) fn plus(self, Self([high, low]): Self) -> Self {
        Self([self.0[0].wrapping_add(high), self.0[1].wrapping_add(low)])
    }

    /// The id's bytes, most significant first.
    #[inline]
    pub fn to_bytes(self) -> [u8; 16] {
        (u128::from(self.0[0]) << 64 | u128::from(self.0[1])).to_be_bytes()
    }
}

impl fmt::Display for ContentId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:016x}{:016x}", self.0[0], self.0[1])
    }
}

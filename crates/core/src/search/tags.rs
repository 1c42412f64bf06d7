//! Words that stand for attributes, and whose sums stand for intents.

use crate::AttributeId;

/// A tag has its attribute's id in its low bits, and is pseudo-random above them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tags {
    id_bits: u64,
    random_bits: u64,
    seed: u64,
}

impl Tags {
    pub fn new(attributes: usize, seed: u64) -> Self {
        let id_bits = attributes.next_power_of_two() as u64 - 1;
        Self { id_bits, random_bits: !id_bits, seed }
    }

    /// Tags with no random part, whose sums are bound to collide.
    #[cfg(test)]
    pub fn weakened(self) -> Self {
        Self { random_bits: 0, ..self }
    }

    #[inline]
    pub fn tag(self, attribute: AttributeId) -> u64 {
        let id = u64::from(attribute.0);
        let random = scramble(scramble((self.seed << 32 | id) ^ 0x243f_6a88_85a3_08d3));
        random & self.random_bits | id
    }

    #[inline(always)]
    pub fn attribute(self, tag: u64) -> AttributeId {
        AttributeId((tag & self.id_bits) as u32)
    }
}

#[inline(always)]
pub(super) fn scramble(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// The key of the intent with these tags.
#[inline(always)]
pub(super) fn key(tags: impl IntoIterator<Item = u64>) -> u64 {
    tags.into_iter().fold(0, u64::wrapping_add)
}

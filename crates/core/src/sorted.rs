//! Sets of attributes as rising lists.

use crate::AttributeId;
use crate::id::Id;

/// Up to this length, scanning a list is quicker than halving it.
const SHORT: usize = 32;

#[inline]
pub(crate) fn contains(set: &[AttributeId], attribute: AttributeId) -> bool {
    if set.len() <= SHORT {
        set.iter().fold(false, |found, &member| found | (member == attribute))
    } else {
        set.binary_search(&attribute).is_ok()
    }
}

#[inline]
pub(crate) fn includes(whole: &[AttributeId], part: &[AttributeId]) -> bool {
    // Later attributes tend to be rarer, and so settle it sooner.
    part.len() <= whole.len() && part.iter().rev().all(|&attribute| contains(whole, attribute))
}

pub(crate) fn intersect(common: &mut Vec<AttributeId>, set: &[AttributeId]) {
    common.retain(|&attribute| contains(set, attribute));
}

/// A word that has all the bits of any subset's, and so refutes most inclusions at one glance.
#[inline]
pub(crate) fn signature(members: impl Iterator<Item: Id>) -> u64 {
    let bit = |position: usize| (position as u32).wrapping_mul(0x9e37_79b9) >> 26;
    members.fold(0, |word, member| word | 1 << bit(member.position()))
}

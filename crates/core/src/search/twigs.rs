//! The last levels of a search without edges, taken in one step.
//!
//! A table with at most three open columns has at most eight subsets of them, one for each lane.
//! One pass over the columns finds which subsets are concepts, and no further table is made.

use super::word::{Sieve, Word};
use crate::kernel::{Block, Kernel};

/// The most open columns that can be taken at once.
pub(super) const MOST: usize = 3;

/// For each open column, the lanes whose subset has it.
const MEMBERS: [u8; MOST] = [0b1010_1010, 0b1100_1100, 0b1111_0000];

/// Each subset's extent, and the lanes that are concepts of this branch. Bit `i` of a lane's
/// number tells whether its subset has open column `i`.
#[inline(always)]
pub(super) fn closed_subsets<K: Kernel>(k: K, table: &Word, sieve: Sieve) -> (Block, u8) {
    let (barred, open) = table.cells[..table.columns].split_at(table.barred);
    // A missing column is taken as empty, so that no subset with it is viable.
    let open: [u64; MOST] = std::array::from_fn(|place| open.get(place).copied().unwrap_or(0));
    let mut extents = k.splat(sieve.extent);
    for (column, members) in open.into_iter().zip(MEMBERS) {
        extents = k.without(extents, k.without(k.lanes_of(members), k.splat(column)));
    }
    let inside = |column| k.bits(k.is_zero(k.without(extents, k.splat(column))));
    let mut closed = sieve.viable(k, extents) & !1;
    for (column, members) in open.into_iter().zip(MEMBERS) {
        closed &= members | !inside(column);
    }
    for &column in barred {
        closed &= !inside(column);
    }
    (k.store(extents), closed)
}

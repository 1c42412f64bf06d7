//! Columns in blocks of eight, and the rule for which of them a table keeps.

use crate::kernel::{Block, Kernel, LANES};

#[inline(always)]
pub(super) fn blocks(words: &[u64]) -> &[Block] {
    words.as_chunks().0
}

#[inline(always)]
pub(super) fn blocks_mut(words: &mut [u64]) -> &mut [Block] {
    words.as_chunks_mut().0
}

/// The lanes of a block that lie before a column.
#[inline(always)]
pub(super) fn lanes_before(column: usize, block: usize) -> u8 {
    ((1u32 << column.saturating_sub(block * LANES).min(LANES)) - 1) as u8
}

/// The numbers of a block's columns.
#[inline(always)]
pub(super) fn places<K: Kernel>(k: K, block: usize) -> K::Lanes {
    k.add(k.load(&[0, 1, 2, 3, 4, 5, 6, 7]), k.splat((block * LANES) as u64))
}

/// The lanes with several rows and enough support. `support` is only asked for where it can matter.
#[inline(always)]
pub(super) fn viable<K: Kernel>(
    k: K,
    rows: K::Lanes,
    min_support: u32,
    support: impl FnOnce() -> K::Lanes,
) -> u8 {
    let several = k.bits(k.greater(rows, k.splat(1)));
    match min_support {
        ..=2 => several,
        _ => several & k.bits(k.greater(support(), k.splat(u64::from(min_support) - 1))),
    }
}

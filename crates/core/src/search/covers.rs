//! The maximal distinct columns of a table of bits, which are its concept's lower covers.

use super::dense::Dense;
use super::lanes::{blocks, blocks_mut, places};
use crate::kernel::{Kernel, LANES};

/// Appends the covers' keys by taking the largest column, striking out all inside it, and
/// repeating. `parent_key` is the key of the table's concept.
#[inline(always)]
pub(super) fn by_peeling<K: Kernel>(
    k: K,
    table: &Dense,
    parent_key: u64,
    ranks: &mut Vec<u64>,
    keys: &mut Vec<u64>,
) {
    let (stride, tags) = (table.stride(), blocks(&table.tags));
    if ranks.len() < stride {
        ranks.resize(stride, 0);
    }
    let ranks = blocks_mut(&mut ranks[..stride]);
    let none = k.splat(0);
    // A rank is the size and then the place, or zero once struck out.
    let mut best = none;
    for (block, (rank, size)) in ranks.iter_mut().zip(blocks(&table.sizes)).enumerate() {
        let size = k.load(size);
        let ranked =
            k.select(k.is_zero(size), none, k.or(k.shift_left(size, 31), places(k, block)));
        *rank = k.store(ranked);
        best = k.max(best, ranked);
    }
    loop {
        let largest = k.greatest(best);
        if largest == 0 {
            return;
        }
        let column = (largest & !(u64::MAX << 31)) as usize;
        let smaller = k.splat(largest >> 31 << 31);
        let first_word = k.splat(table.cells[column]);
        let mut key = none;
        best = none;
        for (block, ((rank, tags), first)) in
            ranks.iter_mut().zip(tags).zip(blocks(&table.cells)).enumerate()
        {
            let ranked = k.load(rank);
            let mut outside = k.without(k.load(first), first_word);
            let standing = !k.bits(k.is_zero(ranked));
            for (done, row) in table.cells.chunks_exact(stride).enumerate().skip(1) {
                // Nearly every pair is told apart by its first few words.
                if done % 8 == 0 && k.bits(k.is_zero(outside)) & standing == 0 {
                    break;
                }
                let lanes =
                    k.load(row[block * LANES..].first_chunk().expect("rows are whole blocks"));
                outside = k.or(outside, k.without(lanes, k.splat(row[column])));
            }
            let inside = k.is_zero(outside);
            let equals = k.select(k.greater(smaller, ranked), none, k.load(tags));
            key = k.select(inside, k.add(key, equals), key);
            let ranked = k.select(inside, none, ranked);
            *rank = k.store(ranked);
            best = k.max(best, ranked);
        }
        keys.push(k.store(key).into_iter().fold(parent_key, u64::wrapping_add));
    }
}

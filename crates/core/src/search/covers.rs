//! The maximal distinct columns of a table of bits, which are its concept's lower covers.

use super::lanes::{blocks, blocks_mut, places};
use crate::kernel::{Kernel, LANES};

/// A table's columns, word by word, each padded with zeros to `tags.len()`.
#[derive(Clone, Copy)]
pub(super) struct Columns<'a> {
    pub cells: &'a [u64],
    pub tags: &'a [u64],
    /// The key of the table's concept.
    pub key: u64,
}

/// Appends the covers' keys by comparing all pairs of `count` columns of one word. It takes no
/// branch on the data, which makes it the quicker way for a few columns. On the way, it tells
/// `uncontained` each block's lanes that no earlier column contains.
#[inline(always)]
pub(super) fn by_pairs<K: Kernel>(
    k: K,
    table: Columns,
    count: usize,
    keys: &mut Vec<u64>,
    mut uncontained: impl FnMut(usize, u8),
) {
    let (cells, tags) = (&table.cells[..count], &table.tags[..count]);
    for (block, (lanes, own)) in blocks(table.cells).iter().zip(blocks(table.tags)).enumerate() {
        let (lanes, own) = (k.load(lanes), k.load(own));
        // Over the columns that contain each lane: their union, their key, and the first of them.
        // A maximal column is contained only in its equals, and the first speaks for all.
        let (mut union, mut key, mut first) = (lanes, k.splat(table.key), own);
        for (&other, &tag) in cells.iter().zip(tags).rev() {
            let (other, tag) = (k.splat(other), k.splat(tag));
            let inside = k.is_zero(k.without(lanes, other));
            union = k.select(inside, k.or(union, other), union);
            key = k.select(inside, k.add(key, tag), key);
            first = k.select(inside, tag, first);
        }
        let is_first = k.bits(k.equal(first, own)) & !k.bits(k.is_zero(lanes));
        uncontained(block, is_first);
        k.append(keys, key, is_first & k.bits(k.equal(union, lanes)));
    }
}

/// Appends the covers' keys by taking the largest column, striking out all inside it, and
/// repeating. `sizes` has each column's number of rows or, for `ONE_WORD`, the column itself.
#[inline(always)]
pub(super) fn by_peeling<K: Kernel, const ONE_WORD: bool>(
    k: K,
    table: Columns,
    sizes: &[u64],
    ranks: &mut Vec<u64>,
    keys: &mut Vec<u64>,
) {
    let (stride, tags) = (table.tags.len(), blocks(table.tags));
    if ranks.len() < stride {
        ranks.resize(stride, 0);
    }
    let ranks = blocks_mut(&mut ranks[..stride]);
    let none = k.splat(0);
    // A rank is the size and then the place, or zero once struck out.
    let mut best = none;
    for (block, (rank, size)) in ranks.iter_mut().zip(blocks(sizes)).enumerate() {
        let size = if ONE_WORD { k.count_ones(k.load(size)) } else { k.load(size) };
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
            ranks.iter_mut().zip(tags).zip(blocks(table.cells)).enumerate()
        {
            let ranked = k.load(rank);
            let mut outside = k.without(k.load(first), first_word);
            if !ONE_WORD {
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
            }
            let inside = k.is_zero(outside);
            let equals = k.select(k.greater(smaller, ranked), none, k.load(tags));
            key = k.select(inside, k.add(key, equals), key);
            let ranked = k.select(inside, none, ranked);
            *rank = k.store(ranked);
            best = k.max(best, ranked);
        }
        keys.push(k.store(key).into_iter().fold(table.key, u64::wrapping_add));
    }
}

//! The branches of a table's last open columns, in a search without edges, taken all at once.
//!
//! Each row is filed under the subset of those columns that it has. Then each subset takes in what
//! is filed under its supersets, one column at a time, which is the *zeta transform*. That gives
//! every subset's support and closure in a few vector operations each, however tall the table is.

use super::dense::Dense;
use super::lanes::{blocks, places};
use super::{Found, Root, Sink};
use crate::bits;
use crate::kernel::{Kernel, LANES};
use crate::threshold::Threshold;

/// The most columns that are taken at once. Their subsets fit in a processor's nearest caches.
const MOST: Threshold<usize> = Threshold { shipped: 11, small: 5 };

/// Fewer columns do not fill the lanes.
const FEWEST: usize = 3;

/// How many of a table's last columns to take at once, which may be none. It pays while a fair share
/// of their subsets can be expected to be concepts.
#[inline(always)]
pub(super) fn suiting(table: &Dense) -> usize {
    // The square of the rows that a subset with half of the columns would have by chance.
    let (height, mut count) = (table.height as f64, 0);
    let mut expected = height * height;
    for &size in table.sizes[table.barred..table.columns].iter().rev().take(MOST.get()) {
        expected *= size as f64 / height;
        count += usize::from(expected > 0.5);
    }
    if count < FEWEST || table.columns > 64 { 0 } else { count }
}

/// Space for each subset of the columns.
#[derive(Default)]
pub(super) struct Subsets {
    /// The columns that all of its rows have.
    closures: Vec<u64>,
    /// Its number of rows in the high half, and its support in the low.
    counts: Vec<u64>,
}

impl Subsets {
    /// Reports the concepts in the branches of the table's last `columns`, and returns their number.
    #[inline(never)]
    pub fn search<K: Kernel, S: Sink>(
        &mut self,
        k: K,
        root: &Root,
        (table, columns): (&Dense, usize),
        intent: &mut Vec<u64>,
        sink: &mut S,
    ) -> u64 {
        k.run(
            #[inline(always)]
            || {
                let Self { closures, counts } = self;
                closures.clear();
                closures.resize(1 << columns, u64::MAX);
                counts.clear();
                counts.resize(1 << columns, 0);
                let (closures, counts) = (&mut closures[..], &mut counts[..]);
                let rows = table.by_row[..table.height].iter().zip(&table.rows.ids);
                let subset_of = |row: u64| (row & bits::lowest(columns)) as usize;
                for (&row, &id) in rows.clone() {
                    closures[subset_of(row)] &= row;
                    counts[subset_of(row)] += 1 << 32 | id >> 32;
                }
                fold_supersets(closures, |a, b| a & b);
                fold_supersets(counts, u64::wrapping_add);

                let (inherited, end) = (intent.len(), root.meeting_end(intent.len() + columns));
                for (&row, &id) in rows.take_while(|&(_, &id)| (id as u32) < end) {
                    if counts[subset_of(row)] >> 32 > 1 {
                        root.meet(id as u32, inherited + subset_of(row).count_ones() as usize);
                    }
                }
                // The empty subset is the table's own concept.
                counts[0] = 0;
                let least = k.splat(sink.min_support().into());
                let mut found = 0;
                for (block, (closures, counts)) in
                    blocks(closures).iter().zip(blocks(counts)).enumerate()
                {
                    let count = k.load(counts);
                    // The concept of a single row is a leftover of the root.
                    let is_single = k.greater(k.splat(2 << 32), count);
                    let is_rare = k.greater(least, k.and(count, k.splat(u32::MAX.into())));
                    let out = k.or(k.spread(is_single), k.spread(is_rare));
                    let closed = k.bits(k.equal(k.or(k.load(closures), out), places(k, block)));
                    found += u64::from(closed.count_ones());
                    for lane in bits::ones_of(if S::CONCEPTS { closed.into() } else { 0 }) {
                        intent.truncate(inherited);
                        let added = bits::ones_of(closures[lane]);
                        added.for_each(|bit| intent.push(table.tags[table.columns - 1 - bit]));
                        sink.concept(Found::alone(intent, counts[lane] as u32));
                    }
                }
                intent.truncate(inherited);
                found
            },
        )
    }
}

/// Combines the value of each subset with those of all its supersets.
#[inline(always)]
fn fold_supersets(values: &mut [u64], combine: impl Fn(u64, u64) -> u64) {
    let blocks = values.as_chunks_mut::<LANES>().0;
    for block in &mut *blocks {
        let mut own = *block;
        for bit in [4, 2, 1] {
            for lane in 0..LANES {
                if lane & bit == 0 {
                    own[lane] = combine(own[lane], own[lane | bit]);
                }
            }
        }
        *block = own;
    }
    for bit in 0..blocks.len().ilog2() {
        for pair in blocks.chunks_exact_mut(2 << bit) {
            let (without, with) = pair.split_at_mut(1 << bit);
            for (without, with) in without.iter_mut().zip(with) {
                let (a, b) = (*without, *with);
                *without = std::array::from_fn(|lane| combine(a[lane], b[lane]));
            }
        }
    }
}

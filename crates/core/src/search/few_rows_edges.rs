//! A small branch of a search with edges, searched to its end without making further tables.
//!
//! The branch's table is a [`FewRows`] of at most 64 columns. Each row is first spread into one word
//! for each column: the row itself if it has that column, and otherwise all ones. The AND of a
//! concept's spread rows then tells, for all columns at once, which columns contain which.

use super::few_rows::FewRows;
use super::lanes::blocks;
use super::{Found, Root, Sink};
use crate::bits;
use crate::kernel::{Block, Kernel, LANES};

/// A concept that is still to be visited. Its sets of columns are bits, as in the table's rows.
#[derive(Clone, Copy)]
struct Pending {
    extent: u64,
    open: u64,
    /// The columns that it adds to its parent's intent.
    fresh: u64,
    /// Its parent's key.
    key: u64,
    inherited: usize,
    depth: usize,
}

/// Space that the search reuses.
#[derive(Default)]
pub(super) struct Scratch {
    table: Spread,
    pending: Vec<Pending>,
}

/// A table in the form that the search reads.
#[derive(Default)]
struct Spread {
    /// The blocks of each row in turn.
    rows: Vec<Aligned<Block>>,
    /// Each column's rows.
    extents: Aligned<[Block; 8]>,
    /// The rows' weights less one, in binary: word `b` has bit `b` of each.
    planes: Vec<u64>,
    /// For each column, those that contain it within the current extent, but for the full ones.
    closures: Aligned<[Block; 8]>,
}

/// Starts at a cache line, so that no vector is split between two.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Aligned<T>(T);

/// What [`FewRows::compare`] finds out about a concept.
struct Below {
    /// The columns that lead to a concept, and that no earlier column contains.
    uncontained: u64,
    /// The rows that are in none of its lower covers of several rows.
    uncovered: u64,
}

impl FewRows {
    /// Reports the concept with this table and all below it, each with its lower covers, and returns
    /// their number. `intent` is the concept's, and `first` has the rest of what is known of it.
    #[inline(never)]
    pub fn search_with_edges<K: Kernel, S: Sink>(
        &self,
        k: K,
        (root, first): (&Root, Found),
        scratch: &mut Scratch,
        intent: &mut Vec<u64>,
        sink: &mut S,
    ) -> u64 {
        k.run(
            #[inline(always)]
            || {
                let Scratch { table, pending } = scratch;
                // Blocks come in a few fixed numbers, so that their loops unroll into registers.
                let blocks = match self.columns.div_ceil(LANES) {
                    few @ ..=4 => few.max(1),
                    many => many.next_multiple_of(2),
                };
                table.fill(k, self, blocks);
                let (min_support, mut found) = (sink.min_support(), 0);
                let has_atoms = root.has_atoms(min_support);
                let mut concept = Pending {
                    extent: bits::lowest(self.height),
                    open: bits::lowest(self.open),
                    fresh: 0,
                    key: first.key,
                    inherited: first.inherited,
                    depth: first.depth,
                };
                loop {
                    let Pending { extent, inherited, depth, mut key, .. } = concept;
                    for bit in bits::ones_of(concept.fresh) {
                        intent.push(self.tags[bit]);
                        key = key.wrapping_add(self.tags[bit]);
                    }
                    let (own, keys) = ((extent, key, min_support), sink.lower_covers());
                    let Below { uncontained, uncovered } = match blocks {
                        1 => self.compare::<K, 1>(k, own, table, keys),
                        2 => self.compare::<K, 2>(k, own, table, keys),
                        3 => self.compare::<K, 3>(k, own, table, keys),
                        4 => self.compare::<K, 4>(k, own, table, keys),
                        6 => self.compare::<K, 6>(k, own, table, keys),
                        _ => self.compare::<K, 8>(k, own, table, keys),
                    };
                    if has_atoms {
                        let first = self.ids[extent.trailing_zeros() as usize % 64];
                        root.meet(first as u32, intent.len());
                        for row in bits::ones_of(uncovered) {
                            root.cover(self.ids[row] as u32, intent.len(), min_support, keys);
                        }
                    }
                    for bit in bits::ones_of(uncontained & concept.open) {
                        pending.push(Pending {
                            extent: extent & table.extents.0.as_flattened()[bit],
                            open: (1 << bit) - 1,
                            fresh: table.closures.0.as_flattened()[bit],
                            key,
                            inherited: intent.len(),
                            depth: depth + 1,
                        });
                    }
                    let support = table.support(extent);
                    sink.concept(Found { intent, inherited, depth, support, key });
                    found += 1;
                    let Some(next) = pending.pop() else { return found };
                    intent.truncate(next.inherited);
                    concept = next;
                }
            },
        )
    }

    /// Compares the columns within the extent of a concept, and appends the keys of its lower covers
    /// that have several rows and enough support. It leaves the columns' closures in `table`.
    #[inline(always)]
    fn compare<K: Kernel, const BLOCKS: usize>(
        &self,
        k: K,
        (extent, key, min_support): (u64, u64, u32),
        table: &mut Spread,
        keys: &mut Vec<u64>,
    ) -> Below {
        let spread = &table.rows.as_chunks::<BLOCKS>().0[..self.height];
        let (rows, mut closures) = (&self.cells[..self.height], [k.splat(u64::MAX); BLOCKS]);
        let (mut all, mut once, mut twice) = (u64::MAX, 0, 0);
        for place in bits::ones_of(extent) {
            let row = rows[place];
            (all, once, twice) = (all & row, once | row, twice | once & row);
            for (closures, spread) in closures.iter_mut().zip(&spread[place]) {
                *closures = k.and(*closures, k.load(&spread.0));
            }
        }
        let (mut kept, mut uncontained) = (twice & !all, 0);
        for block in 0..if min_support > 2 { BLOCKS } else { 0 } {
            let is_rare = k.greater(k.splat(min_support.into()), table.supports(k, block, extent));
            kept &= !(u64::from(k.bits(is_rare)) << (block * LANES));
        }
        if kept == 0 {
            return Below { uncontained: 0, uncovered: extent };
        }
        for (block, closures) in closures.iter_mut().enumerate() {
            *closures = k.and(*closures, k.splat(kept));
            table.closures.0[block] = k.store(*closures);
            let own = k.load(&BITS[block]);
            let from_own = k.without(*closures, k.add(own, k.splat(u64::MAX)));
            uncontained |= u64::from(k.bits(k.equal(from_own, own))) << (block * LANES);
        }
        // A column that lies in a larger one also lies in a largest, and so in an uncontained one.
        // The rest are the lower covers: the first of each class of equal, maximal columns.
        let (start, mut covers, mut classes, mut covered) = (keys.len(), 0, k.splat(0), k.splat(0));
        for (block, &closures) in closures.iter().enumerate() {
            let is_cover = k.equal(k.and(closures, k.splat(uncontained)), k.load(&BITS[block]));
            let (chosen, tags) = (k.bits(is_cover), k.load(&blocks(&self.tags)[block]));
            k.append(keys, k.add(k.splat(key), tags), chosen);
            covers |= u64::from(chosen) << (block * LANES);
            classes = k.or(classes, k.and(closures, k.spread(is_cover)));
            covered = k.or(covered, k.and(k.load(&table.extents.0[block]), k.spread(is_cover)));
        }
        for twin in bits::ones_of(k.union(classes) & !covers) {
            let through_first =
                u64::MAX >> (table.closures.0.as_flattened()[twin] | 1).leading_zeros();
            let key = &mut keys[start + (covers & through_first).count_ones() as usize - 1];
            *key = key.wrapping_add(self.tags[twin]);
        }
        Below { uncontained, uncovered: extent & !k.union(covered) }
    }
}

impl Spread {
    #[inline(always)]
    fn fill<K: Kernel>(&mut self, k: K, table: &FewRows, blocks: usize) {
        if self.rows.len() < table.height * blocks {
            self.rows.resize(table.height * blocks, Aligned::default());
        }
        for (block, extents) in self.extents.0[..blocks].iter_mut().enumerate() {
            let (own, mut holders) = (k.load(&BITS[block]), k.splat(0));
            let rows = table.cells[..table.height].iter().zip(self.rows.chunks_exact_mut(blocks));
            for (&row, spread) in rows.rev() {
                let lacks = k.spread(k.is_zero(k.and(k.splat(row), own)));
                spread[block].0 = k.store(k.or(k.splat(row), lacks));
                holders = k.or(k.add(holders, holders), k.without(k.splat(1), lacks));
            }
            *extents = k.store(holders);
        }
        let extras = table.ids[..table.height].iter().map(|id| (id >> 32) - 1);
        self.planes.clear();
        for bit in 0..64 - extras.clone().fold(0, |all, extra| all | extra).leading_zeros() {
            self.planes.push(extras.clone().rfold(0, |plane, extra| plane << 1 | extra >> bit & 1));
        }
    }

    /// The number of objects in some rows.
    #[inline(always)]
    fn support(&self, extent: u64) -> u32 {
        let mut support = extent.count_ones();
        for (bit, plane) in self.planes.iter().enumerate() {
            support += (extent & plane).count_ones() << bit;
        }
        support
    }

    /// The same for each column of a block, cut down to those rows.
    #[inline(always)]
    fn supports<K: Kernel>(&self, k: K, block: usize, extent: u64) -> K::Lanes {
        let mut supports = k.count_within(&self.extents.0[block], extent);
        for (bit, plane) in (0..).zip(&self.planes) {
            let extra = k.count_within(&self.extents.0[block], extent & plane);
            supports = k.add(supports, k.shift_left(extra, bit));
        }
        supports
    }
}

/// Each column's own bit.
const BITS: [Block; 8] = {
    let (mut blocks, mut bit) = ([[0; LANES]; 8], 0);
    while bit < 64 {
        blocks[bit / LANES][bit % LANES] = 1 << bit;
        bit += 1;
    }
    blocks
};

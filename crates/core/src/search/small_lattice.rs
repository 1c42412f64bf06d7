//! A small branch of a search with edges, searched to its end without making further tables.
//!
//! The branch's table is a [`Spread`] one. A set of columns is a word, and so is an extent, whose
//! bits are groups of rows. One pass over a concept's groups gives its lower covers and its children.

use super::spread::{Aligned, BITS, Source, Spread, Tally};
use super::{Found, Root, Sink};
use crate::bits;
use crate::kernel::{Block, Kernel, LANES};

/// A concept that is still to be visited.
#[derive(Clone, Copy)]
struct Pending {
    extent: u64,
    open: u64,
    /// The columns that it adds to its parent's intent.
    fresh: u64,
    /// Its parent's key, and the length of its parent's intent.
    key: u64,
    inherited: usize,
    depth: usize,
}

/// What a pass over a concept's groups finds.
struct Comparison {
    rows: Tally,
    /// The columns that lead to a concept of several rows, and that no earlier column contains.
    uncontained: u64,
    /// The groups that lie wholly in none of those columns.
    uncovered: u64,
}

#[derive(Default)]
pub(super) struct SmallLattice {
    pub table: Spread,
    /// The columns that give a child of the first concept that was reported, open or not.
    pub uncontained: u64,
    pending: Vec<Pending>,
    /// For each column, those that contain it within the current extent, but for the full ones.
    closures: Aligned<[Block; 8]>,
}

impl SmallLattice {
    /// Reports the concept of the table and all that its open columns lead to, each with its lower
    /// covers, and returns their number. `intent` is that concept's, and `first` is the rest of it.
    #[inline(never)]
    pub fn search<K: Kernel, S: Sink>(
        &mut self,
        k: K,
        (root, source): (&Root, Source),
        first: Found,
        intent: &mut Vec<u64>,
        sink: &mut S,
    ) -> u64 {
        k.run(
            #[inline(always)]
            || {
                let (min_support, mut found) = (sink.min_support(), 0);
                // Any two rows have a support of 2.
                self.table.spread(k, source, min_support > 2);
                let mut concept = Pending {
                    extent: bits::lowest(self.table.groups.len()),
                    open: bits::lowest(self.table.open),
                    fresh: 0,
                    key: first.key,
                    inherited: first.inherited,
                    depth: first.depth,
                };
                loop {
                    let uncontained = self.visit(k, (root, source), concept, intent, sink);
                    if found == 0 {
                        self.uncontained = uncontained;
                    }
                    found += 1;
                    let Some(next) = self.pending.pop() else { return found };
                    intent.truncate(next.inherited);
                    concept = next;
                }
            },
        )
    }

    /// Reports a concept, queues its children, and returns [`Comparison::uncontained`].
    #[inline(always)]
    fn visit<K: Kernel, S: Sink>(
        &mut self,
        k: K,
        (root, source): (&Root, Source),
        Pending { extent, open, fresh, mut key, inherited, depth }: Pending,
        intent: &mut Vec<u64>,
        sink: &mut S,
    ) -> u64 {
        for bit in bits::ones_of(fresh) {
            let tag = self.table.tags.0.as_flattened()[bit];
            intent.push(tag);
            key = key.wrapping_add(tag);
        }
        let min_support = sink.min_support();
        let (concept, keys) = ((extent, key, min_support), sink.lower_covers());
        let Comparison { rows, uncontained, uncovered } = match self.table.blocks {
            1 => self.compare::<K, 1>(k, concept, keys),
            2 => self.compare::<K, 2>(k, concept, keys),
            3 => self.compare::<K, 3>(k, concept, keys),
            4 => self.compare::<K, 4>(k, concept, keys),
            6 => self.compare::<K, 6>(k, concept, keys),
            _ => self.compare::<K, 8>(k, concept, keys),
        };
        let (table, shared) = (&self.table, rows.twice & !rows.all);
        // A row that shares no column but the full ones is the concept's own, or a cover by itself.
        if root.has_atoms(min_support) && (rows.once & !shared).count_ones() >= table.shortest {
            for group in bits::ones_of(uncovered) {
                let mut next = Some(table.first_row(group));
                while let Some(row) = next {
                    if source.rows[row] & shared == 0 {
                        root.meet_or_cover(source.ids[row] as u32, intent.len(), min_support, keys);
                    }
                    next = table.next_row(row);
                }
            }
        }
        for bit in bits::ones_of(uncontained & open) {
            self.pending.push(Pending {
                extent: extent & table.extents.0.as_flattened()[bit],
                open: (1 << bit) - 1,
                fresh: self.closures.0.as_flattened()[bit],
                key,
                inherited: intent.len(),
                depth: depth + 1,
            });
        }
        sink.concept(Found { intent, inherited, depth, support: rows.support as u32, key });
        uncontained
    }

    /// Compares the columns within the extent of a concept, and appends the keys of its lower covers
    /// that have several rows and enough support.
    #[inline(always)]
    fn compare<K: Kernel, const BLOCKS: usize>(
        &mut self,
        k: K,
        (extent, key, min_support): (u64, u64, u32),
        keys: &mut Vec<u64>,
    ) -> Comparison {
        let table = &self.table;
        let containers = &table.containers.as_chunks::<BLOCKS>().0[..table.groups.len()];
        let (mut rows, mut closures) = (Tally::EMPTY, [k.splat(u64::MAX); BLOCKS]);
        for group in bits::ones_of(extent) {
            rows.add(&table.groups[group]);
            for (closures, containers) in closures.iter_mut().zip(&containers[group]) {
                *closures = k.and(*closures, k.load(&containers.0));
            }
        }
        let (mut kept, mut uncontained) = (rows.twice & !rows.all, 0);
        if min_support > 2 {
            kept &= !self.rare_columns::<K, BLOCKS>(k, extent, min_support);
        }
        if kept == 0 {
            return Comparison { rows, uncontained, uncovered: extent };
        }
        for (block, closures) in closures.iter_mut().enumerate() {
            *closures = k.and(*closures, k.splat(kept));
            self.closures.0[block] = k.store(*closures);
            let own = k.load(&BITS[block]);
            let from_own = k.without(*closures, k.add(own, k.splat(u64::MAX)));
            uncontained |= u64::from(k.bits(k.equal(from_own, own))) << (block * LANES);
        }
        // A column that lies in a larger one also lies in a largest, and so in an uncontained one.
        // The rest are the lower covers: the first of each class of equal, maximal columns.
        let (start, mut covers, mut classes, mut covered) = (keys.len(), 0, k.splat(0), k.splat(0));
        for (block, &closures) in closures.iter().enumerate() {
            let is_cover = k.equal(k.and(closures, k.splat(uncontained)), k.load(&BITS[block]));
            let (chosen, tags) = (k.bits(is_cover), k.load(&table.tags.0[block]));
            k.append(keys, k.add(k.splat(key), tags), chosen);
            covers |= u64::from(chosen) << (block * LANES);
            classes = k.or(classes, k.and(closures, k.spread(is_cover)));
            covered = k.or(covered, k.and(k.load(&table.extents.0[block]), k.spread(is_cover)));
        }
        // The other columns of a class join the key of its first, which is its highest bit.
        for twin in bits::ones_of(k.union(classes) & !covers) {
            let through_first =
                u64::MAX >> (self.closures.0.as_flattened()[twin] | 1).leading_zeros();
            let key = &mut keys[start + (covers & through_first).count_ones() as usize - 1];
            *key = key.wrapping_add(table.tags.0.as_flattened()[twin]);
        }
        Comparison { rows, uncontained, uncovered: extent & !k.union(covered) }
    }

    /// The columns that have too little support within an extent.
    #[inline(always)]
    fn rare_columns<K: Kernel, const BLOCKS: usize>(
        &self,
        k: K,
        extent: u64,
        min_support: u32,
    ) -> u64 {
        let (mut sums, mut rare) = ([k.splat(0); BLOCKS], 0);
        for group in bits::ones_of(extent) {
            for (sum, supports) in
                sums.iter_mut().zip(&self.table.supports.as_chunks::<BLOCKS>().0[group])
            {
                *sum = k.add(*sum, k.load(&supports.0));
            }
        }
        for (block, &sum) in sums.iter().enumerate() {
            rare |=
                u64::from(k.bits(k.greater(k.splat(min_support.into()), sum))) << (block * LANES);
        }
        rare
    }
}

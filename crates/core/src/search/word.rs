//! Tables of at most 64 rows, where a column is one word. Most concepts are found here.
//!
//! Rows are not renumbered on the way down: a table's columns are masked by its extent, and all
//! tables below one 64-row table share its [`Rows`].

use super::Root;
use super::covers::{self, Columns};
use super::dense::Rows;
use super::lanes::{blocks, lanes_before, places, viable};
use super::walk::Node;
use crate::bits;
use crate::kernel::{Block, Kernel, LANES};

/// Up to this many columns, covers are found by comparing all pairs.
const FEW: usize = if cfg!(test) { 6 } else { 32 };

#[derive(Clone, Default)]
pub(super) struct Word {
    pub node: Node,
    /// The columns, barred ones first. Zeros follow to the end of the block, and then spare room.
    pub cells: Vec<u64>,
    pub tags: Vec<u64>,
    pub columns: usize,
    pub barred: usize,
}

/// An extent, and what decides whether a column cut to it is kept.
#[derive(Clone, Copy)]
pub(super) struct Sieve<'a> {
    pub extent: u64,
    pub rows: &'a Rows,
    pub min_support: u32,
}

impl Sieve<'_> {
    /// The lanes with several rows and enough support.
    #[inline(always)]
    pub fn viable<K: Kernel>(self, k: K, lanes: K::Lanes) -> u8 {
        let rows = k.count_ones(lanes);
        viable(
            k,
            rows,
            self.min_support,
            #[inline(always)]
            || {
                let mut support = rows;
                for (bit, &plane) in (0..).zip(&self.rows.planes) {
                    support = k.add(
                        support,
                        k.shift_left(k.count_ones(k.and(lanes, k.splat(plane))), bit),
                    );
                }
                support
            },
        )
    }

    /// A block cut to the extent, with its lanes that are full and those that are kept.
    #[inline(always)]
    fn sift<K: Kernel>(self, k: K, block: &Block) -> (K::Lanes, u8, u8) {
        let cut = k.and(k.load(block), k.splat(self.extent));
        let full = k.bits(k.equal(cut, k.splat(self.extent)));
        (cut, full, self.viable(k, cut) & !full)
    }
}

impl Word {
    #[inline(always)]
    fn width(&self) -> usize {
        self.columns.next_multiple_of(LANES)
    }

    /// Appends to `intent` what the concept that `column` leads to adds, and tells whether its
    /// table would have an open column.
    #[inline(always)]
    pub fn close<K: Kernel>(
        &self,
        k: K,
        column: usize,
        sieve: Sieve,
        intent: &mut Vec<u64>,
    ) -> bool {
        if column + 1 == self.columns {
            intent.push(self.tags[column]);
            return false;
        }
        // No earlier column contains this one.
        let (mut open, mut wanted) = (0, u8::MAX << (column % LANES));
        let later = column / LANES * LANES..self.width();
        for (cells, tags) in
            blocks(&self.cells[later.clone()]).iter().zip(blocks(&self.tags[later]))
        {
            let (_, full, kept) = sieve.sift(k, cells);
            k.append(intent, k.load(tags), full);
            open |= kept & wanted;
            wanted = u8::MAX;
        }
        open != 0
    }

    /// Fills `child` with the table of the concept that `column` leads to.
    #[inline(always)]
    pub fn descend<K: Kernel>(&self, k: K, column: usize, sieve: Sieve, child: &mut Self) {
        let width = self.width();
        if child.cells.len().min(child.tags.len()) < width + LANES {
            child.cells.resize(2 * width + LANES, 0);
            child.tags.resize(2 * width + LANES, 0);
        }
        let (cells, tags) = (&mut child.cells[..width + LANES], &mut child.tags[..width + LANES]);
        let (mut columns, mut barred) = (0, 0);
        let own = blocks(&self.cells[..width]).iter().zip(blocks(&self.tags[..width]));
        for (block, (own_cells, own_tags)) in own.enumerate() {
            let (cut, _, kept) = sieve.sift(k, own_cells);
            if block == column / LANES {
                barred = columns + (kept & !(u8::MAX << (column % LANES))).count_ones() as usize;
            }
            k.put(&mut cells[columns..], cut, kept);
            k.put(&mut tags[columns..], k.load(own_tags), kept);
            columns += kept.count_ones() as usize;
        }
        cells[columns..columns + LANES].fill(0);
        (child.columns, child.barred) = (columns, barred);
    }

    /// Lists the open columns that no earlier column contains.
    #[inline(always)]
    pub fn find_children<K: Kernel>(&mut self, k: K) {
        self.node.children.clear();
        let (cells, mut first) = (&self.cells[..self.width()], self.barred);
        while first < self.columns {
            let block = first / LANES;
            let (lanes, end) =
                (k.load(&blocks(cells)[block]), self.columns.min((block + 1) * LANES));
            let inside = |other| k.bits(k.is_zero(k.without(lanes, k.splat(other))));
            let mut free = lanes_before(end, block) & u8::MAX << (first % LANES);
            // In a wide table, most columns repeat or lie in one that is soon found.
            for others in cells[..first].chunks(2 * FEW) {
                for &other in others {
                    free &= !inside(other);
                }
                if free == 0 {
                    break;
                }
            }
            let mut through = !(u8::MAX << (first % LANES));
            for &other in &cells[first..end] {
                through = through << 1 | 1;
                free &= !inside(other) | through;
            }
            k.append(&mut self.node.children, places(k, block), free);
            first = end;
        }
    }

    /// Appends the keys of the lower covers of this table's concept, and finds its children.
    #[inline(always)]
    pub fn covers_and_children<K: Kernel>(
        &mut self,
        k: K,
        root: &Root,
        sieve: Sieve,
        ranks: &mut Vec<u64>,
        keys: &mut Vec<u64>,
    ) {
        if self.columns > FEW {
            self.find_children(k);
        }
        let cells = &self.cells[..self.width()];
        let table = Columns { cells, tags: &self.tags[..cells.len()], key: self.node.key };
        if self.columns <= FEW {
            self.node.children.clear();
            covers::by_pairs(
                k,
                table,
                self.columns,
                keys,
                #[inline(always)]
                |block, first| {
                    let open = !lanes_before(self.barred, block);
                    k.append(&mut self.node.children, places(k, block), first & open);
                },
            );
        } else {
            covers::by_peeling::<K, true>(k, table, cells, ranks, keys);
        }
        if root.has_atoms(sieve.min_support) {
            for row in bits::ones_of(sieve.extent & !union(k, cells)) {
                root.cover(
                    sieve.rows.ids[row] as u32,
                    self.node.intent_len,
                    sieve.min_support,
                    keys,
                );
            }
        }
    }
}

/// The rows that are in any of these whole blocks of columns.
#[inline(always)]
pub(super) fn union<K: Kernel>(k: K, cells: &[u64]) -> u64 {
    let mut union = k.splat(0);
    for block in blocks(cells) {
        union = k.or(union, k.load(block));
    }
    k.store(union).into_iter().fold(0, |all, lane| all | lane)
}

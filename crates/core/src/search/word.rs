//! Tables of at most 64 rows, where a column is one word. Most concepts are found here.
//!
//! Rows are not renumbered on the way down: a table's columns are masked by its extent, and all
//! tables below one 64-row table share its [`Rows`].

use super::Root;
use super::dense::Rows;
use super::walk::{Node, PLACES};
use crate::bits;
use crate::kernel::{Block, Kernel, LANES};

#[derive(Clone, Default)]
pub(super) struct Word {
    pub node: Node,
    /// The columns, barred ones first, padded with zeros to whole blocks.
    pub cells: Vec<u64>,
    pub tags: Vec<u64>,
    pub columns: usize,
    pub barred: usize,
}

#[inline(always)]
fn blocks(words: &[u64]) -> &[Block] {
    words.as_chunks().0
}

/// The lanes of block `block` that lie before column `column`.
#[inline(always)]
pub(super) fn lanes_before(column: usize, block: usize) -> u8 {
    ((1u32 << column.saturating_sub(block * LANES).min(LANES)) - 1) as u8
}

impl Word {
    /// Fills `child` with the table of the concept that `column` leads to, and appends to `intent`
    /// what that concept adds.
    #[inline(always)]
    pub fn descend<K: Kernel>(
        &self,
        k: K,
        column: usize,
        rows: &Rows,
        min_support: u32,
        intent: &mut Vec<u64>,
        child: &mut Self,
    ) {
        let extent = self.cells[column];
        let all = k.splat(extent);
        let (mut cells, mut tags) =
            (std::mem::take(&mut child.cells), std::mem::take(&mut child.tags));
        cells.clear();
        tags.clear();
        let mut barred = 0;
        for (block, (column_cells, column_tags)) in
            blocks(&self.cells).iter().zip(blocks(&self.tags)).enumerate()
        {
            let (cut, column_tags) = (k.and(k.load(column_cells), all), k.load(column_tags));
            let full = k.bits(k.equal(cut, all));
            let mut support = k.count_ones(cut);
            let mut kept = k.bits(k.greater(support, k.splat(1))) & !full;
            if min_support > 2 {
                for (place, &plane) in (0..).zip(&rows.planes) {
                    let extra = k.count_ones(k.and(cut, k.splat(plane)));
                    support = k.add(support, k.shift_left(extra, place));
                }
                kept &= k.bits(k.greater(support, k.splat(u64::from(min_support) - 1)));
            }
            barred += (kept & lanes_before(column, block)).count_ones() as usize;
            k.append(&mut cells, cut, kept);
            k.append(&mut tags, column_tags, kept);
            k.append(intent, column_tags, full);
        }
        (child.columns, child.barred) = (cells.len(), barred);
        let padding = ((1u32 << (cells.len().wrapping_neg() % LANES)) - 1) as u8;
        k.append(&mut cells, k.splat(0), padding);
        k.append(&mut tags, k.splat(0), padding);
        (child.cells, child.tags) = (cells, tags);
    }

    /// Lists the open columns that no earlier column contains.
    #[inline(always)]
    pub fn find_children<K: Kernel>(&mut self, k: K) {
        self.node.children.clear();
        if self.barred == self.columns {
            return;
        }
        for block in self.barred / LANES..self.cells.len() / LANES {
            let first = block * LANES;
            let lanes = k.load(&blocks(&self.cells)[block]);
            let places = k.add(k.load(&PLACES), k.splat(first as u64));
            // Going backwards leaves in each lane the first column that contains it.
            let mut container = places;
            let end = self.columns.min(first + LANES);
            let mut place = k.splat(end as u64);
            for &other in self.cells[..end].iter().rev() {
                place = k.add(place, k.splat(u64::MAX));
                container = k.select(k.is_zero(k.without(lanes, k.splat(other))), place, container);
            }
            let open = lanes_before(self.columns, block) & !lanes_before(self.barred, block);
            k.append(&mut self.node.children, places, k.bits(k.equal(container, places)) & open);
        }
    }

    /// Appends the keys of the lower covers of the concept with this table and extent.
    #[inline(always)]
    pub fn lower_covers<K: Kernel>(
        &self,
        k: K,
        extent: u64,
        (root, rows, min_support): (&Root, &Rows, u32),
        keys: &mut Vec<u64>,
    ) {
        let (cells, tags) = (&self.cells[..self.columns], &self.tags[..self.columns]);
        let mut covered = k.splat(0);
        for (block, (lanes, own)) in blocks(&self.cells).iter().zip(blocks(&self.tags)).enumerate()
        {
            let (lanes, own) = (k.load(lanes), k.load(own));
            // Over the columns that contain each lane: their union, their key, and the last of
            // them. A maximal column is contained only in its equals, and the last speaks for all.
            let (mut union, mut key, mut last) = (lanes, k.splat(self.node.key), own);
            for (&other, &tag) in cells.iter().zip(tags) {
                let (other, tag) = (k.splat(other), k.splat(tag));
                let inside = k.is_zero(k.without(lanes, other));
                union = k.select(inside, k.or(union, other), union);
                key = k.select(inside, k.add(key, tag), key);
                last = k.select(inside, tag, last);
            }
            let maximal = k.bits(k.equal(union, lanes)) & k.bits(k.equal(last, own));
            k.append(keys, key, maximal & lanes_before(self.columns, block));
            covered = k.or(covered, lanes);
        }
        if root.has_atoms(min_support) {
            let covered = k.store(covered).into_iter().fold(0, |all, lane| all | lane);
            for row in bits::ones_of(extent & !covered) {
                root.cover(rows.ids[row], self.node.intent_len, min_support, keys);
            }
        }
    }
}

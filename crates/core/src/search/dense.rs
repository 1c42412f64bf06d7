//! Tables of bit columns, packed to the rows of their extent.
//!
//! Word `w` of column `c` lies at `w * stride + c`, so that one vector operation works on the same
//! rows of eight columns, and a table of one word is already a [`Word`](super::word::Word) table.

use super::Root;
use super::walk::{PLACES, Reached};
use super::word::lanes_before;
use crate::bits;
use crate::kernel::{Block, Kernel, LANES};

/// The rows of a table.
#[derive(Clone, Default)]
pub(super) struct Rows {
    /// Their places in the [`Root`]. Left out once no single row can be a concept.
    pub ids: Vec<u32>,
    /// Their weights less one, in binary: bit `b` of 64 rows' values lies at `w * depth + b`.
    pub planes: Vec<u64>,
    pub depth: usize,
}

impl Rows {
    /// The number of objects in some rows of a table of one word.
    #[inline(always)]
    pub fn support(&self, extent: u64) -> u32 {
        let extra =
            (0..).zip(&self.planes).map(|(bit, plane)| (extent & plane).count_ones() << bit);
        extent.count_ones() + extra.sum::<u32>()
    }
}

#[derive(Clone, Default)]
pub(super) struct Dense {
    pub cells: Vec<u64>,
    /// One for each column, barred ones first, padded to `stride`.
    pub tags: Vec<u64>,
    /// Each column's number of rows, padded likewise.
    pub sizes: Vec<u64>,
    pub columns: usize,
    pub barred: usize,
    pub height: usize,
    pub rows: Rows,
}

/// Space that [`Dense::descend`] reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// The extent's words that are not zero, each with its index.
    extent: Vec<(usize, u64)>,
    /// Likewise for the extent's share of each weight plane, with the plane's number.
    weights: Vec<(usize, u64, u32)>,
    /// The columns that the child keeps: the size in the high half, the index in the low.
    barred: Vec<u64>,
    open: Vec<u64>,
    sources: Vec<usize>,
}

impl Dense {
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.tags.len()
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        self.height.div_ceil(64)
    }

    #[inline(always)]
    fn block(&self, word: usize, block: usize) -> &Block {
        &self.cells.as_chunks().0[word * (self.stride() / LANES) + block]
    }

    /// Makes this an empty table with these columns, given as tag and size.
    #[inline(always)]
    pub fn reset(
        &mut self,
        height: usize,
        barred: usize,
        columns: impl Iterator<Item = (u64, u64)>,
    ) {
        self.tags.clear();
        self.sizes.clear();
        for (tag, size) in columns {
            self.tags.push(tag);
            self.sizes.push(size);
        }
        (self.height, self.barred, self.columns) = (height, barred, self.tags.len());
        let stride = self.columns.next_multiple_of(LANES);
        self.tags.resize(stride, 0);
        self.sizes.resize(stride, 0);
        self.cells.clear();
        self.cells.resize(stride * self.words(), 0);
    }

    /// Fills `child` with the table of the concept that `column` leads to, and appends to `intent`
    /// what that concept adds. Without `edges`, a table with no open column is not made.
    #[inline(always)]
    pub fn descend<K: Kernel>(
        &self,
        k: K,
        column: usize,
        (root, min_support, edges): (&Root, u32, bool),
        scratch: &mut Scratch,
        intent: &mut Vec<u64>,
        child: &mut Self,
    ) -> Reached {
        let support = self.take_extent(column, scratch);
        let height = self.sizes[column];
        let atoms = root.has_atoms(min_support);
        let (word, mask) = scratch.extent[0];
        let first = atoms.then(|| self.rows.ids[word * 64 + mask.trailing_zeros() as usize]);

        scratch.barred.clear();
        scratch.open.clear();
        let middle = column / LANES;
        for block in middle..self.stride() / LANES {
            self.sift(k, block, column, min_support, scratch, intent);
        }
        if !edges && scratch.open.is_empty() {
            return Reached { support, first, has_table: false };
        }
        for block in 0..middle {
            self.sift(k, block, column, min_support, scratch, intent);
        }

        // Small columns first: they get the most open columns, on the fewest rows.
        scratch.open.sort_unstable();
        let kept = scratch.barred.iter().chain(&scratch.open);
        scratch.sources.clear();
        scratch.sources.extend(kept.clone().map(|&entry| entry as u32 as usize));
        let columns = kept.map(|&entry| (self.tags[entry as u32 as usize], entry >> 32));
        child.reset(height as usize, scratch.barred.len(), columns);
        let stride = child.stride();
        pack(k, (&self.cells, self.stride()), scratch, (&mut child.cells, stride));

        let depth = scratch.weights.iter().map(|&(.., bit)| bit as usize + 1).max().unwrap_or(0);
        child.rows.depth = depth;
        child.rows.planes.clear();
        if depth > 0 {
            child.rows.planes.resize(depth * child.words(), 0);
            scratch.sources.clear();
            scratch.sources.extend(0..depth);
            pack(k, (&self.rows.planes, self.rows.depth), scratch, (&mut child.rows.planes, depth));
        }
        child.rows.ids.clear();
        if atoms {
            for &(word, mask) in &scratch.extent {
                let ids = &self.rows.ids[word * 64..];
                child.rows.ids.extend(bits::ones_of(mask).map(|row| ids[row]));
            }
        }
        Reached { support, first, has_table: true }
    }

    /// Notes a column's rows in `scratch`, and returns their support.
    #[inline(always)]
    fn take_extent(&self, column: usize, scratch: &mut Scratch) -> u32 {
        let words = self.words();
        scratch.extent.resize(words, (0, 0));
        let mut used = 0;
        for word in 0..words {
            let mask = self.cells[word * self.stride() + column];
            scratch.extent[used] = (word, mask);
            used += usize::from(mask != 0);
        }
        scratch.extent.truncate(used);
        scratch.weights.clear();
        let mut support = self.sizes[column] as u32;
        let depth = self.rows.depth;
        if depth > 0 {
            for &(word, mask) in &scratch.extent {
                for (bit, plane) in (0..).zip(&self.rows.planes[word * depth..][..depth]) {
                    if mask & plane != 0 {
                        scratch.weights.push((word, mask & plane, bit));
                        support += (mask & plane).count_ones() << bit;
                    }
                }
            }
        }
        support
    }

    /// Sorts a block's columns, cut to the extent in `scratch`, into full, kept and dropped.
    #[inline(always)]
    fn sift<K: Kernel>(
        &self,
        k: K,
        block: usize,
        column: usize,
        min_support: u32,
        scratch: &mut Scratch,
        intent: &mut Vec<u64>,
    ) {
        let mut size = k.splat(0);
        for &(word, mask) in &scratch.extent {
            size = k.add(size, k.count_ones(k.and(k.load(self.block(word, block)), k.splat(mask))));
        }
        let full = k.bits(k.equal(size, k.splat(self.sizes[column])));
        let mut kept = k.bits(k.greater(size, k.splat(1))) & !full;
        if min_support > 2 {
            let mut support = size;
            for &(word, mask, bit) in &scratch.weights {
                let extra = k.count_ones(k.and(k.load(self.block(word, block)), k.splat(mask)));
                support = k.add(support, k.shift_left(extra, bit));
            }
            kept &= k.bits(k.greater(support, k.splat(u64::from(min_support) - 1)));
        }
        let places = k.add(k.load(&PLACES), k.splat((block * LANES) as u64));
        let entries = k.or(k.shift_left(size, 32), places);
        let before = lanes_before(column, block);
        k.append(&mut scratch.barred, entries, kept & before);
        k.append(&mut scratch.open, entries, kept & !before);
        k.append(intent, k.load(&self.tags.as_chunks().0[block]), full);
    }

    /// Which of the `asked` lanes of a block lie inside column `other`.
    #[inline(always)]
    fn inside<K: Kernel>(&self, k: K, block: usize, other: usize, mut asked: u8) -> u8 {
        // A few words at a time: nearly every pair is told apart by the first few.
        let (mut word, words) = (0, self.words());
        while word < words && asked != 0 {
            let mut outside = k.splat(0);
            for word in word..words.min(word + 4) {
                let other = k.splat(self.cells[word * self.stride() + other]);
                outside = k.or(outside, k.without(k.load(self.block(word, block)), other));
            }
            asked &= k.bits(k.is_zero(outside));
            word += 4;
        }
        asked
    }

    /// Lists the open columns that no earlier column contains.
    #[inline(always)]
    pub fn find_children<K: Kernel>(&self, k: K, children: &mut Vec<u64>) {
        children.clear();
        for block in self.barred / LANES..self.stride() / LANES {
            let mut free = lanes_before(self.columns, block) & !lanes_before(self.barred, block);
            for other in 0..self.columns.min((block + 1) * LANES) {
                free &= !self.inside(k, block, other, free & !lanes_before(other + 1, block));
            }
            k.append(children, k.add(k.load(&PLACES), k.splat((block * LANES) as u64)), free);
        }
    }

    /// Appends the keys of the lower covers of the concept with this table, key and intent length.
    #[inline(always)]
    pub fn lower_covers<K: Kernel>(
        &self,
        k: K,
        (key, intent_len): (u64, usize),
        (root, min_support): (&Root, u32),
        keys: &mut Vec<u64>,
    ) {
        for block in 0..self.stride() / LANES {
            let sizes = k.load(&self.sizes.as_chunks().0[block]);
            let own = k.load(&self.tags.as_chunks().0[block]);
            let mut cover_keys = k.store(k.add(own, k.splat(key)));
            let mut maximal = lanes_before(self.columns, block);
            for other in 0..self.columns {
                let size = k.splat(self.sizes[other]);
                let (before, through) =
                    (lanes_before(other, block), lanes_before(other + 1, block));
                let asked = maximal & !k.bits(k.greater(sizes, size)) & (before | !through);
                let inside = self.inside(k, block, other, asked);
                if inside != 0 {
                    // Of equal columns, the first speaks for all.
                    let speakers = inside & before & k.bits(k.equal(sizes, size));
                    maximal &= !inside | speakers;
                    for lane in bits::ones_of(speakers.into()) {
                        cover_keys[lane] = cover_keys[lane].wrapping_add(self.tags[other]);
                    }
                }
            }
            k.append(keys, k.load(&cover_keys), maximal);
        }
        if root.has_atoms(min_support) {
            for word in 0..self.words() {
                let cells = &self.cells[word * self.stride()..][..self.stride()];
                let covered = cells.iter().fold(0, |all, cell| all | cell);
                for row in bits::ones_of(bits::lowest(self.height - word * 64) & !covered) {
                    root.cover(self.rows.ids[word * 64 + row], intent_len, min_support, keys);
                }
            }
        }
    }
}

/// Copies the columns `scratch.sources` into zeroed cells, keeping only the rows of the extent.
#[inline(always)]
fn pack<K: Kernel>(
    k: K,
    (from, from_stride): (&[u64], usize),
    scratch: &Scratch,
    (to, to_stride): (&mut [u64], usize),
) {
    let mut filled = 0;
    for &(word, mask) in &scratch.extent {
        let from = &from[word * from_stride..][..from_stride];
        let squeezer = k.squeezer(mask);
        let (shift, count) = (filled % 64, mask.count_ones() as usize);
        let (low, high) = to[filled / 64 * to_stride..].split_at_mut(to_stride);
        if shift + count <= 64 {
            for (low, &source) in low.iter_mut().zip(&scratch.sources) {
                *low |= k.squeeze(from[source], &squeezer) << shift;
            }
        } else {
            for ((low, high), &source) in low.iter_mut().zip(high).zip(&scratch.sources) {
                let packed = k.squeeze(from[source], &squeezer);
                *low |= packed << shift;
                *high = packed >> (64 - shift);
            }
        }
        filled += count;
    }
}

//! Tables of bit columns, packed to the rows of their extent.
//!
//! Word `w` of column `c` lies at `w * stride + c`, so that one vector operation works on the same
//! rows of eight columns.

use super::covers;
use super::lanes::{blocks, lanes_before, places, viable};
use super::walk::{Below, Reached, Wanted};
use crate::bits;
use crate::kernel::{Kernel, LANES, Squeeze};

/// The rows of a table.
#[derive(Clone, Default)]
pub(super) struct Rows {
    /// Their weights in the high halves, and their places in the [`Root`](super::Root) in the low,
    /// padded to whole blocks.
    pub ids: Vec<u64>,
    /// Their weights less one, in binary: bit `b` of 64 rows' values lies at `w * depth + b`.
    pub planes: Vec<u64>,
    pub depth: usize,
}

/// A row's entry in [`Rows::ids`].
#[inline(always)]
pub(super) fn id((place, weight): (u32, u32)) -> u64 {
    u64::from(weight) << 32 | u64::from(place)
}

impl Rows {
    /// Becomes these rows, given as place in the root and weight.
    pub fn fill(&mut self, rows: &[(u32, u32)]) {
        self.ids.clear();
        self.ids.extend(rows.iter().map(|&row| id(row)).chain([0; LANES]));
        let extras = rows.iter().map(|&(_, weight)| weight - 1);
        self.depth =
            (32 - extras.clone().fold(0, |all, extra| all | extra).leading_zeros()) as usize;
        self.planes.clear();
        self.planes.resize(self.depth * rows.len().div_ceil(64), 0);
        for (row, extra) in extras.enumerate() {
            for bit in bits::ones_of(extra.into()) {
                self.planes[row / 64 * self.depth + bit] |= 1 << (row % 64);
            }
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Dense {
    pub cells: Vec<u64>,
    /// One for each column, barred ones first, padded to the stride.
    pub tags: Vec<u64>,
    /// Each column's number of rows, padded likewise.
    pub sizes: Vec<u64>,
    pub columns: usize,
    pub barred: usize,
    pub height: usize,
    pub rows: Rows,
    /// The same crosses [by row](super::by_row), if the search has a use for them.
    pub by_row: Vec<u64>,
}

/// Some rows of one word of a table.
#[derive(Clone, Copy, Default)]
pub(super) struct Part {
    pub word: u32,
    /// The weight plane that the rows come from, if they do.
    pub plane: u32,
    pub mask: u64,
}

/// Space that [`Dense::descend`] reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// The extent's words that are not zero.
    extent: Vec<Part>,
    /// Likewise for the extent's share of each weight plane.
    weights: Vec<Part>,
    /// The columns that the child keeps: the size in the high half, the index in the low.
    barred: Vec<u64>,
    open: Vec<u64>,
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

    /// Makes this an empty table of the `kept` columns of one with these tags.
    #[inline(always)]
    pub fn reset(&mut self, height: usize, barred: usize, kept: &[u64], tags: &[u64]) {
        (self.height, self.barred, self.columns) = (height, barred, kept.len());
        let stride = self.columns.next_multiple_of(LANES);
        self.tags.clear();
        self.tags.extend(kept.iter().map(|&entry| tags[entry as u32 as usize]));
        self.tags.resize(stride, 0);
        self.sizes.clear();
        self.sizes.extend(kept.iter().map(|&entry| entry >> 32));
        self.sizes.resize(stride, 0);
        self.cells.clear();
        self.cells.resize(stride * self.words(), 0);
    }

    /// Fills `child` with the table of the concept that `column` leads to, and appends to `intent`
    /// what that concept adds, unless an earlier column contains this one.
    #[inline(never)]
    pub fn descend<K: Kernel>(
        &self,
        k: K,
        column: usize,
        wanted: Wanted,
        scratch: &mut Scratch,
        intent: &mut Vec<u64>,
        child: &mut Self,
    ) -> Option<Reached> {
        k.run(
            #[inline(always)]
            || {
                let support = self.take_extent(column, scratch);
                self.sift(k, column, wanted.min_support, scratch, intent)?;
                let Part { word, mask, .. } = scratch.extent[0];
                let first =
                    self.rows.ids[word as usize * 64 + mask.trailing_zeros() as usize] as u32;
                let has_table = wanted.edges || !scratch.open.is_empty();
                if has_table {
                    if !wanted.edges {
                        self.drop_idle_barred(scratch);
                    }
                    self.fill(k, self.sizes[column] as usize, scratch, child);
                }
                let below = if has_table { Below::Table } else { Below::Nothing };
                Some(Reached { support, first, below })
            },
        )
    }

    /// Notes a column's rows in `scratch`, and returns their support.
    #[inline(always)]
    fn take_extent(&self, column: usize, scratch: &mut Scratch) -> u32 {
        let Scratch { extent, weights, .. } = scratch;
        extent.resize(self.words(), Part::default());
        let mut used = 0;
        for (word, row) in (0..).zip(self.cells.chunks_exact(self.stride())) {
            extent[used] = Part { word, plane: 0, mask: row[column] };
            used += usize::from(row[column] != 0);
        }
        extent.truncate(used);
        weights.clear();
        let (mut support, depth) = (self.sizes[column] as u32, self.rows.depth);
        for part in if depth > 0 { &extent[..] } else { &[] } {
            for (plane, bits) in (0..).zip(&self.rows.planes[part.word as usize * depth..][..depth])
            {
                if part.mask & bits != 0 {
                    weights.push(Part { word: part.word, plane, mask: part.mask & bits });
                    support += (part.mask & bits).count_ones() << plane;
                }
            }
        }
        support
    }

    /// Sorts the columns, cut to the extent in `scratch`, into full, kept and dropped. Gives up if
    /// one before `column` is full.
    #[inline(always)]
    fn sift<K: Kernel>(
        &self,
        k: K,
        column: usize,
        min_support: u32,
        scratch: &mut Scratch,
        intent: &mut Vec<u64>,
    ) -> Option<()> {
        let Scratch { extent, weights, barred, open } = scratch;
        barred.clear();
        open.clear();
        let (cells, across) = (blocks(&self.cells), self.stride() / LANES);
        for (block, tags) in blocks(&self.tags).iter().enumerate() {
            let cells = &cells[block..];
            let mut rows = k.splat(0);
            for part in &*extent {
                rows = k.add(rows, k.count_within(&cells[part.word as usize * across], part.mask));
            }
            let (full, before) =
                (k.bits(k.equal(rows, k.splat(self.sizes[column]))), lanes_before(column, block));
            if full & before != 0 {
                return None;
            }
            let kept = !full
                & viable(
                    k,
                    rows,
                    min_support,
                    #[inline(always)]
                    || {
                        let mut support = rows;
                        for part in &*weights {
                            support = k.add(
                                support,
                                k.shift_left(
                                    k.count_within(&cells[part.word as usize * across], part.mask),
                                    part.plane,
                                ),
                            );
                        }
                        support
                    },
                );
            let entries = k.or(k.shift_left(rows, 32), places(k, block));
            k.append(barred, entries, kept & before);
            k.append(open, entries, kept & !before);
            k.append(intent, k.load(tags), full);
        }
        Some(())
    }

    /// Every extent below has the rows common to all open columns, so a barred column that lacks
    /// one of them bars nothing. A few words are enough to drop most such columns.
    #[inline(always)]
    fn drop_idle_barred(&self, scratch: &mut Scratch) {
        let Scratch { extent, barred, open, .. } = scratch;
        for part in extent.iter().step_by(4) {
            let row = &self.cells[part.word as usize * self.stride()..][..self.stride()];
            let common =
                open.iter().fold(part.mask, |common, &entry| common & row[entry as u32 as usize]);
            if common != 0 {
                let mut kept = 0;
                for place in 0..barred.len() {
                    barred[kept] = barred[place];
                    kept += usize::from(common & !row[barred[place] as u32 as usize] == 0);
                }
                barred.truncate(kept);
            }
        }
    }

    /// Makes `child` the table of the rows and columns in `scratch`.
    #[inline(always)]
    fn fill<K: Kernel>(&self, k: K, height: usize, scratch: &mut Scratch, child: &mut Self) {
        let Scratch { extent, weights, barred: kept, open } = scratch;
        let barred = kept.len();
        // Small columns first: they get the most open columns, on the fewest rows.
        open.sort_unstable();
        kept.append(open);
        child.reset(height, barred, kept, &self.tags);
        let stride = child.stride();
        pack(k, (&self.cells, self.stride()), extent, kept, (&mut child.cells, stride));

        let depth = weights.iter().map(|part| part.plane as usize + 1).max().unwrap_or(0);
        child.rows.depth = depth;
        child.rows.planes.clear();
        if depth > 0 {
            child.rows.planes.resize(depth * child.words(), 0);
            open.extend(0..depth as u64);
            pack(
                k,
                (&self.rows.planes, self.rows.depth),
                extent,
                open,
                (&mut child.rows.planes, depth),
            );
        }
        let (ids, mut len) = (&mut child.rows.ids, 0);
        if ids.len() < height + LANES {
            ids.resize(height + LANES, 0);
        }
        for part in &*extent {
            let own = blocks(&self.rows.ids[part.word as usize * 64..]);
            for (own, chosen) in own.iter().zip(part.mask.to_le_bytes()) {
                k.put(&mut ids[len..], k.load(own), chosen);
                len += chosen.count_ones() as usize;
            }
        }
    }

    /// Appends the keys of the lower covers of the concept with this table, key and intent length.
    #[inline(never)]
    pub fn lower_covers<K: Kernel>(
        &self,
        k: K,
        (key, intent_len): (u64, usize),
        wanted: Wanted,
        ranks: &mut Vec<u64>,
        keys: &mut Vec<u64>,
    ) {
        k.run(
            #[inline(always)]
            || {
                covers::by_peeling(k, self, key, ranks, keys);
                let Wanted { root, min_support, .. } = wanted;
                for word in 0..if root.has_atoms(min_support) { self.words() } else { 0 } {
                    let cells = &self.cells[word * self.stride()..][..self.stride()];
                    let covered = cells.iter().fold(0, |covered, cell| covered | cell);
                    for row in bits::ones_of(bits::lowest(self.height - word * 64) & !covered) {
                        root.meet_or_cover(
                            self.rows.ids[word * 64 + row] as u32,
                            intent_len,
                            min_support,
                            keys,
                        );
                    }
                }
            },
        );
    }
}

/// Copies some columns, given in the low halves of `kept`, into zeroed cells, keeping only the rows
/// of the extent.
#[inline(always)]
pub(super) fn pack<K: Kernel>(
    k: K,
    (from, from_stride): (&[u64], usize),
    extent: &[Part],
    kept: &[u64],
    (to, to_stride): (&mut [u64], usize),
) {
    let mut filled = 0;
    for part in extent {
        let words = &from[part.word as usize * from_stride..][..from_stride];
        let (low, high) = to[filled / 64 * to_stride..].split_at_mut(to_stride);
        let (positions, shift) = (part.mask, filled as u32 % 64);
        k.squeeze(Squeeze { words, chosen: kept, positions, shift, low, high });
        filled += positions.count_ones() as usize;
    }
}

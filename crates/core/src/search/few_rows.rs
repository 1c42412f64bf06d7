//! A small branch of a search without edges, searched to its end without making further tables.
//!
//! The branch's table has at most 64 rows, held as in [`by_row`](super::by_row). A concept is three
//! words, and one pass over its rows tries eight of its open columns, one in each lane.

use super::{Found, Root, Sink};
use crate::bits;
use crate::kernel::{Kernel, LANES};
use crate::threshold::Threshold;

/// A branch cannot pause or be shared, so it may have at most two to this power of concepts.
pub(super) const SMALL: Threshold<usize> = Threshold { shipped: 12, small: 4 };

/// Whether a table of this size can be held this way.
#[inline(always)]
pub(super) fn fits(height: usize, columns: usize, open: usize, edges: bool) -> bool {
    height.max(if edges { columns } else { open }) <= 64
}

pub(super) struct FewRows {
    /// Word `w` of row `r` lies at `w * height + r`. The open columns are the lowest bits of word 0.
    pub cells: Vec<u64>,
    /// The rows, as in [`Rows::ids`](super::dense::Rows::ids).
    pub ids: [u64; 64],
    /// The tags of the columns in word 0, by their bits.
    pub tags: [u64; 64],
    pub height: usize,
    pub columns: usize,
    pub open: usize,
    /// The concepts whose children are still to be found: their rows, their open columns, and the
    /// columns that they have added to the intent.
    pending: [Vec<u64>; 3],
}

impl Default for FewRows {
    fn default() -> Self {
        let (cells, pending) = Default::default();
        Self { cells, ids: [0; 64], tags: [0; 64], height: 0, columns: 0, open: 0, pending }
    }
}

impl FewRows {
    /// Becomes a table with no crosses.
    #[inline(always)]
    pub fn reset(&mut self, height: usize, columns: usize, open: usize) {
        (self.height, self.columns, self.open) = (height, columns, open);
        self.cells.clear();
        self.cells.resize(height * columns.div_ceil(64).max(1), 0);
    }

    /// Whether this is the way to search the table's branch. It must be small, and if the table is
    /// nearly full then [`few_columns`](super::few_columns) is quicker.
    #[inline(always)]
    pub fn suits(&self, edges: bool) -> bool {
        let (height, open) = (self.height, self.open);
        if height.min(open) <= SMALL.get() / 2 {
            return true;
        }
        let lens = self.cells[..height].iter().map(|row| (row & bits::lowest(open)).count_ones());
        let (crosses, longest) = lens.fold((0, 0), |(sum, most), len| (sum + len, len.max(most)));
        height.min(longest as usize) <= SMALL.get()
            && (edges || 10 * (crosses as usize) < 9 * height * open)
    }

    /// Reports all concepts below the one with this table and intent, and returns their number.
    #[inline(never)]
    pub fn search<K: Kernel, S: Sink>(
        &mut self,
        k: K,
        root: &Root,
        intent: &mut Vec<u64>,
        sink: &mut S,
    ) -> u64 {
        k.run(
            #[inline(always)]
            || {
                let (inherited, min_support) = (intent.len(), sink.min_support());
                self.meet_rows(root, inherited);
                let (rows, further) = self.cells.split_at(self.height);
                let [extents, opens, addeds] = &mut self.pending;
                let (mut extent, mut open, mut added) =
                    (bits::lowest(self.height), bits::lowest(self.open), 0);
                let (none, ones, mut found) = (k.splat(0), k.splat(u64::MAX), 0);
                loop {
                    // Later columns go first, so that those which lead nowhere are known in time.
                    let (mut untried, mut alive) = (open, 0);
                    while untried != 0 {
                        let mut tried = [0; LANES];
                        for lane in &mut tried {
                            *lane = untried & untried.wrapping_neg();
                            untried ^= *lane;
                        }
                        let tried = k.load(&tried);
                        // For each tried column: its rows, and the columns in all, one and two of them.
                        let (mut cut, mut all, mut once, mut twice) = (none, ones, none, none);
                        for place in bits::ones_of(extent) {
                            let row = k.splat(rows[place]);
                            let lacks = k.lacking(rows[place], tried);
                            cut = k.or(cut, k.without(k.splat(1 << place), lacks));
                            all = k.and(all, k.or(row, lacks));
                            twice = k.or(twice, k.and(once, k.without(row, lacks)));
                            once = k.or(once, k.without(row, lacks));
                        }
                        // The barred columns that contain a tried one. An unused lane lies in all.
                        let mut bars = k.without(all, k.splat(open | added));
                        for rows in further.chunks_exact(self.height) {
                            let mut all = ones;
                            for place in bits::ones_of(extent) {
                                let lacks = k.lacking(1 << place, cut);
                                all = k.and(all, k.or(k.splat(rows[place]), lacks));
                            }
                            bars = k.or(bars, all);
                        }
                        let mut supports = none;
                        if S::CONCEPTS || min_support > 2 {
                            for place in bits::ones_of(extent) {
                                let lacks = k.lacking(1 << place, cut);
                                let weight = k.splat(self.ids[place] >> 32);
                                supports = k.add(supports, k.without(weight, lacks));
                            }
                            let is_rare = k.greater(k.splat(min_support.into()), supports);
                            bars = k.or(bars, k.spread(is_rare));
                        }
                        let unbarred = k.and(tried, k.spread(k.is_zero(bars)));
                        alive |= k.union(unbarred);
                        let later = k.add(tried, ones);
                        let earliest = k.without(all, k.or(later, k.splat(added)));
                        let children =
                            k.bits(k.equal(earliest, unbarred)) & !k.bits(k.is_zero(unbarred));
                        found += u64::from(children.count_ones());
                        if S::CONCEPTS {
                            let (all, supports) = (k.store(all), k.store(supports));
                            for lane in bits::ones_of(children.into()) {
                                intent.truncate(inherited);
                                bits::ones_of(all[lane])
                                    .for_each(|bit| intent.push(self.tags[bit]));
                                sink.concept(Found::alone(intent, supports[lane] as u32));
                            }
                        }
                        let still_open = k.and(k.without(twice, all), k.and(later, k.splat(alive)));
                        let parents = children & !k.bits(k.is_zero(still_open));
                        k.append(extents, cut, parents);
                        k.append(opens, still_open, parents);
                        k.append(addeds, all, parents);
                    }
                    let (Some(a), Some(b), Some(c)) = (extents.pop(), opens.pop(), addeds.pop())
                    else {
                        return found;
                    };
                    (extent, open, added) = (a, b, c);
                }
            },
        )
    }

    /// Marks the rows that are the intent of a concept below one with so many attributes.
    #[inline(always)]
    fn meet_rows(&self, root: &Root, inherited: usize) {
        let rows = &self.cells[..self.height];
        for (place, (&id, &row)) in self.ids.iter().zip(rows).enumerate() {
            if id as u32 >= root.meeting_end(inherited + self.open) {
                return;
            }
            let row = row & bits::lowest(self.open);
            let len = inherited + row.count_ones() as usize;
            if (id as u32) < root.meeting_end(len)
                && rows[place + 1..].iter().any(|it| row & !it == 0)
            {
                root.meet(id as u32, len);
            }
        }
    }
}

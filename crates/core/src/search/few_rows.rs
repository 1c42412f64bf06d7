//! The table of a small branch, and its search without edges, which makes no further tables.
//!
//! The branch's table has at most 64 rows, held as in [`by_row`](super::by_row). A concept is three
//! words, and one pass over its rows tries eight of its open columns, one in each lane.

use super::{Found, Root, Sink};
use crate::bits;
use crate::kernel::{Block, Kernel, LANES};
use crate::threshold::Threshold;

/// A branch cannot pause or be shared, so its rows or the open crosses of each must be this few.
/// It then has at most 2^12 concepts for each row.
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

/// An extent cut down to eight columns, one in each lane.
struct Cuts<K: Kernel> {
    rows: K::Lanes,
    /// The columns that are in all of those rows, and in at least two.
    all: K::Lanes,
    twice: K::Lanes,
    /// Zero if the search has no need of them.
    supports: K::Lanes,
    /// Not zero if the column leads nowhere: a barred one contains it, or its support is too low.
    bars: K::Lanes,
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

    /// Whether this is the way to search the table's branch. It must be small. Without edges, it must
    /// also not be nearly full, since [`few_columns`](super::few_columns) is quicker then.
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
                let (extent, open) = (bits::lowest(self.height), bits::lowest(self.open));
                let (mut concept, mut found) = ([extent, open, 0], 0);
                loop {
                    // Later columns go first, so that those which lead nowhere are known in time.
                    let ([_, mut untried, added], mut alive) = (concept, 0);
                    while untried != 0 {
                        let tried = k.load(&take_lowest(&mut untried));
                        let cuts = self.cut::<K, S>(k, concept, tried, min_support);
                        let unbarred = k.and(tried, k.spread(k.is_zero(cuts.bars)));
                        alive |= k.union(unbarred);
                        // A column gives a child if it is the earliest that it adds to the intent.
                        let later = k.add(tried, k.splat(u64::MAX));
                        let earliest = k.without(cuts.all, k.or(later, k.splat(added)));
                        let children =
                            k.bits(k.equal(earliest, unbarred)) & !k.bits(k.is_zero(unbarred));
                        found += u64::from(children.count_ones());
                        let (all, supports) = (k.store(cuts.all), k.store(cuts.supports));
                        for lane in bits::ones_of(if S::CONCEPTS { children.into() } else { 0 }) {
                            intent.truncate(inherited);
                            bits::ones_of(all[lane]).for_each(|bit| intent.push(self.tags[bit]));
                            sink.concept(Found::alone(intent, supports[lane] as u32));
                        }
                        let open =
                            k.and(k.without(cuts.twice, cuts.all), k.and(later, k.splat(alive)));
                        let parents = children & !k.bits(k.is_zero(open));
                        k.append(&mut self.pending[0], cuts.rows, parents);
                        k.append(&mut self.pending[1], open, parents);
                        k.append(&mut self.pending[2], cuts.all, parents);
                    }
                    let [extents, opens, addeds] = &mut self.pending;
                    match (extents.pop(), opens.pop(), addeds.pop()) {
                        (Some(extent), Some(open), Some(added)) => concept = [extent, open, added],
                        _ => return found,
                    }
                }
            },
        )
    }

    /// Cuts a concept's extent down to each of the `tried` columns.
    #[inline(always)]
    fn cut<K: Kernel, S: Sink>(
        &self,
        k: K,
        [extent, open, added]: [u64; 3],
        tried: K::Lanes,
        min_support: u32,
    ) -> Cuts<K> {
        let ((first, further), none, ones) =
            (self.cells.split_at(self.height), k.splat(0), k.splat(u64::MAX));
        let (mut rows, mut all, mut once, mut twice) = (none, ones, none, none);
        for place in bits::ones_of(extent) {
            let (row, lacks) = (k.splat(first[place]), k.lacking(first[place], tried));
            rows = k.or(rows, k.without(k.splat(1 << place), lacks));
            all = k.and(all, k.or(row, lacks));
            twice = k.or(twice, k.and(once, k.without(row, lacks)));
            once = k.or(once, k.without(row, lacks));
        }
        let mut bars = k.without(all, k.splat(open | added));
        for words in further.chunks_exact(self.height) {
            let mut all = ones;
            for place in bits::ones_of(extent) {
                all = k.and(all, k.or(k.splat(words[place]), k.lacking(1 << place, rows)));
            }
            bars = k.or(bars, all);
        }
        let mut supports = none;
        if S::CONCEPTS || min_support > 2 {
            for place in bits::ones_of(extent) {
                let weight = k.splat(self.ids[place] >> 32);
                supports = k.add(supports, k.without(weight, k.lacking(1 << place, rows)));
            }
            bars = k.or(bars, k.spread(k.greater(k.splat(min_support.into()), supports)));
        }
        Cuts { rows, all, twice, supports, bars }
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

/// Takes the eight lowest bits out of a set, one for each lane. Any lanes left over are zero.
#[inline(always)]
fn take_lowest(set: &mut u64) -> Block {
    let mut lanes = [0; LANES];
    for lane in &mut lanes {
        *lane = *set & set.wrapping_neg();
        *set ^= *lane;
    }
    lanes
}

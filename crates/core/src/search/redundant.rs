//! Takes out of a new [`Dense`] table the columns that its branch can do without.

use super::dense::Dense;
use super::lanes::{blocks, lanes_before};
use super::tags::scramble;
use crate::kernel::{Kernel, LANES};
use crate::threshold::Threshold;

/// Equal columns are looked for once the barred ones outnumber the rows by this factor.
const EXCESS: Threshold<usize> = Threshold { shipped: 8, small: 0 };

const VACANT: u32 = u32::MAX;

/// Space that [`Dense::reduce`] reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// An open-addressed hash table of columns.
    slots: Vec<u32>,
    kept: Vec<usize>,
}

impl Dense {
    /// Does nothing unless the table is far wider than it is tall.
    #[inline(always)]
    pub fn reduce<K: Kernel>(&mut self, k: K, edges: bool, scratch: &mut Scratch) {
        if self.barred <= self.height * EXCESS.get() {
            return;
        }
        self.merge_barred_twins(scratch);
        if !edges {
            let kept = &mut scratch.kept;
            kept.clear();
            kept.extend(0..self.barred);
            // An open column that lies in a barred one is in no intent of this branch.
            for column in self.barred..self.columns {
                if !self.lies_in_barred(k, column) {
                    kept.push(column);
                }
            }
            self.keep_columns(kept);
        }
    }

    #[inline(always)]
    fn lies_in_barred<K: Kernel>(&self, k: K, column: usize) -> bool {
        // The larger barred columns tend to come last.
        'blocks: for block in (0..self.barred.div_ceil(LANES)).rev() {
            let mut containers = lanes_before(self.barred, block);
            for cells in self.cells.chunks_exact(self.stride()) {
                let outside = k.without(k.splat(cells[column]), k.load(&blocks(cells)[block]));
                containers &= k.bits(k.is_zero(outside));
                if containers == 0 {
                    continue 'blocks;
                }
            }
            return true;
        }
        false
    }

    /// A few long rows, such as the hubs of a graph, share thousands of columns in a handful of
    /// ways. A barred column never joins an intent of its branch, so one can stand for its equals.
    /// Its tag becomes the sum of theirs, which leaves the keys of the lower covers as they were.
    fn merge_barred_twins(&mut self, Scratch { slots, kept }: &mut Scratch) {
        let (cells, stride, words) = (&self.cells, self.stride(), self.words());
        slots.clear();
        slots.resize((2 * self.barred).next_power_of_two(), VACANT);
        kept.clear();
        for column in 0..self.barred {
            let word = |column: usize, word: usize| cells[word * stride + column];
            let mut slot =
                (0..words).fold(0, |hash, at| scramble(hash ^ word(column, at))) as usize;
            loop {
                slot &= slots.len() - 1;
                let other = slots[slot] as usize;
                if other == VACANT as usize {
                    slots[slot] = column as u32;
                    kept.push(column);
                    break;
                } else if (0..words).all(|at| word(column, at) == word(other, at)) {
                    self.tags[other] = self.tags[other].wrapping_add(self.tags[column]);
                    break;
                }
                slot += 1;
            }
        }
        kept.extend(self.barred..self.columns);
        self.keep_columns(kept);
    }

    /// Keeps only these columns, which are rising.
    fn keep_columns(&mut self, kept: &[usize]) {
        if kept.len() == self.columns {
            return;
        }
        let (old, new, words) = (self.stride(), kept.len().next_multiple_of(LANES), self.words());
        for (list, words) in [(&mut self.cells, words), (&mut self.tags, 1), (&mut self.sizes, 1)] {
            for word in 0..words {
                for (place, column) in kept.iter().enumerate() {
                    list[word * new + place] = list[word * old + column];
                }
                list[word * new..][kept.len()..new].fill(0);
            }
            list.truncate(words * new);
        }
        self.barred = kept.partition_point(|&column| column < self.barred);
        self.columns = kept.len();
    }
}

//! A second copy of a [`Dense`] table, in which the bits of a word are the columns of one row.
//!
//! The search uses it for the small branches, where nearly all concepts lie. The step to a child of
//! five rows then reads five rows, instead of every column.
//!
//! The columns are counted backwards: bit 0 is the last one. So the columns that stay open below a
//! child are the bits under its own. Word `w` of row `r` lies at `w * stride + r`.

use super::dense::{Dense, Part, pack};
use super::few_rows::{self, FewRows};
use super::walk::{Below, Reached};
use crate::bits;
use crate::kernel::Kernel;

/// Space that [`Dense::descend_by_rows`] reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// The columns that the child keeps.
    kept: Vec<Part>,
}

impl Dense {
    /// The distance between two words of one row.
    #[inline(always)]
    fn row_stride(&self) -> usize {
        64 * self.words()
    }

    /// Fills `by_row` from the columns.
    #[inline(never)]
    pub fn transpose<K: Kernel>(&mut self, k: K) {
        k.run(
            #[inline(always)]
            || {
                let (stride, row_stride) = (self.stride(), self.row_stride());
                self.by_row.clear();
                self.by_row.resize(row_stride * self.columns.div_ceil(64), 0);
                for (word, cells) in self.cells.chunks_exact(stride).enumerate() {
                    for (columns, rows) in cells[..self.columns]
                        .rchunks(64)
                        .zip(self.by_row.chunks_exact_mut(row_stride))
                    {
                        let square: &mut [u64; 64] = &mut rows.as_chunks_mut().0[word];
                        match columns.len() {
                            ..=16 => transpose::<16>(columns, square),
                            17..=32 => transpose::<32>(columns, square),
                            _ => transpose::<64>(columns, square),
                        }
                    }
                }
            },
        )
    }

    /// Does what [`Dense::descend`] does for a column of at most 64 rows, but leaves the child's
    /// table in `child`. The outer `None` means that the child's branch is too large for that.
    #[inline(always)]
    pub fn descend_by_rows<K: Kernel>(
        &self,
        k: K,
        column: usize,
        edges: bool,
        scratch: &mut Scratch,
        intent: &mut Vec<u64>,
        child: &mut FewRows,
    ) -> Option<Option<Reached>> {
        let (mut rows, mut height, mut support) = ([0; 64], 0, 0);
        for (word, cells) in self.cells.chunks_exact(self.stride()).enumerate() {
            for bit in bits::ones_of(cells[column]) {
                let (row, id) = (64 * word + bit, self.rows.ids[64 * word + bit]);
                (rows[height % 64], child.ids[height % 64]) = (row as u64, id);
                support += (id >> 32) as u32;
                height += 1;
            }
        }
        let (rows, inherited) = (&rows[..height], intent.len());
        let (own, mut open) = (self.columns - 1 - column, 0);
        let kept = &mut scratch.kept;
        kept.clear();
        // The earlier columns go first, since one of them may end the step.
        for word in (0..self.columns.div_ceil(64)).rev() {
            let cells = &self.by_row[word * self.row_stride()..];
            let (mut all, mut once, mut twice) = (u64::MAX, 0, 0);
            for &row in rows {
                let row = cells[row as usize];
                (all, once, twice) = (all & row, once | row, twice | once & row);
            }
            let through_own = bits::lowest((own + 1).saturating_sub(64 * word));
            if all & !through_own != 0 {
                return Some(None);
            }
            let tag = |bit| self.tags[self.columns - 1 - 64 * word - bit];
            bits::ones_of(all).for_each(|bit| intent.push(tag(bit)));
            open += (twice & !all & through_own).count_ones() as usize;
            kept.push(Part { word: word as u32, plane: 0, mask: twice & !all });
        }
        let first = child.ids[0] as u32;
        if open == 0 && !edges {
            return Some(Some(Reached { support, first, below: Below::Nothing }));
        }
        kept.retain(|part| part.mask != 0);
        kept.reverse();
        let columns = kept.iter().map(|part| part.mask.count_ones() as usize).sum();
        let fits = few_rows::fits(height, columns, open, edges);
        if fits {
            child.reset(height, columns, open);
            pack(k, (&self.by_row, self.row_stride()), kept, rows, (&mut child.cells, height));
        }
        if !fits || !child.suits(edges) {
            intent.truncate(inherited);
            return None;
        }
        let mut tags = child.tags[..if edges { columns } else { open }].iter_mut();
        for part in &*kept {
            let last = self.columns - 1 - 64 * part.word as usize;
            bits::ones_of(part.mask)
                .zip(&mut tags)
                .for_each(|(bit, to)| *to = self.tags[last - bit]);
        }
        Some(Some(Reached { support, first, below: Below::FewRows }))
    }
}

/// Makes the rows of at most `WIDTH` columns, which are taken as squares side by side.
#[inline(always)]
fn transpose<const WIDTH: usize>(columns: &[u64], rows: &mut [u64; 64]) {
    let mut squares = [0; WIDTH];
    squares.iter_mut().zip(columns.iter().rev()).for_each(|(to, from)| *to = *from);
    swap_corners::<32>(&mut squares);
    swap_corners::<16>(&mut squares);
    swap_corners::<8>(&mut squares);
    swap_corners::<4>(&mut squares);
    swap_corners::<2>(&mut squares);
    swap_corners::<1>(&mut squares);
    for (square, rows) in rows.chunks_exact_mut(WIDTH).enumerate() {
        for (row, word) in rows.iter_mut().zip(squares) {
            *row = word >> (square * WIDTH) & bits::lowest(WIDTH);
        }
    }
}

/// One step of a transposition: cuts the words into squares of twice this side, and exchanges the
/// two corners of each that lie off its diagonal.
#[inline(always)]
fn swap_corners<const SIDE: usize>(words: &mut [u64]) {
    let left = u64::MAX / ((1 << SIDE) + 1);
    for rows in words.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = rows.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let difference = (*upper >> SIDE ^ *lower) & left;
            *upper ^= difference << SIDE;
            *lower ^= difference;
        }
    }
}

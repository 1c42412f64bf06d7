//! Writes crosses into a new table of the form that suits it, on several threads if it is large.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::dense::{self, Dense};
use super::few_rows::FewRows;
use super::sparse::{HEAD, Sparse};
use crate::job::Job;
use crate::lists::{Lists, Span};

/// Bit columns win whenever at least one cell in this many is a cross.
const SPARSITY: f64 = 48.0;

/// Stands for the new index of a column that is not kept.
pub(super) const LEFT_OUT: u32 = u32::MAX;

/// A row of the new table, and a column of the old one.
pub(super) type Cross = (u32, u32);

/// Consecutive rows of the new table, which one thread writes. They start at a multiple of 64.
pub(super) struct Stretch<'a, I> {
    pub rows: Range<usize>,
    /// Row by row, and at least those in the kept columns.
    pub crosses: I,
    /// The number of these rows in each old column, in the low halves. `None` if they are all rows.
    pub counts: Option<&'a [u64]>,
}

/// The rows and columns of a new table.
pub(super) struct Outline<'a> {
    /// Their places in the root, and their weights.
    pub rows: &'a [(u32, u32)],
    /// The columns, barred ones first: the size in the high half, the old index in the low.
    pub kept: &'a [u64],
    pub barred: usize,
    /// By old index: the new one or [`LEFT_OUT`], and the tag.
    pub renumbered: &'a [u32],
    pub tags: &'a [u64],
    /// Whether the table is for a search with edges.
    pub edges: bool,
}

impl Outline<'_> {
    /// Whether the table is quicker as lists than as bits.
    pub fn prefers_lists(&self) -> bool {
        let (height, columns) = (self.rows.len() as f64, self.kept.len() as f64);
        let crosses = self.kept.iter().map(|&entry| entry >> 32).sum::<u64>() as f64;
        if height <= 64.0 || columns * height <= SPARSITY * crosses {
            return false;
        } else if self.edges {
            // Among thin columns of bits, the maximal ones take quadratic time to find.
            return true;
        }
        // The rough cycles that it takes to make the table, and to descend by each open column.
        let words = columns * height / 64.0;
        let (mut as_lists, mut as_bits) = (15.0 * crosses, 5.0 * words);
        for size in self.kept[self.barred..].iter().map(|&entry| (entry >> 32) as f64) {
            as_lists += size * (15.0 + 20.0 * crosses / height);
            as_bits += if size <= 64.0 { (size + 8.0) * columns / 32.0 } else { words };
        }
        as_lists < as_bits
    }

    pub fn fill_few_rows(&self, crosses: impl Iterator<Item = Cross>, table: &mut FewRows) {
        let (height, columns) = (self.rows.len(), self.kept.len());
        table.reset(height, columns, columns - self.barred);
        table.ids.iter_mut().zip(self.rows).for_each(|(id, &row)| *id = dense::id(row));
        for (tag, &entry) in table.tags.iter_mut().zip(self.kept.iter().rev()) {
            *tag = self.tags[entry as u32 as usize];
        }
        let (cells, renumbered) = (&mut table.cells[..], self.renumbered);
        crosses.for_each(|(row, column)| {
            // A column that is left out writes a zero, which spares a branch.
            let column = renumbered[column as usize] as usize;
            let bit = columns.saturating_sub(column.saturating_add(1));
            cells[bit / 64 * height + row as usize] |= u64::from(column < columns) << (bit % 64);
        });
    }

    pub fn fill_dense<I>(&self, job: &Job, stretches: &[Stretch<I>], table: &mut Dense)
    where
        I: Iterator<Item = Cross> + Clone + Sync,
    {
        table.reset(self.rows.len(), self.barred, self.kept, self.tags);
        table.rows.fill(self.rows);
        let (stride, renumbered, mut rest) =
            (table.stride(), self.renumbered, &mut table.cells[..]);
        if stride == 0 {
            return;
        }
        let parts = stretches.iter().map(|stretch| {
            let cells = rest.split_off_mut(..stretch.rows.len().div_ceil(64) * stride);
            (stretch, cells.expect("the table has room for all its rows"))
        });
        job.share_out(parts, |(stretch, cells)| {
            stretch.crosses.clone().for_each(|(row, old)| {
                // A column that is left out writes a zero, which spares a branch. It goes to one of
                // several cells, so that such writes seldom wait for each other.
                let (row, column) = (row as usize - stretch.rows.start, renumbered[old as usize]);
                let place = if column == LEFT_OUT { old % 8 } else { column };
                cells[row / 64 * stride + place as usize] |=
                    u64::from(column != LEFT_OUT) << (row % 64);
            });
        });
    }

    pub fn to_sparse<I>(&self, job: &Job, stretches: &[Stretch<I>]) -> Sparse
    where
        I: Iterator<Item = Cross> + Clone + Sync,
    {
        // Each column's list has the rows of one stretch after those of the one before.
        let (mut crosses, mut spans) = (0, Vec::with_capacity(self.kept.len()));
        let mut parts =
            Vec::from_iter(stretches.iter().map(|it| (HEAD * it.rows.len(), Vec::new())));
        for &entry in self.kept {
            spans.push(Span::new(crosses, (entry >> 32) as usize));
            for (stretch, (len, next)) in stretches.iter().zip(&mut parts) {
                let size =
                    stretch.counts.map_or(entry >> 32, |counts| counts[entry as u32 as usize]);
                next.push(crosses);
                crosses += size as u32 as usize;
                *len += size as u32 as usize;
            }
        }
        let mut rows = vec![0; HEAD * self.rows.len() + crosses];
        let starts: Vec<AtomicUsize> = bytemuck::zeroed_vec(crosses);
        let (mut rest, mut end) = (&mut rows[..], 0);
        let parts = stretches.iter().zip(parts).map(|(stretch, (len, next))| {
            end += len;
            (stretch, end - len, rest.split_off_mut(..len).expect("there is room for all"), next)
        });
        job.share_out(parts, |(stretch, offset, rows, mut next)| {
            let mut start = 0;
            for (&(id, weight), len) in
                self.rows[stretch.rows.clone()].iter().zip(self.write_rows(stretch, rows))
            {
                rows[start..start + HEAD].copy_from_slice(&[id, weight, len]);
                for &column in &rows[start + HEAD..][..len as usize] {
                    starts[next[column as usize]].store(offset + start, Relaxed);
                    next[column as usize] += 1;
                }
                start += HEAD + len as usize;
            }
        });
        let starts = starts.into_iter().map(AtomicUsize::into_inner).collect();
        let tags = self.kept.iter().map(|&entry| self.tags[entry as u32 as usize]).collect();
        Sparse { rows, columns: Lists::from_parts(spans, starts), tags, barred: self.barred }
    }

    /// Writes the kept columns of each row, leaving room for its head, and returns their numbers.
    fn write_rows<I: Iterator<Item = Cross> + Clone>(
        &self,
        stretch: &Stretch<I>,
        to: &mut [u32],
    ) -> Vec<u32> {
        let (mut lens, mut filled, renumbered) = (vec![0; stretch.rows.len()], 0, self.renumbered);
        stretch.crosses.clone().for_each(|(row, column)| {
            let (row, column) = (row as usize - stretch.rows.start, renumbered[column as usize]);
            // A column that is left out is written too, and then overwritten, which spares a branch.
            if let Some(cell) = to.get_mut(HEAD * (row + 1) + filled) {
                *cell = column;
            }
            filled += usize::from(column != LEFT_OUT);
            lens[row] += u32::from(column != LEFT_OUT);
        });
        lens
    }
}

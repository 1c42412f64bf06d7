//! Cuts rows of lists down to an extent, giving a table of lists or of bits, whichever suits.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::dense::{self, Dense};
use super::few_rows::{self, FewRows};
use super::sparse::{HEAD, Sparse};
use super::walk::{Below, Reached, Wanted};
use crate::kernel::{LANES, prefetch};
use crate::lists::Lists;

/// Bit columns win unless fewer than one cell in this many is a cross.
const SPARSITY: f64 = 48.0;

/// How many rows ahead one is fetched, to hide the wait for memory.
const AHEAD: usize = 6;

/// A row of the extent, and a column.
type Cross = (u32, u32);

const LEFT_OUT: u32 = u32::MAX;

/// Space that a [`Projection`] reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each column, its support in the high half and its rows in the low. Zero between uses.
    counts: Vec<u64>,
    /// For each counted column, its index in the child, or `LEFT_OUT`.
    renumbered: Vec<u32>,
    /// The extent's rows: their places in the root and their weights.
    rows: Vec<(u32, u32)>,
    crosses: Vec<Cross>,
    distinct: Vec<(u32, u64)>,
    /// The columns that the child keeps: the size in the high half, the index in the low.
    kept: Vec<u64>,
    open: Vec<u64>,
    full: Vec<u32>,
}

/// What a table is cut down with, and where the result goes.
pub(super) struct Projection<'a> {
    pub wanted: Wanted<'a>,
    pub scratch: &'a mut Scratch,
    pub intent: &'a mut Vec<u64>,
    pub dense: &'a mut Dense,
    pub few_rows: &'a mut FewRows,
    /// Set instead of `dense` if the new table is sparse.
    pub sparse: &'a mut Option<Arc<Sparse>>,
}

impl Projection<'_> {
    /// Makes the table of the top concept.
    pub fn top(mut self) -> Option<Reached> {
        let Wanted { root, weighted, min_support, .. } = self.wanted;
        let scratch = &mut *self.scratch;
        scratch.start(root.tags.len());
        let mut total = 0;
        for ((id, row), &intent) in (0..).zip(&root.rows).zip(&root.intents) {
            let weight = if weighted { row.weight } else { 1 };
            scratch.rows.push((id, weight));
            total += step(weight);
            intent.iter().for_each(|attribute| scratch.counts[attribute.index()] += step(weight));
        }
        scratch
            .counts
            .iter_mut()
            .filter(|count| !is_viable(**count, min_support))
            .for_each(|count| *count = 0);
        scratch.renumbered.fill(LEFT_OUT);
        scratch.classify(0..root.tags.len() as u32, total, 0);
        let crosses = (0..)
            .zip(&root.intents)
            .flat_map(|(row, intent)| intent.iter().map(move |attribute| (row, attribute.0)));
        self.finish(crosses, total, &root.tags, 0)
    }

    /// Makes the table of the concept that a column leads to, unless an earlier one contains it.
    pub fn descend(mut self, table: &Sparse, column: usize) -> Option<Reached> {
        let mut buffer = std::mem::take(&mut self.scratch.crosses);
        let (total, len) = self.scratch.gather(table, column, self.wanted.min_support, &mut buffer);
        let crosses = buffer[..len].iter().copied();
        self.scratch.classify(crosses.clone().map(|(_, column)| column), total, column);
        let reached = self.finish(crosses, total, &table.tags, column);
        self.scratch.crosses = buffer;
        reached
    }

    /// Makes the table of the classified columns, given at least their crosses, row by row.
    fn finish(
        &mut self,
        crosses: impl Iterator<Item = Cross> + Clone,
        total: u64,
        tags: &[u64],
        first_open: usize,
    ) -> Option<Reached> {
        let Scratch { renumbered, rows, kept, open, full, .. } = &mut *self.scratch;
        if full.iter().any(|&column| (column as usize) < first_open) {
            return None;
        }
        self.intent.extend(full.iter().map(|&column| tags[column as usize]));
        let (support, first) = ((total >> 32) as u32, rows[0].0);
        let edges = self.wanted.edges;
        if !edges && open.is_empty() {
            return Some(Reached { support, first, below: Below::Nothing });
        }
        let barred = kept.len();
        let is_small = few_rows::fits(rows.len(), barred + open.len(), open.len(), edges);
        // Small columns first: they get the most open columns, on the fewest rows.
        open.sort_unstable();
        kept.append(open);
        (0..).zip(&*kept).for_each(|(new, &entry)| renumbered[entry as u32 as usize] = new);
        if is_small {
            self.scratch.fill_few_rows(crosses.clone(), tags, barred, self.few_rows);
            if self.few_rows.suits(edges) {
                return Some(Reached { support, first, below: Below::FewRows });
            }
        }
        let kept_crosses = self.scratch.kept.iter().map(|&entry| (entry >> 32) as usize).sum();
        *self.sparse = if self.scratch.prefers_lists(kept_crosses, barred, edges) {
            Some(self.scratch.to_sparse(crosses, kept_crosses, tags, barred).into())
        } else {
            self.scratch.fill_dense(crosses, tags, barred, self.dense);
            None
        };
        Some(Reached { support, first, below: Below::Table })
    }
}

/// What a row of this weight adds to the count of each of its columns.
#[inline(always)]
fn step(weight: u32) -> u64 {
    u64::from(weight) << 32 | 1
}

#[inline(always)]
fn is_viable(count: u64, min_support: u32) -> bool {
    (count as u32 > 1) & ((count >> 32) as u32 >= min_support)
}

impl Scratch {
    fn start(&mut self, columns: usize) {
        if self.counts.len() < columns {
            self.counts.resize(columns, 0);
            self.renumbered.resize(columns, 0);
        }
        self.rows.clear();
    }

    /// Notes a column's rows, and copies out their crosses in the viable columns. Returns the count
    /// that a full column has, and the number of those crosses.
    fn gather(
        &mut self,
        table: &Sparse,
        column: usize,
        min_support: u32,
        crosses: &mut Vec<Cross>,
    ) -> (u64, usize) {
        self.start(table.columns());
        let starts = table.columns.get(column);
        let (counts, mut total, mut len) = (&mut self.counts[..], 0, 0);
        for (place, &start) in starts.iter().enumerate() {
            if let Some(&later) = starts.get(place + AHEAD) {
                prefetch(&table.rows[later]);
                table.rows.get(later + 16).inspect(|rest| prefetch(*rest));
            }
            let (id, weight, row) = table.row(start);
            total += step(weight);
            self.rows.push((id, weight));
            if crosses.len() < len + row.len() {
                crosses.resize(len + len / 4 + row.len(), (0, 0));
            }
            for (cross, &column) in crosses[len..].iter_mut().zip(row) {
                counts[column as usize] += step(weight);
                *cross = (place as u32, column);
            }
            len += row.len();
        }
        // Whether a cross stays cannot be predicted, so it is not branched on.
        let (crosses, mut kept) = (&mut crosses[..len], 0);
        for place in 0..len {
            let cross = crosses[place];
            let count = &mut counts[cross.1 as usize];
            let stays = is_viable(*count, min_support);
            *count = select_unpredictable(stays, *count, 0);
            crosses[kept] = cross;
            kept += usize::from(stays);
        }
        (total, kept)
    }

    /// Sorts these columns, which may repeat, into full, barred and open, and clears their counts.
    fn classify(&mut self, columns: impl Iterator<Item = u32>, total: u64, first_open: usize) {
        let Self { counts, renumbered, kept, open, full, .. } = self;
        // First each counted column once, with no branch, and then the few by kind.
        let (counts, mut len) = (&mut counts[..], 0);
        let distinct = &mut self.distinct;
        distinct.resize(counts.len() + 1, (0, 0));
        for column in columns {
            let count = std::mem::take(&mut counts[column as usize]);
            distinct[len] = (column, count);
            len += usize::from(count != 0);
        }
        [&mut *kept, &mut *open].into_iter().for_each(Vec::clear);
        full.clear();
        for &(column, count) in &distinct[..len] {
            if count == total {
                renumbered[column as usize] = LEFT_OUT;
                full.push(column);
            } else {
                let list = if (column as usize) < first_open { &mut *kept } else { &mut *open };
                list.push(count << 32 | u64::from(column));
            }
        }
    }

    /// Whether the table of the rows and kept columns, with so many crosses, is quicker as lists.
    fn prefers_lists(&self, crosses: usize, barred: usize, edges: bool) -> bool {
        let (height, columns) = (self.rows.len() as f64, self.kept.len() as f64);
        let crosses = crosses as f64;
        if height <= 64.0 || columns * height <= SPARSITY * crosses {
            return false;
        } else if edges {
            return true;
        }
        // The rough cycles that it takes to make the table, and to descend by each open column.
        let words = columns * height / 64.0;
        let (mut as_lists, mut as_bits) = (15.0 * crosses, 5.0 * words);
        for size in self.kept[barred..].iter().map(|&entry| (entry >> 32) as f64) {
            as_lists += size * (15.0 + 20.0 * crosses / height);
            as_bits += if size <= 64.0 { (size + 8.0) * columns / 32.0 } else { words };
        }
        as_lists < as_bits
    }

    fn fill_dense(
        &self,
        crosses: impl Iterator<Item = Cross>,
        tags: &[u64],
        barred: usize,
        table: &mut Dense,
    ) {
        table.reset(self.rows.len(), barred, &self.kept, tags);
        let (stride, spare) = (table.stride(), table.cells.len());
        // Columns that are left out are written to spare cells, which spares a branch.
        table.cells.extend([0; LANES]);
        let (cells, renumbered) = (&mut table.cells[..], &self.renumbered[..]);
        crosses.for_each(|(row, column)| {
            let cell = row as usize / 64 * stride + renumbered[column as usize] as usize;
            cells[cell.min(spare + column as usize % LANES)] |= 1 << (row % 64);
        });
        table.cells.truncate(spare);
        table.rows.fill(&self.rows);
    }

    fn fill_few_rows(
        &self,
        crosses: impl Iterator<Item = Cross>,
        tags: &[u64],
        barred: usize,
        table: &mut FewRows,
    ) {
        let (height, columns) = (self.rows.len(), self.kept.len());
        table.reset(height, columns, columns - barred);
        table.ids.iter_mut().zip(&self.rows).for_each(|(id, &row)| *id = dense::id(row));
        let open = self.kept.iter().rev().take(64);
        table
            .tags
            .iter_mut()
            .zip(open)
            .for_each(|(tag, &entry)| *tag = tags[entry as u32 as usize]);
        let (cells, renumbered) = (&mut table.cells[..], &self.renumbered[..]);
        crosses.for_each(|(row, column)| {
            // A column that is left out writes a zero, which spares a branch.
            let column = renumbered[column as usize] as usize;
            let bit = columns.saturating_sub(column + 1);
            cells[bit / 64 * height + row as usize] |= u64::from(column < columns) << (bit % 64);
        });
    }

    fn to_sparse(
        &self,
        crosses: impl Iterator<Item = Cross>,
        kept_crosses: usize,
        tags: &[u64],
        barred: usize,
    ) -> Sparse {
        // Each cross goes past the heads of its own row and of all earlier ones.
        let mut rows = vec![0; HEAD * self.rows.len() + kept_crosses + 1];
        let (mut lens, mut filled) = (vec![0u32; self.rows.len()], 0);
        crosses.for_each(|(row, column)| {
            let column = self.renumbered[column as usize];
            rows[HEAD * (row as usize + 1) + filled] = column;
            filled += usize::from(column != LEFT_OUT);
            lens[row as usize] += u32::from(column != LEFT_OUT);
        });
        let mut start = 0;
        for (&(id, weight), len) in self.rows.iter().zip(lens) {
            rows[start..start + HEAD].copy_from_slice(&[id, weight, len]);
            start += HEAD + len as usize;
        }
        rows.pop();
        let tags = self.kept.iter().map(|&entry| tags[entry as u32 as usize]).collect();
        let mut table = Sparse { rows, columns: Lists::default(), tags, barred };
        let sizes = self.kept.iter().map(|&entry| (entry >> 32) as u32).collect();
        let pairs = table.starts().flat_map(|start| {
            table.row(start).2.iter().map(move |&column| (column as usize, start))
        });
        table.columns = Lists::grouped_by_sizes(sizes, pairs);
        table
    }
}

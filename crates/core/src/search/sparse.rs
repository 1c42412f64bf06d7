//! Tables of lists, for many rows that each have few of many columns.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::dense::Dense;
use super::walk::{Reached, Wanted};
use crate::bits;
use crate::id::Id;
use crate::kernel::{LANES, prefetch};
use crate::lists::Lists;

/// Bit columns win unless fewer than one cell in this many is a cross.
const SPARSITY: usize = 48;

/// How many rows ahead one is fetched, to hide the wait for memory.
const AHEAD: usize = 6;

pub(super) struct Sparse {
    /// The rows end to end, so that one fetch brings all of a row: its place in the root, its
    /// weight, its length, and then its columns in no order.
    rows: Vec<u32>,
    /// Where each column's rows start, rising.
    columns: Lists<usize>,
    tags: Vec<u64>,
    pub barred: usize,
}

/// A row's place in the root, its weight and its columns.
type Row<'a, C> = (u32, u32, &'a [C]);

const FULL: u32 = u32::MAX;

/// Space that a [`Projection`] reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each column, its support in the high half and its rows in the low. Zero between uses.
    counts: Vec<u64>,
    /// For each column of the gathered crosses, its index in the child, or `FULL`.
    renumbered: Vec<u32>,
    /// The extent's rows: their places in the root and their weights.
    rows: Vec<(u32, u32)>,
    /// Its crosses, as row and column, and then spare room.
    crosses: Vec<(u32, u32)>,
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
    /// Set instead of `dense` if the new table is sparse.
    pub sparse: &'a mut Option<Arc<Sparse>>,
}

impl Projection<'_> {
    /// Makes the table of the top concept.
    pub fn top(self) -> Option<Reached> {
        let Wanted { root, weighted, .. } = self.wanted;
        let rows = (0..).zip(&root.rows).zip(&root.intents);
        let rows =
            rows.map(|((id, row), &intent)| (id, if weighted { row.weight } else { 1 }, intent));
        self.project(rows, &root.tags, 0)
    }

    /// Makes the table of the concept that a column leads to, unless an earlier one contains it.
    pub fn descend(self, table: &Sparse, column: usize) -> Option<Reached> {
        let starts = table.columns.get(column);
        let rows = starts.iter().enumerate().map(|(place, &start)| {
            if let Some(&later) = starts.get(place + AHEAD) {
                prefetch(&table.rows[later]);
                table.rows.get(later + 16).inspect(|rest| prefetch(*rest));
            }
            table.row(start)
        });
        self.project(rows, &table.tags, column)
    }

    fn project<'r, C: Id + 'r>(
        mut self,
        rows: impl Iterator<Item = Row<'r, C>>,
        tags: &[u64],
        first_open: usize,
    ) -> Option<Reached> {
        let (total, crosses) = self.scratch.gather(rows, tags.len(), self.wanted.min_support);
        self.scratch.classify(total, crosses, first_open);
        let Scratch { renumbered, rows, kept, open, full, .. } = &mut *self.scratch;
        if full.iter().any(|&column| (column as usize) < first_open) {
            return None;
        }
        self.intent.extend(full.iter().map(|&column| tags[column as usize]));
        let (first, has_table) = (Some(rows[0].0), self.wanted.edges || !open.is_empty());
        if has_table {
            let barred = kept.len();
            // Small columns first: they get the most open columns, on the fewest rows.
            open.sort_unstable();
            kept.append(open);
            (0..).zip(&*kept).for_each(|(new, &entry)| renumbered[entry as u32 as usize] = new);
            let kept_crosses = kept.iter().map(|&entry| (entry >> 32) as usize).sum::<usize>();
            let is_sparse = rows.len() > 64 && kept.len() * rows.len() > SPARSITY * kept_crosses;
            *self.sparse = is_sparse.then(|| self.scratch.to_sparse(crosses, tags, barred).into());
            if !is_sparse {
                self.fill_dense(crosses, tags, barred);
            }
        }
        Some(Reached { support: (total >> 32) as u32, first, has_table })
    }

    fn fill_dense(&mut self, crosses: usize, tags: &[u64], barred: usize) {
        let (Scratch { renumbered, rows, kept, .. }, table) = (&*self.scratch, &mut *self.dense);
        table.reset(rows.len(), barred, kept, tags);
        let stride = table.stride();
        // Full columns are written to one spare cell, which spares a branch.
        let spare = table.cells.len();
        table.cells.push(0);
        for &(row, column) in &self.scratch.crosses[..crosses] {
            let cell = row as usize / 64 * stride + renumbered[column as usize] as usize;
            table.cells[cell.min(spare)] |= 1 << (row % 64);
        }
        table.cells.pop();

        table.rows.ids.clear();
        table.rows.ids.extend(rows.iter().map(|&(id, _)| u64::from(id)).chain([0; LANES]));
        let extras = rows.iter().map(|&(_, weight)| weight - 1);
        let depth =
            (32 - extras.clone().fold(0, |all, extra| all | extra).leading_zeros()) as usize;
        table.rows.depth = depth;
        table.rows.planes.clear();
        table.rows.planes.resize(depth * table.words(), 0);
        for (row, extra) in extras.enumerate().filter(|_| depth > 0) {
            for bit in bits::ones_of(extra.into()) {
                table.rows.planes[row / 64 * depth + bit] |= 1 << (row % 64);
            }
        }
    }
}

impl Scratch {
    /// Copies out the rows, and their crosses in the columns that have several rows and enough
    /// support. Returns the count that a full column has, and the number of those crosses.
    fn gather<'r, C: Id + 'r>(
        &mut self,
        rows: impl Iterator<Item = Row<'r, C>>,
        columns: usize,
        min_support: u32,
    ) -> (u64, usize) {
        if self.counts.len() < columns {
            self.counts.resize(columns, 0);
            self.renumbered.resize(columns, 0);
        }
        self.rows.clear();
        let (counts, mut total, mut len) = (&mut self.counts[..], 0, 0);
        for (place, (id, weight, row)) in (0..).zip(rows) {
            let step = u64::from(weight) << 32 | 1;
            total += step;
            self.rows.push((id, weight));
            if self.crosses.len() < len + row.len() {
                self.crosses.resize(len + len / 2 + row.len(), (0, 0));
            }
            for (cross, column) in self.crosses[len..].iter_mut().zip(row) {
                counts[column.position()] += step;
                *cross = (place, column.position() as u32);
            }
            len += row.len();
        }
        // Whether a cross stays cannot be predicted, so it is not branched on.
        let (crosses, mut kept) = (&mut self.crosses[..len], 0);
        for place in 0..len {
            let cross = crosses[place];
            let count = &mut counts[cross.1 as usize];
            let stays = (*count as u32 > 1) & ((*count >> 32) as u32 >= min_support);
            *count = select_unpredictable(stays, *count, 0);
            crosses[kept] = cross;
            kept += usize::from(stays);
        }
        (total, kept)
    }

    /// Sorts the columns of the gathered crosses into full, barred and open.
    fn classify(&mut self, total: u64, crosses: usize, first_open: usize) {
        let Self { counts, renumbered, kept, open, full, .. } = self;
        [&mut *kept, &mut *open].into_iter().for_each(Vec::clear);
        full.clear();
        for &(_, column) in &self.crosses[..crosses] {
            let count = std::mem::take(&mut counts[column as usize]);
            if count == total {
                renumbered[column as usize] = FULL;
                full.push(column);
            } else if count != 0 {
                let list = if (column as usize) < first_open { &mut *kept } else { &mut *open };
                list.push(count << 32 | u64::from(column));
            }
        }
    }

    fn to_sparse(&self, crosses: usize, tags: &[u64], barred: usize) -> Sparse {
        let mut rows = Vec::with_capacity(3 * self.rows.len() + crosses);
        let mut crosses = self.crosses[..crosses].iter().peekable();
        for (place, &(id, weight)) in (0..).zip(&self.rows) {
            rows.extend([id, weight, 0]);
            let start = rows.len();
            while let Some(&(_, column)) = crosses.next_if(|cross| cross.0 == place) {
                let column = self.renumbered[column as usize];
                if column != FULL {
                    rows.push(column);
                }
            }
            rows[start - 1] = (rows.len() - start) as u32;
        }
        let tags = self.kept.iter().map(|&entry| tags[entry as u32 as usize]).collect();
        let mut table = Sparse { rows, columns: Lists::default(), tags, barred };
        let sizes = self.kept.iter().map(|&entry| (entry >> 32) as usize).collect();
        let pairs = table.starts().flat_map(|start| {
            table.row(start).2.iter().map(move |&column| (column as usize, start))
        });
        table.columns = Lists::grouped_by_sizes(sizes, pairs);
        table
    }
}

impl Sparse {
    pub fn columns(&self) -> usize {
        self.tags.len()
    }

    #[inline(always)]
    fn row(&self, start: usize) -> Row<'_, u32> {
        let (&[id, weight, len], rest) =
            self.rows[start..].split_first_chunk().expect("a row starts here");
        (id, weight, &rest[..len as usize])
    }

    fn starts(&self) -> impl Iterator<Item = usize> {
        let next = |&start: &usize| {
            Some(start + 3 + self.row(start).2.len()).filter(|&next| next < self.rows.len())
        };
        std::iter::successors(Some(0), next)
    }

    /// Appends the keys of the lower covers of the concept with this table, key and intent length.
    pub fn lower_covers(
        &self,
        (key, intent_len): (u64, usize),
        wanted: Wanted,
        keys: &mut Vec<u64>,
    ) {
        // A row is stamped on each of its columns while it is being tested.
        let mut stamps = vec![usize::MAX; self.tags.len()];
        let mut containers = Vec::new();
        for (column, starts) in (0..).zip(self.columns.iter()) {
            let size = |other: u32| self.columns.get(other as usize).len();
            containers.clear();
            let shortest = self.row(starts[0]).2.iter();
            containers
                .extend(shortest.filter(|&&other| other != column && size(other) >= starts.len()));
            for &start in &starts[1..] {
                if containers.is_empty() {
                    break;
                }
                self.row(start).2.iter().for_each(|&held| stamps[held as usize] = start);
                containers.retain(|&other: &u32| stamps[other as usize] == start);
            }
            // Of equal columns, the first speaks for all.
            if containers.iter().all(|&other| other > column && size(other) == starts.len()) {
                let class =
                    containers.iter().chain([&column]).map(|&other| self.tags[other as usize]);
                keys.push(class.fold(key, u64::wrapping_add));
            }
        }
        for (id, ..) in self.starts().map(|start| self.row(start)).filter(|row| row.2.is_empty()) {
            wanted.root.cover(id, intent_len, wanted.min_support, keys);
        }
    }
}

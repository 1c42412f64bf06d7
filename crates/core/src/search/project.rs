//! Cuts rows of lists down to an extent, giving a table of lists or of bits, whichever suits.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::dense::Dense;
use super::few_rows::{self, FewRows};
use super::fill::{Cross, LEFT_OUT, Outline, Stretch};
use super::sparse::Sparse;
use super::walk::{Below, Reached, Wanted};
use crate::job::Job;
use crate::kernel::prefetch;

/// How many rows ahead one is fetched, to hide the wait for memory.
const AHEAD: usize = 6;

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
    /// The crosses that the last descent read, as a measure of its work.
    pub gathered: usize,
}

/// What a table is cut down with, and where the result goes.
pub(super) struct Projection<'a> {
    pub job: &'a Job<'a>,
    pub wanted: Wanted<'a>,
    pub scratch: &'a mut Scratch,
    pub intent: &'a mut Vec<u64>,
    pub dense: &'a mut Dense,
    pub few_rows: &'a mut FewRows,
    /// Set instead of `dense` if the new table is sparse.
    pub sparse: &'a mut Option<Arc<Sparse>>,
}

impl Projection<'_> {
    /// Makes the table of the top concept, on all threads if the context is large.
    pub fn top(mut self) -> Option<Reached> {
        let Wanted { root, weighted, min_support, edges } = self.wanted;
        let ranges = root.stretches(self.job);
        if edges {
            root.find_keys(self.job, &ranges);
        }
        let scratch = &mut *self.scratch;
        scratch.start(root.tags.len());
        let weight = |row: usize| if weighted { root.rows[row].weight } else { 1 };
        scratch.rows.extend((0..root.len()).map(|row| (row as u32, weight(row))));
        let total = scratch.rows.iter().map(|&(_, weight)| step(weight)).sum();
        let counts = self.job.share_out(ranges.iter().cloned(), |rows| {
            let mut counts = vec![0; root.tags.len()];
            for (row, step) in rows.map(|row| (root.intents[row], step(weight(row)))) {
                row.iter().for_each(|attribute| counts[attribute.index()] += step);
            }
            counts
        });
        if !self.job.is_running() {
            return None;
        }
        for counts in &counts {
            scratch.counts.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        scratch.classify_all(root.tags.len(), (total, min_support), 0);
        let stretches = ranges.into_iter().zip(&counts).map(|(rows, counts)| {
            let own = |row: usize| root.intents[row].iter().map(move |id| (row as u32, id.0));
            Stretch { crosses: rows.clone().flat_map(own), rows, counts: Some(counts) }
        });
        // A job that stops may leave the table unfinished.
        self.finish(&Vec::from_iter(stretches), total, &root.tags, 0)
            .filter(|_| self.job.is_running())
    }

    /// Makes the table of the concept that a column leads to, unless an earlier one contains it.
    pub fn descend(mut self, table: &Sparse, column: usize) -> Option<Reached> {
        let mut buffer = std::mem::take(&mut self.scratch.crosses);
        let (scratch, min_support) = (&mut *self.scratch, self.wanted.min_support);
        let total = scratch.gather(table, column, &mut buffer);
        let mut crosses = &mut buffer[..scratch.gathered];
        // The kept columns are found by a pass over all columns or over the crosses, whichever is quicker.
        if 2 * crosses.len() >= table.columns() {
            scratch.classify_all(table.columns(), (total, min_support), column);
        } else {
            crosses = scratch.keep_viable(crosses, min_support);
            scratch.classify_crossed(crosses, total, column);
        }
        let crosses = crosses.iter().copied();
        let whole = Stretch { rows: 0..self.scratch.rows.len(), crosses, counts: None };
        let reached = self.finish(&[whole], total, &table.tags, column);
        self.scratch.crosses = buffer;
        reached
    }

    /// Makes the table of the classified columns.
    fn finish(
        &mut self,
        stretches: &[Stretch<impl Iterator<Item = Cross> + Clone + Sync>],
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
        let outline = Outline { rows, kept, barred, renumbered, tags, edges };
        if is_small {
            outline.fill_few_rows(stretches[0].crosses.clone(), self.few_rows);
            if self.few_rows.suits(edges) {
                return Some(Reached { support, first, below: Below::FewRows });
            }
        }
        *self.sparse =
            outline.prefers_lists().then(|| outline.to_sparse(self.job, stretches).into());
        if self.sparse.is_none() {
            outline.fill_dense(self.job, stretches, self.dense);
        }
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

    /// Notes a column's rows, and copies out and counts their crosses. Returns the count that a full
    /// column has.
    fn gather(&mut self, table: &Sparse, column: usize, crosses: &mut Vec<Cross>) -> u64 {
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
        self.gathered = len;
        total
    }

    /// Keeps the crosses of viable columns, and clears the counts of the others.
    fn keep_viable<'c>(&mut self, crosses: &'c mut [Cross], min_support: u32) -> &'c mut [Cross] {
        // Whether a cross stays cannot be predicted, so it is not branched on.
        let (counts, mut kept) = (&mut self.counts[..], 0);
        for place in 0..crosses.len() {
            let cross = crosses[place];
            let count = &mut counts[cross.1 as usize];
            let stays = is_viable(*count, min_support);
            *count = select_unpredictable(stays, *count, 0);
            crosses[kept] = cross;
            kept += usize::from(stays);
        }
        &mut crosses[..kept]
    }

    /// Classifies the columns of these crosses, which are all viable, and clears their counts.
    fn classify_crossed(&mut self, crosses: &[Cross], total: u64, first_open: usize) {
        // First each column once, with no branch, and then the few by kind.
        let (counts, mut len) = (&mut self.counts[..], 0);
        self.distinct.resize(counts.len() + 1, (0, 0));
        for &(_, column) in crosses {
            let count = std::mem::take(&mut counts[column as usize]);
            self.distinct[len] = (column, count);
            len += usize::from(count != 0);
        }
        self.classify(len, total, first_open);
    }

    /// Classifies the viable ones of so many columns, leaves out the rest, and clears all counts.
    fn classify_all(
        &mut self,
        columns: usize,
        (total, min_support): (u64, u32),
        first_open: usize,
    ) {
        self.distinct.resize(self.counts.len() + 1, (0, 0));
        let (distinct, mut len) = (&mut self.distinct[..], 0);
        for (first, counts) in (0..).step_by(16).zip(self.counts[..columns].chunks(16)) {
            // Most columns have far too little support, and are passed over many at a time.
            if is_viable(counts.iter().fold(0, |any, count| any | count), min_support) {
                for (column, &count) in (first..).zip(counts) {
                    distinct[len] = (column, count);
                    len += usize::from(is_viable(count, min_support));
                }
            }
        }
        self.counts[..columns].fill(0);
        self.renumbered[..columns].fill(LEFT_OUT);
        self.classify(len, total, first_open);
    }

    /// Sorts the first so many of `distinct` into full, barred and open.
    fn classify(&mut self, len: usize, total: u64, first_open: usize) {
        let Self { renumbered, distinct, kept, open, full, .. } = self;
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
}

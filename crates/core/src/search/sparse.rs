//! Tables of lists, for many rows that each have few of many columns.

use super::Root;
use super::dense::Dense;
use super::walk::Reached;
use crate::id::Id;
use crate::lists::{Lists, Span};

/// Bit columns win unless fewer than one cell in this many is a cross.
const SPARSITY: usize = 48;

pub(super) struct Sparse {
    /// The rows' places in the [`Root`].
    ids: Vec<u32>,
    /// Each row's columns, in no order.
    rows: Lists<u32>,
    /// Each column's rows, rising.
    columns: Lists<u32>,
    tags: Vec<u64>,
    barred: usize,
}

const DROPPED: u32 = u32::MAX;

/// Space that [`project`] reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// For each column, its support in the high half and its rows in the low. Zero between uses.
    counts: Vec<u64>,
    touched: Vec<u32>,
    /// Each touched column's index in the child, or `DROPPED`.
    renumbered: Vec<u32>,
    /// The columns that the child keeps: the size in the high half, the index in the low.
    kept: Vec<u64>,
    open: Vec<u64>,
}

/// What a table is cut down with, and where the result goes.
pub(super) struct Projection<'a> {
    pub root: &'a Root<'a>,
    pub min_support: u32,
    pub edges: bool,
    pub weighted: bool,
    pub scratch: &'a mut Scratch,
    pub intent: &'a mut Vec<u64>,
    pub dense: &'a mut Dense,
    /// Set instead of `dense` if the new table is sparse.
    pub sparse: &'a mut Option<std::sync::Arc<Sparse>>,
}

impl Projection<'_> {
    /// Makes the table of the top concept.
    pub fn top(self) -> Reached {
        let root = self.root;
        let rows = (0..).zip(root.intents.iter().copied());
        self.project(rows, &root.tags, 0).expect("the top has no barred column")
    }

    /// Makes the table of the concept that a column leads to, unless an earlier one contains it.
    pub fn descend(self, table: &Sparse, column: usize) -> Option<Reached> {
        let rows = table.columns.get(column).iter();
        let rows = rows.map(|&row| (table.ids[row as usize], table.rows.get(row as usize)));
        self.project(rows, &table.tags, column)
    }

    fn project<'r, C: Id + 'r>(
        mut self,
        rows: impl Iterator<Item = (u32, &'r [C])> + Clone,
        tags: &[u64],
        first_open: usize,
    ) -> Option<Reached> {
        let Scratch { counts, touched, renumbered, kept, open } = &mut *self.scratch;
        if counts.len() <= tags.len() {
            counts.resize(tags.len() + 1, 0);
            touched.resize(tags.len() + 1, 0);
            renumbered.resize(tags.len() + 1, 0);
        }
        let (mut total, mut seen) = (0, 0);
        for (id, row) in rows.clone() {
            let weight = if self.weighted { self.root.rows[id as usize].weight } else { 1 };
            let step = u64::from(weight) << 32 | 1;
            total += step;
            for column in row {
                let count = &mut counts[column.position()];
                touched[seen] = column.position() as u32;
                seen += usize::from(*count == 0);
                *count += step;
            }
        }
        let height = total as u32 as usize;

        kept.clear();
        open.clear();
        let mut belongs_elsewhere = false;
        for &column in &touched[..seen] {
            let count = std::mem::take(&mut counts[column as usize]);
            renumbered[column as usize] = DROPPED;
            if count as u32 > 1 && (count >> 32) as u32 >= self.min_support {
                let barred = (column as usize) < first_open;
                if count == total {
                    belongs_elsewhere |= barred;
                    self.intent.push(tags[column as usize]);
                } else {
                    let list = if barred { &mut *kept } else { &mut *open };
                    list.push(count << 32 | u64::from(column));
                }
            }
        }
        if belongs_elsewhere {
            return None;
        }
        let has_table = self.edges || !open.is_empty();
        let first = rows.clone().next().map(|(id, _)| id);
        if has_table {
            let barred = kept.len();
            // Small columns first: they get the most open columns, on the fewest rows.
            open.sort_unstable();
            kept.append(open);
            (0..).zip(&*kept).for_each(|(new, &entry)| renumbered[entry as u32 as usize] = new);
            let crosses = kept.iter().map(|&entry| (entry >> 32) as usize).sum::<usize>();
            if height > 64 && kept.len() * height > SPARSITY * crosses {
                self.fill_sparse(rows, tags, barred, crosses);
            } else {
                self.fill_dense(rows, tags, barred, height);
            }
        }
        Some(Reached { support: (total >> 32) as u32, first, has_table })
    }

    fn fill_sparse<'r, C: Id + 'r>(
        &mut self,
        rows: impl Iterator<Item = (u32, &'r [C])>,
        tags: &[u64],
        barred: usize,
        crosses: usize,
    ) {
        let Scratch { renumbered, kept, .. } = &*self.scratch;
        let (mut ids, mut spans, mut items) = (Vec::new(), Vec::new(), vec![0; crosses + 1]);
        let mut end = 0;
        for (id, row) in rows {
            let start = end;
            for column in row {
                items[end] = renumbered[column.position()];
                end += usize::from(items[end] != DROPPED);
            }
            ids.push(id);
            spans.push(Span::new(start, end - start));
        }
        let rows = Lists::from_parts(spans, items);
        let sizes = kept.iter().map(|&entry| (entry >> 32) as usize).collect();
        let columns = Lists::grouped_by_sizes(sizes, rows.pairs());
        let tags = kept.iter().map(|&entry| tags[entry as u32 as usize]).collect();
        *self.sparse = Some(Sparse { ids, rows, columns, tags, barred }.into());
    }

    fn fill_dense<'r, C: Id + 'r>(
        &mut self,
        rows: impl Iterator<Item = (u32, &'r [C])>,
        tags: &[u64],
        barred: usize,
        height: usize,
    ) {
        let Scratch { renumbered, kept, .. } = &*self.scratch;
        let table = &mut *self.dense;
        let columns = kept.iter().map(|&entry| (tags[entry as u32 as usize], entry >> 32));
        table.reset(height, barred, columns);
        let stride = table.stride();
        // Dropped columns are written to one spare cell, which spares a branch.
        let spare = table.cells.len();
        table.cells.push(0);
        table.rows.ids.clear();
        for (place, (id, row)) in rows.enumerate() {
            let (start, bit) = (place / 64 * stride, 1 << (place % 64));
            for column in row {
                let cell = start + renumbered[column.position()] as usize;
                table.cells[cell.min(spare)] |= bit;
            }
            table.rows.ids.push(id);
        }
        table.cells.pop();

        let extra = |id: &u32| self.root.rows[*id as usize].weight - 1;
        let extras = table.rows.ids.iter().filter(|_| self.weighted).map(extra);
        let depth =
            (32 - extras.clone().fold(0, |all, extra| all | extra).leading_zeros()) as usize;
        table.rows.depth = depth;
        table.rows.planes.clear();
        table.rows.planes.resize(depth * height.div_ceil(64), 0);
        for (place, extra) in extras.enumerate() {
            for bit in crate::bits::ones_of(extra.into()) {
                table.rows.planes[place / 64 * depth + bit] |= 1 << (place % 64);
            }
        }
        *self.sparse = None;
    }
}

impl Sparse {
    /// Lists the open columns. Those that an earlier column contains fail on descent.
    pub fn find_children(&self, children: &mut Vec<u64>) {
        children.clear();
        children.extend(self.barred as u64..self.tags.len() as u64);
    }

    /// Appends the keys of the lower covers of the concept with this table, key and intent length.
    pub fn lower_covers(
        &self,
        (key, intent_len): (u64, usize),
        (root, min_support): (&Root, u32),
        keys: &mut Vec<u64>,
    ) {
        // A row is stamped on each of its columns while it is being tested.
        let mut stamps = vec![u32::MAX; self.tags.len()];
        let mut containers = Vec::new();
        for (column, rows) in (0..).zip(self.columns.iter()) {
            let size = |other: u32| self.columns.get(other as usize).len();
            containers.clear();
            let shortest = self.rows.get(rows[0] as usize).iter();
            containers
                .extend(shortest.filter(|&&other| other != column && size(other) >= rows.len()));
            for &row in &rows[1..] {
                if containers.is_empty() {
                    break;
                }
                self.rows.get(row as usize).iter().for_each(|&held| stamps[held as usize] = row);
                containers.retain(|&other: &u32| stamps[other as usize] == row);
            }
            // Of equal columns, the first speaks for all.
            if containers.iter().all(|&other| other > column && size(other) == rows.len()) {
                let class =
                    containers.iter().chain([&column]).map(|&other| self.tags[other as usize]);
                keys.push(class.fold(key, u64::wrapping_add));
            }
        }
        for (&id, _) in self.ids.iter().zip(self.rows.iter()).filter(|(_, row)| row.is_empty()) {
            root.cover(id, intent_len, min_support, keys);
        }
    }
}

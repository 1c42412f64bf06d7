//! One task of the search: a depth-first walk that can pause, and can give part of its work away.
//!
//! The path is kept on the heap, so no lattice is too deep.

use std::sync::Arc;

use super::dense::{self, Dense};
use super::few_columns::{self, Subsets};
use super::few_rows::FewRows;
use super::project::{self, Projection};
use super::small_lattice::SmallLattice;
use super::sparse::Sparse;
use super::spread::Spread;
use super::tags::key;
use super::{Found, Root, Sink, by_row, redundant};
use crate::job::Job;
use crate::kernel::{Kernel, with_kernel};
use crate::threshold::Threshold;

/// The work between pauses, in columns looked at: about a tenth of a millisecond.
pub(super) const SLICE: Threshold<usize> = Threshold { shipped: 60_000, small: 200 };

/// A concept on the path.
#[derive(Clone, Default)]
pub(super) struct Node {
    /// The columns still to descend by. The last, which is the largest, goes first, so that a
    /// search for the best-supported concepts soon has a high threshold.
    pub children: Vec<u64>,
    pub intent_len: usize,
    pub key: u64,
    depth: usize,
}

/// What a descent must find out.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub root: &'a Root<'a>,
    pub min_support: u32,
    /// Without edges, a table that has no open column is not made.
    pub edges: bool,
    /// Whether rows count by their weights.
    pub weighted: bool,
}

/// What a descent learns about the concept that it reaches.
pub(super) struct Reached {
    pub support: u32,
    /// Its first row.
    pub first: u32,
    pub below: Below,
}

/// Where a descent has left the table of the concept that it reached.
#[derive(Clone, Copy)]
pub(super) enum Below {
    /// It needs none.
    Nothing,
    FewRows,
    /// In the next [`Frame`] of the path.
    Table,
}

/// A concept whose table is `sparse` or, failing that, `dense`.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub node: Node,
    pub sparse: Option<Arc<Sparse>>,
    pub dense: Dense,
}

/// The path is `path[..len]`. Tables past it are kept for their allocations.
#[derive(Default)]
pub(super) struct Walk {
    pub path: Vec<Frame>,
    pub len: usize,
    intent: Vec<u64>,
    pub scratch: Scratch,
    at_top: bool,
    /// Whether the concepts on the way are only passed through, so that their covers can be spared.
    pub passing: bool,
    /// Concepts found since the caller last reset this.
    pub found: u64,
}

/// Space that the steps of a walk reuse. It holds nothing between them.
#[derive(Default)]
pub(super) struct Scratch {
    dense: dense::Scratch,
    sparse: project::Scratch,
    by_row: by_row::Scratch,
    redundant: redundant::Scratch,
    small_lattice: SmallLattice,
    few_rows: FewRows,
    subsets: Subsets,
    ranks: Vec<u64>,
}

impl Node {
    /// Becomes a child of `parent` with this intent.
    #[inline(always)]
    fn follow<S: Sink>(&mut self, parent: &Self, intent: &[u64]) {
        self.intent_len = intent.len();
        self.depth = parent.depth + 1;
        if S::EDGES {
            self.key = parent.key.wrapping_add(key(intent[parent.intent_len..].iter().copied()));
        }
    }

    #[inline(always)]
    fn found<'a>(&self, inherited: usize, intent: &'a [u64], support: u32) -> Found<'a> {
        Found { intent, inherited, depth: self.depth, support, key: self.key }
    }
}

impl Walk {
    /// The walk over all concepts that have several distinct rows.
    pub fn whole(root: &Root, min_support: u32) -> Self {
        let at_top = root.len() > 1 && root.objects >= min_support;
        // The top is the only child of a parent that has no attributes.
        let mut path = vec![Frame::default()];
        path[0].node.children.extend(at_top.then_some(0));
        Self { path, len: 1, at_top, ..Self::default() }
    }

    /// The intent below which a walk that has not yet started works.
    pub fn intent(&self) -> &[u64] {
        &self.intent
    }

    /// Does at least this much work, and tells whether any is left.
    #[inline(never)]
    pub fn advance<S: Sink>(
        &mut self,
        job: &Job,
        root: &Root,
        sink: &mut S,
        budget: usize,
    ) -> bool {
        with_kernel!(job.kernel, |k| {
            let mut work = 0;
            while work < budget && self.len > 0 {
                work += self.step(k, job, root, sink);
            }
            self.len > 0
        })
    }

    /// Visits the next child of the last concept on the path, and returns the work done.
    #[inline(always)]
    fn step<K: Kernel, S: Sink>(&mut self, k: K, job: &Job, root: &Root, sink: &mut S) -> usize {
        if self.path.len() == self.len {
            self.path.push(Frame::default());
        }
        let [parent, child] = &mut self.path[self.len - 1..=self.len] else {
            unreachable!("the range has two places")
        };
        let Some(column) = parent.node.children.pop() else {
            self.len -= 1;
            return 1;
        };
        let (column, inherited, min_support) =
            (column as usize, parent.node.intent_len, sink.min_support());
        self.intent.truncate(inherited);
        let weighted = root.heaviest > 1 && (S::CONCEPTS || min_support > 2);
        let wanted = Wanted { root, min_support, edges: S::EDGES, weighted };
        let (intent, few_rows) = (&mut self.intent, &mut self.scratch.few_rows);
        let mut work = 16;
        let reached = if self.at_top || parent.sparse.is_some() {
            let Frame { dense, sparse, .. } = child;
            let scratch = &mut self.scratch.sparse;
            let projection = Projection { job, wanted, scratch, intent, dense, few_rows, sparse };
            self.at_top = false;
            let reached = match &parent.sparse {
                Some(table) => projection.descend(table, column),
                None => projection.top(),
            };
            work += 2 * self.scratch.sparse.gathered;
            reached
        } else if parent.dense.sizes[column] <= 64
            && let Some(reached) = parent.dense.descend_by_rows(
                k,
                column,
                S::EDGES,
                &mut self.scratch.by_row,
                intent,
                few_rows,
            )
        {
            work += parent.dense.columns / 8;
            reached
        } else {
            child.sparse = None;
            work += parent.dense.cells.len() / 4;
            let scratch = &mut self.scratch.dense;
            parent.dense.descend(k, column, wanted, scratch, intent, &mut child.dense)
        };
        let Some(reached) = reached.filter(|reached| reached.support >= min_support) else {
            return work;
        };

        child.node.follow::<S>(&parent.node, &self.intent);
        root.meet(reached.first, self.intent.len());
        let node = Node { children: Vec::new(), ..child.node };
        let (own, intent) = (node.found(inherited, &[], reached.support), &mut self.intent);
        let found = match reached.below {
            Below::FewRows if S::EDGES => {
                let Scratch { few_rows, small_lattice, .. } = &mut self.scratch;
                let source = small_lattice.table.take_few_rows(few_rows);
                small_lattice.search(k, (root, source), own, intent, sink)
            }
            Below::FewRows => {
                sink.concept(Found { intent, ..own });
                1 + self.scratch.few_rows.search(k, root, intent, sink)
            }
            Below::Nothing => {
                sink.concept(Found { intent, ..own });
                1
            }
            Below::Table => {
                work += child.sparse.as_ref().map_or(child.dense.cells.len(), |it| it.rows.len());
                self.enter(k, wanted, own, sink)
            }
        };
        self.found += found;
        let finding = match reached.below {
            _ if S::EDGES => 32,
            Below::Table => 1,
            Below::FewRows | Below::Nothing => 8,
        };
        work + found as usize * (finding + if S::CONCEPTS { 8 + self.intent.len() } else { 0 })
    }

    /// Adds the table that was just made to the path, and reports its concept, along with any
    /// branches that are searched at once. Returns the number of concepts reported.
    #[inline(always)]
    fn enter<K: Kernel, S: Sink>(&mut self, k: K, wanted: Wanted, own: Found, sink: &mut S) -> u64 {
        let Frame { node, sparse, dense } = &mut self.path[self.len];
        self.len += 1;
        let (Scratch { redundant, subsets, small_lattice, ranks, .. }, intent) =
            (&mut self.scratch, &mut self.intent);
        let (place, covers) = ((node.key, node.intent_len), S::EDGES && !self.passing);
        // An open column that an earlier one contains is found out on the way down.
        node.children.clear();
        if let Some(table) = sparse {
            if covers {
                table.lower_covers(place, wanted, sink.lower_covers());
            }
            node.children.extend(table.barred as u64..table.columns() as u64);
            sink.concept(Found { intent, ..own });
            return 1;
        }
        dense.reduce(k, S::EDGES, redundant);
        node.children.extend(dense.barred as u64..dense.columns as u64);
        if S::EDGES && Spread::suits(dense) {
            dense.transpose(k);
            let source = k.run(
                #[inline(always)]
                || small_lattice.table.fold(dense),
            );
            let found = small_lattice.search(k, (wanted.root, source), own, intent, sink);
            node.children.truncate(node.children.len() - small_lattice.table.open);
            let last = dense.columns as u64 - 1;
            node.children.retain(|column| small_lattice.uncontained >> (last - column) & 1 == 1);
            return found;
        }
        let last = if S::EDGES { 0 } else { few_columns::suiting(dense) };
        // The first open column is the smallest.
        if last > 0 || dense.barred < dense.columns && dense.sizes[dense.barred] <= 64 {
            dense.transpose(k);
        }
        if covers {
            dense.lower_covers(k, place, wanted, ranks, sink.lower_covers());
        }
        sink.concept(Found { intent, ..own });
        node.children.truncate(node.children.len() - last);
        1 + if last == 0 { 0 } else { subsets.search(k, wanted.root, (dense, last), intent, sink) }
    }

    /// Gives away the children that this walk would reach last: half of those nearest the top.
    pub fn split(&mut self) -> Option<Self> {
        let path = &mut self.path[..self.len];
        if path.iter().map(|frame| frame.node.children.len()).sum::<usize>() < 2 {
            return None;
        }
        let mine = path.iter_mut().find(|frame| !frame.node.children.is_empty())?;
        let mut other = Self { path: vec![mine.clone()], len: 1, ..Self::default() };
        let (mine, theirs) = (&mut mine.node, &mut other.path[0].node);
        theirs.children = mine.children.drain(..mine.children.len().div_ceil(2)).collect();
        theirs.depth = 0;
        other.intent = self.intent[..mine.intent_len].to_vec();
        Some(other)
    }
}

//! One task of the search: a depth-first walk that can pause, and can give part of its work away.
//!
//! The path is kept on the heap, so no lattice is too deep.

use std::sync::Arc;

use super::dense::{self, Dense, Rows};
use super::project::{self, Projection};
use super::sparse::Sparse;
use super::tags::key;
use super::twigs;
use super::word::{Sieve, Word};
use super::{Found, Root, Sink};
use crate::bits;
use crate::kernel::{AnyKernel, Kernel, with_kernel};

/// The work between pauses, in columns looked at: about a tenth of a millisecond.
pub(super) const SLICE: usize = if cfg!(test) { 200 } else { 60_000 };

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
    /// Its first row, if that can be a concept.
    pub first: Option<u32>,
    pub has_table: bool,
}

/// A concept whose table is `sparse` or, failing that, `dense`.
#[derive(Clone, Default)]
pub(super) struct Tall {
    pub node: Node,
    pub sparse: Option<Arc<Sparse>>,
    pub dense: Dense,
}

/// The path is `tall[..tall_len]` and then `words[..words_len]`. Tables past it are kept for their
/// allocations.
#[derive(Default)]
pub(super) struct Walk {
    pub tall: Vec<Tall>,
    pub tall_len: usize,
    pub words: Vec<Word>,
    pub words_len: usize,
    word_rows: Rows,
    intent: Vec<u64>,
    dense_scratch: dense::Scratch,
    sparse_scratch: project::Scratch,
    ranks: Vec<u64>,
    at_top: bool,
    /// Whether the concepts on the way are only passed through, so that their covers can be spared.
    pub passing: bool,
    /// Concepts found since the caller last reset this.
    pub found: u64,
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
        let mut tall = vec![Tall::default()];
        tall[0].node.children.extend(at_top.then_some(0));
        Self { tall, tall_len: 1, at_top, ..Self::default() }
    }

    /// The intent below which a walk that has not yet started works.
    pub fn intent(&self) -> &[u64] {
        &self.intent
    }

    /// Does at least this much work, and tells whether any is left.
    #[inline(never)]
    pub fn advance<S: Sink>(
        &mut self,
        kernel: AnyKernel,
        root: &Root,
        sink: &mut S,
        budget: usize,
    ) -> bool {
        with_kernel!(kernel, |k| self.advance_with(k, root, sink, budget))
    }

    #[inline(always)]
    fn advance_with<K: Kernel, S: Sink>(
        &mut self,
        k: K,
        root: &Root,
        sink: &mut S,
        budget: usize,
    ) -> bool {
        let mut work = 0;
        while work < budget {
            work += match (self.words_len, self.tall_len) {
                (0, 0) => return false,
                (0, _) => k.run(
                    #[inline(always)]
                    || self.step_tall(k, root, sink),
                ),
                _ => k.run(
                    #[inline(always)]
                    || self.walk_words(k, root, sink, budget - work),
                ),
            };
        }
        true
    }

    /// Visits the next child of the last tall concept, and returns the work done.
    #[inline(always)]
    fn step_tall<K: Kernel, S: Sink>(&mut self, k: K, root: &Root, sink: &mut S) -> usize {
        if self.tall.len() == self.tall_len {
            self.tall.push(Tall::default());
        }
        let [parent, child] = &mut self.tall[self.tall_len - 1..=self.tall_len] else {
            unreachable!("the range has two places")
        };
        let Some(column) = parent.node.children.pop() else {
            self.tall_len -= 1;
            return 1;
        };
        let (column, inherited, min_support) =
            (column as usize, parent.node.intent_len, sink.min_support());
        self.intent.truncate(inherited);
        let weighted = root.heaviest > 1 && (S::CONCEPTS || min_support > 2);
        let wanted = Wanted { root, min_support, edges: S::EDGES, weighted };
        let (scratch, intent) = (&mut self.sparse_scratch, &mut self.intent);
        let projection = Projection {
            wanted,
            scratch,
            intent,
            dense: &mut child.dense,
            sparse: &mut child.sparse,
        };
        let reached = match &parent.sparse {
            _ if std::mem::take(&mut self.at_top) => projection.top(),
            Some(table) => projection.descend(table, column),
            None => {
                child.sparse = None;
                let (scratch, intent) = (&mut self.dense_scratch, &mut self.intent);
                parent.dense.descend(k, column, wanted, scratch, intent, &mut child.dense)
            }
        };
        let Some(reached) = reached.filter(|reached| reached.support >= min_support) else {
            return 64;
        };

        child.node.follow::<S>(&parent.node, &self.intent);
        reached.first.inspect(|&row| root.meet(row, self.intent.len()));
        let node = Node { children: Vec::new(), ..child.node };
        let mut work = 16 + parent.dense.cells.len() / 4;
        if reached.has_table {
            let own = (node.key, node.intent_len);
            // An open column that an earlier one contains is found out on the way down.
            child.node.children.clear();
            if let Some(table) = &child.sparse {
                work += SLICE;
                if S::EDGES && !self.passing {
                    table.lower_covers(own, wanted, sink.lower_covers());
                }
                child.node.children.extend(table.barred as u64..table.columns() as u64);
                self.tall_len += 1;
            } else if child.dense.words() > 1 {
                work += child.dense.cells.len();
                if S::EDGES && !self.passing {
                    child.dense.lower_covers(k, own, wanted, &mut self.ranks, sink.lower_covers());
                }
                child.node.children.extend(child.dense.barred as u64..child.dense.columns as u64);
                self.tall_len += 1;
            } else {
                self.words.resize_with(self.words.len().max(1), Word::default);
                let (table, dense) = (&mut self.words[0], &mut child.dense);
                std::mem::swap(&mut table.node, &mut child.node);
                std::mem::swap(&mut table.cells, &mut dense.cells);
                std::mem::swap(&mut table.tags, &mut dense.tags);
                std::mem::swap(&mut self.word_rows, &mut dense.rows);
                (table.columns, table.barred) = (dense.columns, dense.barred);
                work += table.columns + dense.height;
                if S::EDGES {
                    let extent = bits::lowest(dense.height);
                    let sieve = Sieve { extent, rows: &self.word_rows, min_support };
                    table.covers_and_children(k, root, sieve, &mut self.ranks, sink.lower_covers());
                } else {
                    table.find_children(k);
                }
                self.words_len = 1;
            }
        }
        sink.concept(node.found(inherited, &self.intent, reached.support));
        self.found += 1;
        work
    }

    /// Walks the tables of one word until they or the budget run out, and returns the work done.
    #[inline(always)]
    fn walk_words<K: Kernel, S: Sink>(
        &mut self,
        k: K,
        root: &Root,
        sink: &mut S,
        budget: usize,
    ) -> usize {
        let (rows, mut intent) = (&self.word_rows, std::mem::take(&mut self.intent));
        let (mut len, mut found, mut work) = (self.words_len, 0, 0);
        while len > 0 && work < budget {
            if self.words.len() == len {
                self.words.push(Word::default());
            }
            let [parent, child] = &mut self.words[len - 1..=len] else {
                unreachable!("the range has two places")
            };
            let Some(column) = parent.node.children.pop() else {
                len -= 1;
                continue;
            };
            let (column, inherited, min_support) =
                (column as usize, parent.node.intent_len, sink.min_support());
            let extent = parent.cells[column];
            let support = if S::CONCEPTS { rows.support(extent) } else { u32::MAX };
            if support < min_support {
                continue;
            }
            intent.truncate(inherited);
            let sieve = Sieve { extent, rows, min_support };
            let has_open = parent.close(k, column, sieve, &mut intent);
            child.node.follow::<S>(&parent.node, &intent);
            if root.has_atoms(min_support) {
                root.meet(rows.ids[extent.trailing_zeros() as usize] as u32, intent.len());
            }
            if S::EDGES || has_open {
                parent.descend(k, column, sieve, child);
            }
            if S::EDGES {
                child.covers_and_children(k, root, sieve, &mut self.ranks, sink.lower_covers());
            }
            sink.concept(child.node.found(inherited, &intent, support));
            found += 1;
            work += 16 + parent.columns;
            if !S::EDGES {
                if !has_open {
                    continue;
                } else if child.columns - child.barred <= twigs::MOST {
                    found += visit_twigs(k, root, child, sieve, &mut intent, sink);
                    continue;
                }
                child.find_children(k);
            }
            len += usize::from(!child.node.children.is_empty());
        }
        (self.words_len, self.intent) = (len, intent);
        self.found += found;
        work
    }

    /// Gives away the children that this walk would reach last: half of those nearest the top.
    pub fn split(&mut self) -> Option<Self> {
        let tall = self.tall[..self.tall_len].iter().map(|tall| &tall.node);
        let path = tall.chain(self.words[..self.words_len].iter().map(|word| &word.node));
        if path.clone().map(|node| node.children.len()).sum::<usize>() < 2 {
            return None;
        }
        let place = path.take_while(|node| node.children.is_empty()).count();
        let mut other = Self::default();
        let (mine, theirs) = if place < self.tall_len {
            (other.tall, other.tall_len) = (vec![self.tall[place].clone()], 1);
            (&mut self.tall[place].node, &mut other.tall[0].node)
        } else {
            let word = &mut self.words[place - self.tall_len];
            (other.words, other.words_len) = (vec![word.clone()], 1);
            other.word_rows = self.word_rows.clone();
            (&mut word.node, &mut other.words[0].node)
        };
        theirs.children = mine.children.drain(..mine.children.len().div_ceil(2)).collect();
        theirs.depth = 0;
        other.intent = self.intent[..mine.intent_len].to_vec();
        Some(other)
    }
}

/// Reports all concepts below one whose table has few open columns, and returns their number.
#[inline(always)]
fn visit_twigs<K: Kernel, S: Sink>(
    k: K,
    root: &Root,
    table: &Word,
    sieve: Sieve,
    intent: &mut Vec<u64>,
    sink: &mut S,
) -> u64 {
    let (extents, closed) = twigs::closed_subsets(k, table, sieve);
    let (inherited, depth) = (table.node.intent_len, table.node.depth + 1);
    for subset in bits::ones_of(closed.into()) {
        let extent = extents[subset % extents.len()];
        if root.has_atoms(sieve.min_support) {
            root.meet(
                sieve.rows.ids[extent.trailing_zeros() as usize] as u32,
                inherited + subset.count_ones() as usize,
            );
        }
        if S::CONCEPTS {
            intent.truncate(inherited);
            intent.extend(bits::ones_of(subset as u64).map(|open| table.tags[table.barred + open]));
            sink.concept(Found {
                intent,
                inherited,
                depth,
                support: sieve.rows.support(extent),
                key: 0,
            });
        }
    }
    closed.count_ones().into()
}

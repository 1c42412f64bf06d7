//! Implications from which all others follow, read off a Close-by-One search.
//!
//! At each concept, every *open* attribute that brings others with it gives an implication. These
//! are complete: a set that respects them all leads the search, by its first open attribute at each
//! step, to a concept that equals it. An attribute that brings one that a branch has passed over is
//! closed in that branch, since its implication already rules it out there.

use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::mem::replace;

use super::queue::Queue;
use super::set::{Closing, Set};
use crate::job::Job;
use crate::threshold::Threshold;

/// Enough branches for any number of threads to share.
const BRANCHES: Threshold<usize> = Threshold { shipped: 512, small: 4 };
const STEPS_PER_REPORT: Threshold<usize> = Threshold { shipped: 50_000, small: 10 };

pub(super) struct Cover<'a, S> {
    pub rows: &'a [(S, u32)],
    pub attributes: usize,
    pub min_support: u32,
    pub max_premise: usize,
}

/// A concept still to be visited.
struct Branch<S> {
    intent: S,
    open: S,
    rows: Vec<u32>,
}

/// One thread's results and scratch space.
struct Walker<S> {
    found: Queue<S>,
    /// For each open attribute of the concept in hand: its rows, their weight and what they share.
    rows: Vec<Vec<u32>>,
    supports: Vec<u32>,
    closures: Vec<S>,
    all: S,
    spare: Vec<Vec<u32>>,
    /// Concepts, implications and steps since the last report.
    unreported: (u64, usize, usize),
}

impl<S: Set> Cover<'_, S> {
    pub fn find(&self, job: &Job) -> Queue<S> {
        let mut walker = self.walker();
        let (mut top, mut support) = (walker.all.clone(), 0);
        for (row, weight) in self.rows {
            top.intersect(row);
            support += weight;
        }
        if support < self.min_support {
            return walker.found;
        }
        if top.len() > 0 {
            walker.found.push(Closing {
                premise: S::empty(self.attributes),
                closure: top.clone(),
                support,
            });
        }
        let rows = (0..self.rows.len() as u32).collect();
        let mut branches = vec![Branch { open: walker.all.without(&top), intent: top, rows }];
        // Breadth first until there is enough to share out. A small search is over by then.
        while !branches.is_empty() && branches.len() < BRANCHES.get() && job.is_running() {
            for branch in std::mem::take(&mut branches).into_iter().filter(|_| job.is_running()) {
                self.visit(branch, &mut walker, &mut branches, job);
            }
        }
        walker.report(job);
        // Wide data is refused by what is certain to come, before memory fills with it.
        let certain: usize = branches.iter().map(|branch| self.unsupported(branch)).sum();
        job.foresee(certain as u64 * walker.bytes_each());
        let work = branches.iter().map(|branch| branch.rows.len() * branch.open.len()).sum();
        let size = branches.len().div_ceil(BRANCHES.get()).max(1);
        let mut groups = Vec::new();
        while !branches.is_empty() {
            groups.push(branches.split_off(branches.len().saturating_sub(size)));
        }
        let found = job.map(groups, work, |mut pending| {
            let mut walker = self.walker();
            while let Some(branch) = pending.pop().filter(|_| job.is_running()) {
                self.visit(branch, &mut walker, &mut pending, job);
            }
            walker.report(job);
            walker.found
        });
        found.into_iter().for_each(|more| walker.found.append(more));
        walker.found
    }

    /// A branch gives at least so many implications, for attributes that none of its rows has.
    fn unsupported(&self, Branch { intent, open, rows }: &Branch<S>) -> usize {
        if self.min_support > 0 || intent.len() >= self.max_premise {
            return 0;
        }
        let mut met = intent.clone();
        rows.iter().for_each(|&row| met.unite(&self.rows[row as usize].0));
        open.without(&met).len()
    }

    fn walker(&self) -> Walker<S> {
        let all = S::of(self.attributes, 0..self.attributes);
        Walker {
            found: Queue::new(self.max_premise),
            rows: vec![Vec::new(); self.attributes],
            supports: vec![0; self.attributes],
            closures: Vec::new(),
            all,
            spare: Vec::new(),
            unreported: (0, 0, 0),
        }
    }

    fn visit(
        &self,
        branch: Branch<S>,
        walker: &mut Walker<S>,
        pending: &mut Vec<Branch<S>>,
        job: &Job,
    ) {
        let Branch { intent, open, rows: mut own } = branch;
        if intent.len() >= self.max_premise {
            return;
        }
        let Walker { found, rows, supports, closures, all, spare, .. } = walker;
        closures.resize(self.attributes, all.clone());
        for &place in &own {
            let (row, weight) = &self.rows[place as usize];
            row.each_common(&open, |attribute| {
                closures[attribute].intersect(row);
                supports[attribute] += weight;
                rows[attribute].push(place);
            });
        }
        // From the last attribute back. A child may have a later one open once the first attribute
        // that it brings is not before the child's own.
        let (mut usable, mut later) = (S::empty(self.attributes), BinaryHeap::new());
        let mut members: Vec<_> = open.members().collect();
        while let Some(attribute) = members.pop() {
            let (support, closure) =
                (std::mem::take(&mut supports[attribute]), &mut closures[attribute]);
            if support >= self.min_support {
                let brought = closure.without(&intent);
                if brought.len() > 1 {
                    let mut premise = intent.clone();
                    premise.insert(attribute);
                    found.push(Closing { premise, closure: closure.clone(), support });
                    walker.unreported.1 += 1;
                }
                let first = brought.members().next().unwrap_or(attribute);
                let is_open = brought.is_subset(&open);
                if is_open && first < attribute {
                    later.push((first, attribute));
                } else if is_open {
                    while let Some(next) = later.peek_mut().filter(|next| next.0 >= attribute) {
                        usable.insert(PeekMut::pop(next).1);
                    }
                    if !usable.is_subset(closure) {
                        let rows = replace(&mut rows[attribute], spare.pop().unwrap_or_default());
                        let open = usable.without(closure);
                        pending.push(Branch { intent: closure.clone(), open, rows });
                    }
                    walker.unreported.0 += 1;
                    usable.insert(attribute);
                }
            }
            if support > 0 {
                closure.clone_from(all);
                rows[attribute].clear();
            }
        }
        walker.unreported.2 += own.len() + open.len() * open.as_ref().len();
        own.clear();
        spare.push(own);
        if walker.unreported.2 > STEPS_PER_REPORT.get() {
            walker.report(job);
        }
    }
}

impl<S: Set> Walker<S> {
    fn report(&mut self, job: &Job) {
        let (concepts, implications, _) = std::mem::take(&mut self.unreported);
        job.found(concepts, implications as u64 * self.bytes_each());
    }

    /// An implication is held up to three times over while they are sorted out.
    fn bytes_each(&self) -> u64 {
        3 * (32 + 2 * size_of_val(self.all.as_ref())) as u64
    }
}

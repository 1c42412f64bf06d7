//! Implications that wait for their turn, by the size of their premise.

use super::set::{Closing, Set};
use crate::threshold::Threshold;

const BATCH: Threshold<usize> = Threshold { shipped: 2048, small: 9 };

/// Each thread fills a queue of its own, and joining them moves whole batches.
pub(super) struct Queue<S> {
    by_size: Vec<Vec<Vec<Closing<S>>>>,
    max_premise: usize,
}

impl<S: Set> Queue<S> {
    /// A queue that drops larger premises.
    pub fn new(max_premise: usize) -> Self {
        Self { by_size: Vec::new(), max_premise }
    }

    fn batches(&mut self, size: usize) -> &mut Vec<Vec<Closing<S>>> {
        if self.by_size.len() <= size {
            self.by_size.resize(size + 1, Vec::new());
        }
        &mut self.by_size[size]
    }

    #[inline]
    pub fn push(&mut self, closing: Closing<S>) {
        let size = closing.premise.len();
        if size <= self.max_premise {
            let batches = self.batches(size);
            match batches.last_mut() {
                Some(batch) if batch.len() < BATCH.get() => batch.push(closing),
                _ => batches.push(vec![closing]),
            }
        }
    }

    pub fn append(&mut self, other: Self) {
        for (size, more) in other.by_size.into_iter().enumerate() {
            let batches = self.batches(size);
            for mut batch in more {
                match batches.last_mut() {
                    Some(last) if last.len() + batch.len() < BATCH.get() / 4 => {
                        last.append(&mut batch)
                    }
                    _ => batches.push(batch),
                }
            }
        }
    }

    /// The batches of one size, or `None` past the largest.
    pub fn take(&mut self, size: usize) -> Option<Vec<Vec<Closing<S>>>> {
        self.by_size.get_mut(size).map(std::mem::take)
    }
}

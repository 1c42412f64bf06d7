//! Stretches of a search that can be walked on their own.
//!
//! A step of the search is named by the columns that lead to it, starting with 0 for the top. Steps
//! come in one order, so spans that join up hold each exactly once. The concepts that no walk meets,
//! those of [`Root::leftover`], are dealt out by their rows.

use std::ops::ControlFlow;

use super::{Cursor, Gather, Root, Track};
use crate::context::Columns;
use crate::threshold::Threshold;
use crate::{Error, Result};

const ROWS_PER_SLICE: Threshold<usize> = Threshold { shipped: 256, small: 4 };

/// The rows that are asked first whether they contain another. They are the longest.
const LIKELY: Threshold<usize> = Threshold { shipped: 2048, small: 3 };

/// The steps from one up to another, which is left out. An empty `to` is the end of the search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub from: Vec<u32>,
    pub to: Vec<u32>,
}

/// Takes what the sinks hold after a slice of work.
type Take<'t, 'a, S> = &'t mut dyn FnMut(&[Track<'a, S>]) -> ControlFlow<()>;

impl<'a, S: Gather> Cursor<'a, S> {
    /// Walks a span. The tables on the way to it are kept from the last one, as far as they agree.
    pub fn walk(&mut self, Span { from, to }: &Span, take: Take<'_, 'a, S>) -> Result<()> {
        let (&first, above) = from.split_last().ok_or(STRAY)?;
        self.rise(self.path().iter().zip(above).take_while(|(a, b)| a == b).count());
        for &column in &above[self.path().len()..] {
            self.enter(self.place(column)?, true);
            self.clear();
        }
        // The children before this place are still to come.
        let mut end = self.place(first)? + 1;
        loop {
            let last = to.strip_prefix(self.path()).and_then(<[u32]>::first);
            let last = last.map(|&column| self.place(column)).transpose()?;
            let start = last.map_or(0, |place| place + 1);
            if start < end {
                self.aim(start..end);
                while self.advance() {
                    self.hand_over(0, take)?;
                }
                self.hand_over(0, take)?;
            }
            match (last, self.path().split_last()) {
                (Some(_), _) if self.path().len() + 1 == to.len() => return Ok(()),
                (Some(place), _) => {
                    self.enter(place, false);
                    self.hand_over(0, take)?;
                    end = self.children().len();
                }
                (None, Some((&column, above))) if !above.is_empty() => {
                    self.rise(above.len());
                    end = self.place(column)?;
                }
                (None, _) => return Ok(()),
            }
        }
    }

    /// Reports every `step`th of the concepts that no walk meets, from the `first`.
    pub fn leftovers(&mut self, first: usize, step: usize, take: Take<'_, 'a, S>) -> Result<()> {
        let Track { root, sink, .. } = &self.tracks[0];
        let min_support = sink.min_support();
        let end = if root.has_atoms(min_support) { root.len() + 1 } else { 0 };
        let mut intent = Vec::new();
        for rows in (first..end).step_by(step).collect::<Vec<_>>().chunks(ROWS_PER_SLICE.get()) {
            let mut found = 0;
            for &row in rows {
                // Another process may have met the row, so the marks of this one prove nothing.
                let (root, columns) = (&self.tracks[0].root, &mut self.columns);
                if root.may_be_left(row, min_support) && is_contained(root, row, columns) {
                    continue;
                }
                let mut left = false;
                for Track { root, sink, .. } in &mut self.tracks {
                    left = root.leftover(row, &mut intent, sink);
                }
                found += u64::from(left);
            }
            self.hand_over(found, take)?;
        }
        Ok(())
    }

    fn place(&self, column: u32) -> Result<usize> {
        self.children().binary_search(&column.into()).map_err(|_| STRAY)
    }

    fn hand_over(&mut self, leftovers: u64, take: Take<'_, 'a, S>) -> Result<()> {
        if take(&self.tracks).is_break() {
            return Err(Error::Cancelled);
        }
        let found = self.clear() + leftovers;
        self.job.found(found, 0);
        self.job.outcome().map(drop)
    }
}

const STRAY: Error = Error::Unshareable("a share names a step that the search does not take");

/// Whether a longer row has all of this one. The `columns` are indexed when first needed.
fn is_contained(root: &Root, row: usize, columns: &mut Option<Columns>) -> bool {
    let (intent, end) = (root.intents[row], root.len());
    let longer = root.intents.partition_point(|other| other.len() <= intent.len());
    let likely = longer.max(end.saturating_sub(LIKELY.get()));
    [likely..end, longer..likely].into_iter().filter(|rows| !rows.is_empty()).any(|rows| {
        let index = || Columns::of(root.tags.len(), end, root.intents.iter().copied().enumerate());
        columns.get_or_insert_with(index).count_with(intent, rows, |_| 0) > 0
    })
}

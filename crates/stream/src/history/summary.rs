//! Summaries: the distinct rows of some objects, each with how often and when it occurred.

use super::block::Block;
use super::codec::{Decoder, Encoder};
use super::dictionary::Index;
use super::error::Result;
use super::rows::{self, Rows};
use crate::Time;
use concepta_core::AttributeId;

/// The most rows in a stored summary, which bounds the memory of the writer that makes it.
pub(super) const MOST_ROWS: usize = 1 << 17;

/// A number of objects, and their least and greatest time.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub count: u64,
    pub first: Time,
    pub last: Time,
}

impl Tally {
    pub const NONE: Self = Self { count: 0, first: Time::MAX, last: Time::MIN };

    #[inline]
    pub fn one(time: Time) -> Self {
        Self { count: 1, first: time, last: time }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.count = self.count.wrapping_add(other.count);
        self.first = self.first.min(other.first);
        self.last = self.last.max(other.last);
    }
}

#[derive(Default)]
pub(super) struct Summary {
    rows: Rows,
    tallies: Vec<Tally>,
}

impl Summary {
    /// The summary of some of a block's events.
    pub fn of(block: &Block, events: impl Iterator<Item = usize>) -> Self {
        let mut tallies = vec![Tally::NONE; block.rows.len()];
        for index in events {
            tallies[block.row_of[index] as usize].add(Tally::one(block.outline.time(index)));
        }
        Self { rows: block.rows.clone(), tallies }
    }

    /// The rows that occur.
    pub fn iter(&self) -> impl Iterator<Item = (&[AttributeId], Tally)> {
        self.rows.iter().zip(self.tallies.iter().copied()).filter(|(_, tally)| tally.count > 0)
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Encoder::default();
        rows::encode(&self.rows, &mut out);
        let tallies = || self.tallies.iter();
        out.column(&tallies().map(|tally| tally.count).collect::<Vec<_>>());
        out.series(&tallies().map(|tally| tally.first).collect::<Vec<_>>());
        out.series(&tallies().map(|tally| tally.last).collect::<Vec<_>>());
        out.0
    }

    pub fn decode(record: &[u8], attributes: usize) -> Result<Self> {
        let input = &mut Decoder(record);
        let rows = rows::decode(input, MOST_ROWS, attributes)?;
        let counts = input.column::<u64>(rows.len())?;
        let times = input.series(rows.len())?.into_iter().zip(input.series(rows.len())?);
        let tally = |(count, (first, last))| Tally { count, first, last };
        Ok(Self { tallies: counts.into_iter().zip(times).map(tally).collect(), rows })
    }
}

/// The sum of summaries.
#[derive(Default)]
pub(super) struct Rollup {
    sum: Summary,
    index: Index,
}

impl Rollup {
    pub fn len(&self) -> usize {
        self.sum.tallies.len()
    }

    pub fn add(&mut self, summary: &Summary) {
        for (row, tally) in summary.iter() {
            let number = self.index.add(&mut self.sum.rows, row) as usize;
            self.sum.tallies.resize(self.sum.rows.len(), Tally::NONE);
            self.sum.tallies[number].add(tally);
        }
    }

    pub fn finish(self) -> Summary {
        self.sum
    }
}

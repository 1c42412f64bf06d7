//! Questions about some attributes over some ranges, answered with no lattice or context built.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use concepta_core::AttributeId;

use super::block::Block;
use super::error::{HistoryError, Result};
use super::latest::{Match, Newest};
use super::objects::Object;
use super::period::Periods;
use super::ranges::Overlap;
use super::rows::{includes, rising};
use super::summary::{Summary, Tally};
use super::tree::{Label, Part};
use super::{History, Ranges};
use crate::{Model, Time};

/// A block, and the indexes of some of its events.
type Picked = (Block, Vec<u32>);

/// What history says of some attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The number of objects in the ranges.
    pub objects: u64,
    /// The number that have all of the attributes: the matches.
    pub support: u64,
    /// For each attribute of the vocabulary, the number of matches that have it.
    pub counts: Vec<u64>,
    /// The least and the greatest time of a match, if there is one and events have times.
    pub seen: Option<RangeInclusive<Time>>,
}

impl Finding {
    /// The attributes that all matches have, rising, unless there is no match.
    pub fn intent(&self) -> Option<Vec<AttributeId>> {
        let shared = (0..self.counts.len()).filter(|&index| self.counts[index] == self.support);
        (self.support > 0).then(|| shared.map(AttributeId::new).collect())
    }
}

/// The objects of one period.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PeriodCount {
    /// Its first instant.
    pub start: Time,
    /// The number of its objects.
    pub objects: u64,
    /// The number that have the attributes.
    pub support: u64,
}

impl History {
    /// The support and the closure of some attributes among the objects of the ranges.
    ///
    /// In the rows model, where rows repeat, it reads a few roll-ups and the blocks that the ends
    /// of the ranges cut. Otherwise it takes what [`History::objects`] does.
    ///
    /// An id beyond the vocabulary stands for an attribute that no event has had.
    pub fn ask(&self, ranges: &Ranges, attributes: &[AttributeId]) -> Result<Finding> {
        self.find(ranges, attributes, 0).map(|(finding, _)| finding)
    }

    /// What [`ask`](Self::ask) gives, and the `latest` so many matches, the newest first. Of two at
    /// one time, the newer is the one whose first event came later.
    ///
    /// In the rows model, where rows repeat, it reads the blocks that hold those matches and the
    /// roll-ups on the way to them. In the other models it takes no further pass.
    pub fn find(
        &self,
        ranges: &Ranges,
        attributes: &[AttributeId],
        latest: usize,
    ) -> Result<(Finding, Vec<Match>)> {
        let asked = rising(attributes);
        let (mut objects, mut matches) = (0, Tally::NONE);
        let mut counts = vec![0; self.vocabulary.attribute_count()];
        // Counting has no branch that hangs on the row, as a search would.
        let is_asked: Vec<_> =
            self.vocabulary.attributes().map(|id| asked.binary_search(&id).is_ok()).collect();
        let mut count = |row: &[AttributeId], tally: Tally| {
            objects += tally.count;
            let held: usize = row.iter().map(|id| usize::from(is_asked[id.index()])).sum();
            if held == asked.len() {
                matches.add(tally);
                row.iter().for_each(|attribute| counts[attribute.index()] += tally.count);
            }
            held == asked.len()
        };
        let latest = if self.settings().model == Model::Rows {
            self.find_events(ranges, &asked, latest, count)?
        } else {
            let mut newest = Newest::new(latest);
            self.objects(ranges, |object| {
                let Object { attributes, first, last, order, .. } = object;
                if count(attributes, Tally { count: 1, first, last }) {
                    newest.offer((last, order, 0), None, || object.key(), attributes);
                }
            })?;
            newest.finish()
        };
        let is_seen = matches.count > 0 && self.settings().has_times;
        let seen = is_seen.then_some(matches.first..=matches.last);
        Ok((Finding { objects, support: matches.count, counts, seen }, latest))
    }

    /// The support of some attributes in each period that has objects, in order of time. `period`
    /// gives the one that an instant is in, as [`of_length`](crate::period::of_length) does.
    ///
    /// In the pairs model, a key is an object of each period in which it has events, with the
    /// attributes of those alone. In the temporal model, an object counts at its latest event.
    pub fn per_period(
        &self,
        ranges: &Ranges,
        attributes: &[AttributeId],
        period: impl Fn(Time) -> RangeInclusive<Time>,
    ) -> Result<Vec<PeriodCount>> {
        if !self.settings().has_times {
            return Err(HistoryError::NoTimes);
        }
        let asked = rising(attributes);
        let (mut periods, mut counts) = (Periods::new(&period), BTreeMap::new());
        let mut count = |time, objects, is_match| {
            let start = *periods.of(time).start();
            let entry = counts.entry(start).or_insert(PeriodCount { start, ..Default::default() });
            entry.objects += objects;
            entry.support += if is_match { objects } else { 0 };
        };
        let one = |object: Object| count(object.last, 1, includes(object.attributes, &asked));
        match self.settings().model {
            Model::Rows => self.count_rows(ranges, &asked, &period, count)?,
            Model::Pairs => self.pairs_per(ranges, &period, one)?,
            Model::Temporal { .. } => self.objects(ranges, one)?,
        }
        Ok(counts.into_values().collect())
    }

    fn count_rows(
        &self,
        ranges: &Ranges,
        asked: &[AttributeId],
        period: impl Fn(Time) -> RangeInclusive<Time>,
        mut count: impl FnMut(Time, u64, bool),
    ) -> Result<()> {
        let suffices = |label: &Label| {
            label.has_summary && period(label.span.earliest).contains(&label.span.newest)
        };
        for part in self.parts(ranges, suffices)? {
            if part.overlap == Overlap::All && suffices(&part.label) {
                for (row, tally) in self.summary(part.node)?.iter() {
                    count(tally.first, tally.count, includes(row, asked));
                }
                continue;
            }
            let block = self.block(part.node.index)?;
            let is_match: Vec<_> = block.rows.iter().map(|row| includes(row, asked)).collect();
            for index in ranges.pick(&block.outline, part.overlap) {
                let index = index as usize;
                count(block.outline.time(index), 1, is_match[block.row_of[index] as usize]);
            }
        }
        Ok(())
    }

    /// The summary of a part's events in the ranges. If it is not a stored one, also the block and
    /// those events.
    pub(super) fn summary_of(
        &self,
        ranges: &Ranges,
        part: &Part,
    ) -> Result<(Summary, Option<Picked>)> {
        if part.label.has_summary && part.overlap == Overlap::All {
            return Ok((self.summary(part.node)?, None));
        }
        let block = self.block(part.node.index)?;
        let picked = ranges.pick(&block.outline, part.overlap);
        Ok((Summary::of(&block, picked.iter().map(|&index| index as usize)), Some((block, picked))))
    }
}

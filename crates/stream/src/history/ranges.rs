//! Which events a question is about.

use std::ops::{Bound, RangeBounds};

use super::block::Outline;
use super::tree::Span;
use crate::Time;

/// Ranges of positions and of times. Those of one sort unite, and the two sorts intersect. With no
/// range of a sort, any position or time will do.
///
/// ```
/// let ranges = concepta_stream::Ranges::all().events(..100).events(500..).during(0..60);
/// assert!(ranges.contains(500, 59) && !ranges.contains(100, 59) && !ranges.contains(0, 60));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranges {
    positions: Intervals,
    times: Intervals,
}

/// How many of a span's events are in some ranges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Overlap {
    None,
    Unknown,
    All,
}

impl Ranges {
    /// All events.
    pub fn all() -> Self {
        Self::default()
    }

    /// With one more range of positions.
    #[must_use]
    pub fn events(mut self, positions: impl RangeBounds<u64>) -> Self {
        self.positions.add(positions);
        self
    }

    /// With one more range of times.
    #[must_use]
    pub fn during(mut self, times: impl RangeBounds<Time>) -> Self {
        self.times.add(times);
        self
    }

    /// Whether no range was given.
    pub fn is_all(&self) -> bool {
        self.positions.0.is_none() && !self.needs_times()
    }

    /// Whether a range of times was given.
    pub fn needs_times(&self) -> bool {
        self.times.0.is_some()
    }

    /// Whether an event is in the ranges.
    #[inline]
    pub fn contains(&self, position: u64, time: Time) -> bool {
        self.positions.contains(position as i64) && self.times.contains(time)
    }

    pub(super) fn overlap(&self, span: &Span) -> Overlap {
        if span.events == 0 {
            return Overlap::None;
        }
        let positions = self.positions.overlap(span.start as i64, span.end as i64 - 1);
        positions.min(self.times.overlap(span.earliest, span.newest))
    }

    /// The indexes of a block's events that are in the ranges.
    pub(super) fn pick(&self, outline: &Outline, overlap: Overlap) -> Vec<u32> {
        let mut picked: Vec<_> = (0..outline.len as u32).collect();
        if overlap != Overlap::All {
            let span = outline.span(0..outline.len);
            let positions = (span.start as i64, span.end as i64 - 1);
            self.positions.keep(&mut picked, positions, |index| outline.position(index) as i64);
            self.times.keep(&mut picked, (span.earliest, span.newest), |index| outline.time(index));
        }
        picked
    }
}

/// Closed intervals that rise and do not touch, or `None` for no restriction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Intervals(Option<Vec<(i64, i64)>>);

impl Intervals {
    fn add<T: Copy + Into<i128>>(&mut self, range: impl RangeBounds<T>) {
        let closed = |bound: Bound<&T>, inward, open: i64| match bound {
            Bound::Included(&at) => at.into(),
            Bound::Excluded(&at) => at.into() + inward,
            Bound::Unbounded => open.into(),
        };
        let first: i128 = closed(range.start_bound(), 1, i64::MIN);
        let last = closed(range.end_bound(), -1, i64::MAX).min(i64::MAX.into());
        let all = self.0.get_or_insert_default();
        if first <= last {
            all.push((first as i64, last as i64));
            all.sort_unstable();
            all.dedup_by(|next, kept| {
                let touch = next.0 <= kept.1.saturating_add(1);
                kept.1 = if touch { kept.1.max(next.1) } else { kept.1 };
                touch
            });
        }
    }

    /// Keeps the indexes whose values it contains. All of those lie from `least` to `greatest`.
    fn keep(
        &self,
        indexes: &mut Vec<u32>,
        (least, greatest): (i64, i64),
        value: impl Fn(usize) -> i64,
    ) {
        let Some(all) = &self.0 else { return };
        let near = &all[all.partition_point(|&(_, last)| last < least)..];
        match near[..near.partition_point(|&(first, _)| first <= greatest)] {
            [(first, last)] => {
                indexes.retain(|&index| (first..=last).contains(&value(index as usize)))
            }
            _ => indexes.retain(|&index| self.contains(value(index as usize))),
        }
    }

    #[inline]
    fn contains(&self, value: i64) -> bool {
        self.overlap(value, value) != Overlap::None
    }

    #[inline]
    fn overlap(&self, least: i64, greatest: i64) -> Overlap {
        let Some(all) = &self.0 else { return Overlap::All };
        match all.get(all.partition_point(|&(_, last)| last < least)) {
            Some(&(first, last)) if first <= least && greatest <= last => Overlap::All,
            Some(&(first, _)) if first <= greatest => Overlap::Unknown,
            _ => Overlap::None,
        }
    }
}

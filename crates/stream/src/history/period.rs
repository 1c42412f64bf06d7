//! Time cut into periods, by a function from an instant to the period that holds it.

use std::ops::RangeInclusive;

use crate::Time;

/// Periods of one length above zero, counted from the Unix epoch.
pub fn of_length(length: Time) -> impl Fn(Time) -> RangeInclusive<Time> {
    move |time| {
        let past = time.rem_euclid(length);
        time.saturating_sub(past)..=time.saturating_add(length - 1 - past)
    }
}

/// It remembers the last period, which the next time is most often in too.
pub(super) struct Periods<P> {
    find: P,
    last: RangeInclusive<Time>,
}

impl<P: Fn(Time) -> RangeInclusive<Time>> Periods<P> {
    pub fn new(find: P) -> Self {
        Self { last: find(0), find }
    }

    #[inline]
    pub fn of(&mut self, time: Time) -> &RangeInclusive<Time> {
        if !self.last.contains(&time) {
            self.last = (self.find)(time);
        }
        &self.last
    }
}

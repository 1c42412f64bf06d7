//! Time cut into periods, by a function from an instant to the period that holds it.

use std::ops::RangeInclusive;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::Time;

/// Periods of one length above zero, counted from the Unix epoch.
pub fn of_length(length: Time) -> impl Fn(Time) -> RangeInclusive<Time> {
    move |time| {
        let past = time.rem_euclid(length);
        time.saturating_sub(past)..=time.saturating_add(length - 1 - past)
    }
}

/// A unit of the calendar. Its length varies, and its periods begin at local midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calendar {
    /// A date.
    Day,
    /// From Monday to Sunday.
    Week,
    /// A month.
    Month,
    /// A year.
    Year,
}

impl Calendar {
    /// The period of an instant in a zone. At the ends of the calendar, it is that instant alone.
    pub fn period(self, zone: &TimeZone, time: Time) -> RangeInclusive<Time> {
        let find = || -> Result<_, jiff::Error> {
            let date = zone.to_datetime(Timestamp::from_microsecond(time)?).date();
            let (first, length) = match self {
                Self::Day => (date, 1.day()),
                Self::Week => {
                    (date.checked_sub(date.weekday().to_monday_zero_offset().days())?, 1.week())
                }
                Self::Month => (date.first_of_month(), 1.month()),
                Self::Year => (date.first_of_year(), 1.year()),
            };
            let (start, end) = (
                zone.to_timestamp(first.into())?,
                zone.to_timestamp(first.checked_add(length)?.into())?,
            );
            Ok(start.as_microsecond()..=end.as_microsecond() - 1)
        };
        find().unwrap_or(time..=time)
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

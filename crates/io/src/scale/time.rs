//! Dates and times as people write them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::{Offset, TimeZone};

use super::ScaleError;
use super::loose::Loose;
use crate::escape::printable;

/// How to read `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// As the first of February.
    DayFirst,
    /// As the second of January.
    MonthFirst,
}

/// Why some text is not a time. It prints as a predicate of that text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// It is in no known spelling, or there is no such day or time.
    #[error("is not a date or time such as 2024-01-31 or 2024-01-31T07:30:00Z")]
    Unreadable,
    /// It needs a [`DateOrder`].
    #[error("can have the day or the month first")]
    Ambiguous,
}

/// The zone with an IANA name such as `Europe/Paris`, or with an offset such as `+05:30`.
pub fn time_zone(name: &str) -> Result<TimeZone, ScaleError> {
    TimeZone::get(name).or_else(|_| DateTimeParser::new().parse_time_zone(name)).map_err(|_| {
        let name = printable(name);
        ScaleError::Syntax(format!("`{name}` is not a time zone such as Europe/Paris or +05:30"))
    })
}

/// Reads times. By default, one without a zone is in UTC.
///
/// ```
/// use concepta_io::scale::Clock;
///
/// let time = Clock::default().parse(b"31 Jan 2024 7:30 pm")?;
/// assert_eq!(time.to_string(), "2024-01-31T19:30:00Z");
/// # Ok::<(), concepta_io::scale::TimeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clock {
    zone: TimeZone,
    order: Option<DateOrder>,
}

impl Default for Clock {
    fn default() -> Self {
        Self::new(TimeZone::UTC)
    }
}

/// What a spelling says: a time on the wall, and that wall's offset if it is given.
pub(super) type Reading = (DateTime, Option<Offset>);

impl Clock {
    /// A clock for which a time without a zone is in this one.
    pub fn new(zone: TimeZone) -> Self {
        Self { zone, order: None }
    }

    /// Says how to read dates that could have the day or the month first.
    #[must_use]
    pub fn order(self, order: impl Into<Option<DateOrder>>) -> Self {
        Self { order: order.into(), ..self }
    }

    /// Its zone.
    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    /// The instant that the text spells.
    ///
    /// It reads ISO 8601, RFC 3339 and RFC 2822; dates with slashes, dots or an English month, with
    /// a time and an offset or not; and seconds since 1970 in 9 or 10 digits, or milli-, micro- or
    /// nanoseconds in 3, 6 or 9 more. A wall time that occurs twice is the earlier, and one that a
    /// clock change skips is moved on by the gap.
    #[inline]
    pub fn parse(&self, text: &[u8]) -> Result<Timestamp, TimeError> {
        let instant = match self.read(text)? {
            (wall, Some(offset)) => offset.to_timestamp(wall),
            (wall, None) => self.zone.to_timestamp(wall),
        };
        instant.map_err(|_| TimeError::Unreadable)
    }

    /// The time on a wall in this clock's zone.
    pub(super) fn local(&self, text: &[u8]) -> Result<DateTime, TimeError> {
        match self.read(text)? {
            (wall, None) => Ok(wall),
            (wall, Some(offset)) => {
                let instant = offset.to_timestamp(wall).map_err(|_| TimeError::Unreadable)?;
                Ok(self.zone.to_datetime(instant))
            }
        }
    }

    #[inline]
    fn read(&self, text: &[u8]) -> Result<Reading, TimeError> {
        let text = text.trim_ascii();
        match plain(text).or_else(|| since_epoch(text)).or_else(|| iso(text)) {
            Some(reading) => Ok(reading),
            None => Loose(text).read(self.order).unwrap_or(Err(TimeError::Unreadable)),
        }
    }
}

/// The order that a date has to be in, if it can be read in only one.
pub(crate) fn order_shown(text: &[u8]) -> Option<DateOrder> {
    let fits = |order| matches!(Loose(text).read(order), Some(Ok(_)));
    match [None, Some(DateOrder::DayFirst), Some(DateOrder::MonthFirst)].map(fits) {
        [true, true, false] => Some(DateOrder::DayFirst),
        [true, false, true] => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

/// `2024-01-31 07:30:00`, with a `T` or a `Z` or neither: what nearly every log holds.
#[inline]
fn plain(text: &[u8]) -> Option<Reading> {
    let (text, rest) = text.split_first_chunk::<19>()?;
    let offset = match (rest, [4, 7, 10, 13, 16].map(|at| text[at])) {
        ([] | b"Z", [b'-', b'-', b' ' | b'T', b':', b':']) => rest.first().map(|_| Offset::UTC),
        _ => return None,
    };
    let two = |at: usize| {
        let [tens, units] = [text[at], text[at + 1]].map(|digit| digit.wrapping_sub(b'0'));
        (tens < 10 && units < 10).then(|| (tens * 10 + units) as i8)
    };
    let year = i16::from(two(0)?) * 100 + i16::from(two(2)?);
    Some((DateTime::new(year, two(5)?, two(8)?, two(11)?, two(14)?, two(17)?, 0).ok()?, offset))
}

fn since_epoch(text: &[u8]) -> Option<Reading> {
    let mut rest = Loose(text);
    let (count, digits) = rest.number()?;
    let unit: i128 = match digits {
        9 | 10 => 1_000_000_000,
        12 | 13 => 1_000_000,
        15 | 16 => 1000,
        18 | 19 => 1,
        _ => return None,
    };
    let fraction = i128::from(rest.nanoseconds()?) * unit / 1_000_000_000;
    let nanoseconds = rest.0.is_empty().then_some(i128::from(count) * unit + fraction)?;
    let instant = Timestamp::from_nanosecond(nanoseconds).ok()?;
    Some((Offset::UTC.to_datetime(instant), Some(Offset::UTC)))
}

fn iso(text: &[u8]) -> Option<Reading> {
    // A failure allocates its message, so other spellings are turned away first.
    text.get(..4)?.iter().all(u8::is_ascii_digit).then_some(())?;
    let pieces = Pieces::parse(text).ok()?;
    let wall = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let offset = match (pieces.to_numeric_offset(), pieces.time_zone_annotation()) {
        (None, Some(named)) => {
            let zone = named.to_time_zone().ok()?;
            let instant = zone.to_timestamp(wall).ok()?;
            return Some((Offset::UTC.to_datetime(instant), Some(Offset::UTC)));
        }
        (offset, _) => offset,
    };
    Some((wall, offset))
}

//! Lengths of time as they are typed: `500ms`, `30s`, `15m`, `1h30m`, `7d`.

use std::fmt;
use std::str::FromStr;

use jiff::{Span, SpanRelativeTo};

use crate::{Length, Time};

const SECOND: Time = 1_000_000;
const UNITS: [(Time, &str); 5] =
    [(86_400 * SECOND, "d"), (3600 * SECOND, "h"), (60 * SECOND, "m"), (SECOND, "s"), (1000, "ms")];

/// Text that is not a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {0}")]
pub struct LengthError(&'static str);

/// A length of time above zero, in weeks or smaller units. A day is 24 hours.
///
/// ```
/// assert_eq!(concepta_stream::parse_duration("1m30s"), Ok(90_000_000));
/// ```
pub fn parse_duration(text: &str) -> Result<Time, LengthError> {
    let span = text.parse::<Span>();
    let duration = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let time = duration.ok().and_then(|duration| Time::try_from(duration.as_micros()).ok());
    time.filter(|&time| time > 0).ok_or(LengthError("a length of time such as 30s, 15m, 1h or 7d"))
}

/// A number is of events, and anything else a [length of time](parse_duration).
impl FromStr for Length {
    type Err = LengthError;

    fn from_str(text: &str) -> Result<Self, LengthError> {
        let events = text.replace('_', "").parse().ok().filter(|&count| count > 0);
        let length = events.map(Self::Events).or_else(|| parse_duration(text).ok().map(Self::Time));
        length.ok_or(LengthError("a number of events above 0, or a time such as 30s, 1h or 7d"))
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Events(count) => count.fmt(f),
            Self::Time(time) => {
                let unit = UNITS.into_iter().find(|(unit, _)| time % unit == 0);
                let (unit, name) = unit.unwrap_or((1, "us"));
                write!(f, "{}{name}", time / unit)
            }
        }
    }
}

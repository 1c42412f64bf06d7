//! Events, and how they make objects.

use std::fmt;

use concepta_core::{AttributeId, Graded};
use jiff::Timestamp;

/// Microseconds since the Unix epoch, or a number of microseconds.
pub type Time = i64;

/// A time as it prints: RFC 3339 in UTC or, beyond the years that has, in microseconds.
pub fn rfc_3339(time: Time) -> String {
    Timestamp::from_microsecond(time).map_or_else(|_| format!("{time}us"), |time| time.to_string())
}

/// One scaled event of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event<'a> {
    /// Its place in the stream, from 0.
    pub position: u64,
    /// Its time. Either all events of a stream have one, or none has.
    pub time: Option<Time>,
    /// The object or entity that it is about. Empty in the rows model.
    pub key: &'a str,
    /// Its attributes, rising, as ids in the stream's vocabulary: a context that has every
    /// attribute so far.
    pub attributes: &'a [AttributeId],
    /// Those of them whose degrees are under 1, rising.
    pub partial: &'a [Graded],
}

/// What an object of a stream is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// Each event.
    Rows,
    /// Each key, with the union of its events' attributes.
    Pairs,
    /// Each key in each time bucket, with the attributes of its latest event there. Of events at
    /// one time, the later position wins.
    Temporal {
        /// The length of a bucket, above zero. Buckets are aligned to the Unix epoch.
        bucket: Time,
    },
}

impl Model {
    /// The number of the bucket that a time falls in, or 0 in a model without buckets.
    #[inline]
    pub fn bucket_of(self, time: Time) -> i64 {
        match self {
            Self::Temporal { bucket } => time.div_euclid(bucket),
            Self::Rows | Self::Pairs => 0,
        }
    }

    /// The name of the object with this key and bucket: none in the rows model, the key in the pairs
    /// model, and in the temporal model one such as `JFK@2013-07-01T06:00:00Z`.
    pub fn object_name(self, key: &str, bucket: i64) -> String {
        match self {
            Self::Rows => String::new(),
            Self::Pairs => key.into(),
            Self::Temporal { bucket: length } => {
                format!("{key}@{}", rfc_3339(bucket.saturating_mul(length)))
            }
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rows => f.write_str("the rows model"),
            Self::Pairs => f.write_str("the pairs model"),
            Self::Temporal { bucket } => {
                write!(f, "the temporal model with buckets of {}", Length::Time(bucket))
            }
        }
    }
}

/// A stretch of a stream, above zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// So many events.
    Events(u64),
    /// So much time. The events must have times.
    Time(Time),
}

impl Length {
    /// The length in its own unit.
    pub fn amount(self) -> i64 {
        match self {
            Self::Events(count) => i64::try_from(count).unwrap_or(i64::MAX),
            Self::Time(time) => time,
        }
    }

    /// Where an event lies, in this length's unit.
    pub fn stamp(self, event: &Event) -> i64 {
        match (self, event.time) {
            (Self::Time(_), Some(time)) => time,
            _ => event.position as i64,
        }
    }
}

//! Which events a request is about.

use crate::io::scale::Clock;
use crate::stream::Ranges;
use serde::Deserialize;

use super::refusal::{Refusal, Result, within};
use crate::cli::ranges::{self, RangeOptions};

const MOST_RANGES: usize = 64;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Scope {
    #[serde(flatten)]
    pub side: Side,
    pub before: Option<Side>,
}

impl Scope {
    pub const FIELDS: [&str; 3] = ["events", "during", "before"];
}

/// Ranges as they are typed.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Side {
    pub events: Vec<String>,
    pub during: Vec<String>,
}

impl From<&RangeOptions> for Side {
    fn from(RangeOptions { events, during }: &RangeOptions) -> Self {
        let events = events.iter().map(ToString::to_string).collect();
        Self { events, during: during.iter().map(ToString::to_string).collect() }
    }
}

impl Side {
    pub fn is_blank(&self) -> bool {
        self.events.is_empty() && self.during.is_empty()
    }

    pub fn ranges(&self, clock: &Clock) -> Result<Ranges> {
        fn all<T>(texts: &[String], parse: fn(&str) -> Result<T, String>) -> Result<Vec<T>> {
            within("ranges", texts.len(), 0, MOST_RANGES)?;
            let wrong = |text, cause| Refusal::bad(format!("the range `{text:.80}`: {cause}"));
            texts.iter().map(|text| parse(text).map_err(|cause| wrong(text, cause))).collect()
        }
        let events = all(&self.events, ranges::positions)?;
        Ok(RangeOptions { events, during: all(&self.during, ranges::times)? }.resolve(clock)?)
    }
}

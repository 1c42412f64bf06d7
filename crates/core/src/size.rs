//! How much of a lattice is wanted.

use std::fmt;
use std::str::FromStr;

/// The least support of the concepts to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MinSupport {
    /// A number of objects.
    Objects(u64),
    /// A share of the objects, from 0 to 100, taken to nine decimal places.
    Percent(f64),
}

impl MinSupport {
    /// The least whole number of objects that passes, out of `objects`.
    pub fn of(self, objects: usize) -> u32 {
        u32::try_from(self.in_parts(objects).div_ceil(PARTS)).unwrap_or(u32::MAX)
    }

    /// The threshold out of `objects`, not rounded up.
    pub fn share_of(self, objects: usize) -> f64 {
        let parts = self.in_parts(objects);
        (parts / PARTS) as f64 + (parts % PARTS) as f64 / PARTS as f64
    }

    /// In whole numbers, since 7% of 100 is a little over 7 in floating point.
    fn in_parts(self, objects: usize) -> u128 {
        match self {
            Self::Objects(count) => u128::from(count) * PARTS,
            Self::Percent(percent) => u128::from((percent * 1e9).round() as u64) * objects as u128,
        }
    }
}

/// A billionth of a percent is one part of an object in this many.
const PARTS: u128 = 100_000_000_000;

impl Default for MinSupport {
    fn default() -> Self {
        Self::Objects(0)
    }
}

impl From<u64> for MinSupport {
    fn from(objects: u64) -> Self {
        Self::Objects(objects)
    }
}

impl FromStr for MinSupport {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = match text.strip_suffix('%') {
            Some(number) => {
                let percent = number.trim_end().parse().ok();
                percent.filter(|percent| (0.0..=100.0).contains(percent)).map(Self::Percent)
            }
            None => text.parse().ok().map(Self::Objects),
        };
        let expected = "a whole number of objects such as 10, or a share up to 100% such as 2.5%";
        parsed.ok_or_else(|| format!("expected {expected}"))
    }
}

impl fmt::Display for MinSupport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Objects(count) => write!(out, "{count}"),
            Self::Percent(percent) => write!(out, "{percent}%"),
        }
    }
}

/// Which concepts an iceberg holds. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    /// Only the concepts with at least this support.
    pub min_support: MinSupport,
    /// Only the largest iceberg of at most this many concepts.
    pub top: Option<u64>,
}

impl Size {
    /// Whether this keeps every concept of any context.
    pub fn is_whole(self) -> bool {
        self.top.is_none() && self.min_support.of(1) == 0
    }
}

//! Degrees: how far an object has an attribute.
//!
//! Whether a cell is a cross is settled when it is scaled, so degrees never change a lattice. They
//! travel beside a row as its *partial* attributes: those that it has to a degree under 1. A row
//! without any takes no time or space for them.

use std::fmt;
use std::str::FromStr;

use crate::AttributeId;

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Degree(
    /// The bits of a float that is not negative, which are ordered as its value is.
    u64,
);

impl Degree {
    /// The degree of a plain cross.
    pub const ONE: Self = Self(1_f64.to_bits());
    /// 0.5.
    pub const HALF: Self = Self(0.5_f64.to_bits());

    /// The degree of this value, if it is in [0, 1].
    pub fn new(value: f64) -> Option<Self> {
        (0.0..=1.0).contains(&value).then(|| Self(value.abs().to_bits()))
    }

    /// Its value.
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl fmt::Display for Degree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl FromStr for Degree {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim().parse().ok().and_then(Self::new).ok_or("expected a number from 0 to 1")
    }
}

/// An attribute of a row, with its degree there.
pub type Graded = (AttributeId, Degree);

/// Attributes with degrees. They unite by maximum.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FuzzySet(Vec<Graded>);

impl FuzzySet {
    /// Makes it empty.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Raises an attribute to this degree, unless it has a greater one.
    pub fn raise(&mut self, attribute: AttributeId, degree: Degree) {
        match self.0.binary_search_by_key(&attribute, |&(held, _)| held) {
            Ok(place) => self.0[place].1 = degree.max(self.0[place].1),
            Err(place) => self.0.insert(place, (attribute, degree)),
        }
    }

    /// Takes in a row, with its partial attributes, which rise.
    pub fn unite(&mut self, row: &[AttributeId], partial: &[Graded]) {
        self.extend(graded(row, partial));
    }

    /// The attributes of a degree under 1, rising.
    pub fn partial(&self) -> impl Iterator<Item = Graded> {
        self.0.iter().copied().filter(|&(_, degree)| degree < Degree::ONE)
    }
}

impl Extend<Graded> for FuzzySet {
    fn extend<I: IntoIterator<Item = Graded>>(&mut self, members: I) {
        members.into_iter().for_each(|(attribute, degree)| self.raise(attribute, degree));
    }
}

/// Each attribute of a row with its degree, given the partial ones, which rise.
pub fn graded(row: &[AttributeId], partial: &[Graded]) -> impl Iterator<Item = Graded> {
    row.iter().map(|&attribute| {
        let place = partial.binary_search_by_key(&attribute, |&(held, _)| held);
        (attribute, place.map_or(Degree::ONE, |place| partial[place].1))
    })
}

/// Sorts some partial attributes, and keeps the greatest degree of one that repeats.
pub fn sort_partial(partial: &mut Vec<Graded>) {
    partial.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
    partial.dedup_by_key(|&mut (attribute, _)| attribute);
}

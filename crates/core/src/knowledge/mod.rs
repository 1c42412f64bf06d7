//! What is read from a lattice: rules, measures, and the concepts that introduce something.

mod aoc;
mod exact;
mod generators;
mod highlights;
mod measures;
mod ranking;
mod rules;
mod selection;

pub use aoc::{AocNode, AocPoset};
pub use highlights::Glimpse;
pub use measures::{Bounds, Measure, Measures};
pub use ranking::{RankedRules, RuleOrder};
pub use rules::{Association, Rule, Rules};
pub use selection::{Criteria, Listing};

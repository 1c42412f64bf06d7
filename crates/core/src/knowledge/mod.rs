//! What is read from a lattice: rules, measures, and the concepts that introduce something.

mod aoc;
mod measures;
mod rules;

pub use aoc::{AocNode, AocPoset};
pub use measures::{Measures, Stability};
pub use rules::{Rule, Rules};

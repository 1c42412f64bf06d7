//! The parts of `concepta stream`.

pub mod changes;
pub mod monitor;
pub mod origin;
pub mod report;
pub mod setup;
pub mod warnings;

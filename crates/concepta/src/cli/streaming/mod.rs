//! The parts of `concepta stream`.

pub mod changes;
pub mod monitor;
pub mod origin;
pub mod report;

//! Endless streams of events: a live lattice in bounded memory, and a history that loses nothing.

mod compare;
mod duration;
mod event;
mod history;
pub mod ingest;
mod live;
pub mod source;
mod temporal;

pub use compare::{Comparison, Shift, Trend};
pub use duration::{LengthError, parse_duration};
pub use event::{Event, Length, Model, Time, rfc_3339};
pub use history::*;
pub use live::{Bounds, Change, Live, LiveLattice};
pub use temporal::*;

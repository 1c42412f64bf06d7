//! Endless streams of events: a live lattice in bounded memory.

mod event;
mod live;

pub use event::{Event, Length, Model, Time};
pub use live::{Bounds, Change, Live, LiveLattice};

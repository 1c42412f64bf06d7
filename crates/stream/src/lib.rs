//! Endless streams of events: a live lattice in bounded memory, and a history that loses nothing.

mod event;
mod history;
mod live;

pub use event::{Event, Length, Model, Time};
pub use history::*;
pub use live::{Bounds, Change, Live, LiveLattice};

//! Edits in place. Each costs in proportion to the part of the lattice that it touches.

mod add_atom;
mod changes;
mod floor;
mod insert;
mod lenses;
mod marks;

pub use changes::Changes;
use floor::Floor;
use marks::Marks;

/// What edits need and a lattice that is only read does not. The first edit fills it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Editor {
    marks: Marks,
    floor: Option<Floor>,
    /// Zero for each attribute, between edits.
    places: Vec<u32>,
}

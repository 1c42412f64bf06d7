//! Edits in place.
//!
//! An edit first changes the concepts that are held, which on a whole lattice is all there is to
//! do, and costs in proportion to the part that it touches. A compressed lattice then settles: see
//! [`compress`].

mod add_atom;
mod attributes;
mod changes;
mod compress;
mod dissolve;
mod extent_lens;
mod floor;
mod graft;
mod insert;
mod lenses;
mod marks;
mod objects;
mod remove;
mod representatives;

use std::sync::OnceLock;

use crate::Lattice;
use crate::lattice::covers::Way;
pub use changes::Changes;
pub(crate) use compress::Compression;
use floor::Floor;
pub(crate) use graft::Identity;
use marks::Marks;

/// What edits and look-ups need and a lattice that is only listed does not. The first fills it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Editor {
    marks: Marks,
    floor: OnceLock<Floor>,
    /// Zero for each attribute, between edits.
    places: Vec<u32>,
    /// Zero for each slot of the floor, between edits.
    visits: Vec<u32>,
}

impl Lattice {
    pub(crate) fn floor(&self) -> &Floor {
        self.editor.floor.get_or_init(|| match self.bottom {
            Some(bottom) => {
                Floor::new(&self.nodes, self.covers.of(bottom, Way::Up).iter().copied())
            }
            None => {
                let lowest = |&id: &_| self.covers.of(id, Way::Down).is_empty();
                Floor::new(&self.nodes, self.nodes.ids().filter(lowest))
            }
        })
    }

    /// Whether an edit would find its indexes ready.
    pub(crate) fn is_indexed(&self) -> bool {
        self.editor.floor.get().is_some()
    }
}

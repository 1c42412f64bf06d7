//! Line diagrams of concept lattices.

mod geometry;
pub mod layout;

pub use geometry::{Point, Rect, Size};

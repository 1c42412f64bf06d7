//! Line diagrams of concept lattices. A [`Figure`] says what is shown, its [`Scene`] says where, and
//! each [`Format`] writes a scene.
//!
//! ```
//! use concepta_core::{Context, Criteria, Lattice};
//! use concepta_draw::{Figure, Style};
//!
//! let lattice = Lattice::build(Context::from_rows([("carp", ["swims"]), ("owl", ["flies"])]))?;
//! let scene = Figure::new(&lattice.select(&Criteria::default()), &Style::default()).scene();
//! assert!(scene.svg().contains(">swims<"));
//! # Ok::<(), concepta_core::Error>(())
//! ```

mod arrows;
mod figure;
mod font;
mod geometry;
mod labels;
pub mod layout;
mod part;
mod render;
mod roster;
mod scene;
mod style;
mod temporal;
mod text;
pub mod viewer;

pub use figure::Figure;
pub use geometry::{Point, Rect, Size};
pub use layout::Layout;
pub use part::BestPart;
pub use render::{DrawError, Format};
pub use roster::Roster;
pub use scene::{Arrow, Edge, Label, Node, Scene};
pub use style::{Labels, Style};

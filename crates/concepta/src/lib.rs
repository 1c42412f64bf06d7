//! Formal Concept Analysis: the natural groups in a table, ordered as an exact concept lattice.
//!
//! ```
//! use concepta::{Context, Lattice};
//!
//! let context = Context::from_rows([("duck", vec!["swims", "flies"]), ("carp", vec!["swims"])]);
//! let lattice = Lattice::build(context).unwrap();
//! assert!(lattice.top().unwrap().attribute_names().eq(["swims"]));
//! ```
//!
//! A [`Context`] holds the objects and their attributes, and [`io::read`] gets one from a file.
//! A [`Miner`] builds its [`Lattice`], whole or above a minimum support, or counts or streams the
//! concepts without holding them. An [`io::Writer`] writes the results, and [`store`] saves a
//! lattice to be edited or merged later. [`stream`] keeps the lattice of endless events, and their
//! history.
//!
//! The default feature `cli` is the `concepta` command. A library user can turn it off.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use concepta_core::*;
#[doc(inline)]
pub use concepta_draw as draw;
#[doc(inline)]
pub use concepta_io as io;
#[doc(inline)]
pub use concepta_store as store;
#[doc(inline)]
pub use concepta_stream as stream;

// These paths hold in the published package too.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../docs/tables.md")]
struct Tables;

#[cfg(doctest)]
#[doc = include_str!("../docs/time.md")]
struct Transitions;

#[cfg(doctest)]
#[doc = include_str!("../docs/fuzzy.md")]
struct Fuzzy;

#[cfg(doctest)]
#[doc = include_str!("../docs/streams.md")]
struct Streams;

#[cfg(doctest)]
#[doc = include_str!("../docs/diagrams.md")]
struct Diagrams;

//! Readers of contexts, and writers of contexts, concepts and lattices.
//!
//! ```
//! use concepta_io::Reader;
//!
//! let context = Reader::new().read("baskets.dat", "1 2\n2 3\n".as_bytes())?;
//! assert_eq!((context.object_count(), context.attribute_count()), (2, 3));
//! # Ok::<(), concepta_io::ReadError>(())
//! ```

mod escape;
mod read;
pub mod scale;
pub mod table;
mod write;

pub use escape::{json_string, printable, printable_path, xml_text};
pub use read::{
    Cause, FimiParser, Format, Input, Loaded, ReadError, Reader, is_compressed, limits, read,
};
pub use write::{
    ConceptFormat, ContextFormat, Field, LatticeFormat, RuleFormat, WriteError, Writer, latex_text,
    measure_text, percent_text, ratio_text,
};

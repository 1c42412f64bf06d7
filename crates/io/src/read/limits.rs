//! The largest input that a [`Reader`](crate::Reader) accepts.

/// Bytes in a line, once decoded to UTF-8. XML and JSON documents often have no line breaks, so
/// there it is the bytes in one tag, text or string.
pub const LINE_BYTES: usize = 64 << 20;

/// Levels of XML elements, or of JSON arrays and objects, inside one another.
pub const NESTING: usize = 100;

/// Bytes that a gzip or zstd input may grow to.
pub const DECOMPRESSED_BYTES: u64 = 256 << 30;

/// How many times its compressed size an input may grow to, once past [`ANY_EXPANSION_BYTES`].
pub const EXPANSION: u64 = 1000;

/// Bytes that a compressed input may grow to, however small it is.
pub const ANY_EXPANSION_BYTES: u64 = 128 << 20;

/// Bytes in an input that is held whole, since its format keeps its index at the end.
pub const HELD_BYTES: u64 = 4 << 30;

/// Digits in a FIMI number. No number of this many overflows 64 bits.
pub const FIMI_DIGITS: usize = 19;

/// Columns in a table.
pub const COLUMNS: usize = 1_000_000;

/// Bytes in the name of a column of JSON Lines, with the keys of the objects around it.
pub const KEY_BYTES: usize = 4096;

/// Objects in a context. Ids have 32 bits.
pub const OBJECTS: usize = 4_000_000_000;

/// Attributes in a context.
pub const ATTRIBUTES: usize = 50_000_000;

//! The largest input that a [`Reader`](crate::Reader) accepts.

/// Bytes in a line, once decoded to UTF-8.
pub const LINE_BYTES: usize = 64 << 20;

/// Objects in a context. Ids have 32 bits.
pub const OBJECTS: usize = 4_000_000_000;

/// Attributes in a context.
pub const ATTRIBUTES: usize = 50_000_000;

//! The formats that can be written.

/// A file format for a lattice with its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LatticeFormat {
    /// One JSON object with `objects`, `attributes`, `concepts` and `edges`.
    Json,
}

impl LatticeFormat {
    /// Each format with its file extension.
    pub const EXTENSIONS: &[(&str, Self)] = &[("json", Self::Json)];
}

/// A format for a stream of concepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConceptFormat {
    /// A line for each concept: its support, a tab, and its attributes with `, ` between them.
    Text,
    /// A line for each concept: `{"intent": [name], "support": n}`.
    JsonLines,
    /// [`LatticeFormat::Json`] without the edges.
    Json,
}

impl ConceptFormat {
    /// Each format with its file extension.
    pub const EXTENSIONS: &[(&str, Self)] =
        &[("txt", Self::Text), ("jsonl", Self::JsonLines), ("json", Self::Json)];
}

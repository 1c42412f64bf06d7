//! The formats that can be written.

/// A file format for a lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LatticeFormat {
    /// One JSON object with `objects`, `attributes`, `concepts` and `edges`.
    Json,
    /// A directed graph, with an edge from each concept to each of its upper covers.
    GraphMl,
    /// The concepts alone, in the lattice's order.
    Concepts(ConceptFormat),
}

impl LatticeFormat {
    /// Each format with its file extension.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("json", Self::Json),
        ("graphml", Self::GraphMl),
        ("csv", Self::Concepts(ConceptFormat::Csv)),
        ("jsonl", Self::Concepts(ConceptFormat::JsonLines)),
        ("parquet", Self::Concepts(ConceptFormat::Parquet)),
        ("txt", Self::Concepts(ConceptFormat::Text)),
    ];
}

/// A format for a stream of concepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConceptFormat {
    /// A line for each concept: its support, a tab, and its attributes with `, ` between them.
    Text,
    /// The columns `support` and `intent`, with `; ` between the attributes.
    Csv,
    /// A line for each concept: `{"intent": [name], "support": n}`.
    JsonLines,
    /// The columns `support` and `intent`, a list of strings.
    Parquet,
    /// [`LatticeFormat::Json`] without the edges.
    Json,
    /// A LaTeX document of one table.
    Latex,
}

impl ConceptFormat {
    /// Each format with its file extension.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("csv", Self::Csv),
        ("jsonl", Self::JsonLines),
        ("parquet", Self::Parquet),
        ("txt", Self::Text),
        ("json", Self::Json),
        ("tex", Self::Latex),
    ];
}

/// A format for implications or association rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleFormat {
    /// Aligned lines under a title. They say so where no object has a premise, in place of a
    /// conclusion of all other attributes.
    Text,
    /// The columns `premise`, `conclusion` and `support`, with `; ` between the attributes. Rules
    /// also have `confidence`, `lift` and `leverage`.
    Csv,
    /// A line for each, with the same keys: `{"premise": [name], "conclusion": [name], "support": n}`.
    JsonLines,
    /// Those objects in an array, under the key `implications` or `rules`.
    Json,
    /// A LaTeX document of one table, with what the text has.
    Latex,
    /// The columns of the CSV, with each side as a list of names.
    Parquet,
}

impl RuleFormat {
    /// Each format with its file extension.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("jsonl", Self::JsonLines),
        ("parquet", Self::Parquet),
        ("tex", Self::Latex),
        ("txt", Self::Text),
    ];
}

/// A file format for a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContextFormat {
    /// Burmeister's format.
    Cxt,
    /// A cross table of `1` and `0`, with the objects' names in the first column.
    Csv,
    /// One object a line, as the numbers of its attributes. It holds no names and no empty columns.
    Fimi,
    /// `{"objects": [name], "properties": [name], "context": [[index]]}`, as in Python's `concepts`.
    Json,
    /// A LaTeX document of the cross table. It is not read back.
    Latex,
}

impl ContextFormat {
    /// Each format with its file extensions.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("cxt", Self::Cxt),
        ("csv", Self::Csv),
        ("dat", Self::Fimi),
        ("fimi", Self::Fimi),
        ("json", Self::Json),
        ("tex", Self::Latex),
    ];
}

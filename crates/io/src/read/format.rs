//! The formats that can be read, with their names and extensions.

use std::path::Path;
use std::str::FromStr;

macro_rules! formats {
    ($($(#[$doc:meta])* $format:ident = $name:literal, $extensions:expr;)*) => {
        /// A file format for contexts, or for tables that are scaled into contexts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $format,)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$format),*];

            /// The name that [`FromStr`] accepts.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$format => $name,)*
                }
            }

            fn extensions(self) -> &'static [&'static str] {
                match self {
                    $(Self::$format => &$extensions,)*
                }
            }
        }
    };
}

formats! {
    /// A table with commas, semicolons or another delimiter between its cells.
    Csv = "csv", ["csv"];
    /// A table with tabs between its cells.
    Tsv = "tsv", ["tsv", "tab"];
    /// Delimited text with an object and one of its attributes on each line.
    Pairs = "pairs", [];
    /// Delimited text with the attributes of one object on each line.
    Baskets = "baskets", ["basket", "baskets"];
    /// A spreadsheet.
    Xlsx = "xlsx", ["xlsx", "xlsm"];
    /// A table in Apache Parquet.
    Parquet = "parquet", ["parquet"];
    /// A table with a JSON object on each line.
    JsonLines = "jsonl", ["jsonl", "ndjson"];
    /// Burmeister's format: counts, names, and rows of `X` and `.`.
    Cxt = "cxt", ["cxt", "ctx"];
    /// The XML of ConExp and ConExp-NG.
    Cex = "cex", ["cex"];
    /// Galicia's format: counts, names, and rows of `1` and `0`.
    Slf = "slf", ["slf"];
    /// One object a line, as `object:attribute;attribute`.
    Oal = "oal", ["oal"];
    /// A cross table drawn with `|`, as in Markdown.
    Pipes = "pipes", ["md", "org"];
    /// A lattice or a context as concepta writes it, or a context of conexp-clj, FCApy or concepts.
    Json = "json", ["json"];
    /// One object a line, as the numbers of its attributes.
    Fimi = "fimi", ["dat", "fimi"];
}

impl Format {
    pub(super) fn list() -> String {
        Self::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ")
    }

    /// The format that a name's extension stands for, or the one before `.gz` or `.zst`.
    pub(super) fn from_extension(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let bare = [".gz", ".zst", ".zstd"].iter().find_map(|suffix| name.strip_suffix(suffix));
        let extension = Path::new(bare.unwrap_or(&name)).extension()?.to_str()?;
        Self::ALL.iter().copied().find(|format| format.extensions().contains(&extension))
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| format!("expected one of {}", Self::list()))
    }
}

//! Why an input could not be read, and where.

use std::{fmt, io};

use super::{Format, limits};
use crate::escape::{excerpt, printable};
use crate::scale::{CellError, ScaleError};

/// An input that could not be read. It prints as `name:line: cause`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError {
    /// The input's name.
    pub name: String,
    /// The line at fault, from 1, if there is one.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Cause,
}

impl ReadError {
    /// An error about an input as a whole.
    pub fn new(name: &str, cause: Cause) -> Self {
        Fault::from(cause).named(name)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, cause) = (printable(&self.name), &self.cause);
        match self.line {
            Some(line) => write!(f, "{name}:{line}: {cause}"),
            None => write!(f, "{name}: {cause}"),
        }
    }
}

/// What is wrong with an input. Text quoted from the input is shortened and safe to print.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system could not read it.
    #[error(transparent)]
    Io(io::Error),
    /// Neither its first line nor its extension belongs to a known format.
    #[error("cannot tell the format from the first line, {first_line} (known: {})", Format::list())]
    UnknownFormat {
        /// How the input starts.
        first_line: String,
    },
    /// It breaks the rules of its format.
    #[error("expected {expected}, found {found}")]
    Malformed {
        /// What the format calls for.
        expected: String,
        /// What is there instead.
        found: String,
    },
    /// It is not well-formed in the language that its format is built on.
    #[error("unreadable {language}: {problem}")]
    Invalid {
        /// XML, JSON, xlsx or Parquet.
        language: &'static str,
        /// What its parser says.
        problem: String,
    },
    /// A name is not text in the encoding of the input's start.
    #[error("{name} is not valid UTF-8; save the file as UTF-8")]
    Encoding {
        /// The name, with replacement characters.
        name: String,
    },
    /// Two columns have one name, though attributes are identified by name.
    #[error("attribute {name} was already named on line {first_line}; rename one of the two")]
    DuplicateAttribute {
        /// The name.
        name: String,
        /// Where it first occurs.
        first_line: u64,
    },
    /// A cell of a table does not suit its column's scale.
    #[error(transparent)]
    Cell(#[from] CellError),
    /// A table cannot be given the scales that were asked for.
    #[error(transparent)]
    Scale(Box<ScaleError>),
    /// It is compressed, but with neither gzip nor zstd.
    #[error("compressed with {method}; decompress it first, or use gzip or zstd")]
    Compression {
        /// The method.
        method: &'static str,
    },
    /// It decompresses to more than the [`limits`] allow.
    #[error(
        "grows past the limit of {} times its compressed size, or {} GiB; if that is right, \
         decompress it first",
        limits::EXPANSION,
        limits::DECOMPRESSED_BYTES >> 30
    )]
    Expansion,
    /// It is past one of the [`limits`].
    #[error("more than the limit of {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The most that is accepted.
        limit: usize,
    },
}

impl Cause {
    pub(crate) const LONG_LINE: Self =
        Self::TooLarge { what: "bytes in a line", limit: limits::LINE_BYTES };
    pub(crate) const LONG_TOKEN: Self =
        Self::TooLarge { what: "bytes in a name, tag or text", limit: limits::LINE_BYTES };
    pub(crate) const DEEP_NESTING: Self =
        Self::TooLarge { what: "levels of nesting", limit: limits::NESTING };
    pub(crate) const MANY_COLUMNS: Self =
        Self::TooLarge { what: "columns", limit: limits::COLUMNS };
    pub(crate) const MANY_OBJECTS: Self =
        Self::TooLarge { what: "objects", limit: limits::OBJECTS };
    pub(crate) const MANY_ATTRIBUTES: Self =
        Self::TooLarge { what: "attributes", limit: limits::ATTRIBUTES };

    pub(crate) fn expected(expected: impl fmt::Display, found: &[u8]) -> Self {
        Self::Malformed { expected: expected.to_string(), found: excerpt(found) }
    }

    /// A library's message, which can quote any amount of the input.
    pub(crate) fn invalid(language: &'static str, problem: impl fmt::Display) -> Self {
        Self::Invalid {
            language,
            problem: printable(&format!("{:.160}", problem.to_string())).into(),
        }
    }

    pub(crate) fn at(self, line: u64) -> Fault {
        Fault { line: Some(line), cause: self }
    }
}

/// An error as a parser sees it, without the input's name.
#[derive(Debug)]
pub(crate) struct Fault {
    line: Option<u64>,
    cause: Cause,
}

impl Fault {
    pub fn named(self, name: &str) -> ReadError {
        ReadError { name: name.into(), line: self.line, cause: self.cause }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Cause::from(error).into()
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        // A limit that is enforced inside a `Read` can only come out as an `io::Error`.
        error.downcast().unwrap_or_else(Self::Io)
    }
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause }
    }
}

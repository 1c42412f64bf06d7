//! What a reader passed over, or found doubtful.

use std::fmt;

use crate::escape::printable;

/// Something about an input that is not an error, but that its owner should hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// The rows above the header are a title or the like.
    Title {
        /// The line of the header.
        header: u64,
    },
    /// Rows without any value are not objects.
    EmptyRows {
        /// How many there are.
        count: u64,
        /// The line of the first.
        first: u64,
    },
    /// The first row is read as a header, but has numbers in it.
    HeaderLikeData,
    /// The first row is read as a pair, but neither of its names occurs again.
    PairLikeHeader,
    /// The first row of a list of pairs is read as a header.
    PairsHeader,
    /// The last row is read as an object, but is called a total.
    Total {
        /// Its line.
        line: u64,
    },
    /// The last row is read as an object, but looks like a legend or a source.
    Caption {
        /// Its line.
        line: u64,
    },
    /// The last rows, under an empty one, are a legend or a source, and not objects.
    Footer {
        /// The line of the first.
        line: u64,
        /// The start of that line, quoted and safe to print.
        text: String,
    },
    /// A workbook has several sheets.
    Sheet {
        /// The one that is read.
        read: String,
        /// The others.
        others: Vec<String>,
    },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Title { header } => {
                write!(f, "line {header} is read as the header, and what is above it as a title")
            }
            Self::EmptyRows { count: 1, first } => {
                write!(f, "line {first} is empty, and no object")
            }
            Self::EmptyRows { count, first } => {
                write!(f, "{count} empty rows, from line {first} on, are no objects")
            }
            Self::HeaderLikeData => {
                f.write_str("the first row is read as a header, but has numbers")
            }
            Self::PairLikeHeader => f.write_str("the first row is read as a pair, not as a header"),
            Self::PairsHeader => f.write_str("the first row is read as a header, not as a pair"),
            Self::Total { line } => {
                write!(f, "line {line} is read as an object; remove it if it is a row of totals")
            }
            Self::Caption { line } => {
                write!(f, "line {line} is read as an object; remove it if it is a legend or source")
            }
            Self::Footer { line, text } => {
                write!(
                    f,
                    "the rows from line {line} on, {text}, are read as a legend, not as objects"
                )
            }
            Self::Sheet { read, others } => {
                let (read, others) = (printable(read), others.join("`, `"));
                write!(f, "sheet `{read}` is read, and not `{}`", printable(&others))
            }
        }
    }
}

/// Counts the empty rows.
#[derive(Default)]
pub(super) struct EmptyRows(Option<(u64, u64)>);

impl EmptyRows {
    pub fn add(&mut self, line: u64) {
        self.0.get_or_insert((0, line)).0 += 1;
    }

    pub fn note(&self) -> Option<Note> {
        self.0.map(|(count, first)| Note::EmptyRows { count, first })
    }
}

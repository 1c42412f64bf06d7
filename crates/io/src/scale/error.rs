//! What can go wrong in choosing scales, and in applying them to a cell.

use concepta_core::Degree;

use super::{Scale, TimeError};
use crate::escape::{excerpt, printable};

/// A cell that its column's scale cannot take.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("column `{}` holds {cell}, which {fault}", printable(column))]
pub struct CellError {
    /// The column's name.
    pub column: String,
    /// The start of the cell, quoted and safe to print.
    pub cell: String,
    /// What is wrong with it.
    pub fault: CellFault,
}

/// What is wrong with a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CellFault {
    /// A word in a column of numbers.
    #[error("is not a number")]
    Number,
    /// Nothing in the table tells whether `1.234` is about one or about a thousand.
    #[error("can have a decimal mark or a thousands separator")]
    DecimalMark,
    /// Something else than a cross or its absence in a cross table.
    #[error("is not a cross mark (x, 1, true, yes; empty, ., 0, false, no)")]
    Mark,
    /// A number under 0 or over 1 in a column of degrees.
    #[error("is not a degree from 0 to 1")]
    Degree,
    /// A value that an ordinal scale does not list.
    #[error("is not one of the scale's levels")]
    Level,
    /// A row of the pairs model without its key.
    #[error("cannot name an object")]
    Key,
    /// A date or time that cannot be read.
    #[error(transparent)]
    Time(TimeError),
    /// Bytes that are not text in the encoding of the input's start.
    #[error("is not valid UTF-8; save the file as UTF-8")]
    Encoding,
}

impl CellFault {
    pub(crate) fn of(self, column: &str, cell: &[u8]) -> CellError {
        let cell = if cell.is_empty() { "nothing".into() } else { excerpt(cell) };
        CellError { column: column.into(), cell, fault: self }
    }
}

/// Scales that cannot be read, learned or united.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ScaleError {
    /// A scale, or a file of them, is written wrongly.
    #[error("{0}")]
    Syntax(String),
    /// The scale that was asked for does not suit the column's values.
    #[error("column `{}` cannot be scaled as {scale}: {reason}", printable(column))]
    Unsuited {
        /// The column's name.
        column: String,
        /// What was asked for.
        scale: Scale,
        /// Why not.
        reason: String,
    },
    /// One column has two scales.
    #[error(
        "column `{}` is scaled as `{}` in one and as `{}` in the other",
        printable(column), printable(&first.to_string()), printable(&second.to_string())
    )]
    Conflict {
        /// The column's name.
        column: String,
        /// Its scale in the set that was there.
        first: Scale,
        /// Its scale in the set that was to join it.
        second: Scale,
    },
    /// Degrees were cut at two confidences.
    #[error("the confidence is {0} in one and {1} in the other")]
    Confidences(Degree, Degree),
    /// The parts of dates were taken in two time zones.
    #[error("times are in {0} in one and in {1} in the other")]
    Zones(String, String),
}

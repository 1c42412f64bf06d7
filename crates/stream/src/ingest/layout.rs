//! How a source's text is laid out, and how far it has been read. Both are kept in the store.

use std::collections::BTreeMap;

use concepta_io::scale::{DateOrder, Decimal, Notation};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Syntax {
    Delimited(u8),
    Json,
    Fimi,
}

impl std::fmt::Display for Syntax {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Delimited(byte) => write!(f, "cells between `{}`", char::from(byte)),
            Self::Json => f.write_str("JSON Lines"),
            Self::Fimi => f.write_str("FIMI"),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Layout {
    pub syntax: Syntax,
    /// The names of the cells of delimited text, and the row that they were read from, if any.
    pub columns: Vec<String>,
    pub header_row: Vec<String>,
    /// The columns that have a decimal comma, and whether dates have the day first.
    commas: Vec<String>,
    days_first: BTreeMap<String, bool>,
}

impl Layout {
    pub fn new(syntax: Syntax) -> Self {
        let (columns, header_row, commas, days_first) = Default::default();
        Self { syntax, columns, header_row, commas, days_first }
    }

    pub fn set_notation(&mut self, column: &str, notation: Notation) {
        self.commas.extend((notation.decimal == Some(Decimal::Comma)).then(|| column.into()));
        self.days_first.extend(notation.dates.map(|it| (column.into(), it == DateOrder::DayFirst)));
    }

    /// Each column that the sample showed something about, with what it showed.
    pub fn notations(&self) -> impl Iterator<Item = (&str, Notation)> {
        self.commas.iter().chain(self.days_first.keys()).map(|column| {
            let decimal = self.commas.contains(column).then_some(Decimal::Comma);
            let order = |&is: &bool| if is { DateOrder::DayFirst } else { DateOrder::MonthFirst };
            (column.as_str(), Notation { decimal, dates: self.days_first.get(column).map(order) })
        })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Cursor {
    /// The line that comes next, from 1.
    pub line: u64,
    pub header: Header,
    /// What became of the start of that line, if it has been taken already.
    pub cut: Option<Cut>,
    /// How many of the next bytes the store has already.
    #[serde(default)]
    pub known: u64,
}

impl Cursor {
    pub fn start(header: Header, known: u64) -> Self {
        Self { line: 1, header, cut: None, known }
    }
}

/// Whether a header is yet to come.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Header {
    /// It is the first row from this line on.
    From(u64),
    /// The next row is one if it names the columns.
    Perhaps,
    No,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Cut {
    /// It was the last of a file, and passed for whole.
    Taken,
    /// It was too long.
    Rejected,
}

//! Tables: CSV, TSV, xlsx, Parquet and JSON Lines, read as records and kept for scaling.
//!
//! Scales depend on all of a column's values, and an input can be read only once. So a [`Table`]
//! interprets each distinct cell once, keeps the rows as small codes and numbers, in a temporary
//! file if there are many, and replays them when the scales are known.
//!
//! [`CsvParser`] and [`JsonParser`] make single [`Record`]s, for input that never ends.

mod arrow;
mod block;
mod census;
mod column;
mod context;
mod csv;
mod delimited;
mod footer;
mod gather;
mod header;
mod jsonl;
mod keyed;
mod lists;
mod note;
mod options;
mod parquet;
mod recipe;
mod record;
mod sample;
mod spool;
mod typed;
mod xlsx;

use crate::read::{Fault, Lines};
use crate::scale::profile::Profile;
use crate::scale::{CellError, Notation, Scales, is_id, roles};
use crate::{Format, Input};
pub use arrow::{arrow_columns, arrow_records};
pub use census::{Census, CensusError};
use column::Column;
pub use context::ScaledRow;
pub use csv::{CsvParser, Taken};
pub(crate) use delimited::DELIMITERS;
use delimited::Delimited;
pub use delimited::delimiter_of;
use header::Headed;
pub(crate) use header::name as name_in;
pub use jsonl::JsonParser;
pub(crate) use lists::{baskets, pairs};
pub use note::Note;
pub use options::Options;
pub use recipe::{Recipe, Summariser, Uniter};
pub(crate) use record::Cell;
pub use record::Record;
use spool::Spool;

/// Rows of cells from the top of a file down, before anything is known of a header.
trait Rows {
    /// Reads the next row, and tells whether there was one.
    fn read(&mut self, record: &mut Record) -> Result<bool, Fault>;
}

/// Records under named columns. Every format that is stored by row comes down to this.
trait Source: Rows {
    /// The names of the columns so far. Each record is as long as the header is after reading it.
    fn header(&self) -> &[String];

    /// What was passed over on the way.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }
}

/// A table that has been read, but not scaled.
///
/// It takes the memory of its columns' distinct cells, of which it holds at most 65,536 each, and 8
/// bytes a row for a column of names or free text. Its rows take up to 16 MiB, and past that go to
/// the temporary folder, at 1 or 2 bytes a cell, 8 for one of many numbers, or else its text.
pub struct Table {
    name: String,
    hash: u64,
    columns: Vec<Column>,
    rows: u64,
    lines: gather::LineNumbers,
    spool: Spool,
    notes: Vec<Note>,
}

impl Table {
    pub(crate) fn read(
        format: Format,
        input: &mut Input,
        options: &Options,
    ) -> Result<Self, Fault> {
        let name = input.name().to_owned();
        let mut table = match format {
            Format::Xlsx => {
                let (sheet, note) = xlsx::Sheet::open(&input.whole()?, options)?;
                let mut table = gather::table(name, Headed::new(sheet, options)?, options, None)?;
                table.notes.extend(note);
                table
            }
            Format::Parquet => parquet::read(&name, input.whole()?, options)?,
            Format::JsonLines => {
                gather::table(name, jsonl::File::new(Lines::new(input.text())), options, None)?
            }
            _ => {
                let rows = Delimited::open(input, format, options)?;
                let delimiter = Some(rows.delimiter());
                gather::table(name, Headed::new(rows, options)?, options, delimiter)?
            }
        };
        table.hash = input.hash();
        Ok(table)
    }

    /// The name of its input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A hash of its input, which identifies its rows.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The number of its records.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// The names of its columns. That of a column of names can be empty.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.profiles().map(|(name, _)| name)
    }

    /// What was passed over, or is doubtful, in reading it.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The name of each cell of a record, with how its numbers and dates are spelled.
    pub fn notations(&self) -> impl Iterator<Item = (&str, Notation)> {
        self.columns.iter().map(|column| (column.name.as_str(), column.notation))
    }

    /// The columns that the options do not leave out.
    pub fn selected(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter(|it| it.is_selected).map(|it| it.name.as_str())
    }

    /// Whether a column holds a number that is not whole.
    pub fn has_fractions(&self, column: &str) -> bool {
        let profiles = self.profiles().filter(|&(name, _)| name == column);
        profiles.flat_map(|(_, it)| &it.numbers).any(|(number, _)| number.fract() != 0.0)
    }

    /// Whether a column holds only numbers, and is not called `id` or the like.
    pub fn has_quantities(&self, column: &str) -> bool {
        let mut profiles = self.profiles().filter(|&(name, _)| name == column);
        !is_id(column) && profiles.any(|(_, it)| it.word_cells == 0 && it.rows > 0)
    }

    /// What is wrong with a column's first cell as a time, if none of its first cells is one.
    pub fn time_fault(&self, column: &str, scales: &Scales) -> Option<CellError> {
        let column = self.columns.iter().find(|it| it.name == column)?;
        let clock = scales.clock().order(column.notation.dates);
        let fault = |cell| roles::time(&column.name, cell, &clock).err();
        let faults: Option<Vec<_>> = column.values.iter().map(|it| fault(&it.bytes)).collect();
        faults?.into_iter().next()
    }

    pub(crate) fn profiles(&self) -> impl Iterator<Item = (&str, &Profile)> {
        let present = self.columns.iter().filter(|column| !column.is_padding());
        present.map(|column| (column.name.as_str(), &column.profile))
    }
}

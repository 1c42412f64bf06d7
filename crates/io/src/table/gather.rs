//! The one pass over a table's records.

use foldhash::HashSet;

use super::column::Column;
use super::{Note, Options, Record, Source, Spool, Table, footer};
use crate::escape::excerpt;
use crate::read::Fault;
use crate::scale::profile::Evidence;
use crate::scale::{CellFault, Decimal, Scale};
use crate::{Cause, limits};

/// The most rows in a block. Codes have room for a block of new values past their own limit.
pub(super) const BLOCK_ROWS: usize = 4096;

/// A block ends once it has this much text, so that it stays in the processor's cache.
const BLOCK_BYTES: usize = 256 << 10;

/// The line of each row, as the rows at which lines and rows fall out of step.
#[derive(Default)]
pub(super) struct LineNumbers(Vec<(u64, u64)>);

impl LineNumbers {
    #[inline]
    fn add(&mut self, row: u64, line: u64) {
        if self.0.last().is_none_or(|&(first, at)| at + (row - first) != line) {
            self.0.push((row, line));
        }
    }

    pub fn of(&self, row: u64) -> u64 {
        let (first, line) = self.0[self.0.partition_point(|&(first, _)| first <= row) - 1];
        line + (row - first)
    }
}

/// Reads all records. The delimiter of a text file hints at its decimal mark.
pub(super) fn table(
    name: String,
    mut source: impl Source,
    options: &Options,
    delimiter: Option<u8>,
) -> Result<Table, Fault> {
    let mut pass = Pass::new(name, options, delimiter);
    let (mut record, mut last) = (Record::new(), Record::new());
    pass.add_columns(source.header())?;
    while source.read(&mut record)? {
        if record.len() > pass.table.columns.len() {
            pass.end_block()?;
            pass.add_columns(source.header())?;
        }
        pass.add(&record)?;
        std::mem::swap(&mut record, &mut last);
    }
    pass.finish(source.notes(), &last)
}

/// A table of so many rows, of which only each column's distinct cells and their counts are known,
/// and whether they are typed numbers.
pub(super) fn counted<'a>(
    name: String,
    header: &[String],
    cells: impl Iterator<Item = (Vec<(&'a str, u64)>, bool)>,
    rows: u64,
    options: &Options,
) -> Result<Table, Fault> {
    let mut pass = Pass::new(name, options, None);
    pass.table.lines.add(0, 0);
    pass.table.rows = rows;
    pass.add_columns(header)?;
    for (column, (cells, is_typed)) in pass.table.columns.iter_mut().zip(cells) {
        column.is_typed = is_typed;
        cells.into_iter().for_each(|(cell, count)| column.add_counted(cell.as_bytes(), count));
    }
    pass.finish(Vec::new(), &Record::new())
}

pub(super) struct Pass<'a> {
    pub table: Table,
    options: &'a Options,
    delimiter: Option<u8>,
    names: HashSet<String>,
    /// The size of the block in hand.
    rows: usize,
    bytes: usize,
}

impl<'a> Pass<'a> {
    pub fn new(name: String, options: &'a Options, delimiter: Option<u8>) -> Self {
        let (columns, lines, spool, notes) =
            (Vec::new(), LineNumbers::default(), Spool::default(), Vec::new());
        let table = Table { name, hash: 0, columns, rows: 0, lines, spool, notes };
        Self { table, options, delimiter, names: HashSet::default(), rows: 0, bytes: 0 }
    }

    pub fn add_columns(&mut self, header: &[String]) -> Result<(), Cause> {
        if header.len() > limits::COLUMNS {
            return Err(Cause::MANY_COLUMNS);
        }
        for (index, name) in header.iter().enumerate().skip(self.table.columns.len()) {
            let name = self.options.spelling(name, header);
            let is_used =
                self.options.selects(name) && self.options.scale(name) != Some(&Scale::Skip);
            if !self.names.insert(name.into()) && is_used {
                let found = format!("{} twice; rename one of the two", excerpt(name.as_bytes()));
                return Err(Cause::Malformed { expected: "distinct column names".into(), found });
            }
            self.table.columns.push(Column::new(name, index, self.options));
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, record: &Record) -> Result<(), Fault> {
        let table = &mut self.table;
        record.typed().iter().for_each(|&index| table.columns[index].is_typed = true);
        for (column, cell) in table.columns.iter_mut().zip(record.cells()) {
            column.add(cell, table.rows);
        }
        record.typed().iter().for_each(|&index| table.columns[index].is_typed = false);
        if self.count_row(record.line, record.size()) { self.end_block() } else { Ok(()) }
    }

    /// Counts a row of so many bytes, and tells whether it fills the block.
    #[inline]
    pub fn count_row(&mut self, line: u64, size: usize) -> bool {
        let table = &mut self.table;
        table.lines.add(table.rows, line);
        table.rows += 1;
        self.rows += 1;
        self.bytes += size;
        // A wide table needs some rows in a block, or its columns' lengths would outweigh them.
        self.bytes >= BLOCK_BYTES.max(table.columns.len() * 256) || self.rows == BLOCK_ROWS
    }

    pub fn end_block(&mut self) -> Result<(), Fault> {
        let table = &mut self.table;
        if table.rows > limits::OBJECTS as u64 {
            return Err(Cause::MANY_OBJECTS.into());
        }
        table.spool.write(self.rows, table.columns.iter().map(|column| &column.cells))?;
        (self.rows, self.bytes) = (0, 0);
        table.columns.iter_mut().for_each(Column::end_block);
        for index in 0..table.columns.len() {
            if self.table.columns[index].is_due() {
                self.interpret(Some(index))?;
                let columns = &mut self.table.columns;
                let are_marks = self.options.expects_degrees()
                    || columns[1..].iter().all(Column::may_be_crosses);
                columns[index].outgrow_codes(are_marks);
            }
        }
        Ok(())
    }

    /// Fixes the notation of one column or of all: as given, or as the column shows, or the table.
    fn interpret(&mut self, only: Option<usize>) -> Result<(), Fault> {
        let Table { columns, lines, .. } = &mut self.table;
        let mut all = Evidence::default();
        for column in columns.iter_mut() {
            column.weigh();
            all.absorb(&column.evidence);
        }
        // Only delimited text is sure to have one writer for all its columns.
        let mut shared = all.notation();
        shared.decimal = shared.decimal.filter(|_| self.delimiter.is_some());
        let range = only.map_or(0..columns.len(), |index| index..index + 1);
        for column in columns[range].iter_mut().filter(|column| column.is_coded()) {
            let sources = [self.options.notation, column.evidence.notation(), shared];
            column.notation.dates = sources.iter().find_map(|notation| notation.dates);
            column.notation.decimal = sources.iter().find_map(|notation| notation.decimal);
            if column.notation.decimal.is_none()
                && let Some((cell, row)) = column.ambiguous_number()
                && is_in_doubt(cell, self.delimiter)
            {
                let error = CellFault::DecimalMark.of(&column.name, cell);
                return Err(Cause::from(error).at(lines.of(row)));
            }
            column.notation.decimal.get_or_insert(Decimal::Point);
        }
        Ok(())
    }

    pub fn finish(mut self, notes: Vec<Note>, last: &Record) -> Result<Table, Fault> {
        self.end_block()?;
        self.table.notes = notes;
        self.table.notes.extend(footer::doubt(last));
        self.interpret(None)?;
        let Table { name, columns, rows, lines, .. } = &mut self.table;
        columns.iter_mut().for_each(|column| column.finish(*rows, name, lines));
        Ok(self.table)
    }
}

/// Whether a decimal point is too bold a guess for `1.234` or `1,234`. It is what goes with commas
/// between cells, while semicolons there often make way for a decimal comma.
fn is_in_doubt(number: &[u8], delimiter: Option<u8>) -> bool {
    match delimiter {
        Some(b',') => false,
        Some(b';') => true,
        _ => number.contains(&b','),
    }
}

//! One sheet of an xlsx workbook, as rows of text.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::ops::Range;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::record::print;
use super::{Note, Options, Record, Rows};
use crate::read::Fault;
use crate::scale::number::Shown;
use crate::{Cause, limits, printable};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The cells that have a value, since a far corner can make the rectangle around them huge.
#[derive(Default)]
pub(super) struct Sheet {
    /// In reading order.
    cells: Vec<Filled>,
    text: Vec<u8>,
    columns: Range<u32>,
    next: usize,
}

struct Filled {
    row: u32,
    column: u32,
    text: Range<u32>,
    is_typed: bool,
}

fn damaged(error: impl Display) -> Fault {
    Cause::invalid("xlsx", error).into()
}

impl Sheet {
    /// The sheet that the options name, or else the first visible one that holds a table.
    pub fn open(bytes: &[u8], options: &Options) -> Result<(Self, Option<Note>), Fault> {
        check_archive(bytes)?;
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        let names = workbook.sheet_names();
        if let Some(wanted) = &options.sheet {
            let by_name = names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase());
            let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let name = by_name.or_else(by_number).ok_or_else(|| Cause::Malformed {
                expected: format!("a sheet `{}`", printable(wanted)),
                found: format!("only `{}`", printable(&names.join("`, `"))),
            })?;
            return Ok((Self::load(&mut workbook, name)?, None));
        }
        let sheets = workbook.sheets_metadata().iter();
        let shown =
            sheets.filter(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
        let mut names: Vec<_> = shown.map(|sheet| sheet.name.clone()).collect();
        let (mut chosen, mut sheet) = (0, Self::default());
        for (index, name) in names.iter().enumerate() {
            let later = Self::load(&mut workbook, name)?;
            if later.is_table() || later.cells.len() > sheet.cells.len() {
                (chosen, sheet) = (index, later);
            }
            if sheet.is_table() {
                break;
            }
        }
        let read = (names.len() > 1).then(|| names.remove(chosen));
        Ok((sheet, read.map(|read| Note::Sheet { read, others: names })))
    }

    fn is_table(&self) -> bool {
        let row = |cell: Option<&Filled>| cell.map(|cell| cell.row);
        self.columns.len() > 1 && row(self.cells.first()) != row(self.cells.last())
    }

    fn load(workbook: &mut Workbook, name: &str) -> Result<Self, Fault> {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let mut sheet = Self::default();
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let ((row, column), start) = (cell.get_position(), sheet.text.len() as u32);
            write(cell.get_value(), &mut sheet.text);
            let end = u32::try_from(sheet.text.len())
                .map_err(|_| Cause::TooLarge { what: "MiB of text in a sheet", limit: 4 << 10 })?;
            if column as usize >= limits::COLUMNS {
                return Err(Cause::MANY_COLUMNS.at(u64::from(row) + 1));
            }
            let is_typed = matches!(cell.get_value(), DataRef::Float(_) | DataRef::DateTime(_))
                && sheet.text[start as usize..].contains(&b'.');
            let filled = Filled { row, column, text: start..end, is_typed };
            sheet.cells.extend((end > start).then_some(filled));
        }
        sheet.cells.sort_by_key(|cell| (cell.row, cell.column));
        let columns = || sheet.cells.iter().map(|cell| cell.column);
        sheet.columns = columns().min().unwrap_or(0)..columns().max().map_or(0, |last| last + 1);
        Ok(sheet)
    }
}

/// Refuses what calamine would only call a bad archive, and parts that grow too far. The sizes
/// that an archive states can be false, so the parts are unpacked and counted.
fn check_archive(bytes: &[u8]) -> Result<(), Fault> {
    if !bytes.starts_with(b"PK") {
        return Err(damaged(
            "it is another kind of file; save an .xls or encrypted one as plain .xlsx",
        ));
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let allowed = (bytes.len() as u64).saturating_mul(limits::EXPANSION);
    let allowed = allowed.clamp(limits::ANY_EXPANSION_BYTES, limits::HELD_BYTES);
    let mut left = allowed;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?.take(left + 1);
        let length = io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(length).ok_or(Cause::TooLarge {
            what: "MiB unpacked from a workbook of this size",
            limit: (allowed >> 20) as usize,
        })?;
    }
    Ok(())
}

fn write(value: &DataRef, out: &mut Vec<u8>) {
    match value {
        DataRef::Empty => {}
        DataRef::Int(number) => print(out, number),
        DataRef::Float(number) => print(out, Shown(*number)),
        DataRef::Bool(truth) => print(out, truth),
        DataRef::SharedString(text) => print(out, text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            print(out, text);
        }
        DataRef::DateTime(time) => write_time(time, out),
        DataRef::Error(error) => print(out, error),
    }
}

fn write_time(time: &ExcelDateTime, out: &mut Vec<u8>) {
    const DAYS_TO_YEAR_10000: f64 = 2_958_466.0;
    let days = time.as_f64();
    if time.is_duration() || !(0.0..DAYS_TO_YEAR_10000).contains(&days) {
        return print(out, Shown(days));
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let date = format_args!("{year:04}-{month:02}-{day:02}");
    let clock = format_args!("{hour:02}:{minute:02}:{second:02}");
    match days {
        ..1.0 => print(out, clock),
        _ if days.fract() == 0.0 => print(out, date),
        _ => print(out, format_args!("{date} {clock}")),
    }
}

impl Rows for Sheet {
    fn read(&mut self, record: &mut Record) -> Result<bool, Fault> {
        let Some(&Filled { row, .. }) = self.cells.get(self.next) else { return Ok(false) };
        record.clear();
        record.line = u64::from(row) + 1;
        for column in self.columns.clone() {
            let (mut text, mut is_typed) = (0..0, false);
            while let Some(cell) =
                self.cells.get(self.next).filter(|c| (c.row, c.column) == (row, column))
            {
                (text, is_typed) =
                    (cell.text.start as usize..cell.text.end as usize, cell.is_typed);
                self.next += 1;
            }
            if text.len() > limits::LINE_BYTES {
                return Err(Cause::LONG_LINE.at(record.line));
            }
            record.push(&self.text[text]);
            record.mark_typed(is_typed);
        }
        Ok(true)
    }
}

//! Finding the header among the first rows of a file or sheet, and holding the rest to it.

use std::collections::VecDeque;

use super::footer::{FOOTER, is_caption};
use super::note::EmptyRows;
use super::{Note, Options, Record, Rows, Source};
use crate::escape::{excerpt, is_formula};
use crate::read::Fault;
use crate::scale::{Decimal, cell, number};
use crate::{Cause, limits};

/// The rows that are looked at, and the most of them that can stand above the header.
const SAMPLE: usize = 100;
pub(super) const TITLE: usize = 20;

pub(super) struct Headed<R> {
    rows: R,
    sample: VecDeque<Record>,
    header: Vec<String>,
    notes: Vec<Note>,
    empty: EmptyRows,
    /// The line of the last row, unless it has quotes and so may go on over more.
    line: Option<u64>,
    /// Only the first gap among the rows can set a footer apart, since more gaps make groups.
    may_have_footer: bool,
}

impl<R: Rows> Headed<R> {
    pub fn new(mut rows: R, options: &Options) -> Result<Self, Fault> {
        let (mut sample, mut empty) = (Vec::new(), EmptyRows::default());
        let (mut record, mut bytes) = (Record::new(), 0);
        while sample.len() < SAMPLE && bytes < limits::LINE_BYTES {
            if !next_filled(&mut rows, &mut record, &mut empty)? {
                break;
            }
            bytes += record.size();
            sample.push(std::mem::take(&mut record));
        }
        let mut notes = Vec::new();
        let header = if options.header == Some(false) || sample.is_empty() {
            (0..sample.first().map_or(0, Record::len)).map(unnamed).collect()
        } else {
            let at = if options.header.is_some() { 0 } else { header_row(&sample) };
            let lower = options.header.is_none().then(|| under_groups(&sample[at..])).flatten();
            let at = at + usize::from(lower.is_some());
            let row = sample.drain(..=at).next_back().expect("the header is in the sample");
            let row = lower.unwrap_or(row);
            notes.extend((at > 0).then_some(Note::Title { header: row.line }));
            let is_doubtful = options.header.is_none() && is_like_data(&row, &sample);
            notes.extend(is_doubtful.then_some(Note::HeaderLikeData));
            names(&row, &sample)?
        };
        // Where the names themselves read as captions, none is one.
        let may_have_footer =
            header.len() > 1 && !options.is_sample && !sample.first().is_some_and(is_caption);
        Ok(Self { rows, sample: sample.into(), header, notes, empty, line: None, may_have_footer })
    }

    /// Whether this row, which follows a gap, and all the rest are captions.
    #[cold]
    fn is_footer(&mut self, first: &Record) -> Result<bool, Fault> {
        self.may_have_footer = false;
        if !is_caption(first) {
            return Ok(false);
        }
        let mut record = Record::new();
        while self.sample.len() < FOOTER
            && next_filled(&mut self.rows, &mut record, &mut self.empty)?
        {
            self.sample.push_back(std::mem::take(&mut record));
        }
        let is_footer = self.sample.len() < FOOTER && self.sample.iter().all(is_caption);
        if is_footer {
            let text = excerpt(first.get(0).unwrap_or_default().trim_ascii());
            self.notes.push(Note::Footer { line: first.line, text });
            self.sample.clear();
        }
        Ok(is_footer)
    }
}

impl<R: Rows> Rows for Headed<R> {
    #[inline]
    fn read(&mut self, record: &mut Record) -> Result<bool, Fault> {
        match self.sample.pop_front() {
            Some(early) => *record = early,
            None if next_filled(&mut self.rows, record, &mut self.empty)? => {}
            None => return Ok(false),
        }
        let has_gap = self.line.is_some_and(|last| last + 1 < record.line);
        self.line = (!record.is_quoted).then_some(record.line);
        if has_gap && self.may_have_footer && self.is_footer(record)? {
            return Ok(false);
        }
        record.check_len(self.header.len()).map_err(|cause| cause.at(record.line))?;
        Ok(true)
    }
}

impl<R: Rows> Source for Headed<R> {
    fn header(&self) -> &[String] {
        &self.header
    }

    fn notes(&self) -> Vec<Note> {
        self.notes.iter().cloned().chain(self.empty.note()).collect()
    }
}

/// Reads the next row that has a value, and counts those before it.
#[inline]
pub(super) fn next_filled(
    rows: &mut impl Rows,
    record: &mut Record,
    empty: &mut EmptyRows,
) -> Result<bool, Fault> {
    while rows.read(record)? {
        if !record.is_blank() {
            return Ok(true);
        }
        empty.add(record.line);
    }
    Ok(false)
}

/// What a column is called if it has no name.
pub(super) fn unnamed(index: usize) -> String {
    format!("column {}", index + 1)
}

/// The name in a cell, without the apostrophe that keeps a spreadsheet from taking it for a formula.
pub(crate) fn name(cell: &[u8]) -> Result<&str, Cause> {
    let cell = cell.trim_ascii();
    let cell = cell.strip_prefix(b"'").filter(|rest| is_formula(rest)).unwrap_or(cell);
    std::str::from_utf8(cell).map_err(|_| Cause::Encoding { name: excerpt(cell) })
}

fn is_filled(cell: &[u8]) -> bool {
    !cell.trim_ascii().is_empty()
}

fn filled(row: &Record) -> usize {
    row.iter().filter(|cell| is_filled(cell)).count()
}

/// The cells up to the last that has a value.
fn reach(row: &Record) -> usize {
    (0..row.len()).rfind(|&index| row.get(index).is_some_and(is_filled)).map_or(0, |last| last + 1)
}

pub(super) fn is_number(cell: &[u8]) -> bool {
    [Decimal::Point, Decimal::Comma].iter().any(|&mark| number::parse(cell, mark).is_some())
}

pub(super) fn is_mark(cell: &[u8]) -> bool {
    cell::trimmed(cell).is_ok_and(|text| text.is_empty() || cell::mark(text).is_some())
}

fn is_crosses(row: &Record) -> bool {
    row.iter().skip(1).all(is_mark)
}

/// The first row that is not a title, if it can be a header, and else the very first.
fn header_row(rows: &[Record]) -> usize {
    let width = rows.iter().map(reach).max().unwrap_or_default();
    let cells = rows.last().map_or(0, Record::len);
    let is_title = |pair: &[Record]| {
        let (row, next) = (&pair[0], &pair[1]);
        let is_set_apart = next.line > row.line + 1 && reach(row) < reach(next);
        let is_comment =
            row.get(0).is_some_and(|cell| cell.starts_with(b"#")) && row.len() != cells;
        let is_sparse = 2 * filled(row) <= width && (width > 2 || reach(row) == 1);
        is_comment || is_sparse || is_set_apart && 3 * filled(row) <= 2 * width
    };
    let at = rows.windows(2).take(TITLE).take_while(|pair| is_title(pair)).count();
    let (row, below) = (&rows[at], &rows[at + 1..]);
    let is_header = !below.is_empty()
        && row.len() + 1 >= cells
        && 2 * (filled(row) + 1) > width
        && !is_crosses(row)
        && !is_like_data(row, below);
    if is_header { at } else { 0 }
}

/// The header of a cross table, if the first row only groups the columns that the second names.
/// A name whose cell spans both rows is in the first, and one that repeats follows its group's.
fn under_groups(rows: &[Record]) -> Option<Record> {
    let [upper, lower, below @ ..] = rows else { return None };
    let pairs = || upper.iter().zip(lower.iter());
    let mut data = below.iter().filter(|row| !is_caption(row)).peekable();
    let is_grouped = upper.len() == lower.len()
        && pairs().skip(1).any(|(group, name)| !is_filled(group) && is_filled(name))
        && lower.iter().skip(1).all(|name| !is_filled(name) || !is_mark(name) && !is_number(name))
        && 2 * filled(lower) > lower.len()
        && data.peek().is_some()
        && data.all(is_crosses);
    is_grouped.then(|| {
        let (mut counts, mut last) = (foldhash::HashMap::<_, usize>::default(), &b""[..]);
        lower.iter().for_each(|name| *counts.entry(name.trim_ascii()).or_default() += 1);
        let names = pairs().map(|(group, name)| {
            last = if is_filled(group) { group.trim_ascii() } else { last };
            match name.trim_ascii() {
                [] => group.to_vec(),
                name if counts[name] > 1 => [last, b" ", name].concat(),
                name => name.to_vec(),
            }
        });
        let mut header: Record = names.collect::<Vec<_>>().iter().map(Vec::as_slice).collect();
        header.line = lower.line;
        header
    })
}

/// Whether most of the columns that have numbers below it have one in this row too.
fn is_like_data(row: &Record, below: &[Record]) -> bool {
    let Some(next) = below.first().filter(|next| !is_crosses(next)) else { return false };
    let above_numbers = || row.iter().zip(next.iter()).filter(|(_, cell)| is_number(cell));
    2 * above_numbers().filter(|(cell, _)| is_number(cell)).count() > above_numbers().count()
}

fn names(row: &Record, below: &[Record]) -> Result<Vec<String>, Fault> {
    let names = row.iter().map(|cell| name(cell).map(String::from));
    let mut names = names.collect::<Result<Vec<_>, _>>().map_err(|cause| cause.at(row.line))?;
    let most_have =
        |len: usize| 2 * below.iter().filter(|row| row.len() == len).count() > below.len();
    if most_have(names.len() + 1) {
        // Either each row ends in a delimiter, or the column of names has no cell in the header.
        let is_trailing = below.iter().all(|row| reach(row) <= names.len());
        names.insert(if is_trailing { names.len() } else { 0 }, String::new());
    } else if names.last().is_some_and(String::is_empty) && most_have(names.len() - 1) {
        names.pop();
    }
    for (index, name) in names.iter_mut().enumerate().skip(1).filter(|(_, name)| name.is_empty()) {
        *name = unnamed(index);
    }
    Ok(names)
}

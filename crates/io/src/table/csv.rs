//! One row of delimited text.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::Record;
use crate::{Cause, limits};

/// Splits delimited text into records, one at a time, from bytes that the caller holds.
///
/// Rows end in LF, CRLF or CR. Double quotes work as in RFC 4180, and can follow spaces.
///
/// ```
/// use concepta_io::table::{CsvParser, Record};
///
/// let (mut parser, mut record) = (CsvParser::new(b','), Record::new());
/// let taken = parser.parse(b"a,\"b, c\"\nd,", false, &mut record)?.unwrap();
/// assert_eq!((taken.bytes, record.get(1)), (9, Some(&b"b, c"[..])));
/// assert!(parser.parse(b"d,", false, &mut record)?.is_none());
/// # Ok::<(), concepta_io::Cause>(())
/// ```
pub struct CsvParser {
    delimiter: u8,
    quoted: csv_core::Reader,
    cell: Vec<u8>,
}

/// How much of the input a record was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taken {
    /// Its bytes, with its line ending.
    pub bytes: usize,
    /// Its lines. Only a quoted cell makes that more than one.
    pub lines: u64,
}

impl CsvParser {
    /// A parser for this delimiter.
    pub fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            quoted: ReaderBuilder::new().delimiter(delimiter).build(),
            cell: Vec::new(),
        }
    }

    /// Reads the row at the start of the input. An empty line is a [blank](Record::is_blank) one.
    ///
    /// It gives `None` if there is no whole row: call it again from the same place with more input,
    /// or with `is_all` once there is no more.
    ///
    /// # Errors
    /// If a quote is not closed, or the row is past the limit on lines. Going on from the next line
    /// loses nothing else.
    #[inline]
    pub fn parse(
        &mut self,
        input: &[u8],
        is_all: bool,
        record: &mut Record,
    ) -> Result<Option<Taken>, Cause> {
        let is_long = input.len() > limits::LINE_BYTES;
        let row = &input[..input.len().min(limits::LINE_BYTES + 1)];
        let is_last = is_all && !is_long;
        let found = match memchr::memchr3(b'\n', b'\r', b'"', row) {
            Some(at) if row[at] == b'"' => self.with_quotes(row, is_last, record)?,
            end => end.or((is_last && !row.is_empty()).then_some(row.len())).map(|end| {
                record.split(&row[..end], self.delimiter);
                (end, 1)
            }),
        };
        let Some((end, lines)) = found else {
            return if is_long { Err(Cause::LONG_LINE) } else { Ok(None) };
        };
        let ending = match input[end..] {
            [] => 0,
            [b'\r'] if !is_all => return Ok(None),
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        Ok(Some(Taken { bytes: end + ending, lines }))
    }

    /// Where the row ends, and its lines.
    fn with_quotes(
        &mut self,
        row: &[u8],
        is_last: bool,
        record: &mut Record,
    ) -> Result<Option<(usize, u64)>, Cause> {
        let delimiter = self.delimiter;
        if let Some(end) = memchr::memchr2(b'\n', b'\r', row)
            && record.split_quoted(&row[..end], delimiter)
        {
            return Ok(Some((end, 1)));
        }
        let (mut at, mut lines) = (0, 1);
        record.clear();
        record.is_quoted = true;
        loop {
            at += row[at..].iter().take_while(|&&byte| byte == b' ' && byte != delimiter).count();
            let rest = &row[at..];
            let length = match rest {
                [b'"', ..] => self.quoted_cell(rest, is_last, record, &mut lines)?,
                _ => memchr::memchr3(b'\n', b'\r', delimiter, rest)
                    .or(is_last.then_some(rest.len()))
                    .inspect(|&length| record.push(&rest[..length])),
            };
            let Some(length) = length else { return Ok(None) };
            at += length;
            if row.get(at) != Some(&delimiter) {
                return Ok(Some((at, lines)));
            }
            at += 1;
        }
    }

    /// Appends the cell that starts with a quote, and gives its length in the input.
    fn quoted_cell(
        &mut self,
        input: &[u8],
        is_last: bool,
        record: &mut Record,
        lines: &mut u64,
    ) -> Result<Option<usize>, Cause> {
        let unclosed = || Cause::expected("a closing quote before the next delimiter", input);
        let (mut read, mut written) = (0, 0);
        self.quoted.reset();
        loop {
            if written == self.cell.len() {
                self.cell.resize(2 * written + 64, 0);
            }
            // At the end of its input the reader would close an open quote without a word.
            let is_end = read == input.len();
            let more = if is_end { b"\n" } else { &input[read..] };
            let (result, taken, given) = self.quoted.read_field(more, &mut self.cell[written..]);
            written += given;
            match result {
                _ if is_end && !is_last => return Ok(None),
                ReadFieldResult::Field { .. } => break read += taken - 1,
                _ if is_end => return Err(unclosed()),
                _ => read += taken,
            }
        }
        let cell = &self.cell[..written];
        let is_break = |&at: &usize| cell[at] == b'\n' || cell.get(at + 1) != Some(&b'\n');
        let breaks = memchr::memchr2_iter(b'\n', b'\r', cell).filter(is_break).count();
        // A stray quote would swallow the rows up to the next one, which is then not doubled.
        if breaks > 0 && read != 2 + written + memchr::memchr_iter(b'"', cell).count() {
            return Err(unclosed());
        }
        *lines += breaks as u64;
        record.push(cell);
        Ok(Some(read))
    }
}

//! The rows of a file of delimited text.

use std::io::Read;

use csv_nose::Sniffer;

use super::header::TITLE;
use super::{CsvParser, Options, Record, Rows};
use crate::read::Fault;
use crate::{Format, Input};

const BUFFER_BYTES: usize = 256 << 10;

/// The sniffer also considers spaces, slashes and more, which are far more often part of a cell.
pub(crate) const DELIMITERS: &[u8] = b",;\t|";

pub(super) struct Delimited<'a> {
    input: Box<dyn Read + 'a>,
    parser: CsvParser,
    delimiter: u8,
    buffer: Vec<u8>,
    /// Where the next row starts.
    start: usize,
    is_all: bool,
    line: u64,
}

impl<'a> Delimited<'a> {
    pub fn open(input: &'a mut Input, format: Format, options: &Options) -> Result<Self, Fault> {
        let delimiter = match options.delimiter {
            Some(delimiter) => delimiter,
            None => {
                delimiter_of(&input.text_start()?, if format == Format::Tsv { b'\t' } else { b',' })
            }
        };
        let (input, parser) = (Box::new(input.text()), CsvParser::new(delimiter));
        Ok(Self { input, parser, delimiter, buffer: Vec::new(), start: 0, is_all: false, line: 1 })
    }

    pub fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// Reads at least as much again as is left over, so that a long row is parsed only a few times.
    #[cold]
    fn refill(&mut self) -> Result<(), Fault> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let wanted = BUFFER_BYTES.max(self.buffer.len());
        self.buffer.reserve(wanted);
        self.is_all = (&mut self.input).take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
        Ok(())
    }
}

/// The delimiter that the start of a text shows, or else the default.
// The sniffer's, or else the first to occur. The sniffer favours even rows, so for a ragged file it
// can name one that is nowhere, and each line would pass for a single cell.
pub fn delimiter_of(text: &[u8], default: u8) -> u8 {
    // The empty corner of a cross table settles it, whatever the names hold.
    if text.starts_with(b",") || text.starts_with(b"\"\"\n") {
        return b',';
    }
    let found = Sniffer::new().sniff_bytes(text).ok().filter(|found| found.num_fields > 1);
    let found = found.map(|found| found.dialect.delimiter).filter(|byte| DELIMITERS.contains(byte));
    let start = || text.split_inclusive(|byte| b"\n\r".contains(byte)).take(TITLE).flatten();
    found.or_else(|| start().copied().find(|byte| DELIMITERS.contains(byte))).unwrap_or(default)
}

impl Rows for Delimited<'_> {
    #[inline]
    fn read(&mut self, record: &mut Record) -> Result<bool, Fault> {
        loop {
            let parsed = self.parser.parse(&self.buffer[self.start..], self.is_all, record);
            match parsed.map_err(|cause| cause.at(self.line))? {
                Some(taken) => {
                    record.line = self.line;
                    self.start += taken.bytes;
                    self.line += taken.lines;
                    return Ok(true);
                }
                None if self.is_all => return Ok(false),
                None => self.refill()?,
            }
        }
    }
}

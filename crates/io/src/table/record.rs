//! One row of a table, as text.

use std::fmt::Display;
use std::io::Write;

use crate::Cause;
use crate::scale::number;

/// The bytes that can be read at the start of any cell, however short it is.
pub(super) const PADDING: usize = 16;

/// One row of a table: its cells as UTF-8, not yet checked or trimmed. Reuse one to avoid allocation.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Each cell and one byte after it, and then at least `PADDING` more, if there is a cell.
    bytes: Vec<u8>,
    /// The first `len` are where the cells end. The rest is room.
    ends: Vec<u32>,
    len: usize,
    pub(super) line: u64,
    /// It was read from text with quotes.
    pub(super) is_quoted: bool,
    typed: Vec<usize>,
}

/// A cell, with the bytes after it.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    padded: &'a [u8],
    len: usize,
}

impl<'a> Cell<'a> {
    /// The first `len` bytes. Only with `PADDING` bytes in all is a short cell known to be short.
    #[inline]
    pub fn new(padded: &'a [u8], len: usize) -> Self {
        Self { padded, len }
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.padded[..self.len]
    }

    /// The number that it spells, if that is in few digits with a decimal point or none.
    #[inline]
    pub fn short_number(self) -> Option<f64> {
        number::parse_short(u64::from_le_bytes(*self.padded.first_chunk()?), self.len)
    }

    /// Its bytes and length as one number, if it is short.
    #[inline]
    pub fn packed(self) -> Option<u128> {
        const MASKS: [u128; PADDING] = {
            let (mut masks, mut len) = ([0; PADDING], 0);
            while len < PADDING {
                masks[len] = (1 << (8 * len)) - 1;
                len += 1;
            }
            masks
        };
        let bytes = u128::from_le_bytes(*self.padded.first_chunk()?);
        Some(bytes & MASKS.get(self.len)? | (self.len as u128) << 120)
    }
}

impl Record {
    /// A record with no cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no cells.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether no cell has anything but white space. A line of just `""` is not blank: it is how an
    /// empty cell is written in a table of one column.
    #[inline]
    pub fn is_blank(&self) -> bool {
        self.iter().all(|cell| cell.iter().all(u8::is_ascii_whitespace))
            && !(self.is_quoted && self.len == 1)
    }

    /// A cell.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends[..self.len].get(index)? as usize;
        Some(&self.bytes[self.start(index)..end])
    }

    /// The cells.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.cells().map(Cell::bytes)
    }

    #[inline]
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        let mut next = 0;
        self.ends[..self.len].iter().map(move |&end| {
            let start = std::mem::replace(&mut next, end as usize + 1);
            Cell { padded: &self.bytes[start..], len: end as usize - start }
        })
    }

    #[inline]
    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.ends[before] as usize + 1)
    }

    /// The bytes of its cells, and one more for each.
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.start(self.len)
    }

    /// Removes all cells.
    pub fn clear(&mut self) {
        (self.len, self.is_quoted) = (0, false);
        self.typed.clear();
    }

    /// The places of the cells that spell a typed number which can have a fraction. These have a
    /// decimal point, whatever the mark of the numbers that came as text.
    #[inline]
    pub fn typed(&self) -> &[usize] {
        &self.typed
    }

    /// Counts the last cell among the [typed](Self::typed) ones, or not.
    #[inline]
    pub(super) fn mark_typed(&mut self, is_typed: bool) {
        if is_typed {
            self.typed.push(self.len - 1);
        }
    }

    /// Appends a cell.
    ///
    /// # Panics
    /// If the record grows past 4 GiB.
    pub fn push(&mut self, cell: &[u8]) {
        self.push_with(|bytes| bytes.extend_from_slice(cell));
    }

    /// Appends the cell that `write` appends to some bytes.
    #[inline]
    pub(super) fn push_with<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        self.bytes.truncate(self.start(self.len));
        let result = write(&mut self.bytes);
        self.ends.truncate(self.len);
        self.ends.push(self.bytes.len().try_into().expect("a record is under 4 GiB"));
        self.len += 1;
        self.bytes.extend([0; 1 + PADDING]);
        result
    }

    /// Becomes the cells of a line that has no quotes, and is within the limit on lines.
    #[inline]
    pub(super) fn split(&mut self, line: &[u8], delimiter: u8) {
        self.typed.clear();
        self.bytes.clear();
        self.bytes.extend_from_slice(line);
        self.bytes.extend([!delimiter; 64]);
        if self.ends.len() <= line.len() {
            self.ends.resize(line.len() + 1, 0);
        }
        // Rows have equally many cells, so the loop over the bits has no branch to miss.
        let (ends, mut count) = (&mut self.ends[..], 0);
        for (start, block) in (0..).step_by(64).zip(self.bytes.as_chunks().0) {
            let mut found = places_of(delimiter, block);
            while found != 0 {
                ends[count] = start + found.trailing_zeros();
                (count, found) = (count + 1, found & (found - 1));
            }
        }
        ends[count] = line.len() as u32;
        (self.len, self.is_quoted) = (count + 1, false);
    }

    /// The same for a line with quotes, if each pair opens a cell and holds no other quote.
    /// Tells whether that is so.
    #[inline]
    pub(super) fn split_quoted(&mut self, line: &[u8], delimiter: u8) -> bool {
        self.typed.clear();
        self.bytes.resize(line.len() + 1 + PADDING, 0);
        self.ends.resize(self.ends.len().max(line.len() + 1), 0);
        let (bytes, ends) = (&mut self.bytes[..], &mut self.ends[..]);
        let (mut length, mut count) = (0, 0);
        let (mut is_inside, mut is_start, mut is_stray) = (false, true, false);
        for &byte in line {
            let is_quote = byte == b'"';
            is_stray |= is_quote & !is_inside & !is_start;
            is_inside ^= is_quote;
            is_start = (byte == delimiter) & !is_inside;
            (bytes[length], ends[count]) = (byte, length as u32);
            count += usize::from(is_start);
            length += usize::from(!is_quote);
        }
        ends[count] = length as u32;
        (self.len, self.is_quoted) = (count + 1, true);
        !is_inside && !is_stray
    }

    /// Fails unless it has this many cells.
    #[inline]
    pub(crate) fn check_len(&self, expected: usize) -> Result<(), Cause> {
        if self.len == expected {
            return Ok(());
        }
        let cells = if expected == 1 { "cell" } else { "cells" };
        let start = self.iter().take(40).collect::<Vec<_>>().join(&b',');
        let found = format!("{} in {}", self.len, crate::escape::excerpt(&start));
        Err(Cause::Malformed { expected: format!("{expected} {cells}"), found })
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Record {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut record = Self::new();
        cells.into_iter().for_each(|cell| record.push(cell.as_ref()));
        record
    }
}

/// A bit for each place that has this byte.
#[inline]
fn places_of(byte: u8, block: &[u8; 64]) -> u64 {
    // The product gathers the lowest bit of each of eight bytes in its highest byte.
    let gathered =
        |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let flags = block.map(|other| u8::from(other == byte));
    flags.as_chunks().0.iter().rev().fold(0, |bits, flags| bits << 8 | gathered(flags))
}

/// Appends a typed value to a cell.
pub(super) fn print(cell: &mut Vec<u8>, value: impl Display) {
    write!(cell, "{value}").expect("memory takes any bytes");
}

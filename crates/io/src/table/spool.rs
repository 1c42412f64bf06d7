//! The rows of a table between reading and scaling, in blocks, a column at a time.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// The most that is held in memory. Later blocks go to an unnamed temporary file.
const MEMORY_BYTES: usize = 16 << 20;

/// The cells of one column in one block. A column keeps either codes, or numbers and texts.
#[derive(Default)]
pub(super) struct Cells {
    pub codes: Vec<u16>,
    /// NaN for a cell that has none.
    pub numbers: Vec<f64>,
    /// Where each cell ends in `text`.
    ends: Vec<u32>,
    text: Vec<u8>,
}

impl Cells {
    #[inline]
    pub fn push_text(&mut self, cell: &[u8]) {
        self.text.extend_from_slice(cell);
        self.ends.push(self.text.len() as u32);
    }

    pub fn text(&self, row: usize) -> Option<&[u8]> {
        let end = *self.ends.get(row)? as usize;
        Some(&self.text[row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..end])
    }

    pub fn clear(&mut self) {
        self.codes.clear();
        self.numbers.clear();
        self.ends.clear();
        self.text.clear();
    }
}

#[derive(Default)]
pub(super) struct Spool {
    /// The first blocks, each in its own allocation, so that growing copies nothing.
    held: Vec<Box<[u8]>>,
    bytes: usize,
    file: Option<File>,
    /// The rows, columns and bytes of each block.
    blocks: Vec<(usize, usize, usize)>,
    buffer: Vec<u8>,
}

fn explained(error: io::Error) -> io::Error {
    let folder = tempfile::env::temp_dir();
    io::Error::new(error.kind(), format!("cannot keep its rows in {}: {error}", folder.display()))
}

impl Spool {
    pub fn write<'a>(
        &mut self,
        rows: usize,
        columns: impl ExactSizeIterator<Item = &'a Cells>,
    ) -> io::Result<()> {
        let (out, count) = (&mut self.buffer, columns.len());
        out.clear();
        for cells in columns {
            let is_narrow = cells.codes.iter().fold(0, |all, code| all | code) <= u8::MAX.into();
            let (narrow, wide) =
                cells.codes.split_at(if is_narrow { cells.codes.len() } else { 0 });
            out.extend(narrow.len().to_ne_bytes());
            out.extend(narrow.iter().map(|&code| code as u8));
            for part in [
                cast_slice(wide),
                cast_slice(&cells.numbers),
                cast_slice(&cells.ends),
                &cells.text[..],
            ] {
                out.extend(part.len().to_ne_bytes());
                out.extend_from_slice(part);
            }
        }
        self.blocks.push((rows, count, out.len()));
        self.bytes += out.len();
        if self.bytes <= MEMORY_BYTES {
            self.held.push(out[..].into());
            return Ok(());
        }
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok);
        file.and_then(|file| self.file.insert(file).write_all(out)).map_err(explained)
    }

    /// Hands over each block in turn, with its number of rows. Columns that began later are empty.
    pub fn replay<E: From<io::Error>>(
        &mut self,
        columns: usize,
        mut visit: impl FnMut(usize, &[Cells]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut block: Vec<_> = (0..columns).map(|_| Cells::default()).collect();
        self.file.iter_mut().try_for_each(File::rewind).map_err(explained)?;
        for (index, &(rows, count, bytes)) in self.blocks.iter().enumerate() {
            let mut rest = match &mut self.file {
                Some(file) if index >= self.held.len() => {
                    self.buffer.resize(bytes, 0);
                    file.read_exact(&mut self.buffer).map_err(explained)?;
                    &self.buffer[..]
                }
                _ => &self.held[index][..],
            };
            for cells in &mut block[..count] {
                let narrow = part(&mut rest);
                fill(&mut cells.codes, part(&mut rest));
                cells.codes.extend(narrow.iter().map(|&code| u16::from(code)));
                fill(&mut cells.numbers, part(&mut rest));
                fill(&mut cells.ends, part(&mut rest));
                fill(&mut cells.text, part(&mut rest));
            }
            visit(rows, &block)?;
        }
        Ok(())
    }
}

fn part<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let (length, after) = rest.split_first_chunk().expect("a block is read as it was written");
    let part;
    (part, *rest) = after.split_at(usize::from_ne_bytes(*length));
    part
}

fn fill<T: Pod>(items: &mut Vec<T>, bytes: &[u8]) {
    items.resize(bytes.len() / size_of::<T>(), T::zeroed());
    cast_slice_mut(items).copy_from_slice(bytes);
}

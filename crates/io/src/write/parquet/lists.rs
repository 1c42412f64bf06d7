//! A Parquet column of lists of names, as a dictionary page and a data page.
//!
//! The library's column writer takes each name as a string, and hashes it to find it in the
//! dictionary. Here the names come as ids, so the two pages are filled directly. Both use the
//! format's hybrid of runs and bit-packing, in its two simplest forms: runs for the levels, and
//! whole bytes for the indexes.

use std::borrow::Cow;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

const UNUSED: u32 = u32::MAX;

pub(super) struct NameLists {
    /// Each id's index in the dictionary, which has only the names that the chunk uses.
    entries: Vec<u32>,
    dictionary: Vec<usize>,
    indexes: Vec<u32>,
    lengths: Vec<usize>,
}

impl NameLists {
    pub fn new(ids: usize) -> Self {
        let (dictionary, indexes, lengths) = Default::default();
        Self { entries: vec![UNUSED; ids], dictionary, indexes, lengths }
    }

    #[inline]
    pub fn push(&mut self, ids: impl ExactSizeIterator<Item = usize>) {
        self.lengths.push(ids.len());
        self.indexes.extend(ids.map(|id| {
            let entry = &mut self.entries[id];
            if *entry == UNUSED {
                *entry = self.dictionary.len() as u32;
                self.dictionary.push(id);
            }
            *entry
        }));
    }

    /// Encodes the lists pushed so far, and starts afresh.
    pub fn take_chunk<'a>(
        &mut self,
        column: &ColumnDescPtr,
        name: impl Fn(usize) -> Cow<'a, str>,
    ) -> Result<(Bytes, ColumnCloseResult)> {
        // An empty list takes the place of one value.
        let values: usize = self.lengths.iter().map(|&length| length.max(1)).sum();
        let mut chunk = TrackedWrite::new(Vec::new());
        let mut pages = SerializedPageWriter::new(&mut chunk);

        let (buf, size) = compressed(&self.dictionary_page(name)?)?;
        let (num_values, encoding) = (count(self.dictionary.len())?, Encoding::PLAIN);
        let page = Page::DictionaryPage { buf, num_values, encoding, is_sorted: false };
        let first = pages.write_page(CompressedPage::new(page, size))?;

        let (buf, size) = compressed(&self.data_page()?)?;
        let page = Page::DataPage {
            buf,
            num_values: count(values)?,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let second = pages.write_page(CompressedPage::new(page, size))?;

        let chunk = Bytes::from(chunk.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(column.clone())
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(values as i64)
            .set_total_compressed_size(chunk.len() as i64)
            .set_total_uncompressed_size(
                (first.uncompressed_size + second.uncompressed_size) as i64,
            )
            .set_dictionary_page_offset(Some(first.offset as i64))
            .set_data_page_offset(second.offset as i64);
        let about = ColumnCloseResult {
            bytes_written: chunk.len() as u64,
            rows_written: self.lengths.len() as u64,
            metadata: metadata.build()?,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        self.dictionary.drain(..).for_each(|id| self.entries[id] = UNUSED);
        self.indexes.clear();
        self.lengths.clear();
        Ok((chunk, about))
    }

    fn dictionary_page<'a>(&self, name: impl Fn(usize) -> Cow<'a, str>) -> Result<Vec<u8>> {
        let mut page = Vec::new();
        self.dictionary.iter().try_for_each(|&id| push_sized(&mut page, name(id).as_bytes()))?;
        Ok(page)
    }

    fn data_page(&self) -> Result<Vec<u8>> {
        // Repetition is 0 for the first value of a list. Definition is 0 for an empty list.
        let (mut repetition, mut definition) = (Vec::new(), Vec::new());
        for &length in &self.lengths {
            push_run(&mut repetition, 0, 1);
            push_run(&mut repetition, 1, length.saturating_sub(1));
        }
        for run in self.lengths.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
            let values = run.iter().map(|&length| length.max(1)).sum();
            push_run(&mut definition, u8::from(run[0] > 0), values);
        }
        let mut page = Vec::new();
        push_sized(&mut page, &repetition)?;
        push_sized(&mut page, &definition)?;
        match self.dictionary.len() {
            ..=0x100 => push_packed::<1>(&mut page, &self.indexes),
            0x101..=0x1_0000 => push_packed::<2>(&mut page, &self.indexes),
            _ => push_packed::<4>(&mut page, &self.indexes),
        }
        Ok(page)
    }
}

/// Counts and sizes in a page are signed 32-bit numbers.
fn count(number: usize) -> Result<u32> {
    Ok(i32::try_from(number)? as u32)
}

/// A page's bytes, with their size before compression.
fn compressed(page: &[u8]) -> Result<(Bytes, usize)> {
    count(page.len())?;
    let level = ZstdLevel::default().compression_level();
    Ok((zstd::bulk::compress(page, level)?.into(), page.len()))
}

fn push_sized(page: &mut Vec<u8>, bytes: &[u8]) -> Result<()> {
    page.extend(count(bytes.len())?.to_le_bytes());
    page.extend_from_slice(bytes);
    Ok(())
}

fn push_run(page: &mut Vec<u8>, level: u8, length: usize) {
    if length > 0 {
        push_varint(page, length << 1);
        page.push(level);
    }
}

/// The width in bits, and then the indexes in groups of eight, the last one padded.
fn push_packed<const BYTES: usize>(page: &mut Vec<u8>, indexes: &[u32]) {
    let groups = indexes.len().div_ceil(8);
    page.push(8 * BYTES as u8);
    push_varint(page, groups << 1 | 1);
    let start = page.len();
    page.resize(start + groups * 8 * BYTES, 0);
    for (slot, index) in page[start..].chunks_exact_mut(BYTES).zip(indexes) {
        slot.copy_from_slice(&index.to_le_bytes()[..BYTES]);
    }
}

fn push_varint(page: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        page.push(number as u8 | 0x80);
        number >>= 7;
    }
    page.push(number as u8);
}

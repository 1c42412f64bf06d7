//! Which format an input is in.
//!
//! A signature, which only one format starts with, outranks the extension. The extension outranks
//! a first line that merely fits a format, unless that line is plainly the header of a table.

use super::{Cause, Fault, Format, Input, cxt, fimi};
use crate::escape::excerpt;

/// How far down a table's header is looked for, since a title can stand above it.
const LINES: usize = 20;

pub(super) fn format(input: &Input) -> Result<Format, Fault> {
    if let Some(format) = by_magic(input.start()) {
        return Ok(format);
    }
    let text = input.text_start()?;
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).take(LINES).collect();
    let first = lines.first().copied().unwrap_or_default();
    let named = Format::from_extension(input.name());
    by_signature(first)
        .or_else(|| named.filter(|&named| !misleads(named, first)))
        .or_else(|| by_shape(first, &lines))
        .or(named)
        .ok_or_else(|| Cause::UnknownFormat { first_line: excerpt(first) }.into())
}

fn by_magic(bytes: &[u8]) -> Option<Format> {
    match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Format::Xlsx),
        // The fifth byte tells it from a header that starts with the same letters.
        [b'P', b'A', b'R', b'1', 0x15, ..] => Some(Format::Parquet),
        _ => None,
    }
}

fn by_signature(first: &[u8]) -> Option<Format> {
    if cxt::is_signature(first) {
        Some(Format::Cxt)
    } else {
        first.starts_with(b"{\"").then_some(Format::JsonLines)
    }
}

fn misleads(named: Format, first: &[u8]) -> bool {
    let is_delimited = matches!(named, Format::Csv | Format::Tsv | Format::Baskets);
    !is_delimited && has_delimiter(first) && first.iter().any(u8::is_ascii_alphabetic)
}

fn by_shape(first: &[u8], lines: &[&[u8]]) -> Option<Format> {
    if fimi::is_row(first) {
        Some(Format::Fimi)
    } else if lines.iter().any(|line| line.contains(&0)) {
        None
    } else if first.contains(&b'\t') {
        Some(Format::Tsv)
    } else {
        lines.iter().any(|line| has_delimiter(line)).then_some(Format::Csv)
    }
}

fn has_delimiter(line: &[u8]) -> bool {
    line.iter().any(|byte| b",;\t|".contains(byte))
}

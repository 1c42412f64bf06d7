//! Which format an input is in.
//!
//! A signature, which only one format starts with, outranks the extension. The extension outranks
//! a first line that merely fits a format, unless that line is plainly the header of a table.

use super::{Cause, Fault, Format, Input, cxt, fimi, json, oal, pipes, slf};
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
    by_signature(text.trim_ascii_start(), &lines, named)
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

fn by_signature(text: &[u8], lines: &[&[u8]], named: Option<Format>) -> Option<Format> {
    let first = lines.first()?;
    let is = |signature: &str| first.eq_ignore_ascii_case(signature.as_bytes());
    // A table of one column can have `B` as its header, but hardly two counts below it.
    let counts = || lines.iter().skip(1).take(3).filter(|line| fimi::is_row(line)).count();
    if is(cxt::SIGNATURE) && (named != Some(Format::Csv) || counts() >= 2) {
        Some(Format::Cxt)
    } else if is(slf::SIGNATURE) {
        Some(Format::Slf)
    } else if first.starts_with(b"<?xml") || first.starts_with(b"<ConceptualSystem") {
        Some(Format::Cex)
    } else if json::is_start(text) {
        // A record can be broken, or longer than the sample.
        let is_cut = named == Some(Format::JsonLines) && first.len() > 1 && !first.ends_with(b"}");
        let is_record = json::is_record(first, lines.len() > 1);
        Some(if is_cut || is_record { Format::JsonLines } else { Format::Json })
    } else {
        None
    }
}

fn misleads(named: Format, first: &[u8]) -> bool {
    match named {
        Format::Csv | Format::Tsv | Format::Baskets | Format::Pipes => false,
        Format::Oal => !first.contains(&b':') && has_delimiter(first),
        Format::Cex if first.starts_with(b"<") => false,
        Format::Json | Format::JsonLines if matches!(first, [b'[' | b'{', ..]) => false,
        _ => has_delimiter(first) && first.iter().any(u8::is_ascii_alphabetic),
    }
}

fn by_shape(first: &[u8], lines: &[&[u8]]) -> Option<Format> {
    if fimi::is_row(first) {
        Some(Format::Fimi)
    } else if lines.iter().any(|line| line.contains(&0)) {
        None
    } else if pipes::is_table(lines) {
        Some(Format::Pipes)
    } else if lines.iter().all(|line| oal::is_row(line)) {
        Some(Format::Oal)
    } else if first.contains(&b'\t') {
        Some(Format::Tsv)
    } else {
        lines.iter().any(|line| has_delimiter(line)).then_some(Format::Csv)
    }
}

pub(super) fn has_delimiter(line: &[u8]) -> bool {
    line.iter().any(|byte| crate::table::DELIMITERS.contains(byte))
}

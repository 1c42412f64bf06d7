//! Last rows that are about a table, and not of it.

use super::header::{is_mark, is_number};
use super::{Note, Record};

/// The most rows of a legend or source that are passed over.
pub(super) const FOOTER: usize = 5;

const TOTALS: [&str; 8] =
    ["total", "totals", "grand total", "sum", "summe", "gesamt", "somme", "totale"];

fn filled(row: &Record) -> impl Iterator<Item = &[u8]> {
    row.iter().map(<[u8]>::trim_ascii).filter(|cell| !cell.is_empty())
}

/// Whether a row reads as `Source: …`, `x = applies` or `Legend:` alone in its first cell, or has
/// a mark and its meaning after such a word.
pub(super) fn is_caption(row: &Record) -> bool {
    let first = row.get(0).unwrap_or_default().trim_ascii();
    let is_phrase = first.windows(2).any(|pair| matches!(pair, b": " | b"= "));
    match filled(row).collect::<Vec<_>>()[..] {
        [_] => is_phrase || first.ends_with(b":"),
        [_, mark, meaning] => {
            first.ends_with(b":") && is_mark(mark) && !is_mark(meaning) && !is_number(meaning)
        }
        _ => false,
    }
}

/// What is to be said of a last row that is read as an object.
pub(super) fn doubt(row: &Record) -> Option<Note> {
    let first = filled(row).next()?;
    let label = first.strip_suffix(b":").unwrap_or(first);
    if TOTALS.iter().any(|word| label.eq_ignore_ascii_case(word.as_bytes())) {
        return Some(Note::Total { line: row.line });
    }
    (row.len() > 1 && is_caption(row)).then_some(Note::Caption { line: row.line })
}

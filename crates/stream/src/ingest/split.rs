//! Cutting text into the rows or lines of single events.

use concepta_io::table::{CsvParser, Record, Taken};

use super::layout::Syntax;

/// The longest event. It also bounds how far a stray quote can hold up the rows after it.
pub(super) const EVENT_BYTES: usize = 4 << 20;

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What can follow the text in hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// More, cut anywhere.
    Open,
    /// The same, but an open quote has been waited for long enough.
    Overdue,
    /// Nothing in this run, but its last line may be finished later.
    Paused,
    Closed,
}

impl Ending {
    pub fn is_all(self) -> bool {
        matches!(self, Self::Paused | Self::Closed)
    }
}

pub(super) enum Flaw {
    OpenQuote,
    /// The line goes on past what was taken.
    TooLong,
}

pub(super) struct Splitter {
    csv: Option<CsvParser>,
    /// The cells of the last row of delimited text.
    pub record: Record,
}

impl Splitter {
    pub fn new(syntax: Syntax) -> Self {
        let csv =
            if let Syntax::Delimited(byte) = syntax { Some(CsvParser::new(byte)) } else { None };
        Self { csv, record: Record::new() }
    }

    /// Takes the first event off a text, if it is all there.
    #[inline]
    pub fn split(&mut self, text: &[u8], ending: Ending) -> Option<(Taken, Option<Flaw>)> {
        let Some(csv) = &mut self.csv else { return line(text, ending) };
        let (start, is_all) = within_limit(text, ending);
        match csv.parse(start, is_all, &mut self.record) {
            Ok(Some(taken)) => Some((taken, None)),
            Ok(None) if start.len() == text.len() && ending != Ending::Overdue => None,
            _ => line(text, ending).map(|(taken, flaw)| (taken, flaw.or(Some(Flaw::OpenQuote)))),
        }
    }
}

#[inline]
fn within_limit(text: &[u8], ending: Ending) -> (&[u8], bool) {
    (&text[..text.len().min(EVENT_BYTES)], ending.is_all() && text.len() <= EVENT_BYTES)
}

/// Takes the first line off a text, if it is all there.
#[inline]
pub(super) fn line(text: &[u8], ending: Ending) -> Option<(Taken, Option<Flaw>)> {
    let (start, is_all) = within_limit(text, ending);
    let bytes = match memchr::memchr2(b'\n', b'\r', start).map(|end| (end, &text[end..])) {
        Some((_, b"\r")) if !is_all => return None,
        Some((end, [b'\r', b'\n', ..])) => end + 2,
        Some((end, _)) => end + 1,
        None if start.len() < text.len() => {
            return Some((Taken { bytes: start.len(), lines: 1 }, Some(Flaw::TooLong)));
        }
        None if is_all && !text.is_empty() => text.len(),
        None => return None,
    };
    Some((Taken { bytes, lines: 1 }, None))
}

pub(super) fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// A message as lines. A JSON object that is laid out on several becomes one.
pub(super) fn as_lines(mut message: Vec<u8>) -> Vec<u8> {
    let first = message.trim_ascii().split(is_line_break).next().unwrap_or_default().trim_ascii();
    if first.starts_with(b"{") && !first.ends_with(b"}") {
        message.iter_mut().filter(|byte| is_line_break(byte)).for_each(|byte| *byte = b' ');
    }
    message.extend((message.last() != Some(&b'\n')).then_some(b'\n'));
    message
}

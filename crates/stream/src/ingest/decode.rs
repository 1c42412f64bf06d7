//! From a source's text to scaled events, one at a time.

use concepta_core::{AttributeId, Context};
use concepta_io::scale::{Notation, Scaler, Scales};
use concepta_io::table::{JsonParser, Options, Record};
use concepta_io::{Cause, FimiParser};

use super::error::Result;
use super::layout::{Cursor, Cut, Header, Layout, Syntax};
use super::split::{self, BYTE_ORDER_MARK, EVENT_BYTES, Ending, Flaw, Splitter, is_line_break};
use crate::{Event, Time};

/// What some text turned out to be.
pub(super) enum Decoded {
    /// An event, which [`Decoder::event`] gives.
    Event(Option<Time>),
    Bad(String),
    /// A header, a title or a blank line.
    Nothing,
}

pub(super) struct Decoder {
    pub layout: Layout,
    pub cursor: Cursor,
    /// With the store's scales.
    options: Options,
    splitter: Splitter,
    json: JsonParser,
    /// The keys of JSON objects so far, as the scales spell them.
    keys: Vec<String>,
    fimi: FimiParser,
    scaler: Scaler,
    has_sets: bool,
    /// Something to tell of the last text.
    pub notice: Option<&'static str>,
    key: String,
    row: Vec<AttributeId>,
}

impl Decoder {
    pub fn new(layout: Layout, cursor: Cursor, options: Options, has_sets: bool) -> Result<Self> {
        let (json, keys, fimi, notice, key, row) = Default::default();
        let (scaler, splitter) = (scaler(&layout, &options)?, Splitter::new(layout.syntax));
        Ok(Self {
            layout,
            cursor,
            options,
            splitter,
            json,
            keys,
            fimi,
            scaler,
            has_sets,
            notice,
            key,
            row,
        })
    }

    pub fn scales(&self) -> &Scales {
        &self.options.scales
    }

    pub fn has_column(&self, column: &str) -> bool {
        self.keys.iter().chain(&self.layout.columns).any(|name| name == column)
    }

    /// Reads the start of a text, and tells how long that was, unless it has to wait for more.
    #[inline]
    pub fn next(
        &mut self,
        text: &[u8],
        ending: Ending,
        vocabulary: &mut Context,
    ) -> Option<(usize, Decoded)> {
        if text.starts_with(BYTE_ORDER_MARK) {
            return Some((BYTE_ORDER_MARK.len(), Decoded::Nothing));
        }
        let (taken, flaw) = match self.cursor.cut {
            None => self.splitter.split(text, ending)?,
            Some(_) => split::line(text, ending)?,
        };
        let text = &text[..taken.bytes];
        let decoded = match (self.cursor.cut, &flaw) {
            (None, None) => self.decode(text, vocabulary),
            (None, Some(Flaw::OpenQuote)) => Decoded::Bad("a quote is not closed".into()),
            (None, Some(Flaw::TooLong)) => {
                Decoded::Bad(format!("it is longer than {} MiB", EVENT_BYTES >> 20))
            }
            (Some(Cut::Taken), _) if !text.trim_ascii().is_empty() => Decoded::Bad(
                "it is the rest of a line that was half written when it was read as whole".into(),
            ),
            (Some(_), _) => Decoded::Nothing,
        };
        self.cursor.cut = match (text.last().is_some_and(is_line_break), flaw, &decoded) {
            (true, ..) => None,
            (_, Some(Flaw::TooLong), _) => Some(Cut::Rejected),
            (_, _, Decoded::Bad(_)) if ending == Ending::Paused => return None,
            _ => self.cursor.cut.or(Some(Cut::Taken)),
        };
        self.cursor.line += taken.lines - u64::from(self.cursor.cut.is_some());
        Some((taken.bytes, decoded))
    }

    #[inline]
    pub fn event(&self, position: u64, time: Option<Time>) -> Event<'_> {
        Event {
            position,
            time,
            key: &self.key,
            attributes: &self.row,
            partial: self.scaler.partial(),
        }
    }

    #[inline]
    fn decode(&mut self, text: &[u8], vocabulary: &mut Context) -> Decoded {
        let syntax = self.layout.syntax;
        let time = match syntax {
            Syntax::Delimited(_) if self.splitter.record.is_blank() || self.is_header() => {
                return Decoded::Nothing;
            }
            Syntax::Delimited(_) => self.scale(vocabulary),
            Syntax::Json if text.trim_ascii().is_empty() => return Decoded::Nothing,
            Syntax::Json if self.has_sets && text.starts_with(b"[") => {
                return self.take_set(text, vocabulary);
            }
            Syntax::Json => self.parse_json(text).and_then(|()| self.scale(vocabulary)),
            Syntax::Fimi => self.fimi.parse(text, vocabulary, &mut self.row).map(|()| None),
        };
        make_rising(&mut self.row);
        time.map_or_else(|cause| Decoded::Bad(cause.to_string()), Decoded::Event)
    }

    /// A set is a record of empty cells, with attributes that need no scaling.
    fn take_set(&mut self, text: &[u8], vocabulary: &mut Context) -> Decoded {
        let names = serde_json::from_slice::<Vec<String>>(text).ok();
        let Some(names) = names.filter(|names| !names.contains(&String::new())) else {
            return Decoded::Bad("expected a set of names, none of them empty".into());
        };
        if let Err(cause) = self.parse_json(b"{}").and_then(|()| self.scale(vocabulary)) {
            return Decoded::Bad(cause.to_string());
        }
        self.row.extend(names.iter().map(|name| vocabulary.add_attribute(name)));
        make_rising(&mut self.row);
        Decoded::Event(None)
    }

    fn parse_json(&mut self, text: &[u8]) -> Result<(), Cause> {
        self.json.parse(text.trim_ascii(), &mut self.splitter.record)?;
        let header = self.json.header();
        let fresh = header[self.keys.len()..].iter();
        self.keys.extend(fresh.map(|key| self.options.spelling(key, header).into()));
        Ok(())
    }

    #[inline]
    fn scale(&mut self, vocabulary: &mut Context) -> Result<Option<Time>, Cause> {
        let is_json = self.layout.syntax == Syntax::Json;
        let header = if is_json { &self.keys } else { &self.layout.columns };
        let record = &self.splitter.record;
        let (key, time) = self.scaler.identify(header, record)?;
        self.scaler.scale(header, record, |name| vocabulary.add_attribute(name), &mut self.row)?;
        if !key.is_empty() || !self.key.is_empty() {
            key.clone_into(&mut self.key);
        }
        Ok(time.map(|time| time.as_microsecond()))
    }

    /// Whether the row in hand is a header or stands above one. Files that are joined repeat theirs.
    #[inline]
    fn is_header(&mut self) -> bool {
        let (record, known) = (&self.splitter.record, &self.layout.header_row);
        let is_known = record.len() == known.len()
            && record.iter().zip(known).all(|(cell, name)| cell.trim_ascii() == name.as_bytes());
        match self.cursor.header {
            Header::No => is_known && known.len() > 1,
            Header::From(line) if self.cursor.line < line => true,
            Header::From(_) => {
                (self.layout.header_row, self.cursor.header) = (cells(record), Header::No);
                true
            }
            Header::Perhaps => {
                self.cursor.header = Header::No;
                is_known || !known.is_empty() && self.take_new_header()
            }
        }
    }

    /// Takes the row in hand for a header if it names half of the columns.
    #[cold]
    fn take_new_header(&mut self) -> bool {
        let (row, known) = (cells(&self.splitter.record), &self.layout.header_row);
        let shared = row.iter().filter(|name| !name.is_empty() && known.contains(name)).count();
        if 2 * shared < row.len().min(known.len()) {
            self.notice =
                Some("it starts without a header, so the columns are taken to be as before");
            return false;
        }
        self.layout.columns = row.iter().map(|it| self.options.spelling(it, &row).into()).collect();
        self.layout.header_row = row;
        self.scaler = scaler(&self.layout, &self.options).expect("the scales are as they were");
        self.notice = Some("its header has changed, and the columns are taken by their names");
        true
    }
}

/// Sorts a row, and drops what it repeats.
#[inline]
pub(super) fn make_rising(row: &mut Vec<AttributeId>) {
    // Counting the lesser ids of each has no branch to miss, unlike a sort of a short row.
    const SHORT: usize = 8;
    if row.len() <= SHORT {
        let ids: [u32; SHORT] =
            std::array::from_fn(|at| row.get(at).map_or(u32::MAX, |id| id.index() as u32));
        let (mut sorted, mut places) = ([0; SHORT], 0_u32);
        for &id in &ids[..row.len()] {
            let place = ids.iter().map(|&other| u32::from(other < id)).sum::<u32>();
            sorted[place as usize % SHORT] = id;
            places |= 1 << place;
        }
        if places + 1 == 1 << row.len() {
            return row
                .iter_mut()
                .zip(sorted)
                .for_each(|(id, at)| *id = AttributeId::new(at as usize));
        }
    }
    row.sort_unstable();
    row.dedup();
}

fn cells(record: &Record) -> Vec<String> {
    record.iter().map(|cell| String::from_utf8_lossy(cell.trim_ascii()).into()).collect()
}

fn scaler(layout: &Layout, options: &Options) -> Result<Scaler> {
    let given = options.notation;
    let mut scaler = Scaler::new(options.scales.clone(), given)?;
    for (column, shown) in layout.notations() {
        let (decimal, dates) = (given.decimal.or(shown.decimal), given.dates.or(shown.dates));
        scaler.set_notation(column, Notation { decimal, dates });
    }
    Ok(if options.columns.is_some() { scaler.skip_others() } else { scaler })
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_row_comes_to_rise(ids in proptest::collection::vec(0..40_usize, 0..12)) {
        let mut row: Vec<_> = ids.into_iter().map(AttributeId::new).collect();
        let expected = Vec::from_iter(std::collections::BTreeSet::from_iter(row.clone()));
        make_rising(&mut row);
        proptest::prop_assert_eq!(row, expected);
    }
}

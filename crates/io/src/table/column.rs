//! One column while its table is read: how its cells are kept, and what is learned of them.
//!
//! It starts as codes for its distinct cells. If those grow many, the later cells are kept as
//! numbers, or as text, so that memory does not follow the rows.

use xxhash_rust::xxh3::xxh3_64;

use super::gather::{BLOCK_ROWS, LineNumbers};
use super::sample::Sample;
use super::spool::Cells;
use super::{Cell, Options, header};
use crate::scale::dictionary::Dictionary;
use crate::scale::profile::{Evidence, FEW_NUMBERS, Profile, Word};
use crate::scale::{Decimal, Notation, Scale, cell, is_id, number};

const MOST_CODES: usize = u16::MAX as usize - BLOCK_ROWS;

#[derive(Clone, Copy, PartialEq)]
enum Keep {
    Nothing,
    Codes,
    Numbers,
    /// Numbers that may turn out to be names or ids.
    NumbersAndText,
    Text,
}

/// A distinct cell.
pub(super) struct Value {
    pub bytes: Box<[u8]>,
    pub first_row: u64,
    /// It was a [typed](super::Record::typed) number in that row.
    pub is_typed: bool,
}

pub(super) struct Column {
    keep: Keep,
    codes: Dictionary<u16>,
    /// The cells of the block in hand.
    pub cells: Cells,
    pub name: String,
    index: usize,
    scale: Option<Scale>,
    pub is_selected: bool,
    /// Whether the cells that are being added are [typed](super::Record::typed) numbers.
    pub is_typed: bool,
    missing: Vec<String>,
    /// By their codes.
    pub values: Vec<Value>,
    counts: Vec<u64>,
    /// The number of values at which it is next considered for another way of keeping.
    due: usize,
    pub evidence: Evidence,
    /// The values that the evidence covers, and the first of them whose decimal mark is unclear.
    weighed: (usize, Option<usize>),
    pub notation: Notation,
    /// Empty until the column is finished.
    pub profile: Profile,
    /// The first word among the cells that are kept as numbers.
    pub stray: Option<Value>,
    sample: Sample,
    /// Of the cells that are kept as text, to count the distinct ones.
    hashes: Vec<u64>,
    text_bytes: usize,
}

impl Column {
    pub fn new(name: &str, index: usize, options: &Options) -> Self {
        let (scale, is_selected) = (options.scale(name), options.selects(name));
        let is_needed = match scale {
            Some(scale) => *scale != Scale::Skip,
            None => is_selected || index == 0 || name.is_empty(),
        };
        Self {
            keep: if is_needed { Keep::Codes } else { Keep::Nothing },
            codes: Dictionary::default(),
            cells: Cells::default(),
            name: name.into(),
            index,
            scale: scale.cloned(),
            is_selected,
            is_typed: false,
            missing: options.scales.missing().into(),
            values: Vec::new(),
            counts: Vec::new(),
            due: FEW_NUMBERS,
            evidence: Evidence::default(),
            weighed: (0, None),
            notation: options.notation,
            profile: Profile::default(),
            stray: None,
            sample: Sample::default(),
            hashes: Vec::new(),
            text_bytes: 0,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, cell: Cell, row: u64) {
        match self.keep {
            Keep::Codes => {
                let code = self.code(cell, row);
                self.cells.codes.push(code);
            }
            Keep::Numbers => self.add_number(cell, row),
            Keep::NumbersAndText => {
                self.add_number(cell, row);
                self.add_text(cell.bytes());
            }
            Keep::Text => self.add_text(cell.bytes()),
            Keep::Nothing => {}
        }
    }

    /// Adds the rows from `first` on, whose cells are at `places` in a list of `count`.
    pub fn add_listed<'a>(
        &mut self,
        places: &[u16],
        count: usize,
        cell: impl Fn(usize) -> Cell<'a>,
        first: u64,
    ) {
        let rows = (first..).zip(places.iter().map(|&place| usize::from(place)));
        if !self.is_coded() {
            return rows.for_each(|(row, place)| self.add(cell(place), row));
        }
        // No cell has this code, since a column with so many has gone over to text.
        const UNSEEN: u16 = u16::MAX;
        let (mut known, mut codes) = (vec![UNSEEN; count], std::mem::take(&mut self.cells.codes));
        codes.extend(rows.map(|(row, place)| {
            if known[place] == UNSEEN {
                known[place] = self.code(cell(place), row);
            }
            known[place]
        }));
        self.cells.codes = codes;
    }

    /// Whether typed numbers can go straight into its cells, as their text would give the same.
    pub fn takes_numbers(&self) -> bool {
        let is_number = |word: &String| word.parse::<f64>().is_ok_and(f64::is_finite);
        self.keep == Keep::Numbers && self.is_typed && !self.missing.iter().any(is_number)
    }

    /// The code of a cell of a coded column. If it is new, it is first seen in this row.
    #[inline(always)]
    pub fn code(&mut self, cell: Cell, row: u64) -> u16 {
        self.codes.get(cell).unwrap_or_else(|| self.add_value(cell, row))
    }

    #[cold]
    fn add_value(&mut self, cell: Cell, row: u64) -> u16 {
        let code = self.values.len() as u16;
        self.codes.insert(cell, code);
        self.values.push(Value {
            bytes: cell.bytes().into(),
            first_row: row,
            is_typed: self.is_typed,
        });
        self.counts.push(0);
        code
    }

    #[inline(always)]
    fn add_number(&mut self, cell: Cell, row: u64) {
        let decimal = self.notation.mark(self.is_typed);
        let quick = match decimal {
            _ if !self.missing.is_empty() => None,
            Decimal::Point if let Some(number) = cell.short_number() => Some(number),
            _ => number::parse(cell.bytes(), decimal),
        };
        let number = quick.unwrap_or_else(|| self.number_with_care(cell.bytes(), row));
        self.cells.numbers.push(number);
    }

    fn number_with_care(&mut self, cell: &[u8], row: u64) -> f64 {
        let decimal = self.notation.mark(self.is_typed);
        let number = match cell::value(cell, &self.missing) {
            Ok(value) => value
                .filter(|value| !cell::is_null(value))
                .map_or(Some(f64::NAN), |value| number::parse(value.as_bytes(), decimal)),
            Err(_) => None,
        };
        number.unwrap_or_else(|| {
            self.stray.get_or_insert_with(|| Value {
                bytes: cell.into(),
                first_row: row,
                is_typed: false,
            });
            f64::NAN
        })
    }

    fn add_text(&mut self, cell: &[u8]) {
        self.cells.push_text(cell);
        self.text_bytes += cell.len();
        let text = cell.trim_ascii();
        let is_missing = || self.missing.iter().any(|word| word.as_bytes() == text);
        if self.scale.is_none() && !text.is_empty() && !is_missing() {
            self.hashes.push(xxh3_64(text));
        }
    }

    /// Counts the cells of the block in hand, and lets them go.
    pub fn end_block(&mut self) {
        match (&mut self.counts[..], &self.cells.codes) {
            // A sum of zeros and ones vectorises, and a block is too short to overflow it.
            ([zeros, ones], codes) => {
                let sum = u64::from(codes.iter().sum::<u16>());
                (*zeros, *ones) = (*zeros + codes.len() as u64 - sum, *ones + sum);
            }
            (counts, codes) => codes.iter().for_each(|&code| counts[usize::from(code)] += 1),
        }
        self.sample.add(&self.cells.numbers);
        self.cells.clear();
    }

    /// Takes a distinct cell that was counted elsewhere, and so has no rows to replay.
    pub fn add_counted(&mut self, cell: &[u8], count: u64) {
        self.values.push(Value { bytes: cell.into(), first_row: 0, is_typed: self.is_typed });
        self.counts.push(count);
    }

    /// The bytes of all the cells whose text is kept.
    pub fn text_bytes(&self) -> usize {
        let coded = self.values.iter().zip(&self.counts);
        self.text_bytes
            + coded.map(|(value, &count)| value.bytes.len() * count as usize).sum::<usize>()
    }

    pub fn is_coded(&self) -> bool {
        self.keep == Keep::Codes
    }

    /// Whether it has so many codes that [`Self::outgrow_codes`] has to be called.
    pub fn is_due(&self) -> bool {
        self.is_coded() && self.values.len() > self.due
    }

    /// Whether nothing in it so far rules out a cross table.
    pub fn may_be_crosses(&self) -> bool {
        let is_marks = || self.texts().all(|(_, text)| cell::mark(&text).is_some());
        self.keep == Keep::Nothing || self.is_coded() && is_marks()
    }

    /// Whether it is only there because rows end in a delimiter.
    pub fn is_padding(&self) -> bool {
        self.profile.filled == 0 && self.name == header::unnamed(self.index)
    }

    /// Goes over to numbers if that is what it holds, and to text if the codes are running out.
    /// Marks are crosses or degrees, before which numbers may name the objects.
    pub fn outgrow_codes(&mut self, is_before_marks: bool) {
        let is_numbers = match &self.scale {
            Some(scale) => scale.is_quantitative(),
            None => !self.name.is_empty() && self.coded_profile().0.is_mostly_numbers(),
        };
        let may_be_names = self.index == 0 && is_before_marks || is_id(&self.name);
        if is_numbers && self.scale.is_none() && may_be_names {
            self.keep = Keep::NumbersAndText;
        } else if is_numbers {
            self.keep = Keep::Numbers;
        } else if self.values.len() > MOST_CODES {
            self.keep = Keep::Text;
        } else {
            return self.due = MOST_CODES;
        }
        self.codes = Dictionary::default();
    }

    /// The values that are not missing, with their codes. One that is not text is found in scaling.
    fn texts(&self) -> impl Iterator<Item = (usize, std::borrow::Cow<'_, str>)> {
        self.values.iter().enumerate().filter_map(|(code, value)| {
            let text = cell::value(&value.bytes, &self.missing);
            Some((code, text.unwrap_or_else(|_| Some(String::from_utf8_lossy(&value.bytes)))?))
        })
    }

    /// Brings the evidence up to date.
    pub fn weigh(&mut self) {
        let (done, ambiguous) = &mut self.weighed;
        for (code, value) in self.values.iter().enumerate().skip(*done) {
            if !value.is_typed
                && let Ok(Some(text)) = cell::value(&value.bytes, &self.missing)
                && self.evidence.count(&text)
            {
                ambiguous.get_or_insert(code);
            }
        }
        *done = self.values.len();
    }

    /// A cell whose value hangs on the decimal mark, with its row, if the column's numbers matter.
    pub fn ambiguous_number(&self) -> Option<(&[u8], u64)> {
        let value = &self.values[self.weighed.1?];
        let matters = match &self.scale {
            Some(scale) => scale.is_quantitative() || *scale == Scale::Numbers,
            None => {
                self.is_selected
                    && !self.name.is_empty()
                    && self.coded_profile().0.is_mostly_numbers()
            }
        };
        matters.then_some((&value.bytes, value.first_row))
    }

    /// The profile of the cells that are coded, and the code of the first word.
    fn coded_profile(&self) -> (Profile, Option<usize>) {
        let (mut profile, mut word) = (Profile::default(), None);
        for (code, text) in self.texts() {
            let decimal = Some(self.notation.mark(self.values[code].is_typed));
            if profile.count(&text, self.counts[code], Notation { decimal, ..self.notation }) {
                word.get_or_insert(code);
            }
        }
        (profile, word)
    }

    /// Completes the profile.
    pub fn finish(&mut self, rows: u64, table: &str, lines: &LineNumbers) {
        let (mut profile, word) = self.coded_profile();
        let placed = |value: &Value| Word {
            text: String::from_utf8_lossy(value.bytes.trim_ascii()).into(),
            table: table.into(),
            line: lines.of(value.first_row),
        };
        profile.first_word =
            word.map(|code| &self.values[code]).or(self.stray.as_ref()).map(placed);
        let non_mark = self.texts().find(|(_, text)| cell::mark(text).is_none());
        profile.first_non_mark = non_mark.map(|(code, _)| placed(&self.values[code]));
        profile.alike = cell::alike(self.texts().take(FEW_NUMBERS).map(|(_, text)| text));
        profile.rows = rows;
        profile.is_measured = matches!(self.keep, Keep::Numbers | Keep::NumbersAndText);
        profile.number_cells += self.sample.count;
        profile.numbers.extend(std::mem::take(&mut self.sample).weighted());

        let mut hashes = std::mem::take(&mut self.hashes);
        profile.filled = match self.keep {
            Keep::Numbers => profile.number_cells + profile.word_cells,
            _ => profile.filled + hashes.len() as u64,
        };
        hashes.extend(self.texts().map(|(_, text)| xxh3_64(text.as_bytes())));
        hashes.sort_unstable();
        profile.distinct = hashes.chunk_by(|a, b| a == b).count() as u64;
        self.profile = profile;
        self.codes = Dictionary::default();
    }
}

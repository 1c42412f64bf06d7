//! Dates in the spellings that no standard fixes: `1/31/2024 7:30 PM`, `31.01.2024`, `31 Jan 2024`.

use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use super::time::Reading;
use super::{DateOrder, TimeError};

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(super) const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// The text that is still to be read.
pub(super) struct Loose<'a>(pub &'a [u8]);

enum Field {
    /// A value and its digits.
    Number(i16, usize),
    Month(i16),
}

impl<'a> Loose<'a> {
    /// `None` if it is no date in any order.
    pub fn read(mut self, order: Option<DateOrder>) -> Option<Result<Reading, TimeError>> {
        // Every word of a table comes here.
        self.0.iter().find(|byte| byte.is_ascii_digit())?;
        let start = self.0;
        if position(&WEEKDAYS, self.word()).is_none() {
            self.0 = start;
        }
        let date = self.date(order)?;
        self.take(|byte| b" ,:T_".contains(byte));
        let time = if self.0.is_empty() { Time::midnight() } else { self.time()? };
        let offset = if self.0.is_empty() { None } else { Some(self.offset()?) };
        self.0.is_empty().then(|| date.map(|date| (date.to_datetime(time), offset)))
    }

    fn date(&mut self, order: Option<DateOrder>) -> Option<Result<Date, TimeError>> {
        use Field::{Month, Number};
        let date = |year, digits, month, day| {
            let year = match (digits, year) {
                (4, _) => year,
                (2, ..69) => 2000 + year,
                (2, _) => 1900 + year,
                _ => return None,
            };
            Date::new(year, i8::try_from(month).ok()?, i8::try_from(day).ok()?).ok()
        };
        let first = self.field()?;
        let has_dots = self.0.starts_with(b".");
        let found = match (first, self.field()?, self.field()?) {
            (Number(year, 4), Number(month, ..=2) | Month(month), Number(day, ..=2)) => {
                date(year, 4, month, day)
            }
            (Number(day, ..=2), Month(month), Number(year, digits))
            | (Month(month), Number(day, ..=2), Number(year, digits)) => {
                date(year, digits, month, day)
            }
            (Number(a, ..=2), Number(b, ..=2), Number(year, digits)) => {
                match (order, date(year, digits, b, a), date(year, digits, a, b)) {
                    (Some(DateOrder::DayFirst), found, _) => found,
                    (Some(DateOrder::MonthFirst), _, found) => found,
                    (None, None, None) => None,
                    // The year could be first too.
                    (None, ..) if digits == 2 => return Some(Err(TimeError::Ambiguous)),
                    (None, found, _) if has_dots => found,
                    (None, Some(_), Some(_)) if a != b => return Some(Err(TimeError::Ambiguous)),
                    (None, day_first, month_first) => day_first.or(month_first),
                }
            }
            _ => None,
        };
        found.map(Ok)
    }

    fn field(&mut self) -> Option<Field> {
        self.take(|byte| b" ,./-".contains(byte));
        if let word @ [_, ..] = self.word() {
            return position(&MONTHS, word).map(|month| Field::Month(month as i16 + 1));
        }
        let (value, digits) = self.number()?;
        if let [b's', b't', rest @ ..] | [b'n' | b'r', b'd', rest @ ..] | [b't', b'h', rest @ ..] =
            self.0
        {
            self.0 = rest;
        }
        Some(Field::Number(value.try_into().ok()?, digits))
    }

    fn time(&mut self) -> Option<Time> {
        let hour = self.small()?;
        let minute = self.eat(b':').then(|| self.small())??;
        let second = if self.eat(b':') { self.small()? } else { 0 };
        let nanoseconds = self.nanoseconds()?;
        self.take(|&byte| byte == b' ');
        let start = self.0;
        let hour = match (self.word(), hour) {
            ([b'a' | b'A', b'm' | b'M'], 1..=12) => hour % 12,
            ([b'p' | b'P', b'm' | b'M'], 1..=12) => hour % 12 + 12,
            _ => {
                self.0 = start;
                hour
            }
        };
        self.take(|&byte| byte == b' ');
        Time::new(hour, minute, second, nanoseconds).ok()
    }

    fn offset(&mut self) -> Option<Offset> {
        if !matches!(self.word(), b"" | b"Z" | b"UTC" | b"GMT") {
            return None;
        }
        let sign = match self.take(|byte| b" +-".contains(byte)).trim_ascii() {
            [] => return Some(Offset::UTC),
            b"+" => 1,
            b"-" => -1,
            _ => return None,
        };
        let (hours, minutes) = match self.number()? {
            (both, 4) => (both as i32 / 100, both as i32 % 100),
            (hours, ..=2) if self.eat(b':') => (hours as i32, self.small()?.into()),
            (hours, ..=2) => (hours as i32, 0),
            _ => return None,
        };
        Offset::from_seconds(sign * (hours * 60 + minutes) * 60).ok().filter(|_| minutes < 60)
    }

    /// A fraction of a second, or 0 if there is none.
    pub fn nanoseconds(&mut self) -> Option<i32> {
        if !self.eat(b'.') && !self.eat(b',') {
            return Some(0);
        }
        let digits = self.take(u8::is_ascii_digit);
        let nine = digits.iter().chain(&[b'0'; 9]).take(9);
        (!digits.is_empty()).then(|| nine.fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0')))
    }

    fn small(&mut self) -> Option<i8> {
        self.number().filter(|&(_, digits)| digits <= 2).map(|(value, _)| value as i8)
    }

    /// A whole number, and its digits.
    pub fn number(&mut self) -> Option<(u64, usize)> {
        let digits = self.take(u8::is_ascii_digit);
        let value = || digits.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
        (1..=19).contains(&digits.len()).then(|| (value(), digits.len()))
    }

    fn word(&mut self) -> &'a [u8] {
        self.take(u8::is_ascii_alphabetic)
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.0.strip_prefix(&[byte]).map(|rest| self.0 = rest).is_some()
    }

    fn take(&mut self, wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|byte| wanted(byte)).count());
        taken
    }
}

/// The name that starts with this word of at least three letters.
fn position(names: &[&str], word: &[u8]) -> Option<usize> {
    let starts = |name: &&str| {
        name.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    names.iter().position(starts).filter(|_| word.len() >= 3)
}

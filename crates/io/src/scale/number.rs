//! Numbers as people write them.

use std::fmt;

/// The mark before a number's fraction. The other one can group thousands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    #[default]
    Point,
    /// `1.234,5`
    Comma,
}

/// The most bytes in a number that is not spelled as programs do.
const LONGEST: usize = 64;

/// The number that the text spells. It is never NaN.
#[inline]
pub(crate) fn parse(text: &[u8], decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point
        && let Ok(number) = fast_float2::parse::<f64, _>(text)
    {
        return (!number.is_nan()).then_some(number);
    }
    respelled(text.trim_ascii(), decimal)
}

/// The same for the commonest spelling, `-12.5`, where that is the first `length` bytes of a word.
/// It has no branch on the sign or the number of digits, which a column of readings would miss.
#[inline]
pub(crate) fn parse_short(word: u64, length: usize) -> Option<f64> {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const POWERS: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    if !(1..=8).contains(&length) {
        return None;
    }
    // Digits become their values and move to the end. The sign becomes a leading zero.
    let is_negative = word as u8 == b'-';
    let values = (word ^ (0x30 * ONES)) & !(0xff * u64::from(is_negative));
    let values = values << (64 - 8 * length);
    // The first byte with a bit that no digit has must be the point, and becomes a zero.
    let others = values >> 4 & ONES;
    let point = others & others.wrapping_neg();
    let (before, has_point) = (point.saturating_sub(1), point != 0);
    let values = values ^ (point * u64::from(b'.' ^ 0x30));
    let is_digits = (values | values.wrapping_add(0x76 * ONES)) & (0x80 * ONES) == 0;
    if !is_digits
        || values & (point * 0xff) != 0
        || length <= usize::from(is_negative) + usize::from(has_point)
    {
        return None;
    }
    let digits = (values & before) << 8 | values & !before;
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let whole = fours as u32 * 10_000 + (fours >> 32) as u32;
    // Both are exact, so the quotient is rounded as the text itself would be.
    let number = f64::from(whole) / POWERS[point.leading_zeros() as usize / 8 % 8];
    Some(f64::from_bits(number.to_bits() | u64::from(is_negative) << 63))
}

/// Reads groups of thousands, a decimal comma, and the minus signs of typesetters and accountants.
fn respelled(text: &[u8], decimal: Decimal) -> Option<f64> {
    let (sign, text) = match text {
        [b'-', rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] | [b'(', rest @ .., b')'] => (-1.0, rest),
        [rest @ .., b'-'] => (-1.0, rest),
        [b'+', rest @ ..] | rest => (1.0, rest),
    };
    let (mark, grouping) = if decimal == Decimal::Point { (b'.', b',') } else { (b',', b'.') };
    if text.len() > LONGEST || matches!(text, [b'-' | b'+', ..]) {
        return None;
    }
    let (mut plain, mut length) = ([0; LONGEST], 0);
    let mut rest = text;
    loop {
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_first = length == 0;
        if !is_first && digits != 3 {
            return None;
        }
        plain[length..length + digits].copy_from_slice(&rest[..digits]);
        length += digits;
        rest = &rest[digits..];
        let Some(after) = after_separator(rest, grouping) else { break };
        if is_first && (!(1..=3).contains(&digits) || plain[0] == b'0') {
            return None;
        }
        rest = after;
    }
    for &byte in rest {
        plain[length] = match byte {
            _ if byte == grouping => return None,
            _ if byte == mark => b'.',
            _ => byte,
        };
        length += 1;
    }
    let number = fast_float2::parse::<f64, _>(&plain[..length]).ok()?;
    (!number.is_nan()).then_some(sign * number)
}

/// What follows a separator of thousands: the other mark, an apostrophe, or a kind of space.
fn after_separator(text: &[u8], grouping: u8) -> Option<&[u8]> {
    match text {
        [first, rest @ ..] if *first == grouping => Some(rest),
        [b' ' | b'\'', rest @ ..] | [0xc2, 0xa0, rest @ ..] => Some(rest),
        [0xe2, 0x80, 0x89 | 0x99 | 0xaf, rest @ ..] => Some(rest),
        _ => None,
    }
}

/// A number as it appears in a name: the shortest text that reads back as it.
#[derive(Clone, Copy)]
pub(crate) struct Shown(pub f64);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.abs() {
            0.0 => f.write_str("0"),
            1e-7..1e21 => write!(f, "{}", self.0),
            _ => write!(f, "{:e}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn spellings() {
        for (text, point, comma) in [
            ("12.5", Some(12.5), None),
            ("12,5", None, Some(12.5)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,234", None, Some(0.234)),
            ("1234.567", Some(1234.567), None),
            ("1,234,567.5", Some(1_234_567.5), None),
            ("1.234,5", None, Some(1234.5)),
            ("1\u{a0}234,5", None, Some(1234.5)),
            (" 1'234 ", Some(1234.0), Some(1234.0)),
            ("−3", Some(-3.0), Some(-3.0)),
            ("(3.25)", Some(-3.25), None),
            ("3,25-", None, Some(-3.25)),
            ("1,5E3", None, Some(1500.0)),
        ] {
            let read = [Decimal::Point, Decimal::Comma].map(|mark| parse(text.as_bytes(), mark));
            assert_eq!(read, [point, comma], "{text}");
        }
        for text in ["", "-", "()", "--1", "(-1)", "NaN", "1,2,3", "1.2.3", "12 34", "5more", "1-2"]
        {
            assert_eq!(parse(text.as_bytes(), Decimal::Point), None, "{text}");
            assert_eq!(parse(text.as_bytes(), Decimal::Comma), None, "{text}");
        }
    }

    proptest! {
        #[test]
        fn the_short_way_agrees(
            text in "-?[0-9]{0,5}[.]?[0-9]{0,4}|[-0-9.,+e :/é\\x00]{0,8}",
            after in any::<[u8; 8]>(),
        ) {
            let word = u64::from_le_bytes(*[text.as_bytes(), &after].concat().first_chunk().unwrap());
            let (short, full) = (parse_short(word, text.len()), parse(text.as_bytes(), Decimal::Point));
            let unsigned = text.strip_prefix('-').unwrap_or(&text);
            let is_short = text.len() <= 8 && unsigned.bytes().all(|it| it.is_ascii_digit() || it == b'.');
            prop_assert_eq!(short.map(f64::to_bits), full.filter(|_| is_short).map(f64::to_bits));
        }

        #[test]
        fn a_shown_number_reads_back(number in any::<f64>()) {
            let text = Shown(number).to_string();
            prop_assert_eq!(parse(text.as_bytes(), Decimal::Point), Some(number));
            prop_assert_eq!(parse(text.replace('.', ",").as_bytes(), Decimal::Comma), Some(number));
        }
    }
}

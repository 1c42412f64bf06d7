//! What the text of a cell means, whatever its column's scale.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{CellFault, DateOrder, Decimal};

/// How an input spells what could be read in two ways. What is `None` is told from the values of
/// a whole table. For single records it means a decimal point, and an error for `01/02/2024`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notation {
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// Whether the day or the month comes first.
    pub dates: Option<DateOrder>,
}

impl Notation {
    /// The decimal mark of a cell, which may be a [typed](crate::table::Record::typed) number.
    #[inline]
    pub(crate) fn mark(self, is_typed: bool) -> Decimal {
        self.decimal.filter(|_| !is_typed).unwrap_or_default()
    }
}

/// Stands before each item of a list from a typed source, so that items can hold any punctuation.
/// It is ASCII's unit separator.
pub(crate) const ITEM: u8 = 0x1f;

/// The cell without the spaces and invisible padding around it.
#[inline]
pub(crate) fn trimmed(cell: &[u8]) -> Result<&str, CellFault> {
    let text = std::str::from_utf8(cell).map_err(|_| CellFault::Encoding)?;
    Ok(text
        .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}')))
}

/// The text with its accents composed, since both spellings of `é` are one value.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { Cow::Owned(text.nfc().collect()) }
}

/// The cell's value, unless it is empty or one of the words for missing.
pub(crate) fn value<'a>(
    cell: &'a [u8],
    missing: &[String],
) -> Result<Option<Cow<'a, str>>, CellFault> {
    let text = composed(trimmed(cell)?);
    Ok((!text.is_empty() && !missing.iter().any(|word| *word == text)).then_some(text))
}

/// The first two of some values that differ only in letter case, width or a final full stop.
pub(crate) fn alike<'a>(values: impl Iterator<Item = Cow<'a, str>>) -> Option<[String; 2]> {
    let mut seen = foldhash::HashMap::<String, Cow<str>>::default();
    // Short codes often differ in case alone on purpose.
    values.filter(|value| value.chars().filter(|c| c.is_alphabetic()).count() > 2).find_map(
        |value| {
            let folded = match value.trim_end_matches('.') {
                plain if plain.is_ascii() => plain.to_ascii_lowercase(),
                other => other.nfkc().flat_map(char::to_lowercase).collect(),
            };
            let first = seen.entry(folded).or_insert_with(|| value.clone());
            (*first != value).then(|| [first.to_string(), value.into()])
        },
    )
}

fn is_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether the value stands for no value in a column of numbers or times.
pub(crate) fn is_null(value: &str) -> bool {
    is_any(value, &["NA", "NaN", "NaT", "null"])
}

/// Whether the value is a cross, if it is a cross mark at all. Beyond the [truths](truth), these are
/// spellings that could mean something else outside a cross table. `ü` is the tick of Wingdings.
pub(crate) fn mark(value: &str) -> Option<bool> {
    const CROSSES: &[&str] = &["•", "●", "☑", "✅", "ü", "ja", "wahr", "oui", "vrai"];
    const BLANKS: &[&str] = &["-", "–", "—", "☐", "nein", "falsch", "non", "faux"];
    let other = || is_any(value, CROSSES).then_some(true);
    truth(value).or_else(other).or_else(|| is_any(value, BLANKS).then_some(false))
}

/// Whether the value is true, if it is true or false in any table.
pub(crate) fn truth(value: &str) -> Option<bool> {
    if is_any(value, &["x", "1", "true", "yes", "1.0", "×", "✓", "✔"]) {
        Some(true)
    } else {
        is_any(value, &[".", "0", "false", "no", "0.0"]).then_some(false)
    }
}

/// The words for true and false, in the letter case of this one of them.
pub(crate) fn truth_words(value: &str) -> Option<[&'static str; 2]> {
    const PAIRS: [[&str; 2]; 6] = [
        ["true", "false"],
        ["True", "False"],
        ["TRUE", "FALSE"],
        ["yes", "no"],
        ["Yes", "No"],
        ["YES", "NO"],
    ];
    PAIRS.into_iter().find(|pair| pair.contains(&value))
}

//! What a user should hear of how a table was scaled, where that may not be what was meant.

use std::fmt;

use super::profile::{Profile, Word, is_most};
use super::{Scale, cell, is_id};
use crate::escape::{excerpt, printable};

/// Something about a column that its scale does not tell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// It is skipped as an id.
    Id,
    /// It is skipped as free text.
    FreeText,
    /// It is skipped, since nearly every row has its own date or time.
    Times,
    /// Two of its values are kept apart, but look like spellings of one.
    Alike([String; 2]),
    /// Most of its cells are numbers, but it is read as text.
    Word {
        /// The first word.
        text: String,
        /// The input that has it.
        table: String,
        /// Its line there.
        line: u64,
    },
    /// The table would be a cross table but for a few cells, of which this column has the first.
    NoMark {
        /// That cell.
        text: String,
        /// The input that has it.
        table: String,
        /// Its line there.
        line: u64,
    },
    /// It looks like the names of a cross table, but comes after this column of numbers.
    NamesAfter(String),
    /// Like all the columns it holds counts, and most of the table's are 0.
    Counts,
    /// It holds only crosses, but is scaled by value, since other columns hold more.
    Crosses,
    /// Each row has one of these two marks, which both count as crosses.
    TwoCrosses([String; 2]),
    /// It is called an id, but its numbers repeat, and are cut into bins.
    BinnedId,
    /// Its one limit parts no values, and may be meant as this number of bins.
    OneBin(u32),
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id => f.write_str("an id"),
            Self::FreeText => f.write_str("an id or free text"),
            Self::Times => f.write_str("distinct dates or times"),
            Self::Alike(values) => {
                let [first, second] = values.each_ref().map(|value| excerpt(value.as_bytes()));
                write!(f, "{first} and {second} are two values")
            }
            Self::Word { text, table, line } => {
                let (table, text) = (printable(table), excerpt(text.as_bytes()));
                write!(f, "mostly numbers, but {table}:{line} has {text}")
            }
            Self::NoMark { text, table, line } => {
                let (table, text) = (printable(table), excerpt(text.as_bytes()));
                write!(
                    f,
                    "{text} at {table}:{line} is no mark, so this is not read as a cross table"
                )
            }
            Self::NamesAfter(first) => {
                write!(f, "it does not name the objects, since `{}` is first", printable(first))
            }
            Self::Counts => {
                f.write_str("like the others it holds counts, and 0 gives an attribute too")
            }
            Self::Crosses => f.write_str("only crosses"),
            Self::TwoCrosses(marks) => {
                let [first, second] = marks.each_ref().map(|mark| excerpt(mark.as_bytes()));
                write!(f, "{first} and {second} are both crosses, so every object has it")
            }
            Self::BinnedId => {
                f.write_str("it is called an id, but is cut into bins like a quantity")
            }
            Self::OneBin(limit) => {
                write!(f, "bins:{limit} is one cut at {limit}, and parts no values")
            }
        }
    }
}

/// A remark on a column with a scale that was given.
pub(super) fn on_given(scale: &Scale, profile: &Profile) -> Option<Remark> {
    let (Scale::Bins(limits), [(least, _), .., (most, _)]) = (scale, &profile.numbers[..]) else {
        return None;
    };
    let bins = (2..=12).find(|&bins| limits[..] == [f64::from(bins)])?;
    (limits[0] <= *least || *most < limits[0]).then_some(Remark::OneBin(bins))
}

/// A remark on a column of a cross table.
pub(super) fn on_crosses(profile: &Profile) -> Option<Remark> {
    let marks: &[String; 2] = profile.examples[..].try_into().ok()?;
    let is_x = |mark: &String| mark.eq_ignore_ascii_case("x") || mark == "×";
    let is_doubted = profile.filled == profile.rows
        && marks.iter().all(|mark| cell::mark(mark) == Some(true))
        && is_x(&marks[0]) != is_x(&marks[1]);
    is_doubted.then(|| Remark::TwoCrosses(marks.clone()))
}

/// A remark on a column of another table, with the scale that it got by default.
pub(super) fn on_default(column: &str, scale: &Scale, profile: &Profile) -> Option<Remark> {
    let is_cross = |value: &String| cell::mark(value) == Some(true);
    match scale {
        Scale::Bins(_) if is_id(column) => Some(Remark::BinnedId),
        Scale::Nominal if !profile.has_non_mark && profile.examples.iter().all(is_cross) => {
            Some(Remark::Crosses)
        }
        Scale::Nominal => profile.alike.clone().map(Remark::Alike),
        _ => None,
    }
}

/// Why a table whose columns all got their scales by default is nearly a cross table, with the
/// column that shows it.
pub(super) fn on_table<'a>(columns: &[(&'a str, &Profile)]) -> Option<(&'a str, Remark)> {
    let is_whole = |it: &Profile| {
        it.word_cells == 0 && it.numbers.iter().all(|&(n, _)| n >= 0.0 && n.fract() == 0.0)
    };
    let is_distinct = |it: &Profile| it.rows > 2 && is_most(it.distinct, it.rows);
    if let [(first, numbers), (second, names), rest @ ..] = columns
        && is_whole(numbers)
        && [numbers, names].iter().all(|it| is_distinct(it))
        && names.word_cells > 0
        && !rest.is_empty()
        && rest.iter().all(|(_, it)| !it.has_non_mark)
    {
        return Some((*second, Remark::NamesAfter((*first).into())));
    }
    let profiles = || columns.iter().map(|&(_, profile)| profile);
    let odd =
        columns.iter().filter_map(|&(column, it)| Some((column, it.first_non_mark.as_ref()?)));
    let (column, Word { text, table, line }) = odd.min_by_key(|(_, word)| word.line)?;
    let zeros = profiles().filter_map(|it| it.numbers.first().filter(|(n, _)| *n == 0.0));
    let zeros: u64 = zeros.map(|(_, cells)| cells).sum();
    let is_sparse = 2 * zeros > profiles().map(|it| it.rows).sum();
    let is_rarely_odd = |it: &Profile| 4 * it.filled.saturating_sub(it.mark_cells) <= it.rows;
    if columns.len() < 3 {
        None
    } else if is_sparse
        && profiles().all(is_whole)
        && profiles().filter(|it| it.has_non_mark).count() > 1
    {
        Some((column, Remark::Counts))
    } else {
        let remark = Remark::NoMark { text: text.clone(), table: table.clone(), line: *line };
        profiles().all(is_rarely_odd).then_some((column, remark))
    }
}

//! The scale of one column, and how it is written.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::number::{self, Decimal, Shown};
use super::{ScaleError, Term, cell};
use crate::escape::printable;

/// How one column becomes attributes. It parses from, and prints as, the text given for each.
///
/// ```
/// use concepta_io::scale::Scale;
///
/// assert_eq!("bins:32,50".parse(), Ok(Scale::Bins(vec![32.0, 50.0])));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scale {
    /// `nominal`: an attribute for each value, `colour=red`.
    Nominal,
    /// `numbers`: the same for numbers, of which `4` and `4.0` are one and `NA` is none.
    Numbers,
    /// `boolean:Yes,No`: nominal, with every spelling of true and of false named as these two.
    Boolean(String, String),
    /// `cross`: one attribute, named as the column, for the rows that have a cross.
    Cross,
    /// `dichotomic:red`: `colour=red` and `colour!=red`. Without a value, the column has only two.
    Dichotomic(Option<String>),
    /// `bins:32,50`: one of `temp<32`, `32<=temp<50` and `temp>=50`. The limits rise.
    Bins(Vec<f64>),
    /// `quantiles:4`: that many bins of about equal numbers of rows, once they are learned.
    Quantiles(u32),
    /// `ordinal:32,50`: each of `temp>=32` and `temp>=50` that holds. The levels are rising
    /// numbers, or words in their order. If there are none, each value is to be learned as one.
    Ordinal(Vec<String>),
    /// `interordinal:32,50`: the same, with `temp<=32` and `temp<=50` too.
    Interordinal(Vec<String>),
    /// `degree`: one attribute, named as the column, whose cells are its degrees from 0 to 1.
    Degree,
    /// `fuzzy:cold=32,mild=59,hot=86`: each of `temp=cold` and so on whose degree reaches the
    /// [confidence](super::Scales::confidence). A term has its peak, from which it falls to its
    /// neighbours' peaks, or the corners of a triangle (`41/59/77`) or trapezoid (`41/50/68/77`).
    Fuzzy(Vec<Term>),
    /// `list:;`: an attribute for each item in the cell. By default `,`, `;` and `|` all separate.
    List(Option<String>),
    /// `hour,weekday`: these parts of a date or time.
    Time(Vec<Part>),
    /// `names`: the column names the objects.
    Names,
    /// `object`: rows with one value here are one object, with the union of their attributes.
    Object,
    /// `entity`: the column says what each row is about, in a stream's temporal model.
    Entity,
    /// `time`: the column has the rows' times.
    Clock,
    /// `skip`: no attributes.
    Skip,
}

/// A part of a date or time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// `when=2024-01-31`
    Date,
    /// `when.year=2024`
    Year,
    /// `when.month=January`
    Month,
    /// `when.day=31`
    Day,
    /// `when.weekday=Wednesday`
    Weekday,
    /// `when.hour=7`
    Hour,
}

impl Part {
    const ALL: [Self; 6] =
        [Self::Date, Self::Year, Self::Month, Self::Day, Self::Weekday, Self::Hour];

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|part| part.to_string() == name)
    }
}

impl Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["date", "year", "month", "day", "weekday", "hour"][*self as usize])
    }
}

const KINDS: &str = "nominal, bins:32,50, quantiles:4, ordinal, interordinal, dichotomic, list, \
    fuzzy:cold=32,hot=86, degree, date, year, month, day, weekday, hour, numbers, boolean, cross, names, object, skip";
const MOST_QUANTILES: u32 = 1000;

impl Scale {
    /// Whether the column says which object a row is, or when, and so gives no attributes.
    pub fn is_role(&self) -> bool {
        matches!(self, Self::Names | Self::Object | Self::Entity | Self::Clock)
    }

    /// Whether its attributes have degrees.
    pub fn is_fuzzy(&self) -> bool {
        matches!(self, Self::Degree | Self::Fuzzy(_))
    }

    /// Splits `COLUMN=SCALE`. Either can hold an `=` of its own.
    pub fn assignment(text: &str) -> Result<(String, Self), ScaleError> {
        let mut error = syntax("expected COLUMN=SCALE, as in temp=bins:32,50");
        for (at, _) in text.match_indices('=') {
            match text[at + 1..].parse() {
                Ok(scale) => return Ok((text[..at].trim().into(), scale)),
                // The terms of a fuzzy scale have signs of their own.
                Err(fault) if text[at + 1..].trim_start().starts_with("fuzzy:") => {
                    return Err(fault);
                }
                Err(later) => error = later,
            }
        }
        Err(error)
    }

    /// Whether it can be applied without learning anything from a table.
    pub fn is_fixed(&self) -> bool {
        match self {
            Self::Quantiles(_) => false,
            Self::Ordinal(levels) | Self::Interordinal(levels) => !levels.is_empty(),
            _ => true,
        }
    }

    /// Whether it compares numbers with limits, so that a cell's spelling is of no use.
    pub(crate) fn is_quantitative(&self) -> bool {
        match self {
            Self::Bins(_) | Self::Quantiles(_) | Self::Degree | Self::Fuzzy(_) => true,
            Self::Ordinal(levels) | Self::Interordinal(levels) => numbers(levels).is_some(),
            _ => false,
        }
    }

    /// The scale that serves for both, if an attribute's name means the same under each.
    pub(super) fn united(&self, other: &Self) -> Option<Self> {
        if self == other || self.covers(other) {
            Some(self.clone())
        } else {
            other.covers(self).then(|| other.clone())
        }
    }

    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::Skip)
            | (Self::Nominal, Self::Numbers)
            | (Self::Nominal | Self::Numbers, Self::Dichotomic(None))
            | (Self::Boolean(..), Self::Nominal | Self::Dichotomic(None))
            | (Self::Bins(_) | Self::Numbers, Self::Quantiles(_)) => true,
            (Self::Nominal, Self::Time(parts)) => parts == &[Part::Date],
            (Self::Ordinal(_), Self::Ordinal(levels))
            | (Self::Interordinal(_), Self::Interordinal(levels)) => levels.is_empty(),
            _ => false,
        }
    }
}

/// The levels as numbers, if they all are.
pub(super) fn numbers(levels: &[String]) -> Option<Vec<f64>> {
    levels.iter().map(|level| number::parse(level.as_bytes(), Decimal::Point)).collect()
}

fn syntax(message: impl Display) -> ScaleError {
    ScaleError::Syntax(printable(&message.to_string()).into())
}

fn levels(list: &str) -> Result<Vec<String>, ScaleError> {
    let levels: Vec<_> = list.split(',').map(|level| cell::composed(level.trim()).into()).collect();
    if let Some(limits) = numbers(&levels) {
        return match limits.is_sorted_by(|a, b| a < b) {
            true => Ok(limits.iter().map(|&limit| Shown(limit).to_string()).collect()),
            false => Err(syntax(format_args!("the limits {list} must rise"))),
        };
    }
    let distinct: foldhash::HashSet<_> = levels.iter().filter(|level| !level.is_empty()).collect();
    match distinct.len() == levels.len() {
        true => Ok(levels),
        false => Err(syntax(format_args!("`{list}` has an empty or a repeated level"))),
    }
}

fn boolean(list: &str) -> Result<Scale, ScaleError> {
    match &levels(list) {
        Ok(words) if words.len() == 2 => Ok(Scale::Boolean(words[0].clone(), words[1].clone())),
        _ => Err(syntax("expected a word for true and one for false, as in boolean:yes,no")),
    }
}

fn parts(list: &str) -> Option<Scale> {
    let parts = list.split(',').map(|name| Part::named(name.trim()));
    let mut parts = parts.collect::<Option<Vec<_>>>()?;
    parts.sort_unstable();
    parts.dedup();
    Some(Scale::Time(parts))
}

impl FromStr for Scale {
    type Err = ScaleError;

    fn from_str(text: &str) -> Result<Self, ScaleError> {
        let (kind, rest) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let unknown = || syntax(format_args!("`{text}` is not a scale (known: {KINDS})"));
        Ok(match (&*kind.trim().to_ascii_lowercase(), rest) {
            ("nominal", None) => Self::Nominal,
            ("numbers", None) => Self::Numbers,
            ("cross", None) => Self::Cross,
            ("names", None) => Self::Names,
            ("object", None) => Self::Object,
            ("entity", None) => Self::Entity,
            ("time", None) => Self::Clock,
            ("skip", None) => Self::Skip,
            ("degree", None) => Self::Degree,
            ("fuzzy", list) => Self::Fuzzy(Term::list(list.unwrap_or_default()).map_err(syntax)?),
            ("boolean", list) => boolean(list.unwrap_or("true,false"))?,
            ("dichotomic", None) => Self::Dichotomic(None),
            ("dichotomic", Some(value)) if !value.trim().is_empty() => {
                Self::Dichotomic(Some(cell::composed(value.trim()).into()))
            }
            ("bins" | "quantiles", None) => Self::Quantiles(4),
            ("bins", Some(list)) => Self::Bins(numbers(&levels(list)?).ok_or_else(|| {
                syntax(format_args!("expected numbers as the limits of bins, found `{list}`"))
            })?),
            ("quantiles", Some(count)) => match count.trim().parse() {
                Ok(count @ 2..=MOST_QUANTILES) => Self::Quantiles(count),
                _ => return Err(syntax(format_args!("expected 2 to {MOST_QUANTILES} quantiles"))),
            },
            ("ordinal", list) => Self::Ordinal(list.map_or(Ok(Vec::new()), levels)?),
            ("interordinal", list) => Self::Interordinal(list.map_or(Ok(Vec::new()), levels)?),
            ("list", separator) if separator != Some("") => Self::List(separator.map(Into::into)),
            (list, None) => parts(list).ok_or_else(unknown)?,
            _ => return Err(unknown()),
        })
    }
}

impl Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn joined(items: impl IntoIterator<Item: Display>) -> String {
            items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
        }
        let (kind, rest) = match self {
            Self::Nominal => ("nominal", String::new()),
            Self::Numbers => ("numbers", String::new()),
            Self::Cross => ("cross", String::new()),
            Self::Names => ("names", String::new()),
            Self::Object => ("object", String::new()),
            Self::Entity => ("entity", String::new()),
            Self::Clock => ("time", String::new()),
            Self::Skip => ("skip", String::new()),
            Self::Degree => ("degree", String::new()),
            Self::Fuzzy(terms) => ("fuzzy", joined(terms)),
            Self::Boolean(yes, no) => ("boolean", joined([yes, no])),
            Self::Dichotomic(value) => ("dichotomic", joined(value)),
            Self::Bins(limits) => ("bins", joined(limits.iter().copied().map(Shown))),
            Self::Quantiles(count) => ("quantiles", count.to_string()),
            Self::Ordinal(levels) => ("ordinal", joined(levels)),
            Self::Interordinal(levels) => ("interordinal", joined(levels)),
            Self::List(separator) => ("list", joined(separator)),
            Self::Time(parts) => return f.write_str(&joined(parts)),
        };
        write!(f, "{kind}{}{rest}", if rest.is_empty() { "" } else { ":" })
    }
}

//! The scales of all columns, and their form as TOML.

use std::fmt;
use std::str::FromStr;

use concepta_core::Degree;
use indexmap::IndexMap;
use toml::{Table, Value};

use super::{Clock, Scale, ScaleError, time_zone};
use crate::escape::printable;

/// The scale of each column, with all else that decides what an attribute means.
///
/// It parses from, and prints as, TOML. The empty set prints as nothing.
///
/// ```
/// use concepta_io::scale::{Scale, Scales};
///
/// let scales: Scales = "missing = ['?']\n[columns]\ntemp = 'bins:32,50'".parse()?;
/// assert_eq!(scales.get("temp"), Some(&Scale::Bins(vec![32.0, 50.0])));
/// # Ok::<(), concepta_io::scale::ScaleError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scales {
    columns: IndexMap<String, Scale, foldhash::fast::RandomState>,
    missing: Vec<String>,
    /// A name that [`time_zone`] knows.
    zone: Option<String>,
    confidence: Option<Degree>,
}

impl Scales {
    /// No scales.
    pub fn new() -> Self {
        Self::default()
    }

    /// A column's scale.
    pub fn get(&self, column: &str) -> Option<&Scale> {
        self.columns.get(column)
    }

    /// Gives a column a scale, in place of any that it had.
    pub fn set(&mut self, column: impl Into<String>, scale: Scale) {
        self.columns.insert(column.into(), scale);
    }

    /// The same with no column's scale.
    pub(crate) fn without_columns(&self) -> Self {
        Self { columns: IndexMap::default(), ..self.clone() }
    }

    /// Each column with its scale, in the order in which they were set.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Scale)> {
        self.columns.iter().map(|(column, scale)| (column.as_str(), scale))
    }

    /// The place among [these](Self::iter) of the column that an attribute is named after.
    pub fn column_of(&self, attribute: &str) -> Option<usize> {
        let named = |name: &str| {
            let mut ends = name.rmatch_indices(['=', '<', '>', '!', '.']).map(|(end, _)| end);
            let place = |end: usize| self.columns.get_index_of(&name[..end]);
            place(name.len()).or_else(|| ends.find_map(place))
        };
        named(attribute).or_else(|| named(attribute.split_once("<=")?.1))
    }

    /// The words that count as an empty cell, in any column.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }

    /// Makes a word count as an empty cell.
    pub fn add_missing(&mut self, word: &str) {
        if let Err(at) = self.missing.binary_search_by(|known| known.as_str().cmp(word.trim())) {
            self.missing.insert(at, word.trim().into());
        }
    }

    /// Whether any column's attributes have degrees.
    pub fn is_fuzzy(&self) -> bool {
        self.columns.values().any(Scale::is_fuzzy)
    }

    /// The least degree that counts as a cross. By default, 0.5.
    pub fn confidence(&self) -> Degree {
        self.confidence.unwrap_or(Degree::HALF)
    }

    /// Whether the confidence was set.
    pub fn has_confidence(&self) -> bool {
        self.confidence.is_some()
    }

    /// Sets the confidence. If no column is given a fuzzy scale, those of numbers are then
    /// [learned](super::learn) as degrees.
    pub fn set_confidence(&mut self, confidence: Degree) {
        self.confidence = Some(confidence);
    }

    /// The zone of times that name none, and in which hours and days are told. By default, UTC.
    pub fn timezone(&self) -> Option<&str> {
        self.zone.as_deref()
    }

    /// Sets the zone, by a name that [`time_zone`] knows.
    pub fn set_timezone(&mut self, name: &str) -> Result<(), ScaleError> {
        let zone = time_zone(name)?;
        self.zone = Some(zone.iana_name().unwrap_or(name).into());
        Ok(())
    }

    /// A clock in the [zone](Self::timezone).
    pub fn clock(&self) -> Clock {
        let zone = self.zone.as_deref().and_then(|name| time_zone(name).ok());
        zone.map_or_else(Clock::default, Clock::new)
    }

    /// Takes on another set's scales. A column that one of the two skips gets the other's scale.
    ///
    /// # Errors
    /// If they differ in one column's scale, or in zone or confidence. Nothing is changed then.
    pub fn unite(&mut self, other: &Self) -> Result<(), ScaleError> {
        if let (Some(first), Some(second)) = (&self.zone, &other.zone)
            && first != second
        {
            return Err(ScaleError::Zones(first.clone(), second.clone()));
        }
        if let (Some(first), Some(second)) = (self.confidence, other.confidence)
            && first != second
        {
            return Err(ScaleError::Confidences(first, second));
        }
        let united = other.iter().map(|(column, second)| {
            let first = self.get(column).unwrap_or(second);
            first.united(second).ok_or_else(|| ScaleError::Conflict {
                column: column.into(),
                first: first.clone(),
                second: second.clone(),
            })
        });
        let united = united.collect::<Result<Vec<_>, _>>()?;
        self.columns.extend(other.columns.keys().cloned().zip(united));
        other.missing.iter().for_each(|word| self.add_missing(word));
        self.confidence = self.confidence.or(other.confidence);
        self.zone = self.zone.take().or_else(|| other.zone.clone());
        Ok(())
    }

    fn read_entry(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let text = |value: &Value, what: &str| match value.as_str() {
            Some(text) => Ok(text.to_owned()),
            None => Err(format!("{what}: expected text in quotes, found {value}")),
        };
        match (key, value) {
            ("timezone", zone) => {
                self.set_timezone(&text(zone, key)?).map_err(|error| error.to_string())
            }
            ("confidence", number) => {
                let confidence = number.to_string().parse();
                let confidence = confidence.map_err(|why| format!("{key}: {why}, found {number}"));
                confidence.map(|confidence| self.set_confidence(confidence))
            }
            ("missing", Value::Array(words)) => words
                .iter()
                .try_for_each(|word| text(word, key).map(|word| self.add_missing(&word))),
            ("columns", Value::Table(columns)) => columns.iter().try_for_each(|(column, scale)| {
                let what = format!("column `{column}`");
                let scale = text(scale, &what)?.parse();
                scale.map(|scale| self.set(column, scale)).map_err(|why| format!("{what}: {why}"))
            }),
            _ => Err(format!(
                "expected a list `missing`, a `timezone`, a `confidence`, or scales under \
                 `[columns]`, found `{key}`"
            )),
        }
    }
}

impl FromStr for Scales {
    type Err = ScaleError;

    fn from_str(text: &str) -> Result<Self, ScaleError> {
        let syntax = |message: String| ScaleError::Syntax(printable(&message).into());
        let table = text.parse::<Table>().map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            syntax(format!("line {line}: {}", error.message()))
        })?;
        let mut scales = Self::new();
        table.iter().try_for_each(|(key, value)| scales.read_entry(key, value)).map_err(syntax)?;
        Ok(scales)
    }
}

impl fmt::Display for Scales {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::new();
        if !self.missing.is_empty() {
            table.insert("missing".into(), self.missing.clone().into());
        }
        if let Some(zone) = self.timezone() {
            table.insert("timezone".into(), zone.into());
        }
        if self.is_fuzzy() {
            table.insert("confidence".into(), self.confidence().get().into());
        }
        if !self.columns.is_empty() {
            let columns = self.iter().map(|(name, scale)| (name.into(), scale.to_string().into()));
            table.insert("columns".into(), Value::Table(columns.collect()));
        }
        table.fmt(f)
    }
}

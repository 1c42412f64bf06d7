//! How tables are to be read and scaled.

use foldhash::HashSet;

use crate::scale::{Notation, Scale, ScaleError, Scales};

/// How tables are to be read and scaled. Whatever is left open is told from the tables.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The byte between the cells of delimited text.
    pub delimiter: Option<u8>,
    /// Whether the first row names the columns. If not, they are `column 1` and so on.
    pub header: Option<bool>,
    /// The name of a workbook's sheet, or its number from 1.
    pub sheet: Option<String>,
    /// How numbers and dates are spelled.
    pub notation: Notation,
    /// The only columns that are to give attributes. None of them is skipped.
    pub columns: Option<Vec<String>>,
    /// The scales of any of the columns.
    pub scales: Scales,
    /// Whether more rows can follow the input, so that its last are never taken for a legend.
    pub is_sample: bool,
    /// The columns whose scales have been applied before, and so must not be refined.
    settled: HashSet<String>,
    /// Those of them that these tables skip.
    skipped: HashSet<String>,
}

impl Options {
    /// Takes on the scales of a context that the tables are to join. A column that these options
    /// skip keeps its scale, but gives these tables no attributes.
    ///
    /// # Errors
    /// If one of them differs from the scale that these options give its column.
    pub fn inherit(&mut self, earlier: &Scales) -> Result<(), ScaleError> {
        let mut united = earlier.clone();
        united.unite(&self.scales)?;
        for (column, scale) in earlier.iter().filter(|(_, scale)| **scale != Scale::Skip) {
            if self.scale(column) == Some(&Scale::Skip) {
                if scale.is_role() {
                    let (column, first) = (column.into(), scale.clone());
                    return Err(ScaleError::Conflict { column, first, second: Scale::Skip });
                }
                self.skipped.insert(column.into());
            }
            united.set(column, scale.clone());
            self.settled.insert(column.into());
        }
        self.scales = united;
        Ok(())
    }

    pub(crate) fn is_settled(&self, column: &str) -> bool {
        self.settled.contains(column) && self.scales.get(column).is_some_and(Scale::is_fixed)
    }

    /// Whether a column of numbers without a scale holds degrees: a confidence is set, and no scale
    /// that was given is there for it to apply to.
    pub fn expects_degrees(&self) -> bool {
        let is_given = |(column, scale): (&str, &Scale)| {
            scale.is_fuzzy() && !(*scale == Scale::Degree && self.is_settled(column))
        };
        self.scales.has_confidence() && !self.scales.iter().any(is_given)
    }

    pub(crate) fn selects(&self, column: &str) -> bool {
        self.columns.as_ref().is_none_or(|listed| listed.iter().any(|name| name == column))
            && !self.skipped.contains(column)
    }

    /// The given scale of a column, unless the list of columns overrules it.
    pub(crate) fn scale(&self, column: &str) -> Option<&Scale> {
        self.scales.get(column).filter(|scale| match scale {
            _ if scale.is_role() => true,
            Scale::Skip => self.columns.is_none() || !self.selects(column),
            _ => self.selects(column),
        })
    }

    /// The name by which these options know a column: its own, or that in another letter case.
    pub fn spelling<'a>(&'a self, column: &'a str, header: &[String]) -> &'a str {
        let listed = self.columns.iter().flatten().map(String::as_str);
        let mut known = self.scales.iter().map(|(name, _)| name).chain(listed);
        if self.scales.get(column).is_some() || self.columns.is_some() && self.selects(column) {
            return column;
        }
        let lower = |name: &'a str| name.chars().flat_map(char::to_lowercase);
        let is_free = |name: &str| header.iter().all(|other| other != name);
        known.find(|name| lower(name).eq(lower(column)) && is_free(name)).unwrap_or(column)
    }
}

//! Fixed scales applied to one record at a time.

use concepta_core::{AttributeId, Graded, sort_partial};
use foldhash::HashMap;
use jiff::Timestamp;

use super::dictionary::Dictionary;
use super::rule::{Label, Rule};
use super::{CellError, Clock, Decimal, Notation, Scale, ScaleError, Scales, cell, roles};
use crate::Cause;
use crate::table::{Cell, Record, name_in};

/// The most distinct cells of a column whose meaning is remembered.
const REMEMBERED: usize = 1 << 16;

/// Turns records into attributes, by scales that are already fixed.
///
/// Only a new value allocates, and memory follows the attributes that have been made.
///
/// ```
/// use concepta_core::Context;
/// use concepta_io::scale::{Notation, Scaler};
/// use concepta_io::table::Record;
///
/// let scales = "[columns]\ntemp = 'bins:32,50'".parse()?;
/// let mut scaler = Scaler::new(scales, Notation::default())?;
/// let (header, record) = (["temp", "sky"], Record::from_iter(["40", "fog"]));
/// let (mut context, mut row) = (Context::new(), Vec::new());
/// scaler.scale(&header, &record, |name| context.add_attribute(name), &mut row)?;
/// assert!(row.iter().map(|&id| context.attribute_name(id)).eq(["32<=temp<50", "sky=fog"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Scaler {
    scales: Scales,
    notation: Notation,
    /// The columns that have a notation of their own.
    notations: HashMap<String, Notation>,
    key: Option<Role>,
    time: Option<Role>,
    clock: Clock,
    others: Scale,
    columns: Vec<Column>,
    /// The labels of the record in hand, column after column.
    labels: Vec<Label>,
    partial: Vec<Graded>,
}

/// The column of keys, or of times.
struct Role {
    name: String,
    /// Its place, once the header has it.
    index: Option<usize>,
}

impl Role {
    #[inline]
    fn cell<'r>(&self, record: &'r Record) -> &'r [u8] {
        self.index.and_then(|index| record.get(index)).unwrap_or_default()
    }
}

struct Column {
    /// `None` if it gives no attributes.
    rule: Option<Rule>,
    /// Whether it has bins, a decimal point, and no words for missing, which could be numbers.
    has_plain_bins: bool,
    /// Where in `remembered` the labels of a cell are.
    known: Option<Dictionary<(u32, u32)>>,
    remembered: Vec<Label>,
    /// Where its labels end among those of the record in hand.
    end: usize,
}

impl Scaler {
    /// A scaler for which a column without a scale is nominal, or a list if it holds one.
    ///
    /// # Errors
    /// If a scale [is not fixed](Scale::is_fixed).
    pub fn new(scales: Scales, notation: Notation) -> Result<Self, ScaleError> {
        if let Some((column, scale)) = scales.iter().find(|(_, scale)| !scale.is_fixed()) {
            let reason = "that has to be learned from a whole table; give its limits".into();
            return Err(ScaleError::Unsuited {
                column: column.into(),
                scale: scale.clone(),
                reason,
            });
        }
        // A list that only typed sources can make leaves any other cell whole.
        let others = Scale::List(Some(char::from(cell::ITEM).into()));
        let role = |roles: &[Scale]| {
            let found = scales.iter().find(|(_, scale)| roles.contains(scale));
            found.map(|(name, _)| Role { name: name.into(), index: None })
        };
        let (key, time) = (role(&[Scale::Object, Scale::Entity]), role(&[Scale::Clock]));
        let (clock, (notations, columns, labels, partial)) = (scales.clock(), Default::default());
        Ok(Self { scales, notation, notations, key, time, clock, others, columns, labels, partial })
    }

    /// Reads one column in a notation of its own. This has to come before the first record.
    pub fn set_notation(&mut self, column: &str, notation: Notation) {
        self.notations.insert(column.into(), notation);
    }

    /// Skips the columns that have no scale.
    #[must_use]
    pub fn skip_others(self) -> Self {
        Self { others: Scale::Skip, ..self }
    }

    /// Replaces `row` with the record's attributes, which can be in any order and can repeat.
    ///
    /// The header may grow from call to call, but not change otherwise. `intern` gives the id of an
    /// attribute by its name, and is called once for each, when a record first has it.
    ///
    /// # Errors
    /// If the record is not as long as the header, or has a cell that its scale cannot take. Then
    /// no attribute is made, and the scaler is ready for the next record.
    pub fn scale(
        &mut self,
        header: &[impl AsRef<str>],
        record: &Record,
        mut intern: impl FnMut(&str) -> AttributeId,
        row: &mut Vec<AttributeId>,
    ) -> Result<(), Cause> {
        row.clear();
        self.partial.clear();
        self.meet(header, record)?;
        self.labels.clear();
        self.set_typed(record, true);
        let applied = self.apply(record);
        self.set_typed(record, false);
        applied?;
        for column in self.columns.iter_mut().take(header.len()) {
            if let Some(rule) = &mut column.rule {
                let labels = &self.labels[row.len()..column.end];
                row.extend(labels.iter().map(|&label| rule.id(label, &mut intern)));
                rule.partial(&mut intern, &mut self.partial);
            }
        }
        if self.partial.len() > 1 {
            sort_partial(&mut self.partial);
        }
        Ok(())
    }

    #[inline(always)]
    fn apply(&mut self, record: &Record) -> Result<(), CellError> {
        for (column, cell) in self.columns.iter_mut().zip(record.cells()) {
            column.apply(cell, &mut self.labels)?;
            column.end = self.labels.len();
        }
        Ok(())
    }

    #[inline(always)]
    fn set_typed(&mut self, record: &Record, is_typed: bool) {
        for &index in record.typed() {
            self.columns[index].rule.iter_mut().for_each(|rule| rule.set_typed(is_typed));
        }
    }

    /// The attributes of the last record whose degrees are under 1, rising.
    #[inline]
    pub fn partial(&self) -> &[Graded] {
        &self.partial
    }

    /// The record's cell in the column that is scaled as `object` or `entity`, or nothing, and its
    /// time if a column is scaled as `time`.
    ///
    /// # Errors
    /// If it is not as long as the header, or lacks its key or its time.
    #[inline(always)]
    pub fn identify<'r>(
        &mut self,
        header: &[impl AsRef<str>],
        record: &'r Record,
    ) -> Result<(&'r str, Option<Timestamp>), Cause> {
        self.meet(header, record)?;
        let time = self.time.as_ref().map(|it| roles::time(&it.name, it.cell(record), &self.clock));
        let Some(key) = &self.key else { return Ok(("", time.transpose()?)) };
        roles::check_key(&key.name, key.cell(record), &self.scales)?;
        Ok((name_in(key.cell(record))?, time.transpose()?))
    }

    #[inline(always)]
    fn meet(&mut self, header: &[impl AsRef<str>], record: &Record) -> Result<(), Cause> {
        record.check_len(header.len())?;
        header.iter().skip(self.columns.len()).for_each(|name| self.add_column(name.as_ref()));
        Ok(())
    }

    #[cold]
    fn add_column(&mut self, name: &str) {
        let notation = self.notations.get(name).copied().unwrap_or(self.notation);
        if let Some(key) = self.key.as_mut().filter(|key| key.name == name) {
            key.index = Some(self.columns.len());
        }
        if let Some(time) = self.time.as_mut().filter(|time| time.name == name) {
            time.index = Some(self.columns.len());
            self.clock = self.scales.clock().order(notation.dates);
        }
        let rule = match self.scales.get(name).unwrap_or(&self.others) {
            scale if scale.is_role() || *scale == Scale::Skip => None,
            scale => Some(Rule::new(name, scale, &self.scales, notation)),
        };
        let known = rule.as_ref().filter(|rule| !rule.is_direct()).map(|_| Dictionary::default());
        let has_plain_bins = rule.as_ref().is_some_and(Rule::is_bins)
            && notation.decimal != Some(Decimal::Comma)
            && self.scales.missing().is_empty();
        self.columns.push(Column { rule, has_plain_bins, known, remembered: Vec::new(), end: 0 });
    }
}

impl Column {
    #[inline]
    fn apply(&mut self, cell: Cell, out: &mut Vec<Label>) -> Result<(), CellError> {
        let Some(rule) = &mut self.rule else { return Ok(()) };
        if self.has_plain_bins
            && let Some(number) = cell.short_number()
        {
            out.push(rule.reached(number));
            return Ok(());
        }
        let Some(known) = &mut self.known else { return rule.apply(cell.bytes(), out) };
        if let Some((start, end)) = known.get(cell) {
            self.remembered[start as usize..end as usize].iter().for_each(|&label| out.push(label));
            return Ok(());
        }
        let first = out.len();
        rule.apply(cell.bytes(), out)?;
        if known.len() < REMEMBERED && self.remembered.len() < REMEMBERED * 16 {
            let start = self.remembered.len() as u32;
            self.remembered.extend(&out[first..]);
            known.insert(cell, (start, self.remembered.len() as u32));
        }
        Ok(())
    }
}

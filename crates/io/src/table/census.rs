//! Learning the scales of a table that lies in parts, none of which is seen by the others.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::sample::SAMPLE;
use super::{Column, Options, Recipe, Record, Table, gather};
use crate::scale::{Decimal, Learned, Scale, ScaleError, cell, learn, number};
use crate::{Cause, ReadError, printable};

/// How often each cell occurs in each column of some rows.
///
/// Censuses of a table's parts [merge](Self::merge) in any order, and then give the scales that
/// [`learn`] gives the whole table, or refuse. Memory is at most [`Census::MOST_VALUES`] cells
/// for each column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Census {
    rows: u64,
    header: Vec<String>,
    /// `None` for a column that is not used.
    columns: Vec<Option<Tally>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tally {
    /// The cells whose hashes begin with `level` zeros, which is the least level that leaves few
    /// enough. So they depend on the set of cells alone, and at level 0 are all of them.
    counts: HashMap<String, u64>,
    level: u32,
    /// Whether it is `nominal`, in which one word changes what all the numbers mean.
    minds_words: bool,
    missing: Vec<String>,
    least_word: Option<String>,
    is_typed: bool,
}

/// Why a census gives no scales.
#[derive(Debug, thiserror::Error)]
pub enum CensusError {
    /// The columns cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A scale that was given does not suit its column.
    #[error(transparent)]
    Scale(#[from] ScaleError),
    /// The scales of these columns could only be guessed. Each comes with the guess.
    #[error("too many values to learn a scale from, in `{}`", names(.0))]
    Unlearned(Vec<(String, Scale)>),
}

fn names(columns: &[(String, Scale)]) -> String {
    columns.iter().map(|(name, _)| printable(name)).collect::<Vec<_>>().join("`, `")
}

impl Census {
    /// The most distinct cells of a column that a scale is learned from.
    pub const MOST_VALUES: usize = 50_000;

    /// The census of no rows under this header.
    pub fn new(header: &[String], options: &Options) -> Self {
        let tally = |(index, name): (usize, &String)| {
            let name = options.spelling(name, header);
            Column::new(name, index, options).is_coded().then(|| Tally {
                minds_words: options.scale(name) == Some(&Scale::Nominal),
                missing: options.scales.missing().into(),
                ..Tally::default()
            })
        };
        let columns = header.iter().enumerate().map(tally).collect();
        Self { rows: 0, header: header.into(), columns }
    }

    /// Counts a row.
    ///
    /// # Errors
    /// If it is not as long as the header.
    pub fn add(&mut self, record: &Record) -> Result<(), Cause> {
        record.check_len(self.columns.len())?;
        self.rows += 1;
        for &index in record.typed() {
            self.columns[index].iter_mut().for_each(|tally| tally.is_typed = true);
        }
        for (tally, cell) in self.columns.iter_mut().zip(record.iter()) {
            if let Some(tally) = tally {
                tally.add(&String::from_utf8_lossy(cell), 1);
            }
        }
        Ok(())
    }

    /// Takes in the census of other rows, which began as a copy of the same empty one.
    pub fn merge(&mut self, other: &Self) {
        self.rows += other.rows;
        for pair in self.columns.iter_mut().zip(&other.columns) {
            let (Some(ours), Some(theirs)) = pair else { continue };
            ours.is_typed |= theirs.is_typed;
            ours.thin(ours.level.max(theirs.level));
            theirs.counts.iter().for_each(|(cell, &count)| ours.add(cell, count));
            theirs.least_word.iter().for_each(|word| ours.mind(word));
        }
    }

    /// The census as bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("its keys are text")
    }

    /// Reads what [`Census::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Cause> {
        serde_json::from_slice(bytes).map_err(|error| Cause::invalid("census", error))
    }

    /// A table with this name that knows its columns as the whole would, but holds no rows.
    pub fn table(&self, name: &str, options: &Options) -> Result<Table, ReadError> {
        let tallies = self.columns.iter().map(Option::as_ref);
        let cells = tallies.map(|it| it.map(|it| (it.cells(), it.is_typed)).unwrap_or_default());
        let table = gather::counted(name.into(), &self.header, cells, self.rows, options);
        table.map_err(|fault| ReadError { line: None, ..fault.named(name) })
    }

    /// Completes the scales of the options, from its [table](Self::table).
    ///
    /// # Errors
    /// Also if a scale would depend on the order of the rows, or on cells that were not counted.
    pub fn learn(
        &self,
        table: &Table,
        options: &Options,
    ) -> Result<(Learned, Recipe), CensusError> {
        let (learned, mut unlearned) = (learn([table], options)?, Vec::new());
        let mut applied = Vec::new();
        for (column, tally) in table.columns.iter().zip(&self.columns) {
            let scale = learned.scales.get(&column.name).unwrap_or(&Scale::Skip);
            let is_used = column.is_selected && !column.is_padding();
            let is_given = options.scale(&column.name).is_some_and(Scale::is_fixed);
            // A whole table takes its quantiles from a sample then, which goes by the rows' places.
            let is_sampled = matches!(scale, Scale::Bins(_))
                && column.profile.is_measured
                && column.profile.number_cells > SAMPLE as u64;
            if is_used && !is_given && (is_sampled || tally.as_ref().is_some_and(|it| it.level > 0))
            {
                unlearned.push((column.name.clone(), scale.clone()));
            }
            // A scale stays open only if its column has no values.
            let scale =
                if scale.is_role() || is_used && scale.is_fixed() { scale } else { &Scale::Skip };
            applied.push((column.name.clone(), scale.clone(), column.notation));
        }
        if !unlearned.is_empty() {
            return Err(CensusError::Unlearned(unlearned));
        }
        let recipe = Recipe::new(applied, &learned.scales)?;
        Ok((learned, recipe))
    }
}

impl Tally {
    #[inline]
    fn add(&mut self, cell: &str, count: u64) {
        let is_kept = is_kept(cell, self.level);
        if is_kept && let Some(known) = self.counts.get_mut(cell) {
            *known += count;
            return;
        }
        self.mind(cell);
        if is_kept {
            self.counts.insert(cell.into(), count);
            while self.counts.len() > Census::MOST_VALUES {
                self.thin(self.level + 1);
            }
        }
    }

    fn mind(&mut self, text: &str) {
        let is_word = |value: &str| {
            let parses = |mark| number::parse(value.as_bytes(), mark).is_some();
            !cell::is_null(value) && !parses(Decimal::Point) && !parses(Decimal::Comma)
        };
        if self.minds_words
            && self.least_word.as_deref().is_none_or(|least| text < least)
            && let Ok(Some(value)) = cell::value(text.as_bytes(), &self.missing)
            && is_word(&value)
        {
            self.least_word = Some(text.into());
        }
    }

    fn thin(&mut self, level: u32) {
        if level > self.level {
            self.level = level;
            self.counts.retain(|cell, _| is_kept(cell, level));
        }
    }

    /// The cells with their counts, by their bytes.
    fn cells(&self) -> Vec<(&str, u64)> {
        let mut cells: Vec<_> = self.counts.iter().map(|(cell, &count)| (&**cell, count)).collect();
        let word = self.least_word.as_deref().filter(|&word| !self.counts.contains_key(word));
        cells.extend(word.map(|word| (word, 1)));
        cells.sort_unstable();
        cells
    }
}

#[inline]
fn is_kept(cell: &str, level: u32) -> bool {
    level == 0 || xxh3_64(cell.as_bytes()).leading_zeros() >= level
}

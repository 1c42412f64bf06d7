//! The rows of each attribute, for deriving extents.

use std::ops::Range;

use crate::kernel::with_kernel;
use crate::sorted::signature;
use crate::threshold::Threshold;
use crate::{AttributeId, bits};

/// One attribute's rows, in whichever form is smaller.
#[derive(Clone, Debug)]
enum Column {
    Few(Vec<u32>),
    Many(Vec<u64>),
}

impl Column {
    #[inline]
    fn contains(&self, row: u32) -> bool {
        match self {
            Self::Few(rows) => rows.binary_search(&row).is_ok(),
            Self::Many(words) => bits::contains(words, row as usize),
        }
    }

    /// How many of some rows are in the column.
    #[inline]
    fn among(&self, rows: &[u64]) -> u32 {
        match self {
            Self::Few(own) => {
                own.iter().filter(|&&row| bits::contains(rows, row as usize)).count() as u32
            }
            Self::Many(words) => words.iter().zip(rows).map(|(a, b)| (a & b).count_ones()).sum(),
        }
    }

    /// Those of some rows that are not in the column.
    fn lacking(&self, rows: &[u64]) -> Vec<u32> {
        let mut rest = rows.to_vec();
        match self {
            Self::Few(own) => {
                own.iter().for_each(|&row| rest[row as usize / 64] &= !(1 << (row % 64)))
            }
            Self::Many(words) => rest.iter_mut().zip(words).for_each(|(rest, word)| *rest &= !word),
        }
        bits::ones(&rest).map(|row| row as u32).collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Columns {
    columns: Vec<Column>,
    sizes: Vec<u32>,
    /// Each row's [`signature`], which rules most rows out of a list at one glance.
    signatures: Vec<u64>,
    /// So many rows have as many crosses as the columns have words and listed rows.
    rows_per_pass: usize,
}

/// A cross of a row takes as long as this many words of a column.
const CROSS_COST: Threshold<usize> = Threshold { shipped: 4, small: 1 };

/// So many words of each column are combined at a time.
const STRETCH: usize = 32;

impl Columns {
    /// From rows with their rising numbers, which are all below `slots`.
    pub fn of<'a>(
        attributes: usize,
        slots: usize,
        rows: impl Iterator<Item = (usize, &'a [AttributeId])> + Clone,
    ) -> Self {
        let mut sizes = vec![0; attributes];
        rows.clone()
            .for_each(|(_, row)| row.iter().for_each(|attribute| sizes[attribute.index()] += 1));
        let words = slots.div_ceil(64);
        let column = |&size: &u32| match (size as usize) < words {
            true => Column::Few(Vec::with_capacity(size as usize)),
            false => Column::Many(vec![0; words]),
        };
        let mut columns: Vec<_> = sizes.iter().map(column).collect();
        let mut signatures = vec![0; slots];
        for (number, row) in rows {
            signatures[number] = signature(row.iter().copied());
            for attribute in row {
                match &mut columns[attribute.index()] {
                    Column::Few(rows) => rows.push(number as u32),
                    Column::Many(words) => bits::insert(words, number),
                }
            }
        }
        let steps: usize = sizes.iter().map(|&size| 1 + words.min(size as usize)).sum();
        let crosses: usize = sizes.iter().map(|&size| size as usize).sum();
        let rows_per_pass = steps / (1 + crosses / slots.max(1));
        Self { columns, sizes, signatures, rows_per_pass }
    }

    /// The first row that has an attribute.
    pub fn first(&self, attribute: AttributeId) -> Option<usize> {
        match &self.columns[attribute.index()] {
            Column::Few(rows) => rows.first().map(|&row| row as usize),
            Column::Many(words) => bits::ones(words).next(),
        }
    }

    /// Whether every row that has one attribute has another.
    pub fn is_inside(&self, part: AttributeId, whole: AttributeId) -> bool {
        self.sizes[part.index()] <= self.sizes[whole.index()]
            && match (&self.columns[part.index()], &self.columns[whole.index()]) {
                (Column::Few(rows), whole) => rows.iter().all(|&row| whole.contains(row)),
                (Column::Many(part), Column::Many(whole)) => {
                    part.iter().zip(whole).all(|(part, whole)| part & !whole == 0)
                }
                (Column::Many(_), Column::Few(_)) => {
                    unreachable!("the larger column is at least as dense")
                }
            }
    }

    /// Calls `visit` with each row in the range that has all of these attributes, rising. With no
    /// attributes, that is every number in the range.
    #[inline]
    pub fn each_with(
        &self,
        attributes: &[AttributeId],
        rows: Range<usize>,
        mut visit: impl FnMut(usize),
    ) {
        self.each_word(attributes, rows, |first, word| {
            bits::ones_of(word).for_each(|bit| visit(first + bit))
        });
    }

    /// How many rows in the range have all of these attributes. A row counts two to the `power` of
    /// the number of its word.
    pub fn count_with(
        &self,
        attributes: &[AttributeId],
        rows: Range<usize>,
        power: impl Fn(usize) -> u8,
    ) -> u32 {
        let mut count = 0;
        // For its instruction that counts bits, and its wide registers.
        with_kernel!(AnyKernel::chosen(), |_kernel| self.each_word(
            attributes,
            rows,
            #[inline(always)]
            |first, word| count += word.count_ones() << power(first / 64)
        ));
        count
    }

    /// Whether a pass over all columns is quicker than one over so many rows.
    pub fn are_quicker_than(&self, rows: u32) -> bool {
        rows as usize * CROSS_COST.get() > self.rows_per_pass
    }

    /// The rows that have all of these attributes, as bits.
    pub fn rows_with(&self, attributes: &[AttributeId]) -> Vec<u64> {
        let mut rows = vec![0; self.signatures.len().div_ceil(64)];
        self.each_word(attributes, 0..self.signatures.len(), |first, word| {
            rows[first / 64] |= word << (first % 64);
        });
        rows
    }

    /// How many of some rows have an attribute.
    pub fn count_among(&self, attribute: AttributeId, rows: &[u64]) -> u32 {
        self.columns[attribute.index()].among(rows)
    }

    /// How many rows each lower cover of an intent lacks: those that lack fewer than `near`, or
    /// else only the nearest.
    pub fn near_losses(&self, intent: &[AttributeId], near: u32) -> Vec<u32> {
        let extent = self.rows_with(intent);
        let support = bits::count(&extent) as u32;
        let losses = self.columns.iter().map(|column| (support - column.among(&extent), column));
        let mut losses: Vec<_> = losses.filter(|&(loss, _)| loss > 0).collect();
        let nearest = losses.iter().map(|&(loss, _)| loss).min();
        losses.retain(|&(loss, _)| loss < near);
        if losses.is_empty() {
            return Vec::from_iter(nearest);
        }
        // An attribute leads to a cover unless it loses all the rows that a nearer cover does.
        losses.sort_unstable_by_key(|&(loss, _)| loss);
        let mut covers = Vec::<Vec<u32>>::new();
        for (_, column) in losses {
            if covers.iter().all(|lost| lost.iter().any(|&row| column.contains(row))) {
                covers.push(column.lacking(&extent));
            }
        }
        covers.iter().map(|lost| lost.len() as u32).collect()
    }

    /// Gives the rows as words of bits, each with the number of its lowest bit's row.
    #[inline(always)]
    fn each_word(
        &self,
        attributes: &[AttributeId],
        rows: Range<usize>,
        mut visit: impl FnMut(usize, u64),
    ) {
        if rows.is_empty() {
            return;
        }
        let rarest = attributes.iter().min_by_key(|attribute| self.sizes[attribute.index()]);
        if let Some(Column::Few(listed)) = rarest.map(|attribute| &self.columns[attribute.index()])
        {
            let mut common =
                listed[listed.partition_point(|&row| (row as usize) < rows.start)..].to_vec();
            let wanted = signature(attributes.iter().copied());
            common.retain(|&row| wanted & !self.signatures[row as usize] == 0);
            // Bits first, as they are quick to test and leave few rows to search the lists for.
            for lists in [false, true] {
                let others = attributes
                    .iter()
                    .filter(|&other| Some(other) != rarest)
                    .map(|other| &self.columns[other.index()]);
                for column in others.filter(|column| matches!(column, Column::Few(_)) == lists) {
                    common.retain(|&row| column.contains(row));
                }
            }
            common
                .into_iter()
                .take_while(|&row| (row as usize) < rows.end)
                .for_each(|row| visit(row as usize, 1));
            return;
        }
        let end = rows.end.div_ceil(64);
        for start in (rows.start / 64..end).step_by(STRETCH) {
            let mut common = [u64::MAX; STRETCH];
            let common = &mut common[..STRETCH.min(end - start)];
            for attribute in attributes {
                if let Column::Many(words) = &self.columns[attribute.index()] {
                    common
                        .iter_mut()
                        .zip(&words[start..])
                        .for_each(|(common, word)| *common &= word);
                }
            }
            common[0] &= !bits::lowest(rows.start.saturating_sub(start * 64));
            common[common.len() - 1] &= bits::lowest(rows.end - (start + common.len() - 1) * 64);
            for (index, &mut word) in (start..).zip(common) {
                visit(index * 64, word);
            }
        }
    }
}

//! Some rows of a column of true and false. Work goes by the true cells, of which a one-hot frame
//! has few.

use std::ops::Range;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_buffer::{BooleanBuffer, NullBuffer};
use xxhash_rust::xxh3::xxh3_64;

use super::strip::term;
use crate::table::Cell;
use crate::table::column::Column;
use crate::table::record::PADDING;

/// False and true, as cells.
fn cell(truth: bool) -> Cell<'static> {
    const PADDED: [&[u8; PADDING]; 2] = [b"false           ", b"true            "];
    Cell::new(PADDED[usize::from(truth)], 5 - usize::from(truth))
}

pub(super) struct Truths(BooleanBuffer);

/// What some rows add to the hash of any such column.
pub(super) struct Terms {
    all_false: u64,
    /// What each row adds to that, if it is true.
    gains: Vec<u64>,
}

impl Terms {
    pub fn new(rows: Range<u64>) -> Self {
        let [no, yes] = [false, true].map(|truth| xxh3_64(cell(truth).bytes()));
        let all_false = rows.clone().map(|row| term(row, no)).fold(0, u64::wrapping_add);
        let gains = rows.map(|row| term(row, yes).wrapping_sub(term(row, no))).collect();
        Self { all_false, gains }
    }
}

impl Truths {
    /// The array's bits, if it has no nulls.
    pub fn of(array: &dyn Array, nulls: Option<&NullBuffer>) -> Option<Self> {
        let is_full = nulls.is_none_or(|nulls| nulls.null_count() == 0);
        array.as_boolean_opt().filter(|_| is_full).map(|array| Self(array.values().clone()))
    }

    /// Returns the bytes of a false cell, and takes the difference from `sizes` for a true one.
    pub fn measure(&self, sizes: &mut [usize]) -> usize {
        self.0.set_indices().for_each(|row| sizes[row] = sizes[row].wrapping_sub(1));
        cell(false).bytes().len()
    }

    /// Adds some of its rows to a coded column, and to a hash of that column. `first` is the number
    /// of the first of them in the table.
    pub fn add_to(
        &self,
        column: &mut Column,
        rows: Range<usize>,
        first: u64,
        (hash, terms): (&mut u64, &Terms),
    ) {
        let bits = self.0.slice(rows.start, rows.len());
        let (leading, mut codes) = (bits.value(0), [0; 2]);
        let other =
            if leading { bits.iter().position(|it| !it) } else { bits.set_indices().next() };
        for (truth, row) in [(leading, 0)].into_iter().chain(other.map(|row| (!leading, row))) {
            codes[usize::from(truth)] = column.code(cell(truth), first + row as u64);
        }
        let (start, cells) = (column.cells.codes.len(), &mut column.cells.codes);
        cells.resize(start + bits.len(), codes[0]);
        let mut sum = hash.wrapping_add(terms.all_false);
        for row in bits.set_indices() {
            cells[start + row] = codes[1];
            sum = sum.wrapping_add(terms.gains[row]);
        }
        *hash = sum;
    }
}

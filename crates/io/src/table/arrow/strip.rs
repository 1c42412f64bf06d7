//! Some rows of one column, with each repeated value spelled only once.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{
    Array, GenericStringArray, OffsetSizeTrait, downcast_dictionary_array, downcast_integer_array,
};
use arrow_buffer::{ArrowNativeType, NullBuffer};
use arrow_schema::{ArrowError, DataType};
use xxhash_rust::xxh3::xxh3_64;

use super::spell::{Speller, counts, speller};
use crate::table::Cell;
use crate::table::column::Column;
use crate::table::record::PADDING;

/// An odd number whose multiples are spread evenly.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// What a number counts for in the size of a block, since it is never spelled.
const NUMBER_BYTES: usize = 12;

/// The bits of a NaN that no arithmetic makes.
const NULL: u64 = 0xfff8_6e75_6c6c_0001;

/// Either numbers as they are, or places in a list of cells. The list may repeat a cell.
#[derive(Default)]
pub(super) struct Strip {
    numbers: Vec<f64>,
    /// For each row. The first cell is the empty one.
    places: Vec<u16>,
    text: Vec<u8>,
    cells: Vec<Range<usize>>,
    /// Of each cell, or each number. A value's is the same in either form.
    hashes: Vec<u64>,
}

impl Strip {
    /// Takes on an array of at most a block's rows. `nulls` includes those of structs around it.
    pub fn fill(
        &mut self,
        array: &dyn Array,
        nulls: Option<&NullBuffer>,
        takes_numbers: bool,
    ) -> Result<(), ArrowError> {
        self.numbers.clear();
        self.places.clear();
        self.text.clear();
        self.cells.clear();
        self.hashes.clear();
        let nulls = nulls.filter(|nulls| nulls.null_count() > 0);
        if takes_numbers && self.fill_numbers(array, nulls) {
            return Ok(());
        }
        self.cells.push(0..0);
        self.hashes.push(NULL);
        let rows = Rows { count: array.len(), nulls, spell: &speller(array)?, is_number: false };
        let numbers = Rows { is_number: true, ..rows };
        match array.data_type() {
            DataType::Boolean => {
                let truths = array.as_boolean().values();
                self.intern(rows, |row| Some(truths.value(row).into()));
            }
            DataType::Utf8 => self.intern_strings(rows, array.as_string::<i32>()),
            DataType::LargeUtf8 => self.intern_strings(rows, array.as_string::<i64>()),
            DataType::Utf8View => {
                // A view holds a short string itself, and else says where it is.
                let views = &array.as_string_view().views()[..];
                self.intern(rows, |row| Some(views[row]));
            }
            DataType::Float64 => {
                let values = &array.as_primitive::<Float64Type>().values()[..];
                self.intern(numbers, |row| Some(bits(values[row]).into()));
            }
            DataType::Float32 | DataType::Date32 => {
                let values = counts::<u32>(array);
                self.intern(rows, |row| Some(values[row].into()));
            }
            DataType::Timestamp(..) | DataType::Date64 | DataType::Duration(_) => {
                let values = counts::<u64>(array);
                self.intern(rows, |row| Some(values[row].into()));
            }
            DataType::Dictionary(..) => downcast_dictionary_array!(
                array => {
                    let keys = &array.keys().values()[..];
                    self.intern(rows, |row| Some(keys[row].as_usize() as u128));
                }
                _ => unreachable!("it is a dictionary"),
            ),
            _ => downcast_integer_array!(
                array => {
                    let values = &array.values()[..];
                    self.intern(numbers, |row| Some((i128::from(values[row]) as u64).into()));
                }
                _ => self.intern(rows, |_| None),
            ),
        }
        self.text.extend([0; PADDING]);
        Ok(())
    }

    /// Tells whether they are numbers. Floats of 32 bits stand for their text, which is shorter.
    fn fill_numbers(&mut self, array: &dyn Array, nulls: Option<&NullBuffer>) -> bool {
        downcast_integer_array!(
            array => {
                let values = array.values().iter().map(|&value| i128::from(value));
                self.hashes.extend(values.clone().map(|value| value as u64));
                self.numbers.extend(values.map(|value| value as f64));
            }
            _ => match array.as_primitive_opt::<Float64Type>().map(|array| array.values()) {
                Some(values) => {
                    self.hashes.extend(values.iter().map(|&value| bits(value)));
                    // The sum has no negative zero.
                    self.numbers.extend(values.iter().map(|value| value + 0.0));
                }
                None => return false,
            }
        );
        for (row, _) in nulls.into_iter().flatten().enumerate().filter(|(_, is_valid)| !is_valid) {
            (self.numbers[row], self.hashes[row]) = (f64::NAN, NULL);
        }
        true
    }

    fn intern_strings<O: OffsetSizeTrait>(&mut self, rows: Rows, array: &GenericStringArray<O>) {
        let (offsets, bytes) = (array.value_offsets(), array.value_data());
        self.intern(rows, |row| {
            let (start, end) = (offsets[row].as_usize(), offsets[row + 1].as_usize());
            Cell::new(&bytes[start..], end - start).packed()
        });
    }

    /// Rows with one key have one value. Recent keys are remembered, and others spelled again.
    #[inline(always)]
    fn intern(&mut self, rows: Rows, key: impl Fn(usize) -> Option<u128>) {
        let (mut keys, mut places) = ([0u128; 256], [0u16; 256]);
        let mut all = std::mem::take(&mut self.places);
        all.extend((0..rows.count).map(|row| {
            if rows.nulls.is_some_and(|nulls| nulls.is_null(row)) {
                return 0;
            }
            let Some(key) = key(row) else { return self.spell(rows, row, 0) };
            let folded = key as u64 ^ ((key >> 64) as u64).rotate_left(29);
            let slot = (folded.wrapping_mul(GOLDEN) >> 56) as usize;
            if places[slot] == 0 || keys[slot] != key {
                (keys[slot], places[slot]) = (key, self.spell(rows, row, key as u64));
            }
            places[slot]
        }));
        self.places = all;
    }

    #[inline(never)]
    fn spell(&mut self, rows: Rows, row: usize, key: u64) -> u16 {
        let start = self.text.len();
        (rows.spell)(row, &mut self.text);
        self.hashes.push(match &self.text[start..] {
            [] => NULL,
            _ if rows.is_number => key,
            text => xxh3_64(text),
        });
        self.cells.push(start..self.text.len());
        (self.cells.len() - 1) as u16
    }

    /// Adds the bytes of each row's cell to `sizes`, or returns what they all have.
    pub fn measure(&self, sizes: &mut [usize]) -> usize {
        if self.places.is_empty() {
            return NUMBER_BYTES;
        }
        let size = self.cells[usize::from(self.places[0])].len();
        let has_empty = size != 0 && self.places.contains(&0);
        if !has_empty && self.cells[1..].iter().all(|cell| cell.len() == size) {
            return size;
        }
        let cells = self.places.iter().map(|&place| &self.cells[usize::from(place)]);
        sizes.iter_mut().zip(cells).for_each(|(size, cell)| *size = size.wrapping_add(cell.len()));
        0
    }

    /// Adds some of its rows to a column, and to a hash of that column. `first` is the number of
    /// the first of them in the table.
    pub fn add_to(&self, column: &mut Column, rows: Range<usize>, first: u64, hash: &mut u64) {
        let term = |(row, value)| term(row, value);
        if self.places.is_empty() {
            let hashes = self.hashes[rows.clone()].iter().copied();
            *hash = (first..).zip(hashes).map(term).fold(*hash, u64::wrapping_add);
            return column.cells.numbers.extend(&self.numbers[rows]);
        }
        let places = &self.places[rows];
        let hashes = places.iter().map(|&place| self.hashes[usize::from(place)]);
        *hash = (first..).zip(hashes).map(term).fold(*hash, u64::wrapping_add);
        let cell = |place: usize| {
            let cell = &self.cells[place];
            Cell::new(&self.text[cell.start..], cell.len())
        };
        column.add_listed(places, self.cells.len(), cell, first);
    }
}

#[derive(Clone, Copy)]
struct Rows<'a> {
    count: usize,
    nulls: Option<&'a NullBuffer>,
    spell: &'a Speller<'a>,
    /// Whether a key is the hash of its number.
    is_number: bool,
}

/// What a cell adds to the hash of its column. A sum of independent terms is as quick as its loads,
/// and is the same however it is split.
#[inline]
pub(super) fn term(row: u64, value: u64) -> u64 {
    let product =
        u128::from(value ^ NULL.rotate_left(7)) * u128::from((row + 1).wrapping_mul(GOLDEN) | 1);
    product as u64 ^ (product >> 64) as u64
}

fn bits(number: f64) -> u64 {
    if number.is_nan() { NULL } else { (number + 0.0).to_bits() }
}
